"""The one exception that seq2rnn raises on purpose, and the one kind of warning that it gives."""


class UserError(ValueError):
    """A fault that the user can mend. Its message says where, what was found and what to do."""


class Seq2RnnWarning(UserWarning):
    """The work goes on, but its input or its result may not be what the user meant."""

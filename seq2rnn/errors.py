"""The one exception that seq2rnn raises on purpose."""


class UserError(ValueError):
    """A fault that the user can mend. Its message says where, what was found and what to do."""

"""What a model remembers of the text that it was trained on."""

from pydantic import BaseModel

from seq2rnn.text.spans import Kind


class TextProfile(BaseModel, frozen=True):
    longest_source: int = 0
    """The most pieces that a training source had. Longer input is split into sentences."""
    usual_sentences: int = 1
    """The sentences that 95% of training sources stay within. Input with more is split too."""
    length_ratio: float = 1
    """Target pieces for each source piece in training. It scales the cap on output length."""
    literals: list[Kind] = []
    """The kinds of span that are copied, not translated."""
    labels: list[str] = []
    """What a classifier or a tagger chooses from."""

"""A language model in use: it continues a text, and says how likely it finds one."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from seq2rnn.config.options import GenerationOptions
from seq2rnn.corpus.examples.encoded import Encoded
from seq2rnn.corpus.reading.running_text import count_characters
from seq2rnn.errors import UserError
from seq2rnn.evaluation.likelihood import Likelihood
from seq2rnn.inference.predictor import Predictor, as_strings
from seq2rnn.text.cleaning import BROKEN, clean_running_text
from seq2rnn.text.segment import Pair

if TYPE_CHECKING:
    from seq2rnn.decoding.generating import TensorFlowLanguage


class Generator(Predictor):
    backend: "TensorFlowLanguage"

    def generate(self, prompt: str = "", **options: Any) -> str:
        """What follows the prompt. The options are the fields of `GenerationOptions`."""
        checked, tokenizer = GenerationOptions.checked(**options), self.spec.tokenizers.target
        if not isinstance(prompt, str):
            raise UserError(f"`prompt` must be a string, but is {prompt!r}.")
        ids = self.backend.sample(tokenizer.encode(clean_running_text(prompt)), checked)
        return tokenizer.decode(ids).replace(BROKEN, "")

    def evaluate(self, text: str | Iterable[str]) -> Likelihood:
        """Scores a text, given whole or as its lines. The last line's end counts too."""
        return self.evaluate_split(_lines(text))[1]

    def arrays(self, text: str | Iterable[str], window: int = 100) -> tuple[np.ndarray, ...]:
        """Keras's `x` and `y` for `model`. Both are the text's ids, as [windows, window].

        The last window is filled up from the start of the text, so there is no padding.
        """
        stream = self.encode(_lines(text))
        if window < 1 or not len(stream):
            raise UserError("Give a text that is not blank, and a `window` of at least 1.")
        ids = stream.windows(np.arange(0, len(stream), window), window)
        return ids, ids

    def evaluate_split(self, pairs: Sequence[Pair]) -> tuple[list[str], Likelihood]:
        """A language model has no output for a split, only a score."""
        if not any(line.source for line in pairs):
            raise UserError("There is nothing to score. Give a text that is not blank.")
        text = self.encode(pairs)
        return [], Likelihood.of(self.backend.total_loss(text), len(text), count_characters(pairs))

    def encode(self, lines: Sequence[Pair]) -> Encoded:
        tokenizer = self.spec.tokenizers.target
        return Encoded((tokenizer.encode(line.source) for line in lines), tokenizer.line_end_id)


def _lines(text: str | Iterable[str]) -> list[Pair]:
    parts = map(clean_running_text, as_strings([text] if isinstance(text, str) else text, "text"))
    return [Pair(line, "") for part in parts for line in part.removesuffix("\n").split("\n")]

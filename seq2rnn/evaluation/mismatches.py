"""Finds differences in form between translations and references, which spoil a score."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from seq2rnn.messages.quoting import excerpt
from seq2rnn.text.conventions import LOWER_CASED, TOKENIZED, is_decomposed

SAMPLE_LINES = 2000


def find_mismatches(
    translations: Sequence[str], references: Sequence[str], is_lenient: bool = False
) -> Iterator[str]:
    """With `is_lenient`, the scorer itself lower-cases and tokenizes both."""
    texts = {"translations": translations[:SAMPLE_LINES], "references": references[:SAMPLE_LINES]}
    habits = () if is_lenient else (TOKENIZED, LOWER_CASED)
    for (name, lines), (other_name, others) in permutations(texts.items()):
        for habit in habits:
            if example := habit.example(lines, others):
                yield (
                    f"The {name} are {habit.name} and the {other_name} are not, which lowers the "
                    f"score: {excerpt(example)}. Give both as people write them, or use --moses."
                )
        decomposed = list(filter(is_decomposed, lines))
        if len(decomposed) > len(lines) / 20 + 2 * sum(map(is_decomposed, others)):
            yield (
                f"The {name} write accents as separate characters (NFD) and the {other_name} do "
                f"not, which lowers the score: {excerpt(decomposed[0])}. Convert both to NFC."
            )

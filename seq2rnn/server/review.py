"""Describes translated sentences for the page, where a person checks and corrects them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import islice
from typing import Any

from seq2rnn.files.documents.translating import Line
from seq2rnn.inference.documents import DocumentTranslator
from seq2rnn.inference.results import Translation
from seq2rnn.server.directions import ServedDirection
from seq2rnn.server.parts import cut_for_page, originals
from seq2rnn.server.word_links import link_words, split_words
from seq2rnn.text import coded
from seq2rnn.text.scripts import caseless
from seq2rnn.text.stages.memory import MemoryMatch

MAX_LISTED = 200
"""How many of a document's doubtful sentences the page lists at once."""

Description = dict[str, Any]


def describe(sentence: str, translation: Translation) -> Description:
    """Its words, its doubts, and what the memory has for it."""
    words, match = link_words(sentence, translation), translation.match
    is_near = match is not None and match.similarity < 1
    return {
        **words,
        "doubtful": translation.is_doubtful,
        "warnings": translation.warnings,
        "isApproved": match is not None and not is_near,
        "match": _compared(words["source"], match) if match and is_near else None,
    }


def _compared(sentence: list[str], match: MemoryMatch) -> Description:
    """`added` are the positions of the words that only the sentence has, `removed` the match's."""
    sides = sentence, split_words(match.source)
    new, old = ([caseless(word) for word in side[1::2]] for side in sides)
    shared = SequenceMatcher(None, new, old, autojunk=False).get_matching_blocks()

    def differing(side: int) -> list[int]:
        same = {block[side] + n for block in shared for n in range(block.size)}
        return [at for at in range(1, len(sides[side]), 2) if at // 2 not in same]

    return {
        "source": sides[1],
        "target": match.target,
        "percent": round(100 * match.similarity),
        "added": differing(0),
        "removed": differing(1),
    }


def doubtful_sentences(
    direction: ServedDirection, translator: DocumentTranslator, lines: Sequence[Line]
) -> list[Description]:
    """A document was translated by passages, so the doubtful ones are searched again, in parts."""
    doubts = {line.coded: line.warnings for line in lines if line.warnings}
    passages = {x: originals(cut_for_page(direction, x)) for x in islice(doubts, MAX_LISTED)}
    found = iter(translator.search([x for parts in passages.values() for x in parts], 0))
    listed: dict[str, Description] = {}
    for passage, sentences in passages.items():
        results = [(sentence, next(found)[0]) for sentence in sentences]
        # If no sentence is doubtful by itself, the fault showed when they were put into the file.
        whole = [(x, y._replace(warnings=list(doubts[passage]))) for x, y in results]
        for sentence, translation in [x for x in results if x[1].is_doubtful] or whole:
            codes = dict(_codes(sentence))
            source, target = (_spelled(x, codes) for x in (sentence, translation.text))
            described = describe(source, translation._replace(text=target))
            listed[source] = {**described, "codes": sorted(set(codes.values()))}
    return list(listed.values())[:MAX_LISTED]


def _codes(sentence: str) -> Iterator[tuple[coded.Anchor, str]]:
    """How a person writes each anchor. The memory needs like ones to be told apart by a number."""
    counts = Counter[str]()
    for anchor in coded.anchors_of(sentence):
        counts[code := str(anchor)] += 1
        number = counts[code]
        numbered = {
            coded.OPEN: f'<{anchor.name} id="{number}">',
            coded.EMPTY: f'<{anchor.name} id="{number}" />',
            coded.VALUE: f"{{{number - 1}}}",
            coded.NOTE: f"<sup>{number}</sup>",
        }
        yield anchor, numbered.get(anchor.sign, code) if number > 1 else code


def _spelled(text: str, codes: dict[coded.Anchor, str]) -> str:
    return "".join(x if isinstance(x, str) else codes.get(x, "") for x in coded.decompose(text))

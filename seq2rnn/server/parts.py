"""Cuts a text into parts that can be translated one by one, and joins their translations."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from seq2rnn.config.options import SearchOptions
from seq2rnn.inference.results import Translation, join
from seq2rnn.server.directions import ServedDirection
from seq2rnn.text import coded
from seq2rnn.text.pipeline import Paragraph
from seq2rnn.text.segment import Segment
from seq2rnn.text.stages import icu, layout
from seq2rnn.text.stages.resources import Resources

_LINE_BREAKS = re.compile("[\n\r\x85\u2028\u2029]+")


class Cut(NamedTuple):
    paragraphs: list[Paragraph]
    parts: list["Cut | str"]
    """For each of the paragraphs' sentences, its text or how that is cut further."""


def cut(direction: ServedDirection, text: str, longest: int) -> Cut | str:
    """Each line is a part. In a line of over `longest` characters, each sentence is."""
    has_lines = _LINE_BREAKS.search(text)
    if (not has_lines and len(text) <= longest) or direction.resources.look_up(text):
        return text
    if not has_lines:
        paragraphs = _sentences(direction, text)
        return Cut(paragraphs, [*originals(paragraphs)])
    if len(paragraphs := _lines_around_messages(text)) == 1:
        paragraphs = _lines_inside_messages(direction, text)
    return Cut(paragraphs, [cut(direction, line, longest) for line in originals(paragraphs)])


def parts_of(texts: Iterable[Cut | str]) -> Iterator[str]:
    """What is to be translated of the texts that `cut` gave."""
    for text in texts:
        yield from parts_of(text.parts) if isinstance(text, Cut) else [text]


def assemble(text: Cut | str, found: Iterator[Translation], options: SearchOptions) -> Translation:
    """The text's translation. Those of its parts are the next ones in `found`."""
    if isinstance(text, str):
        return next(found)
    return join(text.paragraphs, iter([assemble(x, found, options) for x in text.parts]), options)


def cut_for_page(direction: ServedDirection, text: str) -> list[Paragraph]:
    """The sentences that a user can correct. A line with an ICU message counts as one."""
    paragraphs = []
    for line in _lines_around_messages(text):
        whole = coded.join(*originals([line]))
        if not whole or direction.resources.look_up(whole) or any(icu.find_syntax(whole)):
            paragraphs.append(line)
        else:
            paragraphs += [Paragraph(line.layout, []), *_sentences(direction, whole)]
    return paragraphs


def originals(paragraphs: Iterable[Paragraph]) -> list[str]:
    return [sentence.original for paragraph in paragraphs for sentence in paragraph.sentences]


def _lines_around_messages(text: str) -> list[Paragraph]:
    """A line goes on for as long as an ICU message in it does."""
    return _lines(text, icu.mask_messages(text))


def _lines_inside_messages(direction: ServedDirection, text: str) -> list[Paragraph]:
    """Sets the messages aside as the pipeline does, which would turn line breaks into spaces."""
    parts = [text]
    if direction.translator.pipeline.profile.literals:
        parts = icu.set_aside(text, layout.mask_markup(text))
    paragraphs = []
    for number, part in enumerate(parts):
        for before, block in layout.split(part):
            lines = [Paragraph(before, []), *_lines(block, block)]
            paragraphs += [line._replace(part=number) for line in lines]
    return paragraphs


def _lines(text: str, masked: str) -> list[Paragraph]:
    """Cuts the text where `masked` has line breaks. A blank line is only layout."""
    cuts = [0, *(n for match in _LINE_BREAKS.finditer(masked) for n in match.span()), len(text)]
    parts = coded.deal(text, ["", *(text[start:end] for start, end in pairwise(cuts))])
    return [
        Paragraph(before, [Segment(line, line)]) if line.strip() else Paragraph(before + line, [])
        for before, line in zip(parts[::2], parts[1::2], strict=True)
    ]


def _sentences(direction: ServedDirection, line: str) -> list[Paragraph]:
    """The pipeline's own sentences, so that they translate as the line would."""
    resources = Resources(keep=direction.resources.keep)
    return direction.translator.pipeline.encode_line(line, resources)

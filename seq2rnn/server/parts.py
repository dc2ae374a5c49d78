"""Cuts a text into lines or sentences that can be translated one by one."""

import re
from collections.abc import Iterable

from seq2rnn.server.directions import ServedDirection
from seq2rnn.text import icu
from seq2rnn.text.pipeline import Paragraph
from seq2rnn.text.resources import Resources
from seq2rnn.text.segment import Segment

_LINE_BREAKS = re.compile("([\n\r\x85\u2028\u2029]+)")


def cut(direction: ServedDirection, text: str, longest: int) -> list[Paragraph]:
    """Each line is one part. In a line of over `longest` characters, each sentence is."""
    pieces = _LINE_BREAKS.split(text)
    if (pieces[1:] or len(text) > longest) and _must_stay_whole(direction, text):
        return [Paragraph("", [Segment(text, text)])]
    paragraphs = []
    for breaks, line in zip(["", *pieces[1::2]], pieces[::2], strict=True):
        if not line.strip():
            paragraphs.append(Paragraph(breaks + line, []))
        elif len(line) <= longest or _must_stay_whole(direction, line):
            paragraphs.append(Paragraph(breaks, [Segment(line, line)]))
        else:
            paragraphs += [Paragraph(breaks, []), *_sentences(direction, line)]
    return paragraphs


def parts_of(texts: Iterable[list[Paragraph]]) -> list[str]:
    """What is to be translated of the texts that `cut` gave."""
    return [x.original for text in texts for paragraph in text for x in paragraph.sentences]


def _must_stay_whole(direction: ServedDirection, text: str) -> bool:
    return bool(direction.resources.look_up(text)) or any(icu.find_syntax(text))


def _sentences(direction: ServedDirection, line: str) -> list[Paragraph]:
    """The pipeline's own sentences, so that they translate as the line would."""
    resources = Resources(keep=direction.resources.keep)
    return direction.translator.pipeline.encode_line(line, resources)

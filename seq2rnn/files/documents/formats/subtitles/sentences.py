"""Tells whether a sentence goes on from one subtitle to the next, by how the file is written.

A model leaves out much of two sentences that it gets as one, but loses little of a sentence that
it gets in halves. So subtitles are joined only if there is a sign that they belong together.
"""

from itertools import pairwise

import regex

from seq2rnn.files.documents.units import Inline

_SOME, _MOST = 0.2, 0.8
"""Shares of a file's subtitles."""

_WORD = regex.compile(r"[\p{L}\p{M}]++")
_SPEAKER = r"(?!\p{Ll})\p{L}[^\s:：,，]{0,20}+(?: [^\s:：]{1,20}+){0,3} ?[:：](?!\d)"
_NEW_SPEECH = regex.compile(rf"[-–—♪♫\[(（]|>>|&gt;&gt;|{_SPEAKER}")
_CLOSERS = r"[\p{Pf}\p{Pi}\"'」』\s]*+"
_SPEECH_END = regex.compile(rf"(?r)[\p{{Sentence_Terminal}}…♪♫\])）]{_CLOSERS}")
_FULL_STOP = regex.compile(rf"(?r)(?<!\.)(?![?!？！؟])\p{{Sentence_Terminal}}{_CLOSERS}")
_TRAILING_DOTS = regex.compile(r"(?r)(?<=\w)(?: ?(?:\.\.\.|…))?")
_LEADING_DOTS = regex.compile(r"(?:(?:\.\.\.|…) ?)?(?=\w)")


class Habits:
    """How a file uses full stops and capitals. Lyrics and automatic captions often lack them."""

    def __init__(self, texts: list[str]) -> None:
        self.has_stops = _share([bool(_FULL_STOP.match(text)) for text in texts]) >= _SOME
        self.has_capitals = _share([_first_word(text).istitle() for text in texts]) >= _SOME
        before_capitals = [a for a, b in pairwise([*texts, "A"]) if _first_word(b).istitle()]
        self.always_stops = _share([bool(_SPEECH_END.match(x)) for x in before_capitals]) >= _MOST
        self.words = {word for text in texts for word in _WORD.findall(text)}

    def goes_on(self, before: str, after: str) -> bool:
        """Whether the sentence of one cue goes on in the next."""
        if any(dots(before, after)):
            return True
        if _is_new_speech(before, after):
            return False
        if _first_word(after).islower():
            return self.has_stops or self.has_capitals
        if _starts_with_capital(before, after):
            is_sign = before.isupper() or after.isupper()
            return self.always_stops and not (is_sign or self._is_common(after))
        return self.has_stops

    def is_wrapped(self, before: str, after: str) -> bool:
        """Whether it goes on in the next line of the same cue, as it usually does."""
        if _is_new_speech(before, after):
            return False
        if _starts_with_capital(before, after):
            return self.has_stops and not self._is_common(after)
        return True

    def _is_common(self, text: str) -> bool:
        """Whether the first word is also written in lower case, as names are not."""
        return _first_word(text).lower() in self.words


def dots(before: Inline, after: Inline) -> tuple[str, str]:
    """The ellipses that carry a sentence from one cue to the next. Either may be empty."""
    if isinstance(before, str) and isinstance(after, str):
        end, start = _TRAILING_DOTS.match(before), _LEADING_DOTS.match(after)
        if end and start and (start[0] or after[0].islower()):
            return end[0], start[0]
    return "", ""


def _is_new_speech(before: str, after: str) -> bool:
    return bool(_SPEECH_END.match(before) or _NEW_SPEECH.match(after))


def _starts_with_capital(before: str, after: str) -> bool:
    """A capital means nothing where all is in capitals."""
    return _first_word(after)[:1].isupper() and not (before.isupper() and after.isupper())


def _first_word(text: str) -> str:
    return word[0] if (word := _WORD.search(text)) else ""


def _share(answers: list[bool]) -> float:
    return sum(answers) / max(len(answers), 1)

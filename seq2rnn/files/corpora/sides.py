"""Which of a file's labels (headers, keys or language tags) stand for the source and the target."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from seq2rnn.errors import UserError
from seq2rnn.messages import log
from seq2rnn.messages.quoting import excerpt, listing
from seq2rnn.text.languages import names_language, scripts_differ, usual_script

MAX_LABEL_CHARACTERS = 60
# These are the codes of Indonesian and Norwegian, but more often they label row numbers.
SERIAL_LABELS = {"id", "no"}

_FILLERS = frozenset({"text", "sentence", "sentences", "segment", "phrase", "string", "words"})
_ROLES = (
    frozenset({"source", "src", "original", "input"}),
    frozenset({"target", "tgt", "trg", "translation", "translated", "output"}),
)
_TERM = frozenset({"term", "terms", "word"})
_HEADER_WORDS = _FILLERS.union(*_ROLES, _TERM)
_TEXT_AND_LABEL = (
    _FILLERS | _ROLES[0] | {"question", "review", "message", "content", "comment", "utterance"},
    frozenset({"label", "labels", "class", "category", "intent", "sentiment", "topic", "target"}),
)

Columns = tuple[int, ...]
"""The positions of the source and the target, and then of their languages if the rows give them."""
Matches = tuple[list[int], list[int]]
"""The positions of the labels that could be the source, and of those that could be the target."""


class OtherLanguagesError(UserError):
    """A file names its languages, and they are not the ones that were asked for."""


@dataclass(frozen=True)
class Sides:
    """What the user asked for: two languages, and perhaps their columns by label or number."""

    languages: tuple[str, str] | None
    """If it is None, the two sides are a text and its class."""
    columns: tuple[int | str, int | str] | None = None
    header: bool | None = None
    """Whether a table has a header, if the user has said so."""
    is_resource: bool = False
    """A glossary or a memory has no settings, and its first entry may be a word like `source`."""

    def find(self, labels: Sequence[str]) -> Columns | None:
        """The positions of the source and the target, if exactly one label matches each."""
        match self.match(labels):
            case [source], [target]:
                return source, target
        return None

    def match(self, labels: Sequence[str]) -> Matches:
        """Matches by `columns`, or else by language, or else by words such as `source`."""
        if self.columns:
            return _by_column(labels, self.columns[0]), _by_column(labels, self.columns[1])
        fillers = _FILLERS | _TERM if self.is_resource else _FILLERS
        source, target = (_by_role(labels, role, fillers) for role in self._roles)
        if not self.languages:
            return _by_column(labels, "text") or source, _by_column(labels, "label") or target
        by_language = _by_language(labels, self.languages)
        return by_language if any(by_language) else (source, target)

    @property
    def _roles(self) -> tuple[frozenset[str], frozenset[str]]:
        if self.is_resource:
            return _ROLES[0] | _TERM, _ROLES[1]
        return _ROLES if self.languages else _TEXT_AND_LABEL

    def named_after(self, labels: Sequence[str]) -> "Sides":
        """The same request, with each column's number replaced by its label."""
        if not self.columns:
            return self
        source, target = (
            labels[column - 1] if isinstance(column, int) and 0 < column <= len(labels) else column
            for column in self.columns
        )
        return replace(self, columns=(source, target))

    def recognises(self, label: str) -> bool:
        """Whether this is one of the two languages, or is made of words that headers use."""
        words = _words(label)
        is_generic = bool(words) and words <= _FILLERS.union(*self._roles, {"id", "index"})
        return self.is_language_label(label) or (is_generic and not self.is_resource)

    def is_language_label(self, label: str) -> bool:
        """Whether it names one of the two languages."""
        return any(_refers_to(label, language) for language in self.languages or ())

    def check_scripts(self, name: str, sources: Iterable[str], targets: Iterable[str]) -> None:
        """Warns of labels that stand for the two languages, but name other scripts."""
        for labels, language in zip((sources, targets), self.languages or (), strict=False):
            for tag in (label.rpartition(".")[2] for label in labels):
                if scripts_differ(tag, language):
                    log.warn(
                        f"{name}: {excerpt(tag)} is read as {language}, but its script differs."
                    )

    def ambiguity_error(
        self, where: str, found: str, labels: Sequence[str], kind: type[UserError] = UserError
    ) -> UserError:
        """The error for labels that do not show which is the source and which is the target."""
        source, target = self.columns or self.languages or ("text", "label")
        how = "by name or by number from 1"
        fix = f"Name the columns after the two languages, or set `columns: [SOURCE, TARGET]` {how}"
        if self.is_resource:
            fix = "Name the columns after the two languages"
        elif not self.languages:
            fix = f"Set `columns: [TEXT, LABEL]` {how}"
        return kind(
            f"{where}: cannot tell where {source!r} and {target!r} are. {found}: "
            f"{listing(labels)}. {fix}."
        )


def is_exact(label: str, language: str) -> bool:
    """Whether the label, or the last key of its path, is exactly this code."""
    return _normalise(label.rpartition(".")[2]) == _normalise(language)


def warn_of_mixed_scripts(name: str, labels: set[str], language: str) -> None:
    """Warns if the labels that are all read as this language name different scripts."""
    if len({usual_script(label.rpartition(".")[2]) for label in labels} - {None}) > 1:
        log.warn(
            f"{name}: {listing(sorted(labels))} are all read as {language}, though their scripts "
            "differ. Give one of them as the language."
        )


def _by_column(labels: Sequence[str], column: int | str) -> list[int]:
    if isinstance(column, int):
        return [column - 1] if 1 <= column <= len(labels) else []
    return [index for index, label in enumerate(labels) if _normalise(label) == _normalise(column)]


def _by_language(labels: Sequence[str], languages: tuple[str, str]) -> Matches:
    """Prefers the exact code that was asked for, so `en-GB` chooses `en-GB` over `en-US`."""
    source, target = (_by_exact_code(labels, language) for language in languages)
    others = {index: label for index, label in enumerate(labels) if index not in source + target}
    source = source or _by_any_name(others, languages[0])
    target = target or _by_any_name(others, languages[1])
    return ([], []) if source == target else (source, target)


def _by_exact_code(labels: Sequence[str], language: str) -> list[int]:
    if _normalise(language) in SERIAL_LABELS:
        return []
    return [index for index, label in enumerate(labels) if is_exact(label, language)]


def _by_any_name(labels: dict[int, str], language: str) -> list[int]:
    found = [index for index, label in labels.items() if _refers_to(label, language)]
    return [index for index in found if _normalise(labels[index]) not in SERIAL_LABELS] or found


def _by_role(labels: Sequence[str], role: frozenset[str], fillers: frozenset[str]) -> list[int]:
    words = [_words(label) - (fillers - role) for label in labels]
    return [index for index, rest in enumerate(words) if rest and rest <= role]


def _refers_to(label: str, language: str) -> bool:
    return any(names_language(name, language) for name in _candidate_names(label))


def _candidate_names(label: str) -> set[str]:
    """The ways in which a label may name a language: `English text`, `source_en`, `data.en`."""
    if not _words(label):
        return set()
    words = re.findall(r"[^\W_]+", label.casefold())
    rest = [word for word in words if word not in _HEADER_WORDS]
    last_key = label.rpartition(".")[2].strip("#: ")
    return {label, last_key, "-".join(rest) if rest != words else ""} - {""}


def _words(label: str) -> set[str]:
    """The words of a label. A sentence, such as `No.` or `Hi!`, is not a label and gives none."""
    if len(label) > MAX_LABEL_CHARACTERS or label.rstrip().endswith((".", "!", "?")):
        return set()
    return set(re.findall(r"[^\W_]+", label.casefold()))


def _normalise(label: str) -> str:
    return " ".join(label.casefold().replace("_", "-").split())

"""Tables and records in which each row says which languages its two texts are in.

A reader finds the four columns here, and hands their cells to `row_pairs`.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache

from seq2rnn.files.corpora.sides import (
    MAX_LABEL_CHARACTERS,
    Columns,
    Matches,
    OtherLanguagesError,
    Sides,
    is_exact,
    warn_of_mixed_scripts,
)
from seq2rnn.messages import log
from seq2rnn.messages.quoting import excerpt
from seq2rnn.text.languages import (
    Direction,
    is_major_language,
    names_language,
    regions_differ,
    scripts_differ,
)
from seq2rnn.text.segment import NumberedPair, Pair

MAX_SHOWN_DIRECTIONS = 5

NumberedCells = Iterable[tuple[int, Sequence[str]]]

_SIDE_WORDS = (
    ("from", "sl", "source", "src", "input", "original", "orig", "1", "a", ""),
    ("to", "tl", "target", "tgt", "trg", "output", "translation", "translated", "reference", "ref",
     "destination", "dest", "dst", "2", "b"),
)  # fmt: skip
"""The clearest words come first. A plain `language` or `text` is the source's."""
_LANGUAGE_WORDS = re.compile(r"(language|lang|lng|locale)(code|id|iso|name|tag)?|iso")
_TEXT_WORDS = re.compile(r"text|txt|sentence|sent|segment|phrase|string|content|term|word")


def labelled_columns(
    name: str, labels: Sequence[str], cells_of: Callable[[int], Iterable[object]], sides: Sides
) -> Columns | None:
    """The four columns, if two of the labels stand above the languages of two texts.

    Args:
        cells_of: gives the first cells of a column. They are needed because `from` or `source`
            may just as well stand above text.
    """
    candidates = [_language_candidates(labels, side) for side in (0, 1)]
    if not (sides.languages and all(candidates)):
        return None
    languages = []
    for indices in candidates:
        found = (n for n in indices if _holds_languages(labels[n], cells_of(n), sides.languages))
        if (index := next(found, None)) is None:
            return None
        languages.append(index)

    others = ["" if index in languages else label for index, label in enumerate(labels)]
    match _text_columns(others, sides):
        case [source], [target] if len({source, target, *languages}) == 4:
            texts = labels[source], labels[target]
        case _:
            # With `Source language` above the sentences themselves, there are no other texts.
            are_codes = (_holds_languages("", cells_of(n), sides.languages) for n in languages)
            if len(labels) > 2 and _says_language(labels[languages[1]]) and all(are_codes):
                raise sides.ambiguity_error(name, "Its columns are", labels)
            return None
    # A column named `German` is in German, whichever language its row was first written in.
    if any(map(sides.is_language_label, texts)):
        return None
    first, second = (_side_of(label, _TEXT_WORDS) for label in texts)
    if first is None and second is None:
        first = int(source > target)
    elif first == second:  # Such as a machine's translation and its reference.
        return None
    if first == 1 or second == 0:
        languages.reverse()
    return source, target, *languages


def unlabelled_columns(rows: Sequence[Sequence[str]], sides: Sides) -> Columns | None:
    """The four columns of a table with no header. The first language is that of the first text."""
    if not (wanted := sides.languages):
        return None
    columns = list(zip(*rows, strict=False))
    languages = [
        index
        for index, cells in enumerate(columns)
        if index + 1 not in (sides.columns or ()) and all(_is_familiar(x, wanted) for x in cells)
    ]
    # Languages repeat from row to row, unlike a header or a list of the names of languages.
    stated = {cell for index in languages for cell in columns[index]}
    if len(languages) != 2 or not 2 <= len(stated) <= len(rows):
        return None
    if sides.columns:
        sources, targets = sides.match([""] * len(columns))
        texts = sources + targets
    else:
        has_letters = (any(map(str.isalpha, "".join(cells))) for cells in columns)
        texts = [n for n, is_text in enumerate(has_letters) if is_text and n not in languages]
    if len(texts) != 2:
        return None
    return *texts, *sorted(languages, reverse=texts[0] > texts[1])


def row_pairs(name: str, columns: Columns, rows: NumberedCells, sides: Sides) -> Iterator[Pair]:
    """The pairs of any table. `rows` gives each row's line, and its cells in these columns."""
    if len(columns) == 2:
        return (NumberedPair.at(line, *texts) for line, texts in rows)
    return _oriented(name, rows, sides)


def _oriented(name: str, rows: NumberedCells, sides: Sides) -> Iterator[Pair]:
    """Turns round the rows of the reverse direction, and leaves out those of other languages."""
    assert sides.languages
    wanted = Direction(*sides.languages)
    kept, left_out, turned = Counter[Direction](), Counter[Direction](), 0
    for line, (source, target, *languages) in rows:
        stated = Direction(*(language.strip() for language in languages))
        turns = is_turned(stated, wanted)
        if turns is None:
            left_out[Direction(*sorted(stated))] += 1
        elif turns:
            turned += 1
            kept[stated.reverse] += 1
            yield NumberedPair.at(line, target, source)
        else:
            kept[stated] += 1
            yield NumberedPair.at(line, source, target)

    if left_out and not kept:
        raise OtherLanguagesError(
            f"{name}: no row is in {wanted.source} and {wanted.target}. The language columns say "
            f"{_describe(left_out)}. Ask for two of those languages, or correct the columns."
        )
    total = kept.total() + left_out.total()
    if turned:
        log.info(f"{name}: {turned:,} of {total:,} rows are turned round to be {wanted}.")
    if left_out:
        log.warn(
            f"{name}: {left_out.total():,} of {total:,} rows are in other languages, and are left "
            f"out: {_describe(left_out)}."
        )
    for side, language in enumerate(wanted):
        warn_of_mixed_scripts(name, {stated[side] for stated in kept}, language)


def _side_word(label: str, other_words: re.Pattern[str]) -> str | None:
    """The `src` of `src_lang`, `srcLang`, `src.lang` or `meta.src_lang`."""
    keys = [re.sub(r"[\W_]", "", key) for key in label.casefold().split(".")]
    if len(label) > MAX_LABEL_CHARACTERS or not all(keys):
        return None
    words = (other_words.sub("", "".join(keys[start:])) for start in range(len(keys)))
    return next((word for word in words if any(word in side for side in _SIDE_WORDS)), None)


def _side_of(label: str, other_words: re.Pattern[str]) -> int | None:
    """0 if the label names the source, and 1 if it names the target."""
    word = _side_word(label, other_words)
    return None if word is None else int(word in _SIDE_WORDS[1])


def _says_language(label: str) -> bool:
    return bool(_LANGUAGE_WORDS.search(label.casefold()))


def _language_candidates(labels: Sequence[str], side: int) -> list[int]:
    """The columns that may give one side's language. `source_lang` comes before `source`."""
    ranked = []
    for index, label in enumerate(labels):
        word = _side_word(label, _LANGUAGE_WORDS)
        if word in _SIDE_WORDS[side]:
            is_explicit = bool(word) and _says_language(label)
            ranked.append((not is_explicit, _SIDE_WORDS[side].index(word), index))
    return [index for *_, index in sorted(ranked)]


def _holds_languages(label: str, cells: Iterable[object], wanted: tuple[str, str]) -> bool:
    """Under `source_language` any name will do, but under `from` only a familiar one."""
    filled = [str(cell) for cell in cells if cell and str(cell).strip()]
    if _says_language(label):
        return not any(map(str.isdigit, filled))
    return sum(_is_familiar(cell, wanted) for cell in filled) > len(filled) / 2


def _is_familiar(cell: str, wanted: tuple[str, str]) -> bool:
    """Whether it names a wanted or a major language. Most short words are some rare one's code."""
    if len(cell) > MAX_LABEL_CHARACTERS:
        return False
    return is_major_language(cell) or any(names_language(cell, language) for language in wanted)


def _text_columns(labels: Sequence[str], sides: Sides) -> Matches:
    """Beside language columns, labels such as `reference`, `text` and `sentence2` are clear too."""
    matches = sides.match(labels)
    if sides.columns or any(map(sides.is_language_label, labels)):
        return matches
    source, target = (
        found or [n for n, label in enumerate(labels) if _side_of(label, _TEXT_WORDS) == side]
        for side, found in enumerate(matches)
    )
    return source, target


@lru_cache(maxsize=1024)
def is_turned(stated: Direction, wanted: tuple[str, str]) -> bool | None:
    """Whether a row must be turned round, or None if it is in other languages.

    If it fits both ways, as `pt` and `pt-BR` may, the way with more exact codes wins.
    """
    exact = {
        turns: sum(map(is_exact, direction, wanted))
        for turns, direction in ((False, stated), (True, stated.reverse))
        if all(map(_fits, direction, wanted))
    }
    return max(exact, key=exact.__getitem__, default=None)


def _fits(cell: str, language: str) -> bool:
    """A blank cell fits any language. `pt` and `pt-BR` fit each other, but `pt-PT` only `pt`."""
    if not cell:
        return True
    return names_language(cell, language) and not (
        regions_differ(cell, language) or scripts_differ(cell, language)
    )


def _describe(counts: Counter[Direction]) -> str:
    shown = [
        f"{excerpt(source)} with {excerpt(target)} ({count:,})"
        for (source, target), count in counts.most_common(MAX_SHOWN_DIRECTIONS)
    ]
    if len(counts) > len(shown):
        shown.append("and others")
    return ", ".join(shown)

"""Learns from a corpus what the text stages need: its words, and what its translators copy."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import get_args

import regex

from seq2rnn.corpus.pair_file import spread
from seq2rnn.text.finder import SpanFinder
from seq2rnn.text.known_words import KnownWords
from seq2rnn.text.lexicon import Lexicon, guess_names
from seq2rnn.text.patterns import Kind
from seq2rnn.text.profile import Copying, NameKind, SourceText
from seq2rnn.text.scripts import caseless, scripts_in
from seq2rnn.text.segment import GAP, Pair
from seq2rnn.text.stages import markup
from seq2rnn.text.stages.folding import plain_typography, remove_invisible
from seq2rnn.text.stages.names import capitalised_words, kind_of
from seq2rnn.text.stages.starts import starts_sentence
from seq2rnn.text.tokenizer import Tokenizer
from seq2rnn.text.words import WORD

MAX_SAMPLE_PAIRS = 100_000
MAX_WORDS = 100_000
MIN_CHARACTER_COUNT = 3
MIN_TO_JUDGE = 50
MIN_SHARE_OF_CAPITALS = 0.9
MIN_SHARES_OF_NAMES = {"unknown": 0.35, "first": 0.35, "word": 0.5}
"""Under a half is enough for unknown words, because a model seldom translates those well."""
RARE_NAME_COUNT = 20
"""A name that is copied, and is rarer than this, stays unknown. The model could not spell it."""
MIN_OPENINGS, MIN_SHARE_OPENED = 4, 0.0005
MAX_NON_FINAL, MIN_NON_FINAL_COUNT, MAX_SHARE_ENDED = 1000, 10, 0.005

_LAST_WORD = regex.compile(rf"({WORD.pattern})(?:\p{{Sentence_Terminal}}|$)")


def keeps_capital(pairs: Sequence[Pair]) -> bool:
    """Whether nearly every target starts with a capital if its source does."""
    return _start_with_capitals(_targets_after_capital(pairs))


def loses_capital(pairs: Sequence[Pair]) -> bool:
    """Whether targets often start in lower case though their source does not.

    In a script without case, the targets neither keep the capital nor lose it.
    """
    starts = [target[0] for target in _targets_after_capital(pairs) if target[:1].isalpha()]
    return sum(map(str.islower, starts)) > (1 - MIN_SHARE_OF_CAPITALS) * len(starts)


def _targets_after_capital(pairs: Sequence[Pair]) -> list[str]:
    return [target for source, target in spread(pairs, MAX_SAMPLE_PAIRS) if source[:1].isupper()]


def describe_sources(
    pairs: Sequence[Pair],
    kinds: list[Kind],
    tokenizer: Tokenizer,
    language: str,
    copying: Copying | None = None,
) -> SourceText:
    finder = SpanFinder(kinds, copying)

    def plain(text: str) -> str:
        return plain_typography(markup.set_aside(finder.protect(text)).text)

    pairs = [
        Pair(plain(remove_invisible(source)), target)
        for source, target in spread(pairs, MAX_SAMPLE_PAIRS)
    ]
    words, unknown_share = _count_words(pairs)
    characters = Counter("".join(source for source, _ in pairs).replace(GAP, ""))
    known = KnownWords.of(words[:MAX_WORDS])
    openers, non_final = _find_edges(pairs, known)
    scripts, target_scripts = (scripts_in(pair[side] for pair in pairs) for side in (0, 1))
    described = SourceText(
        words=known,
        characters="".join(sorted(x for x, n in characters.items() if n >= MIN_CHARACTER_COUNT)),
        scripts=scripts,
        translated_scripts=[x for x in scripts if x not in target_scripts],
        unknown_share=round(unknown_share, 3),
        starts_with_capital=_start_with_capitals([source for source, _ in pairs]),
        openers=openers,
        non_final=non_final,
    )
    guess = guess_names(language, scripts, target_scripts)
    names = _judge_names(pairs, Lexicon(described, tokenizer), guess)
    return described.model_copy(update={"name_kinds": names})


def add_words(described: SourceText, dictionary: Sequence[Pair]) -> SourceText:
    """A dictionary's words are known, however rare they are."""
    words = (word for pair in dictionary for word in WORD.findall(plain_typography(pair.source)))
    return described.model_copy(update={"words": described.words.merged(KnownWords.of(words))})


def merge_sources(new: SourceText, old: SourceText) -> SourceText:
    """A fine-tuned model knows what its parent knew too."""
    merged = {
        "words": new.words.merged(old.words),
        "characters": "".join(sorted({*new.characters, *old.characters})),
        "scripts": list(dict.fromkeys(new.scripts + old.scripts)),
        "openers": sorted({*new.openers, *old.openers}),
        "non_final": sorted({*new.non_final, *old.non_final}),
    }
    return new.model_copy(update=merged)


def _start_with_capitals(texts: Sequence[str]) -> bool:
    starts = [text[0] for text in texts if text[:1].isalpha()]
    return sum(map(str.isupper, starts)) > MIN_SHARE_OF_CAPITALS * len(starts)


def _count_words(pairs: Sequence[Pair]) -> tuple[list[str], float]:
    """The known forms, the commonest first, and the share of words that occur only once."""
    inside, at_start, copied = Counter[str](), Counter[str](), Counter[str]()
    shared = set[str]()
    for source, target in pairs:
        for word in WORD.finditer(source):
            has_capital = word[0] != word[0].lower()
            capital_means_nothing = word[0][1:] == word[0][1:].lower() and has_capital
            counts = (
                at_start
                if capital_means_nothing and starts_sentence(source, word.start())
                else inside
            )
            counts[word[0]] += 1
            copied[caseless(word[0])] += has_capital and word[0] in target
        shared.update(set(WORD.findall(caseless(source))) & set(WORD.findall(caseless(target))))
    totals, totals_inside = Counter[str](), Counter[str]()
    for form, count in (inside + at_start).items():
        totals[caseless(form)] += count
        totals_inside[caseless(form)] += inside[form]

    def is_known(form: str) -> bool:
        total = totals[caseless(form)]
        is_rare_name = total < RARE_NAME_COUNT and 2 * copied[caseless(form)] > total
        is_copied_once = total == 1 and caseless(form) in shared  # It may be a name or a password.
        return (form == form.lower() and form in inside and not is_copied_once) or (
            total > 1 and not is_rare_name
        )

    # A word that only ever starts a sentence is taken to be in lower case elsewhere.
    forms = [x for x, count in inside.most_common() if 10 * count >= totals_inside[caseless(x)]]
    forms += [x.lower() for x in at_start if not totals_inside[caseless(x)]]
    singles = sum(count == 1 for count in totals.values())
    return list(filter(is_known, forms)), singles / max(totals.total(), 1)


def _find_edges(pairs: Sequence[Pair], words: KnownWords) -> tuple[list[str], list[str]]:
    """The words that often open a sentence, and the common ones that hardly ever end one."""
    first, last, anywhere = Counter[str](), Counter[str](), Counter[str]()
    for source, _ in pairs:
        found = WORD.findall(source)
        first.update(found[:1])
        last.update(_LAST_WORD.findall(source))
        anywhere.update(found)
    least = max(MIN_OPENINGS, MIN_SHARE_OPENED * len(pairs))
    openers = [
        x for x, n in first.items() if n >= least and x.istitle() and words.cases(x) == ["a"]
    ]
    common = (x for x, n in anywhere.most_common(MAX_NON_FINAL) if n >= MIN_NON_FINAL_COUNT)
    non_final = [x for x in common if x.islower() and last[x] <= MAX_SHARE_ENDED * anywhere[x]]
    return sorted(openers), sorted(non_final)


def _judge_names(pairs: Sequence[Pair], lexicon: Lexicon, guess: list[NameKind]) -> list[NameKind]:
    """A corpus that transliterates or inflects its names, or has capitals on nouns, copies few.

    The lexicon lacks the corpus's rarest words, so they show what happens to unknown ones.
    """
    copied = defaultdict[NameKind | None, dict[str, bool]](dict)
    for source, target in pairs:
        for word, starts in capitalised_words(source):
            copied[kind_of(word[0], starts, lexicon)][word[0]] = word[0].lower() in target.lower()

    def is_copied(kind: NameKind) -> bool:
        if len(copied[kind]) < MIN_TO_JUDGE:
            return kind in guess
        return fmean(copied[kind].values()) >= MIN_SHARES_OF_NAMES[kind]

    return list(filter(is_copied, get_args(NameKind))) if is_copied("unknown") else []

"""Learns from a corpus what the text stages need: its words, and what its translators copy."""

from collections import Counter
from collections.abc import Sequence

from seq2rnn.corpus.pair_file import spread
from seq2rnn.text.finder import SpanFinder
from seq2rnn.text.known_words import KnownWords
from seq2rnn.text.lexicon import Lexicon, guess_names
from seq2rnn.text.patterns import Kind
from seq2rnn.text.profile import Copying, NameLimits, SourceText
from seq2rnn.text.scripts import caseless, scripts_in
from seq2rnn.text.segment import GAP, Pair
from seq2rnn.text.stages import markup
from seq2rnn.text.stages.casing import starts_sentence
from seq2rnn.text.stages.folding import plain_typography, remove_invisible
from seq2rnn.text.stages.unknown import capitalised_words
from seq2rnn.text.tokenizer import Tokenizer
from seq2rnn.text.words import WORD

MAX_SAMPLE_PAIRS = 100_000
MAX_WORDS = 100_000
MIN_CHARACTER_COUNT = 3
MIN_TO_JUDGE = 50
MIN_SHARE_OF_NAMES_COPIED = 0.35
"""It is under a half, because a model seldom translates an unknown word well either."""
MIN_LETTERS_OF_A_CODE = 8
NAME_LIMITS = (0, 2, 2.5, 3, 3.5, 100)
RARE_NAME_COUNT = 20
"""A name that is copied, and is rarer than this, stays unknown. The model could not spell it."""


def keeps_capital(pairs: Sequence[Pair]) -> bool:
    """Whether nearly every target starts with a capital if its source does."""
    sample = spread(pairs, MAX_SAMPLE_PAIRS)
    return _start_with_capitals([target for source, target in sample if source[:1].isupper()])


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
    described = SourceText(
        words=KnownWords.of(words[:MAX_WORDS]),
        characters="".join(sorted(x for x, n in characters.items() if n >= MIN_CHARACTER_COUNT)),
        scripts=scripts_in(source for source, _ in pairs),
        unknown_share=round(unknown_share, 3),
        starts_with_capital=_start_with_capitals([source for source, _ in pairs]),
        names=NameLimits(at_start=NAME_LIMITS[-2]),
    )
    guess = guess_names(language, described.scripts, scripts_in(target for _, target in pairs))
    names = _judge_names(pairs, Lexicon(described, tokenizer), guess)
    return described.model_copy(update={"names": names})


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
    }
    return new.model_copy(update=merged)


def _start_with_capitals(texts: Sequence[str]) -> bool:
    starts = [text[0] for text in texts if text[:1].isalpha()]
    return sum(map(str.isupper, starts)) > 0.9 * len(starts)


def _count_words(pairs: Sequence[Pair]) -> tuple[list[str], float]:
    """The known forms, the commonest first, and the share of words that occur only once."""
    inside, at_start, copied = Counter[str](), Counter[str](), Counter[str]()
    verbatim = set()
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
            if len(word[0]) >= MIN_LETTERS_OF_A_CODE and word[0] in target:
                verbatim.add(word[0])
    totals, totals_inside = Counter[str](), Counter[str]()
    for form, count in (inside + at_start).items():
        totals[caseless(form)] += count
        totals_inside[caseless(form)] += inside[form]

    def is_known(form: str) -> bool:
        total = totals[caseless(form)]
        is_rare_name = total < RARE_NAME_COUNT and 2 * copied[caseless(form)] > total
        is_code = total == 1 and form in verbatim  # It may be a password.
        return (form == form.lower() and form in inside and not is_code) or (
            total > 1 and not is_rare_name
        )

    # A word that only ever starts a sentence is taken to be in lower case elsewhere.
    forms = [x for x, count in inside.most_common() if 10 * count >= totals_inside[caseless(x)]]
    forms += [x.lower() for x in at_start if not totals_inside[caseless(x)]]
    singles = sum(count == 1 for count in totals.values())
    return list(filter(is_known, forms)), singles / max(totals.total(), 1)


def _judge_names(pairs: Sequence[Pair], lexicon: Lexicon, guess: NameLimits) -> NameLimits:
    """A corpus that transliterates or inflects its names, or has capitals on nouns, copies few.

    The lexicon lacks the corpus's rarest words, so they show what happens to unknown ones.
    """
    inside: list[tuple[float, bool]] = []
    at_start: list[tuple[float, bool]] = []
    for source, target in pairs:
        for word, starts in capitalised_words(source):
            if not lexicon.knows(word[0]) and lexicon.is_name(word[0], starts):
                observation = lexicon.letters_per_piece(word[0]), word[0].lower() in target.lower()
                (at_start if starts else inside).append(observation)
    limit = _best_limit(inside, guess.inside)
    return NameLimits(inside=limit, at_start=_best_limit(at_start, min(limit, guess.at_start)))


def _best_limit(observations: list[tuple[float, bool]], guess: float) -> float:
    """The limit on letters per piece that takes in the most copied words and the fewest others."""

    def gain(limit: float) -> float:
        return sum(copied - MIN_SHARE_OF_NAMES_COPIED for x, copied in observations if x < limit)

    return max(NAME_LIMITS, key=gain) if len(observations) >= MIN_TO_JUDGE else guess

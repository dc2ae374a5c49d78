"""Measures what a memory's near matches gain, and how often they mislead without a warning.

    tools/run python tools/near_matches.py MODEL PAIRS

PAIRS is anything that `--memory` takes. Every second pair is translated, with the others as the
memory. Then the pairs whose sources differ in one word are each given the other as their memory.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice, permutations

from sacrebleu import corpus_bleu, corpus_chrf
from tabulate import tabulate

import seq2rnn
from seq2rnn.hardware.process import tune_process
from seq2rnn.inference.resources import checked_pairs
from seq2rnn.inference.translator import Translator
from seq2rnn.text.segment import Pair
from seq2rnn.text.words import WORD

RESEMBLANCE = 0.6
MAX_TWINS = 300


def gains(translator: Translator, memory: list[Pair], test: list[Pair]) -> str:
    sources = [pair.source for pair in test]
    guided = [best for (best,) in translator.search(sources, memory=memory)]
    outputs = {
        "The model alone": translator.translate(sources),
        "Pasting the match": [x.match.target if x.match else "" for x in guided],
        "With the memory": [x.text for x in guided],
    }
    similarities = [x.match.similarity if x.match else 0 for x in guided]
    groups = {
        "All": list(range(len(test))),
        "Near": [n for n, x in enumerate(similarities) if RESEMBLANCE <= x < 1],
        "Far": [n for n, x in enumerate(similarities) if x < RESEMBLANCE],
    }

    def scores(texts: list[str], lines: list[int]) -> str:
        sides = [texts[n] for n in lines], [[test[n].target for n in lines]]
        return f"{corpus_bleu(*sides).score:.1f}, {corpus_chrf(*sides).score:.1f}" if lines else ""

    rows = [[name, *(scores(x, lines) for lines in groups.values())] for name, x in outputs.items()]
    titles = [f"{name} ({len(lines):,} lines)" for name, lines in groups.items()]
    return tabulate(rows, ["BLEU, chrF", *titles], "github")


def words(text: str) -> list[str]:
    return WORD.findall(text.lower())


def twins(pairs: list[Pair]) -> Iterator[tuple[Pair, Pair, set[str]]]:
    """An entry, a pair whose source differs in one word, and the entry's words that do not fit it.

    The targets too differ in no more than two words, so those are likely the ones that matter.
    """
    groups = defaultdict[tuple, dict[str, Pair]](dict)
    for pair in (x for x in pairs if len(words(x.source)) > 2):
        source = words(pair.source)
        for place, word in enumerate(source):
            groups[*source[:place], "", *source[place + 1 :]][word] = pair
            groups[*source[:place], "", *source[place:]][""] = pair
    for group in groups.values():
        for entry, pair in islice(permutations(group.values(), 2), 2):
            old, new = set(words(entry.target)), set(words(pair.target))
            if old != new and max(len(old - new), len(new - old)) <= 2:
                yield entry, pair, old - new


def dangers(translator: Translator, pairs: list[Pair]) -> str:
    cases = list(twins(pairs))
    cases = cases[:: len(cases) // MAX_TWINS + 1]
    pasted = unflagged = right = right_but_flagged = 0
    for entry, pair, stale in cases:
        ((result,),) = translator.search([pair.source], memory=[entry])
        written, approved = set(words(result.text)), set(words(entry.target))
        is_pasted = written == approved or bool(stale and stale <= written)
        is_right = written == set(words(pair.target))
        pasted += is_pasted
        unflagged += is_pasted and not result.is_doubtful
        right += is_right
        right_but_flagged += is_right and result.is_doubtful
    return (
        f"Of {len(cases)} sentences that differ from an entry in one word, {right} get the words "
        f"of their reference, and {right_but_flagged} of those are marked as doubtful. {pasted} "
        f"keep the entry's wording for that word, and {unflagged} of those are not marked."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("pairs")
    parser.add_argument("--memory", help="translate all of PAIRS, with this as the memory")
    parser.add_argument("--swap", action="store_true", help="translate the other half")
    arguments = parser.parse_args()
    tune_process(threads=None, verbose=False)
    translator = seq2rnn.load(arguments.model)
    pairs = checked_pairs(arguments.pairs, translator.profile)
    if arguments.memory:
        print(gains(translator, checked_pairs(arguments.memory, translator.profile), pairs))
    else:
        print(gains(translator, pairs[arguments.swap :: 2], pairs[not arguments.swap :: 2]))
        print(dangers(translator, pairs))


if __name__ == "__main__":
    main()

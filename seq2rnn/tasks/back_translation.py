"""Turns monolingual text into training pairs with the model as it stands (Sennrich et al. 2016)."""

import math

import numpy as np

from seq2rnn.config.resolved import ResolvedConfig
from seq2rnn.corpus.examples.encoded import Encoded
from seq2rnn.corpus.loading import Corpus
from seq2rnn.files.lines import in_bursts
from seq2rnn.inference.translator import Translator
from seq2rnn.messages import log
from seq2rnn.tasks.translation_examples import encode_pair
from seq2rnn.text.pairs import prepare_pair
from seq2rnn.text.segment import Pair

SHARE = 0.5
"""A direction gets at most this many back-translated pairs for each real one."""
MAX_SENTENCES = 50_000


def back_translate(
    translator: Translator, corpora: list[Corpus], config: ResolvedConfig, step: int, epochs: float
) -> tuple[Encoded, Encoded]:
    """New sources and targets for the next `epochs`. Each round draws other sentences."""
    tokenizers, rows = translator.spec.tokenizers, []
    for corpus in corpora:
        forward = translator.direction(*corpus.direction)
        backward = translator.direction(*corpus.direction.reverse)
        most = min(SHARE * len(corpus.train) * min(epochs, 1), MAX_SENTENCES)
        count = math.ceil(most * config.training.selected_share)
        random = np.random.default_rng([config.seed, step])
        drawn = random.permutation(len(corpus.monolingual))[:count]
        for texts in in_bursts([corpus.monolingual[row].source for row in drawn.tolist()]):
            for (result,), text in zip(backward.search(texts, beam=1), texts, strict=True):
                if set(result.warnings) <= {"omission"}:  # A young model omits in most lines.
                    pair = prepare_pair(forward.pipeline, Pair(result.text, text))
                    rows.append(encode_pair(tokenizers, pair, forward.profile.tag))
    log.info(f"Step {step:,}: back-translation gave {len(rows):,} pairs.")
    sources, targets = ([row[side] for row in rows] for side in (0, 1))
    return Encoded(sources, tokenizers.source.end_id), Encoded(targets, tokenizers.target.end_id)

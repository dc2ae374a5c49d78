"""What a model has to remember of the text that it was trained on."""

import numpy as np

from seq2rnn.corpus.examples import Examples
from seq2rnn.corpus.loading import Corpus
from seq2rnn.storage.checkpoints import Origin
from seq2rnn.storage.model_folder import ModelSettings
from seq2rnn.text.sentences import count_sentences
from seq2rnn.text.spans import SLOTS


def describe(origin: Origin, corpus: Corpus, examples: Examples) -> ModelSettings:
    config, tokenizer = origin.config, origin.tokenizers.target
    source, target = examples.source.lengths, examples.pieces.lengths
    sample = corpus.train[:: len(corpus.train) // 2000 + 1]
    extents = {
        "longest_source": int(source.max()) - 1,
        "usual_sentences": int(
            np.quantile([count_sentences(pair.source) for pair in sample], 0.95)
        ),
        "length_ratio": round(target.sum() / source.sum(), 3),
    }
    shortlist = set(
        examples.pieces.distinct_ids() if config.model.shortlist else range(tokenizer.size)
    )
    if examples.literals:
        shortlist.update(tokenizer.encode(SLOTS))
    if earlier := origin.settings:  # A model that goes on from another can do all that it could.
        extents = {key: max(value, getattr(earlier, key)) for key, value in extents.items()}
        shortlist.update(earlier.shortlist)
    return ModelSettings(
        task=config.task,
        source_language=config.data.source_language,
        target_language=config.data.target_language,
        model=config.model,
        literals=examples.literals,
        shortlist=[] if examples.labels else sorted(shortlist),
        labels=examples.labels,
        **extents,
    )

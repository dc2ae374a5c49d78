"""What a translation model has to remember of the text that it was trained on."""

import numpy as np

from seq2rnn.data.corpus import Corpus
from seq2rnn.data.examples import Examples
from seq2rnn.data.sentences import count_sentences
from seq2rnn.storage.checkpoints import Origin
from seq2rnn.storage.model_folder import ModelSettings


def describe(origin: Origin, corpus: Corpus, examples: Examples) -> ModelSettings:
    """A model that goes on from an earlier one can still read and write all that that one did."""
    config, earlier = origin.config, origin.settings
    source, target = examples.source.lengths, examples.target.lengths
    sample = corpus.train[:: len(corpus.train) // 2000 + 1]
    shortlist, longest = set(examples.target.distinct_ids()), int(source.max()) - 1
    if earlier:
        shortlist.update(earlier.shortlist)
        longest = max(longest, earlier.longest_source)
    return ModelSettings(
        source_language=config.data.source_language,
        target_language=config.data.target_language,
        model=config.model,
        longest_source=longest,
        usual_sentences=int(np.quantile([count_sentences(pair.source) for pair in sample], 0.95)),
        length_ratio=round(target.sum() / source.sum(), 3),
        literals=examples.literals,
        shortlist=sorted(shortlist),
    )

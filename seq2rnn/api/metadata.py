"""What a new model has to remember of its config and of the examples that it learns from."""

from typing import Any

import numpy as np

from seq2rnn.config.resolved import ResolvedConfig
from seq2rnn.corpus.examples import Examples
from seq2rnn.corpus.loading import Corpus
from seq2rnn.storage.model_folder import ModelMetadata
from seq2rnn.text import sentences
from seq2rnn.text.patterns import SLOTS
from seq2rnn.text.profile import TextProfile
from seq2rnn.text.tokenizer import Tokenizer


def describe_model(
    config: ResolvedConfig,
    profile: TextProfile,
    corpus: Corpus,
    examples: Examples,
    tokenizer: Tokenizer,
    parent: ModelMetadata | None,
) -> ModelMetadata:
    """A fine-tuned model can still read and write all that its `parent` could."""
    lengths, shortlist = (
        _lengths(corpus, examples, config.data.source_language),
        set(range(tokenizer.size)),
    )
    if examples.target_is_labels:
        shortlist.clear()
    elif config.model.shortlist:
        shortlist = set(examples.target.distinct_ids())
        shortlist.update(tokenizer.encode(SLOTS) if profile.literals else ())
    if parent:
        lengths = {key: max(value, getattr(parent, key)) for key, value in lengths.items()}
        shortlist.update(parent.shortlist)
    languages = config.data.model_dump(include={"source_language", "target_language"})
    fields = dict(profile) | lengths | languages | {"shortlist": sorted(shortlist)}
    return ModelMetadata(task=config.task, model=config.model, **fields)


def _lengths(corpus: Corpus, examples: Examples, language: str) -> dict[str, Any]:
    source, target = examples.source.lengths, examples.tokens.lengths
    sample = corpus.train[:: len(corpus.train) // 2000 + 1]
    counts = [len(sentences.split(pair.source, language)) for pair in sample]
    return {
        "longest_source": int(source.max()) - 1,
        "usual_sentences": int(np.quantile(counts, 0.95)),
        "length_ratio": round(target.sum() / source.sum(), 3),
    }

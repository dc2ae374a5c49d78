"""What a new model has to remember of its config and of the examples that it learns from."""

from itertools import pairwise
from typing import Any

import numpy as np

from seq2rnn.config.resolved import ResolvedConfig
from seq2rnn.corpus.examples.encoding import Examples
from seq2rnn.corpus.examples.sections import Sections
from seq2rnn.corpus.loading import Corpus
from seq2rnn.corpus.pair_file import spread
from seq2rnn.storage.model_folder import ModelMetadata
from seq2rnn.text.patterns import SLOTS
from seq2rnn.text.profile import TextProfile
from seq2rnn.text.stages import sentences
from seq2rnn.text.tokenizer import Tokenizer


def describe_model(
    config: ResolvedConfig,
    profile: TextProfile,
    sections: Sections,
    tokenizer: Tokenizer,
    parent: ModelMetadata | None,
) -> ModelMetadata:
    """A fine-tuned model can still read and write all that its `parent` could."""
    corpus, examples = sections.corpus, sections.examples(0)
    bounds = [0, *examples.boundaries, len(examples.weights)]
    directions = zip(profile.profiles.values(), corpus.by_direction.values(), strict=True)
    first, *others = (
        own.model_copy(update=_measure(text, examples, slice(start, stop), parent))
        for (own, text), (start, stop) in zip(directions, pairwise(bounds), strict=True)
    )
    shortlist = _shortlist(config, profile, sections, tokenizer).union(
        parent.shortlist if parent else ()
    )
    fields = dict(first) | {"others": others, "shortlist": sorted(shortlist)}
    return ModelMetadata(task=config.task, model=config.model, **fields)


def _shortlist(
    config: ResolvedConfig, profile: TextProfile, sections: Sections, tokenizer: Tokenizer
) -> set[int]:
    examples = sections.examples(0)
    if examples.target_is_labels:
        return set()
    more_targets_follow = sections.count > 1 or (profile.others and config.data.monolingual)
    if more_targets_follow or not config.model.shortlist:
        return set(range(tokenizer.size))
    ids = set(examples.target.distinct_ids())
    return ids.union(tokenizer.encode(SLOTS) if profile.literals else ())


def _measure(
    corpus: Corpus, examples: Examples, rows: slice, parent: ModelMetadata | None
) -> dict[str, Any]:
    """One direction's languages and lengths."""
    used = examples.weights[rows] > 0
    used |= not used.any()
    source, target = (side.lengths[rows][used] for side in (examples.source, examples.tokens))
    source_language, target_language = corpus.direction
    counts = [len(sentences.split(x.source, source_language)) for x in spread(corpus.train, 2000)]
    lengths = {
        "longest_source": int(source.max()) - 1,
        "usual_sentences": int(np.quantile(counts, 0.95)),
        "length_ratio": round(target.sum() / source.sum(), 3),
    }
    if parent:
        before = parent.profiles.get(corpus.direction, parent)
        lengths = {key: max(value, getattr(before, key)) for key, value in lengths.items()}
    return lengths | {"source_language": source_language, "target_language": target_language}

"""What a new model has to remember of its config and of the examples that it learns from."""

from itertools import pairwise
from typing import Any

import numpy as np

from seq2rnn.config.resolved import ResolvedConfig
from seq2rnn.config.schema import Config
from seq2rnn.corpus.examples.encoding import Examples
from seq2rnn.corpus.examples.sections import Sections
from seq2rnn.corpus.loading import Corpus
from seq2rnn.corpus.pair_file import spread
from seq2rnn.storage.metadata import ModelMetadata
from seq2rnn.text.patterns import SLOTS
from seq2rnn.text.profile import TextProfile
from seq2rnn.text.stages import sentences
from seq2rnn.text.tokenizer import Tokenizer


def describe_model(
    config: ResolvedConfig,
    profiles: list[TextProfile],
    sections: Sections,
    tokenizer: Tokenizer,
    parent: ModelMetadata | None,
) -> ModelMetadata:
    """A fine-tuned model can still read and write all that its `parent` could in its languages."""
    examples = sections.examples(0)
    bounds = pairwise([0, *examples.boundaries, len(examples.weights)])
    measured = [
        profile.model_copy(update=_measure(corpus, examples, slice(*rows), parent))
        for profile, corpus, rows in zip(profiles, sections.corpora, bounds, strict=True)
    ]
    shortlist = choose_shortlist(config, profiles, sections, tokenizer)
    if parent and any(parent.matching(None, x.target_language) for x in measured):
        shortlist.update(parent.shortlist)
    return ModelMetadata(
        task=config.task, model=config.model, shortlist=sorted(shortlist), profiles=measured
    )


def choose_shortlist(
    config: Config,
    profiles: list[TextProfile],
    sections: Sections,
    tokenizer: Tokenizer,
) -> set[int]:
    examples = sections.examples(0)
    if examples.target_is_labels:
        return set()
    more_targets_follow = sections.count > 1 or (len(profiles) > 1 and config.data.monolingual)
    if more_targets_follow or not config.model.shortlist:
        return set(range(tokenizer.size))
    ids = set(examples.target.distinct_ids())
    if any(profile.literals for profile in profiles):
        ids.update(tokenizer.encode(SLOTS))
    return ids


def _measure(
    corpus: Corpus, examples: Examples, rows: slice, parent: ModelMetadata | None
) -> dict[str, Any]:
    """One direction's languages and lengths."""
    used = examples.weights[rows] > 0
    if not used.any():
        used[:] = True
    source, target = (side.lengths[rows][used] for side in (examples.source, examples.tokens))
    source_language, target_language = corpus.direction
    counts = [len(sentences.split(x.source, source_language)) for x in spread(corpus.train, 2000)]
    lengths = {
        "longest_source": int(source.max()) - 1,
        "usual_sentences": int(np.quantile(counts, 0.95)),
        "length_ratio": round(target.sum() / source.sum(), 3),
    }
    if parent:
        before = (parent.matching(*corpus.direction) or parent.profiles)[0]
        lengths = {key: max(value, getattr(before, key)) for key, value in lengths.items()}
    return lengths | {"source_language": source_language, "target_language": target_language}

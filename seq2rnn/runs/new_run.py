"""From a config and its corpus to all that a new run starts from."""

import numpy as np

from seq2rnn.config import recipe
from seq2rnn.config.recipe import check_size
from seq2rnn.config.resolved import ResolvedConfig
from seq2rnn.config.schema import Config, TokenizerConfig
from seq2rnn.corpus import cache
from seq2rnn.corpus.directions import as_read, shared_cache
from seq2rnn.corpus.examples.sections import Sections
from seq2rnn.corpus.examples.tokenizers import (
    build_tokenizers,
    extend_tokenizers,
    joins_two_scripts,
    min_vocab_size,
    named_extension,
)
from seq2rnn.corpus.loading import Corpus
from seq2rnn.corpus.pair_file import estimate_sum
from seq2rnn.errors import UserError
from seq2rnn.hardware.choice import Hardware
from seq2rnn.inference.resources import checked_pattern
from seq2rnn.messages import log
from seq2rnn.runs.data_copies import naming_copies
from seq2rnn.runs.digests import data_digests, tokenizer_digests
from seq2rnn.runs.extending import extend_spec
from seq2rnn.runs.metadata import choose_shortlist, describe_model
from seq2rnn.storage.checkpoints import RunSpec
from seq2rnn.storage.metadata import ModelMetadata
from seq2rnn.storage.model_folder import ModelSpec, find_model, read_spec
from seq2rnn.storage.run_folder import Run
from seq2rnn.tasks.registry import TASKS, find_task
from seq2rnn.text import vocabulary
from seq2rnn.text.segment import Pair
from seq2rnn.text.tokenizer import Tokenizer, Tokenizers


def plan_new_run(
    config: Config, corpora: list[Corpus], hardware: Hardware
) -> tuple[RunSpec, Sections]:
    """The examples come first, because the recipe is fitted to their size."""
    task = TASKS[config.task]
    config = naming_copies(config, Run(str(config.output)).data)
    if config.data.keep:
        _check_patterns(config.data.keep, hardware)
    if config.training.init_from:
        stored = read_spec(find_model(config.training.init_from))
        config = _inherit_shape(config, stored.metadata)
        parent, tokenizers = extend_spec(stored, _inherit_tokenizers(config, corpora, stored))
        config, files = config.model_copy(update={"tokenizer": TokenizerConfig()}), {}
    else:
        parent, files = None, tokenizer_digests(config.tokenizer)
        size, tokenizers = _make_tokenizers(config.tokenizer, corpora, files)
        config = recipe.fill(config, "tokenizer", vocab_size=size)
        check_size(config.model, tokenizers.target.size)
    profiles = task.profile_text(corpora, tokenizers, config.data, parent)

    cores, workers = hardware.device.cores, hardware.cluster.size
    is_adaptation = parent is not None and all(_translates(parent, x) for x in corpora)
    workload = recipe.Workload(0, task.tokens_per_minute, cores, workers, is_adaptation)
    share = config.training.selected_share or _choose_share(config, corpora, tokenizers, workload)
    config = recipe.fill(config, "training", selected_share=share)
    sections = task.make_sections(corpora, tokenizers, profiles, share)
    workload = workload._replace(
        epoch_tokens=sections.examples(0).epoch_tokens * sections.count,
        output_pieces=len(choose_shortlist(config, profiles, sections, tokenizers.target)),
    )
    resolved = recipe.resolve(recipe.fill(config, "training", **task.training_defaults), workload)
    check_size(resolved.model, tokenizers.target.size)
    if not config.training.budget:
        log.info(_explain_budget(resolved, workload))
    metadata = describe_model(resolved, profiles, sections, tokenizers.target, parent)
    digests = data_digests(corpora) | files
    return RunSpec(resolved, digests, ModelSpec(metadata, tokenizers), cache.VERSION), sections


def _choose_share(
    config: Config, corpora: list[Corpus], tokenizers: Tokenizers, workload: recipe.Workload
) -> float:
    """Where the pairs' weights differ, the user has already said which ones matter most."""
    if not corpora[0].kind.parallel or any(np.ptp(corpus.weights) for corpus in corpora):
        return 1

    def count_pieces(pair: Pair) -> int:
        return len(tokenizers.target.encode(pair.target)) + 1

    tokens = sum(estimate_sum(corpus.train, count_pieces, most=10_000) for corpus in corpora)
    return recipe.choose_selected_share(config, workload._replace(epoch_tokens=tokens))


def _explain_budget(config: ResolvedConfig, workload: recipe.Workload) -> str:
    steps, minutes = config.training.max_steps, recipe.expected_minutes(config, workload)
    chosen = f"No budget is set, so one is chosen from the corpus: {steps:,} steps."
    if not workload.cores:
        return chosen
    duration = f"{minutes / 60:.1f} hours" if minutes > 90 else f"{max(minutes, 2):.0f} minutes"
    return f"{chosen} That takes roughly {duration}. `training.max_minutes` sets another length."


def _translates(parent: ModelMetadata, corpus: Corpus) -> bool:
    return corpus.kind.parallel and bool(parent.matching(*corpus.direction))


def _check_patterns(keep: tuple[str, ...], hardware: Hardware) -> None:
    """Both Python and a SavedModel have to run them."""
    for pattern in keep:
        checked_pattern(pattern)
    _ = hardware.device  # TensorFlow's threads cannot be set once it has run an operation.
    from seq2rnn.export.graph.spans import check_pattern

    for pattern in keep:
        check_pattern(pattern)


def _make_tokenizers(
    settings: TokenizerConfig,
    corpora: list[Corpus],
    files: dict[str, str],
    parent: Tokenizers | None = None,
) -> tuple[int, Tokenizers]:
    """Also returns the ceiling on the size of a vocabulary for this corpus."""

    def learn() -> tuple[int, list[str]]:
        log.info("Preparing the tokenizer.")
        pairs, characters = [], 0
        is_joint = settings.joint and settings.source_path == settings.target_path
        samples, kind = as_read(corpora) if is_joint else corpora, corpora[0].kind
        for corpus in samples:
            size = estimate_sum(corpus.train, lambda pair: len(pair.source) + len(pair.target))
            pairs += [*vocabulary.sample(corpus.train, size * len(samples)), *corpus.dictionary]
            characters += size
        size = settings.vocab_size or recipe.choose_vocab_size(
            characters,
            min_vocab_size(settings, pairs, kind),
            joins_two_scripts(settings, pairs, kind),
        )
        if parent:
            made = extend_tokenizers(parent, size, pairs, kind)
        else:
            made = build_tokenizers(settings.model_copy(update={"vocab_size": size}), pairs, kind)
        return size, [side.proto.hex() for side in made]

    key = ("tokenizers", settings.model_dump(), files, [side.proto for side in parent or ()])
    size, protos = shared_cache(corpora).cached_value(key, learn)
    return size, Tokenizers(*(Tokenizer(bytes.fromhex(proto)) for proto in protos))


def _inherit_tokenizers(config: Config, corpora: list[Corpus], parent: ModelSpec) -> Tokenizers:
    """The parent's tokenizers, with the pieces that the new text needs."""
    old = parent.tokenizers
    if named := named_extension(config.tokenizer, old):
        return named
    if config.tokenizer != TokenizerConfig():
        log.warn(
            "The `tokenizer` section has no effect beside `training.init_from`, unless it names "
            "the files of the parent's tokenizer, or of one that extends it."
        )
    _, new = _make_tokenizers(TokenizerConfig(joint=old.joint), corpora, {}, old)
    added = new.source.size - old.source.size
    if not old.joint:
        added += new.target.size - old.target.size
    log.info(f"The parent's vocabulary gains {added:,} pieces for the new text.")
    return new


def _inherit_shape(config: Config, parent: ModelMetadata) -> Config:
    """A fine-tuned model has its parent's shape. Only the dropouts may differ."""
    path, task = config.training.init_from, find_task(parent.task)
    if parent.task != config.task:
        raise UserError(
            f"`task` is {config.task}, but {path}, which `training.init_from` names, is a "
            f"{task.model_name}. Start from a model of the same task."
        )
    shape = {key: value for key, value in parent.model if not key.endswith("dropout")}
    config = recipe.fill(config, "model", **shape)
    for key, value in shape.items():
        if (given := getattr(config.model, key)) != value:
            raise UserError(
                f"`model.{key}` is {given}, but {path}, which `training.init_from` names, has "
                f"{value}. A fine-tuned model keeps its shape, so leave the key unset."
            )
    kind = parent.languages if task.corpus_kind.parallel else f"a {task.model_name}"
    log.info(f"Starting from {path} ({kind}).")
    return config

"""What a run starts from, and whether a config may go on with a run that has started."""

import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from seq2rnn.config import automatic
from seq2rnn.config.schema import Config, TokenizerConfig
from seq2rnn.config.size import check_size
from seq2rnn.config.tasks import TASKS
from seq2rnn.corpus.cache import digest_files
from seq2rnn.corpus.loading import Corpus
from seq2rnn.errors import UserError
from seq2rnn.messages import console
from seq2rnn.storage.checkpoints import Origin
from seq2rnn.storage.model_folder import find_model, read_model
from seq2rnn.text import vocabulary
from seq2rnn.text.tokenizer import Tokenizer, Tokenizers, build_tokenizers, least_vocab_size

_TOKENIZER_FILES = ("path", "source_path", "target_path")


def new_origin(config: Config, corpus: Corpus) -> Origin:
    if config.training.init_from:
        return _fine_tuning_origin(config, corpus, config.training.init_from)
    files = _tokenizer_digests(config)
    key = ("tokenizers", config.tokenizer.model_dump(), files)
    size, protos = corpus.cache.remembered(key, lambda: _learn_tokenizers(config, corpus))
    config = automatic.fill(config, "tokenizer", vocab_size=size)
    tokenizers = Tokenizers(*(Tokenizer(bytes.fromhex(proto)) for proto in protos))
    check_size(config.model, tokenizers.target.size)
    return Origin(config, _digests(config, corpus), tokenizers)


def _learn_tokenizers(config: Config, corpus: Corpus) -> tuple[int | None, list[str]]:
    """The ceiling on their size, and their models in a form that the cache can hold."""
    console.say("Preparing the tokenizer.")
    characters = sum(len(source) + len(target) for source, target in corpus.train)
    pairs = vocabulary.sample(corpus.train, characters)
    if config.tokenizer.vocab_size is None:
        size = automatic.vocab_size(
            characters, least_vocab_size(config.tokenizer, pairs, config.task)
        )
        config = automatic.fill(config, "tokenizer", vocab_size=size)
    tokenizers = build_tokenizers(config.tokenizer, pairs, config.task)
    return config.tokenizer.vocab_size, [side.proto.hex() for side in tokenizers]


def _fine_tuning_origin(config: Config, corpus: Corpus, parent: str) -> Origin:
    (settings, tokenizers), _ = read_model(find_model(parent))
    if settings.task != config.task:
        raise UserError(
            f"`task` is {config.task}, but {parent}, which `training.init_from` names, is a "
            f"{TASKS[settings.task].model}. Start from a model of the same task."
        )
    shape = {key: value for key, value in settings.model if not key.endswith("dropout")}
    config = automatic.fill(config, "model", **shape)
    for key, value in shape.items():
        if (given := getattr(config.model, key)) != value:
            raise UserError(
                f"`model.{key}` is {given}, but {parent}, which `training.init_from` names, has "
                f"{value}. A fine-tuned model keeps its shape, so leave the key unset."
            )
    kind = settings.languages if config.task == "translate" else f"a {TASKS[config.task].model}"
    console.say(f"Starting from {parent} ({kind}), with its weights and tokenizer.")
    if config.tokenizer != TokenizerConfig():
        console.warn("The `tokenizer` section has no effect beside `training.init_from`.")
        config = config.model_copy(update={"tokenizer": TokenizerConfig()})
    return Origin(config, _digests(config, corpus), tokenizers, settings)


def resumed_origin(config: Config, corpus: Corpus, stored: Origin) -> Origin:
    """Keeps the values that were chosen at the first start, and refuses a changed run."""
    old = stored.config
    config = automatic.fill(config, "tokenizer", vocab_size=old.tokenizer.vocab_size)
    config = automatic.fill(config, "model", **dict(old.model))
    names = {"init_from", "optimizer", "replicas", *automatic.TASK_DEFAULTS.get(old.task, {})}
    kept = old.training.model_dump(include=names)
    config = automatic.fill(config, "training", **kept, **automatic.chosen_values(old, "training"))
    if old.training.init_from:
        config = config.model_copy(update={"tokenizer": old.tokenizer})
    if not config.training.budget:
        config = automatic.fill(config, "training", **old.training.budget)
    if changes := list(_changes(config, _digests(config, corpus), stored)):
        raise UserError(
            f"The run in {config.output} was started with other settings: {'; '.join(changes)}. "
            "Undo that to go on with it, or give another `output`."
        )
    before = old.training.budget
    if any(x > 4 * before.get(name, 0) for name, x in config.training.budget.items()):
        console.warn(
            "The run keeps the sizes and regularisation that were chosen for its first budget. "
            "For a much larger one, a new `output` gives a better model."
        )
    return stored._replace(config=config)


def check_same_data(corpus: Corpus, chiefs: Origin) -> None:
    for key, digest in _data_digests(corpus).items():
        if corpus.task != chiefs.config.task or digest != chiefs.digests[key]:
            raise UserError(
                f"This worker's `{key}` is not the chief's. Give every worker the same config "
                "and the same files."
            )


def _changes(config: Config, digests: dict[str, str], stored: Origin) -> Iterator[str]:
    now, before = _fixed_settings(config), _fixed_settings(stored.config)
    for key in now:
        if now[key] != before[key]:
            yield f"`{key}` was {before[key]} and is now {now[key]}"
    if config.training.init_from and not stored.config.training.init_from:
        yield "`training.init_from` was unset"
    for key in sorted(digests.keys() | stored.digests.keys()):
        if digests.get(key) != stored.digests.get(key):
            yield f"the content of `{key}` has changed"


def _fixed_settings(config: Config) -> dict[str, object]:
    """All but `output`, how to train, and the places of files, which are free to move."""
    sections = {
        "data": config.data.model_dump(exclude={"train", "dev", "test"}),
        "tokenizer": config.tokenizer.model_dump(exclude=set(_TOKENIZER_FILES)),
        "model": config.model.model_dump(),
        "training": {"optimizer": config.training.optimizer},
    }
    keys = {f"{name}.{key}": x for name, values in sections.items() for key, x in values.items()}
    return {"task": config.task, "seed": config.seed, **keys}


def _digests(config: Config, corpus: Corpus) -> dict[str, str]:
    return _data_digests(corpus) | _tokenizer_digests(config)


def _data_digests(corpus: Corpus) -> dict[str, str]:
    def compute() -> dict[str, str]:
        weighted = ((*x, float(w)) for x, w in zip(corpus.train, corpus.weights, strict=True))
        splits: dict[str, Iterable[tuple]] = {**corpus.splits, "train": weighted}
        return {
            f"data.{name}": _digest(("\t".join(map(str, row)) + "\n").encode() for row in rows)
            for name, rows in splits.items()
        }

    return corpus.cache.remembered(("digests",), compute)


def _tokenizer_digests(config: Config) -> dict[str, str]:
    paths = {key: getattr(config.tokenizer, key) for key in _TOKENIZER_FILES}
    digests = digest_files(Path(path) for path in paths.values() if path)
    return {f"tokenizer.{key}": digests[str(Path(path))] for key, path in paths.items() if path}


def _digest(chunks: Iterable[bytes]) -> str:
    digest = hashlib.sha256()
    for chunk in chunks:
        digest.update(chunk)
    return digest.hexdigest()

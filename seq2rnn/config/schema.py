"""A config as the user wrote it: every setting, with its type, range, default and meaning.

A setting that is marked `CHOSEN` is None unless the user gives it. `recipe` then fits it to the
corpus and the budget. `tools/config_docs.py` puts the text under each setting into the manual.
"""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from seq2rnn.config.tables import TableSetting

BUILT_IN_CELLS = ("vanilla", "gru", "lstm")
CHOSEN: dict[str, Any] = {"chosen": True}


def _lower(value: Any) -> Any:
    return value.lower() if isinstance(value, str) else value


def _lower_if_built_in(cell: Any) -> Any:
    return _lower(cell) if _lower(cell) in BUILT_IN_CELLS else cell


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


AnyCase = BeforeValidator(_lower)
Column = Annotated[int, Field(ge=1)] | str
Width = Annotated[int, Field(ge=1, le=2048)]
DropoutRate = Annotated[float, Field(ge=0, lt=1)]


class Section(BaseModel):
    # Translating validates few of these classes, so each is prepared only when it is first used.
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


class Part(Section):
    """One place that pairs come from. A bare string is short for `{path: ...}`."""

    path: str | None = None
    """A file or URL that holds both sides, or `corpus:split`."""
    source: str | None = None
    """The source side of two line-aligned files."""
    target: str | None = None
    """The target side of two line-aligned files."""
    pairs: TableSetting | None = Field(None, exclude=True)
    """Pairs in memory, which a Python program can give as a list or as a DataFrame."""
    columns: tuple[Column, Column] | None = None
    """The source's column, and the target's or the label's, by header or by number from 1."""
    header: bool | None = None
    """Whether a table's first row is a header. By default this is judged from the row itself."""
    encoding: str | tuple[str, str] | None = None
    """The encoding of text that is not UTF-8. Aligned files may have one each, in a list."""
    weight: float = Field(1, gt=0, le=100)
    """How many times an epoch shows each of these pairs."""
    source_language: str | None = Field(None, min_length=1)
    """The language of these sources, if it is not `data.source_language`."""
    target_language: str | None = Field(None, min_length=1)
    """The language of these targets, if it is not `data.target_language`."""

    @model_validator(mode="before")
    @classmethod
    def _from_string(cls, value: Any) -> Any:
        return {"path": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        given = {key for key in ("path", "source", "target", "pairs") if getattr(self, key)}
        if given not in ({"path"}, {"source", "target"}, {"pairs"}):
            raise ValueError("give either `path`, or both `source` and `target`, or `pairs`")
        if self.pairs and (self.header or self.encoding):
            raise ValueError("pairs in memory have no `header` row and no `encoding`")
        if self.path and isinstance(self.encoding, tuple):
            raise ValueError("give one `encoding` for a `path`")
        return self

    @property
    def location(self) -> str:
        """Where the pairs are, for messages."""
        return "memory" if self.pairs else self.path or f"{self.source} and {self.target}"

    @property
    def encodings(self) -> tuple[str | None, str | None]:
        """The source's encoding and the target's."""
        return self.encoding if isinstance(self.encoding, tuple) else (self.encoding, self.encoding)


Split = Annotated[tuple[Part, ...], BeforeValidator(_listed), Field(min_length=1)]


class Monolingual(Section):
    source: Split | None = None
    """Text in the source language, with a sentence on each line."""
    target: Split | None = None
    """Text in the target language. It is the more useful of the two."""


class DataConfig(Section):
    source_language: str = Field("und", min_length=1)
    """The code of the text's language, such as `en`. To translate, both must be given."""
    target_language: str = Field("und", min_length=1)
    """The code of the language to translate into. It also picks BLEU's tokenizer."""
    train: Split
    """The pairs to learn from."""
    dev: Split | None = None
    """The pairs that pick the best model. Without it, dev and test are carved from train."""
    test: Split | None = None
    """The pairs that are scored once, at the end."""
    dictionary: Split | None = None
    """Words and their translations. They are trained on, and never carved into dev or test."""
    monolingual: Monolingual | None = None
    """Text in one language, which is back-translated. It turns `both_directions` on."""
    both_directions: bool = False
    """Whether the model also learns to translate from the target language into the source's."""
    max_characters: int = Field(1000, ge=1, le=10_000)
    """A training pair with a longer side is dropped."""
    max_length_ratio: float = Field(3, gt=1)
    """A training pair is dropped if its ratio of lengths is this many times off the corpus's."""
    copy_literals: bool = True
    """Whether numbers, placeholders, names and other [spans](text.md#spans) are copied."""
    keep: Annotated[tuple[str, ...], BeforeValidator(_listed)] = ()
    """[Patterns](text.md#your-own-patterns) for more text to copy. The model stores them."""

    @property
    def has_both_directions(self) -> bool:
        """Back-translation needs the reverse direction too."""
        return self.both_directions or self.monolingual not in (None, Monolingual())

    @property
    def parts(self) -> dict[str, tuple[Part, ...]]:
        """The parts under each key that holds pairs."""
        return {key: getattr(self, key) or () for key in ("train", "dev", "test", "dictionary")}


class TokenizerConfig(Section):
    type: Annotated[Literal["unigram", "bpe", "char"], AnyCase] = "unigram"
    """SentencePiece's algorithm."""
    vocab_size: int | None = Field(None, ge=1, le=128_000)
    """A ceiling on the number of pieces, 256 bytes included. Chosen from the corpus if unset."""
    joint: bool = True
    """One vocabulary for both languages, or one for each."""
    path: str | None = None
    """A SentencePiece model to use for both languages, in place of training one."""
    source_path: str | None = None
    """A SentencePiece model for the source language alone."""
    target_path: str | None = None
    """A SentencePiece model for the target language alone."""


class ModelConfig(Section):
    cell: Annotated[str, BeforeValidator(_lower_if_built_in)] = "gru"
    """The recurrent cell: `vanilla`, `gru`, `lstm`, or the class name of a cell of your own."""
    embedding_size: Width | None = Field(None, json_schema_extra=CHOSEN)
    """The width of a piece's embedding, and of the readout."""
    hidden_size: Width | None = Field(None, json_schema_extra=CHOSEN)
    """The width of every cell's state."""
    encoder_layers: int = Field(1, ge=1, le=8)
    """How many recurrent layers the encoder has. A classifier or a tagger is an encoder."""
    decoder_layers: int = Field(1, ge=1, le=8)
    """How many recurrent layers the decoder has. A language model is a decoder."""
    feed_forward_size: int | None = Field(None, ge=0, le=16_384, json_schema_extra=CHOSEN)
    """The inner width of a feed-forward layer after each encoder layer and after the readout, or 0
    for none."""
    bidirectional: bool = True
    """Whether each encoder layer also reads the source backwards."""
    initial_state: Annotated[Literal["zero", "learned"], AnyCase] = "zero"
    """The state that the encoder's cells start from."""
    attention: Annotated[Literal["additive", "none"], AnyCase] = "additive"
    """With `none`, the decoder sees only a fixed-size summary of the source."""
    attention_size: Width = 128
    """The width at which attention compares the state with the source."""
    lexical_shortcut: bool = True
    """Whether the readout also gets the embeddings of the source pieces that attention picks."""
    shortlist: bool = True
    """Whether the output layer saves time by leaving out pieces that no training target holds.
    A corpus in [sections](scaling.md#large-corpora) ignores it, as does `data.monolingual`."""
    layer_norm: bool = True
    """Whether cells normalise their input and recurrent projections."""
    tie_embeddings: bool = True
    """Share one matrix between the target's embedding, the output and a joint source's."""
    dropout: DropoutRate | None = Field(None, json_schema_extra=CHOSEN)
    """Dropout on each encoder layer's output and on the readout's input."""
    embedding_dropout: DropoutRate | None = Field(None, json_schema_extra=CHOSEN)
    """Dropout on the entries of embeddings."""
    word_dropout: DropoutRate | None = Field(None, json_schema_extra=CHOSEN)
    """Dropout on whole embeddings."""


class ForcingSchedule(Section):
    """A teacher-forcing ratio that moves in a straight line over the budget."""

    start: float = Field(1, ge=0, le=1)
    """The ratio at the first step."""
    end: float = Field(ge=0, le=1)
    """The ratio when the budget is spent."""


class TrainingConfig(Section):
    init_from: str | None = Field(None, min_length=1)
    """A run, model folder or ONNX export that a new run [starts from](training.md#fine-tuning)."""
    parent_share: float | None = Field(None, ge=0, lt=1, json_schema_extra=CHOSEN)
    """How much of that model's weights is [averaged into the result](training.md#fine-tuning), so
    that it is not forgotten."""
    max_minutes: float | None = Field(None, gt=0)
    """A budget of wall time, summed over resumes, without the final scoring."""
    max_steps: int | None = Field(None, ge=1, le=10**9)
    """A budget of updates."""
    max_epochs: float | None = Field(None, gt=0)
    """A budget of passes over the training pairs."""
    selected_share: float | None = Field(None, gt=0, le=1, json_schema_extra=CHOSEN)
    """The share of the pairs that training [selects](training.md#selection), as the most useful."""
    batch_tokens: int | None = Field(None, ge=1, le=100_000, json_schema_extra=CHOSEN)
    """About how many pieces one update learns from. In translation, those of the targets."""
    bptt_window: int | None = Field(None, ge=1, le=10_000)
    """Cuts the state's gradient after this many steps. By default 64 for a language model, and
    off for the other tasks."""
    replicas: int | None = Field(None, ge=1, le=64)
    """How many shards a CPU runs side by side. Chosen from the cores if unset. A GPU runs one."""
    accumulation: int = Field(1, ge=1, le=1000)
    """In how many rounds a batch's gradient is gathered. Each needs only its share of memory."""
    precision: Annotated[Literal["float32", "bfloat16"], AnyCase] = "float32"
    """The type of training's large matrix products. Everything else stays in float32."""
    xla: bool = False
    """Whether XLA compiles each shard's gradient, for a few shapes that batches are padded to."""
    optimizer: Annotated[Literal["soap", "adam"], AnyCase] = "soap"
    """SOAP is Adam along each matrix's principal axes: slower steps, but better ones."""
    learning_rate: float | None = Field(None, gt=0, le=1, json_schema_extra=CHOSEN)
    """The rate between warm-up and decay."""
    warmup_steps: int = Field(100, ge=0, le=10**9)
    """The updates over which the rate rises from zero."""
    decay_fraction: float = Field(0.8, ge=0, le=1)
    """The last share of the budget, over which the rate falls to zero."""
    weight_decay: float | None = Field(None, ge=0, le=1, json_schema_extra=CHOSEN)
    """Decoupled weight decay, on matrices only."""
    clip_norm: float = Field(1, gt=0)
    """The largest norm that the whole gradient may have."""
    label_smoothing: float = Field(0.1, ge=0, lt=1)
    """The share of a label's probability that is spread over all labels. By default 0 for a
    language model."""
    vocabulary_sample: int | None = Field(None, ge=0, json_schema_extra=CHOSEN)
    """How many pieces [stand for the vocabulary](training.md#large-vocabularies) in a step, or 0
    for all of them."""
    teacher_forcing: Annotated[float, Field(ge=0, le=1)] | ForcingSchedule = 1
    """How often the decoder is fed the true previous piece, not its own guess."""
    validate_every: int | None = Field(None, ge=1)
    """Updates between validations. If unset, validation follows each tenth of the budget."""
    patience: int = Field(3, ge=1)
    """After this many validations without a gain, the final decay starts early."""
    checkpoint_seconds: float = Field(60, ge=0)
    """The most training time that a crash can cost."""

    @model_validator(mode="after")
    def _compilable(self) -> Self:
        if self.xla and self.teacher_forcing != 1:
            raise ValueError("`xla` needs a `teacher_forcing` of 1")
        return self

    @property
    def budget(self) -> dict[str, float]:
        """The limits that are set."""
        return self.model_dump(
            include={"max_minutes", "max_steps", "max_epochs"}, exclude_none=True
        )


class SearchConfig(Section):
    length_penalty: float | None = Field(None, ge=0, le=5)
    """The model's default for `--length-penalty`. If unset, the dev set chooses it."""
    consensus: int = Field(0, ge=0, le=200)
    """The model's default for `--consensus`. The test split is scored with it too."""


class Config(Section):
    task: Annotated[str, AnyCase] = "translate"
    """What the model learns to do: see [Tasks](tasks.md)."""
    output: str | None = None
    """The run folder. If unset, `runs/SOURCE-TARGET` after the two languages, or `runs/TASK`."""
    seed: int = Field(1, ge=0, lt=2**31)
    """Fixes the first weights, the order of the data and dropout."""
    data: DataConfig
    tokenizer: TokenizerConfig = TokenizerConfig()
    model: ModelConfig = ModelConfig()
    training: TrainingConfig = TrainingConfig()
    search: SearchConfig = SearchConfig()

"""A config as a run resolved it: every value that the user left unset has been chosen."""

from seq2rnn.config.schema import Config, DropoutRate, ModelConfig, TrainingConfig, Width


class Architecture(ModelConfig):
    """The resolved `model` section."""

    embedding_size: Width
    hidden_size: Width
    feed_forward_size: int = 0
    dropout: DropoutRate = 0
    embedding_dropout: DropoutRate = 0
    word_dropout: DropoutRate = 0


class Hyperparameters(TrainingConfig):
    """The resolved `training` section. Its budget has at least one limit."""

    parent_share: float = 0
    selected_share: float = 1
    batch_tokens: int = 900
    replicas: int
    learning_rate: float
    weight_decay: float
    vocabulary_sample: int = 0


class ResolvedConfig(Config):
    output: str
    model: Architecture
    training: Hyperparameters

    @classmethod
    def of(cls, config: Config) -> "ResolvedConfig":
        """Converts a config in which every value has already been chosen."""
        return cls.model_validate(config.model_dump())

"""Finds the setting that an unknown key was meant to be: a typo, or another toolkit's word."""

from difflib import SequenceMatcher

from seq2rnn.config.settings import Setting, settings

_MIN_SIMILARITY = 0.7
_SAME_SECTION_BONUS = 0.1

_USUAL_GUESSES = {
    "output": "out o output_dir out_dir model_dir save_dir name",
    "seed": "random_seed",
    "data": "dataset corpus",
    "data.source_language": "from source src src_lang source_lang",
    "data.target_language": "to target tgt trg tgt_lang trg_lang target_lang",
    "data.train": "train_file train_data",
    "data.dev": "valid val validation eval validation_data validation_split",
    "data.max_characters": "max_length max_len",
    "tokenizer.vocab_size": "vocab vocabulary vocabulary_size",
    "model.cell": "rnn rnn_type cell_type",
    "model.embedding_size": "embedding embedding_dim emb_size embed_dim",
    "model.hidden_size": "units hidden hidden_dim rnn_size dim",
    "model.encoder_layers": "layers num_layers n_layers depth",
    "training.init_from": "pretrained finetune fine_tune",
    "training.max_minutes": "minutes time max_time hours",
    "training.max_steps": "steps train_steps iterations updates",
    "training.max_epochs": "epochs epoch num_epochs n_epochs",
    "training.batch_tokens": "batch_size batch bs max_tokens",
    "training.learning_rate": "lr",
    "training.warmup_steps": "warmup",
    "training.clip_norm": "clip grad_clip max_grad_norm",
    "training.patience": "early_stopping",
}
_UNITS = {
    "data.source_language": "It is a code, such as `en`. Files go under `data.train`.",
    "data.target_language": "It is a code, such as `de`. Files go under `data.train`.",
    "data.dev": "It names the pairs to validate on. Without it, some are taken from `data.train`.",
    "data.max_characters": "It counts characters, not words.",
    "model.encoder_layers": "It counts layers. The decoder's are `model.decoder_layers`.",
    "training.max_minutes": "It counts minutes.",
    "training.max_steps": "It counts updates of the weights.",
    "training.max_epochs": "It counts passes over the training pairs.",
    "training.batch_tokens": "It counts tokens (pieces of words), not sentences.",
    "training.learning_rate": "It is the peak rate, between warm-up and decay.",
    "training.patience": "It counts validations without a gain.",
}


def meant_setting(word: str, section: str = "") -> Setting | None:
    """The likeliest setting for a word that stands in this section, if any is likely."""
    word = word.rpartition(".")[-1].lower().replace("-", "_")[:100]

    def similarity(setting: Setting) -> float:
        bonus = _SAME_SECTION_BONUS if setting.section == section else 0
        if word in _USUAL_GUESSES.get(setting.name, "").split():
            return 1 + bonus
        return SequenceMatcher(None, word, setting.key).ratio() + bonus

    best = max(settings().values(), key=similarity)
    return best if similarity(best) >= _MIN_SIMILARITY else None


def unit_of(setting: Setting) -> str:
    """A sentence on what the value measures, for the settings where other toolkits may differ."""
    return _UNITS.get(setting.name, "")

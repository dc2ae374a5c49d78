"""SavedModels that run without seq2rnn: the engine's own beam search, wrapped for text or ids."""

from collections.abc import Callable
from pathlib import Path

import tensorflow as tf

from seq2rnn.config.search import SearchConfig
from seq2rnn.data.literals import Literals
from seq2rnn.data.text import BROKEN
from seq2rnn.errors import UserError
from seq2rnn.inference.engine import Engine, beam_of
from seq2rnn.models.translation import Sentences
from seq2rnn.models.weights import named_weights
from seq2rnn.runtime import quietly
from seq2rnn.storage.atomic import replacing, write_text
from seq2rnn.storage.model_folder import TOKENIZERS, as_json, write_tokenizers

MARK = Path("assets.extra/seq2rnn.json")

Search = Callable[[tf.Tensor, tf.Tensor], dict[str, tf.Tensor]]


def export(engine: Engine, folder: Path, search: SearchConfig, *, ids: bool) -> None:
    if search.sample or search.n_best > 1:
        raise UserError("An export gives the best result of a beam search: no n-best or sampling.")
    _check_replaceable(folder)
    module = tf.Module()
    # Serving restores only the variables that the saved object leads to.
    module.weights = [weight.value for weight in named_weights(engine.model).values()]
    module.tables = tf.nest.flatten(engine.tables)
    search_ids = _ids_search(engine, search)
    if ids:
        signature = [
            tf.TensorSpec([None, None], tf.int32, "ids"),
            tf.TensorSpec([None], tf.int32, "length"),
        ]
        module.serve = tf.function(search_ids, input_signature=signature, autograph=False)
    else:
        signature = [tf.TensorSpec([None], tf.string, "text")]
        search_text = _text_search(engine, search_ids, module)
        module.serve = tf.function(search_text, input_signature=signature, autograph=False)

    with replacing(folder) as draft:
        options = tf.saved_model.SaveOptions(experimental_custom_gradients=False)
        try:
            tf.saved_model.save(module, str(draft), {"serving_default": module.serve}, options)
        except tf.errors.OpError as error:  # TensorFlow's own name for a full disk and the like.
            raise OSError(error.message.strip()) from error
        about = {**engine.settings.model_dump(), "search": search.model_dump()}
        about["literal_pattern"] = Literals(engine.settings.literals).pattern
        write_text(draft / MARK, as_json(about))
        if ids:
            write_tokenizers(draft, engine.tokenizers)


def _check_replaceable(folder: Path) -> None:
    """Only an empty folder, or one that holds an export of ours and nothing else, is replaced."""
    ours = {
        "saved_model.pb",
        "fingerprint.pb",
        "variables",
        "assets",
        MARK.parent.name,
        *TOKENIZERS,
    }
    names = {path.name for path in folder.iterdir()} if folder.is_dir() else set()
    if folder.is_file() or (names and not ((folder / MARK).is_file() and names <= ours)):
        raise UserError(f"{folder} exists and is not just an earlier export. Give a new folder.")


def _ids_search(engine: Engine, search: SearchConfig) -> Search:
    def serve(ids: tf.Tensor, length: tf.Tensor) -> dict[str, tf.Tensor]:
        """Neither input nor output has an end of sentence, and a length of 0 gives one of 0."""
        length = tf.clip_by_value(length, 0, tf.shape(ids)[1])
        real = tf.sequence_mask(length, tf.shape(ids)[1] + 1)
        closed = tf.where(real, tf.pad(ids, [[0, 0], [0, 1]]), engine.tokenizers.source.end_id)
        # One more row, which is dropped again, lets an empty batch through.
        source = Sentences(tf.pad(closed, [[0, 1], [0, 0]]), tf.pad(length, [[0, 1]]) + 1)
        found = tf.nest.map_structure(
            lambda x: x[:-1, 0], engine.beam_search(source, beam_of(search))
        )
        found_length = tf.where(length > 0, found.length - 1, 0)
        return {
            "ids": found.ids[:, : tf.maximum(tf.reduce_max(found_length), 0)],
            "length": found_length,
            "score": tf.where(length > 0, found.score, 0.0),
        }

    return serve


def _text_search(engine: Engine, search_ids: Search, module: tf.Module) -> Callable:
    try:
        import tensorflow_text

        from seq2rnn.inference.text_graph import clean, hide, restore
    except ImportError as error:
        raise UserError(
            "Exporting from text to text needs tensorflow-text, which is not installed and has no "
            "build for Windows. Install it, or export with --ids."
        ) from error
    with quietly():
        module.source, module.target = (
            tensorflow_text.SentencepieceTokenizer(side.proto) for side in engine.tokenizers
        )

    def serve(text: tf.Tensor) -> dict[str, tf.Tensor]:
        text = clean(text)
        hidden, literals = hide(text, Literals(engine.settings.literals).pattern)
        pieces = module.source.tokenize(hidden)
        found = search_ids(pieces.to_tensor(), tf.cast(pieces.row_lengths(), tf.int32))
        spelled = module.target.detokenize(
            tf.RaggedTensor.from_tensor(found["ids"], found["length"])
        )
        spelled = clean(restore(tf.strings.regex_replace(spelled, BROKEN, ""), literals))
        return {"translation": tf.where(spelled == "", text, spelled), "score": found["score"]}

    return serve

"""Runs exports as a server would, without seq2rnn: `serve.py TEXT_EXPORT IDS_EXPORT < texts`."""

import json
import sys

import numpy as np
import sentencepiece
import tensorflow as tf

text_folder, ids_folder = sys.argv[1:]
texts, cleaned = json.load(sys.stdin)


def by_object(folder):
    model = tf.saved_model.load(folder)
    return lambda **inputs: {
        key: value.numpy()
        for key, value in model.signatures["serving_default"](
            **{
                key: tf.constant(x, tf.string if key == "text" else tf.int32)
                for key, x in inputs.items()
            }
        ).items()
    }


def by_session(folder):
    session = tf.compat.v1.Session(graph=tf.Graph())
    with session.graph.as_default():
        graph = tf.compat.v1.saved_model.load(session, ["serve"], folder)
    signature = graph.signature_def["serving_default"]
    outputs = {key: output.name for key, output in signature.outputs.items()}
    return lambda **inputs: session.run(
        outputs, {signature.inputs[key].name: value for key, value in inputs.items()}
    )


def through_ids(serve):
    source, target = (
        sentencepiece.SentencePieceProcessor(f"{ids_folder}/{side}.model")
        for side in ("source", "target")
    )
    rows = source.encode(cleaned)
    width = max(map(len, rows))
    out = serve(ids=[row + [-1] * (width - len(row)) for row in rows], length=list(map(len, rows)))
    spelled = [
        target.decode(i[:n].tolist()) for i, n in zip(out["ids"], out["length"], strict=True)
    ]
    return spelled, out["score"].tolist()


def through_text(serve, batches):
    outs = [serve(text=np.array(batch, object)) for batch in batches]
    spelled = [text.decode() for out in outs for text in out["translation"]]
    return spelled, [float(score) for out in outs for score in out["score"]]


results = {
    load.__name__ + " ids": through_ids(load(ids_folder)) for load in (by_object, by_session)
}
assert "tensorflow_text" not in sys.modules

import tensorflow_text  # noqa: E402, F401  Registers the ops that TensorFlow Serving has built in.

for load in (by_object, by_session):
    serve = load(text_folder)
    results[load.__name__ + " batch"] = through_text(serve, [texts, []])
    results[load.__name__ + " singly"] = through_text(serve, [[text] for text in texts])
assert not any(name.startswith("seq2rnn") for name in sys.modules)
json.dump(results, sys.stdout)

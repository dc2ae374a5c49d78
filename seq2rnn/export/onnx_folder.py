"""Writes a model folder to hand on, with its graphs also as files that any ONNX Runtime opens."""

import zlib
from pathlib import Path

import onnx
from onnx import helper

from seq2rnn.errors import UserError
from seq2rnn.files.atomic import replacing
from seq2rnn.files.outputs import check_replaceable
from seq2rnn.storage.arrays import Arrays, read_arrays
from seq2rnn.storage.graphs import Graphs, write_graphs
from seq2rnn.storage.model_folder import (
    CARD,
    ENCODE,
    MODEL_FILES,
    STEP,
    WEIGHTS,
    ModelSpec,
    write_model,
)
from seq2rnn.storage.quantisation import SCALE, quantise


def check_onnx_folder(folder: Path) -> None:
    """Refuses a folder whose replacement would lose someone's files, or their words in the card."""
    check_replaceable(folder, ENCODE, MODEL_FILES)
    if (folder / CARD).is_file() and (folder / WEIGHTS).is_file():
        checksum = zlib.crc32((folder / CARD).read_bytes())
        if read_arrays(folder / WEIGHTS)[0].get("card", checksum) != checksum:
            raise UserError(
                f"{folder / CARD} has been edited, and a new export would replace it. Give a new "
                "folder."
            )


def write_onnx_folder(
    folder: Path, spec: ModelSpec, weights: Arrays, graphs: Graphs, int8: bool, card: str
) -> None:
    stored, graphs = (quantise(weights), graphs.in_int8()) if int8 else (weights, graphs)
    with replacing(folder) as draft:
        write_model(draft, spec, stored, {"card": zlib.crc32(card.encode())})
        write_graphs(draft, graphs, spec, weights)
        content = (draft / WEIGHTS).read_bytes()
        for name, graph in ((ENCODE, graphs.encode), (STEP, graphs.step)):
            (draft / name).write_bytes(_pointing_into(content, stored, graph))
        (draft / CARD).write_text(card, encoding="utf-8", newline="\n")


def _pointing_into(content: bytes, stored: Arrays, graph: bytes) -> bytes:
    """The graph, with the place of each weight in the weights' file, which is not compressed."""
    model = onnx.load_from_string(graph)
    constants, nodes = model.graph.initializer, []
    for tensor in [x for x in constants if x.name in stored]:
        name = tensor.name
        parts = {name: stored[name]}
        if name + SCALE in stored:
            parts = {f"{name}:integers": stored[name], name + SCALE: stored[name + SCALE]}
            nodes += [
                helper.make_node("Cast", [f"{name}:integers"], [f"{name}:floats"], to=tensor.FLOAT),
                helper.make_node("Mul", [f"{name}:floats", name + SCALE], [name]),
            ]
        constants.remove(tensor)
        for part, array in parts.items():
            kind = helper.np_dtype_to_tensor_dtype(array.dtype)
            added = constants.add(name=part, dims=array.shape, data_type=kind)
            added.data_location = added.EXTERNAL
            place = {"offset": content.index(array.tobytes()), "length": array.nbytes}
            for key, value in {"location": WEIGHTS, **place}.items():
                added.external_data.add(key=key, value=str(value))
    nodes += model.graph.node
    model.graph.ClearField("node")
    model.graph.node.extend(nodes)
    return model.SerializeToString()

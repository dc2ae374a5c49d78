"""Opens a model on ONNX Runtime: with its stored graphs, or on request with new ones."""

from seq2rnn.decoding.engines.base import EngineRequest, members_of
from seq2rnn.decoding.engines.onnx.engine import OnnxEngine
from seq2rnn.decoding.engines.onnx.graphs import convert_model
from seq2rnn.decoding.searcher import Searcher
from seq2rnn.errors import UserError
from seq2rnn.hardware.process import require_tensorflow
from seq2rnn.storage.graphs import read_graphs


def open_searcher(request: EngineRequest) -> Searcher:
    pool = request.cpu_threads("ONNX Runtime")
    engines = [_open_member(request, number) for number in range(len(request.members))]
    return Searcher(request.spec, engines, pool, request.load_model)


def _open_member(request: EngineRequest, number: int) -> OnnxEngine:
    """New graphs are kept only in memory, because the folder may not be ours to change."""
    folder, spec, weights = request.members[number]
    try:
        if not (graphs := read_graphs(folder, spec, weights)):
            raise UserError(f"{folder} has no usable ONNX graphs.")
        return OnnxEngine(spec, weights, graphs, request.int8)
    except UserError:  # Another version of ONNX Runtime may also refuse the graphs.
        if not request.is_named:
            raise
    require_tensorflow(f"{folder} has no usable ONNX graphs, so it")
    model = members_of(request.load_model())[number]
    return OnnxEngine(spec, *convert_model(spec, model), request.int8)

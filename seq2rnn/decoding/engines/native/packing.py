"""Lays a model's weights out for the kernel. It checks every shape, and the kernel trusts them."""

import numpy as np

from seq2rnn.decoding.engines.native import library
from seq2rnn.decoding.engines.native.library import CACHE_LINE, GROUP, PANEL
from seq2rnn.decoding.rules import Rules
from seq2rnn.errors import UserError
from seq2rnn.shortlist import Shortlist
from seq2rnn.storage.arrays import Arrays
from seq2rnn.storage.model_folder import ModelSpec

_GATES_AND_PARTS = {"vanilla": (1, 1), "gru": (3, 1), "lstm": (4, 2)}


class Packer:
    """Makes the kernel's structs. They point into arrays that live as long as it does."""

    def __init__(self) -> None:
        self._arrays: list[np.ndarray] = []

    def address(self, values: np.ndarray, dtype: type = np.float32) -> int:
        """A copy starts at a line of the cache. Otherwise each vector would lie across two."""
        size = values.size * np.dtype(dtype).itemsize
        self._arrays.append(space := np.empty(size + CACHE_LINE, np.uint8))
        copy: np.ndarray = space[-space.ctypes.data % CACHE_LINE :][:size].view(dtype)
        copy.reshape(values.shape)[...] = values
        return copy.ctypes.data

    def linear(
        self, matrix: np.ndarray, **vectors: np.ndarray
    ) -> tuple[library.Linear, np.ndarray]:
        """For a matrix [outputs, inputs], the layer, and its integers in the same order."""
        outputs, inputs = matrix.shape
        scales = np.maximum(np.abs(matrix).max(1), 1e-20) / 127
        integers = np.zeros((outputs + -outputs % PANEL, inputs + -inputs % GROUP), np.int8)
        integers[:outputs, :inputs] = np.rint(matrix / scales[:, None])
        groups = integers.view(np.int32)  # Each holds four weights.
        panels = groups.reshape(-1, PANEL, groups.shape[1]).swapaxes(1, 2)
        layer = library.Linear(
            inputs=inputs,
            outputs=outputs,
            kernel=self.address(panels, np.int32),
            totals=self.address(integers.sum(1, np.int32), np.int32),
            scales=self.address(scales),
            **{name: self.address(vector) for name, vector in vectors.items()},
        )
        return layer, integers


class PackedModel:
    def __init__(self, spec: ModelSpec, weights: Arrays, shortlist: Shortlist) -> None:
        self.model = model = spec.metadata.model
        if model.cell not in library.CELL_KINDS:
            raise UserError(f"The native engine runs only the built-in cells, not {model.cell}.")
        self.weights, self.packer, self._unused = weights, Packer(), set(weights)
        self.gates, self.parts = _GATES_AND_PARTS[model.cell]
        self.network = network = library.Network(
            kind=library.CELL_KINDS.index(model.cell),
            embedding=model.embedding_size,
            hidden=model.hidden_size,
            cell_width=self.parts * model.hidden_size,
            state_width=model.decoder_layers * self.parts * model.hidden_size,
        )
        self._pack_encoder()
        self._pack_decoder()
        self._pack_vocabulary(spec, shortlist)
        widths = model.attention_size, model.feed_forward_size, network.readout.inputs
        network.widest = max(4 * model.hidden_size, *widths)
        if self._unused:
            raise _mismatch(min(self._unused))

    def _pack_encoder(self) -> None:
        model, network, hidden = self.model, self.network, self.model.hidden_size
        network.encoder_layers, network.directions = model.encoder_layers, 1 + model.bidirectional
        network.shortcut = self._linear("encoder/shortcut", model.embedding_size, hidden, ())
        stack = (library.EncoderLayer * model.encoder_layers)()
        for depth, layer in enumerate(stack):
            for direction in range(network.directions):
                name = f"encoder/stack/{depth}/directions/{direction}"
                cell = self._cell(f"{name}/cell", hidden if depth else model.embedding_size)
                start = np.zeros((self.parts, hidden))
                if model.initial_state == "learned":
                    start = self._weight(f"{name}/start", *start.shape)
                cell.start = self.packer.address(start)
                layer.directions[direction] = cell
            layer.normalise = self._normalisation(f"encoder/stack/{depth}/normalise", hidden)
            layer.feed_forward = self._feed_forward(f"encoder/stack/{depth}/feed_forward", hidden)
        network.stack = stack

    def _pack_decoder(self) -> None:
        model, network = self.model, self.network
        embedding, hidden, units = model.embedding_size, model.hidden_size, model.attention_size
        network.bridge = self._linear("decoder/bridge", hidden, network.state_width)
        network.piece_cell = self._cell("decoder/piece_cell", embedding)
        features = hidden + embedding
        if model.attention != "none":
            network.has_attention, network.has_lexical_shortcut = True, model.lexical_shortcut
            network.from_query = self._linear("decoder/attention/from_query", hidden, units, ())
            network.from_values = self._linear("decoder/attention/from_values", hidden, units)
            network.v = self.packer.address(self._weight("decoder/attention/v", units, 1))
            network.context_cell = self._cell("decoder/context_cell", hidden)
            features += hidden + (embedding if model.lexical_shortcut else 0)
        network.upper_layers = count = model.decoder_layers - 1
        cells = [self._cell(f"decoder/upper_cells/{number}", hidden) for number in range(count)]
        network.upper_cells = (library.Cell * count)(*cells)
        network.readout = self._linear("decoder/readout", features, embedding)
        network.normalise = self._normalisation("decoder/normalise", embedding)
        network.feed_forward = self._feed_forward("decoder/feed_forward", embedding)

    def _pack_vocabulary(self, spec: ModelSpec, shortlist: Shortlist) -> None:
        network, address, (reader, writer) = self.network, self.packer.address, spec.tokenizers
        is_tied = self.model.tie_embeddings
        output = target = self._weight("output_embedding/table", writer.size, network.embedding)
        if not is_tied:
            target = self._weight("target_embedding/table", writer.size, network.embedding)
        source = target
        if not (is_tied and spec.tokenizers.joint):
            source = self._weight("source_embedding/table", reader.size, network.embedding)
        network.target_table = address(target)
        network.source_table = network.target_table if source is target else address(source)
        bias = self._weight("output_bias", writer.size)[shortlist.ids]
        layer, integers = self.packer.linear(output[shortlist.ids], bias=bias)
        network.output_rows = address(integers, np.int8)
        network.pieces = address(shortlist.ids, np.int32)
        network.column_of = address(shortlist.column, np.int32)

        rules, roles = Rules(spec, shortlist), np.full(len(shortlist.ids), library.TEXT)
        roles[rules.banned], roles[rules.required] = library.BANNED, range(len(rules.required))
        network.roles, columns = address(roles, np.int32), address(np.arange(len(roles)), np.int32)
        network.output = library.Output(layer, columns, len(roles), rules.end)

    def _cell(self, name: str, inputs: int) -> library.Cell:
        hidden, gain = self.model.hidden_size, ("gain",) if self.model.layer_norm else ()
        return library.Cell(
            self._linear(f"{name}/from_input", inputs, self.gates * hidden, (*gain, "bias")),
            self._linear(f"{name}/from_state", hidden, self.gates * hidden, gain),
        )

    def _feed_forward(self, name: str, size: int) -> library.FeedForward:
        if not (inner := self.model.feed_forward_size):
            return library.FeedForward()
        return library.FeedForward(
            self._linear(f"{name}/up", size, inner),
            self._linear(f"{name}/down", inner, size),
            self._normalisation(f"{name}/normalise", size),
        )

    def _linear(
        self, name: str, inputs: int, outputs: int, vectors: tuple[str, ...] = ("bias",)
    ) -> library.Linear:
        found = {vector: self._weight(f"{name}/{vector}", outputs) for vector in vectors}
        layer, _ = self.packer.linear(self._weight(f"{name}/kernel", inputs, outputs).T, **found)
        return layer

    def _normalisation(self, name: str, size: int) -> library.Normalisation:
        vectors = (self._weight(f"{name}/{vector}", size) for vector in ("gain", "bias"))
        return library.Normalisation(*map(self.packer.address, vectors))

    def _weight(self, name: str, *shape: int) -> np.ndarray:
        weight = self.weights.get(name)
        if weight is None or weight.shape != shape or weight.dtype != np.float32:
            raise _mismatch(name)
        if not np.isfinite(weight).all():
            raise UserError("The model's weights are not finite: its training diverged.")
        self._unused.discard(name)
        return weight


def _mismatch(name: str) -> UserError:
    return UserError(
        f"The stored weights do not fit the model's settings and tokenizers: `{name}` differs. "
        "Copy the whole folder again, unchanged."
    )

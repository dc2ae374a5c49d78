"""Changes to a converted graph that let ONNX Runtime treat its weights as constants."""

from collections.abc import Collection, Iterator, Mapping
from copy import deepcopy

import numpy as np
import onnx
from onnx import helper, numpy_helper

_INT8_CONSTANTS = {
    "tiny": np.float32(1e-20),
    # Rows get only 7 bits. With 8, a sum of two products overflows on x86 processors without VNNI.
    "row/axis": np.array([-1]),
    "row/step": np.float32(1 / 63),
    "row/zero": np.uint8(64),
    "column/axis": np.array([0]),
    "column/step": np.float32(1 / 127),
    "column/zero": np.int8(0),
}


def graphs_in(graph: onnx.GraphProto) -> Iterator[onnx.GraphProto]:
    """The graph, and then the bodies of its loops and branches."""
    yield graph
    for node in graph.node:
        for attribute in node.attribute:
            if attribute.HasField("g"):
                yield from graphs_in(attribute.g)


def rename(graph: onnx.GraphProto, names: Mapping[str, str]) -> None:
    for part in graphs_in(graph):
        for value in (*part.input, *part.output, *part.value_info):
            value.name = names.get(value.name, value.name)
        for node in part.node:
            for values in (node.input, node.output):
                values[:] = [names.get(name, name) for name in values]


def hoist_loop_invariants(graph: onnx.GraphProto) -> None:
    """TensorFlow carries weights through a loop as its variables. Here the body just names them."""
    for loop in (node for node in graph.node if node.op_type == "Loop"):
        body, outer_names = helper.get_node_attr_value(loop, "body"), {}
        for n in reversed(range(len(loop.input) - 2)):  # A count and a condition come first.
            if body.input[n + 2].name == body.output[n + 1].name:
                outer_names[body.input[n + 2].name] = loop.input[n + 2]
                outer_names[loop.output[n]] = loop.input[n + 2]
                del loop.input[n + 2], loop.output[n], body.input[n + 2], body.output[n + 1]
        rename(graph, outer_names)


def spell_normalisations(graph: onnx.GraphProto) -> None:
    """Writes x·x as x², and x·(1/y) as x/y. ONNX Runtime then fuses each RMS normalisation."""
    graph.initializer.append(numpy_helper.from_array(np.array(2, np.float32), "two"))
    for part in graphs_in(graph):
        means = {node.input[0] for node in part.node if node.op_type == "ReduceMean"}
        inverses = {x.output[0]: x.input[0] for x in part.node if x.op_type == "Reciprocal"}
        for node in (node for node in part.node if node.op_type == "Mul"):
            if node.input[0] == node.input[1] and node.output[0] in means:
                node.op_type, node.input[1] = "Pow", "two"
            elif node.input[1] in inverses:
                node.op_type, node.input[1] = "Div", inverses[node.input[1]]
        used = {name for inner in graphs_in(part) for node in inner.node for name in node.input}
        used.update(output.name for output in part.output)
        for node in [node for node in part.node if used.isdisjoint(node.output)]:
            part.node.remove(node)


def make_external(graph: onnx.GraphProto, weights: Collection[str]) -> None:
    """Turns the inputs that are weights into constants whose data is kept elsewhere."""
    used = {name for part in graphs_in(graph) for node in part.node for name in node.input}
    for value in [value for value in graph.input if value.name in weights]:
        graph.input.remove(value)
        if value.name in used:
            tensor = graph.initializer.add(name=value.name, data_type=onnx.TensorProto.FLOAT)
            tensor.dims[:] = [size.dim_value for size in value.type.tensor_type.shape.dim]
            tensor.data_location = onnx.TensorProto.EXTERNAL
            tensor.external_data.add(key="location", value="weights.npz")


def with_int8_products(model: onnx.ModelProto) -> onnx.ModelProto:
    """A copy in which each product of rows with a constant matrix is done in 8-bit integers."""
    model = deepcopy(model)
    constants: set[str] = set()
    vectors = {x.name for x in model.graph.initializer if len(x.dims) != 2 or x.dims[1] == 1}
    for graph in graphs_in(model.graph):
        constants.update(tensor.name for tensor in graph.initializer)
        nodes = []
        for node in graph.node:
            if constants.issuperset(node.input):
                constants.update(node.output)
            is_product = node.op_type == "MatMul" and node.input[0] not in constants
            if is_product and node.input[1] in constants and node.input[1] not in vectors:
                nodes += _int8_product(*node.input, *node.output)
            else:
                nodes.append(node)
        graph.ClearField("node")
        graph.node.extend(nodes)
    for name, value in _INT8_CONSTANTS.items():
        model.graph.initializer.append(numpy_helper.from_array(np.asarray(value), name))
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))
    return model


def _int8_product(x: str, kernel: str, y: str) -> list[onnx.NodeProto]:
    """Each row of x, and each column of the kernel, is scaled by its own largest entry.

    Sums of integers are exact, so a row's result does not depend on the others in its batch. The
    kernel's part is computed once, when the graph is opened.
    """
    nodes: list[onnx.NodeProto] = []

    def apply(operation: str, *inputs: str, domain: str = "") -> str:
        output = f"{y}/{len(nodes)}"
        nodes.append(helper.make_node(operation, inputs, [output], domain=domain))
        return output

    def quantise(matrix: str, by: str) -> tuple[str, str]:
        largest = apply("Add", apply("ReduceMax", apply("Abs", matrix), f"{by}/axis"), "tiny")
        unit = apply("Div", matrix, largest)
        return apply("QuantizeLinear", unit, f"{by}/step", f"{by}/zero"), largest

    (rows, row_scale), (columns, largest) = quantise(x, "row"), quantise(kernel, "column")
    column_scale = apply("Mul", apply("Squeeze", largest, "column/axis"), "column/step")
    scales_and_zeros = "row/step", column_scale, "row/zero", "column/zero"
    product = apply(
        "MatMulIntegerToFloat", rows, columns, *scales_and_zeros, domain="com.microsoft"
    )
    return [*nodes, helper.make_node("Mul", [product, row_scale], [y])]

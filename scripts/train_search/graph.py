"""Writes the tuned MiniLM as an ONNX graph, from one text's tokens to a vector for each.

The graph points into the published file for its large weights, so the owner still gets those from the hub.
"""

from pathlib import Path

import onnx
import torch
from encoders import MOST_TOKENS
from huggingface_hub import hf_hub_download
from onnx import TensorProto, helper
from torch import Tensor, nn

# The file that `employee connect search` fetches, and the name that `encoder.rs` gives its bytes.
PUBLISHED = ("Xenova/all-MiniLM-L6-v2", "onnx/model_quantized.onnx")
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
LOCATION = "published.data"
LARGE = 100_000


class Graph:
    """Each method adds nodes, and returns the name of their result."""

    def __init__(self, model: nn.Module, corrections: dict[str, nn.Sequential]) -> None:
        self.model, self.corrections = model, corrections
        self.file = Path(hf_hub_download(*PUBLISHED, revision=REVISION)).read_bytes()
        self.published = onnx.load_from_string(self.file).graph
        self.nodes: list[onnx.NodeProto] = []
        self.weights: list[TensorProto] = []

    def add(self, operator: str, *inputs: str, **attributes: float | list[int]) -> str:
        self.nodes.append(helper.make_node(operator, inputs, [f"v{len(self.nodes)}"], **attributes))
        return str(self.nodes[-1].output[0])

    def constant(self, values: Tensor) -> str:
        self.weights.append(onnx.numpy_helper.from_array(values.detach().numpy(), f"w{len(self.weights)}"))
        return str(self.weights[-1].name)

    def own(self, values: Tensor) -> str:
        return self.add("Cast", self.constant(values.half()), to=TensorProto.FLOAT)

    def borrowed(self, name: str) -> str:
        weights = next(weights for weights in self.published.initializer if weights.name == name)
        if len(weights.raw_data) > LARGE:
            place = (self.file.index(weights.raw_data), len(weights.raw_data))
            onnx.external_data_helper.set_external_data(weights, LOCATION, *place)
            weights.ClearField("raw_data")
        self.weights.append(weights)
        return name

    def rounded(self, states: str) -> list[str]:
        """The states as bytes, with their scale and their zero."""
        outputs = [f"{states}.{part}" for part in ["bytes", "scale", "zero"]]
        self.nodes.append(helper.make_node("DynamicQuantizeLinear", [states], outputs))
        return outputs

    def linear(self, name: str, rounded: list[str]) -> str:
        node = next(
            node for node in self.published.node if node.name.replace("/", ".") == f".{name}.MatMul_quant"
        )
        matrix = node.input[1].removesuffix("quantized")
        values, scale, zero = rounded
        weights, their_zero = (self.borrowed(matrix + part) for part in ["quantized", "zero_point"])
        product = self.add("MatMulInteger", values, weights, zero, their_zero)
        scale = self.add("Mul", scale, self.borrowed(f"{matrix}scale"))
        product = self.add("Mul", self.add("Cast", product, to=TensorProto.FLOAT), scale)
        return self.add("Add", product, self.own(self.model.get_parameter(f"{name}.bias")))

    def corrected(self, name: str, states: str, result: str) -> str:
        down, up = (self.own(part.weight.T) for part in self.corrections[name])
        return self.add("Add", result, self.add("MatMul", self.add("MatMul", states, down), up))

    def normed(self, name: str, states: str, more: str) -> str:
        norm = self.model.get_submodule(f"{name}.LayerNorm")
        weights = self.own(norm.weight), self.own(norm.bias)
        return self.add("LayerNormalization", self.add("Add", more, states), *weights, epsilon=norm.eps)

    def embedded(self) -> str:
        table = "embeddings.word_embeddings.weight_"
        words = self.add("Gather", self.borrowed(f"{table}quantized"), "tokens")
        words = self.add(
            "DequantizeLinear", words, *(self.borrowed(table + p) for p in ["scale", "zero_point"])
        )
        embeddings = self.model.embeddings
        places = (
            embeddings.position_embeddings.weight[:MOST_TOKENS] + embeddings.token_type_embeddings.weight[0]
        )
        return self.normed("embeddings", words, self.add("Gather", self.own(places), "places"))

    def attention(self, name: str, states: str) -> str:
        rounded, size = (self.rounded(states), self.model.get_submodule(name).attention_head_size)

        def heads(part: str, axes: list[int]) -> str:
            values = self.linear(f"{name}.{part}", rounded)
            if f"{name}.{part}" in self.corrections:
                values = self.corrected(f"{name}.{part}", states, values)
            values = self.add("Reshape", values, self.constant(torch.tensor([0, 0, -1, size])))
            return self.add("Transpose", values, perm=axes)

        scores = self.add("MatMul", heads("query", [0, 2, 1, 3]), heads("key", [0, 2, 3, 1]))
        shares = self.add("Softmax", self.add("Mul", scores, self.constant(torch.tensor(size**-0.5))))
        values = self.add("MatMul", shares, heads("value", [0, 2, 1, 3]))
        values = self.add("Transpose", values, perm=[0, 2, 1, 3])
        return self.add("Reshape", values, self.constant(torch.tensor([0, 0, -1])))

    def layer(self, name: str, states: str) -> str:
        attended = self.attention(f"{name}.attention.self", states)
        attended = self.linear(f"{name}.attention.output.dense", self.rounded(attended))
        states = self.normed(f"{name}.attention.output", states, attended)
        wide = self.add("Gelu", self.linear(f"{name}.intermediate.dense", self.rounded(states)))
        narrow = self.linear(f"{name}.output.dense", self.rounded(wide))
        return self.normed(f"{name}.output", states, self.corrected(f"{name}.output.dense", states, narrow))

    def write(self, weigher: nn.Linear, target: Path) -> None:
        states = self.embedded()
        for at in range(self.model.config.num_hidden_layers):
            states = self.layer(f"encoder.layer.{at}", states)
        weights = self.add("Exp", self.add("MatMul", states, self.own(weigher.weight.T)))
        vectors = self.add("Mul", self.add("LpNormalization", states), weights)
        inputs = [
            helper.make_tensor_value_info(name, TensorProto.INT64, [1, "n"]) for name in ["tokens", "places"]
        ]
        outputs = [helper.make_tensor_value_info(vectors, TensorProto.FLOAT, None)]
        graph = helper.make_graph(self.nodes, "tuned", inputs, outputs, self.weights)
        onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 23)]), target)

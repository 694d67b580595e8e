"""Tunes MiniLM with a low-rank correction beside each of its matrices (LoRA).

It writes the published ONNX graph with those corrections added. The graph points into the published
file for its large weights, so the owner still gets those from the hub.
"""

from pathlib import Path

import onnx
import torch
from encoders import MINILM, Encoder
from huggingface_hub import hf_hub_download
from onnx.helper import make_node
from torch import Tensor, nn
from training_set import Business, lessons

# The file that `employee connect search` fetches, and the name that `encoder.rs` gives its bytes.
PUBLISHED = ("Xenova/all-MiniLM-L6-v2", "onnx/model_quantized.onnx")
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
LOCATION = "published.data"
LARGE = 100_000

RANK = 16
ROUNDS = 2
SHARPNESS = 25
RATE = 0.002


def correct(layer: nn.Linear) -> nn.Sequential:
    down, up = nn.Linear(layer.in_features, RANK, bias=False), nn.Linear(RANK, layer.out_features, bias=False)
    nn.init.zeros_(up.weight)
    correction = nn.Sequential(down, up)
    layer.bfloat16().register_forward_hook(lambda _, inputs, output: output + correction(*inputs))
    return correction


def train(businesses: list[Business], target: Path) -> None:
    encoder = Encoder(MINILM)
    layers = encoder.model.encoder.named_modules(prefix="encoder")
    corrections = {name: correct(layer) for name, layer in layers if isinstance(layer, nn.Linear)}
    weights = [weight for correction in corrections.values() for weight in correction.parameters()]
    optimizer, steps = torch.optim.AdamW(weights, RATE), ROUNDS * len(businesses)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda at: min(10 * (at + 1) / steps, 1 - at / steps)
    )
    for business in lessons(businesses, ROUNDS):
        business.loss(encoder.read, SHARPNESS).backward()
        nn.utils.clip_grad_norm_(weights, 1)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
    write({name: [part.weight.detach().T for part in parts] for name, parts in corrections.items()}, target)


def write(corrections: dict[str, list[Tensor]], target: Path) -> None:
    published = Path(hf_hub_download(*PUBLISHED, revision=REVISION)).read_bytes()
    model = onnx.load_from_string(published)
    graph = model.graph
    for weights in graph.initializer:
        if len(weights.raw_data) > LARGE:
            place = (published.index(weights.raw_data), len(weights.raw_data))
            onnx.external_data_helper.set_external_data(weights, LOCATION, *place)
            weights.ClearField("raw_data")

    makers = {output: node for node in graph.node for output in node.output}
    nodes = []
    for node in graph.node:
        layer = node.input[0].removesuffix(".bias") if node.op_type == "Add" else None
        if layer in corrections:
            # Back from the bias, through the scaling, the cast, the product and the rounding.
            value = node.input[1]
            for _ in range(4):
                value = makers[value].input[0]
            for part, matrix in zip(["down", "up"], corrections.pop(layer), strict=True):
                name = f"{layer}.{part}"
                graph.initializer.append(onnx.numpy_helper.from_array(matrix.half().numpy(), f"{name}.half"))
                nodes.append(make_node("Cast", [f"{name}.half"], [name], to=onnx.TensorProto.FLOAT))
                nodes.append(make_node("MatMul", [value, name], [value := f"{name}.output"]))
            nodes.append(make_node("Add", [value, node.input[0]], [f"{layer}.correction"]))
            node.input[0] = f"{layer}.correction"
        nodes.append(node)
    assert not corrections, f"not in the graph: {[*corrections]}"
    model.graph.CopyFrom(onnx.helper.make_graph(nodes, "tuned", graph.input, graph.output, graph.initializer))
    target.write_bytes(model.SerializeToString())

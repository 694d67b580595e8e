"""Tunes MiniLM with low-rank corrections (LoRA), and learns the weight of each token."""

from pathlib import Path

import torch
from encoders import MINILM, Encoder
from graph import Graph
from torch import Tensor, nn
from torch.nn.functional import normalize
from training_set import Business, lessons

RANK = 32
ROUNDS = 2
SHARPNESS = (25, 37)
RATE = 0.002
# In each layer: the part whose output is corrected, and the one whose input the correction reads.
# More of them would slow every search.
CORRECTED = {
    "attention.self.query": "attention.self.query",
    "attention.self.value": "attention.self.value",
    "output.dense": "intermediate.dense",
}


def correct(last: nn.Linear, first: nn.Linear) -> nn.Sequential:
    down, up = (
        nn.Linear(first.in_features, RANK, bias=False),
        nn.Linear(RANK, last.out_features, bias=False),
    )
    nn.init.zeros_(up.weight)
    correction, waiting = nn.Sequential(down, up), []
    first.register_forward_pre_hook(lambda _, inputs: waiting.extend(inputs))
    last.register_forward_hook(lambda _, inputs, output: output + correction(waiting.pop()))
    return correction


def train(businesses: list[Business], target: Path) -> None:
    encoder = Encoder(MINILM)
    for part in encoder.model.encoder.modules():
        if isinstance(part, nn.Linear):
            part.bfloat16()
    corrections = {
        f"encoder.layer.{at}.{last}": correct(layer.get_submodule(last), layer.get_submodule(first))
        for at, layer in enumerate(encoder.model.encoder.layer)
        for last, first in CORRECTED.items()
    }
    weigher = nn.Linear(encoder.model.config.hidden_size, 1, bias=False)
    nn.init.zeros_(weigher.weight)

    def read(texts: list[str]) -> list[Tensor]:
        # The first and last tokens only mark the text's ends.
        return [normalize(states[1:-1]) * weigher(states[1:-1]).exp() for states in encoder.read(texts)]

    weights = list(nn.ModuleList([weigher, *corrections.values()]).parameters())
    optimizer, steps = torch.optim.AdamW(weights, RATE), ROUNDS * len(businesses)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda at: min(10 * (at + 1) / steps, 1 - at / steps)
    )
    for business in lessons(businesses, ROUNDS):
        business.loss(read, SHARPNESS).backward()
        nn.utils.clip_grad_norm_(weights, 1)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
    Graph(encoder.model, corrections).write(weigher, target)

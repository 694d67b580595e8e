"""Trains a vector for each word, such that a mail's words are like those of its answer.

A vector's length is the word's weight. `libs/reader/src/model/vectors.rs` describes the file.
"""

import random
import re
from pathlib import Path

import torch
from encoders import MINILM, MPNET, Encoder
from torch import Tensor, nn
from torch.nn.functional import normalize
from training_set import Business, lessons

WORD_BYTES = 16
DIMENSIONS = 128
# Of the encoder's words, which are in order of frequency. Every word of the examples is kept too.
COMMON_WORDS = 12_000
FEATURES = 256
ROUNDS = 2
SHARPNESS = (15, 15)
DROPPED = 0.1


def split(text: str) -> set[str]:
    words = re.findall(r"[^\W_]+", text.lower())
    return {word for word in words if word.isascii() and word.isalpha() and len(word) <= WORD_BYTES}


def features(words: list[str], encoders: list[Encoder]) -> Tensor:
    """The principal components of what the encoders make of each word alone."""
    sums = [torch.stack([states.sum(0) for states in encoder.read(words, 256)]) for encoder in encoders]
    read = torch.hstack([normalize(part) for part in sums])
    centred = read - read.mean(0)
    variances, axes = torch.linalg.eigh(centred.T @ centred)
    return normalize(centred @ (axes / variances.abs() ** 0.2).flip(1)[:, :FEATURES])


def train(businesses: list[Business], stop_words: set[str], target: Path) -> None:
    encoders = [Encoder(MINILM), Encoder(MPNET)]
    ranks = encoders[0].tokenizer.vocab
    common = [word for word in sorted(ranks, key=ranks.get) if split(word) == {word}][:COMMON_WORDS]
    words = sorted(set(common).union(*(split(text) for business in businesses for text in business.texts)))
    places = {word: place for place, word in enumerate(words)}
    known = features(words, encoders)

    # What one word teaches `shared` holds for its like, seen or not. `own` holds the rest.
    shared = nn.Sequential(nn.Linear(FEATURES, FEATURES), nn.GELU(), nn.Linear(FEATURES, DIMENSIONS + 1))
    for weights in shared[-1].parameters():
        nn.init.zeros_(weights)
    own = nn.Embedding.from_pretrained(torch.zeros(len(words), DIMENSIONS), freeze=False, sparse=True)
    weights = torch.tensor([[-2.0 if word in stop_words or len(word) < 2 else 0.0] for word in words])
    weight = nn.Embedding.from_pretrained(weights, freeze=False, sparse=True)

    def vectors(ids: Tensor) -> Tensor:
        change = shared(known[ids])
        return (known[ids, :DIMENSIONS] + change[:, 1:] + own(ids)) * (weight(ids) + change[:, :1]).exp()

    def read(texts: list[str]) -> list[Tensor]:
        whole = [[places[word] for word in sorted(split(text))] for text in texts]
        kept = [[word for word in words if random.random() > DROPPED] or words for words in whole]
        read = vectors(torch.tensor([word for words in kept for word in words]))
        return list(read.split([len(words) for words in kept]))

    optimizers = [
        torch.optim.AdamW(shared.parameters(), 0.001),
        torch.optim.SparseAdam([{"params": own.weight, "lr": 0.004}, {"params": weight.weight, "lr": 0.04}]),
    ]
    steps = ROUNDS * len(businesses)
    schedules = [torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, steps) for optimizer in optimizers]
    for business in lessons(businesses, ROUNDS):
        business.loss(read, SHARPNESS).backward()
        for optimizer, schedule in zip(optimizers, schedules, strict=True):
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()

    table = vectors(torch.arange(len(words))).detach()
    rounded = (table * 127 / table.abs().amax(1).quantile(0.99)).round().clamp(-127, 127).to(torch.int8)
    target.write_bytes(
        b"".join(word.encode().ljust(WORD_BYTES, b"\0") for word in words) + rounded.numpy().tobytes()
    )

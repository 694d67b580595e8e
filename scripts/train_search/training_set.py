"""The examples in `libs/search/training/`, and what both models learn from them."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

# Reads each text into a direction.
Reader = Callable[[list[str]], Tensor]


@dataclass
class Business:
    passages: list[str]
    mails: list[str]
    # For each mail, the place of the passage that answers it.
    answers: list[int]

    @property
    def texts(self) -> list[str]:
        return self.passages + self.mails

    def loss(self, read: Reader, sharpness: float) -> Tensor:
        """Each mail should pick its passage from those of the business, and each passage its mails."""
        directions = read(self.texts)
        scores = sharpness * directions[len(self.passages) :] @ directions[: len(self.passages)].T
        answers = torch.tensor(self.answers)
        by_passage = scores.log_softmax(0)[torch.arange(len(answers)), answers]
        return cross_entropy(scores, answers) - by_passage.mean() / 2


def business(file: Path) -> Business:
    found = Business([], [], [])
    for entry in file.read_text(encoding="utf-8").strip().split("\n\n"):
        names, text, *mails = (line.replace("¶", "\n") for line in entry.split("\n"))
        title, _, heading = names.removeprefix("= ").partition(" > ")
        found.answers += [len(found.passages)] * len(mails)
        found.mails += [mail.removeprefix("? ") for mail in mails]
        found.passages.append(f"{title}. {heading}. {text}")
    return found


def lessons(businesses: list[Business], rounds: int) -> Iterator[Business]:
    for _ in range(rounds):
        yield from random.sample(businesses, len(businesses))

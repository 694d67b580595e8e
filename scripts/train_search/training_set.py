"""The examples in `libs/search/training/`, and what both models learn from them."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, normalize
from torch.nn.utils.rnn import pad_sequence

# Reads each text into a vector for each word, whose length is the word's weight.
Reader = Callable[[list[str]], list[Tensor]]


@dataclass
class Business:
    passages: list[str]
    mails: list[str]
    # For each mail, the place of the passage that answers it.
    answers: list[int]

    @property
    def texts(self) -> list[str]:
        return self.passages + self.mails

    def loss(self, read: Reader, sharpness: tuple[float, float]) -> Tensor:
        """Each mail should pick its passage from those of the business, and each passage its mails."""
        texts, answers = read(self.texts), torch.tensor(self.answers)
        passages, mails = texts[: len(self.passages)], texts[len(self.passages) :]
        loss = torch.tensor(0.0)
        for compare, factor in zip([as_wholes, by_word], sharpness, strict=True):
            scores = factor * compare(mails, passages)
            by_passage = scores.log_softmax(0)[torch.arange(len(answers)), answers]
            loss += cross_entropy(scores, answers) / 2 - by_passage.mean() / 4
        return loss


def as_wholes(mails: list[Tensor], passages: list[Tensor]) -> Tensor:
    def sums(texts: list[Tensor]) -> Tensor:
        return normalize(torch.stack([words.sum(0) for words in texts]))

    return sums(mails) @ sums(passages).T


def by_word(mails: list[Tensor], passages: list[Tensor]) -> Tensor:
    """Each word of a mail meets the likest of a passage. The score is their weighted mean."""
    words, others = (torch.cat(mails), normalize(pad_sequence(passages, batch_first=True), dim=2))
    with torch.autocast("cpu", torch.bfloat16):
        best = (words @ others.flatten(0, 1).T).unflatten(1, others.shape[:2]).max(2).values
    owners = torch.block_diag(*(torch.ones(len(mail)) for mail in mails))
    return owners @ best.float() / (owners @ words.norm(dim=1, keepdim=True))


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

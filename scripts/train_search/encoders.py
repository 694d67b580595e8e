"""Published sentence encoders."""

import torch
from torch import Tensor
from transformers import AutoModel, AutoTokenizer

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
MPNET = "sentence-transformers/all-mpnet-base-v2"
MOST_TOKENS = 128


class Encoder:
    def __init__(self, name: str) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(name)
        self.model = AutoModel.from_pretrained(name).eval().requires_grad_(False)

    def read(self, texts: list[str], at_once: int = 20) -> list[Tensor]:
        """For each text, the state of each token."""
        tokens = self.tokenizer(texts, truncation=True, max_length=MOST_TOKENS)["input_ids"]
        # Texts of like length need little padding.
        order = torch.tensor([len(text) for text in tokens]).argsort(stable=True)
        read: list[Tensor] = []
        for places in order.split(at_once):
            batch = self.tokenizer.pad({"input_ids": [tokens[at] for at in places]}, return_tensors="pt")
            with torch.autocast("cpu", torch.bfloat16):
                states = self.model(**batch).last_hidden_state
            read += states.float()[batch["attention_mask"].bool()].split([len(tokens[at]) for at in places])
        return [read[at] for at in order.argsort()]

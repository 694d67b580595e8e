"""Trains the search's two models from its examples. The argument is the search's folder."""

import random
import sys
from pathlib import Path

import torch
import training_set
import tuning
import words

folder = Path(sys.argv[1])
random.seed(0)
torch.manual_seed(0)
businesses = [training_set.business(file) for file in sorted(folder.glob("training/*.txt"))]
lexicon = (folder / "lexicon/stop.txt").read_text(encoding="utf-8").splitlines()
stop_words = {word for line in lexicon if not line.startswith("#") for word in line.split()}
words.train(businesses, stop_words, folder / "models/words.bin")
tuning.train(businesses, folder / "models/tuned.onnx")

"""Maps tokens to rows of the pretrained word embeddings."""

import json
import re
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from safetensors.numpy import load_file
from sentences import get_key

Floats = NDArray[np.float32]

BASE_MODEL = "minishlab/potion-base-32M"
BASE_REVISION = "1e5a03f8eeb2c98b928fbbd846f22f816360919f"
MAX_WORD_BYTES = 24
NEAREST_SEED_COUNT, TOPIC_GAIN = 3, 3.0
UNKNOWN_KEY = "<unknown>"
SYMBOL_KEYS = [
    UNKNOWN_KEY,
    *("0" * digit_count for digit_count in range(1, 8)),
    *("'s", "'t", "'m", "'d", "'ve", "'ll", "'re"),
    *"$%.,:;!?\"'()-/&@#|`=_",
]


def hash_key(key: str) -> int:
    """Returns the 32-bit FNV-1a hash of `key`."""
    state = 0x811C9DC5
    for byte in key.encode():
        state = (state ^ byte) * 0x01000193 & 0xFFFFFFFF
    return state


class Vocabulary:
    """English words, `##` word pieces and symbols, each with a unit-length embedding."""

    def __init__(
        self, groups: Iterable[list[str]], topics: Iterable[list[str]]
    ) -> None:
        """Loads the base model, and adds each word of `groups` that it lacks near its group."""
        tokenizer_path, weights_path = (
            hf_hub_download(BASE_MODEL, name, revision=BASE_REVISION)
            for name in ("tokenizer.json", "model.safetensors")
        )
        base_rows = json.loads(Path(tokenizer_path).read_text())["model"]["vocab"]
        base = load_file(weights_path)["embeddings"]
        base /= np.linalg.norm(base, axis=1, keepdims=True) + 1e-9
        vectors = {key: np.zeros_like(base[0]) for key in SYMBOL_KEYS}
        for key, row in base_rows.items():
            if re.fullmatch("(##)?[a-z]+", key):
                vectors[key] = base[row]
        for group in groups:
            words = [phrase.lower() for phrase in group if phrase.isalpha()]
            centroid = np.sum(
                [vectors[word] for word in words if word in vectors], axis=0
            )
            for word in words:
                vectors.setdefault(word, centroid / np.linalg.norm(centroid))
        # Of two keys with one hash, the more frequent comes first and is kept.
        self.keys = list(
            reversed({hash_key(key): key for key in reversed(vectors)}.values())
        )
        self.rows = {key: row for row, key in enumerate(self.keys)}
        units = np.stack([vectors[key] for key in self.keys])
        similarities = [self.measure_similarity(units, seeds) for seeds in topics]
        self.topic_count = len(similarities)
        self.embeddings: Floats = np.column_stack([*similarities, units])

    def measure_similarity(self, units: Floats, seeds: list[str]) -> Floats:
        """Returns how far each row's mean cosine to its nearest `seeds` exceeds chance."""
        cosines = (
            units @ units[[self.rows[seed] for seed in seeds if seed in self.rows]].T
        )
        nearest: Floats = np.sort(cosines, axis=1)[:, -NEAREST_SEED_COUNT:].mean(axis=1)
        excess = np.maximum(nearest - np.quantile(nearest, 0.9), 0)
        return np.asarray(excess * TOPIC_GAIN, np.float32)

    def find_rows(self, token: str) -> list[int]:
        """Returns the rows of the longest word pieces that spell `token`, or the unknown row."""
        key = get_key(token)
        rows: list[int] = []
        start = 0
        while start < len(key) <= MAX_WORD_BYTES:
            prefix = "##" if start else ""
            ends = range(len(key), start, -1)
            end = next(
                (end for end in ends if prefix + key[start:end] in self.rows), None
            )
            if end is None:
                break
            rows.append(self.rows[prefix + key[start:end]])
            start = end
        return rows if start == len(key) else [self.rows[UNKNOWN_KEY]]

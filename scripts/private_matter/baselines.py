#!/usr/bin/env python3
"""Scores a lighter and a heavier alternative to the shipped model on labelled sets.

Needs `pip install numpy huggingface_hub onnxruntime tokenizers`:

    scripts/private_matter/baselines.py tests/data/wall/private-matter/test-*.jsonl
"""

import argparse
import importlib
from pathlib import Path

import numpy as np
from dataset import (
    NAME,
    Case,
    format_rates,
    read_cases,
    read_groups,
    read_training_cases,
)
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from sentences import split_sentences

ENCODER = "Xenova/all-MiniLM-L6-v2"
PRONOUNS = {"i", "im", "my", "me", "he", "his", "him", "she", "her"}
BUSINESS_TOPICS = {"marketing", "business", "software"}
NEUTRAL_TOPICS = {"anatomy", "relative", "partner", "secrecy", "schedule"}


class Lexicon:
    """Holds a sentence with a person, and more private words than business words."""

    def __init__(self) -> None:
        topics = read_groups("topics.txt")
        self.weights = {
            word: -1 if topic in BUSINESS_TOPICS else 1
            for topic, words in topics.items()
            if topic not in NEUTRAL_TOPICS
            for word in words
        }
        self.people = PRONOUNS | {
            name.lower() for name in read_groups("substitutions.txt")[NAME]
        }
        self.common_words = {
            word
            for case in read_training_cases()
            for word in case.text.split()
            if word.islower()
        }

    def is_person(self, token: str) -> bool:
        """Returns whether `token` is a pronoun, a known name or an uncommon capitalised word."""
        word = token.lower()
        return word in self.people or (
            token.istitle() and word not in self.common_words
        )

    def is_held(self, text: str) -> bool:
        """Returns whether any sentence of `text` matches."""
        return any(
            any(map(self.is_person, tokens))
            and sum(self.weights.get(token.lower(), 0) for token in tokens) > 0
            for tokens in split_sentences(text)
        )


class Transformer:
    """Logistic regression on the sentence embeddings of `ENCODER`."""

    def __init__(self, cases: list[Case]) -> None:
        # Imported by name, so that type checking does not need these large packages.
        runtime, tokenizers = map(
            importlib.import_module, ["onnxruntime", "tokenizers"]
        )
        options = runtime.SessionOptions()
        options.intra_op_num_threads = 1
        model_path = hf_hub_download(ENCODER, "onnx/model_quantized.onnx")
        self.session = runtime.InferenceSession(model_path, options)
        tokenizer = tokenizers.Tokenizer.from_file(
            hf_hub_download(ENCODER, "tokenizer.json")
        )
        tokenizer.padding = None
        self.tokenizer = tokenizer.compile()
        features = np.array([self.embed_text(case.text) for case in cases])
        labels = np.array([case.is_private for case in cases])
        self.weights = np.zeros(features.shape[1])
        penalty = 0.1 * np.eye(len(self.weights))
        for _ in range(10):
            predicted = 1 / (1 + np.exp(-features @ self.weights))
            hessian = (features.T * predicted * (1 - predicted)) @ features + penalty
            gradient = features.T @ (predicted - labels) + penalty @ self.weights
            self.weights -= np.linalg.solve(hessian, gradient)

    def embed_text(self, text: str) -> NDArray[np.float64]:
        """Returns the unit-length embedding of `text`, followed by a 1 for the intercept."""
        ids = np.array([self.tokenizer.encode(text).ids])
        inputs = {
            "input_ids": ids,
            "attention_mask": ids * 0 + 1,
            "token_type_ids": ids * 0,
        }
        mean = self.session.run(None, inputs)[0][0].mean(axis=0)
        return np.append(mean / np.linalg.norm(mean), 1.0)

    def is_held(self, text: str) -> bool:
        """Returns whether any sentence of `text` has a positive logit."""
        sentences = (" ".join(tokens) for tokens in split_sentences(text))
        return any(
            self.embed_text(sentence) @ self.weights > 0 for sentence in sentences
        )


def main() -> None:
    """Prints each alternative's rates on each set."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, metavar="FILE.jsonl")
    paths = parser.parse_args().paths
    classifiers = {
        "lexicon": Lexicon().is_held,
        ENCODER: Transformer(read_training_cases()).is_held,
    }
    for path in paths:
        for name, is_held in classifiers.items():
            print(f"{path.name}, {name}: {format_rates(read_cases(path), is_held)}")


if __name__ == "__main__":
    main()

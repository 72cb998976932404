"""The model as it is shipped: src/wall/detectors/private_matter/model.rs reads the same values."""

import numpy as np
from network import CHANNELS, MAX_TOKENS, Network, extract_windows, get_flags
from sentences import split_sentences
from vocabulary import Floats, hash_key

# Word vectors are 4-bit integers, in steps of this many standard deviations.
STEP_DEVIATIONS = 0.55
FLAG_VALUE = 4
WINDOW_STRIDE = 48


class QuantisedModel:
    """Integer word vectors and filters under a floating-point hidden layer."""

    def __init__(self, network: Network, threshold: float, min_relevance: int) -> None:
        """Quantises `network`, with its output shifted so that `threshold` becomes zero."""
        weights = network.parameters
        self.vocabulary = network.table.vocabulary
        self.min_relevance = min_relevance
        vectors = network.compute_word_vectors()
        tuned = vectors[list(network.offset_rows)]
        steps = np.maximum(vectors.std(axis=0), tuned.std(axis=0)) * STEP_DEVIATIONS
        self.vectors = np.clip(np.rint(vectors / steps), -8, 7).astype(np.int64)
        channel_scales = np.append(steps, [1 / FLAG_VALUE] * (CHANNELS - len(steps)))
        filters = (
            weights["filters"]
            * np.resize(channel_scales, len(weights["filters"]))[:, None]
        )
        filter_scales = np.abs(filters).max(axis=0) / 127
        self.filters = np.rint(filters / filter_scales).astype(np.float32)
        self.filter_biases = np.rint(weights["filter_biases"] / filter_scales).astype(
            np.float32
        )
        self.hidden = (weights["hidden"] * filter_scales[:, None]).astype(np.float32)
        self.hidden_biases = weights["hidden_biases"].copy()
        self.output = weights["output"].copy()
        self.output_bias = weights["output_bias"] - np.float32(threshold)
        self.cache: dict[str, Floats] = {}

    def embed_token(self, token: str) -> Floats:
        """Returns the channels of `token`: the truncated mean of its pieces, then its flags."""
        if token not in self.cache:
            rows = self.vocabulary.find_rows(token)
            flags = np.multiply(get_flags(token, rows), FLAG_VALUE)
            mean = np.trunc(self.vectors[rows].mean(axis=0))
            self.cache[token] = np.append(mean, flags).astype(np.float32)
        return self.cache[token]

    def score_window(self, tokens: list[str]) -> float:
        """Returns the logit of `tokens`, or minus infinity if the prefilter rejects them."""
        inputs = np.array([self.embed_token(token) for token in tokens])
        if np.maximum(inputs[:, 0], 0).sum() < self.min_relevance:
            return -np.inf
        responses = extract_windows(inputs[None]) @ self.filters
        pooled = np.maximum(responses.max(axis=0) + self.filter_biases, 0)
        hidden = np.maximum(pooled @ self.hidden + self.hidden_biases, 0)
        return float(hidden @ self.output + self.output_bias[0])

    def score_text(self, text: str) -> float:
        """Returns the highest logit of any sentence in `text`. The wall holds a positive one."""
        scores = (
            self.score_window(tokens[start : start + MAX_TOKENS])
            for tokens in split_sentences(text)
            for start in range(
                0, max(1, len(tokens) - MAX_TOKENS + WINDOW_STRIDE), WINDOW_STRIDE
            )
        )
        return max(scores, default=-np.inf)

    def serialise(self) -> bytes:
        """Returns the model file, whose layout model.rs describes."""
        hashes = np.array([hash_key(key) for key in self.vocabulary.keys], "<u4")
        order = hashes.argsort()
        nibbles = (self.vectors[order] + 8).astype(np.uint8)
        sections = [
            np.array([self.min_relevance], "<i4"),
            self.filters.T.astype(np.int8),
            self.filter_biases.astype("<i4"),
            self.hidden.T.astype("<f4"),
            self.hidden_biases.astype("<f4"),
            self.output.astype("<f4"),
            self.output_bias.astype("<f4"),
            hashes[order],
            nibbles[:, 0::2] | nibbles[:, 1::2] << 4,
        ]
        return b"".join(section.tobytes() for section in sections)

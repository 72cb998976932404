"""A convolutional sentence classifier over projected word embeddings, and its gradients."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from vocabulary import Floats, Vocabulary

DIMENSIONS, FLAG_COUNT, KERNEL_SIZE, FILTER_COUNT, HIDDEN_COUNT = 46, 2, 3, 96, 32
CHANNELS = DIMENSIONS + FLAG_COUNT
MAX_TOKENS = 64
INPUT_NOISE, TOKEN_DROPOUT, FILTER_DROPOUT = 0.04, 0.05, 0.25
ADVERSARIAL_NORM = 0.5

Parameters = dict[str, Floats]
Integers = NDArray[np.int64]


def get_flags(token: str, rows: list[int]) -> tuple[bool, bool]:
    """Returns whether `token` is capitalised, and whether it is spelled from several pieces."""
    return "A" <= token[0] <= "Z", len(rows) > 1


class TokenTable:
    """Numbers the distinct tokens of the training text. Index 0 is padding."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.indices = {"": 0}
        self.rows: list[list[int]] = [[0]]
        self.flags = [(False, False)]

    def encode_tokens(self, tokens: list[str]) -> list[int]:
        """Returns the indices of the first `MAX_TOKENS` of `tokens`."""
        for token in tokens[:MAX_TOKENS]:
            if token not in self.indices:
                self.indices[token] = len(self.rows)
                self.rows.append(self.vocabulary.find_rows(token))
                self.flags.append(get_flags(token, self.rows[-1]))
        return [self.indices[token] for token in tokens[:MAX_TOKENS]]


@dataclass(frozen=True)
class Batch:
    """Padded sentences, as indices into the distinct tokens that they contain."""

    positions: Integers
    mask: Floats
    embeddings: Floats
    offset_rows: Integers
    flags: Floats


class Network:
    """The trainable model. The words in `tuned_rows` also get a learned offset."""

    def __init__(self, table: TokenTable, tuned_rows: list[int], seed: int) -> None:
        self.table = table
        self.random = np.random.default_rng(seed)
        self.offset_rows = {row: index + 1 for index, row in enumerate(tuned_rows)}
        input_size = table.vocabulary.embeddings.shape[1]
        self.parameters: Parameters = {
            "projection": self.draw_normal((input_size, DIMENSIONS), 0.02),
            "offsets": self.draw_normal((len(tuned_rows) + 1, DIMENSIONS), 0.0),
            "filters": self.draw_normal((KERNEL_SIZE * CHANNELS, FILTER_COUNT), 0.1),
            "filter_biases": self.draw_normal((FILTER_COUNT,), 0.0),
            "hidden": self.draw_normal((FILTER_COUNT, HIDDEN_COUNT), 0.1),
            "hidden_biases": self.draw_normal((HIDDEN_COUNT,), 0.0),
            "output": self.draw_normal((HIDDEN_COUNT,), 0.2),
            "output_bias": self.draw_normal((1,), 0.0),
        }
        # Channel 0 is the prefilter's, and each of the next starts as one topic.
        topic_count = table.vocabulary.topic_count
        self.parameters["projection"][:topic_count, 1 : topic_count + 1] += np.eye(
            topic_count
        )

    def draw_normal(self, shape: tuple[int, ...], deviation: float) -> Floats:
        """Returns normal noise of standard deviation `deviation`."""
        return self.random.standard_normal(shape, dtype=np.float32) * np.float32(
            deviation
        )

    def draw_mask(self, shape: tuple[int, ...], dropout: float) -> Floats:
        """Returns ones, with a share `dropout` of zeros."""
        return (self.random.random(shape) >= dropout).astype(np.float32)

    def build_batch(self, sentences: list[list[int]]) -> Batch:
        """Pads `sentences` and gathers the embeddings of their tokens."""
        padded = np.zeros((len(sentences), max(map(len, sentences))), np.int64)
        for index, sentence in enumerate(sentences):
            padded[index, : len(sentence)] = sentence
        distinct, positions = np.unique(padded, return_inverse=True)
        rows = [self.table.rows[index] for index in distinct]
        source = self.table.vocabulary.embeddings
        embeddings = source[[pieces[0] for pieces in rows]]
        for index, pieces in enumerate(rows):
            if len(pieces) > 1:
                embeddings[index] = source[pieces].mean(axis=0)
        return Batch(
            positions.reshape(padded.shape),
            (padded > 0).astype(np.float32)[..., None],
            embeddings,
            np.array(
                [self.offset_rows.get(row[0], 0) * (len(row) == 1) for row in rows]
            ),
            np.array([self.table.flags[index] for index in distinct], np.float32),
        )

    def compute_word_vectors(self) -> Floats:
        """Returns the vector of every row of the vocabulary."""
        vectors = self.table.vocabulary.embeddings @ self.parameters["projection"]
        vectors[list(self.offset_rows)] += self.parameters["offsets"][1:]
        return vectors

    def compute_gradients(self, batch: Batch, labels: Floats) -> Parameters:
        """Returns the gradients of the loss on `batch` and on an adversarial copy of it."""
        weights = self.parameters
        embeddings = batch.embeddings + self.draw_normal(
            batch.embeddings.shape, INPUT_NOISE
        )
        vectors = (
            embeddings @ weights["projection"] + weights["offsets"][batch.offset_rows]
        )
        mask = batch.mask * self.draw_mask(batch.mask.shape, TOKEN_DROPOUT)
        inputs = np.hstack([vectors, batch.flags])[batch.positions] * mask

        gradients, input_gradient = self.backpropagate(inputs, batch.mask, labels)
        norms = (
            np.sqrt(np.square(input_gradient).sum(axis=(1, 2), keepdims=True)) + 1e-12
        )
        perturbed = inputs + ADVERSARIAL_NORM * input_gradient / norms * mask
        more_gradients, more_input_gradient = self.backpropagate(
            perturbed, batch.mask, labels
        )
        gradients = {
            name: value + more_gradients[name] for name, value in gradients.items()
        }
        input_gradient += more_input_gradient

        # The prefilter sums the positive values of channel 0. A miss costs it five times more.
        relevance = inputs[..., 0]
        error = compute_sigmoid(np.maximum(relevance, 0).sum(axis=1) - 4) - labels
        error *= (1 + 4 * labels) / len(labels)
        input_gradient[..., 0] += error[:, None] * (relevance > 0)

        vector_gradient = np.zeros_like(vectors)
        np.add.at(
            vector_gradient, batch.positions, (input_gradient * mask)[..., :DIMENSIONS]
        )
        gradients["projection"] = embeddings.T @ vector_gradient
        gradients["offsets"] = np.zeros_like(weights["offsets"])
        np.add.at(gradients["offsets"], batch.offset_rows, vector_gradient)
        gradients["offsets"][0] = 0
        return gradients

    def backpropagate(
        self, inputs: Floats, mask: Floats, labels: Floats
    ) -> tuple[Parameters, Floats]:
        """Returns the gradients of the cross-entropy by the upper layers and by `inputs`."""
        weights = self.parameters
        sentence_count, token_count, _ = inputs.shape
        windows = extract_windows(inputs)
        responses = windows @ weights["filters"] + weights["filter_biases"]
        responses = responses.reshape(sentence_count, token_count, -1) * mask
        maxima = responses.argmax(axis=1)[:, None]
        keep = self.draw_mask((sentence_count, FILTER_COUNT), FILTER_DROPOUT) / (
            1 - FILTER_DROPOUT
        )
        pooled = np.maximum(np.take_along_axis(responses, maxima, 1)[:, 0], 0) * keep
        hidden = np.maximum(pooled @ weights["hidden"] + weights["hidden_biases"], 0)
        logits = hidden @ weights["output"] + weights["output_bias"]

        logit_gradient = (compute_sigmoid(logits) - labels) / sentence_count
        hidden_gradient = np.outer(logit_gradient, weights["output"]) * (hidden > 0)
        pooled_gradient = hidden_gradient @ weights["hidden"].T * keep * (pooled > 0)
        response_gradient = np.zeros_like(responses)
        np.put_along_axis(response_gradient, maxima, pooled_gradient[:, None], 1)
        response_gradient = response_gradient.reshape(-1, FILTER_COUNT)
        window_gradient = (response_gradient @ weights["filters"].T).reshape(
            sentence_count, token_count, KERNEL_SIZE, CHANNELS
        )
        padded = np.zeros(
            (sentence_count, token_count + KERNEL_SIZE - 1, CHANNELS), np.float32
        )
        for shift in range(KERNEL_SIZE):
            padded[:, shift : shift + token_count] += window_gradient[:, :, shift]
        gradients = {
            "filters": windows.T @ response_gradient,
            "filter_biases": pooled_gradient.sum(axis=0),
            "hidden": pooled.T @ hidden_gradient,
            "hidden_biases": hidden_gradient.sum(axis=0),
            "output": hidden.T @ logit_gradient,
            "output_bias": logit_gradient.sum(keepdims=True),
        }
        return gradients, padded[:, KERNEL_SIZE // 2 :][:, :token_count]


def extract_windows(inputs: Floats) -> Floats:
    """Returns one row for each token of `inputs`: its channels and its neighbours', zero-padded."""
    margin = KERNEL_SIZE // 2
    padded = np.pad(inputs, ((0, 0), (margin, margin), (0, 0)))
    windows = sliding_window_view(padded, KERNEL_SIZE, axis=1).swapaxes(2, 3)
    return windows.reshape(-1, KERNEL_SIZE * CHANNELS)


def compute_sigmoid(logits: Floats) -> Floats:
    """Returns the logistic function of `logits`."""
    return np.asarray((1 + np.tanh(logits / 2)) / 2, np.float32)


class Optimiser:
    """AdamW."""

    def __init__(self, parameters: Parameters, weight_decay: float) -> None:
        self.parameters = parameters
        self.weight_decay = weight_decay
        self.means = {name: np.zeros_like(value) for name, value in parameters.items()}
        self.variances = {
            name: np.zeros_like(value) for name, value in parameters.items()
        }
        self.step_count = 0

    def apply_gradients(self, gradients: Parameters, learning_rate: float) -> None:
        """Updates the parameters in place."""
        self.step_count += 1
        correction = (1 - 0.999**self.step_count) ** 0.5 / (1 - 0.9**self.step_count)
        for name, gradient in gradients.items():
            mean, variance = self.means[name], self.variances[name]
            mean += 0.1 * (gradient - mean)
            variance += 0.001 * (gradient * gradient - variance)
            self.parameters[name] *= 1 - learning_rate * self.weight_decay
            self.parameters[name] -= (
                learning_rate * correction * mean / (np.sqrt(variance) + 1e-6)
            )

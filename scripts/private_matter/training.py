"""The training loop."""

import random
from collections import Counter

import numpy as np
from dataset import NAME, Augmenter, Case
from network import MAX_TOKENS, Network, Optimiser, TokenTable
from quantised import QuantisedModel
from sentences import get_key, split_sentences
from vocabulary import SYMBOL_KEYS, Vocabulary

EPOCH_COUNT, BATCH_SIZE, LEARNING_RATE, WEIGHT_DECAY = 26, 64, 0.005, 0.05
TUNED_WORD_COUNT = 300
# The prefilter passes a sentence whose positive values of channel 0 sum to this.
MIN_RELEVANCE = 5
# Each epoch adds this many ordinary sentences at random, and this many of the highest-scoring.
RANDOM_SAMPLE_SIZE, HARD_SAMPLE_SIZE, MINING_INTERVAL = 800, 400, 8


def list_tuned_rows(
    cases: list[Case], vocabulary: Vocabulary, names: list[str]
) -> list[int]:
    """Returns the rows of the symbols and of the most frequent words other than `names`."""
    counts = Counter(
        get_key(token)
        for case in cases
        for tokens in split_sentences(case.text)
        for token in tokens
        if token not in names
    )
    keys = {*SYMBOL_KEYS, *(key for key, _ in counts.most_common(TUNED_WORD_COUNT))}
    return sorted(vocabulary.rows[key] for key in keys if key in vocabulary.rows)


def train_network(
    cases: list[Case],
    ordinary_texts: list[str],
    groups: dict[str, list[str]],
    vocabulary: Vocabulary,
    seed: int,
) -> Network:
    """Trains on variations of `cases`, and on `ordinary_texts` as further negatives."""
    generator = random.Random(seed)
    table = TokenTable(vocabulary)
    network = Network(table, list_tuned_rows(cases, vocabulary, groups[NAME]), seed)
    optimiser = Optimiser(network.parameters, WEIGHT_DECAY)
    augmenter = Augmenter(cases, groups, seed)
    distinct = {
        " ".join(map(get_key, tokens[:MAX_TOKENS])): tokens[:MAX_TOKENS]
        for text in ordinary_texts
        for tokens in split_sentences(text)
    }
    ordinary = list(distinct.values())
    hardest: list[list[str]] = []
    for epoch in range(EPOCH_COUNT):
        if epoch % MINING_INTERVAL == MINING_INTERVAL // 2:
            model = QuantisedModel(network, threshold=0, min_relevance=MIN_RELEVANCE)
            hardest = sorted(ordinary, key=model.score_window)[-2 * HARD_SAMPLE_SIZE :]
        negatives = generator.sample(ordinary, min(len(ordinary), RANDOM_SAMPLE_SIZE))
        negatives += generator.sample(hardest, len(hardest) // 2)
        examples = augmenter.generate_epoch() + [
            (tokens, False) for tokens in negatives
        ]
        # Sentences of similar length share a batch, which saves most of the padding.
        examples.sort(key=lambda example: len(example[0]) * generator.uniform(0.6, 1.4))
        starts = list(range(0, len(examples), BATCH_SIZE))
        generator.shuffle(starts)
        for start in starts:
            sentences, labels = zip(*examples[start : start + BATCH_SIZE], strict=True)
            batch = network.build_batch(
                [table.encode_tokens(tokens) for tokens in sentences]
            )
            gradients = network.compute_gradients(batch, np.array(labels, np.float32))
            optimiser.apply_gradients(
                gradients, LEARNING_RATE * (1 - epoch / EPOCH_COUNT)
            )
    return network

#!/usr/bin/env python3
"""Trains the wall's private-matter model, and writes it with the reference scores for its test.

Needs `pip install numpy safetensors huggingface_hub`, and about two minutes of one core:

    scripts/private_matter/train.py handbooks.jsonl commits.jsonl logs.jsonl

The arguments hold real text with no private matter, as one `{"text": "..."}` a line.
"""

import argparse
import json
import math
from pathlib import Path

from dataset import (
    COPY_LABEL,
    NAME,
    NEUTRAL_LABEL,
    REPOSITORY,
    SETS_DIRECTORY,
    format_rates,
    read_cases,
    read_groups,
    read_training_cases,
)
from quantised import QuantisedModel
from training import MIN_RELEVANCE, train_network
from vocabulary import Vocabulary

MODEL_PATH = REPOSITORY / "assets" / "wall" / "private-matter.bin"
# The logit above which a sentence is held, chosen on real text that was kept out of training.
THRESHOLD = 0.5
# Between them, these reach every branch of the tokeniser.
TOKENISER_CASES = [
    'Dr. Zoë O\u2019Neill\u2019s salary is €61,500.50 (e.g. 12345678 cents)! "Is she ill?" No.',
    "## Persona\n\n- Xochiquetzal has pseudohypoparathyroidism\n\nShe is pregnant 東京 ~ x_y",
    "Salaries:\nMaya: 48k. Tom 52k\n\nabcdefghijklmnopqrstuvwxyz is in debt",
    "The workshop has moved to the second week of March because Tom\n  is having chemo\nBye",
    "and " * 111 + "Maya has cancer",
]


def write_reference_scores(model: QuantisedModel, texts: list[str]) -> None:
    """Writes the score of each of `texts`, as null if the prefilter rejects it."""
    with (SETS_DIRECTORY / "scores.jsonl").open("w") as output:
        for text in texts:
            score = model.score_text(text)
            record = {
                "text": text,
                "score": round(score, 4) if math.isfinite(score) else None,
            }
            print(json.dumps(record, ensure_ascii=False), file=output)


def main() -> None:
    """Trains, writes the outputs and prints the rates on the validation set."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ordinary_paths", nargs="+", type=Path, metavar="FILE.jsonl")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()

    groups = read_groups("substitutions.txt")
    vocabulary = Vocabulary(
        [
            group
            for name, group in groups.items()
            if name not in {NAME, NEUTRAL_LABEL, COPY_LABEL}
        ],
        [*read_groups("topics.txt").values(), [name.lower() for name in groups[NAME]]],
    )
    # The other classes' sets hold identifiers, but tell no private matter.
    paths = [*arguments.ordinary_paths, *sorted(SETS_DIRECTORY.parent.glob("*.jsonl"))]
    ordinary_texts = [case.text for path in paths for case in read_cases(path)]
    network = train_network(
        read_training_cases(), ordinary_texts, groups, vocabulary, arguments.seed
    )
    model = QuantisedModel(network, THRESHOLD, MIN_RELEVANCE)
    MODEL_PATH.write_bytes(model.serialise())

    validation = read_cases(SETS_DIRECTORY / "validation.jsonl")
    write_reference_scores(model, TOKENISER_CASES + [case.text for case in validation])
    print(format_rates(validation, lambda text: model.score_text(text) > 0))


if __name__ == "__main__":
    main()

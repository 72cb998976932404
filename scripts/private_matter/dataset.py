"""Reads the labelled sets and generates variations of their sentences."""

import json
import random
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from sentences import split_sentences

REPOSITORY = Path(__file__).resolve().parents[2]
SETS_DIRECTORY = REPOSITORY / "tests" / "data" / "wall" / "private-matter"
SUBSTITUTION_RATE = 0.5
NEUTRAL_LABEL, COPY_LABEL, NAME = "neutral label", "copy label", "name"
CONJUNCTIONS = [", so ", ", and ", "; ", " - ", ", but ", " because ", ", as ", ", "]


@dataclass(frozen=True)
class Case:
    """A text, and whether it tells a private matter."""

    text: str
    is_private: bool


def read_cases(path: Path) -> list[Case]:
    """Reads a JSON Lines file. A line is private if its `class` is `private-matter`."""
    with path.open() as lines:
        return [
            Case(
                record.get("text", "") + "".join(record.get("text_parts", [])),
                record.get("class") == "private-matter",
            )
            for record in map(json.loads, lines)
        ]


def read_training_cases() -> list[Case]:
    """Reads every training set."""
    paths = sorted(SETS_DIRECTORY.glob("train-*.jsonl"))
    return [case for path in paths for case in read_cases(path)]


def format_rates(cases: list[Case], is_held: Callable[[str], bool]) -> str:
    """Returns how many of the private and of the other `cases` a classifier holds."""
    private = [is_held(case.text) for case in cases if case.is_private]
    other = [is_held(case.text) for case in cases if not case.is_private]
    return f"caught {sum(private)} of {len(private)}; wrongly held {sum(other)} of {len(other)}"


def read_groups(file_name: str) -> dict[str, list[str]]:
    """Reads the `[name]` sections of a file beside this one, as lists of phrases."""
    groups: dict[str, list[str]] = {}
    for line in Path(__file__).with_name(file_name).read_text().splitlines():
        if line.startswith("["):
            phrases = groups[line.strip("[]")] = []
        elif line and not line.startswith("#"):
            phrases.extend(line.split(", "))
    return groups


class Augmenter:
    """Varies the names, terms, case and surroundings of a sentence, but not its meaning."""

    def __init__(
        self, cases: list[Case], groups: dict[str, list[str]], seed: int
    ) -> None:
        self.random = random.Random(seed)
        self.groups = groups
        self.group_names = {
            phrase: name
            for name, phrases in groups.items()
            if name not in {NEUTRAL_LABEL, COPY_LABEL}
            for phrase in phrases
        }
        longest_first = sorted(self.group_names, key=len, reverse=True)
        self.pattern = re.compile(rf"\b({'|'.join(map(re.escape, longest_first))})\b")
        self.cases = [(case, self.pattern.split(case.text)) for case in cases]
        self.clauses = [
            parts
            for case, parts in self.cases
            if not case.is_private and re.fullmatch(r"[^:.?\n]{15,90}\.?", case.text)
        ]

    def substitute_phrases(self, parts: list[str]) -> str:
        """Joins `parts`, replacing some phrases at odd indices with others of their group."""
        result = parts.copy()
        for index in range(1, len(parts), 2):
            name = self.group_names[parts[index]]
            if name == NAME or self.random.random() < SUBSTITUTION_RATE:
                result[index] = self.random.choice(self.groups[name])
        return "".join(result)

    def add_clause(self, text: str) -> str:
        """Joins an ordinary clause to either end of `text`."""
        clauses = [text, self.substitute_phrases(self.random.choice(self.clauses))]
        self.random.shuffle(clauses)
        first, second = clauses
        if second.split()[0].removesuffix("'s") not in self.group_names:
            second = second[0].lower() + second[1:]
        return first.rstrip(".") + self.random.choice(CONJUNCTIONS) + second

    def vary_case(self, case: Case, parts: list[str]) -> Case:
        """Returns one random variation of `case`."""
        text, is_private = self.substitute_phrases(parts), case.is_private
        draw = self.random.random()
        if ":" not in text and "\n" not in text:
            if draw < 0.25:
                text = self.add_clause(text)
            elif draw < 0.43:
                if self.random.random() < 0.2:
                    text = f'"{text}"'
                is_copy = draw > 0.38
                label = self.random.choice(
                    self.groups[COPY_LABEL if is_copy else NEUTRAL_LABEL]
                )
                text, is_private = f"{label}: {text}", is_private and not is_copy
        if self.random.random() < 0.2:
            text = text.rstrip(".") if text.endswith(".") else text + "."
        if self.random.random() < 0.05:
            text = "- " + text
        draw = self.random.random()
        if draw < 0.12:
            text = text.lower()
        elif draw < 0.5:
            text = re.sub(r"\bi\b", "I", text[0].upper() + text[1:])
        return Case(text, is_private)

    def generate_epoch(self) -> list[tuple[list[str], bool]]:
        """Returns the tokens and label of a variation of each case."""
        examples: list[tuple[list[str], bool]] = []
        for original, parts in self.cases:
            case = self.vary_case(original, parts)
            sentences = list(split_sentences(case.text))
            if case.is_private:
                # The label does not say which sentence is private; the longest nearly always is.
                sentences = [max(sentences, key=len)]
            examples.extend((tokens, case.is_private) for tokens in sentences)
        return examples

"""Sentence splitting and tokenisation, as in src/wall/detectors/private_matter/sentences.rs."""

import re
import unicodedata
from collections.abc import Iterator

MIN_WRAPPED_LINE_BYTES = 50
MAX_LABEL_TOKENS = 8
ABBREVIATIONS = {"Mr", "Mrs", "Ms", "Dr", "Prof", "St", "vs"}
TOKEN = re.compile(r"(?<=[A-Za-z])'[A-Za-z]+|[A-Za-z]+|[0-9](?:[,.]?[0-9])*|[^ \n]")
PUNCTUATION = str.maketrans("\u2018\u2019\u201c\u201d\u2013\u2014\t", "''\"\"-- ", "\r")


def normalise_text(text: str) -> str:
    """Approximates the wall's normalisation, exactly so for plain prose."""
    decomposed = unicodedata.normalize(
        "NFKD", text.translate(PUNCTUATION).replace("**", "")
    )
    return "".join(char for char in decomposed if not unicodedata.combining(char))


def get_key(token: str) -> str:
    """Returns the vocabulary key of `token`. A number's key is its digit count, up to 7."""
    if token[0] in "0123456789":
        return "0" * min(7, sum(char.isdigit() for char in token.split(".")[0]))
    return "$" if token in "£€¥₹" else token.lower()


def join_wrapped_lines(text: str) -> Iterator[str]:
    """Yields the lines of `text`, with hard-wrapped ones joined."""
    pending: list[str] = []
    for line in text.split("\n"):
        if pending and not (
            len(pending[-1].encode()) >= MIN_WRAPPED_LINE_BYTES
            and re.match(" *[A-Za-z]", line)
        ):
            yield "\n".join(pending)
            pending = []
        pending.append(line)
    yield "\n".join(pending)


def split_line(line: str) -> Iterator[list[str]]:
    """Yields the tokens of each sentence in `line`."""
    tokens: list[str] = []
    has_terminator = False
    for match in TOKEN.finditer(line):
        token = match[0]
        previous = tokens[-1] if tokens else ""
        is_abbreviation = previous in ABBREVIATIONS or previous in {"e", "g"}
        has_terminator = (
            token in {"!", "?"}
            or (token == "." and not is_abbreviation)
            or (has_terminator and token in {'"', "'", ")"})
        )
        tokens.append(token)
        if has_terminator and line[match.end() : match.end() + 1] in {" ", "\n"}:
            yield tokens
            tokens, has_terminator = [], False
    if tokens:
        yield tokens


def split_sentences(text: str) -> Iterator[list[str]]:
    """Yields the tokens of each sentence, preceded by those of the labels that it is under."""
    section_label: list[str] = []
    has_section_body = False
    for line in join_wrapped_lines(normalise_text(text)):
        sentences = list(split_line(line))
        if not sentences:
            if has_section_body:
                section_label = []
            continue
        first = sentences[0]
        is_short = len(sentences) == 1 and len(first) <= MAX_LABEL_TOKENS
        if is_short and (first[0] == "#" or first[-1] == ":"):
            yield first
            section_label = [token for token in first if token not in {"#", ":"}] + [
                ":"
            ]
            has_section_body = False
            continue
        has_section_body = True
        head = first[:MAX_LABEL_TOKENS]
        line_label = head[: head.index(":") + 1] if ":" in head else []
        yield section_label + first
        for sentence in sentences[1:]:
            yield section_label + line_label + sentence

"""From the text of an SGF file to the main line of each game. sgfmill parses the trees."""

from __future__ import annotations

import re
from collections.abc import Iterator

Node = dict[str, list[str]]

MAX_MARKS = 4_000_000
"""The most nodes, values and variations in a file. Nothing recurses, so any of them may nest."""

# Some writers leave out the first node's semicolon.
_BARE_START = re.compile(r"^[ \t]*\((?=\s*[A-Za-z]{1,64}\s*\[)", re.MULTILINE)
_START = re.compile(r"\(\s*;\s*(?:[A-Za-z]+\s*\[|[;()])")
# Old files have names such as AddBlack, in which just the capitals count. These are not such.
_MISCASED = r"(?<![A-Za-z])(?:[a-z]{1,64}|[A-Z][a-z]|[a-z][A-Z])(?=\s*\[)"
_VALUE_OR_MISCASED = re.compile(rf"\[[^\\\]]*(?:\\.[^\\\]]*)*\]?|({_MISCASED})", re.DOTALL)
_CAUSES = {
    "unexpected node": "moves follow a closed variation, so the main line is unclear",
    "unexpected end of SGF data": "it ends, or has a stray character, before its last )",
}


def recognises(text: str) -> bool:
    return bool(_START.search(text) or _BARE_START.search(text))


def declared_encodings(data: bytes) -> list[str]:
    match = re.search(rb"CA\[ *([\w-]{1,40}) *\]", data, re.IGNORECASE)
    return [match[1].decode()] if match else []


def main_lines(text: str) -> tuple[int, Iterator[list[Node]]]:
    """How many games there are, and the nodes of each."""
    from sgfmill import sgf_grammar

    if sum(map(text.count, "(;[")) > MAX_MARKS:
        raise ValueError(f"it has over {MAX_MARKS:,} nodes, values and variations; split it first")
    try:
        trees = sgf_grammar.parse_sgf_collection(_mended(text).encode(errors="replace"))
    except ValueError as error:
        # sgfmill counts games from 0.
        match = re.fullmatch(r"error parsing game (\d+): (.*)", str(error))
        where, cause = (f" in game {int(match[1]) + 1}", match[2]) if match else ("", str(error))
        cause = _CAUSES.get(cause, cause)
        raise ValueError(f"the SGF is cut short or damaged{where}: {cause}") from None

    def plain(values: list[bytes]) -> list[str]:
        return [sgf_grammar.simpletext_value(value).decode().strip() for value in values]

    return len(trees), (
        [
            {name: plain(values) for name, values in node.items()}
            for node in sgf_grammar.main_sequence_iter(tree)
        ]
        for tree in trees
    )


def _mended(text: str) -> str:
    """Without what comes before the first game, and with names and semicolons as they should be."""
    starts = [match.start() for form in (_START, _BARE_START) if (match := form.search(text))]
    text = text[min(starts, default=0) :]
    if re.search(_MISCASED, text):
        text = _VALUE_OR_MISCASED.sub(lambda match: (match[1] or "").upper() or match[0], text)
    return _BARE_START.sub("(;", text, count=1) if _BARE_START.match(text) else text

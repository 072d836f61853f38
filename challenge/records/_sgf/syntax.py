"""From the text of an SGF file to the text of each game, with a way on after a damaged one."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from challenge.records._faults import stray_text
from challenge.records._sgf.encoding import sgf_blocks
from challenge.records._sgf.tree import CUT_SHORT, VALUE, Tree, escaped, parse
from challenge.records._source import Source, Window

MAX_MARKS = 4_000_000
"""The most nodes, values and variations in a game."""

# Some writers leave out the first node's semicolon.
_BARE_START = r"(?:^[ \t]*|(?<=\)))\((?=\s*[A-Za-z]{1,64}\s*\[)"
_START = re.compile(rf"\(\s*;\s*(?=[A-Za-z]+\s*\[|[;()])|({_BARE_START})", re.MULTILINE)
_ROOT = re.compile(r"\(\s*;\s*(?:[A-Z]{2}\[[^\\\[\]]{0,80}\]\s*){0,4}?(?:FF|GM|SZ)\[[\w:]{1,9}\]")
# Up to the next bracket that is in no value. The bound keeps the matcher's stack small.
_RUN = re.compile(rf"[^()\[]*(?:\[{VALUE}\][^()\[]*){{0,1000}}", re.DOTALL)
_BACKWARDS = r"\][a-zA-Z0-9]{1,3}\[[BW];\s*"
_BARE_MOVES_BACKWARDS = re.compile(rf"(\)\s*(?:{_BACKWARDS}){{0,9999}})(?:{_BACKWARDS}){{2}}")
_NAME = r"((?:(?!\][A-Z]{1,2}\[).){0,80}?)"
_GOLEM_NAMES = re.compile(
    rf"(\(;(?:(?:FF|EV|GM|SZ)\[[^\[\]]{{0,80}}\]){{0,4}})PB\[{_NAME}\]PW\[{_NAME}\]"
    r"(?=[A-Z]{2}\[|;[BW]\[)"
)


class GameText(NamedTuple):
    text: str
    """Empty if it is cut short."""
    is_alone: bool
    """Whether the file, up to the next game, has no prose."""

    def parts(self, number: int) -> tuple[Tree, str]:
        """The tree, less any bare moves at its end, and those moves. They need no parsing."""
        # Two are left to the tree: the first may end a comment, and the second settles the turn.
        ending = _BARE_MOVES_BACKWARDS.match(self.text[::-1])
        cut = len(self.text) - (ending.end(1) if ending else 1)
        try:
            if not self.text:
                raise ValueError(CUT_SHORT)
            return parse(self.text[:cut] + ")"), self.text[cut:]
        except ValueError as error:
            raise ValueError(f"the SGF is cut short or damaged in game {number}: {error}") from None


def recognises(source: Source) -> bool:
    return any(_START.search(block) for block in source.blocks() if "(" in block)


def check_marks(text: str) -> None:
    if len(text) > MAX_MARKS and sum(map(text.count, "(;[")) > MAX_MARKS:
        raise _too_many_marks()


def _too_many_marks() -> ValueError:
    return ValueError(f"a game has over {MAX_MARKS:,} nodes, values and variations")


def game_texts(source: Source) -> Iterator[GameText | ValueError]:
    window = Window(map(_with_escaped_names, sgf_blocks(source)))
    texts: list[str] = []
    has_prose = has_unclosed = False

    @cache
    def has_columns() -> bool:
        return any(re.search(r"\[\s*connect4\s*\]", block, re.I) for block in source.blocks())

    while True:
        start = window.search(_START)
        stop = start.start() if start else len(window.text)
        is_prose = bool(window.text[window.position : stop].strip())
        has_prose |= is_prose
        yield from (GameText(text, not has_prose) for text in texts)
        if is_prose:
            yield from stray_text(window, stop, has_columns=has_columns())
        if not start:
            return
        window.advance(stop)
        opening = start.end() - stop
        end, is_whole = _end_of_game(window, nests=not has_unclosed)
        has_unclosed |= not is_whole
        texts = ["(;" + window.text[window.position + opening : end] if is_whole else ""]
        check_marks(texts[0])
        window.advance(end)


def _end_of_game(window: Window, *, nests: bool) -> tuple[int, bool]:
    """Where it ends, and whether with its ). One that is cut short ends at the next game's root.

    Such a root could also be a variation. That is tried only until a game has proved unclosed,
    as each try may go through the rest of the file.
    """
    while True:
        text, start = window.text, window.position
        inside = text.index("(", start) + 1
        root = None if nests else _ROOT.search(text, inside)
        end, depth = _scan(text, inside, root.start() if root else len(text))
        if root or not depth or not window.extend():
            break
    if not depth and text.find("(", inside, end) < 0:
        return end, True
    root = root or _ROOT.search(text, inside, len(text) if depth else end)
    if depth:
        return root.start() if root else len(text), False
    # A game that is cut in a value takes the next game for its own rest.
    if root and _scan(text, inside, min(root.start(), end))[0] < min(root.start(), end):
        return root.start(), False
    return end, True


def _scan(text: str, position: int, stop: int) -> tuple[int, int]:
    """From just inside a game: after its ), or at an open value, or at `stop`; and the depth."""
    # With no escape and no variation, a ) that follows a ] is the end.
    close = text.find(")", position, stop)
    body = text[position : max(close, 0)]
    if body.rstrip().endswith("]") and "(" not in body and "\\" not in body:
        return close + 1, 0
    depth = 1
    for _ in range(2 * MAX_MARKS + 1):
        run = _RUN.match(text, position, stop)
        assert run
        if run.end() == stop or (run.end() == position and text[position] == "["):
            return run.end(), depth
        position = run.end()
        if text[position] != "[":
            depth += 1 if text[position] == "(" else -1
            position += 1
            if not depth:
                return position, 0
    raise _too_many_marks()


def _with_escaped_names(block: str) -> str:
    """Little Golem writes the players' names as they are, with any ] or backslash."""

    def mended(match: re.Match[str]) -> str:
        black, white = (
            name if re.fullmatch(VALUE, name) else escaped(name) for name in match.groups()[1:]
        )
        return f"{match[1]}PB[{black}]PW[{white}]"

    is_golem = "littlegolem" in block or "EV[hex." in block
    return _GOLEM_NAMES.sub(mended, block) if is_golem else block

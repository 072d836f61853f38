"""The arguments of `lz-analyze` and `kata-analyze`, and the `info` lines that answer them."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from challenge._core.analysis.result import Analysis
from challenge._core.messages import excerpt
from challenge._core.types import AnyMove, Line, Side
from challenge._gtp.arguments import COLOURS, count_from, number_from, side_from

_USUAL_LINES = 20
# KataGo's further statistics, which a board may ask for and do without.
_UNKEPT = {"ownershipstdev", "movesownership", "movesownershipstdev", "pvvisits", "pvedgevisits"}


@dataclass
class Request:
    side: Side
    is_kata: bool
    interval: float = 1.0
    """Seconds of wall time between two lines."""
    most_lines: int = _USUAL_LINES
    ownership: bool = False
    root_info: bool = False
    allowed: set[AnyMove] = field(default_factory=set)
    avoided: set[AnyMove] = field(default_factory=set)
    """Both hold for the next move only."""

    @classmethod
    def parse(
        cls, given: Sequence[str], is_kata: bool, turn: Side, parse_move: Callable[[str], AnyMove]
    ) -> Request:
        """[COLOUR] [CENTISECONDS], and then keys with their values."""
        words = deque(word.lower() for word in given)
        request = cls(
            side_from(words.popleft()) if words and words[0] in COLOURS else turn, is_kata
        )
        if words and not words[0].isalpha():
            words.appendleft("interval")
        least, most = 0, None
        while words:
            key = words.popleft()
            if len(words) < (3 if key in ("allow", "avoid") else 1):
                raise ValueError(f"syntax error: {excerpt(key)} lacks a value")
            value = words.popleft()
            if key == "interval":
                request.interval = max(number_from(value), 0) / 100 or request.interval
            elif key == "minmoves":
                least = count_from(value)
            elif key == "maxmoves":
                most = max(count_from(value), 1)
            elif key in ("allow", "avoid"):
                moves, plies = _moves(words.popleft(), parse_move), count_from(words.popleft())
                if side_from(value) == request.side and plies:
                    (request.allowed if key == "allow" else request.avoided).update(moves)
            elif is_kata and key in ("ownership", "rootinfo", *_UNKEPT):
                if value not in ("true", "false"):
                    raise ValueError(f"syntax error: {key} must be true or false")
                request.ownership |= (key, value) == ("ownership", "true")
                request.root_info |= (key, value) == ("rootinfo", "true")
            else:
                raise ValueError(f"syntax error: {excerpt(key)} is not a key")
        request.most_lines = most or max(least, _USUAL_LINES)
        return request


def _moves(names: str, parse_move: Callable[[str], AnyMove]) -> list[AnyMove]:
    try:
        return [parse_move(name) for name in names.split(",") if name and name != "resign"]
    except ValueError:
        raise ValueError(f"syntax error: {excerpt(names)} is not a list of vertices") from None


def chance(line: Line) -> float:
    return (1 + line.value) / 2


def info_line(analysis: Analysis, request: Request, name_of: Callable[[AnyMove], str]) -> str:
    """Empty if there is no move to tell of. Everything is for the side to move."""
    lines = [line for line in analysis.lines if line.move not in request.avoided]
    lines = lines[: request.most_lines]
    if not lines:
        return ""
    # Boards draw a move by its visits. Alpha-beta has none, so its moves share the nodes.
    share = analysis.nodes // len(lines)
    visits = [max(share if line.visits is None else line.visits, 1) for line in lines]
    words: list[str] = []
    for order, line in enumerate(lines):
        words += f"info move {name_of(line.move)} visits {visits[order]}", *_worth(line, request)
        words += f"prior {_share(line.prior or 0, request)}", _lcb(line, visits[order], request)
        words += f"order {order} pv", *map(name_of, line.pv)
    if request.root_info:
        words += f"rootInfo visits {sum(visits)}", *_worth(lines[0], request)
    if request.ownership and analysis.ownership:
        sign = -1 if analysis.board.turn else 1
        words += "ownership", *(f"{sign * each:.3f}" for row in analysis.ownership for each in row)
    return " ".join(words)


def _worth(line: Line, request: Request) -> Iterator[str]:
    yield f"winrate {_share(chance(line), request)}"
    if request.is_kata:
        yield f"utility {line.value:.4f}"
        if line.score is not None:
            yield f"scoreMean {line.score:.2f} scoreLead {line.score:.2f}"


def _lcb(line: Line, visits: int, request: Request) -> str:
    """The lower end of a 95% confidence interval, as if each visit were a game."""
    margin = 1.96 * math.sqrt(chance(line) * (1 - chance(line)) / visits)
    return f"lcb {_share(max(chance(line) - margin, 0), request)}"


def _share(share: float, request: Request) -> str:
    return f"{share:.4f}" if request.is_kata else str(round(10_000 * share))

"""Go as people play it, who take off the dead stones by agreement and resign a hopeless game.

The engine plays by the rules, which count every stone as alive. So it would capture the dead ones
before it passes, and would end a lost game at once if its own dead stones won the count.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from challenge._core.binding.board import search
from challenge._core.types import PASS, Move, Side
from challenge.go._api.board import Board
from challenge.go._api.engine import dead_stones
from challenge.go._api.status import has_loose_ends, territory_of

_GLANCE, _LOOK = 2, 48  # nodes: for every move, and to confirm a pass or a resignation
_OWNED = 0.5
# A game is hopeless if it would be lost with these many points more, and this share of the points
# in doubt.
_HOPE_POINTS, _HOPE_SHARE = 5, 0.5


class _Outlook(NamedTuple):
    """For the side that was to move."""

    owners: dict[Move, float]
    lead: float


def courteous_move(board: Board, choose: Callable[[Board], Move], may_resign: bool) -> Move | None:
    """The move of `choose`, or a pass where a person would pass, or None to resign."""
    board = without_last_pass(board)
    move = choose(board)
    if move == PASS or all(_is_finished(board, nodes) for nodes in (_GLANCE, _LOOK)):
        return PASS
    if may_resign and all(_is_hopeless(board, nodes) for nodes in (_GLANCE, _LOOK)):
        return None
    return move


def without_last_pass(board: Board) -> Board:
    """A copy on which a pass would not end the game, as that count takes dead stones for alive."""
    board = board._plain_copy()
    if board.moves[-1:] == [PASS]:
        board.pop()
        board._skip_turn()
    return board


def _outlook(board: Board, side: Side, nodes: int) -> _Outlook:
    report, size, sign = search(board, nodes=nodes, explain=True), board.size, 1 - 2 * side
    owners = {divmod(index, size): sign * owner for index, owner in enumerate(report.owners)}
    return _Outlook(owners, sum(owners.values()) - sign * board.komi)


def _is_open(board: Board) -> bool:
    """Too early to give up, as at the start of a handicap game."""
    return 3 * sum(len(board.cells(side)) for side in Side) < board.size**2


def _is_finished(board: Board, nodes: int) -> bool:
    """Whether the count would give each side what it can expect, whoever moved next."""
    side = board.turn
    now, lead = _outlook(board, side, nodes)
    if lead < 0 and _is_open(board):
        return False
    if any(abs(now[stone]) < _OWNED for each in Side for stone in board.cells(each)):
        return False
    living = [
        {stone for stone in board.cells(each) if (now[stone] > 0) == (each == side)}
        for each in Side
    ]
    areas = [
        land | stones for land, stones in zip(territory_of(living, board.size), living, strict=True)
    ]
    # A neutral point counts by area, and filling one may threaten more than the network sees.
    if has_loose_ends(living, areas, board.size):
        return False
    if any(now[point] > -_OWNED for point in areas[side.opponent]):
        return False
    passed = board.copy()
    passed._skip_turn()
    later = _outlook(passed, side, nodes).owners
    if any(later[point] < _OWNED for point in areas[side]):
        return False
    # The count finds the dead stones in its own way, so it must agree before it is called for.
    dead = {stone for each in Side for stone in board.cells(each)} - living[0] - living[1]
    return dead == set(dead_stones(board))


def _is_hopeless(board: Board, nodes: int) -> bool:
    if _is_open(board):
        return False
    owners, lead = _outlook(board, board.turn, nodes)
    doubt = sum(1 - owner**2 for owner in owners.values())
    return lead + _HOPE_POINTS + _HOPE_SHARE * doubt < 0

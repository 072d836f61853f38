"""Which chains are alive, dead and in seki at the end of a game, and the count that follows.

The engine tells which stones are dead. With those off the board, two chains are in seki if they
share a liberty that neither side can fill without putting itself in atari.
"""

from __future__ import annotations

from collections.abc import Iterator, Set

from challenge._core.types import PASS, Move, Side
from challenge.go._api.board import Board
from challenge.go._api.engine import dead_stones

_Stones = dict[Move, Side]


def chains_by_status(board: Board) -> dict[str, list[list[Move]]]:
    size, dead = board.size, set(dead_stones(board))
    stones = {point: side for side in Side for point in board.cells(side)}
    living = {point: side for point, side in stones.items() if point not in dead}
    shared = {
        point
        for stone in living
        for point in _neighbours(stone, size)
        if point not in living and _is_seki_liberty(point, living, size)
    }
    found: dict[str, list[list[Move]]] = {"alive": [], "dead": [], "seki": []}
    seen: set[Move] = set()
    for point in sorted(stones):
        if point not in seen:
            chain, liberties = _chain(point, stones, size)
            seen |= chain
            status = "dead" if point in dead else "seki" if liberties & shared else "alive"
            found[status].append(sorted(chain))
    return found


def final_count(board: Board, by_territory: bool) -> tuple[float, float]:
    """Black's points and White's with komi, once the dead stones are off."""
    found = chains_by_status(board)
    dead, seki = ({point for chain in found[name] for point in chain} for name in ("dead", "seki"))
    living = [set(board.cells(side)) - dead for side in Side]
    if not by_territory:
        black, white = Board.from_cells(board.size, living[0], living[1]).areas()
        return black, white + board.komi
    points = [len(land) for land in territory_of(living, board.size, seki)]
    start = board.root()
    for side in Side:
        played = sum(move != PASS for move in board.moves[side != start.turn :: 2])
        points[side.opponent] += len(start.cells(side)) + played - len(living[side])
    return points[0], points[1] + board.komi


def territory_of(
    living: list[set[Move]], size: int, seki: Set[Move] = frozenset()
) -> list[set[Move]]:
    """The empty points that one side surrounds. The eyes of stones in seki count for nothing."""
    stones, points = living[0] | living[1], [set[Move](), set[Move]()]
    empty = {(row, col): Side.FIRST for row in range(size) for col in range(size)}
    empty = {point: mark for point, mark in empty.items() if point not in stones}
    while empty:
        # With the empty points as its stones, a region is a chain, and its border the liberties.
        region, border = _chain(next(iter(empty)), empty, size)
        for side in Side:
            if border and border <= living[side] - seki:
                points[side] |= region
        empty = {point: mark for point, mark in empty.items() if point not in region}
    return points


def has_loose_ends(living: list[set[Move]], areas: list[set[Move]], size: int) -> bool:
    """Whether a living chain is in atari, or a point outside a seki is in neither area."""
    stones = {stone: side for side in Side for stone in living[side]}
    rest = {(row, col) for row in range(size) for col in range(size)} - areas[0] - areas[1]
    return any(not _is_seki_liberty(point, stones, size) for point in rest) or any(
        len(_chain(stone, stones, size)[1]) < 2 for stone in stones
    )


def _is_seki_liberty(point: Move, stones: _Stones, size: int) -> bool:
    beside = [other for other in _neighbours(point, size) if other in stones]
    return (
        {stones[other] for other in beside} == set(Side)
        and all(len(_chain(other, stones, size)[1]) > 1 for other in beside)
        and all(len(_chain(point, stones | {point: side}, size)[1]) < 2 for side in Side)
    )


def _chain(start: Move, stones: _Stones, size: int) -> tuple[set[Move], set[Move]]:
    """The stones that are joined to this one, and their liberties."""
    chain, liberties, waiting = {start}, set(), [start]
    while waiting:
        for point in _neighbours(waiting.pop(), size):
            if point not in stones:
                liberties.add(point)
            elif stones[point] == stones[start] and point not in chain:
                chain.add(point)
                waiting.append(point)
    return chain, liberties


def _neighbours(point: Move, size: int) -> Iterator[Move]:
    row, col = point
    for other in ((row - 1, col), (row, col - 1), (row, col + 1), (row + 1, col)):
        if min(other) >= 0 and max(other) < size:
            yield other

"""Judging each move of a game by multi-PV analysis, a position to a thread.

A search of a position names the candidates. Where the player did not make its choice, both moves
are valued by equal searches of the positions that they lead to, so that neither gains by a horizon
or by whose turn it is. For the move played that is the next position's search, which costs nothing.
Each search has a new storage, so a limit in nodes gives the same review on any number of threads.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import pairwise
from threading import Event
from typing import Any

from challenge._core.binding.board import default_nodes
from challenge._core.board.protocol import BaseBoard
from challenge._core.storage.pages import new_storage
from challenge._core.types import MEGABYTE, AnyMove, Line
from challenge._review.course import Course
from challenge._review.verdict import Position, Review, Verdict

CANDIDATES = 3
_DEFAULT_SHARE = 0.25
"""Of the nodes that the engine would spend on the move in a game."""
_MOST_STORAGE = 64 * MEGABYTE
_BYTES_PER_NODE = 64
_BACKLOG = 8
"""Positions queued for each thread. A board has all its moves, so a long game's would not fit."""


@dataclass(frozen=True)
class _Searched:
    position: Position
    move: AnyMove | None
    rival: Line | None = None
    """The engine's choice, valued by the position after it, if the player made another."""


def review(
    course: Course,
    *,
    nodes: int | None = None,
    seconds: float | None = None,
    jobs: int = 1,
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> Review:
    """The limits are for each search. `progress` gets the positions done, and their number."""
    searcher = _Searcher(course, nodes, seconds)
    total = sum(len(part.moves) + 1 for part in course.parts)
    found: list[_Searched] = []
    progress(0, total)
    for each in searcher.search_all(jobs):
        found.append(each)
        progress(len(found), total)
    steps = (pair for pair in pairwise(found) if pair[0].move is not None)
    verdicts = [
        _verdict(ply, this, following.position, is_chosen=ply in course.written)
        for ply, (this, following) in enumerate(steps, 1)
    ]
    return Review(course, verdicts, found[-1].position)


class _Searcher:
    def __init__(self, course: Course, nodes: int | None, seconds: float | None) -> None:
        self._course, self._nodes, self._seconds = course, nodes, seconds
        self._stop = Event()

    def search_all(self, jobs: int) -> Iterator[_Searched]:
        """In the game's order. The searches run without the GIL."""
        queue: deque[Future[_Searched]] = deque()
        pool = ThreadPoolExecutor(jobs)
        try:
            for part in self._course.parts:
                for board, move in self._course.positions(part):
                    queue.append(pool.submit(self._search, board.copy(), move))
                    if len(queue) > _BACKLOG * jobs:
                        yield queue.popleft().result()
            while queue:
                yield queue.popleft().result()
        finally:
            self._stop.set()
            pool.shutdown(cancel_futures=True)

    def _search(self, board: BaseBoard, move: AnyMove | None) -> _Searched:
        position = self._position(board)
        choice = position.lines[0] if position.lines else None
        if move is None or choice is None or choice.move == move:
            return _Searched(position, move)
        if not choice.exact:
            after = self._position(self._course.after(board, choice.move))
            choice = _line_to(choice.move, after)
        return _Searched(position, move, choice)

    def _position(self, board: Any) -> Position:
        game = self._course.game
        if board.is_over():
            return _ended(self._course, board)
        nodes, size = self._nodes, _MOST_STORAGE
        if nodes is None and self._seconds is None:
            nodes, size = max(int(default_nodes(board) * _DEFAULT_SHARE), 1), MEGABYTE
        elif nodes is not None:
            size = min(max(nodes * _BYTES_PER_NODE // MEGABYTE, 1) * MEGABYTE, size)
        analysis = game.analyse(
            board,
            nodes=nodes,
            seconds=self._seconds,
            multipv=CANDIDATES,
            storage=new_storage(size),
            stop=self._stop,
        )
        best = analysis.lines[0]
        return Position(board.turn, analysis.lines, best.value, best.score, analysis.ownership)


def _ended(course: Course, board: BaseBoard) -> Position:
    """A Hex record may go on after the win, so the winner may be the side to move."""
    winner, count = board.winner(), course.game.count(board)
    value = 0.0 if winner is None else 1.0 if winner == board.turn else -1.0
    score = float(count[board.turn] - count[board.turn.opponent]) if count else None
    return Position(board.turn, (), value, score)


def _line_to(move: AnyMove, after: Position) -> Line:
    """The move, as the search of the position after it finds it."""
    reply = after.lines[0] if after.lines else None
    return Line(
        move=move,
        pv=(move, *(reply.pv if reply else ())),
        value=0 - after.value,
        score=None if after.score is None else 0 - after.score,
        exact=after.is_proved,
        visits=None,
    )


def _verdict(ply: int, found: _Searched, after: Position, *, is_chosen: bool) -> Verdict:
    position, move = found.position, found.move
    assert move is not None
    lines = {line.move: line for line in position.lines}
    played, deeper = lines.get(move), _line_to(move, after)
    # The engine's own choice has no rival to be compared with, so only a proved win replaces it.
    needs_deeper = found.rival or (deeper.exact and deeper.value > 0)
    if played is None or (needs_deeper and not played.exact):
        played = deeper
    if not lines or not (is_chosen or move in lines):
        return Verdict(ply, position, played, None)
    rival = found.rival or played
    if position.is_proved:
        played = _no_better_than(rival, played)
    lines |= {rival.move: rival, move: played}
    proved = [line for line in lines.values() if line.exact]
    best = max([played, rival, *proved], key=_worth)
    others = (_no_better_than(best, line) for line in lines.values() if line is not best)
    ranked = (best, *sorted(others, key=_worth, reverse=True))
    position = replace(position, lines=ranked, value=best.value, score=best.score)
    return Verdict(ply, position, played, best)


def _worth(line: Line) -> tuple[float, float]:
    return line.value, line.score or 0


def _no_better_than(best: Line, line: Line) -> Line:
    """As in `analyse`, a shallower estimate is not left above a deeper one."""
    if line.exact or _worth(line) <= _worth(best):
        return line
    score = line.score if line.score is None or best.score is None else min(line.score, best.score)
    return replace(line, value=best.value, score=score)

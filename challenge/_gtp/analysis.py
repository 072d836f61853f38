"""Analysis for graphical boards: streams of `info` lines, and answers that a board draws.

The streams are Leela Zero's and KataGo's, as KataGo's "GTP Extensions" describes them and as Sabaki
and Lizzie read them. The rest are the analyze commands of GoGui and HexGui.
"""

import itertools
import math
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from mmap import mmap
from typing import Protocol

from challenge._core.analysis.result import Analysis
from challenge._core.board.protocol import BaseBoard
from challenge._core.levels import FULL, Level
from challenge._core.storage.pages import new_storage
from challenge._core.types import MEGABYTE, PASS, AnyMove, Line, Side
from challenge._gtp.arguments import side_from
from challenge._gtp.game_state import GameState
from challenge._gtp.info import Request, chance, info_line
from challenge._gtp.protocol import Channel, Command, Stream
from challenge._opponent import Opponent
from challenge.records._record import SWAP

_STORAGE = 64 * MEGABYTE
_DRAWN_LINES = 10
_SOLVER_SECONDS = 10
_FIRST_ROUND_NODES = 64


class _Server(Protocol):
    state: GameState
    opponent: Opponent

    def position_for(self, side: Side) -> BaseBoard: ...
    def parse(self, word: str) -> AnyMove: ...
    def name_of(self, move: AnyMove) -> str: ...
    def choose(self, side: Side, opponent: Opponent | None = None) -> AnyMove | None: ...
    def make_move(self, side: Side, choose: Callable[[Side], AnyMove | None]) -> str: ...


class _Narrator(Opponent):
    """An opponent that makes the same search through `analyse`, so that it can be watched."""

    def __init__(self, opponent: Opponent, progress: Callable[[Analysis], None]) -> None:
        vars(self).update(vars(opponent))
        self._progress = progress

    def choose(self, board: BaseBoard, level: Level | None = None) -> AnyMove:
        def search(**limits: float | None) -> AnyMove:
            options = {"seed": self.seed, "storage": self._storage, "progress": self._progress}
            return self.game.analyse(board, **limits, **options).lines[0].move

        return self.game.levels.choose(board, level or self.level, self.seed, search)


class _Ticker:
    """Sends the latest analysis once in each interval."""

    def __init__(self, interval: float, send: Callable[[Analysis], None]) -> None:
        self._interval, self._send = interval, send
        self._due = time.monotonic() + interval
        self._unsent: Analysis | None = None
        self.has_sent = False

    def offer(self, analysis: Analysis) -> None:
        self._unsent = analysis
        if time.monotonic() >= self._due:
            self.flush()

    def flush(self) -> None:
        if self._unsent:
            self._send(self._unsent)
            self._unsent, self.has_sent = None, True
            self._due = time.monotonic() + self._interval


class AnalysisCommands:
    def __init__(self, server: _Server) -> None:
        self.server, self.game = server, server.opponent.game
        self.commands: dict[str, Command] = {
            "lz-analyze": partial(self.analyze, False),
            "kata-analyze": partial(self.analyze, True),
            "lz-genmove_analyze": partial(self.genmove_analyze, False),
            "kata-genmove_analyze": partial(self.genmove_analyze, True),
            "stop": lambda: None,
            "gogui-analyze_commands": self.menu,
            "hexgui-analyze_commands": self.menu,
            "challenge-lines": lambda: f"\n{self._look(_DRAWN_LINES)}",
            "challenge-chances": self.chances,
            "challenge-variation": self.variation,
        }
        if self.game.territory:
            self.commands["challenge-ownership"] = self.ownership
        if self.game.conventions.swaps:
            # HexGui's Solve button sends the first, and if that fails the second.
            self.commands["dfpn-solve-state"] = self.solve_state
            self.commands["gogui-gfx-analyze"] = self.gfx_analyze

    @cached_property
    def _storage(self) -> mmap:
        return new_storage(_STORAGE)

    # Streams.

    def analyze(self, is_kata: bool, *words: str) -> Stream:
        request, board = self._request(words, is_kata)

        def stream(channel: Channel) -> None:
            channel.begin()
            self._ponder(board, request, channel, channel.send)

        return stream

    def gfx_analyze(self, *words: str) -> Stream:
        """HexGui takes the drawings as blocks that come before the response."""
        request, board = self._request(words, is_kata=True)
        return lambda channel: self._ponder(
            board, request, channel, lambda text: channel.send_aside(f"gogui-gfx: kata {text}")
        )

    def genmove_analyze(self, is_kata: bool, *words: str) -> Stream:
        request, _ = self._request(words, is_kata)
        if request.allowed or request.avoided:
            raise ValueError("allow and avoid are only for lz-analyze and kata-analyze")

        def stream(channel: Channel) -> str:
            channel.begin()
            ticker = self._ticker(request, channel.send)
            narrator = _Narrator(self.server.opponent, ticker.offer)
            name = self.server.make_move(
                request.side, lambda side: self.server.choose(side, narrator)
            )
            ticker.flush()
            return f"play {name}"

        return stream

    def _request(self, words: Sequence[str], is_kata: bool) -> tuple[Request, BaseBoard]:
        request = Request.parse(words, is_kata, self.server.state.board.turn, self.server.parse)
        return request, self._position_for(request.side)

    def _position_for(self, side: Side) -> BaseBoard:
        board, territory = self.server.position_for(side), self.game.territory
        return territory.without_last_pass(board) if territory else board

    def _ticker(self, request: Request, send: Callable[[str], None]) -> _Ticker:
        def report(analysis: Analysis) -> None:
            if text := info_line(analysis, request, self.server.name_of):
                send(text)

        return _Ticker(request.interval, report)

    def _ponder(
        self, board: BaseBoard, request: Request, channel: Channel, send: Callable[[str], None]
    ) -> None:
        """Until the controller speaks, also when there is no more to find out."""
        ticker = self._ticker(request, send)

        def progress(analysis: Analysis) -> None:
            if channel.has_input():
                raise StopIteration
            ticker.offer(analysis)

        legal = [move for move in board.legal_moves() if move not in request.avoided]
        if request.allowed:
            legal = [move for move in legal if move in request.allowed]
        if legal:
            if request.allowed:
                found = self._search_each(board, legal, progress)
            else:
                multipv = request.most_lines + len(request.avoided)
                found = self._analyse(board, seconds=math.inf, multipv=multipv, progress=progress)
            # Once the next command has come, a board would draw the lines on the wrong position.
            if not (ticker.has_sent and channel.has_input()):
                ticker.offer(found)
                ticker.flush()
        channel.has_input(wait=True)

    def _search_each(
        self, board: BaseBoard, moves: list[AnyMove], progress: Callable[[Analysis], None]
    ) -> Analysis:
        """A search of the position might never try these moves, so each gets its own."""
        lines: dict[AnyMove, Line] = {}
        found, nodes = Analysis((), 0, 0, board), _FIRST_ROUND_NODES

        def watch(_: Analysis) -> None:
            progress(found)

        while unproved := [move for move in moves if not (move in lines and lines[move].exact)]:
            for move in unproved:
                lines[move] = self._line_of(board, move, nodes, watch)
                ranked = sorted(lines.values(), key=lambda line: -line.value)
                found = replace(found, lines=tuple(ranked), nodes=found.nodes + nodes)
                try:
                    progress(found)
                except StopIteration:
                    return found
            nodes *= 2
        return found

    def _line_of(
        self, board: BaseBoard, move: AnyMove, nodes: int, progress: Callable[[Analysis], None]
    ) -> Line:
        after = board.copy()
        after.push(move)
        if after.is_over():
            value = {board.turn: 1, None: 0}.get(after.winner(), -1)
            return Line(move, (move,), value, None, True, 1)
        found = self._analyse(after, nodes=nodes, progress=progress)
        reply = found.lines[0]
        score = None if reply.score is None else -reply.score
        return Line(move, (move, *reply.pv), -reply.value, score, reply.exact, found.nodes)

    def _analyse(self, board: BaseBoard, **options: object) -> Analysis:
        seed = self.server.opponent.seed
        return self.game.analyse(board, seed=seed, storage=self._storage, **options)

    # What GoGui and HexGui draw.

    def menu(self) -> str:
        """A line is TYPE/LABEL/COMMAND, and its type tells the board how to draw the answer."""
        entries = ["string/Best Lines/challenge-lines"]
        if self.game.no_move == PASS:  # Only cells can be drawn.
            entries += "pspairs/Chances/challenge-chances", "var/Variation/challenge-variation"
        if self.game.territory:
            entries += (
                "dboard/Ownership/challenge-ownership",
                "plist/Dead Stones/final_status_list dead",
            )
        if self.game.conventions.swaps:
            entries += "string/Solve/dfpn-solve-state %m", "param/Swap Rule/param_game"
        return "\n".join(
            [*entries, "string/Show Board/showboard", "string/Final Score/final_score"]
        )

    def _look(self, multipv: int) -> Analysis:
        """With the effort of a move, unless that is a weak level's."""
        board, level = self._position_for(self.server.state.board.turn), self._level
        nodes = level.nodes(board) if callable(level.nodes) else level.nodes
        return self._analyse(board, nodes=nodes, seconds=level.seconds, multipv=multipv)

    @property
    def _level(self) -> Level:
        level = self.server.opponent.level
        return FULL if level.lapses else level

    def chances(self) -> str:
        """Each good cell, with the mover's chance in percent."""
        lines = (line for line in self._look(_DRAWN_LINES).lines if line.move not in (PASS, SWAP))
        return " ".join(
            f"{self.server.name_of(each.move)} {100 * chance(each):.0f}" for each in lines
        )

    def variation(self) -> str:
        """A board draws it as stones, which a swap is not."""
        moves = itertools.takewhile(lambda move: move != SWAP, self._look(1).lines[0].pv)
        return " ".join(map(self.server.name_of, moves))

    def ownership(self) -> str:
        rows = self._look(1).ownership
        if rows is None:
            raise ValueError("there is nothing to search here")
        return "\n" + "\n".join(" ".join(f"{share:.2f}" for share in row) for row in rows)

    def solve_state(self, colour: str) -> str:
        """The winner's colour."""
        assert self.game.solve
        board = self.server.position_for(side_from(colour))
        seconds = self._level.seconds or _SOLVER_SECONDS
        try:
            score = self.game.solve(board, seconds=seconds, storage=self._storage).score
        except TimeoutError as error:
            raise ValueError(str(error)) from None
        return ("black", "white")[board.turn if score > 0 else board.turn.opponent]

"""What each GTP command does."""

from __future__ import annotations

import math
import re
import time
from dataclasses import replace

from challenge import __version__
from challenge._core.board import BaseBoard
from challenge._core.types import PASS, Move, Side
from challenge._gtp.clock import Clock, Timekeeper
from challenge._gtp.protocol import Command
from challenge._gtp.table import DIALECTS, Table
from challenge._opponent import Opponent
from challenge.records._files import RecordFile, save
from challenge.records._record import SWAPS, describe, excerpt, result_code

_COLOURS = {"b": Side.FIRST, "black": Side.FIRST, "w": Side.SECOND, "white": Side.SECOND}
_GO_COLUMNS = "abcdefghjklmnopqrstuvwxyz"
_ANALYZE_COMMANDS = "string/Show Board/showboard\nstring/Final Score/final_score"


class Server:
    def __init__(self, opponent: Opponent, size: int | None, *, skip_i: bool = False) -> None:
        self.opponent, self.game, self.skip_i = opponent, opponent.game, skip_i
        self.dialect = DIALECTS[self.game.name]
        self.time_control: Clock | None = None
        self.timekeeper = Timekeeper()
        self._start(self.game.board() if size is None else self.game.board(size))
        self.commands: dict[str, Command] = {
            "protocol_version": lambda: "2",
            "name": lambda: "challenge",
            "version": lambda: __version__,
            "known_command": lambda name: str(name in self.commands).lower(),
            "list_commands": lambda: "\n".join(self.commands),
            "quit": lambda: None,
            "boardsize": self.boardsize,
            "clear_board": lambda: self._start(self.game.board(self.board.size)),
            "komi": self.komi,
            "play": self.play,
            "genmove": self.genmove,
            "reg_genmove": lambda colour: self._answer(self._choose(_side(colour))),
            "undo": lambda: self.table.undo(),
            "showboard": lambda: f"\n{self.board}",
            "final_score": self.final_score,
            "time_settings": self.time_settings,
            "kgs-time_settings": self.kgs_time_settings,
            "time_left": self.time_left,
            "loadsgf": self.loadsgf,
            "savesgf": lambda path: save(self.board, _file(path), format="sgf"),
            "set_random_seed": self.set_random_seed,
            "cputime": lambda: f"{time.process_time():.3f}",
            # Quarry
            "list_games": lambda: "\n".join(self.dialect.names),
            "set_game": self.set_game,
            # HexGui
            "hexgui-analyze_commands": lambda: _ANALYZE_COMMANDS,
            "all_legal_moves": self.legal_moves,
            # GoGui
            "gogui-analyze_commands": lambda: _ANALYZE_COMMANDS,
            "gogui-rules_game_id": lambda: self.dialect.names[0],
            "gogui-rules_board_size": lambda: str(self.board.size),
            "gogui-rules_board": self.gogui_board,
            "gogui-rules_legal_moves": self.legal_moves,
            "gogui-rules_side_to_move": lambda: ("black", "white")[self.board.turn],
            "gogui-rules_final_result": lambda: describe(self.board),
        }

    @property
    def board(self) -> BaseBoard:
        return self.table.board

    def _start(self, board: BaseBoard) -> None:
        if self.skip_i and board.size > len(_GO_COLUMNS):
            raise ValueError(f"with no column i, the size can be at most {len(_GO_COLUMNS)}")
        self.table = Table(board, self.dialect)
        self.opponent.forget()
        self._set_clocks(self.time_control)

    def boardsize(self, size: str, height: str | None = None) -> None:
        columns, rows = _count(size), _count(height or size)
        too_wide = self.skip_i and columns > len(_GO_COLUMNS)
        if columns != rows or columns not in self.game.board_sizes or too_wide:
            raise ValueError("unacceptable size")
        self._start(self.game.board(columns))

    def komi(self, points: str) -> None:
        """Every controller sends this. It means nothing in these games."""
        _number(points)

    def set_game(self, *words: str) -> None:
        if " ".join(words).title() not in self.dialect.names:
            raise ValueError("unsupported game")

    def set_random_seed(self, seed: str) -> None:
        if not re.fullmatch("-?[0-9]{1,30}", seed):
            raise ValueError("syntax error: the seed must be a whole number")
        self.opponent.seed = int(seed)

    def loadsgf(self, path: str, before_move: str | None = None) -> str:
        moves = None if before_move is None else max(_count(before_move) - 1, 0)
        try:
            board = RecordFile(_file(path)).replay(0, moves)
        except (ValueError, OSError) as error:
            raise ValueError(f"cannot load file: {error}") from None
        if not isinstance(board, self.game.board):
            raise ValueError(f"cannot load file: the game is not {self.dialect.names[0]}")
        self._start(board)
        return ("black", "white")[board.turn]

    def play(self, colour: str, vertex: str) -> None:
        side, word = _side(colour), vertex.lower()
        is_swap = self.dialect.swaps and word in SWAPS
        if not (is_swap or re.fullmatch("pass|resign|[a-z]{1,2}[0-9]+", word)):
            raise ValueError(f"syntax error: {excerpt(vertex)} is not a vertex")
        try:
            if word == "resign":
                self.table.resign(side)
            elif is_swap:
                self.table.swap(side, pieces=SWAPS[word])
            else:
                self.table.play(side, self._parse(word))
        except ValueError:
            # Controllers look for these very words.
            raise ValueError("illegal move") from None

    def genmove(self, colour: str) -> str:
        side, started = _side(colour), time.monotonic()
        move = self._choose(side)
        if move is not None:
            self.table.play(side, move)
        if clock := self.clocks[side]:
            clock.spend(time.monotonic() - started)
        return self._answer(move)

    def _choose(self, side: Side) -> Move | None:
        """None when the game is over and there is no pass to answer with."""
        board, clock = self.table.position_for(side), self.clocks[side]
        if board.is_over():
            return PASS if self.dialect.passes else None
        if clock is None:
            return self.opponent.choose(board)
        aim, most = clock.allowance(self.table.moves_to_come())
        return self.timekeeper.choose(self.opponent, board, aim, most)

    def _answer(self, move: Move | None) -> str:
        if move is None:
            return "resign"
        if self.skip_i and move != PASS:
            return f"{_GO_COLUMNS[move[1]]}{move[0] + 1}"
        return self.game.format_move(move)

    def _parse(self, word: str) -> Move:
        if self.skip_i and word != "pass":
            word = chr(ord("a") + _GO_COLUMNS.index(word[0])) + word[1:]
        return self.game.parse_move(word, self.board.size)

    def legal_moves(self, colour: str | None = None) -> str:
        board = self.board if colour is None else self.table.position_for(_side(colour))
        return " ".join(map(self._answer, board.legal_moves()))

    def gogui_board(self) -> str:
        """GoGui has row 1 at the bottom, and reads the top row first."""
        cells = range(self.board.size)
        rows = ([self.board[row, col] for col in cells] for row in reversed(cells))
        return "\n".join(
            " ".join("." if side is None else "XO"[side] for side in row) for row in rows
        )

    def final_score(self) -> str:
        if self.board.is_over():
            return result_code(self.board)
        if self.table.resigned is None:
            raise ValueError("cannot score")
        return f"{'BW'[self.table.resigned.opponent]}+R"

    def time_settings(self, main: str, period: str, stones: str) -> None:
        clock = Clock(max(_number(main), 0), max(_number(period), 0), _count(stones))
        # A period with no stones means no limit, and so does no time at all.
        unlimited = not clock.stones if clock.period else not clock.left
        self._set_clocks(None if unlimited else clock)

    def kgs_time_settings(self, system: str, *values: str) -> None:
        match system.lower(), values:
            case "none", ():
                self._set_clocks(None)
            case "absolute", (main,):
                self.time_settings(main, "0", "0")
            case "canadian", (main, period, stones):
                self.time_settings(main, period, stones)
            case "byoyomi", (main, period, periods):
                # The spare periods of Japanese byo-yomi are never used.
                self.time_settings(main, period if _count(periods) else "0", "1")
                if self.time_control:
                    self._set_clocks(replace(self.time_control, counts_periods=True))
            case _:
                raise ValueError("syntax error: unknown time system, or wrong number of arguments")

    def time_left(self, colour: str, seconds: str, stones: str = "0") -> None:
        side, left, count = _side(colour), max(_number(seconds), 0), _count(stones)
        if clock := self.clocks[side]:
            clock.left, clock.stones_left = left, min(count, 1) if clock.counts_periods else count
        elif left:
            # Some controllers send 0 in a game with no limit.
            self.clocks[side] = Clock(left, stones_left=count)

    def _set_clocks(self, control: Clock | None) -> None:
        self.time_control = control
        self.clocks = [control and replace(control) for _ in Side]


def _side(colour: str) -> Side:
    if colour.lower() not in _COLOURS:
        raise ValueError(f"syntax error: {excerpt(colour)} is not a colour")
    return _COLOURS[colour.lower()]


def _count(text: str) -> int:
    if not re.fullmatch("[0-9]{1,10}", text):
        raise ValueError(f"syntax error: {excerpt(text)} is not a count")
    return int(text)


def _number(text: str) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not abs(number) <= 2**31:
        raise ValueError(f"syntax error: {excerpt(text)} is not a number in range")
    return number


def _file(path: str) -> str:
    """Here "-" is only a name: standard input and output carry the protocol."""
    return "./-" if path == "-" else path

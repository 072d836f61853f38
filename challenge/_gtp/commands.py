"""What each GTP command does."""

import re
import time
from collections.abc import Callable
from dataclasses import replace

from challenge import __version__
from challenge._core.board.protocol import BaseBoard
from challenge._core.messages import errors_from, excerpt
from challenge._core.types import PASS, AnyMove, Side, Size
from challenge._gtp.analysis import AnalysisCommands
from challenge._gtp.arguments import count_from, number_from, side_from
from challenge._gtp.clock import Clock, TimeManager
from challenge._gtp.files import Files, compensation
from challenge._gtp.game_state import GameState
from challenge._gtp.protocol import Command
from challenge._gtp.territory import TerritoryCommands
from challenge._opponent import Opponent
from challenge.records._go_rules import UNSTATED, rules_named
from challenge.records._outcome import describe, result_code
from challenge.records._record import SWAP, SWAPS, has_swap_rule, without_swap_rule

_GO_COLUMNS = "abcdefghjklmnopqrstuvwxyz"


class Server:
    def __init__(
        self,
        opponent: Opponent,
        size: Size | None,
        *,
        skip_i: bool = False,
        swap: bool = False,
        rules: str | None = None,
    ) -> None:
        self.allows_swap, self.rules = swap, rules
        self.opponent, self.game = opponent, opponent.game
        self.conventions, self.notation = self.game.conventions, self.game.notation
        # Only where there is a column i to skip.
        self.skip_i = skip_i and self.notation.column_name(8) == "i"
        self.time_control: Clock | None = None
        self.time_manager, self.files = TimeManager(), Files()
        self.start(self.game.new_board(size))
        self.commands: dict[str, Command] = {
            "protocol_version": lambda: "2",
            "name": lambda: "challenge",
            "version": lambda: __version__,
            "known_command": lambda name: str(name in self.commands).lower(),
            "list_commands": lambda: "\n".join(self.commands),
            "quit": lambda: None,
            "boardsize": self.boardsize,
            "clear_board": lambda: self.start(self._new_board(self.board.size)),
            "komi": self.komi,
            "play": self.play,
            "genmove": self.genmove,
            "reg_genmove": lambda colour: self.name_of(self.choose(side_from(colour))),
            "undo": lambda: self.state.undo(),
            "showboard": lambda: f"\n{self.board}",
            "final_score": self.final_score,
            "time_settings": self.time_settings,
            "kgs-time_settings": self.kgs_time_settings,
            "time_left": self.time_left,
            "loadsgf": self.loadsgf,
            "savesgf": lambda path: self.files.save(
                self.state.board_to_count(), path, self.state.rules
            ),
            "set_random_seed": self.set_random_seed,
            "cputime": lambda: f"{time.process_time():.3f}",
            # Quarry
            "list_games": lambda: "\n".join(self.conventions.names),
            "set_game": self.set_game,
            # HexGui
            "all_legal_moves": self.legal_moves,
            # GoGui
            "gogui-rules_game_id": lambda: self.game.title,
            "gogui-rules_board_size": lambda: str(self.board.shape[1]),
            "gogui-rules_board": self.gogui_board,
            "gogui-rules_legal_moves": self.gogui_legal_moves,
            "gogui-rules_side_to_move": lambda: ("black", "white")[self.board.turn],
            "gogui-rules_final_result": lambda: describe(self.board),
        }
        self.commands |= AnalysisCommands(self).commands
        if self.conventions.swaps:
            self.commands["param_game"] = self.param_game
        if self.game.territory:
            self.commands |= TerritoryCommands(self, self.game.territory).commands

    @property
    def board(self) -> BaseBoard:
        return self.state.board

    def start(self, board: BaseBoard) -> None:
        self.game.check_playable(board)
        if self.skip_i and board.shape[1] > len(_GO_COLUMNS):
            raise ValueError(f"with no column i, the size can be at most {len(_GO_COLUMNS)}")
        self.state = GameState(board)
        self.state.rules = self.rules
        self.opponent.forget()
        self._set_clocks(self.time_control)

    def _new_board(self, size: Size) -> BaseBoard:
        return self.game.new_board(size, **self.state.stated_options())

    def boardsize(self, columns: str, rows: str | None = None, connect: str | None = None) -> None:
        numbers = tuple(count_from(word) for word in (columns, rows, connect) if word)
        try:
            self.start(self._new_board(numbers))
        except ValueError:
            raise ValueError("unacceptable size") from None

    def komi(self, points: str) -> None:
        """Every controller sends this, though it means nothing in most games."""
        komi = number_from(points)
        if self.game.territory:
            self.state.set_options(komi=komi + self.state.compensation)

    def param_game(self, name: str | None = None, value: str | None = None) -> str | None:
        """MoHex's switch for the swap rule. With no words, it lists that for HexGui's dialog."""
        if name is None:
            return f"\n[bool] allow_swap {self.allows_swap:d}"
        if name != "allow_swap" or value not in ("0", "1"):
            raise ValueError("syntax error: the only parameter is allow_swap, which is 0 or 1")
        self.allows_swap = value == "1"
        return None

    def set_game(self, *words: str) -> None:
        if " ".join(words).title() not in self.conventions.names:
            raise ValueError("unsupported game")

    def set_random_seed(self, seed: str) -> None:
        if not re.fullmatch("-?[0-9]{1,30}", seed):
            raise ValueError("syntax error: the seed must be a whole number")
        self.opponent.seed = int(seed)

    def loadsgf(self, path: str, before_move: str | None = None) -> str:
        moves = None if before_move is None else max(count_from(before_move) - 1, 0)
        board, rules = self.files.load(path, moves)
        with errors_from(f"cannot load file: {path}"):
            if not isinstance(board, self.game.board):
                raise ValueError(f"the game is not {self.game.title}")
            self.start(without_swap_rule(board))
        self.allows_swap |= has_swap_rule(board)
        if self.game.territory:
            given, due = compensation(board, rules)
            self.state.compensate(due, given=given)
            if rules_named(rules or "") is not UNSTATED:
                self.state.rules = rules
            elif self.rules:
                self.state.set_rules(self.rules)
        return ("black", "white")[board.turn]

    def play(self, colour: str, vertex: str) -> None:
        side, word = side_from(colour), vertex.lower()
        is_swap = self.conventions.swaps and word in SWAPS
        column = "[a-z]{1,2}" if self.game.no_move == PASS else ""
        if not (is_swap or re.fullmatch(f"pass|resign|{column}[0-9]+", word)):
            raise ValueError(f"syntax error: {excerpt(vertex)} is not a vertex")
        try:
            if word == "resign":
                self.state.resign(side)
            elif is_swap:
                self.state.swap(side, pieces=SWAPS[word])
            else:
                self.state.play(side, self.parse(word))
        except ValueError:
            # Controllers look for these very words.
            raise ValueError("illegal move") from None

    def genmove(self, colour: str) -> str:
        return self.make_move(side_from(colour), self.choose)

    def make_move(self, side: Side, choose: Callable[[Side], AnyMove | None]) -> str:
        started = time.monotonic()
        move = choose(side)
        if move == SWAP:
            self.state.swap(side, pieces=True)
        elif move is not None:
            self.state.play(side, move)
        if clock := self.clocks[side]:
            clock.spend(time.monotonic() - started)
        return self.name_of(move)

    def position_for(self, side: Side) -> BaseBoard:
        state = self.state
        return state.position_with_swap_rule(side) if self.allows_swap else state.position_for(side)

    def choose(
        self, side: Side, opponent: Opponent | None = None, *, cleanup: bool = False
    ) -> AnyMove | None:
        """None to resign, and when the game is over and there is no pass to answer with.

        With `cleanup`, as under Tromp and Taylor's rules, every stone will count as alive.
        """
        board, clock = self.position_for(side), self.clocks[side]
        player = opponent or self.opponent
        if board.is_over():
            return PASS if self.conventions.passes != "never" else None

        def in_time(board: BaseBoard) -> AnyMove:
            if clock is None:
                return player.choose(board)
            aim, most = clock.allowance(self.state.moves_to_come())
            return self.time_manager.choose(player, board, aim, most)

        if cleanup or self.state.counts_all_alive:
            return in_time(board)
        return self.opponent.courteously(board, in_time)

    def name_of(self, move: AnyMove | None) -> str:
        if move is None:
            return "resign"
        if move == SWAP:
            return "swap-pieces"
        if self.skip_i and move != PASS:
            return f"{_GO_COLUMNS[move[1]]}{move[0] + 1}"
        return self.notation.format_move(move, self.board.size)

    def parse(self, word: str) -> AnyMove:
        if self.skip_i and word != "pass" and word not in SWAPS:
            word = chr(ord("a") + _GO_COLUMNS.index(word[0])) + word[1:]
        return self.notation.parse_move(word, self.board.size)

    def legal_moves(self, colour: str | None = None) -> str:
        side = self.board.turn if colour is None else side_from(colour)
        board = self.position_for(side) if colour or self.allows_swap else self.board
        return " ".join(map(self.name_of, board.legal_moves()))

    def gogui_legal_moves(self) -> str:
        """GoGui searches this text for a cell's name in upper case, and for a pass in lower."""
        return self.legal_moves().upper().replace("PASS", "pass")

    def gogui_board(self) -> str:
        """GoGui has row 1 at the bottom, and reads the top row first."""
        height, width = self.board.shape
        order = range(height)[:: -1 if self.notation.row_name(0, height) == "1" else 1]
        rows = ([self.board[row, col] for col in range(width)] for row in order)
        return "\n".join(
            " ".join("." if side is None else "XO"[side] for side in row) for row in rows
        )

    def final_score(self) -> str:
        if self.board.is_over():
            return result_code(self.board)
        if self.state.resigned is None:
            raise ValueError("cannot score")
        return f"{'BW'[self.state.resigned.opponent]}+R"

    def time_settings(self, main: str, period: str, stones: str) -> None:
        clock = Clock(max(number_from(main), 0), max(number_from(period), 0), count_from(stones))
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
                self.time_settings(main, period if count_from(periods) else "0", "1")
                if self.time_control:
                    self._set_clocks(replace(self.time_control, counts_periods=True))
            case _:
                raise ValueError("syntax error: unknown time system, or wrong number of arguments")

    def time_left(self, colour: str, seconds: str, stones: str = "0") -> None:
        side, left, count = side_from(colour), max(number_from(seconds), 0), count_from(stones)
        if clock := self.clocks[side]:
            clock.left, clock.stones_left = left, min(count, 1) if clock.counts_periods else count
        elif left:
            # Some controllers send 0 in a game with no limit.
            self.clocks[side] = Clock(left, stones_left=count)

    def _set_clocks(self, control: Clock | None) -> None:
        self.time_control = control
        self.clocks = [control and replace(control) for _ in Side]

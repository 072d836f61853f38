"""A GTP engine during one game: its set-up, its clock, and in Go the dead stones at the end."""

import math
from collections.abc import Sequence
from contextlib import suppress

from challenge._core.board.game import Territory
from challenge._core.board.protocol import BaseBoard
from challenge._core.board.sizes import size_numbers, size_text
from challenge._core.types import PASS, AnyMove
from challenge.arena._entries.entry import GtpEntry
from challenge.arena._errors import Forfeit
from challenge.arena._referee.players.dead_stones import capturing_move
from challenge.arena._referee.players.foreign import ForeignPlayer
from challenge.arena._referee.players.gtp_client import GtpClient
from challenge.arena._referee.players.player import PlayerConfig
from challenge.records._record import SWAP, SWAPS

_COLOURS = "black", "white"
_CLOCK_COMMANDS = {"time_settings", "kgs-time_settings", "kata-time_settings"}
_MOST_SECONDS = 2**31 - 1  # GTP's largest integer


class GtpPlayer(ForeignPlayer):
    def __init__(self, entry: GtpEntry, config: PlayerConfig) -> None:
        def filled(text: str) -> str:
            return text.replace("{seed}", str(config.seed)).replace(
                "{size}", size_text(config.size)
            )

        super().__init__(config, [entry.find_program(), *map(filled, entry.command[1:])])
        self._client = GtpClient(self._program)
        self._setup = [filled(line) for line in entry.setup]
        self._colour = _COLOURS[config.side]
        self._moves_known = 0
        self._has_clock = False

    def get_ready(self) -> None:
        game, ask = self._config.game, self._client.ask
        board = self._board_after([])
        rows, cols = board.shape
        numbers = " ".join(map(str, size_numbers(board.size)))
        accepted, answer = ask(f"boardsize {numbers}")
        if not accepted and not ask(f"boardsize {cols} {rows}")[0]:
            raise Forfeit(f"refused size {size_text(board.size)}: {answer}")
        self._require("clear_board")
        # An engine need not know the commands that are only asked. The user's own come last.
        if game.territory:
            ask("kgs-rules chinese")
        if game.conventions.swaps:
            ask(f"param_game allow_swap {self._config.swap:d}")
        for name, value in game.options_of(board).items():
            self._require(f"{name} {value:g}")
        if not any(_CLOCK_COMMANDS.intersection(line.split()[:1]) for line in self._setup):
            self._has_clock = ask(f"time_settings {_whole(self._config.time_limit)} 0 0")[0]
        for command in self._setup:
            self._require(command)
        self._program.start_clock()

    def choose(self, moves: Sequence[AnyMove]) -> AnyMove | None:
        self._catch_up(moves)
        accepted, answer = self._generate("genmove")
        if accepted:
            return self._move_from(answer, moves)
        if self._board_after(moves).legal_moves() == [PASS]:
            return PASS
        raise Forfeit(f"refused to move: {answer}")

    def close(self) -> str:
        self._client.quit()
        return super().close()

    def _require(self, command: str) -> None:
        accepted, answer = self._client.ask(command)
        if not accepted:
            raise Forfeit(f"refused `{command}`: {answer}")

    def _catch_up(self, moves: Sequence[AnyMove]) -> None:
        notation, size = self._config.game.notation, self._config.size
        for ply in range(self._moves_known, len(moves)):
            move = moves[ply]
            if move == SWAP:
                # Engines differ on what a swap does, so set up what it leaves, as HexGui does.
                self._require("clear_board")
                move = moves[0][::-1]
            command = f"play {_COLOURS[ply % 2]} {notation.format_move(move, size)}"
            accepted, answer = self._client.ask(command)
            # Some engines make a forced pass by themselves, and then refuse to hear of it.
            if not accepted and moves[ply] != PASS:
                raise Forfeit(f"called a legal move illegal: `{command}` got {answer!r}")
        self._moves_known = len(moves)

    def _generate(self, command: str) -> tuple[bool, str]:
        if self._has_clock:
            left = _whole(self._config.time_limit - self.seconds())
            self._has_clock = self._client.ask(f"time_left {self._colour} {left} 0")[0]
        self._moves_known += 1
        return self._client.ask(f"{command} {self._colour}")

    def _move_from(self, answer: str, moves: Sequence[AnyMove]) -> AnyMove | None:
        game = self._config.game
        if answer.lower() == "resign":
            return None
        if game.conventions.swaps and answer.lower() in SWAPS:
            return self._swap(answer)
        try:
            move = game.notation.parse_move(answer, self._config.size)
        except ValueError as error:
            raise Forfeit(f"gave a malformed answer: {error}") from None
        if game.conventions.swaps and len(moves) == 1 and move == moves[0]:
            return self._swap(answer)  # Some engines swap by naming the first stone.
        return move

    def _swap(self, answer: str) -> AnyMove:
        """A swap of sides and one of pieces give the same game, seen in a mirror."""
        if not self._config.swap:
            raise Forfeit(
                f"answered {answer!r} to swap, but the contest has no swap rule: turn its own off"
            )
        self._moves_known -= 1
        return SWAP

    def _board_after(self, moves: Sequence[AnyMove]) -> BaseBoard:
        return self._config.board_after(moves)


class GoGtpPlayer(GtpPlayer):
    """Settles dead stones before its pass counts, as a prototype cannot resume after two passes."""

    def __init__(self, entry: GtpEntry, config: PlayerConfig, territory: Territory) -> None:
        super().__init__(entry, config)
        self._territory = territory
        self._may_know_cleanup = True
        self._is_cleaning_up = False
        rows, cols = self._board_after([]).shape
        self._captures_left = 2 * rows * cols  # so that the referee's moves come to an end

    def choose(self, moves: Sequence[AnyMove]) -> AnyMove | None:
        if not self._is_cleaning_up and (move := super().choose(moves)) != PASS:
            return move
        board = self._board_after(moves)
        if self._may_know_cleanup:
            self._go_to(moves)
            accepted, answer = self._generate("kgs-genmove_cleanup")
            self._may_know_cleanup = self._is_cleaning_up = accepted and bool(answer)
            if not accepted:
                self._moves_known -= 1
            elif answer:
                # It had passed, so a move that only superko forbids must not cost it the game.
                move = self._move_from(answer, moves)
                if move is None or move in board.legal_moves():
                    return move
        move = self._capture_for_it(board)
        if move != PASS or self._is_cleaning_up:
            self._go_to(moves)
        return move

    def _capture_for_it(self, board: BaseBoard) -> AnyMove:
        if not self._captures_left:
            return PASS
        dead = self._territory.dead_opposing_stones(board)
        if dead and (words := self._client.ask_for_list("final_status_list dead")) is not None:
            claimed = set()
            for word in words:
                with suppress(ValueError):
                    claimed.add(self._config.game.notation.parse_move(word, self._config.size))
            dead &= claimed
        if not dead:
            return PASS
        self._captures_left -= 1
        return capturing_move(self._territory, board, dead)

    def _go_to(self, moves: Sequence[AnyMove]) -> None:
        """Bring the engine's board to this game, taking back a move of its that did not count."""
        if self._moves_known > len(moves):
            self._moves_known = len(moves)
            if not self._client.ask("undo")[0]:
                self._require("clear_board")
                self._moves_known = 0
        self._catch_up(moves)


def _whole(seconds: float) -> int:
    """Rounded down, but not to 0, which some engines take for no limit."""
    return max(1, min(math.floor(seconds), _MOST_SECONDS))

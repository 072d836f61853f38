"""The referee of one game between two entries. It trusts neither."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from challenge._core.board.game import Game
from challenge._core.board.protocol import BaseBoard
from challenge._core.types import MEGABYTE, AnyMove, IllegalMoveError, Side
from challenge._games import GAMES
from challenge.arena._entries.build_c import build_observer
from challenge.arena._entries.dependencies import Trace, Uses
from challenge.arena._entries.entry import AgentEntry, BrokenEntry, BuiltinEntry, Entry, FileEntry
from challenge.arena._entries.nboard import NboardEntry
from challenge.arena._errors import EntryError, Forfeit, out_of_time
from challenge.arena._referee.players.any_size import AnySizePlayer
from challenge.arena._referee.players.builtin import BuiltinPlayer
from challenge.arena._referee.players.gtp import GoGtpPlayer, GtpPlayer
from challenge.arena._referee.players.hosted import HostedPlayer
from challenge.arena._referee.players.in_process import AgentPlayer
from challenge.arena._referee.players.nboard import NboardPlayer
from challenge.arena._referee.players.player import OUTPUT_BYTES, Player, PlayerConfig
from challenge.arena._referee.players.swapping import SwappingPlayer
from challenge.arena._referee.processes.context import RunContext
from challenge.arena._results.contest import Pairing
from challenge.arena._results.game_result import GameResult
from challenge.records._record import swap_option


class Observed(NamedTuple):
    game: GameResult
    uses: dict[str, Uses]
    """The files that each entry used, by its name."""
    outputs: tuple[str, ...]
    """What each side printed, if that was asked for."""


@dataclass(frozen=True)
class GameTask:
    """All that it takes to play one game, here or on another machine."""

    game: str
    pairing: Pairing
    entries: tuple[Entry, Entry]
    seeds: tuple[int, int]
    opening: tuple[AnyMove, ...]
    time_limit: float
    storage: int
    memory: int
    tick_rate: float = 1.0
    keeps_output: bool = False
    swap: bool = False

    def config(self, side: Side, context: RunContext, trace: Trace | None = None) -> PlayerConfig:
        seat = GAMES[self.game], self.pairing.size, side, self.seeds[side]
        limits = self.time_limit, self.storage, self.memory
        variables = trace.variables if trace else {}
        output_bytes = MEGABYTE if self.keeps_output else OUTPUT_BYTES
        return PlayerConfig(
            *seat, *limits, context, variables, self.tick_rate, output_bytes, swap=self.swap
        )


def new_player(entry: Entry, config: PlayerConfig) -> Player:
    territory = config.game.territory
    if isinstance(entry, BrokenEntry):
        raise EntryError(entry.reason)
    if isinstance(entry, AgentEntry):
        return AgentPlayer(entry.agent, config)
    if isinstance(entry, BuiltinEntry):
        if entry.level or not config.game.prototype_takes(config.size):
            return AnySizePlayer(entry, config)
        return (SwappingPlayer if config.swap else BuiltinPlayer)(entry, config)
    if isinstance(entry, FileEntry):
        return HostedPlayer(entry, config)
    if isinstance(entry, NboardEntry):
        return NboardPlayer(entry, config)
    return GoGtpPlayer(entry, config, territory) if territory else GtpPlayer(entry, config)


@dataclass(frozen=True)
class _Defeat:
    """An end that the board does not show."""

    loser: Side
    forfeit: str | None  # None if it resigned


def smoke_test(task: GameTask, side: Side, context: RunContext) -> None:
    """Build and start one entry, so that what cannot play is known before any game."""
    player = new_player(task.entries[side], task.config(side, context))
    try:
        try:
            player.get_ready()
        finally:
            output = player.close().strip()
    except Forfeit as forfeit:
        name = (task.pairing.first, task.pairing.second)[side]
        details = f"\n{output}" if output else ""
        raise EntryError(f"{name} cannot play {task.game}: it {forfeit}{details}") from None


def play_observed(task: GameTask, context: RunContext, observe: bool) -> Observed:
    """A game, and if asked, the files that each of its entries used."""
    with ExitStack() as stack:
        traces = {}
        for side, entry in zip(Side, task.entries, strict=True):
            if observe and not isinstance(entry, BuiltinEntry | AgentEntry):
                is_32_bit = isinstance(entry, FileEntry) and entry.is_32_bit
                folder = Path(stack.enter_context(TemporaryDirectory(prefix="challenge-")))
                traces[side] = Trace(entry, folder, context.built(build_observer, is_32_bit))
        game, outputs = _play(task, context, traces)
        uses = {game.players[side]: trace.uses() for side, trace in traces.items()}
        return Observed(game, uses, outputs if task.keeps_output else ())


def _play(
    task: GameTask, context: RunContext, traces: dict[Side, Trace]
) -> tuple[GameResult, tuple[str, ...]]:
    game, pairing = GAMES[task.game], task.pairing
    board = game.board_after(pairing.size, task.opening, **swap_option(task.swap))
    with ExitStack() as stack:
        players = []
        for side in Side:
            players.append(
                new_player(task.entries[side], task.config(side, context, traces.get(side)))
            )
            stack.callback(players[side].close)
        defeat = next(_forfeits(players, lambda player: player.get_ready()), None)
        seconds = 0.0, 0.0
        if defeat is None:
            defeat = _play_out(game, board, players, task.time_limit, context)
            # Child processes are found only now and then, so their use may come to light this late.
            for late in _forfeits(players, lambda player: player.check_limits()):
                defeat = defeat or late
            seconds = players[0].seconds(), players[1].seconds()
        outputs = tuple(player.close() for player in players)
    result = GameResult(
        size=pairing.size,
        first=pairing.first,
        second=pairing.second,
        moves=tuple(board.moves),
        winner=defeat.loser.opponent if defeat else board.winner(),
        seconds=seconds,
        scores=game.scores(board, seconds, defeat.loser if defeat else None),
        forfeit=defeat.forfeit if defeat else None,
        resigned=defeat is not None and defeat.forfeit is None,
        output=outputs[defeat.loser][-OUTPUT_BYTES:] if defeat and defeat.forfeit else "",
        number=pairing.number,
        round=pairing.round,
        seeds=task.seeds,
        opening_plies=len(task.opening),
    )
    return result, outputs


def _forfeits(players: list[Player], step: Callable[[Player], None]) -> Iterator[_Defeat]:
    for side in Side:
        try:
            step(players[side])
        except Forfeit as forfeit:
            yield _Defeat(side, str(forfeit))


def _play_out(
    game: Game, board: BaseBoard, players: list[Player], time_limit: float, context: RunContext
) -> _Defeat | None:
    moves = board.moves
    first, second = players
    while not board.is_over():
        context.check_cancelled()
        side = board.turn
        try:
            move = players[side].choose(moves)
            if players[side].seconds() > time_limit:
                raise out_of_time(time_limit)
            if move is None:
                return _Defeat(side, None)
            game.push(board, move)
        except IllegalMoveError as error:
            return _Defeat(side, f"made an illegal move: {error}")
        except Forfeit as forfeit:
            return _Defeat(side, str(forfeit))
        moves.append(move)
        if isinstance(first, HostedPlayer) and isinstance(second, HostedPlayer):
            first.relay_with(second, board, moves)
    return None

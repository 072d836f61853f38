"""A contest's games as game records, with the players' names and the results."""

from collections.abc import Iterator
from contextlib import contextmanager

from challenge._core.board.game import Game
from challenge._core.board.protocol import BaseBoard
from challenge._games import GAMES
from challenge.arena._results.game_result import GameResult
from challenge.arena._results.tournament_result import TournamentResult
from challenge.records._header import Header, lead_code


@contextmanager
def replaying(played: GameResult) -> Iterator[None]:
    """Loading results does not play their moves, so a bad one only comes to light here."""
    try:
        yield
    except (ValueError, TypeError) as error:
        raise ValueError(f"game {played.number} of the results is damaged: {error}") from None


def board_of(result: TournamentResult, played: GameResult, moves: int | None) -> BaseBoard:
    """After this many moves, or after all."""
    with replaying(played):
        return result._contest.board_after(played.size, played.moves[:moves])


def header_of(result: TournamentResult, played: GameResult, board: BaseBoard) -> Header:
    """It has a result if the board has all the game's moves."""
    game, is_whole = GAMES[result.game], len(board.moves) == len(played.moves)
    return Header(
        played.players,
        _result(game, played, board) if is_whole else "",
        date=result.started[:10],
        event=f"{game.title} tournament, round {played.round}, game {played.number}",
        comments={len(played.moves): verdict(played)} if is_whole and played.forfeit else {},
    )


def verdict(played: GameResult) -> str:
    if played.winner is None:
        return "A draw."
    text, loser = f"{played.players[played.winner]} wins.", played.players[played.winner.opponent]
    if played.forfeit:
        return f"{text} {loser} forfeits: {played.forfeit}"
    return f"{text} {loser} resigned." if played.resigned else text


def _result(game: Game, played: GameResult, board: BaseBoard) -> str:
    """As SGF writes it. It is the referee's, for whom no stone in Go is dead."""
    if played.winner is None:
        return "0"
    colour = "BW"[played.winner]
    if played.forfeit:
        return f"{colour}+{'T' if played.forfeit.startswith('ran out of time') else 'F'}"
    if played.resigned:
        return f"{colour}+R"
    count = game.count(board)
    return lead_code(count[0] - count[1]) if count else f"{colour}+"

"""The table of formats, and how a file's content tells which one it is in."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from challenge._core.board.protocol import BaseBoard
from challenge._games import GAMES
from challenge.records import (
    _columns,
    _connectx,
    _diagram,
    _ggf,
    _gib,
    _hex_moves,
    _hex_positions,
    _links,
    _ngf,
    _pgn,
    _quest,
    _transcript,
    _uci,
    _wthor,
)
from challenge.records._header import Header
from challenge.records._record import Record
from challenge.records._sgf import reader as sgf_reader
from challenge.records._sgf import syntax as sgf_syntax
from challenge.records._sgf import writer as sgf_writer
from challenge.records._source import Source


@dataclass(frozen=True)
class Format:
    name: str
    game: str | None
    """None if it can hold any."""
    recognises: Callable[[Source], bool]
    read: Callable[[Source], Iterator[Record | ValueError]]
    write: Callable[[BaseBoard, Header], str] | None = None
    suffix: str | None = None

    def holds(self, game: str) -> bool:
        return self.game in (None, game)


# The first that knows the content has it. So a format comes before any that it could quote.
TABLE = (
    Format("wthor", "othello", _wthor.recognises, _wthor.read),
    Format("quest", "othello", _quest.recognises, _quest.read),
    Format("connectx", "connect4", _connectx.recognises, _connectx.read),
    Format("ggf", "othello", _ggf.recognises, _ggf.read, _ggf.write, ".ggf"),
    Format("sgf", None, sgf_syntax.recognises, sgf_reader.read, sgf_writer.write, ".sgf"),
    Format("gib", "go", _gib.recognises, _gib.read),
    Format("ngf", "go", _ngf.recognises, _ngf.read),
    Format("pgn", "othello", _pgn.recognises, _pgn.read),
    Format("link", "hex", _links.recognises, _links.read, _links.write),
    Format("positions", "hex", _hex_positions.recognises, _hex_positions.read),
    Format("uci", "connect4", _uci.recognises, _uci.read),
    Format("diagram", "othello", _diagram.recognises, _diagram.read),
    Format(
        "transcript",
        "othello",
        _transcript.recognises,
        _transcript.read,
        _transcript.write_transcript,
        ".txt",
    ),
    Format("transcript", "connect4", _columns.recognises, _columns.read, _columns.write, ".txt"),
    Format("transcript", "hex", _hex_moves.recognises, _hex_moves.read),
    Format("obf", "othello", lambda source: False, _transcript.read, _transcript.write_obf, ".obf"),
)
NAMES = sorted({each.name for each in TABLE})
LISTS = [each for each in TABLE if each.name == "transcript"]
"""Bare lists of moves have no signature, so one file may fit several games."""


def choose(source: Source, name: str | None = None) -> Format:
    """The format of this content, among those with this name."""
    if name is not None and name not in NAMES:
        raise ValueError(f"the format must be one of {', '.join(NAMES)}, not {name!r:.40}")
    named = [each for each in TABLE if name in (None, each.name)]
    if len(named) == 1:
        return named[0]
    if signed := next(
        (each for each in named if each not in LISTS and each.recognises(source)), None
    ):
        return signed
    if given := next(
        (each for each in LISTS if source.game and each.holds(source.game.name)), None
    ):
        return given
    fitting = [each for each in LISTS if each.recognises(source)]
    if len(fitting) > 1:
        games = [GAMES[str(each.game)] for each in fitting]
        raise ValueError(
            f"its moves fit {' and '.join(game.title for game in games)}: "
            f"{how_to_choose(*(game.name for game in games))}"
        )
    # Othello's reader also takes positions, and says what it does not understand.
    return (fitting or LISTS)[0]


def how_to_choose(*games: str) -> str:
    return f"say so with {' or '.join(f'--game {game}' for game in games)} (in Python, game=)"

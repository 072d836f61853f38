"""Positions of one game, from a record or from that game's own kind of file."""

from challenge._core.board import BaseBoard
from challenge._core.game import Game
from challenge.records import _ggf, _sgf
from challenge.records._files import RecordFile, errors_from
from challenge.records._record import game_of
from challenge.records._text import StrPath, decode, read_bytes, source_name


def load_positions(path: StrPath, game: Game) -> list[BaseBoard]:
    data = read_bytes(path)
    with errors_from(source_name(path)):
        text = decode(data, _sgf.declared_encodings(data))
        if game.read_positions and not (_sgf.recognises(text) or _ggf.recognises(text)):
            boards = [board for _, board in game.read_positions(text)]
            if not boards:
                raise ValueError("there is no position in it")
            return boards
    file = RecordFile(path, data)
    boards = [file.replay(index) for index in range(len(file.records))]
    for other in map(game_of, boards):
        if other is not game:
            raise ValueError(f"{file.name} holds {other.name.title()}, not {game.name.title()}")
    return boards

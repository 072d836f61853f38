"""`challenge show DIR`: draw the games of a contest, or write them as records."""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import TYPE_CHECKING

from challenge._cli._output import refuse_to_overwrite
from challenge._core.board.protocol import BaseBoard
from challenge._core.board.sizes import size_label
from challenge._core.messages import errors_from, printable
from challenge._games import GAMES
from challenge.records._files import file_text
from challenge.records._text import write_text

if TYPE_CHECKING:
    from challenge.arena import GameResult, TournamentResult

_RESULTS_KEY = re.compile(r'"(?:standings|contest)"\s*:')


def is_contest(file: str) -> bool:
    """Whether it is a folder, or the output of `tournament --json`. A pipe is not looked into."""
    path = Path(file)
    try:
        if path.suffix.lower() == ".json" and path.is_file():
            with path.open("rb") as stream:
                head = stream.read(1000)
            return bool(_RESULTS_KEY.search(head.decode(json.detect_encoding(head), "ignore")))
        return file not in ("", "-") and path.is_dir()
    except OSError:
        return False


def show_contest(file: str, out: str, format: str, number: int | None, move: int | None) -> int:
    # Imported here, so that records are shown without the arena.
    from challenge._review.course import Course
    from challenge._review.page import page
    from challenge.arena import load
    from challenge.arena._report.game_records import board_of, header_of
    from challenge.arena._results.folder import data_files

    result = load(file)
    refuse_to_overwrite(out, data_files(Path(file)))
    games = [game for game in result.games if number in (None, game.number)]
    if not games:
        raise ValueError(f"{file} has no game {'yet' if number is None else number}")
    if format == "svg" and len(games) > 1:
        raise ValueError(f"{file} has {len(games)} games and SVG shows one: choose it with --game")
    records = []
    for game in games:
        if move is not None and not 0 <= move <= len(game.moves):
            raise ValueError(
                f"--move must be from 0 to {len(game.moves)} for game {game.number} of {file}"
            )
        with errors_from(file):
            board = board_of(result, game, move)
        records.append((board, header_of(result, game, board)))
    if format == "text":
        parts = zip(games, records, strict=True)
        text = "\n".join(_text(result, game, board, said.result) for game, (board, said) in parts)
    elif format == "svg":
        text = records[0][0]._repr_svg_() + "\n"
    elif format == "html":
        pairs = zip(games, records, strict=True)
        text = page([Course(game.number, [board], said) for game, (board, said) in pairs])
    else:
        with errors_from(file if out == "-" else out):
            text = file_text(records, format)
    write_text(out, text)
    return 0


def _text(result: TournamentResult, game: GameResult, board: BaseBoard, code: str) -> str:
    from challenge.arena._report.game_records import verdict

    title = (
        f"Game {game.number}: {GAMES[result.game].title} {size_label(game.size)}, "
        f"{game.first} against {game.second}, after move {len(board.moves)} of {len(game.moves)}"
    )
    end = f"{code}: {verdict(game)}" if code else f"{game.players[board.turn]} to move."
    return f"{printable(title)}\n{board}\n{printable(end)}\n"

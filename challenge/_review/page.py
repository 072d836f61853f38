"""Games as one HTML file, with their reviews or without. The replay is the report's."""

from collections.abc import Iterator, Sequence
from importlib.resources import files
from typing import Any

from challenge._core.analysis.drawing import score_text, value_text
from challenge._core.board.protocol import BaseBoard
from challenge._core.messages import printable
from challenge._core.types import Line, Side
from challenge._review.course import Course
from challenge._review.verdict import Position, Review, Verdict
from challenge._review.wording import SHOWN_PLIES, play_text, summary_text, verdict_text
from challenge.arena._report.document import html_document
from challenge.arena._report.ending import ending
from challenge.arena._report.replay import board_data, compact_json, game_data, pack, play_through
from challenge.records._outcome import describe

_OWNER_STEPS = 4
"""From nobody's point to a sure one. In the page a point is a digit: 0 is White's, 8 Black's."""


def page(games: Sequence[Course | Review]) -> str:
    courses = [each.course if isinstance(each, Review) else each for each in games]
    listed = [
        {"number": course.number, "title": course.title, "pack": pack(compact_json(_game(each)))}
        for course, each in zip(courses, games, strict=True)
    ]
    return html_document(
        title=courses[0].title if len(courses) == 1 else f"{len(courses)} games",
        body=_asset("page.html"),
        data=listed,
        style=_asset("page.css"),
        script=_asset("graph.js") + _asset("page.js"),
    )


def _asset(name: str) -> str:
    return (files("challenge._review") / name).read_text("utf-8")


def _game(game: Course | Review) -> dict[str, Any]:
    course = game.course if isinstance(game, Review) else game
    header, options = course.header, course.game.options_of(course.board)
    facts = [header.event, header.date, f"komi {options['komi']:g}" if "komi" in options else ""]
    return {
        "game": game_data(course.game),
        "board": board_data(course.game, course.board.size),
        "facts": ", ".join(filter(None, map(printable, facts))),
        "comments": dict(header.comments),
        "course": _replay(course),
        "review": _review(game) if isinstance(game, Review) else None,
    }


def _replay(course: Course) -> dict[str, Any]:
    first, *later = (play_through(part.root(), part.moves, force=True) for part in course.parts)
    set_ups = []
    for part in later:
        set_ups.append({"after": len(first["moves"]), "start": part["start"], "turn": part["turn"]})
        first["moves"] += part["moves"]
    # The report counts Go by our referee's rules, for which no stone is dead.
    shown = None if course.game.territory else ending(course.game, course.board)
    end = {"text": describe(course.board, course.header), "marks": shown["marks"] if shown else []}
    return first | {"setUps": set_ups, "ending": end}


def _review(review: Review) -> dict[str, Any]:
    course = review.course
    verdicts, start = [*review.verdicts, None], next(review.positions())
    values = [
        (start.turn, start.value),
        *((each.side, each.played.value) for each in review.verdicts),
    ]
    return {
        "sides": [[course.player(side), summary_text(review, side)] for side in Side],
        "values": [round(-value if side else value, 3) for side, value in values],
        "positions": [
            _position(course, *each)
            for each in zip(_boards(course), review.positions(), verdicts, strict=True)
        ],
    }


def _boards(course: Course) -> Iterator[BaseBoard]:
    """Those of Review.positions."""
    for part in course.parts:
        for board, move in course.positions(part):
            if move is not None or part is course.board:
                yield board


def _position(
    course: Course, board: BaseBoard, position: Position, verdict: Verdict | None
) -> dict[str, Any]:
    moves = [line.move for line in position.lines]
    move = verdict and {
        "name": course.name_of(verdict.played.move),
        "text": verdict_text(course, verdict),
        "grade": verdict.grade,
        "loss": f"−{verdict.loss:.2f}" if verdict.loss else f"score −{verdict.score_loss:g}",
        "line": moves.index(verdict.played.move) if verdict.best else None,
    }
    return {
        "turn": position.turn,
        "lines": [_line(course, board, line, position) for line in position.lines],
        "owners": _owners(board, position),
        "move": move,
    }


def _line(course: Course, board: BaseBoard, line: Line, position: Position) -> dict[str, Any]:
    changes = play_through(board.copy(), line.pv[:SHOWN_PLIES], force=True)["moves"]
    return {
        "name": course.name_of(line.move),
        "value": value_text(line),
        "score": score_text(line),
        "loss": round(position.value - line.value, 3),
        "play": play_text(course, line),
        "cells": [change[0] for change in changes],
    }


def _owners(board: BaseBoard, position: Position) -> str:
    """A stone that is likely to live needs no mark, and so is given as nobody's."""
    return "".join(
        str(_OWNER_STEPS + round(share * _OWNER_STEPS) * (board[row, col] != int(share < 0)))
        for row, shares in enumerate(position.ownership or ())
        for col, share in enumerate(shares)
    )

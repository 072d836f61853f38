"""`challenge review`: the engine's verdict on each move of a record."""

from __future__ import annotations

import argparse
import math
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from challenge._cli._options import add_swap
from challenge._cli._selection import add_selection, selected
from challenge._cli._show_contest import is_contest
from challenge._core.messages import errors_from
from challenge.records._files import dumps
from challenge.records._text import write_text

if TYPE_CHECKING:
    from challenge._review.course import Course
    from challenge._review.verdict import Review

HELP = "find the mistakes in a game record"
_BY_SUFFIX = {".html": "html", ".htm": "html", ".sgf": "sgf"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.description = "Go through the games of a record, and print each side's worst moves."
    add = parser.add_argument
    add("file", metavar="FILE", help="a record, - for stdin, a link, or moves")
    add_selection(parser)
    add_swap(parser)
    effort = parser.add_mutually_exclusive_group()
    effort.add_argument("--nodes", type=int, metavar="N", help="for each search")
    effort.add_argument("--seconds", type=float, help="CPU time for each search")
    add("--jobs", type=int, metavar="N", help="searches at once (default: one for each core)")
    add("--json", action="store_true", help="print one JSON object for each move")
    add("-o", "--out", metavar="FILE", help="also write an .html page, or an annotated .sgf")


def run(arguments: argparse.Namespace) -> int:
    # Imported here, so that the other commands start without the arena.
    from challenge._cli._tables import progress_bar
    from challenge._core.threads import usable_cores
    from challenge._review.page import page
    from challenge._review.reviewer import review
    from challenge._review.sgf import annotated
    from challenge._review.wording import json_lines, review_text

    for option in ("nodes", "seconds", "jobs"):
        value = getattr(arguments, option)
        if value is not None and not 0 < value < math.inf:
            raise ValueError(f"--{option} must be above 0, not {value}")
    format = None if arguments.out is None else _format_of(arguments.out)
    courses, count = _courses(arguments, as_sgf=format == "sgf")
    labels = [f"Game {course.number} of {count}" * (count > 1) for course in courses]

    def reviewed(course: Course, label: str) -> Review:
        with progress_bar(label or "Reviewing") as progress:
            return review(
                course,
                nodes=arguments.nodes,
                seconds=arguments.seconds,
                jobs=arguments.jobs or usable_cores(),
                progress=progress,
            )

    reviews: Iterable[Review] = map(reviewed, courses, labels)
    if format:
        # Before anything is printed, so that a closed pipe does not cost the file.
        reviews = kept = list(reviews)
        text = page(kept) if format == "html" else "".join(map(annotated, kept))
        write_text(arguments.out, text)
    for index, (found, label) in enumerate(zip(reviews, labels, strict=True)):
        lead = "\n" * (index > 0) + (label and f"{label}: ")
        write_text("-", json_lines(found) if arguments.json else lead + review_text(found))
        sys.stdout.flush()
    return 0


def _format_of(out: str) -> str:
    """What can be known to fail is refused now, and not after minutes of searching."""
    path = Path(out)
    if path.suffix.lower() not in _BY_SUFFIX:
        raise ValueError(f"{out}: a review is written as .html or .sgf; --json prints JSON")
    if not path.parent.is_dir():
        raise ValueError(f"{out}: there is no folder {path.parent}")
    if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
        raise ValueError(f"{out}: cannot write a file there")
    return _BY_SUFFIX[path.suffix.lower()]


def _courses(arguments: argparse.Namespace, *, as_sgf: bool) -> tuple[list[Course], int]:
    """The games to review, and how many the file has."""
    from challenge._review.course import Course
    from challenge._review.sgf import course_of_sgf

    if is_contest(arguments.file):
        raise ValueError(
            f"{arguments.file} is no record: `challenge show` writes a contest's games as one"
        )
    courses = []
    with selected(arguments, swap=arguments.swap) as selection:
        for entry, board, header, _ in selection:
            with errors_from(selection.name + f": game {entry.number}" * entry.is_one_of_several):
                entry.record.game.check_playable(board)
                if as_sgf and not entry.record.sgf:
                    courses.append(course_of_sgf(entry.number, dumps(board, "sgf", header)))
                else:
                    courses.append(Course.of_record(entry.number, entry.record))
    return courses, selection.count

"""A review in words and as JSON. The terminal, SGF and the page say the same things."""

import json
from collections import Counter
from collections.abc import Iterator

from challenge._core.analysis.drawing import score_text, value_text
from challenge._core.types import Line, Side
from challenge._review.course import Course
from challenge._review.verdict import GRADES, Review, Verdict

SHOWN_PLIES = 8
_WORST_SHOWN = 5
_JSON_FORMAT = 1


def worth_text(line: Line) -> str:
    score = score_text(line)
    is_draw = line.exact and not line.value
    return f"{value_text(line)} ({score})" if score and not is_draw else value_text(line)


def play_text(course: Course, line: Line) -> str:
    return " ".join(map(course.name_of, line.pv[:SHOWN_PLIES]))


def verdict_text(course: Course, verdict: Verdict) -> str:
    played, best = verdict.played, verdict.best
    text = f"{course.game.side_label(verdict.side)} {course.name_of(played.move)}: "
    if best is None:
        return f"{text}{worth_text(played)}."
    if best.move == played.move:
        return f"{text}{worth_text(played)}, the best found."
    better = f"{course.name_of(best.move)}: {worth_text(best)}."
    if grade := verdict.grade:
        article = "an" if grade[0] == "i" else "a"
        return f"{text}{worth_text(played)}, {article} {grade}. Better was {better}"
    return f"{text}{worth_text(played)}. The engine prefers {better}"


def summary_text(review: Review, side: Side) -> str:
    judged, counts = review.judged(side), Counter(each.grade for each in review.faults(side))
    if not judged:
        return "no moves"
    faults = ", ".join(_count(counts[grade], grade) for grade in GRADES if counts[grade])
    loss = sum(each.loss for each in judged) / len(judged)
    return f"{faults or 'no mistakes'} in {_count(len(judged), 'move')}; mean loss {loss:.2f}"


def _count(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number} {noun.replace('cy', 'cie')}s"


def review_text(review: Review) -> str:
    """Each side's worst moves, and what was better."""
    course, paragraphs = review.course, [review.course.title]
    for side in Side:
        lines = [f"{course.player(side)}: {summary_text(review, side)}"]
        if worst := review.faults(side)[:_WORST_SHOWN]:
            heads = ["Move", "Played", "Value", "Loss", "Better", "Value", "Line"]
            lines += _table([heads, *(_row(course, each) for each in worst)])
        paragraphs.append("\n".join(lines))
    return "\n\n".join(paragraphs) + "\n"


def _row(course: Course, verdict: Verdict) -> list[str]:
    played, best = verdict.played, verdict.best
    assert best
    return [
        *(str(verdict.ply), course.name_of(played.move), worth_text(played), f"{verdict.loss:.2f}"),
        *(course.name_of(best.move), worth_text(best), play_text(course, best)),
    ]


def _table(rows: list[list[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for number, *cells in rows:
        padded = map(str.ljust, cells, widths[1:])
        yield "  ".join(["", number.rjust(widths[0]), *padded]).rstrip()


def json_lines(review: Review) -> str:
    """An object for each move."""
    return "".join(json.dumps(_fields(review.course, each)) + "\n" for each in review.verdicts)


def _fields(course: Course, verdict: Verdict) -> dict[str, object]:
    played, best = verdict.played, verdict.best
    return {
        "format": _JSON_FORMAT,
        "game": course.game.name,
        "number": course.number,
        "ply": verdict.ply,
        "turn": verdict.side.name.lower(),
        "move": played.move,
        "value": played.value,
        "score": played.score,
        "exact": played.exact,
        "best": best and best.move,
        "best_value": best and best.value,
        "best_score": best and best.score,
        "best_exact": best and best.exact,
        "line": best and best.pv,
        "grade": verdict.grade,
    }

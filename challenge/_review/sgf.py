"""A review as SGF FF[4]: the record's own game tree, with comments, annotations and variations."""

import io
from dataclasses import replace

from challenge._core.types import PASS, Side
from challenge._review.course import Course
from challenge._review.verdict import Review, Verdict
from challenge._review.wording import SHOWN_PLIES, summary_text, verdict_text, worth_text
from challenge.records._reading import entries
from challenge.records._sgf.syntax import check_marks
from challenge.records._sgf.tree import Node, append_comment, format_tree, parse, simple_text
from challenge.records._sgf.writer import move_node
from challenge.records._source import Source

_ANNOTATIONS = {"blunder": ("BM", "2"), "mistake": ("BM", "1"), "inaccuracy": ("DO", "")}
_ANY_ANNOTATION = {"BM", "DO", "IT", "TE"}
"""A node may have only one."""
_SET_UP = {"AB", "AW", "AE", "PL"}


def course_of_sgf(number: int, converted: str) -> Course:
    """The game of another format, as read from its SGF, so that its moves have nodes."""
    (entry,) = entries(Source(io.BytesIO(converted.encode()), "its SGF"), "sgf")
    if isinstance(entry, ValueError):
        raise entry
    return Course.of_record(number, entry.record)


def annotated(review: Review) -> str:
    course, tree = review.course, parse(review.course.sgf)
    line = tree.main_line()
    line[0]["CA"] = ["UTF-8"]
    for side in Side:
        append_comment(line[0], f"{course.game.side_label(side)}: {summary_text(review, side)}.")
    places = [(index, tag) for index, node in enumerate(line) for tag in _move_tags(node)]
    for verdict in review.verdicts:
        if verdict.ply not in course.written:
            continue
        index, tag = places[course.written[verdict.ply] - 1]
        node = line[index]
        append_comment(node, verdict_text(course, verdict))
        if not verdict.grade or len(_move_tags(node)) > 1:
            continue
        if _ANY_ANNOTATION.isdisjoint(node):
            name, value = _ANNOTATIONS[verdict.grade]
            node[name] = [value]
        # Otherwise no node has the position from which the better line starts.
        if index and _SET_UP.isdisjoint(node):
            tree.add_variation(index - 1, _better_line(course, verdict, tag, node[tag][0]))
    text = format_tree(tree)
    check_marks(text)
    return text


def _move_tags(node: Node) -> list[str]:
    return [
        tag
        for tag, values in node.items()
        if tag in ("B", "W") and simple_text(values[0]).lower() not in ("resign", "forfeit")
    ]


def _better_line(course: Course, verdict: Verdict, tag: str, played: str) -> list[Node]:
    """In the record's dialect: Little Golem has W for the first side, and cells as two letters."""
    assert verdict.best
    game, first = course.game, "BW".index(tag)
    if len(played) == 2 and played.isalpha() and max(course.board.shape) <= 26:
        game = replace(game, conventions=replace(game.conventions, sgf_letters=True))
    nodes = [
        move_node(game, course.board.size, Side(ply % 2), move)
        for ply, move in enumerate(verdict.best.pv[:SHOWN_PLIES], first)
        if move != PASS or game.conventions.passes != "forced"
    ]
    append_comment(nodes[0], f"The engine's choice: {worth_text(verdict.best)}.")
    return nodes

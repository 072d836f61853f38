"""Othello in chess's Portable Game Notation, as Edax and PlayOK write it: tags, then a transcript.

Edax's FEN has the rows from 8 to 1, with p for Black and P for White.
"""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from challenge._core.messages import errors_from, excerpt
from challenge.records._faults import attempt
from challenge.records._header import Header, add_comment, iso_date, score_code
from challenge.records._record import Record, has_moves
from challenge.records._source import Source
from challenge.records._table import Row, check_title
from challenge.records._text import below_title
from challenge.records._transcript import MOVE, read_rows

_TAG = re.compile(r'\[(\w+)\s+"(.*)"\s*\]')
_TAG_LINE = re.compile(rf"(?m)^[ \t]*{_TAG.pattern}[ \t]*$")
# The tags for who played, when and how well. Any other may change the game by its name or value.
_HARMLESS_TAG = re.compile(
    "black|white|event|site|date|time|utc|round|result|annotator|opening|variation|eco|term|source"
)
_RULE_TAG = re.compile("position|board|size|variant|komi|handicap|type|rule|moves|setup")
_RULE_VALUE = re.compile(
    r"\b(?:anti|mis[eè]re|(?:[a-h][1-8] ?){2,}\b|[0-9]+ ?[x×] ?[0-9]+\b)|[-.*xo]{16}"
)
_USUAL_VALUE = re.compile("|othello|reversi|standard|normal|8x8|0")
# A comment, a bracket of a variation but not of a score, the rest of a line, or an annotation.
_ASIDE = re.compile(
    r"\{([^}]*)(\}?)|\([0-9]+-[0-9]+\)|((?:[#%]|//|^;|; ).*)|((?<!\S)[0-9]+\)|[()])"
    r"|\$[0-9]+|[!?]+|1/2-1/2|½-½",
    re.MULTILINE,
)


@dataclass
class _Section:
    """Tags, and the text below them."""

    number: int
    tags: dict[str, str] = field(default_factory=dict)
    lines: list[str] = field(default_factory=list)
    first_line: int = 0


def recognises(source: Source) -> bool:
    return bool(_TAG_LINE.search(source.head))


def read(source: Source) -> Iterator[Record | ValueError]:
    checked = set()  # A check reads the file's start again.
    for index, section in enumerate(_sections(source)):
        records = attempt("", _records, section)
        for record in [records] if isinstance(records, ValueError) else records:
            if not index and isinstance(record, Record) and record.size not in checked:
                check_title(source, record.size)
                checked.add(record.size)
            yield record


def _sections(source: Source) -> Iterator[_Section]:
    section, in_comment = None, False
    for number, line in below_title(source, has_moves):
        text = line.strip()
        tag = _TAG.fullmatch(text)
        # A comment may quote a tag, but one that is left open must not take the next game.
        if tag and in_comment and tag[1] != "Event":
            tag = None
        if tag and section and (section.lines or (tag[1] == "Event" and "Event" in section.tags)):
            yield section
            section, in_comment = None, False
        section = section or _Section(number)
        if tag:
            section.tags[tag[1]] = re.sub(r'\\(["\\])', r"\1", tag[2])
        elif text or section.lines:
            section.first_line = section.first_line or number
            section.lines.append(text)
            in_comment = (in_comment and "}" not in text) or text.rfind("{") > text.rfind("}")
    if section:
        yield section


def _records(section: _Section) -> list[Record | ValueError]:
    """Below a blank line, further games may follow that have no tags."""
    tags = {name.lower(): value.strip() for name, value in section.tags.items() if value != "?"}
    with errors_from(f"line {section.number}"):
        for name, value in section.tags.items():
            if _changes_game(name.lower(), value.lower(), has_fen="fen" in tags):
                raise ValueError(f"a game with a {excerpt(name)} tag cannot be read")
        start = _obf(tags["fen"]) if "fen" in tags else ""
        text, comments = _without_asides("\n".join(section.lines))
    header = Header(
        (tags.get("black", ""), tags.get("white", "")),
        score_code(tags.get("result", "")),
        date=iso_date(tags.get("date", "")),
        event=tags.get("event", ""),
    )
    numbered = enumerate(map(str.strip, text.split("\n")), section.first_line)
    rows = itertools.dropwhile(lambda row: not row.text, itertools.starmap(Row, numbered))
    opening = []
    if start:
        # On one line, as a further line that begins like a game would be taken for one.
        moves = " ".join(row.text for row in itertools.takewhile(lambda row: row.text, rows))
        opening = [Row(section.number, f"{start} | {moves}".strip()), Row(0, "")]
    records = [*read_rows(itertools.chain(opening, rows))]
    if not records and section.tags and section.lines:
        records = [*read_rows([Row(section.number, "8x8")])]
    if records and isinstance(first := records[0], Record):
        first.header, last = header, first.move_count
        for number, comment in comments:
            add_comment(first.comments, min(number, last), comment)
    return records


def _without_asides(text: str) -> tuple[str, list[tuple[int, str]]]:
    """The main line, on the same lines, and each comment with the number of moves before it."""
    pieces, comments = [], []
    depth = moves = end = 0
    for aside in _ASIDE.finditer(text):
        before, end = text[end : aside.start()], aside.end()
        if not depth:
            moves += len(re.findall(MOVE, before, re.IGNORECASE))
            pieces.append(before + " ")
        if aside[1] is not None and not aside[2]:
            raise ValueError("a comment has no closing }")
        if aside[1] and not depth:
            comments.append((moves, aside[1]))
        depth += (aside[4] == "(") - (aside[4] == ")")
        if depth < 0:
            raise ValueError("a ) closes no variation")
        # A line that held only an aside is not a blank one, which would end the game.
        hidden = aside[0] + before * bool(depth or aside[4] == ")")
        pieces.append("*" + "\n*" * hidden.count("\n") + " ")
    if depth:
        raise ValueError("a variation has no closing )")
    return "".join([*pieces, text[end:]]), comments


def _changes_game(name: str, value: str, *, has_fen: bool) -> bool:
    if _HARMLESS_TAG.match(name) or _USUAL_VALUE.fullmatch(value):
        return False
    if has_fen and name in ("fen", "setup"):
        return False
    return bool(_RULE_TAG.search(name) or _RULE_VALUE.search(value))


def _obf(fen: str) -> str:
    match = re.fullmatch(r"((?:[pP1-8]{1,8}/){7}[pP1-8]{1,8}) +([bw])(?: .*)?", fen)
    rows = re.sub("[1-8]", lambda at: "-" * int(at[0]), match[1]).split("/") if match else []
    if not match or any(len(row) != 8 for row in rows):
        raise ValueError(f"the FEN {excerpt(fen)!r} is not 8 rows of 8 squares and b or w")
    return f"{''.join(reversed(rows))} {match[2]}".translate(str.maketrans("pPbw", "XOXO"))

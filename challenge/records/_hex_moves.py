"""Hex as a plain list of moves, such as `d5 swap-pieces a6`, with or without a size before it.

Without one the size is 11, or as much more as a move needs, as on PlayHex.
"""

import itertools
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from challenge._core.board.notation import parse_move
from challenge._core.messages import excerpt
from challenge._core.types import PASS, Move
from challenge._games import GAMES
from challenge.records._faults import attempt
from challenge.records._limits import check_length
from challenge.records._record import SWAPS, Play, Record, Swap, has_moves, shared_play
from challenge.records._source import Source
from challenge.records._table import Row, check_title, find_table
from challenge.records._text import below_title, without_comment

GAME = GAMES["hex"]
_SIZE = re.compile(r"([0-9]{1,9})(?: ?[x×] ?([0-9]{1,9}))?(?![^\s,;:]):?", re.IGNORECASE)
_WORD = re.compile(
    r"(swap(?:-pieces|-sides)?|pass|resign|[a-z]{1,2}[0-9]{1,3})|[0-9]{1,4}\.|[\s,;\"']+|([^\s,;]+)"
)
_SURE_SIGN = re.compile(r"\bswap|^([0-9]+)x(?!\1\b)[0-9]+:? [a-z]{1,2}[0-9]", re.IGNORECASE)
_OPENING_MOVES = 12


def recognises(source: Source) -> bool:
    """Othello's transcripts are written the same way, so the list must have a sign of Hex."""
    rows = [*itertools.islice(_first_paragraph(source), _OPENING_MOVES)]
    try:
        size, words = _split(" ".join(row.text for row in rows[:1]))
        # Below a line with a size and moves may come a game of Othello on another size.
        below = [] if size and words else rows[1:]
        for row in itertools.takewhile(lambda row: not _SIZE.match(row.text), below):
            with suppress(ValueError):
                words += _split(row.text)[1]
        cells = [parse_move(word) for word in words if word not in (*SWAPS, "resign")]
    except ValueError:
        return bool(_SURE_SIGN.search(rows[0].text))
    cells = [*dict.fromkeys(cell for cell in cells if cell != PASS)]
    if SWAPS.keys() & words:
        return True
    # A size alone may be an empty board of Othello, above a game of 8x8.
    has_own_moves = not _SIZE.fullmatch(rows[0].text) if rows else False
    if size and "x" in rows[0].text.split()[0].lower().replace("×", "x"):
        return size % 2 == 1 or _is_far_from_othello(cells, [size] if has_own_moves else [size, 8])
    if size:
        # Any other number is the id or the number of a game of Othello.
        has_space = bool(re.match(r"[0-9]+:?(?: |$)", rows[0].text))
        fits = bool(cells) and 2 < size <= 64 and max(map(max, cells)) < size
        if size != 8 and len(cells) > 4 and not _strays(cells, 8):
            return False
        return fits and (has_space or _is_far_from_othello(cells, [8]))
    return _is_far_from_othello(cells, [8, 10])


def _first_paragraph(source: Source) -> Iterator[Row]:
    rows = itertools.takewhile(lambda row: isinstance(row, Row) and row.text, _rows(source))
    return (row for row in rows if isinstance(row, Row))


def _is_far_from_othello(cells: list[Move], sizes: list[int]) -> bool:
    """A slip or a mirrored start does not make it Hex."""
    fewest = min(_strays(cells, size) for size in sizes)
    return fewest >= max(2, len(cells[:_OPENING_MOVES]) / 3)


def _strays(cells: list[Move], size: int) -> int:
    """How many of the first moves would in Othello touch no disc, or find no empty square."""
    discs, count = set(itertools.product((size // 2 - 1, size // 2), repeat=2)), 0
    for row, col in cells[:_OPENING_MOVES]:
        touches = any(max(abs(row - at[0]), abs(col - at[1])) == 1 for at in discs)
        if touches and max(row, col) < size and (row, col) not in discs:
            discs.add((row, col))
        else:
            count += 1
    return count


def read(source: Source) -> Iterator[Record | ValueError]:
    is_table = find_table(source) is not None
    for index, rows in enumerate(_games(_rows(source), one_each=is_table)):
        record = rows if isinstance(rows, ValueError) else _record(rows)
        if not index and isinstance(record, Record):
            check_title(source, record.size)
        yield record


def _rows(source: Source) -> Iterator[Row | ValueError]:
    """An empty row is a blank line."""
    if table := find_table(source):
        yield from table.rows()
        return
    for number, line in below_title(source, has_moves):
        if (text := without_comment(line)) or not line.strip():
            yield Row(number, text)


def _games(rows: Iterable[Row | ValueError], *, one_each: bool) -> Iterator[list[Row] | ValueError]:
    """Lines run on up to a blank one or a size, unless they have cells in common.

    One cell twice is a slip. Two show that each line is a game.
    """
    lines: list[Row] = []
    seen: set[str] = set()
    repeats = 0
    for row in itertools.chain(rows, [Row(0, "")]):
        if isinstance(row, ValueError) or not row.text or _SIZE.match(row.text):
            yield from [lines] if lines else []
            lines, seen, repeats = [], set(), 0
        if isinstance(row, ValueError):
            yield row
        elif row.text:
            lines.append(row)
            words = {match[1] for match in _WORD.finditer(row.text.lower())} - {None, "pass"}
            repeats += len(words & seen) + 2 * bool(len(seen) > 1 and SWAPS.keys() & words)
            if one_each or (repeats > 1 and not _SIZE.match(lines[0].text)):
                yield from ([line] for line in lines)
                lines = []
            else:
                seen |= words
                check_length(len(lines))


def _split(text: str) -> tuple[int | None, list[str]]:
    """The size, if the text begins with one, and the moves."""
    size = _SIZE.match(text)
    if size and size[2]:
        check_square(size[1], size[2])
    words = []
    for match in _WORD.finditer(text.lower(), size.end() if size else 0):
        if match[2]:
            raise ValueError(f"{excerpt(match[2])!r} is not a move of Hex")
        if match[1]:
            words.append(match[1])
            check_length(len(words))
    return int(size[1]) if size else None, words


def check_square(cols: str, rows: str) -> None:
    if int(cols) != int(rows):
        raise ValueError(f"{cols}x{rows} is not the size of a square board")


def _record(rows: list[Row]) -> Record | ValueError:
    size, words = None, []
    for row in rows:
        found = attempt(f"line {row.number}", _split, row.text)
        if isinstance(found, ValueError):
            return found
        size = found[0] if size is None else size
        words += found[1]
    return attempt(f"line {rows[0].number}", hex_record, size, words, rows[0])


def hex_record(size: int | None, words: list[str], row: Row) -> Record:
    check_length(len(words))
    header = row.header
    if words[-1:] == ["resign"]:
        *words, _ = words
        moves = len(words) - words.count("swap-sides")
        header = header._replace(result=f"{'WB'[moves % 2]}+R")
    if size is None:
        size = 11
        for word in words:
            with suppress(ValueError):
                size = max(size, max(parse_move(word)) + 1)
    record = Record(GAME, GAME.new_board(size).size, parse_move, header, line=row.number)
    record.steps += map(_step, words)
    record.comments = {0: [row.comment]} if row.comment else {}
    return record


def _step(word: str) -> Play | Swap:
    return Swap(word, pieces=SWAPS[word]) if word in SWAPS else shared_play(word)

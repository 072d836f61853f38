"""What Tygem's and wBaduk's records share: points as numbers, and handicaps on fixed points."""

from string import ascii_lowercase

from challenge._core.types import Side
from challenge._games import GAMES
from challenge.records._go_rules import HANDICAP_KOMI
from challenge.records._header import Header
from challenge.records._record import Play, Record, SetUp, shared_play
from challenge.records._sgf.reader import PARSERS

_GAME = GAMES["go"]


def stone(side: Side, col: int, row: int) -> Play:
    """Named as in SGF, but so that no point off the board is taken for its pass, tt."""
    is_on_board = 0 <= col < 19 and 0 <= row < 19
    name = ascii_lowercase[col] + ascii_lowercase[row] if is_on_board else f"{col} {row}"
    return shared_play(name, side)


def go_record(
    size: int, handicap: int, komi: float | None, plays: list[Play], header: Header
) -> Record:
    """Both servers put a third stone at the top left, as GTP does."""
    assert _GAME.territory
    record = Record(_GAME, _GAME.new_board(size).size, PARSERS["go"], header)
    if handicap > 1:
        record.steps.append(SetUp.handicap(_GAME.territory.handicap_points(size, handicap)))
    elif plays and plays[0].side is not None:
        record.steps.append(SetUp({}, plays[0].side))
    if komi is not None or handicap > 1:
        record.options["komi"] = HANDICAP_KOMI if komi is None else komi
    record.steps += plays
    return record

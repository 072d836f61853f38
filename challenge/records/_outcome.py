"""How a game stands or has ended: as SGF's and GTP's result code, and as a sentence."""

import re
from dataclasses import dataclass

from challenge._core.board.protocol import BaseBoard
from challenge._core.messages import excerpt
from challenge._core.types import PASS, Side
from challenge.records._go_rules import UNSTATED, handicap_of, rules_named
from challenge.records._header import Header
from challenge.records._header import lead_code as lead_code
from challenge.records._record import game_of


@dataclass(frozen=True)
class Outcome:
    winner: Side | None
    count: tuple[float, float] | None
    """Black's points and White's, where and when a count tells who leads."""

    @property
    def lead(self) -> float:
        return self.count[0] - self.count[1] if self.count else 0

    @property
    def code(self) -> str:
        """For a game that is over."""
        if self.winner is None or self.lead:
            return lead_code(self.lead)
        return f"{'BW'[self.winner]}+"


def outcome(board: BaseBoard, rules: str | None = None) -> Outcome:
    """As the players would find it: in Go, with the dead stones off. `rules` is a Header's."""
    game = game_of(board)
    named = rules_named(rules or "")
    if not (game.territory and board.is_over()) or named.all_alive:
        return Outcome(board.winner(), game.count(board))
    black, white = game.territory.final_count(board, named.by_territory)
    if rules is not None and named is UNSTATED:
        white += handicap_of(board.root())
    return Outcome(None if black == white else Side(white > black), (black, white))


def result_code(board: BaseBoard, rules: str | None = None) -> str:
    """The result as SGF and GTP write it; empty while the game goes on."""
    return outcome(board, rules).code if board.is_over() else ""


def describe(board: BaseBoard, header: Header | None = None) -> str:
    """Who has won, or whose turn it is, and the count of pieces where that matters."""
    header = header or Header()
    game, found = game_of(board), outcome(board, header.rules)
    winner, count, recorded = found.winner, found.count, header.result
    # The players have the last word on dead stones, and a finished game may be lost on time.
    if board.is_over() and (stated := re.match(r"(?:([BW])\+|0$|draw$|jigo$)", recorded, re.I)):
        winner = Side(stated[1].upper() == "W") if stated[1] else None
        margin = re.fullmatch(r"..([0-9]+(?:\.[0-9]*)?)", recorded)
        if winner != found.winner or (
            game.territory and margin and float(margin[1]) != abs(found.lead)
        ):
            count = None
        elif not game.territory or recorded == found.code:
            recorded = ""
    if winner is not None:
        text = f"{game.side_label(winner)} wins"
    elif board.is_over():
        text = "A draw"
    else:
        must_pass = game.conventions.passes != "never" and board.legal_moves() == [PASS]
        text = f"{game.side_label(board.turn)} {'must pass' if must_pass else 'to move'}"
    if count:
        text += ": Black {:g}, White {:g}".format(*count)
    return f"{text}. Recorded result: {excerpt(recorded)}." if recorded else f"{text}."

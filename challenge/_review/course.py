"""The course of a recorded game: each position of its main line, and the move made in it.

A ply counts from 1, and counts passes whether or not the record writes them.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from challenge._core.board.game import Game
from challenge._core.board.protocol import BaseBoard
from challenge._core.board.sizes import size_label
from challenge._core.messages import printable
from challenge._core.types import PASS, AnyMove, Side
from challenge.records._header import Header, add_comment
from challenge.records._record import Record, Swap, game_of


@dataclass(frozen=True)
class Course:
    number: int
    """In its file, from 1."""
    parts: list[BaseBoard]
    """Each has the moves from one set-up to the next. Most games have one."""
    header: Header
    """Its comments are by ply."""
    written: Mapping[int, int] = field(default_factory=dict)
    """For each ply that the record writes, which of its moves that is, from 1."""
    sgf: str = ""

    @classmethod
    def of_record(cls, number: int, record: Record, moves: int | None = None) -> Course:
        if any(isinstance(step, Swap) and step.pieces for step in record.steps):
            # A game with a swap had the swap rule, whether or not its record says so.
            record = replace(record, options=record.options | {"swap": True})
        parts: list[BaseBoard] = []
        plies = [0]  # after each written move
        earlier = 0

        def follow(board: BaseBoard) -> None:
            nonlocal earlier
            if parts and board is parts[-1]:
                return
            if parts and (board.moves, board._setup()) == (parts[-1].moves, parts[-1]._setup()):
                parts[-1] = board  # After a swap of sides the same game goes on without the rule.
            else:
                earlier += len(parts[-1].moves) if parts else 0
                parts.append(board)

        def visit(_: int, board: BaseBoard) -> None:
            follow(board)
            plies.append(earlier + len(board.moves))

        follow(record.replay(moves, visit))
        length = earlier + len(parts[-1].moves)
        comments: dict[int, list[str]] = {}
        written: dict[int, int] = {}
        for count, ply in enumerate(plies):
            add_comment(comments, min(ply, length), "\n".join(record.comments.get(count, ())))
            if count and plies[count - 1] < ply <= length:
                written[ply] = count
        said = {ply: "\n".join(texts) for ply, texts in comments.items()}
        header = record.header_after(moves)._replace(comments=said)
        return cls(number, parts, header, written, record.sgf)

    @property
    def board(self) -> BaseBoard:
        """At the end."""
        return self.parts[-1]

    @property
    def game(self) -> Game:
        return game_of(self.board)

    @property
    def title(self) -> str:
        title, names = f"{self.game.title} {size_label(self.board.size)}", self.header.players
        players = " against ".join(printable(name) or "?" for name in names)
        return f"{title}, {players}" if any(names) else title

    def player(self, side: Side) -> str:
        label, name = self.game.side_label(side), printable(self.header.players[side])
        return f"{label}, {name}" if name else label

    def name_of(self, move: AnyMove) -> str:
        return self.game.notation.format_move(move, self.board.size)

    def positions(self, part: BaseBoard) -> Iterator[tuple[BaseBoard, AnyMove | None]]:
        """A new board for each position of this part, with its move. The last has none."""
        board = part.root()
        for move in part.moves:
            yield board, move
            board = self.after(board, move)
        yield board, None

    def after(self, board: BaseBoard, move: AnyMove) -> BaseBoard:
        """Go's players pass with dead stones on the board, which our rules would count as alive.

        So here a pass offers no end, and the engine goes on to find out what is dead.
        """
        board = board.copy()
        if move == PASS and self.game.territory:
            board._skip_turn()  # type: ignore[attr-defined]
        else:
            board._force(move)
        return board

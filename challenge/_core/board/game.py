"""All that the arena, the records, GTP, play and the report know about a game."""

import operator
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from challenge._core.analysis.result import Analysis
from challenge._core.board.notation import column_name, format_move, parse_move
from challenge._core.board.protocol import BaseBoard
from challenge._core.board.sizes import parse_size, size_numbers, size_text
from challenge._core.board.symmetry import IDENTITY, Symmetry
from challenge._core.levels import Levels
from challenge._core.messages import why_illegal
from challenge._core.types import PASS, AnyMove, IllegalMoveError, Move, Side, Size, Solution

Prototype = Callable[..., Any]
"""An entry's function, in the Python form of its game's prototype."""


@dataclass(frozen=True, kw_only=True)
class Notation:
    """What people call moves, columns and rows. By default a1 is the top left cell."""

    format_move: Callable[[AnyMove, Any], str] = lambda move, size: format_move(move)
    parse_move: Callable[[str, Any], AnyMove] = parse_move
    column_name: Callable[[int], str] = column_name
    row_name: Callable[[int, int], str] = lambda row, rows: str(row + 1)
    example: str = "c4"


@dataclass(frozen=True, kw_only=True)
class DrawingStyle:
    """How the terminal and the report draw the board."""

    grid: Literal["squares", "hexagons", "lines", "holes"]
    ground: str
    ink: str
    """The colour of the grid."""
    pieces: tuple[str, str] = ("#1b1b1b", "#fafafa")
    piece_names: tuple[str, str] = ("Black", "White")
    marks_moves: bool = False
    """Whether to point out the legal moves, which elsewhere are nearly all the empty cells."""
    goals: tuple[str, str] = ("", "")


@dataclass(frozen=True, kw_only=True)
class Conventions:
    """What records and other programs do in this game, which may go beyond its rules."""

    names: tuple[str, ...]
    """What the game is called. The first is its title."""
    sgf_number: str
    """The value of GM."""
    sgf_letters: bool = False
    """Whether SGF has a cell as two letters, `fe`, or by its name. Both forms are read."""
    passes: Literal["never", "forced", "free"] = "never"
    """Where a pass is free, play may go on after the two passes that end a game."""
    any_order: bool = False
    """Whether a controller may move one side twice running, to set up a position."""
    swaps: bool = False
    captures: bool = False
    """Whether the opposing pieces that a move changes leave the board, rather than turn over."""
    count_tells_turn: bool = False
    """Whether the first side is a piece ahead just when the second is to move."""
    moves_per_cell: float = 1.0
    """About how many moves a long game has for each cell, for sharing out the time."""


@dataclass(frozen=True, kw_only=True)
class Territory:
    """What comes with a game of territory. Its board also has a `komi`."""

    handicap_points: Callable[[int, int], list[Move]]
    """The customary places of so many stones on this size. ValueError if there are none."""
    chains_by_status: Callable[[Any], Mapping[str, list[list[Move]]]]
    """The chains that the engine finds alive, dead and in seki."""
    final_lead: Callable[[Any], float]
    """The first side's lead once the dead stones are off."""
    final_count: Callable[[Any, bool], tuple[float, float]]
    """Both sides' points then, with komi: by territory and prisoners if True, or else by area."""
    courteous_move: Callable[[Any, Callable[[Any], Any], bool], Move | None]
    """A function's move, or a pass where a person would pass. None resigns, if the flag lets it."""
    without_last_pass: Callable[[Any], BaseBoard]
    """A copy for analysis, on which a pass would not end the game with every stone alive."""

    def dead_opposing_stones(self, board: BaseBoard) -> set[Move]:
        """Those that the side to move has yet to capture, by the engine's estimate."""
        chains = self.chains_by_status(board)["dead"]
        return {stone for chain in chains for stone in chain if board[stone] != board.turn}


@dataclass(frozen=True, kw_only=True)
class Game:
    name: str
    prototype: str
    """The name of the function that an entry defines."""
    has_storage_size: bool
    """Whether the prototype takes storageSize, and so can use more than 1 MB."""
    no_move: AnyMove = PASS
    """The opponent's move on the first call of all."""
    side_names: tuple[str, str]
    board: type[BaseBoard]
    entry_sizes: tuple[range, ...]
    """What the prototype takes for each number of a size."""
    tournament_sizes: tuple[Size, ...]
    entries: Mapping[str, Prototype]
    """The built-in ones."""
    scores: Callable[[Any, tuple[float, float], Side | None], tuple[float, float]]
    """Both sides' points, from the last board, their seconds, and the side that forfeited."""
    count: Callable[[Any], tuple[float, float] | None] = lambda board: None
    """What each side has on the board, where and when a count tells who leads."""
    best_move: Callable[..., AnyMove]
    analyse: Callable[..., Analysis]
    levels: Levels
    solve: Callable[..., Solution] | None = None
    read_positions: Callable[[str], Iterable[tuple[int, BaseBoard]]] | None = None
    """Reads the game's own files of positions, if records do not cover them, as (line, board)."""
    symmetries: tuple[Symmetry, ...] = (IDENTITY,)
    """Those under which each side keeps its goal, the identity first."""
    notation: Notation = Notation()
    style: DrawingStyle
    conventions: Conventions
    territory: Territory | None = None

    @property
    def title(self) -> str:
        return self.conventions.names[0]

    def new_board(self, size: Size | None = None, **options: Any) -> BaseBoard:
        """The usual start. In any game, 8 and (8, 8) both mean a square board."""
        numbers = () if size is None else size_numbers(size)
        most = len(self.entry_sizes)
        if most == 1 and len(numbers) == 2 and numbers[0] == numbers[1]:
            numbers = numbers[:1]
        elif most > 1 and len(numbers) == 1:
            numbers *= 2
        if len(numbers) > most:
            example = size_text(self.board().size)
            raise ValueError(
                f"a size in {self.title} is such as {example}, not {size_text(numbers)}"
            )
        return self.board(*numbers, **options)

    def board_after(self, size: Size, moves: Iterable[AnyMove], **options: Any) -> BaseBoard:
        board = self.new_board(size, **options)
        for move in moves:
            self.push(board, move)
        return board

    def push(self, board: BaseBoard, move: AnyMove) -> None:
        """As `board.push`, but an error names the move as the game's players do."""
        try:
            board.push(move)
        except IllegalMoveError as error:
            # What is off the board has no name, and keeps the numbers given.
            with suppress(ValueError):
                name = self.notation.format_move(move, board.size)
                self.notation.parse_move(name, board.size)
                kind = "column " if isinstance(self.no_move, int) else ""
                error.args = (f"{kind}{name} is illegal: {why_illegal(error)}",)
            raise

    def side_label(self, side: Side) -> str:
        """Records and other programs know the sides by colour. Hex's rules call them V and H."""
        colour, name = self.style.piece_names[side], self.side_names[side]
        return colour if colour == name else f"{colour} ({name})"

    def board_size(self, given: Size | str) -> Size:
        """The size in full, if the board has it."""
        size: Size = self.new_board(parse_size(given) if isinstance(given, str) else given).size
        return size

    def prototype_takes(self, size: Size) -> bool:
        return all(map(operator.contains, self.entry_sizes, size_numbers(size)))

    def entry_size(self, given: Size | str) -> Size:
        """The size in full, if the prototype takes it."""
        given = parse_size(given) if isinstance(given, str) else given
        with suppress(ValueError):
            if self.prototype_takes(size := self.board_size(given)):
                return size
        first, second, last = (
            size_text(tuple(allowed[index] for allowed in self.entry_sizes)) for index in (0, 1, -1)
        )
        steps = f", {second} and so on" if self.entry_sizes[0].step > 1 else ""
        raise ValueError(
            f"{self.name} is played on sizes {first}{steps} to {last}, not {size_text(given):.40}"
        )

    def check_playable(self, board: BaseBoard) -> None:
        """Some boards are larger than the engine's."""
        largest = tuple(allowed[-1] for allowed in self.entry_sizes)
        if any(map(operator.gt, size_numbers(board.size), largest)):
            raise ValueError(
                f"the engine plays up to {size_text(largest[:2])}, not {size_text(board.size)}"
            )

    def options_of(self, board: Any) -> dict[str, float]:
        """What new_board needs beside the size to make a board like this one."""
        return {"komi": board.komi} if self.territory else {}

    def move_numbers(self, move: AnyMove) -> tuple[int, ...]:
        """A move as the prototype takes it."""
        return (move,) if isinstance(self.no_move, int) else tuple(move)

    def move_from(self, numbers: Iterable[int]) -> AnyMove:
        """The reverse of move_numbers."""
        move = tuple(numbers)
        return move[0] if isinstance(self.no_move, int) else move

    def call(
        self, entry: Prototype, size: Size, last: AnyMove, storage: Any, new_game: bool, side: Side
    ) -> Any:
        """Ask an entry for its move, and return its answer unchecked."""
        storage_size = (len(storage),) if self.has_storage_size else ()
        position = *size_numbers(size), *self.move_numbers(last)
        return entry(*position, storage, *storage_size, new_game, side == Side.FIRST)

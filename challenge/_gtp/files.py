"""The records that a controller loads and saves. Every error names its file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from challenge._core.board.protocol import BaseBoard
from challenge._core.messages import errors_from
from challenge.records._files import WOULD_LOSE, RecordFile, dumps, save
from challenge.records._go_rules import UNSTATED, handicap_of, rules_named
from challenge.records._outcome import result_code
from challenge.records._reading import GameRecord
from challenge.records._record import Header


class Files:
    def __init__(self) -> None:
        self._loaded: set[Path] = set()

    def load(self, path: str, moves: int | None) -> tuple[BaseBoard, str | None]:
        """The first game after so many moves, and its rules as a Header has them."""
        with _failing_as("cannot load file", path):
            file = RecordFile(_plain(path))
            board = file.replay(0, moves)
        self._loaded.add(Path(path).resolve())
        return board, file.records[0].header.rules

    def save(self, board: BaseBoard, path: str, rules: str | None) -> None:
        with _failing_as("cannot open file", path):
            if self._was_loaded(Path(path)) and _has_more_than_moves(
                RecordFile(_plain(path)), rules
            ):
                raise ValueError(f"{path} {WOULD_LOSE}")
            save(GameRecord(board, rules=rules), _plain(path), format="sgf")

    def _was_loaded(self, path: Path) -> bool:
        return path.is_file() and any(old.exists() and old.samefile(path) for old in self._loaded)


def compensation(board: BaseBoard, rules: str | None) -> tuple[int, int]:
    """White's points for a loaded handicap: those in the board's komi, and those still due.

    The engine plays for area. So where the rules are unstated or count territory, it takes China's.
    """
    if rules is None:
        return 0, 0
    named, handicap = rules_named(rules), handicap_of(board.root())
    return named.compensation(handicap), handicap * (named is UNSTATED or named.by_territory)


def _has_more_than_moves(file: RecordFile, rules: str | None) -> bool:
    board, header = file.replay(0), file.records[0].header
    has_own_result = header.result not in ("", result_code(board, header.rules))
    if any(header.players) or has_own_result or not file.is_only(board, header, "sgf"):
        return True
    # The server saves a game under the rules that it has now.
    return bool(header.rules) and f"RU[{header.rules}]" not in dumps(
        board, "sgf", Header(rules=rules)
    )


def _plain(path: str) -> str:
    """Here "-" is only a name: standard input and output carry the protocol."""
    return "./-" if path == "-" else path


@contextmanager
def _failing_as(words: str, path: str) -> Iterator[None]:
    with errors_from(words):
        try:
            yield
        except OSError as error:
            raise ValueError(f"{path}: {error.strerror}") from None

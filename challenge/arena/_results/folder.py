"""The results folder: the contest's terms, and an append-only log of games, in JSON Lines."""

import codecs
import fcntl
import json
import os
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from challenge import __version__
from challenge._core.messages import os_errors_from
from challenge.arena._entries.dependencies import Uses
from challenge.arena._entries.entry import Entry
from challenge.arena._results.contest import REVISION, STAGED_FORMAT, Contest
from challenge.arena._results.extension import difference, extend
from challenge.arena._results.fingerprints import Fingerprints
from challenge.arena._results.game_result import GameResult, game_from_json
from challenge.arena._results.scoreboard import Scoreboard
from challenge.arena._results.tournament_result import TournamentResult
from challenge.arena._stored import (
    read_json,
    read_log,
    reading,
    typed,
    versioned_json,
    write_json,
)

CONTEST = "contest.json"
GAMES = "games.jsonl"
RESULTS = "results.json"
REPORT = "report.html"
BONUSES = "bonuses.json"
DEPENDENCIES = "dependencies.json"
LOCK = "lock"
REPLACED = "replaced-{}.json"
DATA_FILES = CONTEST, GAMES, RESULTS, BONUSES, DEPENDENCIES, LOCK

# A POSIX lock is not inherited by forked workers, but neither does it keep out other threads.
_locked_here: set[Path] = set()
_locking = threading.Lock()


def load(path: str | os.PathLike[str]) -> TournamentResult:
    """Read a contest's results, finished or not.

    Args:
        path: a results folder, or a file that holds the output of `--json`.

    Raises:
        ValueError: it is neither, is damaged, or is from a newer release.
        OSError: it cannot be read.

    >>> from challenge import arena
    >>> _ = arena.tournament("hex", ["random", "greedy"], sizes=[8], out="march")
    >>> arena.load("march")
    <TournamentResult: hex, 2 games, complete>
    """
    path = Path(path)
    if not path.is_dir():
        with reading(path):
            try:
                data = read_json(path)
            except ValueError as error:
                raise ValueError(f"neither a results folder nor JSON ({error})") from None
            return TournamentResult.from_json(data)
    if not (path / CONTEST).exists():
        raise ValueError(f"{path} is not a results folder: it has no {CONTEST}")
    contest, started = read_contest(path)
    return TournamentResult(_read_games(path, contest)[0], started)


def data_files(path: Path) -> list[Path]:
    """What must not be written over, of a results folder or of a file that `load` reads."""
    if not path.is_dir():
        return [path]
    return [*(path / name for name in DATA_FILES), *path.glob(REPLACED.format("*"))]


class GameLog:
    """A folder that is open for a run, with the games that earlier runs finished."""

    def __init__(
        self, path: Path, fingerprints: Fingerprints, scoreboard: Scoreboard, started: str
    ) -> None:
        self._fingerprints = fingerprints
        self._path = path
        self.scoreboard = scoreboard
        self.started = started

    def append(self, games: list[tuple[GameResult, dict[str, Uses]]]) -> None:
        # First, so that no game is kept without the files that it was played with.
        self._fingerprints.add(each for _, uses in games for each in uses.items())
        with os_errors_from(self._path), self._path.open("ab") as file:
            for game, _ in games:
                record = game.to_json()
                del record["repeat"]  # It depends on games that may still be running.
                file.write(json.dumps(record, separators=(",", ":")).encode() + b"\n")
            file.flush()
            os.fsync(file.fileno())


@contextmanager
def open_log(
    folder: Path,
    contest: Contest,
    entries: Mapping[str, Entry],
    now: str,
    *,
    may_replace: bool = False,
    notify: Callable[[str], object] = lambda message: None,
) -> Iterator[GameLog]:
    """Start the contest in this folder, go on with it, or extend it."""
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file, not a folder for results")
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder):
        if not (folder / CONTEST).exists():
            for name in (GAMES, RESULTS, REPORT, DEPENDENCIES):
                if (folder / name).exists():
                    raise ValueError(f"{folder} has a {name} but no {CONTEST}: use another folder")
            header = {"format": contest.format, "release": __version__, "started": now}
            write_json(folder / CONTEST, header | contest.to_json())
        stored, started = read_contest(folder)
        _refuse(folder, difference(stored, contest))
        scoreboard, whole = _read_games(folder, stored)
        archive = folder / REPLACED.format(1 + sum(bool(each.replaced) for each in stored.earlier))
        own = {folder / name for name in (*DATA_FILES, REPORT, archive.name, ".")}
        fingerprints = Fingerprints(folder / DEPENDENCIES, contest.game, entries, own)
        changes = _changes(scoreboard, contest, fingerprints)
        if changes and not may_replace:
            remedy = "use another folder, or give --replace to play their games again"
            _refuse(folder, "; ".join(changes.values()), remedy)
        extended = extend(stored, contest, changes)
        if changes:
            write_json(archive, TournamentResult(scoreboard, started).to_json())
            for name in changes:
                fingerprints.forget(name)
            notify(f"replacing {', '.join(changes)}; the results so far are kept as {archive}")
        # This one write extends the contest, so a crash leaves it as it was or as it is wanted.
        if extended != stored:
            scoreboard = _rewrite(folder, extended)
        fingerprints.save()
        if (
            extended.sprt
            and extended.revision < REVISION
            and scoreboard.ending in (None, "repeats")
        ):
            scoreboard = _carry_over(folder, scoreboard)
        with os_errors_from(folder / GAMES), (folder / GAMES).open("ab") as file:
            file.truncate(len(whole))
            if whole and not whole.endswith(b"\n"):
                file.write(b"\n")
        yield GameLog(folder / GAMES, fingerprints, scoreboard, started)


def _refuse(folder: Path, cause: str | None, remedy: str = "use another folder") -> None:
    if cause:
        raise ValueError(f"{folder} holds a different contest ({cause}): {remedy}")


def _changes(scoreboard: Scoreboard, wanted: Contest, fingerprints: Fingerprints) -> dict[str, str]:
    """The entries that are not what they were, each with a clause that says so."""
    files = fingerprints.resume({name for game in scoreboard.games() for name in game.players})
    digests = {entry.name: entry.digest for entry in wanted.entries}
    changes = {}
    for old in scoreboard.contest.entries:
        if old.digest != digests[old.name]:
            changes[old.name] = f"the entry {old.name} has changed"
        elif old.name in files:
            changes[old.name] = f"the entry {old.name} has changed, in {files[old.name]}"
    return changes


def _carry_over(folder: Path, scoreboard: Scoreboard) -> Scoreboard:
    """An undecided SPRT of an earlier revision goes on under this one, and keeps its games."""
    played = max((game.number for game in scoreboard.games()), default=0)
    return _rewrite(folder, replace(scoreboard.contest, revision=REVISION, carried_over=played))


def _rewrite(folder: Path, contest: Contest) -> Scoreboard:
    """Give the folder new terms, and read its games under them."""
    terms = {"format": contest.format} | contest.to_json()
    write_json(folder / CONTEST, read_json(folder / CONTEST) | terms)
    return _read_games(folder, contest)[0]


@contextmanager
def locked(folder: Path, holder: str = "a tournament") -> Iterator[None]:
    """Sole use of a folder. The system lifts the lock when its holder dies, however that is."""
    in_use = ValueError(f"{folder} is in use by {holder} that is still running")
    key = folder.resolve()
    with _locking:
        if key in _locked_here:
            raise in_use
        _locked_here.add(key)
    try:
        with (folder / LOCK).open("ab") as file:
            try:
                with os_errors_from(folder / LOCK):
                    fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except (BlockingIOError, PermissionError):
                raise in_use from None
            yield
    finally:
        _locked_here.remove(key)


def read_contest(folder: Path) -> tuple[Contest, str]:
    with versioned_json(folder / CONTEST, STAGED_FORMAT) as data:
        return Contest.from_json(data), typed(data["started"], str)


def _read_games(folder: Path, contest: Contest) -> tuple[Scoreboard, bytes]:
    """The games, and the log's bytes without a torn last line."""
    path = folder / GAMES
    scoreboard = Scoreboard(contest)
    log = read_log(path) if path.exists() else b""
    if log.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise ValueError(f"{path} has been saved as UTF-16: save it as UTF-8")
    lines = log.rstrip().splitlines(keepends=True)
    for index, line in enumerate(lines, 1):
        if not line.strip():
            continue
        with reading(f"{path}, line {index}"):
            try:
                record = json.loads(line)
            except ValueError:
                # A write that was cut short leaves the start of a record, or zeros.
                is_whole = log.endswith(b"\n") and line.endswith(b"}") and b"\0" not in line
                if index == len(lines) and not is_whole:
                    return scoreboard, b"".join(lines[:-1])
                raise ValueError("this is not a game; delete the line to play it again") from None
            scoreboard.add(game_from_json(record))
    return scoreboard, log

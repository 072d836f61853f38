"""Reads entries as the command line writes them, and names them."""

import hashlib
import json
import math
import os
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from challenge._core.board.game import Game
from challenge._core.messages import excerpt
from challenge._core.network import loading
from challenge.arena._entries.entry import (
    Agent,
    AgentEntry,
    BrokenEntry,
    BuiltinEntry,
    Entrant,
    Entry,
    EntryWeights,
    FileEntry,
    GtpEntry,
)
from challenge.arena._entries.folders import read_folder
from challenge.arena._entries.nboard import NboardEntry
from challenge.arena._entries.sources import Sources, absolute, language_of
from challenge.arena._errors import EntryError

Spec = str | os.PathLike[str] | Agent

_LABELLED = re.compile(r"([\w-]+)=(.*)", re.DOTALL)
# Any other comma may be part of a file's name.
NEXT_OPTION = re.compile(r",(?=\s*(?:nodes|seconds|weights|level)=)")


@dataclass(frozen=True)
class _Parsed:
    spec: str
    entry: Entry
    names: tuple[str, ...]
    """What to call it, the shortest first."""
    is_labelled: bool = False


def parse_entries(game: Game, specs: Iterable[Spec]) -> dict[Entrant, Entry]:
    """One that cannot be read becomes a BrokenEntry."""
    parsed = [_parse_labelled(game, spec) for spec in specs]
    return {
        Entrant(name, one.spec, _digest(one.entry)): one.entry
        for name, one in zip(_distinct_names(parsed), parsed, strict=True)
    }


def _digest(entry: Entry) -> str:
    return hashlib.sha256(json.dumps(entry.identity).encode()).hexdigest()


def _distinct_names(parsed: list[_Parsed]) -> list[str]:
    taken: set[str] = set()
    for label in (one.names[0] for one in parsed if one.is_labelled):
        if label in taken:
            raise EntryError(f"two entries are named {label}")
        taken.add(label)
    wishes = Counter(one.names[0] for one in parsed)
    claims = Counter(name for one in parsed for name in set(one.names))
    names = []
    for one in parsed:
        free = (name for name in one.names if claims[name] == 1 and wishes[one.names[0]] > 1)
        name = base = next(free, one.names[0])
        copy = 1
        while name in taken and not one.is_labelled:
            copy += 1
            name = f"{base}-{copy}"
        taken.add(name)
        names.append(name)
    return names


def _parse_labelled(game: Game, spec: Spec) -> _Parsed:
    if isinstance(spec, Agent):
        return _Parsed(f"agent:{spec.name}", AgentEntry(spec), (spec.name,))
    if not isinstance(spec, str | os.PathLike):
        raise TypeError(
            f"an entry is a string or a path, not {spec!r:.60}: wrap a function in arena.Agent"
        )
    if not isinstance(spec, str):
        return _parse_or_break(game, os.fspath(spec), is_path=True)
    match = _LABELLED.fullmatch(spec)
    # `a=b.c` is a label and a file, unless only a file of that whole name exists.
    if not match or (os.path.exists(spec) and not os.path.exists(match[2])):  # noqa: PTH110
        return _parse_or_break(game, spec)
    return _Parsed(match[2], _parse_or_break(game, match[2]).entry, (match[1],), is_labelled=True)


def _parse_or_break(game: Game, spec: str, *, is_path: bool = False) -> _Parsed:
    try:
        parsed = _parse_file(game, spec, spec) if is_path else _parse(game, spec)
        _digest(parsed.entry)  # It looks for an engine's program.
    except EntryError as error:
        # It still claims its names, so that the others keep theirs when it is mended.
        is_file = is_path or ":" not in spec.removeprefix("c32:")
        names = _file_names(spec, Path(spec.removeprefix("c32:"))) if is_file else (spec,)
        return _Parsed(spec, BrokenEntry(str(error)), names)
    return parsed


def _parse(game: Game, spec: str) -> _Parsed:
    kind, colon, rest = spec.partition(":")
    if kind in game.entries:
        return _Parsed(spec, _parse_builtin(game, kind, rest), (spec,))
    if colon and kind == "nboard" and game.name != "othello":
        raise EntryError("nboard: entries play only Othello")
    if colon and kind in ("gtp", "nboard"):
        engine = (GtpEntry if kind == "gtp" else NboardEntry).parse(rest)
        program = Path(engine.command[0]).name
        return _Parsed(spec, engine, (program, " ".join([program, *engine.command[1:]])))
    if colon and kind == "c32":
        return _parse_file(game, spec, rest, is_32_bit=True)
    if language_of(spec) or os.path.isdir(os.path.expanduser(spec)):  # noqa: PTH111, PTH112
        return _parse_file(game, spec, spec)
    raise EntryError(
        f"{spec!r:.200} is not an entry: give {', '.join(game.entries)}, "
        "a .py, .pyx, .c, .cpp, .pas or .so file, a folder, c32:FILE, gtp:COMMAND or nboard:COMMAND"
    )


def _parse_builtin(game: Game, name: str, options: str) -> BuiltinEntry:
    if options and name != "engine":
        raise EntryError(f"{name}:{excerpt(options)}: only the engine takes options")
    if any(option.strip().startswith("level=") for option in NEXT_OPTION.split(options)):
        if NEXT_OPTION.search(options):
            raise EntryError(f"{name}:{excerpt(options)}: a level takes no other option")
        try:
            return BuiltinEntry(name, level=game.levels.name_of(options.partition("=")[2].strip()))
        except ValueError as error:
            raise EntryError(f"{name}:{excerpt(options)}: {error}") from None
    nodes = seconds = file = None
    for option in NEXT_OPTION.split(options) if options else ():
        key, _, value = option.strip().partition("=")
        try:
            if key == "nodes" and int(value) > 0:
                nodes = int(value)
            elif key == "seconds" and 0 < float(value) < math.inf:
                seconds = float(value)
            elif key == "weights" and value:
                file = value
            else:
                raise ValueError
        except ValueError:
            raise EntryError(
                f"{name}:{excerpt(options)}: the options are nodes=N and seconds=S, both above 0, "
                "and weights=FILE; or level=NAME"
            ) from None
    return BuiltinEntry(name, nodes, seconds, None if file is None else _read_weights(file))


def _read_weights(file: str) -> EntryWeights:
    try:
        return EntryWeights(file, loading.read(os.path.expanduser(file)))  # noqa: PTH111
    except OSError as error:
        raise EntryError(f"{file}: {error.strerror}") from None
    except ValueError as error:
        raise EntryError(str(error)) from None


def _parse_file(game: Game, spec: str, file: str, *, is_32_bit: bool = False) -> _Parsed:
    path = Path(os.path.expanduser(file))  # noqa: PTH111 (Path's raises for an unknown user)
    folder = read_folder(path, game.prototype) if os.path.isdir(path) else None  # noqa: PTH112
    language = language_of(folder.main if folder else path.name)
    if language is None or (is_32_bit and language != "c"):
        raise EntryError(f"{spec}: this is not a {'C or C++' if is_32_bit else 'source'} file")
    entry = FileEntry("c32" if is_32_bit else language, folder or Sources.read(path))
    return _Parsed(spec, entry, _file_names(spec, path))


def _file_names(spec: str, path: Path) -> tuple[str, ...]:
    if os.path.isdir(path):  # noqa: PTH112
        names = [absolute(path).name, path.parent.name]
    else:
        names = [path.stem, path.parent.name, path.name]
    return *(name for name in names if name.strip(".")), spec

"""A folder as an entry: which of its files go with it, and which of them has the prototype."""

import os
import re
from collections.abc import Iterator
from pathlib import Path, PurePath

from challenge._core.types import MEGABYTE
from challenge.arena._entries.sources import (
    Sources,
    absolute,
    included,
    is_code,
    language_of,
    plain_text,
    without_c_comments,
    without_pascal_comments,
)
from challenge.arena._errors import EntryError

MAX_BYTES = 256 * MEGABYTE
MAX_FILES = 10_000

_LEFTOVERS = "__pycache__", "__MACOSX"
# The marks of a virtual environment, a build tool's cache and a results folder.
_MARKS = "pyvenv.cfg", "CACHEDIR.TAG", "games.jsonl"
# How each language defines a function. C may declare its parameters as before ANSI.
_DEFINITIONS = {
    "c": rb"\b%b\s*\([^;{}()]*\)\s*(?:noexcept\s*|\w[^{}()]*;\s*)?\{",
    "cython": rb"(?m)^cp?def\b.*\b%b\s*\(",
    "pascal": rb"(?is)\bfunction\s+%b\b.*\bimplementation\b",
    "python": rb"(?m)^(?:def\s+|(?=\w+\s*[:=]))%b\b",
}


def read_folder(path: Path, function: str) -> Sources:
    root = absolute(path)
    files: dict[str, bytes] = {}
    unless_pascal: dict[str, bytes] = {}
    programs, folders, size = set(), [], 0
    place = root
    try:
        for count, place in enumerate(_contents(root, ())):
            name = str(place.relative_to(root))
            status = place.stat()
            size += status.st_size
            if size > MAX_BYTES or count >= MAX_FILES:
                raise EntryError(
                    f"{path}: an entry's folder holds at most {MAX_BYTES // MEGABYTE} MB "
                    f"and {MAX_FILES:,} files"
                )
            if place.is_dir():
                folders.append(name)
                continue
            data = place.read_bytes()
            files[name] = plain_text(data) if is_code(name) else data
            if language_of(name) == "pascal":
                unless_pascal[name] = data
            if status.st_mode & 0o100:
                programs.add(name)
    except OSError as error:
        raise EntryError(f"{error.filename or place}: {error.strerror}") from None
    except UnicodeError as error:
        raise EntryError(f"{place}: {error}") from None
    main = _main_file(path, files, function)
    files = {main: files[main]} | files
    if language_of(main) != "pascal":
        files |= unless_pascal  # Such as the pickle model.p, in which a CR is no line end.
    return Sources(files, root / main, root, True, frozenset(programs), tuple(folders))


def other_c_files(sources: Sources, function: str) -> list[str]:
    """The translation units to link with the entry's own: not its parts, rivals or test drivers."""
    if not sources.is_folder:
        return []
    includes = {
        name: {PurePath(each).name for each in included(Path(name), without_c_comments(text))}
        for name, text in sources.code.items()
    }
    drivers = {name for name in includes if PurePath(sources.main).name in includes[name]}
    parts = {part for name in includes if name not in drivers for part in includes[name]}
    return [
        name
        for name, text in sources.code.items()
        if language_of(name) == "c"
        and name not in (sources.main, *drivers)
        and PurePath(name).name not in parts
        and not _defines(name, text, function)
    ]


def _contents(folder: Path, ancestors: tuple[Path, ...]) -> Iterator[Path]:
    """Files and folders, in order. Links are followed, but not round in a circle."""
    ancestors += (folder.resolve(),)
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or path.name in _LEFTOVERS:
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and path.resolve() not in ancestors and not _is_marked(path):
            yield path
            yield from _contents(path, ancestors)


def _is_marked(folder: Path) -> bool:
    return any(os.path.lexists(folder / mark) for mark in _MARKS)


def _main_file(folder: Path, files: dict[str, bytes], function: str) -> str:
    """The topmost that defines the function. A source goes before a library built from it."""
    word = function.encode()
    if re.search(rb"\b%b\b" % word, files.get("__init__.py", b"")):
        return "__init__.py"
    libraries = [name for name in files if language_of(name) == "library"]
    code = [name for name in files if language_of(name) and name not in libraries]
    found = (
        [name for name in code if _defines(name, files[name], function)]
        or [name for name in libraries if word + b"\0" in files[name]]
        or [name for name in code if word in files[name]]  # Its compiler will say what is wrong.
    )
    if not found:
        raise EntryError(f"{folder} has no source file or library that defines {function}")
    depth = min(name.count("/") for name in found)
    main, *rivals = (name for name in found if name.count("/") == depth)
    if rivals:
        raise EntryError(
            f"{folder} has {function} in both {main} and {rivals[0]}: remove one, or enter one file"
        )
    return main


def _defines(name: str, text: bytes, function: str) -> bool:
    language = language_of(name) or ""
    if language in ("c", "pascal"):
        text = without_c_comments(text) if language == "c" else without_pascal_comments(text)
    return bool(re.search(_DEFINITIONS[language] % function.encode(), text))

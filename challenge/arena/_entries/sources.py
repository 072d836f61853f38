"""An entry's source file and the local files that it draws on, read once."""

from __future__ import annotations

import ast
import codecs
import hashlib
import os
import re
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePath

from challenge.arena._errors import EntryError

_LANGUAGES = {
    ".py": "python",
    ".pyx": "cython",
    **dict.fromkeys((".c", ".cp", ".cpp", ".cc", ".cxx"), "c"),
    **dict.fromkeys((".p", ".pas", ".pp"), "pascal"),
    **dict.fromkeys((".so", ".dylib"), "library"),
}
_HEADERS = ".h", ".hh", ".hpp", ".hxx", ".inc", ".inl", ".pxd", ".pxi"

_C_COMMENT = re.compile(rb"/\*.*?\*/|//[^\n]*", re.DOTALL)
_PASCAL_COMMENT = re.compile(rb"'[^'\n]*'|\{.*?\}|\(\*.*?\*\)|//[^\n]*", re.DOTALL)
_PASCAL_INCLUDE = re.compile(rb"\{\$(?:i|include)\s+'?(.+?)'?\s*\}", re.I)
_PASCAL_USES = re.compile(rb"\buses\b([^;]*)", re.I)
_INCLUDE = re.compile(rb'^[ \t]*#[ \t]*(?:include|import|define[ \t]+\w+)[ \t]*["<](.+?)[">]', re.M)
_CYTHON_FILE = re.compile(rb"""^\s*(?:include|cdef\s+extern\s+from)\s+["'](.+?)["']""", re.M)
_CYTHON_MODULE = re.compile(rb"^\s*(?:from|cimport)\s+([\w.]+)", re.M)
_CYTHON_C_SOURCES = re.compile(rb"^#\s*distutils:\s*sources\s*=(.*)", re.M)


@dataclass(frozen=True, eq=False)
class Sources:
    files: dict[str, bytes]
    """By their paths from the folder that holds them all. The entry's own file comes first."""
    origin: Path
    """Where the entry's own file was read."""
    root: Path
    is_folder: bool = False
    """Whether the entry is all of `root`, with its data."""
    programs: frozenset[str] = frozenset()
    """The files that may be executed."""
    folders: tuple[str, ...] = ()

    @classmethod
    def read(cls, path: Path) -> Sources:
        origin = absolute(path)
        language = language_of(origin.name) or "c"
        find = {"python": _imported, "cython": _cimported, "pascal": _used}.get(language, included)
        texts: dict[Path, bytes] = {}
        pending = [origin]
        while pending:
            file = pending.pop()
            try:
                if language == "library":
                    return cls({origin.name: origin.read_bytes()}, origin, origin.parent)
                texts[file] = plain_text(file.read_bytes())
            except (OSError, UnicodeError) as error:
                cause = error.strerror if isinstance(error, OSError) else error
                raise EntryError(f"{path if file == origin else file}: {cause}") from None
            pending += _located(find, file, texts[file], origin.parent) - {*texts, *pending}
        root = Path(os.path.commonpath([file.parent for file in texts]))
        files = {str(file.relative_to(root)): text for file, text in texts.items()}
        return cls(files, origin, root)

    @property
    def main(self) -> str:
        return next(iter(self.files))

    @property
    def code(self) -> dict[str, bytes]:
        """The files, without a folder's data."""
        return {
            name: text for name, text in self.files.items() if is_code(name) or not self.is_folder
        }

    @cached_property
    def digest(self) -> str:
        """Of all the content, and of the names that one file knows another by."""
        if self.is_folder:
            digests = [(name, hashlib.sha256(data).digest()) for name, data in self.files.items()]
            return hashlib.sha256(repr(digests).encode()).hexdigest()
        (_, main), *others = self.files.items()
        return hashlib.sha256(repr((main, sorted(others))).encode()).hexdigest()

    def are_in_place(self) -> bool:
        """Whether this machine has the files, unchanged, where they were read."""
        try:
            return all(
                plain_text((self.root / name).read_bytes()) == text
                for name, text in self.files.items()
            )
        except (OSError, UnicodeError):
            return False

    def mention(self, name: str) -> bool:
        return any(name.encode() in text for text in self.files.values())

    def write(self, folder: Path) -> None:
        for name in self.folders:
            (folder / name).mkdir(parents=True, exist_ok=True)
        for name, text in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(text)
            if name in self.programs:
                (folder / name).chmod(0o755)


def language_of(name: str) -> str | None:
    """python, cython, c (with C++), pascal or library, if a file of this name can be an entry."""
    return _LANGUAGES.get(PurePath(name).suffix.lower())


def is_code(name: str) -> bool:
    return language_of(name) not in (None, "library") or name.lower().endswith(_HEADERS)


def without_c_comments(text: bytes) -> bytes:
    return _C_COMMENT.sub(b" ", text)


def without_pascal_comments(text: bytes) -> bytes:
    """Nor strings. What is left keeps its place."""
    return _PASCAL_COMMENT.sub(lambda comment: b" " * len(comment[0]), text)


def absolute(path: Path) -> Path:
    # Links stay, as files know each other by the links' names.
    return Path(os.path.normpath(path.absolute()))


def plain_text(data: bytes) -> bytes:
    """With Unix line ends and no byte order mark. MacRoman bytes stay as they are."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = data.decode("utf-16").encode()
    return data.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def _located(
    find: Callable[[Path, bytes], Iterator[str]], file: Path, text: bytes, home: Path
) -> set[Path]:
    """Of the names that a file may refer to, those that exist beside it or beside the entry."""
    places = (
        absolute(folder / name) for name in find(file, text) for folder in (file.parent, home)
    )
    return set(filter(os.path.isfile, places))


def included(file: Path, text: bytes) -> Iterator[str]:
    return map(os.fsdecode, _INCLUDE.findall(text))


def _used(file: Path, text: bytes) -> Iterator[str]:
    """The units and the included files of Pascal source, whose names have no case."""
    units = b" ".join(_PASCAL_USES.findall(without_pascal_comments(text))).lower()
    wanted = {os.fsdecode(name) for name in re.findall(rb"\w+", units)}
    for other in file.parent.iterdir():
        if language_of(other.name) == "pascal" and other.stem.lower() in wanted:
            yield other.name
    yield from map(os.fsdecode, _PASCAL_INCLUDE.findall(text))


def _cimported(file: Path, text: bytes) -> Iterator[str]:
    yield from included(file, text)
    yield from map(os.fsdecode, _CYTHON_FILE.findall(text))
    for names in _CYTHON_C_SOURCES.findall(text):
        yield from os.fsdecode(names).replace(",", " ").split()
    for module in _CYTHON_MODULE.findall(text):
        yield module.decode().strip(".").replace(".", "/") + ".pxd"
    if file.suffix == ".pyx":
        yield file.with_suffix(".pxd").name


def _imported(file: Path, text: bytes) -> Iterator[str]:
    """The files that Python source may import, from a folder of modules."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # From Python 3.12 on they would reach the terminal.
            tree = ast.parse(text)
    except (SyntaxError, ValueError, RecursionError):
        return  # Its host reports this, in Python's own words.
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            up = "../" * (getattr(node, "level", 0) - 1)
            package = getattr(node, "module", None) or ""
            for alias in node.names:
                parts = f"{package}.{alias.name}".strip(".").split(".")
                if parts[0] == "challenge":
                    continue  # An entry may lie in this package's checkout.
                for count in range(1, len(parts) + 1):
                    module = up + "/".join(parts[:count])
                    yield from (f"{module}.py", f"{module}/__init__.py")

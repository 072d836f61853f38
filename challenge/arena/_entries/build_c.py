"""Compiles C and C++ entries, and the host that runs them."""

from __future__ import annotations

import re
import shutil
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from challenge._games import GAMES
from challenge.arena._entries import depfile
from challenge.arena._entries.cache import cached, cached_while_unchanged
from challenge.arena._entries.folders import other_c_files
from challenge.arena._entries.prototype import c_arguments
from challenge.arena._entries.sources import Sources, without_c_comments
from challenge.arena._errors import EntryError

HEADER = Path(__file__).parents[2] / "challenge.h"
_MESSAGE_LINES = 40

# As CodeWarrior compiled: char is signed, sums wrap, and any pointer may alias any other.
_LENIENT = ["-O2", "-w", "-fsigned-char", "-fwrapv", "-fno-strict-aliasing"]
_OLD_C = [
    *("-std=gnu17", "-fgnu89-inline", "-Wno-implicit-function-declaration", "-Wno-implicit-int"),
    *("-Wno-int-conversion", "-Wno-incompatible-pointer-types"),
]
_OLD_CXX = ["-std=gnu++17", "-fpermissive", "-Wno-narrowing", "-Wno-register"]
# For files that share a header in which a variable or an inline function is defined.
_SHARED_DEFINITIONS = ["-fcommon", "-fno-gnu89-inline"]
# Hidden, an entry's own `read` or `index` cannot be confused with the C library's.
_LIBRARY = ["-fPIC", "-fvisibility=hidden"]
# The sanitizers go on after a report, as the error that they find first may have done no harm.
DEBUG = [
    *("-O0", "-g", "-fno-omit-frame-pointer"),
    *("-fsanitize=address,undefined", "-fsanitize-recover=address"),
]

# The signs that an entry declares a name from challenge.h itself.
_OWN_NAMES = {
    "BOOLEAN": rb"\btypedef\b[^;]*\bBoolean\s*;|\b(enum|using)\s+Boolean\b",
    "UPPER_TRUE": rb"\benum\b[^;()]*[{,]\s*(TRUE|FALSE)\b|\bconst\s+\w+\s+(TRUE|FALSE)\b",
    "LOWER_TRUE": rb"\benum\b[^;()]*[{,]\s*(true|false)\b|\bconst\s+\w+\s+(true|false)\b",
    "TICKS": rb"\b(long|int|unsigned|\w+_t|UInt32)\s+(TickCount|LMGetTicks)\s*\([\w\s]*\)\s*\{",
}
# Macintosh headers gave these too. As a source may use `nil` for a name of its own, they are
# defined only when the compiler misses one.
_MISSES_NULL = re.compile(r"error: .*\W(nil|NULL)\W")

_GLUE = """\
#ifdef __cplusplus
extern "C"
#endif
__attribute__((visibility("default")))
int challenge_call(const long *challenge_in, long *challenge_out, void *challenge_storage) {{
  return (&{function})({arguments}) != 0;
}}
"""


@dataclass(frozen=True)
class Compiler:
    command: tuple[str, ...]
    stamp: tuple[int, int]
    """Changes when the compiler is upgraded."""
    is_cxx: bool

    @classmethod
    def find(cls, *, is_cxx: bool = False, is_32_bit: bool = False) -> Compiler:
        variable, default = ("CXX", "c++") if is_cxx else ("CC", "cc")
        name, *options = depfile.environment_words(variable) or [default]
        program = shutil.which(name)
        if program is None:
            raise EntryError(f"the compiler {name} is not found: install it, or set {variable}")
        stat = Path(program).stat()
        command = str(Path(program).absolute()), *options, *(["-m32"] if is_32_bit else [])
        return cls(command, (stat.st_size, stat.st_mtime_ns), is_cxx)

    def run(self, options: list[str], folder: Path, subject: str) -> None:
        message = failure_of([*self.command, *options], folder)
        if message is None:
            return
        if "-m32" in self.command and not self._works(folder):
            package = "g++-multilib" if self.is_cxx else "gcc-multilib"
            raise EntryError(
                f"c32: needs a compiler that can build for 32 bits, and {self.command[0]} cannot: "
                f"on Debian or Ubuntu, run `apt install {package}`"
            )
        raise EntryError(f"{subject} does not compile:\n{message}")

    def _works(self, folder: Path) -> bool:
        name, header = ("probe.cpp", "cerrno") if self.is_cxx else ("probe.c", "errno.h")
        (folder / name).write_text(f"#include <{header}>\nint main(void) {{ return 0; }}\n")
        return failure_of([*self.command, name, "-o", "probe"], folder) is None


def failure_of(command: list[str], folder: Path) -> str | None:
    """Run a build tool. None if it succeeds, or else the start of what it said."""
    done = subprocess.run(
        command,
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        check=False,
    )
    if done.returncode == 0:
        return None
    return "\n".join(done.stdout.decode(errors="replace").strip().splitlines()[:_MESSAGE_LINES])


def build_host(is_32_bit: bool, debug: bool, as_library: bool = False) -> Path:
    # Entries find the clock among the host's symbols.
    flags = ["-shared", "-fPIC"] if as_library else ["-rdynamic"]
    flags += ["-pthread", "-lrt", "-Wl,-z,now"] if sys.platform == "linux" else []
    flags += ["-DCHALLENGE_DEBUG", *DEBUG] if debug else []
    return _build_own(is_32_bit, flags, "host.c", "fork_server.c", "ticks.c")


def sanitizer_library() -> str:
    """AddressSanitizer's, for a program that was not linked with it."""
    command = [*Compiler.find().command, "-print-file-name=libasan.so"]
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout.strip()


def build_observer(is_32_bit: bool) -> Path | None:
    """None where it cannot be had: Python and GTP entries play without a compiler."""
    if sys.platform == "linux":
        with suppress(EntryError):
            return _build_own(is_32_bit, ["-shared", "-fPIC", "-w"], "observer.c")
    return None


def _build_own(is_32_bit: bool, flags: list[str], *names: str) -> Path:
    compiler = Compiler.find(is_32_bit=is_32_bit)
    options = ["-O2", *names, *flags, "-o", "host", "-ldl"]
    files = {name: Path(__file__).with_name(name).read_bytes() for name in names}

    def build(folder: Path) -> None:
        for name, text in files.items():
            (folder / name).write_bytes(text)
        compiler.run(options, folder, "the host for entries")

    return cached((compiler, options, files), build) / "host"


def build_entry(game_name: str, sources: Sources, is_32_bit: bool, debug: bool) -> Path:
    """A shared library whose `challenge_call` calls the entry."""
    game = GAMES[game_name]
    glue = _GLUE.format(function=game.prototype, arguments=c_arguments(game))
    header = HEADER.read_bytes()
    units = [
        _Unit.of(name, sources, is_32_bit, debug)
        for name in (sources.main, *other_c_files(sources, game.prototype))
    ]
    glue_file = f"../call_{game.prototype}.{'cpp' if units[0].compiler.is_cxx else 'c'}"

    def build(folder: Path) -> set[Path]:
        sources.write(folder / "source")
        (folder / "source" / glue_file).write_text(glue)
        (folder / "challenge").mkdir()
        (folder / "challenge" / "challenge.h").write_bytes(header)
        try:
            _link(units, sources, folder, glue_file, [])
        except EntryError as error:
            if f"compile:\n{glue_file}" in str(error) and not sources.mention(game.prototype):
                raise EntryError(f"{sources.origin} defines no function {game.prototype}") from None
            if len(units) == 1 or "multiple definition" not in str(error):
                raise
            _link(units, sources, folder, glue_file, _SHARED_DEFINITIONS)
        read = [path for rule in folder.glob("*.d") for path in depfile.prerequisites(rule)]
        return depfile.outside_inputs(read, [flag for unit in units for flag in unit.user_flags])

    inputs = units, depfile.search_paths(), sources.digest, glue, header, debug and sources.root
    return cached_while_unchanged(inputs, build) / "entry.so"


def _link(units: list[_Unit], sources: Sources, folder: Path, glue: str, flags: list[str]) -> None:
    """The glue shares the entry's own translation unit, and so its types and its linkage."""
    main, *others = units
    objects = [f"../{number}.o" for number in range(len(others))]
    for number, unit in enumerate(others):
        files = ["-c", f"./{unit.name}", "-o", objects[number]]
        unit.compile(sources, folder, str(number), files, flags)
    libraries = ["-lstdc++"] if any(unit.compiler.is_cxx for unit in others) else []
    files = ["-shared", "-include", f"./{main.name}", glue, *objects, "-o", "../entry.so"]
    main.compile(sources, folder, "entry", files, [*flags, *libraries, "-lm", "-pthread"])


@dataclass(frozen=True)
class _Unit:
    """A translation unit, and how it is compiled."""

    name: str
    compiler: Compiler
    options: list[str]
    user_flags: list[str]
    debug: bool

    @classmethod
    def of(cls, name: str, sources: Sources, is_32_bit: bool, debug: bool) -> _Unit:
        is_cxx = not name.endswith(".c")
        homes = [sources.main, *(sources.code if sources.is_folder else ())]
        searched = [*dict.fromkeys(f"./{Path(file).parent}" for file in homes), ".."]
        options = [
            *_LENIENT,
            *(_OLD_CXX if is_cxx else _OLD_C),
            *_LIBRARY,
            *(word for folder in searched for word in ("-idirafter", folder)),
            *("-I../challenge", "-include", "../challenge/challenge.h"),
        ]
        flags = depfile.user_flags("CXXFLAGS" if is_cxx else "CFLAGS")
        return cls(name, Compiler.find(is_cxx=is_cxx, is_32_bit=is_32_bit), options, flags, debug)

    def compile(
        self, sources: Sources, folder: Path, label: str, files: list[str], last: list[str]
    ) -> None:
        here, subject = folder / "source", str(sources.root / self.name)
        options = [*self.options, f"-Dmain=challenge_main_{label}", *files, *self.user_flags, *last]
        options += ["-MD", "-MF", f"../{label}.d"]
        if self.debug:
            options += [*DEBUG, f"-fdebug-prefix-map={here.resolve()}={sources.root}"]
        try:
            self.compiler.run(options, here, subject)
        except EntryError as error:
            macros = _own_name_macros(sources)
            if _MISSES_NULL.search(str(error)):
                macros += ["-Dnil=0L", "-DNULL=0L"]
            if not macros:
                raise
            self.compiler.run([*macros, *options], here, subject)


def _own_name_macros(sources: Sources) -> list[str]:
    code = without_c_comments(b"\n".join(sources.code.values()))
    return [f"-DCHALLENGE_OWN_{name}" for name, sign in _OWN_NAMES.items() if re.search(sign, code)]

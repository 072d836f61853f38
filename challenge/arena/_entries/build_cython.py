"""Compiles a Cython entry into an extension module that gives away the address of its function."""

import importlib.metadata
import os
import sys
from pathlib import Path

import challenge
from challenge._games import GAMES
from challenge.arena._entries.build_c import HEADER, Compiler, failure_of
from challenge.arena._entries.cache import cached
from challenge.arena._entries.prototype import c_arguments
from challenge.arena._entries.sources import Sources
from challenge.arena._errors import EntryError

_MODULE = "challenge_entry"

# It goes after the entry's text, so that directives stay on top and line numbers stay true.
# It has no indented block, as the entry may use tabs.
_GLUE = """

cdef int challenge_call(const long *challenge_in, long *challenge_out,
                        void *challenge_storage) noexcept: return {function}({arguments}) != 0

CHALLENGE_CALL = <size_t>&challenge_call
"""

# Through setuptools, so that `# distutils:` comments work. -O2 is what a C entry gets.
_SETUP = f"""
import shutil, sys
from Cython.Build import cythonize
from Cython.Compiler.Errors import CompileError
from setuptools import Extension, setup

scratch, *includes = sys.argv[1:]
module = Extension("{_MODULE}", ["{_MODULE}.pyx"], include_dirs=includes,
                   extra_compile_args=["-O2", "-g0", "-w"])
try:
    modules = cythonize([module], include_path=includes, language_level=3, quiet=True)
except CompileError:
    sys.exit(1)
built = setup(ext_modules=modules, py_modules=[], script_args=["-q", "build", "-b", scratch])
shutil.move(built.get_command_obj("build_ext").get_outputs()[0], scratch + "/../entry.so")
shutil.rmtree(scratch)
"""


def build_entry(game_name: str, sources: Sources) -> Path:
    game = GAMES[game_name]
    try:
        tools = [importlib.metadata.version(name) for name in ("Cython", "setuptools")]
    except importlib.metadata.PackageNotFoundError:
        raise EntryError(
            f"{sources.origin} needs Cython: run `pip install '.[cython]'` in the project's folder"
        ) from None
    glue = _GLUE.format(function=game.prototype, arguments=c_arguments(game))

    def build(folder: Path) -> None:
        sources.write(folder / "source")
        main = folder / "source" / sources.main
        main.with_name(f"{_MODULE}.pyx").write_bytes(main.read_bytes() + glue.encode())
        if main.with_suffix(".pxd").exists():
            main.with_suffix(".pxd").rename(main.with_name(f"{_MODULE}.pxd"))
        includes = [".", challenge.get_include(), str(HEADER.parent)]
        command = [sys.executable, "-c", _SETUP, str(folder / "build"), *includes]
        if (message := failure_of(command, main.parent)) is not None:
            message = message.replace(f"{_MODULE}.pyx", main.name)
            raise EntryError(f"{sources.origin} does not compile:\n{message}")

    platform = sys.version, tools, challenge.__version__, Compiler.find(), os.environ.get("CFLAGS")
    return cached((platform, sources.digest, glue, _SETUP), build) / "entry.so"

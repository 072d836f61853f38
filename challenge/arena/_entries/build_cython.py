"""Compiles a Cython entry into an extension module that gives away the address of its function."""

import importlib.metadata
import json
import os
import shlex
import shutil
import sys
from pathlib import Path

import challenge
from challenge._games import GAMES
from challenge.arena._entries import depfile
from challenge.arena._entries.build_c import DEBUG, HEADER, Compiler, failure_of
from challenge.arena._entries.cache import cached_while_unchanged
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
import json, os, pathlib, shutil, sys
from Cython.Build import cythonize
from Cython.Build.Dependencies import create_dependency_tree
from Cython.Compiler.Errors import CompileError
from setuptools import Extension, setup

scratch, flags, debug, *includes = sys.argv[1:]
debug = json.loads(debug)
if flags:
    os.environ["CFLAGS"] = flags
module = Extension("{_MODULE}", ["{_MODULE}.pyx"], include_dirs=includes,
                   extra_compile_args=["-O2", "-g0", "-w", "-MD", *debug], extra_link_args=debug)
try:
    modules = cythonize([module], include_path=includes, language_level=3, quiet=True,
                        emit_linenums=bool(debug))
except CompileError:
    sys.exit(1)
built = setup(ext_modules=modules, py_modules=[], script_args=["-q", "build", "-b", scratch])
shutil.move(built.get_command_obj("build_ext").get_outputs()[0], scratch + "/../entry.so")
read = sorted(create_dependency_tree().all_dependencies("{_MODULE}.pyx"))
linked = [*modules[0].extra_objects, *("-l" + name for name in modules[0].libraries),
          *("-L" + name for name in modules[0].library_dirs)]
pathlib.Path(scratch, "read.json").write_text(json.dumps([read, linked]))
"""


def build_entry(game_name: str, sources: Sources, debug: bool) -> Path:
    game = GAMES[game_name]
    try:
        tools = [importlib.metadata.version(name) for name in ("Cython", "setuptools")]
    except importlib.metadata.PackageNotFoundError:
        raise EntryError(
            f"{sources.origin} needs Cython: run `pip install -e '.[cython]'` in the checkout"
        ) from None
    glue = _GLUE.format(function=game.prototype, arguments=c_arguments(game))
    flags = depfile.user_flags("CFLAGS")

    def build(folder: Path) -> set[Path]:
        sources.write(folder / "source")
        main = folder / "source" / sources.main
        main.with_name(f"{_MODULE}.pyx").write_bytes(main.read_bytes() + glue.encode())
        if main.with_suffix(".pxd").exists():
            main.with_suffix(".pxd").rename(main.with_name(f"{_MODULE}.pxd"))
        includes = [".", challenge.get_include(), str(HEADER.parent)]
        scratch = folder / "build"
        renamed = f"-fdebug-prefix-map={_MODULE}.pyx={sources.origin}"
        settings = str(scratch), shlex.join(flags), json.dumps([*DEBUG, renamed] if debug else [])
        command = [sys.executable, "-c", _SETUP, *settings, *includes]
        if (message := failure_of(command, main.parent)) is not None:
            message = message.replace(f"{_MODULE}.pyx", main.name)
            raise EntryError(f"{sources.origin} does not compile:\n{message}")
        cimported, linked = json.loads((scratch / "read.json").read_text())
        read = [path for rule in scratch.rglob("*.d") for path in depfile.prerequisites(rule)]
        shutil.rmtree(scratch)
        inputs = depfile.outside_inputs([*read, *map(Path, cimported)], [*flags, *linked])
        return {path for path in inputs if folder.resolve() not in path.resolve().parents}

    platform = sys.version, tools, challenge.__version__, Compiler.find(), flags
    paths = depfile.search_paths(), os.environ.get("PYTHONPATH")
    inputs: tuple[object, ...] = platform, paths, sources.digest, glue, _SETUP, HEADER.read_bytes()
    inputs += (DEBUG, sources.origin) if debug else ()
    return cached_while_unchanged(inputs, build) / "entry.so"

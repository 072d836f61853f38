"""Builds the compiled modules. Everything else about the package is in pyproject.toml."""

import os
import platform
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

PACKAGE = Path("challenge")
DEBUG = os.environ.get("CHALLENGE_DEBUG") == "1"
# A change of flags alone rebuilds nothing, so each kind of build has its own folder.
BUILD = Path("build", "debug" if DEBUG else "release")
GENERATED = BUILD / "include"

DIRECTIVES = {
    "language_level": 3,
    "auto_pickle": False,
    "boundscheck": False,
    "wraparound": False,
    "cdivision": True,
    "annotation_typing": False,
}
# Vectors pass only between static functions, so notes on their calling convention are noise.
FLAGS = ["-Wno-psabi", "-fno-wrapv", *(["-O1", "-g"] if DEBUG else ["-O3", "-g0"])]
# A kernel is one large unit, in which gcc would stop inlining too soon. clang needs no such help.
FLAGS += ["--param=inline-unit-growth=200", "-Wno-unused-command-line-argument"]
# No FMA, so that both builds would round alike. _core/cpu.pyx checks for the same features.
AVX2_FLAGS = ["-mavx2", "-mbmi", "-mbmi2", "-mlzcnt", "-mpopcnt"]


def embed_weights() -> list[Path]:
    """Turn each GAME/NAME.weights into GAME_NAME_weights.h, a read-only array of that name."""
    GENERATED.mkdir(parents=True, exist_ok=True)
    headers = []
    for source in sorted(PACKAGE.glob("*/*.weights")):
        name = f"{source.parent.name}_{source.stem}_weights"
        values = ",".join(map(str, source.read_bytes()))
        text = f"static const unsigned char {name}[] __attribute__((aligned(32))) = {{{values}}};\n"
        header = GENERATED / f"{name}.h"
        if not header.exists() or header.read_text() != text:
            header.write_text(text)
        headers.append(header)
    return headers


def extensions() -> list[Extension]:
    """One extension for each .pyx file. Training programs compile their own when they run."""
    headers = [PACKAGE / "_core" / "intrinsics.h", *embed_weights()]
    is_x86_64 = platform.machine().lower() in ("x86_64", "amd64")
    return [
        Extension(
            ".".join(source.with_suffix("").parts),
            [str(source)],
            include_dirs=[".", str(GENERATED)],
            depends=[str(header) for header in headers],
            extra_compile_args=FLAGS + (AVX2_FLAGS if source.stem == "_avx2" else []),
        )
        for source in sorted([*PACKAGE.glob("*.pyx"), *PACKAGE.glob("*/*.pyx")])
        if is_x86_64 or source.stem != "_avx2"
    ]


def translate(modules: list[Extension], threads: int = 0) -> list[Extension]:
    return cythonize(
        modules, build_dir=str(BUILD / "c"), compiler_directives=DIRECTIVES, nthreads=threads
    )


if __name__ == "__main__":
    cores = os.cpu_count() or 1
    setup(
        # Cython's worker processes need fork, which is the default only on Linux.
        ext_modules=translate(extensions(), cores if platform.system() == "Linux" else 0),
        options={"build": {"build_base": str(BUILD)}, "build_ext": {"parallel": cores}},
    )

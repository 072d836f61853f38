"""Builds the compiled modules. Everything else about the package is in pyproject.toml."""

import os
import platform
import runpy
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

PACKAGE = Path("challenge")
COMPILER = runpy.run_path(str(PACKAGE / "_core" / "compiler.py"))
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
FLAGS_BY_KIND = {
    "release": ["-O3", "-g0"],
    "debug": ["-O1", "-g"],
    "sanitize": ["-O1", "-g1", "-DCHALLENGE_CANARIES", *SANITIZERS],
}
KIND = {"1": "debug", "sanitize": "sanitize"}.get(os.environ.get("CHALLENGE_DEBUG", ""), "release")
# A change of flags alone rebuilds nothing, so each kind of build has its own folder.
BUILD = Path("build", KIND)
GENERATED = BUILD / "include"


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
    headers = [*sorted(PACKAGE.glob("_core/*.h")), *embed_weights()]
    flags = COMPILER["FLAGS"] + FLAGS_BY_KIND[KIND]
    is_x86_64 = platform.machine().lower() in ("x86_64", "amd64")
    return [
        Extension(
            ".".join(source.with_suffix("").parts),
            [str(source)],
            include_dirs=[".", str(GENERATED)],
            depends=[str(header) for header in headers],
            extra_compile_args=flags + (COMPILER["AVX2_FLAGS"] if source.stem == "_avx2" else []),
            extra_link_args=SANITIZERS if KIND == "sanitize" else [],
        )
        for source in sorted([*PACKAGE.glob("*.pyx"), *PACKAGE.glob("*/*.pyx")])
        if is_x86_64 or source.stem != "_avx2"
    ]


def translate(modules: list[Extension], threads: int = 0) -> list[Extension]:
    folder, directives = str(BUILD / "c"), COMPILER["DIRECTIVES"]
    return cythonize(modules, build_dir=folder, compiler_directives=directives, nthreads=threads)


if __name__ == "__main__":
    cores = os.cpu_count() or 1
    setup(
        # Cython's worker processes need fork, which is the default only on Linux.
        ext_modules=translate(extensions(), cores if platform.system() == "Linux" else 0),
        options={"build": {"build_base": str(BUILD)}, "build_ext": {"parallel": cores}},
    )

"""Compiles a training module when it is needed, so that installing the package does not."""

import importlib.util
import tempfile
from pathlib import Path
from types import ModuleType

from Cython.Build import cythonize
from setuptools import Distribution, Extension

import challenge

_DIRECTIVES = {"language_level": 3, "boundscheck": False, "wraparound": False, "cdivision": True}
# Without fused multiply-add, a seed gives the same weights whatever the processor.
_FLAGS = ["-O3", "-Wno-psabi", "-fno-wrapv", "-ffp-contract=off", "--param=inline-unit-growth=200"]
_AVX2_FLAGS = ["-mavx2", "-mbmi", "-mbmi2", "-mlzcnt", "-mpopcnt"]


def compiled(source: Path) -> ModuleType:
    include = challenge.get_include()
    extension = Extension(
        source.stem,
        [str(source)],
        include_dirs=[include],
        extra_compile_args=_FLAGS + (_AVX2_FLAGS if challenge.KERNEL == "avx2" else []),
    )
    with tempfile.TemporaryDirectory() as folder:
        modules = cythonize(  # type: ignore[no-untyped-call]
            [extension],
            build_dir=folder,
            include_path=[include],
            compiler_directives=_DIRECTIVES,
            quiet=True,
        )
        command = Distribution({"ext_modules": modules}).get_command_obj("build_ext")
        command.build_lib = command.build_temp = folder
        command.ensure_finalized()
        command.run()
        spec = importlib.util.spec_from_file_location(source.stem, command.get_outputs()[0])
        assert spec is not None
        assert spec.loader is not None
        module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
    return module

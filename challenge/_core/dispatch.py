"""Chooses between the two builds of the kernels, once, at import."""

import importlib
import os
from pathlib import Path
from types import ModuleType

try:
    from challenge._core.cpu import has_avx2
except ModuleNotFoundError:
    raise ImportError(
        f"the challenge package in {Path(__file__).parents[2]} is not built for this Python: "
        "run `pip install -e .` there, or start Python in another folder to use an installed copy"
    ) from None


def _choose_kernel() -> str:
    wanted = os.environ.get("CHALLENGE_KERNEL")
    if not wanted:
        return "avx2" if has_avx2() else "portable"
    if wanted not in ("avx2", "portable"):
        raise ImportError(f"CHALLENGE_KERNEL must be avx2 or portable, not {wanted!r}")
    if wanted == "avx2" and not has_avx2():
        raise ImportError("CHALLENGE_KERNEL is avx2, but this processor lacks AVX2 or BMI2")
    return wanted


KERNEL = _choose_kernel()


def load_kernel(package: str) -> ModuleType:
    return importlib.import_module(f"{package}._{KERNEL}")

"""The build of the kernel that suits this processor."""

from typing import TYPE_CHECKING

from challenge._core.dispatch import load_kernel

if TYPE_CHECKING:
    from challenge.accordion import _portable as kernel
else:
    kernel = load_kernel(__package__)

__all__ = ["kernel"]

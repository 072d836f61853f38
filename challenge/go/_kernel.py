"""The kernel. It has one build, as one for AVX2 is hardly faster."""

from challenge.go import _portable as kernel

__all__ = ["kernel"]

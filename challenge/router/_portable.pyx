"""The Router Rules kernel for any processor."""

include "_calls.pxi"

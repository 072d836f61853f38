"""The Go kernel, for any processor."""

include "_board.pxi"
include "_calls.pxi"

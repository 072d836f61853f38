"""The Go kernel for any processor."""

include "_kernel.pxi"

"""The Hex kernel for any processor."""

include "_kernel.pxi"

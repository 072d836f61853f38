"""The Connect Four kernel for any processor."""

include "_kernel.pxi"

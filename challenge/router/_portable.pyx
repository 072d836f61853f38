"""The Router Rules kernel for any processor."""

include "_kernel.pxi"

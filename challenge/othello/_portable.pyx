"""The Othello kernel for any processor."""

include "_kernel.pxi"

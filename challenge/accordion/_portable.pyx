"""The Accordion kernel for any processor."""

include "_calls.pxi"

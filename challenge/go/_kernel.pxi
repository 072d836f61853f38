# The whole compiled module. _portable.pyx and _avx2.pyx differ only in their compiler flags.

include "_board.pxi"
include "_calls.pxi"

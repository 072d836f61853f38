# The part of a compiled board that every game shares: its moves, as Python sees them.

from libc.stdint cimport uint64_t


cdef class History:
    cdef list played        # the moves so far
    cdef tuple move_of      # the (row, col) of each cell and of PASS_CELL, made once

    cdef int cell_of(self, object move, int size) except -1
    cdef int cell_on_board(self, object cell, int size) except -1
    cdef int take_back(self, int size) except -1
    cdef list cells_in(self, const uint64_t *rows, int size)

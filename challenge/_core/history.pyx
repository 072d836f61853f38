"""The part of a compiled board that every game shares: its moves, as Python sees them."""

from challenge._core.bits cimport bits_first
from challenge._core.boundary cimport clamped
from challenge._core.cell cimport MAX_CELLS, MAX_SIZE, cell_at, cell_from_move

from challenge._core.types import PASS

cdef tuple MOVES = (*[divmod(cell, MAX_SIZE) for cell in range(MAX_CELLS)], PASS)


cdef class History:
    def __cinit__(self):
        self.played = []
        self.move_of = MOVES

    @property
    def moves(self):
        """The moves so far, passes included, as a new list."""
        return self.played.copy()

    cdef int cell_of(self, object move, int size) except -1:
        try:
            row, col = move
            return cell_from_move(clamped(row), clamped(col), size)
        except (TypeError, ValueError):
            raise TypeError(f"expected a (row, col) pair of integers, not {move!r}") from None

    cdef int cell_on_board(self, object cell, int size) except -1:
        cdef int index = self.cell_of(cell, size)
        if index >= MAX_CELLS:
            raise IndexError(f"{cell} is off the {size}x{size} board")
        return index

    cdef int take_back(self, int size) except -1:
        if not self.played:
            raise IndexError("there is no move to take back")
        return self.cell_of(self.played.pop(), size)

    cdef list cells_in(self, const uint64_t *rows, int size):
        """The set bits of a word for each row, as moves in reading order."""
        cdef list cells = []
        cdef uint64_t left
        cdef int row
        for row in range(size):
            left = rows[row]
            while left:
                cells.append(self.move_of[cell_at(row, bits_first(left))])
                left &= left - 1
        return cells

# A cell is row * 64 + column on every size of board. Saved games hold moves in this form.

from libc.stdint cimport uint64_t

from challenge._core.bits cimport bits_count, bits_first, bits_select


cdef enum:
    MAX_SIZE = 64
    MAX_CELLS = 4096
    PASS_CELL = 4096   # the move (-1, -1)
    NO_CELL = 4097     # anything else that is not on the board


cdef inline int cell_at(int row, int col) noexcept nogil:
    return row << 6 | col


cdef inline int cell_row(int cell) noexcept nogil:
    return cell >> 6


cdef inline int cell_col(int cell) noexcept nogil:
    return cell & 63


cdef inline bint cell_is_on_board(int cell, int size) noexcept nogil:
    return cell >= 0 and cell_row(cell) < size and cell_col(cell) < size


cdef inline int cell_from_move(long row, long col, int size) noexcept nogil:
    if 0 <= row < size and 0 <= col < size:
        return cell_at(<int>row, <int>col)
    return PASS_CELL if row == -1 and col == -1 else NO_CELL


cdef inline int cell_by_rank(const uint64_t *rows, int size, int rank) noexcept nogil:
    """Of a set held as a word for each row. PASS_CELL if the set has too few."""
    cdef int row
    for row in range(size):
        if rank < bits_count(rows[row]):
            return cell_at(row, bits_first(bits_select(rows[row], rank)))
        rank -= bits_count(rows[row])
    return PASS_CELL

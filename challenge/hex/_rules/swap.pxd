# The swap rule, or pie rule: H may answer V's first stone by taking it over.
#
# Here the pieces swap, as SGF's swap-pieces: the stone is mirrored in the long diagonal and becomes
# H's, and V moves again. So each player keeps its edges, and turns alternate as ever.

from libc.stdint cimport uint64_t

from challenge._core.bits cimport bits_first
from challenge._core.cell cimport cell_at, cell_col, cell_row
from challenge._core.search.budget cimport Budget
from challenge.hex._rules.perft cimport position_perft
from challenge.hex._rules.position cimport (
    HORIZONTAL, Position, position_empties, position_play, position_toggle, position_undo,
)


cdef inline int cell_mirrored(int cell) noexcept nogil:
    return cell_at(cell_col(cell), cell_row(cell))


cdef inline int first_stone(const Position *position, int side) noexcept nogil:
    """In reading order; -1 if the side has none."""
    cdef int row
    for row in range(position.size):
        if position.stones[row][side]:
            return cell_at(row, bits_first(position.stones[row][side]))
    return -1


cdef inline int moves_to_swap(const Position *position) noexcept nogil:
    """0 if H could swap now, 1 if after V's move, and otherwise -1."""
    cdef int stones = position.size * position.size - position_empties(position)
    if stones != position.turn or first_stone(position, HORIZONTAL) >= 0:
        return -1
    return 1 - stones


cdef inline void position_swap(Position *position) noexcept nogil:
    """Give the only stone to the side to move. A second call takes that back."""
    cdef int cell = first_stone(position, 1 - position.turn)
    position_toggle(position, 1 - position.turn, cell)
    position_play(position, cell_mirrored(cell))


cdef inline uint64_t perft_of_swaps(Position *position, int depth, Budget *budget) noexcept nogil:
    """The sequences that have a swap in them, which position_perft leaves out."""
    cdef int size = position.size, before = moves_to_swap(position), row, col
    cdef uint64_t total = 0
    if before < 0 or depth <= before:
        return 0
    if before:
        for row in range(size):
            for col in range(size):
                position_play(position, cell_at(row, col))
                total += perft_of_swaps(position, depth - 1, budget)
                position_undo(position, cell_at(row, col))
        return total
    position_swap(position)
    total = position_perft(position, size * size - 1, depth - 1, budget) if depth > 1 else 1
    position_swap(position)
    return total

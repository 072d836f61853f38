# The history heuristic (Schaeffer, "The History Heuristic and Alpha-Beta Search Enhancements in
# Practice", 1989): a square that has just given cutoffs elsewhere is tried first.

from libc.stdint cimport int16_t, uint64_t

from challenge._core.bits cimport bit, bits_first
from challenge._core.search.move_list cimport ranked, ranked_cell
from challenge.othello._rules.bitboard cimport bitboard_neighbours, corner_squares


cdef enum:
    ALWAYS = 4096


# How often a move gave a cutoff lately, out of ALWAYS. The parity of the empty squares stands for
# the side, which it is until someone passes.
cdef struct History:
    int16_t rates[2][64]


cdef inline void history_start(History *history) noexcept nogil:
    """Corners first, and X- and C-squares last."""
    cdef uint64_t risky = bitboard_neighbours(corner_squares())
    cdef int square
    for square in range(64):
        history.rates[0][square] = history.rates[1][square] = (
            3000 if bit(square) & corner_squares() else 500 if bit(square) & risky else 1500
        )


cdef inline int history_pick(const History *history, int empties, uint64_t moves) noexcept nogil:
    cdef int best = 0, square
    while moves:
        square = bits_first(moves)
        moves &= moves - 1
        best = max(best, ranked(history.rates[empties & 1][square], square))
    return ranked_cell(best)


cdef inline void history_learn(History *history, int empties, int square, bint cut) noexcept nogil:
    cdef int16_t *rate = &history.rates[empties & 1][square]
    rate[0] += (ALWAYS * cut - rate[0]) // 16

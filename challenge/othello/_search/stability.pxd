# The stability cutoff on 8 x 8: the opponent's discs that can never flip bound the final score.

from libc.stdint cimport uint64_t

from challenge._core.bits cimport Quad, bits_count, quad_all, quad_lane, quad_of
from challenge.othello._rules.bitboard cimport bitboard_shifts


cdef inline Quad exposed_squares(uint64_t empty) noexcept nogil:
    """For each axis, the squares that lie inside a line that is not full."""
    cdef Quad step = bitboard_shifts(), twice = step + step
    cdef Quad goes_up = quad_of(0x7F7F7F7F7F7F7F7FULL, 0x00FFFFFFFFFFFFFFULL,
                                0x00FEFEFEFEFEFEFEULL, 0x007F7F7F7F7F7F7FULL)
    cdef Quad goes_twice = goes_up & goes_up >> step
    cdef Quad goes_four = goes_twice & goes_twice >> twice
    cdef Quad exposed = quad_all(empty)
    exposed |= (exposed & goes_up) << step | exposed >> step & goes_up
    exposed |= (exposed & goes_twice) << twice | exposed >> twice & goes_twice
    exposed |= (exposed & goes_four) << (twice + twice) | exposed >> (twice + twice) & goes_four
    return exposed & goes_up & goes_up << step


cdef inline uint64_t stable_discs(uint64_t discs, uint64_t empty) noexcept nogil:
    """On each of their lines no square is empty, or a neighbour is the board's edge or a stable
    disc of their own colour."""
    cdef Quad exposed = exposed_squares(empty)
    cdef uint64_t stable = 0, grown
    while True:
        grown = discs & ~(quad_lane(exposed, 0) & ~(stable << 1 | stable >> 1)
                          | quad_lane(exposed, 1) & ~(stable << 8 | stable >> 8)
                          | quad_lane(exposed, 2) & ~(stable << 7 | stable >> 7)
                          | quad_lane(exposed, 3) & ~(stable << 9 | stable >> 9))
        if grown == stable:
            return stable
        stable = grown


cdef inline int stability_bound(
    uint64_t mine, uint64_t theirs, int empties, int alpha
) noexcept nogil:
    """What their stable discs leave of the score. Worked out only if it might be down to alpha."""
    if 64 - 2 * bits_count(theirs) > alpha - 4 - 2 * empties:
        return 64
    return 64 - 2 * bits_count(stable_discs(theirs, ~(mine | theirs)))

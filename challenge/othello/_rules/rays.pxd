# Flips on 8 x 8 from a table of the rays that leave each square, which takes fewer steps than the
# fills of bitboard.pxd. The last move of a game needs only their number, which is looked up line
# by line, after one multiplication has gathered the line into a byte ("kindergarten" bitboards).

from libc.stdint cimport uint8_t, uint64_t

from challenge._core.bits cimport bit, bits_first, bits_last


# By steps of 1, 7, 8 and 9, and without the square itself.
cdef struct Rays:
    uint64_t up[4]     # towards the higher bits
    uint64_t down[4]


cdef struct LastFlips:
    uint8_t counts[8][256]      # by the move's place in a full line, and the mover's discs in it
    uint64_t diagonals[64][2]


cdef inline void rays_start(Rays *rays) noexcept nogil:
    """Fill rays[0..63]. A ray is the next square along it, and that square's own ray."""
    cdef int square, line, step, col
    for square in range(64):
        for line in range(4):
            step = 1 if line == 0 else 6 + line
            col = (square & 7) - (1 if line == 0 else line - 2)
            rays[square].down[line] = rays[63 - square].up[line] = 0
            if square >= step and 0 <= col < 8:
                rays[square].down[line] = bit(square - step) | rays[square - step].down[line]
                rays[63 - square].up[line] = (bit(63 - square + step)
                                              | rays[63 - square + step].up[line])


cdef inline uint64_t rays_flips(const Rays *rays, uint64_t mine, uint64_t theirs) noexcept nogil:
    """Along each ray, the discs before the first square that is not theirs, if that one is mine.

    Vectors would take fewer instructions, but have more latency, which is what limits the solver.
    """
    cdef uint64_t flips = 0, stops, anchor
    cdef int line
    for line in range(4):
        stops = rays.up[line] & ~theirs
        anchor = stops & -stops & mine
        flips |= (anchor - (anchor != 0)) & rays.up[line]
        anchor = bit(bits_last(rays.down[line] & ~theirs | 1)) & (rays.down[line] & mine)
        flips |= -(anchor + anchor) & rays.down[line]
    return flips


cdef inline void last_flips_start(LastFlips *last, const Rays *rays) noexcept nogil:
    cdef int place, square
    cdef uint64_t above, below
    for place in range(8):
        for above in range(bit(7 - place)):
            for below in range(bit(place + 1)):
                last.counts[place][above << (place + 1) | below] = (
                    (bits_first(above) if above else 0)
                    + (max(place - 1 - bits_last(below), 0) if below else 0)
                )
    for square in range(64):
        last.diagonals[square][0] = rays[square].up[1] | rays[square].down[1]
        last.diagonals[square][1] = rays[square].up[3] | rays[square].down[3]


cdef inline int last_flips_count(const LastFlips *last, uint64_t mine, int square) noexcept nogil:
    """For the one empty square of a board, on which all that is not mine is theirs."""
    cdef const uint8_t *by_col = last.counts[square & 7]
    cdef uint64_t column = 0x0101010101010101ULL
    cdef uint64_t in_column = (mine >> (square & 7) & column) * 0x0102040810204080ULL >> 56
    return (by_col[<uint8_t>(mine >> (square & 56))]
            + by_col[(mine & last.diagonals[square][0]) * column >> 56]
            + by_col[(mine & last.diagonals[square][1]) * column >> 56]
            + last.counts[square >> 3][in_column])

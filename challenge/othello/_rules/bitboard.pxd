# Bitboards: the rules on 8 x 8, with 64 bits for each side. Square row * 8 + col is that bit:
#
#      0  1  2 ...  7        A step east is << 1, south << 8,
#      8  9 10 ... 15        south-west << 7 and south-east << 9.
#      :              :      The four lanes of a Quad follow these four axes at once.
#     56 57 58 ... 63
#
# Moves and flips come from parallel-prefix (Kogge-Stone) fills through the opponent's discs.

from libc.stdint cimport uint64_t

from challenge._core.bits cimport HAS_AVX2, Quad, quad_all, quad_is_zero, quad_of, quad_union
from challenge._core.cell cimport cell_at, cell_col, cell_row


cdef inline int square_of(int cell) noexcept nogil:
    return cell_row(cell) * 8 + cell_col(cell)


cdef inline int cell_of_square(int square) noexcept nogil:
    return cell_at(square >> 3, square & 7)


cdef inline Quad bitboard_shifts() noexcept nogil:
    return quad_of(1, 8, 7, 9)


cdef inline uint64_t inner_columns() noexcept nogil:
    """Only here can a disc flip along a row or diagonal; the mask also stops a shift wrapping."""
    return 0x7E7E7E7E7E7E7E7EULL


cdef inline Quad quad_flippable(uint64_t discs) noexcept nogil:
    cdef uint64_t inner = inner_columns()
    return quad_all(discs) & quad_of(inner, ~(<uint64_t>0), inner, inner)


cdef inline Quad quad_fill_up(Quad origin, Quad discs, Quad step) noexcept nogil:
    """The unbroken runs of `discs` that start one step above `origin`: 1, 2, 4, then 6 long."""
    cdef Quad pairs = discs & discs << step
    cdef Quad run = discs & origin << step
    run |= discs & run << step
    run |= pairs & run << (step + step)
    return run | pairs & run << (step + step)


cdef inline Quad quad_fill_down(Quad origin, Quad discs, Quad step) noexcept nogil:
    cdef Quad pairs = (discs & discs << step) >> step
    cdef Quad run = discs & origin >> step
    run |= discs & run >> step
    run |= pairs & run >> (step + step)
    return run | pairs & run >> (step + step)


cdef inline Quad quad_moves(Quad mine, Quad theirs, Quad step) noexcept nogil:
    """The squares just beyond each run of theirs that starts at a disc of mine."""
    return quad_fill_up(mine, theirs, step) << step | quad_fill_down(mine, theirs, step) >> step


cdef inline Quad quad_flips(Quad move, Quad mine, Quad theirs, Quad step) noexcept nogil:
    """The runs of theirs that start at the move and end at a disc of mine."""
    cdef Quad up = quad_fill_up(move, theirs, step), down = quad_fill_down(move, theirs, step)
    return up & ~quad_is_zero(up << step & mine) | down & ~quad_is_zero(down >> step & mine)


# Without AVX2 the lanes of a Quad cannot shift by different steps, so each axis goes by itself.

cdef inline uint64_t fill_up(uint64_t origin, uint64_t discs, int step) noexcept nogil:
    cdef uint64_t pairs = discs & discs << step, run = discs & origin << step
    run |= discs & run << step
    run |= pairs & run << 2 * step
    return run | pairs & run << 2 * step


cdef inline uint64_t fill_down(uint64_t origin, uint64_t discs, int step) noexcept nogil:
    cdef uint64_t pairs = (discs & discs << step) >> step, run = discs & origin >> step
    run |= discs & run >> step
    run |= pairs & run >> 2 * step
    return run | pairs & run >> 2 * step


cdef inline uint64_t axis_moves(uint64_t mine, uint64_t theirs, int step) noexcept nogil:
    return fill_up(mine, theirs, step) << step | fill_down(mine, theirs, step) >> step


cdef inline uint64_t axis_flips(
    uint64_t move, uint64_t mine, uint64_t theirs, int step
) noexcept nogil:
    cdef uint64_t up = fill_up(move, theirs, step), down = fill_down(move, theirs, step)
    return (up & -<uint64_t>(up << step & mine != 0)
            | down & -<uint64_t>(down >> step & mine != 0))


cdef inline uint64_t bitboard_moves(uint64_t mine, uint64_t theirs) noexcept nogil:
    cdef uint64_t inner = theirs & inner_columns(), reach
    if HAS_AVX2:
        reach = quad_union(quad_moves(quad_all(mine), quad_flippable(theirs), bitboard_shifts()))
    else:
        reach = (axis_moves(mine, inner, 1) | axis_moves(mine, theirs, 8)
                 | axis_moves(mine, inner, 7) | axis_moves(mine, inner, 9))
    return reach & ~(mine | theirs)


cdef inline uint64_t bitboard_flips(uint64_t mine, uint64_t theirs, uint64_t move) noexcept nogil:
    """The discs that flip when mine plays the empty square `move`, a single bit; 0 if illegal."""
    cdef uint64_t inner = theirs & inner_columns()
    if HAS_AVX2:
        return quad_union(
            quad_flips(quad_all(move), quad_all(mine), quad_flippable(theirs), bitboard_shifts())
        )
    return (axis_flips(move, mine, inner, 1) | axis_flips(move, mine, theirs, 8)
            | axis_flips(move, mine, inner, 7) | axis_flips(move, mine, inner, 9))


cdef inline uint64_t corner_squares() noexcept nogil:
    return 0x8100000000000081ULL


cdef inline uint64_t edge_squares() noexcept nogil:
    return 0xFF818181818181FFULL


cdef inline uint64_t bitboard_neighbours(uint64_t squares) noexcept nogil:
    cdef uint64_t beside = (squares << 1 & 0xFEFEFEFEFEFEFEFEULL
                            | squares >> 1 & 0x7F7F7F7F7F7F7F7FULL)
    return beside | (squares | beside) << 8 | (squares | beside) >> 8

# Boards whose planes fit in one or two words, where a few shifts look at every line at once.
#
# Each function is compiled three times: for Classic, the 7x6 board with four in a row, where
# every mask and shift is a constant; for Narrow, any other board of one word; and for Wide.

from libc.stdint cimport uint64_t

from challenge._core.bits cimport bits_count, bits_first
from challenge.connect4._rules cimport Position, direction_step, position_plane


# Cython tells fused types apart by these base types. The C compiler sees only the quoted ones.
cdef extern from *:
    ctypedef size_t Classic "uint64_t"
    ctypedef unsigned long Narrow "uint64_t"
    ctypedef unsigned long long Wide "__uint128_t"


ctypedef fused Bits:
    Classic
    Narrow
    Wide


cdef enum:
    MAX_BITS = 128


cdef struct Geometry:
    Wide bottom, cells          # the lowest cell of each column; every cell
    int cols, rows, connect
    int directions              # how many have room for a line
    int steps[4]


cdef inline bint fits_bitboard(const Position *position) noexcept nogil:
    return position.plane_words <= 2


cdef inline bint is_classic(const Position *position) noexcept nogil:
    return position.cols == 7 and position.rows == 6 and position.connect == 4


cdef inline void geometry_start(Geometry *geometry, const Position *position) noexcept nogil:
    cdef int col, direction
    cdef bint is_high = position.rows >= position.connect
    cdef bint is_long = position.cols >= position.connect
    geometry.cols, geometry.rows, geometry.connect = position.cols, position.rows, position.connect
    geometry.bottom = geometry.directions = 0
    for col in range(position.cols):
        geometry.bottom |= <Wide>1 << col * (position.rows + 1)
    geometry.cells = (geometry.bottom << position.rows) - geometry.bottom
    # Leaving out the other directions keeps every shift below the width of the word.
    for direction in range(4):
        if (is_high or direction == 2) and (is_long or direction == 0):
            geometry.steps[geometry.directions] = direction_step(position.rows, direction)
            geometry.directions += 1


cdef inline Wide position_bits(const Position *position, int side) noexcept nogil:
    cdef const uint64_t *plane = position_plane(position, side)
    return <Wide>(plane[1] if position.plane_words == 2 else 0) << 64 | plane[0]


# In these four, `like` serves only to choose the type.

cdef inline int cols_of(const Geometry *geometry, Bits like) noexcept nogil:
    if Bits is Classic:
        return 7
    else:
        return geometry.cols


cdef inline int rows_of(const Geometry *geometry, Bits like) noexcept nogil:
    if Bits is Classic:
        return 6
    else:
        return geometry.rows


cdef inline Bits bottom_of(const Geometry *geometry, Bits like) noexcept nogil:
    if Bits is Classic:
        return 0x40810204081ULL
    else:
        return <Bits>geometry.bottom


cdef inline Bits cells_of(const Geometry *geometry, Bits like) noexcept nogil:
    if Bits is Classic:
        return 0x40810204081ULL * 63
    else:
        return <Bits>geometry.cells


cdef inline int count_of(Bits cells) noexcept nogil:
    if Bits is Wide:
        return bits_count(<uint64_t>cells) + bits_count(<uint64_t>(cells >> 64))
    else:
        return bits_count(cells)


cdef inline int first_of(Bits cells) noexcept nogil:
    if Bits is Wide:
        if not <uint64_t>cells:
            return 64 + bits_first(<uint64_t>(cells >> 64))
    return bits_first(<uint64_t>cells)


cdef inline Bits playable(const Geometry *geometry, Bits taken) noexcept nogil:
    """The lowest empty cell of each column: the carry of an addition finds them all."""
    return (taken + bottom_of(geometry, taken)) & cells_of(geometry, taken)


cdef inline Bits fours(Bits discs, int step) noexcept nogil:
    cdef Bits pairs = discs & discs >> step
    return pairs & pairs >> 2 * step


cdef inline bint has_line(const Geometry *geometry, Bits discs) noexcept nogil:
    """The fifth win check. Each shift doubles the length of the runs that are left."""
    cdef Bits runs
    cdef int direction, length, more
    if Bits is Classic:
        return (fours(discs, 1) | fours(discs, 6) | fours(discs, 7) | fours(discs, 8)) != 0
    else:
        for direction in range(geometry.directions):
            runs, length = discs, 1
            while length < geometry.connect:
                more = min(length, geometry.connect - length)
                runs &= runs >> more * geometry.steps[direction]
                length += more
            if runs:
                return True
        return False


cdef inline Bits gaps_in_fours(Bits discs, int step) noexcept nogil:
    cdef Bits after = discs << step, before = discs >> step
    return (after & discs << 2 * step & (discs << 3 * step | before)
            | before & discs >> 2 * step & (discs >> 3 * step | after))


cdef inline Bits gaps_in_lines(Bits discs, int step, int connect) noexcept nogil:
    cdef Bits behind[MAX_BITS]      # the cells with that many discs in a run before them
    cdef Bits ahead = ~(<Bits>0), gaps
    cdef int length
    behind[0] = ahead
    for length in range(1, connect):
        behind[length] = behind[length - 1] & discs << length * step
    gaps = behind[connect - 1]
    for length in range(1, connect):
        ahead &= discs >> length * step
        gaps |= ahead & behind[connect - 1 - length]
    return gaps


cdef inline Bits threats_of(const Geometry *geometry, Bits discs, Bits taken) noexcept nogil:
    """The empty cells, playable or not, in which one more disc would make a line."""
    cdef Bits gaps = 0
    cdef int direction, step = rows_of(geometry, discs) + 1
    if Bits is Classic or geometry.connect == 4 and geometry.directions == 4:
        gaps = (discs << 1 & discs << 2 & discs << 3 | gaps_in_fours(discs, step - 1)
                | gaps_in_fours(discs, step) | gaps_in_fours(discs, step + 1))
    else:
        for direction in range(geometry.directions):
            gaps |= gaps_in_lines(discs, geometry.steps[direction], geometry.connect)
    return gaps & cells_of(geometry, discs) & ~taken

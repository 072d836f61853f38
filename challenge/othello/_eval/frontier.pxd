# Frontier patterns, the features of a large board's evaluation. Frontier discs are an old feature
# (Rosenbloom, "A World-Championship-Level Othello Program", 1982); classifying them line by line,
# so that one table serves any length of line, is our own.
#
# A frontier disc of a line has an empty cell next to it along that line. Every flip along the
# line starts at one, so all that is still to happen on it shows there:
#
#       | . . X X X O O X ...        ahead:  the wall, after two empty cells
#         ---  -----  ---            first:  a run of three
#       ahead  first  second         second: a run of two, with the first's colour behind it
#
# The same few kinds describe potential mobility on inner lines, wedges and stable runs on the
# edges, and X-squares on the long diagonals. A *ray* is a frontier disc as the empty cell next to
# it sees it, so a cell has eight, and they tell all that a move there would flip.

from libc.stdint cimport uint32_t, uint64_t

from challenge._core.bits cimport bits_below, bits_first, bits_leading
from challenge.othello._rules.lines cimport FIRST_COLUMN, FIRST_RISING, FIRST_ROW, MAIN_DIAGONAL


cdef enum:
    LINE_KINDS = 6    # edge, next to an edge, inner; long diagonal, next to one, other diagonal
    AHEAD_KINDS = 9   # the wall after 1 to 4+ empty cells; either colour after 1 or 2; a wider gap
    BEHIND_KINDS = 8  # a second run of 0, 1 or 2+, and then an empty cell, the wall or a disc
    FRONTIER_KINDS = LINE_KINDS * AHEAD_KINDS * BEHIND_KINDS
    # A ray's pattern is coarser: an edge, another row or column, or a diagonal; what is ahead and
    # behind; a first run of one disc or of more; its colour. The first four stand for no ray.
    RAY_PATTERNS = 4 + 3 * AHEAD_KINDS * BEHIND_KINDS * 4


# From the lowest bits: 2 for the side that can flip along it, 10 for the pattern, 4 for what the
# pattern leaves out of the line's kind, and 8 for each run's length. It is 0 if no disc is next to
# the cell.
ctypedef uint32_t Ray


cdef struct LineShape:
    uint64_t cells   # 0 for a line that is too short for any disc to flip on it
    int kind


cdef struct FrontierDisc:
    int kind
    int first, second   # lengths of the runs


cdef inline LineShape line_shape(int line, int size) noexcept nogil:
    cdef int index, offset, length
    if line < FIRST_COLUMN + 64:
        index = line - (FIRST_ROW if line < FIRST_COLUMN else FIRST_COLUMN)
        if not 0 <= index < size:
            return LineShape(0, 0)
        return LineShape(bits_below(size), min(index, size - 1 - index, 2))
    # The column in which the diagonal starts; if negative, how far short of the last it stops.
    offset = MAIN_DIAGONAL - line if line < FIRST_RISING else line - FIRST_RISING - (size - 1)
    length = size - max(offset, -offset)
    if length < 3:
        return LineShape(0, 0)
    return LineShape(bits_below(length) << max(offset, 0), 3 + min(size - length, 2))


cdef inline FrontierDisc frontier_disc(
    int line_kind, int gap, bint wall_ahead, bint theirs_ahead, int first, int second,
    bint wall_behind, bint disc_behind,
) noexcept nogil:
    """`gap` counts the empty cells ahead. What is behind is what follows the last run."""
    cdef int hole = min(2 + 2 * gap + theirs_ahead, 8)
    cdef int ahead = hole + (min(gap, 4) - 1 - hole) * wall_ahead
    cdef int behind = wall_behind + 2 * disc_behind + 3 * min(second, 2) - (second > 0)
    return FrontierDisc((line_kind * AHEAD_KINDS + ahead) * BEHIND_KINDS + behind, first, second)


cdef inline FrontierDisc frontier_low(
    LineShape shape, uint64_t mine, uint64_t theirs, int place
) noexcept nogil:
    """The frontier disc at `place`, whose empty neighbour is the bit below it."""
    cdef uint64_t empty = shape.cells & ~(mine | theirs)
    cdef int gap = bits_leading(~(empty << (64 - place)))
    cdef uint64_t ahead = (<uint64_t>1 << place) >> gap >> 1
    cdef int first = bits_first(~(mine >> place))
    cdef int second = bits_first(~(theirs >> place >> first))
    cdef uint64_t behind = <uint64_t>1 << place << (first + second)
    return frontier_disc(shape.kind, gap, ahead & shape.cells == 0, ahead & theirs != 0,
                         first, second, behind & shape.cells == 0, behind & mine != 0)


cdef inline FrontierDisc frontier_high(
    LineShape shape, uint64_t mine, uint64_t theirs, int place
) noexcept nogil:
    """The mirror image of frontier_low."""
    cdef uint64_t empty = shape.cells & ~(mine | theirs)
    cdef int gap = bits_first(~(empty >> (place + 1)))
    cdef uint64_t ahead = (<uint64_t>2 << place) << gap
    cdef int first = bits_leading(~(mine << (63 - place)))
    cdef int second = bits_leading(~(theirs << (63 - place) << first))
    cdef uint64_t behind = <uint64_t>1 << place >> (first + second)
    return frontier_disc(shape.kind, gap, ahead & shape.cells == 0, ahead & theirs != 0,
                         first, second, behind & shape.cells == 0, behind & mine != 0)


cdef inline Ray ray_of(FrontierDisc disc, int line_kind, int side) noexcept nogil:
    cdef int left_out = line_kind - (line_kind > 0) - (line_kind > 2)
    cdef int pattern = (4 * (1 + disc.kind - left_out * AHEAD_KINDS * BEHIND_KINDS)
                        + 2 * (disc.first > 1) + side)
    return ((disc.second > 0) << (1 - side) | pattern << 2 | left_out << 12 | disc.first << 16
            | disc.second << 24)


cdef inline Ray ray_upwards(LineShape shape, const uint64_t *discs, int place) noexcept nogil:
    """Of the empty cell at `place`, whose neighbour in the bit above holds a disc."""
    cdef int side = discs[1] >> (place + 1) & 1
    return ray_of(frontier_low(shape, discs[side], discs[1 - side], place + 1), shape.kind, side)


cdef inline Ray ray_downwards(LineShape shape, const uint64_t *discs, int place) noexcept nogil:
    cdef int side = discs[1] >> (place - 1) & 1
    return ray_of(frontier_high(shape, discs[side], discs[1 - side], place - 1), shape.kind, side)


cdef inline int ray_pattern(Ray ray) noexcept nogil:
    """Its lowest bit is the first run's colour."""
    return ray >> 2 & 0x3FF


cdef inline int ray_kind(Ray ray) noexcept nogil:
    return (ray_pattern(ray) >> 2) - 1 + (ray >> 12 & 15) * AHEAD_KINDS * BEHIND_KINDS


cdef inline int ray_first(Ray ray) noexcept nogil:
    return ray >> 16 & 0xFF


cdef inline int ray_second(Ray ray) noexcept nogil:
    return ray >> 24


cdef inline int ray_reach(Ray ray) noexcept nogil:
    """How many cells it depends on: its runs, and the cell behind them."""
    return ray_first(ray) + ray_second(ray) + 1


cdef inline int ray_sign(Ray ray) noexcept nogil:
    """1 if its first run is Black's, else -1."""
    return 1 - 2 * (ray_pattern(ray) & 1)


cdef inline Ray rays_union(const Ray *rays) noexcept nogil:
    return rays[0] | rays[1] | rays[2] | rays[3] | rays[4] | rays[5] | rays[6] | rays[7]


cdef inline int rays_movers(const Ray *rays) noexcept nogil:
    """A bit for each side that can play on the cell."""
    return rays_union(rays) & 3

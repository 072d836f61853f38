# Bit planes (bitboards): sets of points as one-dimensional arrays of bits, as in the article.
#
# A point is an index into a padded board. Rows lie end to end with one spare bit between them, and
# a spare row above and below, so the neighbours of a point are point +- 1 and point +- stride:
#
#      0  1  2  3         3x3, with a stride of 4
#      4  .  .  .
#      8  .  .  .         0 is never on the board: it is NO_POINT, and also stands for a pass
#     12  .  .  .
#     16 17 18 19 20

from libc.stdint cimport uint64_t
from libc.string cimport memset

from challenge._core.bits cimport bit, bits_below, bits_count, bits_first
from challenge._core.cell cimport PASS_CELL, cell_at, cell_col, cell_row


cdef enum:
    MIN_GO_SIZE = 2
    MAX_GO_SIZE = 19
    MAX_POINTS = MAX_GO_SIZE * MAX_GO_SIZE
    PADDED_POINTS = 424   # 19x19 with its padding, rounded up
    PLANE_WORDS = 7
    NO_POINT = 0


cdef struct Plane:
    uint64_t words[PLANE_WORDS]


cdef struct Grid:
    int size
    int stride
    int words      # how many of a Plane's are in use
    Plane points   # those on the board


cdef inline int point_at(const Grid *grid, int row, int col) noexcept nogil:
    return (row + 1) * grid.stride + col + 1


cdef inline int point_of(const Grid *grid, int cell) noexcept nogil:
    return NO_POINT if cell == PASS_CELL else point_at(grid, cell_row(cell), cell_col(cell))


cdef inline int point_of_action(const Grid *grid, int action) noexcept nogil:
    """The actions are the points in reading order, and then the pass."""
    cdef int row = action // grid.size
    return NO_POINT if row == grid.size else point_at(grid, row, action % grid.size)


cdef inline int point_cell(const Grid *grid, int point) noexcept nogil:
    if point == NO_POINT:
        return PASS_CELL
    return cell_at(point // grid.stride - 1, point % grid.stride - 1)


cdef inline int neighbour(const Grid *grid, int point, int direction) noexcept nogil:
    """Up, left, right or down, for a direction of 0 to 3."""
    cdef int step = grid.stride if direction == 0 or direction == 3 else 1
    return point - step if direction < 2 else point + step


cdef inline int diagonal(const Grid *grid, int point, int corner) noexcept nogil:
    """One of the four diagonal neighbours."""
    return point + (grid.stride if corner & 2 else -grid.stride) + (1 if corner & 1 else -1)


cdef inline int padded_points(const Grid *grid) noexcept nogil:
    """One more than the highest point, padding included."""
    return (grid.size + 2) * grid.stride + 1


cdef inline void grid_start(Grid *grid, int size) noexcept nogil:
    cdef int row
    grid.size, grid.stride = size, size + 1
    grid.words = (padded_points(grid) + 63) // 64
    plane_clear(&grid.points)
    for row in range(size):
        plane_add_run(&grid.points, point_at(grid, row, 0), bits_below(size))


cdef inline void plane_clear(Plane *plane) noexcept nogil:
    memset(plane, 0, sizeof(Plane))


cdef inline bint plane_has(const Plane *plane, int point) noexcept nogil:
    return plane.words[point >> 6] >> (point & 63) & 1


cdef inline void plane_add(Plane *plane, int point) noexcept nogil:
    plane.words[point >> 6] |= bit(point & 63)


cdef inline void plane_flip(Plane *plane, int point) noexcept nogil:
    plane.words[point >> 6] ^= bit(point & 63)


cdef inline uint64_t plane_run(const Plane *plane, int start, int length) noexcept nogil:
    """Up to a row's worth of bits, from bit `start` on."""
    cdef uint64_t run = plane.words[start >> 6] >> (start & 63)
    if (start & 63) + length > 64:
        run |= plane.words[(start >> 6) + 1] << (-start & 63)
    return run & bits_below(length)


cdef inline void plane_add_run(Plane *plane, int start, uint64_t run) noexcept nogil:
    cdef uint64_t spill = run >> 1 >> (63 - (start & 63))
    plane.words[start >> 6] |= run << (start & 63)
    if spill:
        plane.words[(start >> 6) + 1] |= spill


cdef inline int plane_count(const Plane *plane, const Grid *grid) noexcept nogil:
    cdef int count = 0, word
    for word in range(grid.words):
        count += bits_count(plane.words[word])
    return count


cdef inline int plane_pop(Plane *plane, const Grid *grid) noexcept nogil:
    """Remove the lowest point and return it; NO_POINT if there is none."""
    cdef int word, point
    for word in range(grid.words):
        if plane.words[word]:
            point = 64 * word + bits_first(plane.words[word])
            plane.words[word] &= plane.words[word] - 1
            return point
    return NO_POINT


cdef inline uint64_t plane_adjacent(const Plane *plane, const Grid *grid, int word) noexcept nogil:
    """One word of the set of points that have a neighbour in the plane."""
    cdef uint64_t here = plane.words[word]
    cdef uint64_t below = plane.words[word - 1] if word else 0
    cdef uint64_t above = plane.words[word + 1] if word + 1 < grid.words else 0
    return (here << 1 | here >> 1 | here << grid.stride | here >> grid.stride
            | below >> 63 | below >> (64 - grid.stride) | above << 63 | above << (64 - grid.stride))


cdef inline bint plane_dilate(Plane *plane, const Grid *grid, const Plane *within) noexcept nogil:
    """One step of a flood fill: add the neighbours that lie `within`. False if none do."""
    cdef uint64_t gained = 0, gain
    cdef int word
    for word in range(grid.words):
        gain = plane_adjacent(plane, grid, word) & within.words[word] & ~plane.words[word]
        plane.words[word] |= gain
        gained |= gain
    return gained != 0


cdef inline bint plane_touches(
    const Plane *plane, const Grid *grid, const Plane *other
) noexcept nogil:
    cdef uint64_t common = 0
    cdef int word
    for word in range(grid.words):
        common |= plane_adjacent(plane, grid, word) & other.words[word]
    return common != 0

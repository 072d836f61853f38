# Rotated bitboards for the search of a large board: one for each row, column and diagonal, and
# each side. Everything that a move flips lies in the four lines through its cell.
#
# Along a column the bit is the row; along every other line it is the column.

from libc.stdint cimport uint64_t
from libc.string cimport memset

from challenge._core.bits cimport bit, bits_count, bits_first, bits_last
from challenge._core.cell cimport MAX_SIZE, cell_at, cell_col, cell_row
from challenge._core.random cimport scramble
from challenge.othello._rules.position cimport BLACK, WHITE, Position, position_row
from challenge.othello._rules.rows cimport Rows


cdef enum:
    FIRST_ROW = 1                                    # as in Rows, so that its move finder works
    FIRST_COLUMN = MAX_SIZE + 2
    MAIN_DIAGONAL = FIRST_COLUMN + 2 * MAX_SIZE - 1  # + row - col
    FIRST_RISING = MAIN_DIAGONAL + MAX_SIZE          # + row + col
    LINES = FIRST_RISING + 2 * MAX_SIZE - 1


cdef struct Lines:
    uint64_t discs[LINES][2]
    uint64_t key    # Zobrist hash of the discs; each cell's numbers are computed, not stored
    int size
    int lead        # Black's discs less White's
    int empties


# What a move flips along its row, column, falling diagonal and rising diagonal.
cdef struct LineFlips:
    uint64_t along[4]


cdef inline int line_through(int cell, int axis) noexcept nogil:
    if axis < 2:
        return FIRST_COLUMN + cell_col(cell) if axis else FIRST_ROW + cell_row(cell)
    if axis == 2:
        return MAIN_DIAGONAL + cell_row(cell) - cell_col(cell)
    return FIRST_RISING + cell_row(cell) + cell_col(cell)


cdef inline int place_in_line(int cell, int axis) noexcept nogil:
    return cell_row(cell) if axis == 1 else cell_col(cell)


cdef inline int cell_along(int cell, int axis, int place) noexcept nogil:
    """The cell at this place of the line through `cell`."""
    cdef int step = 1 if axis == 0 else 64 if axis == 1 else 65 if axis == 2 else -63
    return cell + (place - place_in_line(cell, axis)) * step


cdef inline int line_axis(int line) noexcept nogil:
    return (line >= FIRST_COLUMN) + (line >= FIRST_COLUMN + MAX_SIZE) + (line >= FIRST_RISING)


cdef inline int cell_on_line(int line, int place) noexcept nogil:
    cdef int axis = line_axis(line)
    if axis < 2:
        return cell_at(place, line - FIRST_COLUMN) if axis else cell_at(line - FIRST_ROW, place)
    if axis == 2:
        return cell_at(line - MAIN_DIAGONAL + place, place)
    return cell_at(line - FIRST_RISING - place, place)


cdef inline const Rows *lines_rows(const Lines *lines) noexcept nogil:
    return <const Rows *><const void *>lines.discs


cdef inline uint64_t disc_key(int cell, int side) noexcept nogil:
    return (scramble(cell + 1) if side else 0) ^ scramble(~<uint64_t>cell)


cdef inline uint64_t lines_key(const Lines *lines, int side) noexcept nogil:
    return lines.key ^ (0x9E3779B97F4A7C15ULL if side else 0)


cdef inline void lines_toggle_disc(Lines *lines, int side, int cell) noexcept nogil:
    cdef int axis
    for axis in range(4):
        lines.discs[line_through(cell, axis)][side] ^= bit(place_in_line(cell, axis))
    lines.key ^= disc_key(cell, side)


cdef inline void lines_flip_disc(Lines *lines, int cell) noexcept nogil:
    cdef int axis
    for axis in range(4):
        lines.discs[line_through(cell, axis)][BLACK] ^= bit(place_in_line(cell, axis))
        lines.discs[line_through(cell, axis)][WHITE] ^= bit(place_in_line(cell, axis))
    lines.key ^= scramble(cell + 1)


cdef inline void lines_start(Lines *lines, const Position *position) noexcept nogil:
    cdef uint64_t discs
    cdef int side, row
    memset(lines, 0, sizeof(Lines))
    lines.size, lines.empties = position.size, position.size * position.size
    for side in range(2):
        for row in range(position.size):
            discs = position_row(position, side, row)
            lines.lead += bits_count(discs) * (1 - 2 * side)
            lines.empties -= bits_count(discs)
            while discs:
                lines_toggle_disc(lines, side, cell_at(row, bits_first(discs)))
                discs &= discs - 1


cdef inline uint64_t flips_along(uint64_t mine, uint64_t theirs, int place) noexcept nogil:
    cdef uint64_t above = ~(<uint64_t>1) << place, below = bit(place) - 1
    cdef uint64_t stops = above & ~theirs
    cdef uint64_t high = stops & -stops
    cdef uint64_t low = bit(bits_last(below & ~theirs | 1))
    return ((high - 1) & above & -<uint64_t>(high & mine != 0)
            | -(low << 1) & below & -<uint64_t>(low & mine != 0))


cdef inline bint lines_flips(
    const Lines *lines, int side, int cell, LineFlips *flips
) noexcept nogil:
    """Find what `side` would flip from this empty cell. False if nothing."""
    cdef const uint64_t *discs
    cdef uint64_t any_flips = 0
    cdef int axis
    for axis in range(4):
        discs = lines.discs[line_through(cell, axis)]
        flips.along[axis] = flips_along(discs[side], discs[1 - side], place_in_line(cell, axis))
        any_flips |= flips.along[axis]
    return any_flips != 0


cdef inline int flips_gain(const LineFlips *flips, int side) noexcept nogil:
    """What the move adds to Black's lead."""
    cdef int flipped = 0, axis
    for axis in range(4):
        flipped += bits_count(flips.along[axis])
    return (1 + 2 * flipped) * (1 - 2 * side)


cdef inline void lines_toggle(
    Lines *lines, int side, int cell, const LineFlips *flips
) noexcept nogil:
    cdef uint64_t left
    cdef int axis
    lines_toggle_disc(lines, side, cell)
    for axis in range(4):
        left = flips.along[axis]
        while left:
            lines_flip_disc(lines, cell_along(cell, axis, bits_first(left)))
            left &= left - 1


cdef inline void lines_play(
    Lines *lines, int side, int cell, const LineFlips *flips
) noexcept nogil:
    lines_toggle(lines, side, cell, flips)
    lines.lead += flips_gain(flips, side)
    lines.empties -= 1


cdef inline void lines_undo(
    Lines *lines, int side, int cell, const LineFlips *flips
) noexcept nogil:
    lines_toggle(lines, side, cell, flips)
    lines.lead -= flips_gain(flips, side)
    lines.empties += 1

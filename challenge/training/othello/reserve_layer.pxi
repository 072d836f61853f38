# Part of large_games.pyx: the reserve network's inputs, and its first layer in floating point.

from libc.math cimport fabsf
from libc.stdint cimport int32_t, uint16_t

from challenge.othello._eval.control cimport LEAST_RESERVE
from challenge.othello._eval.frontier cimport ray_pattern
from challenge.othello._eval.reserve cimport (
    INPUT_ROWS, PLACES, RESERVE_MOVE, RESERVE_STAGES, SHARE_ONE, UNIT_MOST, UNIT_ONE, UNITS, ZONES,
    place_of, place_row, reserve_stage, zone_of,
)

RAY_SHAPE = (3, AHEAD_KINDS, BEHIND_KINDS, 2, 2, UNITS)
PLACE_SHAPE = (PLACES, 4, UNITS)
HEADS_SHAPE = (RESERVE_STAGES, ZONES, UNITS)
MOVE_STEPS, UNIT_STEPS = RESERVE_MOVE, UNIT_ONE
RESERVE_FLOOR = LEAST_RESERVE / <double>RESERVE_MOVE


# A frontier cell as the first layer sees it.
cdef struct CellInputs:
    uint16_t patterns[8]     # in Black's view; those that are not 0 come first
    uint16_t place_rows[2]   # in each side's view
    int32_t pool             # its position times ZONES, plus its zone


cdef void note_cell(CellInputs *cell, const Ray *rays, int place, int position) noexcept nogil:
    cdef int found = 0, direction, side
    for direction in range(8):
        cell.patterns[direction] = 0
        cell.patterns[found] = ray_pattern(rays[direction])
        found += rays[direction] != 0
    for side in range(2):
        cell.place_rows[side] = place_row(place, rays_movers(rays), side)
    cell.pool = position * ZONES + zone_of(place)


def observe_cells(boards):
    """The frontier cells of all positions, as bytes, and each stage's share in each position."""
    boards = checked_boards(boards)
    cdef int size = boards.shape[1], later = 0, index
    cdef Py_ssize_t count = 0, at, stage
    found = np.empty((len(boards) * size * size, sizeof(CellInputs)), np.uint8)
    blend = np.zeros((len(boards), RESERVE_STAGES), np.float32)
    cdef const uint64_t *rows = <uint64_t *>address(boards)
    cdef CellInputs *cells = <CellInputs *>address(found)
    cdef float *shares = <float *>address(blend)
    cdef int frontier[MAX_SIZE * MAX_SIZE]
    cdef Evaluator evaluator
    for at in range(len(boards)):
        for index in range(look_at(&evaluator, rows + 2 * size * at, size, frontier)):
            note_cell(&cells[count], evaluator.cells[frontier[index]].rays,
                      place_of(frontier[index], size), at)
            count += 1
        stage = at * RESERVE_STAGES + reserve_stage(size, evaluator.lines.empties, &later)
        shares[stage + 1] = <float>later / SHARE_ONE
        shares[stage] = 1 - shares[stage + 1]
    return found[:count], blend


cdef inline void add_row(float *sums, const float *row) noexcept nogil:
    cdef float before[UNITS]   # a copy, so that the compiler need not fear an overlap
    cdef int unit
    memcpy(before, row, sizeof(before))
    for unit in range(UNITS):
        sums[unit] += before[unit]


cdef inline int input_rows(const CellInputs *cell, int side, int *rows) noexcept nogil:
    cdef int count = 0
    while count < 8 and cell.patterns[count]:
        rows[count] = cell.patterns[count] ^ side
        count += 1
    rows[count] = cell.place_rows[side]
    return count + 1


def pool(weights, cells, int positions, upstream=None):
    """The sums of the cells' hidden units, by position, zone and side's view. Given the loss's
    gradient at those sums, it returns that at the weights instead."""
    weights, cells = np.ascontiguousarray(weights, np.float32), np.ascontiguousarray(cells)
    cdef bint backwards = upstream is not None
    shape = (positions, ZONES, 2, UNITS)
    sums = np.ascontiguousarray(upstream, np.float32) if backwards else np.zeros(shape, np.float32)
    if weights.shape != (INPUT_ROWS, UNITS) or sums.shape != shape:
        raise ValueError("the weights or the gradient do not fit the network")
    gradient = np.zeros_like(weights)
    cdef const CellInputs *cell = <CellInputs *>address(cells)
    cdef const CellInputs *end = cell + <size_t>cells.nbytes // sizeof(CellInputs)
    cdef const float *table = <float *>address(weights)
    cdef float *pooled = <float *>address(sums)
    cdef float *changes = <float *>address(gradient)
    cdef float *total
    cdef float most = <float>UNIT_MOST / UNIT_ONE
    cdef float units[UNITS]
    cdef int rows[9]
    cdef int side, count, index, unit
    while cell < end and cell.pool < positions * ZONES:
        for side in range(2):
            count, total = input_rows(cell, side, rows), pooled + (2 * cell.pool + side) * UNITS
            memcpy(units, table + rows[0] * UNITS, sizeof(units))
            for index in range(1, count):
                add_row(units, table + rows[index] * UNITS)
            if backwards:
                for unit in range(UNITS):
                    units[unit] = total[unit] * ((units[unit] > 0) & (units[unit] < most))
                for index in range(count):
                    add_row(changes + rows[index] * UNITS, units)
            else:
                for unit in range(UNITS):
                    # Clips, in a form that needs no branch.
                    units[unit] = (fabsf(units[unit]) - fabsf(units[unit] - most) + most) / 2
                add_row(total, units)
        cell += 1
    return gradient if backwards else sums

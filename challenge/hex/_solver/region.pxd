# The region: up to 128 empty cells, and the groups beside them, as a graph for the solver.
#
# On a board with more empty cells, one side, the attacker, sets out to win a subgame. It holds its
# bridges by a pairing strategy (if the opponent takes one cell, it takes the other), keeps the 128
# most critical cells, and gives the opponent all the rest. A win there is a win on the whole
# board; a loss proves nothing. This reduction is our own.

from libc.stdint cimport uint8_t, uint16_t, uint64_t
from libc.string cimport memset

from challenge._core.bits cimport bits_first
from challenge._core.cell cimport MAX_CELLS, MAX_SIZE, cell_at
from challenge.hex._eval.criticality cimport criticality_grade, grade_cutoff
from challenge.hex._eval.grid cimport EMPTY, STRIDE, point_at
from challenge.hex._rules.geometry cimport (
    EDGES, PLACES, neighbour, neighbour_offset, rows_flip, rows_have,
)
from challenge.hex._rules.position cimport NOBODY, Position, position_free, position_side_at
from challenge.hex._solver.cells cimport (
    REGION_CELLS, Cells, cells_any, cells_take, no_cells, one_cell,
)


cdef enum:
    MAX_GROUPS = 2 + 4 * REGION_CELLS   # a cell touches at most three groups of a side, or is one


# What the attacker may use to connect, as row bitboards.
cdef struct Subgame:
    uint64_t cells[MAX_SIZE]
    uint64_t pairs[3][MAX_SIZE]   # cells paired with their neighbour in this direction


cdef struct Groups:
    int count
    bint connected
    Cells around[MAX_GROUPS]   # the cells beside each group; the first two groups are the edges


cdef struct Region:
    int count
    Cells whole                    # all its cells
    uint16_t cells[REGION_CELLS]   # the board's cell for each index
    Cells near[REGION_CELLS]       # its neighbours
    Groups groups[2]               # by side


# Union-find over the places, with path halving.
cdef struct Chains:
    uint8_t owner[PLACES]
    uint16_t parent[PLACES]


cdef inline int chains_find(Chains *chains, int place) noexcept nogil:
    while chains.parent[place] != place:
        chains.parent[place] = chains.parent[chains.parent[place]]
        place = chains.parent[place]
    return place


cdef inline bint chains_union(Chains *chains, int place, int other) noexcept nogil:
    """False if they were joined already."""
    place, other = chains_find(chains, place), chains_find(chains, other)
    chains.parent[min(place, other)] = max(place, other)
    return place != other


cdef inline void chains_start(
    Chains *chains, const Position *position, const Subgame *subgame, int attacker
) noexcept nogil:
    """A pair joins the attacker's stones at its two ends, and parts its own two cells."""
    cdef int size = position.size, row, col, cell, side, direction, other
    for cell in range(EDGES, PLACES):
        chains.owner[cell], chains.parent[cell] = (cell - EDGES) >> 1, cell
    for row in range(size):
        for col in range(size):
            cell = cell_at(row, col)
            side = position_side_at(position, cell)
            if side == NOBODY:
                side = <int>EMPTY if rows_have(subgame.cells, cell) else 1 - attacker
            chains.owner[cell], chains.parent[cell] = side, cell
    for row in range(size):
        for col in range(size):
            cell = cell_at(row, col)
            side = chains.owner[cell]
            if side == EMPTY:
                continue
            for direction in range(6):
                other = neighbour(cell, direction, size)
                if direction < 3 and rows_have(subgame.pairs[direction], cell):
                    chains_union(chains, neighbour(cell, direction + 1, size),
                                 neighbour(cell, (direction + 5) % 6, size))
                elif chains.owner[other] == side and (direction < 3 or other >= EDGES):
                    chains_union(chains, cell, other)


cdef inline void subgame_whole(Subgame *subgame, const Position *position) noexcept nogil:
    """Every empty cell, and no pairs."""
    cdef int row
    memset(subgame, 0, sizeof(Subgame))
    for row in range(position.size):
        subgame.cells[row] = position_free(position, row)


cdef inline void subgame_pair_bridges(
    Subgame *subgame, const Position *position, int attacker
) noexcept nogil:
    """Pair off each bridge that joins two chains of the attacker's that are still apart."""
    cdef Chains chains
    cdef int size = position.size, row, col, cell, direction, other, left, right
    chains_start(&chains, position, subgame, attacker)
    for row in range(size):
        for col in range(size):
            cell = cell_at(row, col)
            for direction in range(3):
                other = neighbour(cell, direction, size)
                if other >= EDGES or not (rows_have(subgame.cells, cell)
                                          and rows_have(subgame.cells, other)):
                    continue
                left = neighbour(cell, direction + 1, size)
                right = neighbour(cell, (direction + 5) % 6, size)
                if (chains.owner[left] == chains.owner[right] == attacker
                        and chains_union(&chains, left, right)):
                    rows_flip(subgame.pairs[direction], cell)
                    rows_flip(subgame.cells, cell)
                    rows_flip(subgame.cells, other)


cdef inline void subgame_keep_critical(
    Subgame *subgame, int size, const uint16_t *criticality
) noexcept nogil:
    """Keep the REGION_CELLS cells in and beside which criticality is highest."""
    cdef uint8_t grades[MAX_CELLS]
    cdef uint16_t histogram[256]
    cdef int room = REGION_CELLS, cutoff, row, col, cell, direction, other, score
    memset(histogram, 0, sizeof(histogram))
    for row in range(size):
        for col in range(size):
            cell = cell_at(row, col)
            if not rows_have(subgame.cells, cell):
                continue
            score = 1 + 4 * criticality[point_at(row, col)]
            for direction in range(6):
                other = neighbour(cell, direction, size)
                if other < EDGES and rows_have(subgame.cells, other):
                    score += criticality[point_at(row, col) + neighbour_offset(direction, STRIDE)]
            grades[cell] = criticality_grade(score)
            histogram[grades[cell]] += 1
    cutoff = grade_cutoff(histogram, &room)
    for row in range(size):
        for col in range(size):
            cell = cell_at(row, col)
            if rows_have(subgame.cells, cell) and grades[cell] <= cutoff:
                room -= grades[cell] == cutoff
                if grades[cell] < cutoff or room < 0:
                    rows_flip(subgame.cells, cell)


cdef inline void region_start(
    Region *region, const Position *position, const Subgame *subgame, int attacker
) noexcept nogil:
    cdef Chains chains
    cdef uint16_t number[PLACES]   # of a cell in the region, or of a root among the groups
    cdef Groups *groups
    cdef uint64_t row_cells
    cdef int row, index, direction, place, side
    chains_start(&chains, position, subgame, attacker)
    memset(number, 0xFF, sizeof(number))
    region.count, region.whole = 0, no_cells()
    for row in range(position.size):
        row_cells = subgame.cells[row] & position_free(position, row)
        while row_cells and region.count < REGION_CELLS:
            place = cell_at(row, bits_first(row_cells))
            row_cells &= row_cells - 1
            region.cells[region.count], number[place] = place, region.count
            region.whole |= one_cell(region.count)
            region.count += 1
    for side in range(2):
        groups = &region.groups[side]
        groups.count, groups.around[0], groups.around[1] = 2, no_cells(), no_cells()
        for index in range(2):
            number[chains_find(&chains, EDGES + 2 * side + index)] = index
        groups.connected = number[chains_find(&chains, EDGES + 2 * side)] == 1
    for index in range(region.count):
        region.near[index] = no_cells()
        for direction in range(6):
            place = neighbour(region.cells[index], direction, position.size)
            place = chains_find(&chains, place)
            if chains.owner[place] == EMPTY:
                if number[place] < REGION_CELLS:
                    region.near[index] |= one_cell(number[place])
                continue
            groups = &region.groups[chains.owner[place]]
            if number[place] >= MAX_GROUPS:
                if groups.count == MAX_GROUPS - REGION_CELLS:
                    continue
                number[place], groups.around[groups.count] = groups.count, no_cells()
                groups.count += 1
            groups.around[number[place]] |= one_cell(index)


cdef inline void region_rows(const Region *region, Cells cells, uint64_t *rows) noexcept nogil:
    """Write a set of the region's cells as row bitboards."""
    memset(rows, 0, 8 * MAX_SIZE)
    while cells_any(cells):
        rows_flip(rows, region.cells[cells_take(&cells)])

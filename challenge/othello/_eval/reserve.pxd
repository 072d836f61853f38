# The network that counts each side's *reserve* on a large board: its legal moves, each weighted by
# how long it will help that side to keep moving. A quiet move counts for much, and one that breaks
# through a wall for little. The design is our own.
#
# The first layer is a sum of a few rows, as in NNUE (Nasu, 2018). But the network runs once for
# each empty cell of the frontier, on that cell's eight rays and its place, and the cells' outputs
# are added up. So one set of weights fits every size, and a move runs it on only a few cells.

from libc.stdint cimport int8_t, int16_t, int32_t

from challenge._core.bits cimport Quad, bits_last, quad_add_shorts
from challenge._core.cell cimport cell_col, cell_row
from challenge.othello._eval.frontier cimport RAY_PATTERNS, Ray, ray_pattern, rays_movers
from challenge.othello._rules.position cimport BLACK, WHITE


cdef extern from "challenge/othello/_eval/units.h" nogil:
    Quad units_widen(const int8_t *row)
    Quad units_clip(Quad sums, int16_t most)
    int32_t units_dot(Quad units, const int16_t *weights)


cdef enum:
    RESERVE_MOVE = 256   # the reserve of about one move
    UNITS = 16           # hidden units for each side's view of a cell
    UNIT_ONE = 64        # an activation of 1
    UNIT_MOST = 2 * UNIT_ONE
    PLACES = 12          # 0, 1 or 2+ cells from the nearest edge, by 0 to 3+ from the next nearest
    INPUT_ROWS = RAY_PATTERNS + PLACES * 4   # each place once for each set of sides that can move
    ZONES = 4            # a corner's four cells, the edge, next to the edge, the rest
    RESERVE_STAGES = 6   # with 0, 1, 2, 4, 8 and 24 times as many empty cells as the size
    SHARE_ONE = 1024


# The output layer, in 1/RESERVE_MOVE.
cdef struct Head:
    int16_t weights[ZONES][UNITS]


cdef struct Network:
    Head heads[RESERVE_STAGES]
    int8_t rows[INPUT_ROWS][UNITS]


cdef struct Reserves:
    int32_t of[2]


cdef inline int reserve_stage(int size, int empties, int *later_share) noexcept nogil:
    """The earlier of the two stages around this point. The other gets later_share / SHARE_ONE."""
    cdef int stage = min(bits_last(2 * empties // size | 1), RESERVE_STAGES - 2)
    cdef int start = (1 << stage) // 2 * size
    cdef int end = (24 if stage == RESERVE_STAGES - 2 else 1 << stage) * size
    later_share[0] = min((empties - start) * SHARE_ONE // (end - start), SHARE_ONE)
    return stage


cdef inline void head_load(
    Head *head, const Network *network, int size, int empties
) noexcept nogil:
    cdef int later = 0, zone, unit
    cdef const Head *heads = &network.heads[reserve_stage(size, empties, &later)]
    for zone in range(ZONES):
        for unit in range(UNITS):
            head.weights[zone][unit] = (heads[0].weights[zone][unit] * (SHARE_ONE - later)
                                        + heads[1].weights[zone][unit] * later) // SHARE_ONE


cdef inline int place_of(int cell, int size) noexcept nogil:
    cdef int down = min(cell_row(cell), size - 1 - cell_row(cell))
    cdef int across = min(cell_col(cell), size - 1 - cell_col(cell))
    return 4 * min(down, across, 2) + min(max(down, across), 3)


cdef inline int zone_of(int place) noexcept nogil:
    return (place % 4 > 1) * (1 + place // 4)


cdef inline int place_row(int place, int movers, int side) noexcept nogil:
    """The input row of a cell's place, and of who can play on it, in this side's view."""
    return RAY_PATTERNS + 4 * place + (movers >> side & 1) + 2 * (movers >> (1 - side) & 1)


cdef inline Reserves cell_reserves(
    const Network *network, const Head *head, const Ray *rays, int place
) noexcept nogil:
    """White's view is Black's with the colours exchanged."""
    cdef Quad black = units_widen(network.rows[place_row(place, rays_movers(rays), BLACK)])
    cdef Quad white = units_widen(network.rows[place_row(place, rays_movers(rays), WHITE)])
    cdef const int16_t *weights = head.weights[zone_of(place)]
    cdef int direction
    cdef Reserves reserves
    for direction in range(8):
        black = quad_add_shorts(black, units_widen(network.rows[ray_pattern(rays[direction])]))
        white = quad_add_shorts(white, units_widen(network.rows[ray_pattern(rays[direction]) ^ 1]))
    reserves.of[BLACK] = units_dot(units_clip(black, UNIT_MOST), weights) // UNIT_ONE
    reserves.of[WHITE] = units_dot(units_clip(white, UNIT_MOST), weights) // UNIT_ONE
    return reserves

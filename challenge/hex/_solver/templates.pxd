# Templates: full connections that the search has proved, kept to be matched in other positions.
#
# A template joins two anchors wherever the side owns its stones and the opponent has none of its
# cells, which is in far more positions than a transposition table could match. Where just one of
# the stones is missing, it is a semi-connection with that key.

from libc.stdint cimport uint16_t, uint32_t

from challenge.hex._solver.cells cimport (
    Cells, cells_any, cells_count, cells_first, cells_meet, cells_take, one_cell,
)
from challenge.hex._solver.inferior cimport Graph, clique_obstacles, graph_between
from challenge.hex._solver.region cimport Region
from challenge.hex._solver.threats cimport NO_INDEX


cdef struct Template:
    Cells cells    # the proof set: the carrier and the stones
    Cells stones
    uint16_t anchors[2]


# A ring in the storage, in which the oldest give way. Every search starts it anew.
cdef struct Templates:
    Template *ring
    uint32_t room    # a power of two
    uint32_t count   # of all that were ever added


# A template that fits a position.
cdef struct Match:
    Cells carrier
    int key          # or NO_INDEX for a full connection
    int near, far    # its anchors


cdef inline Cells needed_stones(
    Graph *graph, const Region *region, int side, Cells carrier, Cells stones, int near, int far
) noexcept nogil:
    """Proof shrinking: drop each stone that is dead when the opponent has all the other cells."""
    cdef Cells rest = stones, stone
    cdef int cell
    while cells_any(rest):
        cell = cells_take(&rest)
        if cell == near or cell == far:
            continue
        stone = one_cell(cell)
        graph_between(graph, region, side, carrier | stone, stones & ~stone, near, far)
        if graph.groups.connected or not cells_any(
                clique_obstacles(graph, cell, graph.links[cell])):
            stones &= ~stone
    return stones


cdef inline void templates_add(
    Templates *templates, Cells carrier, Cells stones, int near, int far
) noexcept nogil:
    cdef Template *template = templates.ring + (templates.count & templates.room - 1)
    template.cells, template.stones = carrier | stones, stones
    template.anchors[0], template.anchors[1] = near, far
    templates.count += 1


cdef inline uint32_t templates_oldest(const Templates *templates) noexcept nogil:
    return templates.count - min(templates.count, templates.room)


cdef inline bint templates_match(
    const Templates *templates, uint32_t *number, Cells free, Cells blocked, Match *match
) noexcept nogil:
    """Find the next that fits, from this number on. Cells not free or blocked are the side's."""
    cdef const Template *ring = templates.ring
    cdef const Template *template
    cdef uint32_t last = templates.room - 1, index
    cdef Cells missing
    for index in range(number[0], templates.count):
        template = ring + (index & last)
        if cells_meet(template.cells, blocked):
            continue
        missing = template.stones & free
        if cells_count(missing) <= 1:
            match.carrier = template.cells & free
            match.key = cells_first(missing) if cells_any(missing) else <int>NO_INDEX
            match.near, match.far = template.anchors[0], template.anchors[1]
            number[0] = index + 1
            return True
    return False

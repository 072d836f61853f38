# Inferior cell analysis (Björnsson, Hayward, Johanson and van Rijswijck, "Dead Cell Analysis in
# Hex and the Shannon Game", 2006), from each side's graph rather than from a table of patterns.
#
# To a side, two empty cells are linked if they touch each other or the same group of its own.
#
#   dead         a cell whose links form a clique, so that no path needs it
#   vulnerable   a move that one reply, its killer, leaves dead
#   captured     two cells that kill each other: the side that would reply may as well own both

from libc.stdint cimport uint16_t

from challenge.hex._rules.position cimport NOBODY
from challenge.hex._solver.cells cimport (
    REGION_CELLS, Cells, cells_any, cells_first, cells_have, cells_meet, cells_take,
    cells_within, no_cells, one_cell,
)
from challenge.hex._solver.region cimport MAX_GROUPS, Groups, Region


cdef enum:
    # An anchor names a group by a part of it: a cell, or FIRST_GROUP plus a group of the region.
    FIRST_GROUP = REGION_CELLS
    ANCHORS = FIRST_GROUP + MAX_GROUPS
    NO_GROUP = 0xFFFF


# A position within a region. Dead cells are in none of the three sets.
cdef struct RegionState:
    Cells free
    Cells stones[2]


# The position as one side sees it.
cdef struct Graph:
    Groups groups
    uint16_t group_of[ANCHORS]    # for the side's stones and the region's groups
    Cells links[REGION_CELLS]
    Cells killers[REGION_CELLS]   # the replies that kill this side's move on each cell


cdef inline Cells anchor_around(const Region *region, int side, int anchor) noexcept nogil:
    if anchor < FIRST_GROUP:
        return region.near[anchor]
    return region.groups[side].around[anchor - FIRST_GROUP]


cdef inline void graph_add_group(
    Graph *graph, const Region *region, int side, int anchor, Cells free, Cells *stones
) noexcept nogil:
    """Grow a group from an anchor, using up the stones and the region's groups that it meets."""
    cdef const Groups *base = &region.groups[side]
    cdef uint16_t *group_of = &graph.group_of[0]
    cdef int group = graph.groups.count, index, cell
    cdef Cells around = no_cells(), fresh
    if anchor < FIRST_GROUP:
        fresh = one_cell(anchor)
    else:
        group_of[anchor], around = group, base.around[anchor - FIRST_GROUP]
        fresh = around & stones[0]
    while cells_any(fresh):
        stones[0] &= ~fresh
        for index in range(base.count):
            if group_of[FIRST_GROUP + index] == NO_GROUP and cells_meet(base.around[index], fresh):
                group_of[FIRST_GROUP + index] = group
                around |= base.around[index]
        while cells_any(fresh):
            cell = cells_take(&fresh)
            group_of[cell] = group
            around |= region.near[cell]
        fresh = around & stones[0]
    graph.groups.around[group] = around = fresh = around & free
    graph.groups.count += 1
    while cells_any(fresh):
        cell = cells_take(&fresh)
        graph.links[cell] |= around & ~one_cell(cell)


cdef inline void graph_between(
    Graph *graph, const Region *region, int side, Cells free, Cells stones, int near, int far
) noexcept nogil:
    """The graph in which the side tries to join two anchors, which become groups 0 and 1."""
    cdef int groups = region.groups[side].count, anchor, cell
    cdef Cells rest = free
    for anchor in range(FIRST_GROUP, FIRST_GROUP + groups):
        graph.group_of[anchor] = NO_GROUP
    while cells_any(rest):
        cell = cells_take(&rest)
        graph.links[cell] = region.near[cell] & free
    graph.groups.count, graph.group_of[far] = 0, NO_GROUP
    graph_add_group(graph, region, side, near, free, &stones)
    graph.groups.connected = graph.group_of[far] == 0 or region.groups[side].connected
    if graph.groups.connected:
        return
    graph_add_group(graph, region, side, far, free, &stones)
    for anchor in range(FIRST_GROUP, FIRST_GROUP + groups):
        if graph.group_of[anchor] == NO_GROUP:
            graph_add_group(graph, region, side, anchor, free, &stones)
    while cells_any(stones):
        graph_add_group(graph, region, side, cells_first(stones), free, &stones)


cdef inline void graph_build(
    Graph *graph, const Region *region, const RegionState *state, int side
) noexcept nogil:
    graph_between(graph, region, side, state.free, state.stones[side], FIRST_GROUP, FIRST_GROUP + 1)


cdef inline Cells clique_obstacles(const Graph *graph, int cell, Cells links) noexcept nogil:
    """None if the cell is dead with just these links. Else it stays alive while all these do."""
    cdef Cells rest = links, apart
    cdef bint is_near = cells_have(graph.groups.around[0], cell)
    cdef bint is_far = cells_have(graph.groups.around[1], cell)
    cdef int other
    if is_near and is_far:
        return one_cell(cell)
    if is_near or is_far:
        apart = links & ~graph.groups.around[is_far]
        return one_cell(cells_first(apart)) if cells_any(apart) else apart
    while cells_any(rest):
        other = cells_take(&rest)
        apart = rest & ~graph.links[other]
        if cells_any(apart):
            return one_cell(other) | one_cell(cells_first(apart))
    return no_cells()


cdef inline bint find_killers(Graph *graphs, int side, int cell) noexcept nogil:
    """False if the cell is dead as it stands."""
    cdef Graph *own = graphs + side
    cdef const Graph *opponent = graphs + 1 - side
    cdef Cells rest = clique_obstacles(own, cell, own.links[cell]), reply, killers = no_cells()
    cdef int other, edge
    if not cells_any(rest):
        return False
    # Either the reply takes away the one link that kept the cell alive,
    rest &= ~one_cell(cell)
    while cells_any(rest):
        reply = one_cell(cells_take(&rest))
        if not cells_any(clique_obstacles(own, cell, own.links[cell] & ~reply)):
            killers |= reply
    # or it gives its player all that the cell could.
    rest = opponent.links[cell]
    for edge in range(2):
        if cells_have(opponent.groups.around[edge], cell):
            rest &= opponent.groups.around[edge]
    while cells_any(rest):
        other = cells_take(&rest)
        if cells_within(opponent.links[cell], opponent.links[other] | one_cell(other)):
            killers |= one_cell(other)
    own.killers[cell] = killers
    return True


cdef inline bint capture_pairs(const Graph *graph, RegionState *state, int captor) noexcept nogil:
    cdef Cells rest = state.free, killers, pair
    cdef bint found = False
    cdef int cell, other
    while cells_any(rest):
        cell = cells_take(&rest)
        killers = graph.killers[cell] & rest
        while cells_any(killers):
            other = cells_take(&killers)
            if cells_have(graph.killers[other], cell):
                pair = one_cell(cell) | one_cell(other)
                state.stones[captor] |= pair
                state.free &= ~pair
                rest &= ~pair
                found = True
                break
    return found


cdef inline int fill_in(RegionState *state, const Region *region, Graph *graphs) noexcept nogil:
    """Remove dead cells and fill captured ones, until none is left. Returns who has connected."""
    cdef Cells rest
    cdef bint changed = True
    cdef int side, cell
    while changed:
        for side in range(2):
            graph_build(graphs + side, region, state, side)
            if graphs[side].groups.connected:
                return side
        rest, changed = state.free, False
        while cells_any(rest):
            cell = cells_take(&rest)
            if not (find_killers(graphs, 0, cell) and find_killers(graphs, 1, cell)):
                state.free &= ~one_cell(cell)
                changed = True
        for side in range(2):
            changed |= capture_pairs(graphs + side, state, 1 - side)
    return NOBODY

# Virtual connections, by H-search (Anshelevich, "A Hierarchical Approach to Computer Hex", 2002).
#
# A full connection holds even if the opponent moves first, and a semi-connection if its owner
# does, on its key. Its carrier is the set of empty cells that it needs. Two rules build them up
# from mere contact:
#
#   AND   two full connections end to end, with disjoint carriers, make a full one if they meet
#         at a group, and a semi if they meet at an empty cell
#   OR    semis between the same ends make a full one, if no cell is in all their carriers
#
# Bridges, edge templates, and ladders with their escapes all follow from these. The ends are groups
# and empty cells. Connections between two empty cells are the most numerous, so only small ones
# are made, and on a wide board only bridges.

from libc.stdint cimport uint8_t, uint16_t, uint32_t
from libc.string cimport memset

from challenge._core.bits cimport bits_first
from challenge._core.search.budget cimport Budget, budget_spend
from challenge.hex._solver.cells cimport (
    REGION_CELLS, Cells, cells_any, cells_count, cells_meet, cells_take, cells_within, no_cells,
    one_cell,
)
from challenge.hex._solver.connections cimport (
    CELL_PAIR_WIDTH, Carriers, Connections, or_rule, store_full, store_semi,
)
from challenge.hex._solver.inferior cimport Graph
from challenge.hex._solver.region cimport MAX_GROUPS
from challenge.hex._solver.threats cimport Threats, threats_add, threats_add_semi


cdef enum:
    GROUP_ENDS = 24
    NEAR_EDGE = REGION_CELLS           # the ends are the cells, the two edges and the other groups
    FAR_EDGE = NEAR_EDGE + 1
    ENDS = REGION_CELLS + GROUP_ENDS   # also stands for no end
    MAX_LISTS = 1360                   # the pairs of ends that have a connection
    MAX_CELL_PAIRS = 1000              # of those, between two empty cells
    CONTACT = 1                        # the list that all ends share that touch: one empty carrier
    WIDE_BOARD = 64                    # with more empty cells than this
    CELL_PAIR_HALF = 4                 # the widest first half of a semi between two empty cells
    STEPS_PER_NODE = 600               # `steps` estimates the work, to charge it to the budget


cdef struct End:
    Cells cells       # to which it has a processed full connection,
    uint32_t groups   # and the groups, a bit each
    Cells touching    # of those cells, the ones that need no carrier
    Cells wanted      # the cells to which it still needs a connection


cdef struct HSearch:
    Carriers *carriers           # of each list
    Threats *threats             # where the connections from edge to edge go
    Cells free
    int groups, used, cell_pairs, steps
    int half_width, pair_width   # of a full that is led on from a cell, through a cell or a group
    unsigned int head, tail
    uint8_t end_of[MAX_GROUPS]   # for each of the graph's groups
    uint16_t queue[MAX_LISTS]    # the lists that have something new
    uint16_t index[ENDS][ENDS]   # into `lists`; 0 for none
    End ends[ENDS]
    Connections lists[MAX_LISTS]


cdef inline bint is_edge(int end) noexcept nogil:
    return end >> 1 == NEAR_EDGE >> 1


cdef inline uint32_t group_bit(int end) noexcept nogil:
    return <uint32_t>1 << end - REGION_CELLS


cdef inline int list_for(HSearch *search, int near, int far, Cells carrier) noexcept nogil:
    """The list to which this carrier could add something, or 0."""
    cdef int index = search.index[near][far]
    cdef bint is_cell_pair = max(near, far) < REGION_CELLS
    if index:
        return 0 if cells_within(search.carriers[index].in_fulls, carrier) else index
    if search.used == MAX_LISTS or (is_cell_pair and search.cell_pairs == MAX_CELL_PAIRS):
        return 0
    index = search.index[near][far] = search.index[far][near] = search.used
    search.used += 1
    search.cell_pairs += is_cell_pair
    search.lists[index] = Connections(min(near, far), max(near, far), 0, 0, 0, False, False, 0)
    search.carriers[index].in_fulls = ~no_cells()
    return index


cdef inline void enqueue(HSearch *search, int index) noexcept nogil:
    if not search.lists[index].is_queued:
        search.lists[index].is_queued = True
        search.queue[search.tail % MAX_LISTS] = index
        search.tail += 1


cdef inline int dequeue(HSearch *search) noexcept nogil:
    search.head += 1
    return search.queue[(search.head - 1) % MAX_LISTS]


cdef inline void add_full(HSearch *search, int near, int far, Cells carrier) noexcept nogil:
    cdef int index
    if is_edge(near) and is_edge(far):
        threats_add(search.threats, carrier & search.free, no_cells())
        return
    index = list_for(search, near, far, carrier)
    if index > CONTACT and store_full(search.lists + index, search.carriers + index, carrier):
        enqueue(search, index)


cdef inline void add_semi(
    HSearch *search, int near, int far, Cells carrier, int key
) noexcept nogil:
    cdef int index
    if is_edge(near) and is_edge(far):
        if not cells_within(search.threats.must_play, carrier):
            threats_add_semi(search.threats, carrier & search.free, key)
        return
    index = list_for(search, near, far, carrier)
    if index > CONTACT and store_semi(search.lists + index, search.carriers + index, carrier):
        enqueue(search, index)


cdef inline void and_with_list(
    HSearch *search, int near, int middle, int far, Cells carrier, Cells barred
) noexcept nogil:
    cdef int index = search.index[middle][far], full
    cdef const Cells *others = &search.carriers[index].full[0]
    for full in range(search.lists[index].processed):
        if cells_meet(barred, others[full]):
            continue
        if middle >= REGION_CELLS:
            add_full(search, near, far, carrier | others[full])
        else:
            add_semi(search, near, far, carrier | others[full], middle)


cdef inline void and_rule(
    HSearch *search, int near, int middle, Cells carrier, Cells cells, uint32_t groups
) noexcept nogil:
    """Lead a full connection on from its end `middle`, to any of these cells and groups."""
    cdef const End *end = search.ends + middle
    cdef Cells barred = carrier, touching
    cdef int width = search.half_width if middle < REGION_CELLS else search.pair_width
    cells &= end.cells & search.ends[near].wanted & ~carrier
    groups &= end.groups
    if near >= REGION_CELLS:
        groups &= ~group_bit(near)
    else:
        barred |= one_cell(near)
        if cells_count(carrier) > width:
            cells = no_cells()
    search.steps += 2 + cells_count(cells)
    if middle < REGION_CELLS:
        carrier |= one_cell(middle)
        touching = cells & end.touching
        cells &= ~touching
        while cells_any(touching):
            add_semi(search, near, cells_take(&touching), carrier, middle)
    while cells_any(cells):
        and_with_list(search, near, middle, cells_take(&cells), carrier, barred)
    while groups:
        and_with_list(search, near, middle, REGION_CELLS + bits_first(groups), carrier, barred)
        groups &= groups - 1


cdef inline void lead_on(HSearch *search, int near, int middle, Cells carrier) noexcept nogil:
    """No connection is led through an edge: one to that edge serves as well."""
    if middle < REGION_CELLS:
        search.ends[near].cells |= one_cell(middle)
    else:
        search.ends[near].groups |= group_bit(middle)
    if not is_edge(middle):
        and_rule(search, near, middle, carrier, search.free, ~(<uint32_t>0))


cdef inline void process_list(HSearch *search, int index) noexcept nogil:
    """Put what is new in it through both rules."""
    cdef Connections *vcs = search.lists + index
    cdef Cells carrier
    if vcs.has_new_semi:
        vcs.has_new_semi = False
        or_rule(vcs, search.carriers + index)
        search.steps += vcs.semis
    vcs.is_queued = False
    while vcs.processed < vcs.fulls:
        carrier = search.carriers[index].full[vcs.processed]
        vcs.processed += 1
        lead_on(search, vcs.near, vcs.far, carrier)
        lead_on(search, vcs.far, vcs.near, carrier)


cdef inline void add_end(HSearch *search, int end, Cells touching, Cells linked) noexcept nogil:
    memset(search.index[end], 0, sizeof(search.index[0]))
    search.ends[end] = End(touching, 0, touching, search.free & ~linked)


cdef inline void add_contacts(
    HSearch *search, const Graph *graph, const Cells *near
) noexcept nogil:
    """The base case. Cells touch each other also if they touch one group that is not an edge."""
    cdef Cells rest = search.free, around, others
    cdef int cell, group, end
    search.lists[CONTACT] = Connections(0, 0, 1, 0, 1, False, False, 0)
    search.carriers[CONTACT].full[0] = search.carriers[CONTACT].in_fulls = no_cells()
    while cells_any(rest):
        cell = cells_take(&rest)
        add_end(search, cell, near[cell] & search.free, graph.links[cell] | one_cell(cell))
    for group in range(graph.groups.count):
        end, rest = REGION_CELLS + search.groups, graph.groups.around[group]
        if end == ENDS or (group >= 2 and cells_count(rest) < 2):
            search.end_of[group] = ENDS
            continue
        search.end_of[group], around = end, rest
        search.groups += 1
        add_end(search, end, around, around)
        while cells_any(rest):
            cell = cells_take(&rest)
            search.index[end][cell] = search.index[cell][end] = CONTACT
            search.ends[cell].groups |= group_bit(end)
            if not is_edge(end):
                search.ends[cell].touching |= around & ~one_cell(cell)
    rest = search.free
    while cells_any(rest):
        cell = cells_take(&rest)
        search.ends[cell].cells = others = search.ends[cell].touching
        while cells_any(others):
            search.index[cell][cells_take(&others)] = CONTACT


cdef inline void want_only_bridges(HSearch *search, const Cells *near) noexcept nogil:
    cdef Cells rest = search.free, between, once, twice, beyond
    cdef int cell
    while cells_any(rest):
        cell = cells_take(&rest)
        between, once, twice = near[cell] & search.free, no_cells(), no_cells()
        while cells_any(between):
            beyond = search.ends[cells_take(&between)].touching
            twice |= once & beyond
            once |= beyond
        search.ends[cell].wanted &= twice


cdef inline void hsearch_start(
    HSearch *search, const Graph *graph, const Cells *near, Cells free, Threats *threats
) noexcept nogil:
    """The contacts, and the semis in which one empty cell touches both ends."""
    cdef Cells rest = free, others
    cdef uint32_t groups
    cdef int cell, end
    search.free, search.threats, search.used = free, threats, CONTACT + 1
    search.groups = search.cell_pairs = search.steps = search.head = search.tail = 0
    search.half_width, search.pair_width = CELL_PAIR_HALF, CELL_PAIR_WIDTH
    add_contacts(search, graph, near)
    if cells_count(free) > WIDE_BOARD:
        search.half_width = search.pair_width = 0
        want_only_bridges(search, near)
    while cells_any(rest):
        cell = cells_take(&rest)
        others, groups = search.ends[cell].touching, search.ends[cell].groups
        while cells_any(others):
            end = cells_take(&others)
            and_rule(search, end, cell, no_cells(), others, search.ends[cell].groups)
        while groups:
            end = REGION_CELLS + bits_first(groups)
            and_rule(search, end, cell, no_cells(), no_cells(), groups)
            groups &= groups - 1


cdef inline void hsearch_run(HSearch *search, bint semi_is_enough, Budget *budget) noexcept nogil:
    """The closure under both rules, until the edges are joined. Sound, but not complete."""
    while search.head != search.tail and cells_any(search.threats.must_play):
        if semi_is_enough and search.threats.count:
            return
        process_list(search, dequeue(search))
        if search.steps >= STEPS_PER_NODE:
            search.steps -= STEPS_PER_NODE
            if budget_spend(budget, 1):
                return

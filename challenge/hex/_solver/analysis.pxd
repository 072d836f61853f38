# What is known of a position with no search, and what is learned from one that is lost.
#
# Every proof becomes a template from edge to edge. A proof that is a chain of connections from
# group to group is also decomposed into its links, which H-search then takes as given. So a fight
# at one edge is searched once, and not again after each probe at the other. The design is our own.

from libc.stdint cimport uint32_t

from challenge._core.bits cimport bits_first
from challenge._core.search.budget cimport Budget, budget_spend
from challenge.hex._solver.cells cimport (
    REGION_CELLS, Cells, cells_any, cells_count, cells_first, cells_have, cells_meet, cells_take,
    cells_within, no_cells, one_cell,
)
from challenge.hex._solver.hsearch cimport (
    CONTACT, ENDS, FAR_EDGE, NEAR_EDGE, STEPS_PER_NODE, HSearch, add_full, add_semi, dequeue,
    group_bit, hsearch_run, hsearch_start, is_edge, process_list,
)
from challenge.hex._solver.inferior cimport (
    ANCHORS, FIRST_GROUP, Graph, RegionState, anchor_around, graph_between,
)
from challenge.hex._solver.region cimport Region
from challenge.hex._solver.templates cimport (
    Match, Templates, needed_stones, templates_add, templates_match, templates_oldest,
)
from challenge.hex._solver.threats cimport (
    NO_INDEX, Threats, threats_add, threats_add_semi, threats_start,
)


cdef struct Analysis:
    const Region *region
    Budget *budget
    Graph graphs[2]       # as fill_in leaves them
    Graph graph           # H-search's, in which the side owns the dead cells too
    Graph spare
    HSearch hsearch       # its carriers share their memory with the evaluator's playouts
    Threats threats
    Templates proofs[2]   # by side, from edge to edge
    Templates links[2]    # by side, between any two groups


cdef inline void match_proofs(
    Analysis *analysis, const RegionState *state, int side, uint32_t first, Cells moves
) noexcept nogil:
    """Start the side's threats with its proofs from this number on. Only `moves` can defend."""
    cdef const Templates *proofs = &analysis.proofs[side]
    cdef Match match
    threats_start(&analysis.threats, moves)
    while templates_match(proofs, &first, state.free, state.stones[1 - side], &match):
        if match.key == NO_INDEX:
            threats_add(&analysis.threats, match.carrier, no_cells())
        else:
            threats_add_semi(&analysis.threats, match.carrier, match.key)


cdef inline int end_of_anchor(const Analysis *analysis, int anchor) noexcept nogil:
    """Or ENDS. The anchor comes from the storage, so it could be any number."""
    cdef int group = analysis.graph.group_of[anchor % ANCHORS]
    return analysis.hsearch.end_of[group] if group < analysis.graph.groups.count else <int>ENDS


cdef inline void add_link(Analysis *analysis, const Match *link) noexcept nogil:
    """A key at or beside one end makes it a full connection from that cell to the other end."""
    cdef HSearch *search = &analysis.hsearch
    cdef int key = link.key
    cdef int near = key if link.near == key != NO_INDEX else end_of_anchor(analysis, link.near)
    cdef int far = key if link.far == key != NO_INDEX else end_of_anchor(analysis, link.far)
    if max(near, far) >= ENDS or near == far:
        return
    if key == NO_INDEX:
        add_full(search, near, far, link.carrier)
    elif near == key or far == key:
        add_full(search, near, far, link.carrier & ~one_cell(key))
    elif search.index[near][key] == CONTACT:
        add_full(search, key, far, link.carrier & ~one_cell(key))
    elif search.index[far][key] == CONTACT:
        add_full(search, near, key, link.carrier & ~one_cell(key))
    else:
        add_semi(search, near, far, link.carrier, key)


cdef inline Cells owned_or_dead(
    const Analysis *analysis, const RegionState *state, int side
) noexcept nogil:
    return analysis.region.whole & ~(state.free | state.stones[1 - side])


cdef inline void find_connections(
    Analysis *analysis, const RegionState *state, int side, bint semi_is_enough
) noexcept nogil:
    """Add to the threats those that H-search finds, starting from the links that fit."""
    cdef const Templates *links = &analysis.links[side]
    cdef uint32_t number = templates_oldest(links)
    cdef Match link
    graph_between(&analysis.graph, analysis.region, side, state.free,
                  owned_or_dead(analysis, state, side), FIRST_GROUP, FIRST_GROUP + 1)
    hsearch_start(&analysis.hsearch, &analysis.graph, analysis.region.near, state.free,
                  &analysis.threats)
    while templates_match(links, &number, state.free, state.stones[1 - side], &link):
        add_link(analysis, &link)
    hsearch_run(&analysis.hsearch, semi_is_enough, analysis.budget)


cdef inline int best_anchor(
    const Analysis *analysis, int side, int end, Cells stones, Cells carrier
) noexcept nogil:
    """The part of a group that touches most of the carrier, so that the rest may be dropped."""
    cdef int best = 0, anchor, touched
    if is_edge(end):
        return FIRST_GROUP + end - NEAR_EDGE
    for anchor in range(FIRST_GROUP + analysis.region.groups[side].count):
        if ((anchor >= FIRST_GROUP or cells_have(stones, anchor))
                and end_of_anchor(analysis, anchor) == end):
            touched = cells_count(anchor_around(analysis.region, side, anchor) & carrier)
            best = max(best, touched << 16 | anchor)
    return best & 0xFFFF


cdef inline void learn_link(
    Analysis *analysis, const RegionState *state, int side, int near, int far, Cells carrier
) noexcept nogil:
    """Unless it is a mere bridge, or is known already."""
    cdef Templates *links = &analysis.links[side]
    cdef Cells stones = owned_or_dead(analysis, state, side)
    cdef uint32_t number = templates_oldest(links)
    cdef Match known
    if cells_count(carrier) <= 2:
        return
    while templates_match(links, &number, carrier, ~(carrier | stones), &known):
        if known.key == NO_INDEX and (
            group_bit(end_of_anchor(analysis, known.near))
            | group_bit(end_of_anchor(analysis, known.far))
        ) == group_bit(near) | group_bit(far):
            return
    near = best_anchor(analysis, side, near, stones, carrier)
    far = best_anchor(analysis, side, far, stones, carrier)
    stones = needed_stones(&analysis.spare, analysis.region, side, carrier, stones, near, far)
    templates_add(links, carrier, stones, near, far)
    budget_spend(analysis.budget, 1)


cdef inline void decompose(
    Analysis *analysis, const RegionState *state, int side, int near, int far, Cells carrier,
    uint32_t groups,
) noexcept nogil:
    """Cut a full connection at any of these groups that it passes through, and learn the links."""
    cdef const HSearch *search = &analysis.hsearch
    cdef uint32_t rest = groups & search.ends[near].groups & search.ends[far].groups
    cdef Cells left, right, best_left = carrier, best_right = carrier
    cdef int best = 0, least = REGION_CELLS + 1, middle, first, second, one, other
    while rest:
        middle = REGION_CELLS + bits_first(rest)
        rest &= rest - 1
        first, second = search.index[near][middle], search.index[middle][far]
        for one in range(search.lists[first].fulls):
            for other in range(search.lists[second].fulls):
                left, right = search.carriers[first].full[one], search.carriers[second].full[other]
                if (not cells_meet(left, right) and cells_within(left | right, carrier)
                        and cells_count(left | right) < least):
                    least, best = cells_count(left | right), middle
                    best_left, best_right = left, right
    if best:
        decompose(analysis, state, side, near, best, best_left, groups & ~group_bit(best))
        decompose(analysis, state, side, best, far, best_right, groups & ~group_bit(best))
    elif not (is_edge(near) and is_edge(far)):
        learn_link(analysis, state, side, near, far, carrier)


cdef inline void learn_links(Analysis *analysis, const RegionState *state, int side) noexcept nogil:
    """H-search stops once the edges are joined, so it first finishes the lists between groups."""
    cdef HSearch *search = &analysis.hsearch
    cdef int index
    while search.head != search.tail and not analysis.budget.stopped:
        index = dequeue(search)
        if search.lists[index].near >= REGION_CELLS:
            process_list(search, index)
            if search.steps >= STEPS_PER_NODE:
                search.steps -= STEPS_PER_NODE
                budget_spend(analysis.budget, 1)
    decompose(analysis, state, side, NEAR_EDGE, FAR_EDGE, state.free,
              ~(group_bit(NEAR_EDGE) | group_bit(FAR_EDGE)))


cdef inline Cells learn_proof(
    Analysis *analysis, int winner, Cells carrier, Cells stones
) noexcept nogil:
    """The winner needs no move to join its edges. Returns the proof set."""
    stones = needed_stones(&analysis.spare, analysis.region, winner, carrier, stones,
                           FIRST_GROUP, FIRST_GROUP + 1)
    templates_add(&analysis.proofs[winner], carrier, stones, FIRST_GROUP, FIRST_GROUP + 1)
    budget_spend(analysis.budget, 1)
    return carrier | stones


cdef inline void find_threats(
    Analysis *analysis, const RegionState *state, int mover
) noexcept nogil:
    """All that the mover must answer. `graphs` must be those of this position."""
    cdef Threats *threats = &analysis.threats
    cdef const Cells *killers = &analysis.graphs[mover].killers[0]
    cdef Cells rest, vulnerable = no_cells()
    cdef int side = 1 - mover, cell

    # 1. The opponent's earlier proofs.
    match_proofs(analysis, state, side, templates_oldest(&analysis.proofs[side]), state.free)
    rest = threats.must_play
    while cells_any(rest):
        cell = cells_take(&rest)
        if cells_any(killers[cell]):
            vulnerable |= one_cell(cell)

    # 2. H-search, unless they leave no move worth making.
    if cells_any(threats.must_play & ~vulnerable):
        find_connections(analysis, state, side, False)
        if not cells_any(threats.must_play):
            learn_links(analysis, state, side)

    # 3. A vulnerable move is answered by its killer.
    rest = threats.must_play & vulnerable
    while cells_any(rest):
        cell = cells_take(&rest)
        threats_add(threats, one_cell(cell) | one_cell(cells_first(killers[cell])), ~one_cell(cell))

# The lists of virtual connections between two ends, and the OR rule on each, after benzene's
# semis-combiner (Pawlewicz, Hayward, Henderson and Arneson, "Stronger Virtual Connections in Hex").
#
# The lists are kept short by their rule: a connection is of use only if it avoids a cell that
# every known full connection between those ends needs.

from libc.stdint cimport uint8_t

from challenge.hex._solver.cells cimport (
    REGION_CELLS, Cells, cells_any, cells_count, cells_meet, cells_take, cells_within, no_cells,
    one_cell,
)


cdef enum:
    MAX_FULLS = 5
    MAX_SEMIS = 12
    PLENTY_OF_SEMIS = 10   # the rest of the list is for those that narrow its intersection
    CELL_PAIR_FULLS = 3    # between two empty cells there are fewer,
    CELL_PAIR_WIDTH = 16   # and none has more cells than this


# Only these lie in the storage, which another thread could write to. They are never indices.
cdef struct Carriers:
    Cells in_fulls, in_semis   # the cells that were in every carrier
    Cells full[MAX_FULLS]
    Cells semi[MAX_SEMIS]


cdef struct Connections:
    uint8_t near, far     # the ends, in order: cells come before groups
    uint8_t fulls, semis
    uint8_t processed     # this many of the fulls have been through the AND rule
    uint8_t is_queued
    uint8_t has_new_semi
    uint8_t unused


cdef inline int drop_supersets(Cells *carriers, int count, Cells carrier) noexcept nogil:
    """Remove the carriers that hold this one, and return how many are left."""
    cdef int kept = 0, index
    for index in range(count):
        carriers[kept] = carriers[index]
        kept += not cells_within(carrier, carriers[index])
    return kept


cdef inline int widest(const Cells *carriers, int count) noexcept nogil:
    cdef int best = 0, index
    for index in range(count):
        best = max(best, cells_count(carriers[index]) << 8 | index)
    return best & 255


cdef inline void drop_fulls(Connections *vcs, Carriers *known, Cells carrier) noexcept nogil:
    cdef int processed = 0, index
    for index in range(vcs.processed):
        processed += not cells_within(carrier, known.full[index])
    vcs.fulls = drop_supersets(known.full, vcs.fulls, carrier)
    vcs.processed = min(processed, <int>vcs.fulls)


cdef inline bint store_full(Connections *vcs, Carriers *known, Cells carrier) noexcept nogil:
    """With no room, the widest gives way to one that is narrower. False if it is not kept."""
    cdef int room = MAX_FULLS if vcs.far >= REGION_CELLS else CELL_PAIR_FULLS
    cdef Cells wide
    if vcs.far < REGION_CELLS and cells_count(carrier) > CELL_PAIR_WIDTH:
        return False
    drop_fulls(vcs, known, carrier)
    if vcs.fulls == room:
        wide = known.full[widest(known.full, room)]
        if cells_count(carrier) < cells_count(wide):
            drop_fulls(vcs, known, wide)
        if vcs.fulls == room:
            return False
    known.full[vcs.fulls] = carrier
    known.in_fulls &= carrier
    vcs.fulls += 1
    vcs.semis = drop_supersets(known.semi, vcs.semis, known.in_fulls)
    return True


cdef inline bint store_semi(Connections *vcs, Carriers *known, Cells carrier) noexcept nogil:
    """True if the OR rule now has work to do."""
    cdef int index
    if not vcs.semis:
        known.semi[0] = known.in_semis = carrier
        vcs.semis = 1
        return False
    if cells_within(known.in_semis, carrier):
        if vcs.semis >= PLENTY_OF_SEMIS:
            return False
        for index in range(vcs.semis):
            if cells_within(known.semi[index], carrier):
                return False
    vcs.semis = drop_supersets(known.semi, vcs.semis, carrier)
    if vcs.semis < MAX_SEMIS:
        known.semi[vcs.semis] = carrier
        vcs.semis += 1
    else:
        known.semi[widest(known.semi, MAX_SEMIS)] = carrier
    known.in_semis &= carrier
    if cells_any(known.in_semis):
        return False
    vcs.has_new_semi = True
    return True


cdef inline Cells greedy_union(const Cells *semis, int count) noexcept nogil:
    """Of semis with no cell in common. It adds those that shrink the intersection most cheaply."""
    cdef Cells common = ~no_cells(), carrier = no_cells()
    cdef int index, best, cost
    if count == 2:
        return semis[0] | semis[1]
    while cells_any(common):
        best = 1 << 30
        for index in range(count):
            cost = 2 * cells_count(common & semis[index]) + cells_count(semis[index] & ~carrier)
            best = min(best, (cost + 1024 * cells_within(common, semis[index])) << 8 | index)
        common &= semis[best & 255]
        carrier |= semis[best & 255]
    return carrier


cdef inline void combine_semis(Connections *vcs, Carriers *known, Cells avoided) noexcept nogil:
    cdef Cells semis[MAX_SEMIS]
    cdef Cells common = ~no_cells()
    cdef int count = 0, index
    for index in range(vcs.semis):
        semis[count] = known.semi[index]
        if not cells_meet(semis[count], avoided):
            common &= semis[count]
            count += 1
    if not cells_any(common):
        store_full(vcs, known, greedy_union(semis, count))


cdef inline void or_rule(Connections *vcs, Carriers *known) noexcept nogil:
    """Make a first full connection, and then try for one without each cell that all have."""
    cdef Cells missed = no_cells(), missed_twice = no_cells()
    cdef int index
    if not vcs.fulls:
        combine_semis(vcs, known, no_cells())
    for index in range(vcs.semis if vcs.fulls else 0):
        missed_twice |= missed & ~known.semi[index]
        missed |= ~known.semi[index]
    while True:
        missed_twice &= known.in_fulls
        if not cells_any(missed_twice):
            return
        combine_semis(vcs, known, one_cell(cells_take(&missed_twice)))

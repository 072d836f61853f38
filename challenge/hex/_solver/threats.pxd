# Threats and the must-play region (Arneson, Hayward and Henderson, "Solving Hex: Beyond Humans",
# 2010).
#
# A threat is a way for a side to join its edges. The opponent must play where it stops every one,
# and has lost if there is no such cell.

from challenge.hex._solver.cells cimport Cells, cells_any, cells_count, cells_within, no_cells


cdef enum:
    MAX_THREATS = 48
    NO_INDEX = 255


cdef struct Threat:
    Cells carrier    # the empty cells that it needs
    Cells defences   # the moves that stop it: all the carrier of a semi-connection, none of a full


cdef struct Threats:
    Cells must_play   # the defences that all have in common
    int count
    int key           # the move that carries out the first, or NO_INDEX if it needs none
    Threat list[MAX_THREATS]


cdef inline void threats_start(Threats *threats, Cells moves) noexcept nogil:
    threats.must_play, threats.count, threats.key = moves, 0, NO_INDEX


cdef inline void threats_add(Threats *threats, Cells carrier, Cells defences) noexcept nogil:
    """Half of the list is kept for threats that narrow the must-play region."""
    cdef Threat *last = &threats.list[MAX_THREATS - 1]
    if threats.count >= MAX_THREATS // 2 and cells_within(threats.must_play, defences):
        return
    threats.must_play &= defences
    if threats.count == MAX_THREATS:   # two threats together are one
        last.carrier |= carrier
        last.defences &= defences
    else:
        threats.list[threats.count] = Threat(carrier, defences)
        threats.count += 1


cdef inline void threats_add_semi(Threats *threats, Cells carrier, int key) noexcept nogil:
    if not threats.count:
        threats.key = key
    threats_add(threats, carrier, carrier)


cdef inline Cells threats_carrier(const Threats *threats, Cells free) noexcept nogil:
    """The carrier of enough threats to leave only the must-play region: a greedy set cover."""
    cdef const Threat *threat
    cdef Cells smallest = free if threats.count else no_cells(), carrier, defences
    cdef int first, index, best, cost
    for first in range(threats.count):
        carrier, defences = threats.list[first].carrier, threats.list[first].defences & free
        while (cells_any(defences & ~threats.must_play)
               and cells_count(carrier) < cells_count(smallest)):
            best = 1 << 30
            for index in range(threats.count):
                threat = &threats.list[index]
                if not cells_within(defences, threat.defences):
                    cost = 3 * cells_count(threat.carrier & ~carrier)
                    cost += cells_count(defences & threat.defences)
                    best = min(best, cost << 8 | index)
            carrier |= threats.list[best & 255].carrier
            defences &= threats.list[best & 255].defences
        if cells_count(carrier) < cells_count(smallest):
            smallest = carrier
    return smallest

# Parallel alpha-beta by ABDADA (Weill, "The ABDADA Distributed Minimax Search Algorithm", 1996).
#
# Every worker runs the same search from the root, and results pass between them only through the
# transposition table. In a node that is large enough to share, all go into the first move together
# (young brothers wait), and then each takes a move that no other has. A worker that finishes a node
# recalls those that are still below it: they unwind to the node, and find it in the table.
#
# All that is kept here is advice. A stale or mistaken word costs time, never a wrong value, so
# nothing is locked and no worker ever waits.

from libc.stdint cimport uint64_t
from libc.string cimport memset

from challenge._core.atomic cimport atomic_load, atomic_replace, atomic_store
from challenge._core.search.budget cimport Budget
from challenge._core.search.move_list cimport Ranked, ranked_cell, ranked_pick, ranked_promote


cdef enum:
    MAX_WORKERS = 64
    LEVELS = 128      # a node's level is any number below this that falls with each move


# A place is a node's key, with these in its lowest bits.
cdef enum:
    MOVE_BITS = 63    # the move that is being searched
    HAS_MOVE = 64
    COMPANY = 128     # without it the worker is alone there, and need not read the others' places
    KEY_SHIFT = 8
    RECALLED = 1      # in place of it all: another worker has finished the node


# Where a worker is, for the others to see. It starts as zeros.
cdef struct Path:
    uint64_t places[LEVELS]
    uint64_t has_recall     # one of them may be RECALLED
    uint64_t padding[7]     # keeps the next path out of this cache line


cdef struct Worker:
    Path *paths             # everybody's
    Budget *budget
    int index, count
    bint expects_company    # in the next node that it enters
    int recalled_to         # the level to which it is unwinding, or -1


cdef inline Worker worker_of(Path *paths, Budget *budget, int index, int count) noexcept nogil:
    return Worker(paths, budget, index, count, True, -1)


cdef inline uint64_t *place_at(const Worker *worker, int index, int level) noexcept nogil:
    return &worker.paths[index].places[level]


cdef inline bint is_same_node(uint64_t place, uint64_t other) noexcept nogil:
    return (place ^ other) >> KEY_SHIFT == 0


cdef inline void worker_enter(Worker *worker, int level, uint64_t key) noexcept nogil:
    """Each node that is entered must be left."""
    atomic_store(place_at(worker, worker.index, level),
                 (key | 1) << KEY_SHIFT | (COMPANY if worker.expects_company else 0))


cdef inline int worker_pick(
    Worker *worker, int level, Ranked *moves, int index, int count, bint joins
) noexcept nogil:
    """As ranked_pick, but the best of the moves that have the fewest workers. If it `joins`, of
    those that have the most, as workers may not agree on which move is the first.

    If this worker has been recalled, it stops the budget."""
    cdef uint64_t *own = place_at(worker, worker.index, level)
    cdef uint64_t place = atomic_load(own)
    cdef int move
    ranked_pick(moves, index, count)
    worker.expects_company = place & COMPANY != 0 and pick_in_company(
        worker, level, place, moves + index, count - index, joins
    )
    place, move = atomic_load(own), ranked_cell(moves[index])
    if place != RECALLED:
        atomic_replace(own, place, place & ~<uint64_t>MOVE_BITS | HAS_MOVE | move)
    if not worker.budget.stopped and atomic_load(&worker.paths[worker.index].has_recall):
        obey_recall(worker, level)
    return move


cdef inline bint pick_in_company(
    Worker *worker, int level, uint64_t own, Ranked *moves, int count, bint joins
) noexcept nogil:
    """Bring the choice to the front. True if another worker is searching it."""
    cdef int crowd[MOVE_BITS + 1]
    cdef int chosen = 0, other
    cdef uint64_t place
    memset(crowd, 0, sizeof(crowd))
    for other in range(worker.count):
        place = atomic_load(place_at(worker, other, level))
        if other != worker.index and is_same_node(place, own):
            if not place & COMPANY:
                atomic_replace(place_at(worker, other, level), place, place | COMPANY)
            if place & HAS_MOVE:
                crowd[place & MOVE_BITS] += -1 if joins else 1
    for other in range(1, count):
        if crowd[ranked_pick(moves, other, count)] < crowd[ranked_cell(moves[chosen])]:
            chosen = other
    ranked_promote(moves, chosen)
    return crowd[ranked_cell(moves[0])] != 0


cdef inline void obey_recall(Worker *worker, int level) noexcept nogil:
    """Start unwinding to the highest node that another worker has finished."""
    cdef int above
    atomic_replace(&worker.paths[worker.index].has_recall, True, False)
    for above in range(level, LEVELS):
        if atomic_load(place_at(worker, worker.index, above)) == RECALLED:
            worker.recalled_to, worker.budget.stopped, worker.budget.next_check = above, True, 0


cdef inline bint worker_leave(Worker *worker, int level, bint is_finished) noexcept nogil:
    """True if it was recalled to this node: the budget runs again, and so must the node's search.

    The result of a node that `is_finished` must be in the table already.
    """
    cdef uint64_t own = atomic_load(place_at(worker, worker.index, level)), place
    cdef int other
    atomic_store(place_at(worker, worker.index, level), 0)
    worker.expects_company = own == RECALLED or own & COMPANY != 0
    for other in range(worker.count if is_finished and own & COMPANY else 0):
        place = atomic_load(place_at(worker, other, level))
        if is_same_node(place, own):
            atomic_replace(place_at(worker, other, level), place, RECALLED)
            atomic_store(&worker.paths[other].has_recall, True)
    if worker.recalled_to != level:
        return False
    worker.recalled_to, worker.budget.stopped = -1, False
    return True

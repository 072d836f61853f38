# How much a search may spend, and how it learns that it must stop.
#
# A search calls budget_spend for each node. That is an add and a compare; the clock is read
# only every `interval` nodes, and never when the limit is a count of nodes alone.

from libc.stdint cimport int64_t, uint64_t
from posix.time cimport CLOCK_THREAD_CPUTIME_ID, clock_gettime, timespec


cdef enum:
    WATCH_MICROSECONDS = 50000


cdef struct Effort:
    uint64_t nodes          # 0 for no limit
    uint64_t microseconds   # of this thread's CPU time; 0 for no limit


cdef struct Progress:
    uint64_t nodes
    int lower, upper        # what a solver has proved of the score so far
    int move                # its best cell so far, or -1


# Lets a Python caller see Ctrl-C and progress. The C prototypes have none.
cdef struct Watch:
    bint (*should_stop)(void *owner, const Progress *progress) noexcept nogil
    void *owner


# Lets the watch look into a running search: `report` fills a SearchResult as if it ended now.
cdef struct View:
    void (*report)(void *search, void *result) noexcept nogil   # NULL while there is nothing to see
    void *search


cdef struct Budget:
    Progress progress
    uint64_t next_check     # the node count at which to look at the limits again
    uint64_t interval       # nodes between two looks at the clock
    Effort limit
    int64_t started         # the clock at the start, if anything needs the clock
    int64_t next_watch      # microseconds from the start
    const Watch *watch
    View view               # whoever sets it clears it before its search goes out of scope
    bint stopped
    bint interrupted        # stopped by the watch: the caller wants no result


cdef inline int64_t clock_microseconds() noexcept nogil:
    cdef timespec now
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now)
    return <int64_t>now.tv_sec * 1000000 + now.tv_nsec // 1000


cdef inline void budget_start(Budget *budget, const Watch *watch) noexcept nogil:
    """Start with no limit. budget_limit sets one."""
    budget.progress.nodes = 0
    budget.progress.lower = budget.progress.upper = 0
    budget.progress.move = -1
    budget.started = -1
    budget.next_watch = WATCH_MICROSECONDS
    budget.watch, budget.view = watch, View(NULL, NULL)
    budget.interrupted = False
    budget_limit(budget, Effort(0, 0), 4096)


cdef inline void budget_limit(Budget *budget, Effort limit, uint64_t interval) noexcept nogil:
    """Set the limit, counted from the start. A search that had run out may go on under it."""
    budget.limit = limit
    budget.interval = interval
    budget.stopped = budget.interrupted
    budget.next_check = 0 if budget.stopped else budget_next_check(budget)
    if limit.microseconds:
        budget_elapsed(budget)


cdef inline uint64_t budget_next_check(const Budget *budget) noexcept nogil:
    cdef uint64_t check = budget.progress.nodes + budget.interval
    return min(check, budget.limit.nodes) if budget.limit.nodes else check


cdef inline int64_t budget_elapsed(Budget *budget) noexcept nogil:
    """Microseconds since this was first asked."""
    cdef int64_t now = clock_microseconds()
    if budget.started < 0:
        budget.started = now
    return now - budget.started


cdef inline bint budget_check(Budget *budget) noexcept nogil:
    cdef int64_t elapsed
    if budget.stopped:
        return True
    if budget.limit.nodes and budget.progress.nodes >= budget.limit.nodes:
        budget.stopped = True
    if budget.limit.microseconds or budget.watch:
        elapsed = budget_elapsed(budget)
        if budget.limit.microseconds and <uint64_t>elapsed >= budget.limit.microseconds:
            budget.stopped = True
        if budget.watch and elapsed >= budget.next_watch:
            budget.next_watch = elapsed + WATCH_MICROSECONDS
            if budget.watch.should_stop(budget.watch.owner, &budget.progress):
                budget.stopped = budget.interrupted = True
    budget.next_check = 0 if budget.stopped else budget_next_check(budget)
    return budget.stopped


cdef inline bint budget_spend(Budget *budget, uint64_t nodes) noexcept nogil:
    """Count nodes. True when the search must stop; it then stays true."""
    budget.progress.nodes += nodes
    return budget.progress.nodes >= budget.next_check and budget_check(budget)

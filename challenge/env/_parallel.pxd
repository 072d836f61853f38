# A parallel loop over the games of a batch, by fork and join, with affinity scheduling (Markatos
# and LeBlanc, 1994): a thread works through its own share in chunks, so that the same games stay in
# the same core's cache from step to step, and then helps with the others' shares.
# No thread outlives a loop, so a process may fork.

from challenge._core.pthread cimport pthread_create, pthread_join, pthread_t


cdef extern from * nogil:
    const int RELAXED "__ATOMIC_RELAXED"
    size_t fetch_add "__atomic_fetch_add" (size_t *total, size_t more, int order)


cdef enum:
    MAX_THREADS = 256
    CHUNK_NANOSECONDS = 20000
    CHUNKS_PER_THREAD = 5       # less work than this does not repay starting a thread


# Works on games `first` to `end - 1`, and returns how many faults it found. `worker` is below the
# loop's number of threads, and no other thread has it.
ctypedef size_t (*Body)(void *job, size_t first, size_t end, int worker) noexcept nogil


cdef struct Share:
    size_t next, end            # `next` is changed atomically
    size_t padding[6]           # to a cache line


cdef struct Loop:
    Body body
    void *job
    size_t chunk, threads
    size_t helpers, faults      # changed atomically
    Share shares[MAX_THREADS]


cdef inline void work(Loop *loop, int worker) noexcept nogil:
    cdef size_t faults = 0, turn, first
    cdef Share *share
    for turn in range(loop.threads):
        share = &loop.shares[(worker + turn) % loop.threads]
        first = fetch_add(&share.next, loop.chunk, RELAXED)
        while first < share.end:
            faults += loop.body(loop.job, first, min(first + loop.chunk, share.end), worker)
            first = fetch_add(&share.next, loop.chunk, RELAXED)
    fetch_add(&loop.faults, faults, RELAXED)


cdef inline void *help_with(void *shared) noexcept nogil:
    cdef Loop *loop = <Loop *>shared
    work(loop, 1 + <int>fetch_add(&loop.helpers, 1, RELAXED))
    return NULL


cdef inline size_t parallel_for(
    Body body, void *job, size_t count, int nanoseconds_each, int threads
) noexcept nogil:
    """Returns the sum of the faults. A thread that cannot start leaves its share to the others."""
    cdef Loop loop
    cdef pthread_t helpers[MAX_THREADS]
    cdef size_t started = 0, index
    loop.body, loop.job, loop.helpers, loop.faults = body, job, 0, 0
    loop.chunk = CHUNK_NANOSECONDS // nanoseconds_each + 1
    loop.threads = max(<size_t>1, min(<size_t>threads, count // (CHUNKS_PER_THREAD * loop.chunk)))
    for index in range(loop.threads):
        loop.shares[index].next = count * index // loop.threads
        loop.shares[index].end = count * (index + 1) // loop.threads
    while (started + 1 < loop.threads
           and pthread_create(&helpers[started], NULL, help_with, &loop) == 0):
        started += 1
    work(&loop, 0)
    for index in range(started):
        pthread_join(helpers[index], NULL)
    return loop.faults

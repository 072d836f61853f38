# The threads of a solver, by fork and join. The caller's thread is the leader: its result counts,
# and it alone talks to Python. The helpers run the same search (see abdada.pxd) until it has ended.
# No thread outlives a call, so a process may fork.

from libc.stdint cimport uint64_t
from libc.string cimport memset

from challenge._core.atomic cimport atomic_add, atomic_load, atomic_store
from challenge._core.pthread cimport pthread_create, pthread_join, pthread_t
from challenge._core.search.abdada cimport MAX_WORKERS, Path, Worker, worker_of
from challenge._core.search.budget cimport (
    Budget, Effort, Progress, Watch, budget_check, budget_elapsed, budget_limit, budget_start,
)


cdef enum:
    SOLO_NODES = 50000     # a smaller search does not repay starting a thread
    CHECK_INTERVAL = 4096  # nodes between two looks at the clock


# One thread's whole search, which may be run again on the same table. Alone, `worker` is NULL.
ctypedef void (*Job)(void *task, Budget *budget, Worker *worker) noexcept nogil


cdef struct Team:
    Job job
    void *task
    Budget *budget                 # the caller's
    Effort limit
    uint64_t nodes, helpers_time   # these three are atomic; the time is in microseconds
    uint64_t is_done
    uint64_t padding[8]
    Path paths[MAX_WORKERS]


cdef struct Member:
    Team *team
    Worker worker
    Budget budget
    Watch watch
    uint64_t counted_nodes, counted_time


cdef inline void team_run(
    Job job, void *task, Budget *budget, Effort limit, int threads
) noexcept nogil:
    """Run the job. The budget ends with the leader's progress and everybody's nodes, and what CPU
    time the helpers took is gone from its limit. A thread that cannot start is not missed."""
    cdef Team team
    cdef Member members[MAX_WORKERS]
    cdef pthread_t helpers[MAX_WORKERS]
    cdef int count = min(max(threads, 1), <int>MAX_WORKERS), started = 1, index
    budget_limit(budget, Effort(SOLO_NODES, limit.microseconds) if count > 1 else limit,
                 CHECK_INTERVAL)
    job(task, budget, NULL)
    if count == 1 or not budget.stopped:
        return
    budget_limit(budget, limit, CHECK_INTERVAL)
    if budget_check(budget):
        return

    memset(&team, 0, sizeof(Team))
    team.job, team.task, team.budget, team.limit = job, task, budget, limit
    team.nodes = budget.progress.nodes
    for index in range(count):
        members[index].team = &team
        members[index].worker = worker_of(team.paths, NULL, index, count)
    while started < count and not pthread_create(&helpers[started], NULL, work, &members[started]):
        started += 1
    work(&members[0])
    atomic_store(&team.is_done, True)
    for index in range(1, started):
        pthread_join(helpers[index], NULL)
    update_caller(&team, &members[0].budget.progress)
    budget.stopped = members[0].budget.stopped


cdef inline void *work(void *given) noexcept nogil:
    cdef Member member = (<Member *>given)[0]   # on its own stack, far from the others' counters
    member.watch, member.worker.budget = Watch(check_in, &member), &member.budget
    member.counted_nodes = member.counted_time = 0
    budget_start(&member.budget, &member.watch)
    budget_elapsed(&member.budget)
    member.budget.next_watch = 0
    member.team.job(member.team.task, &member.budget, &member.worker)
    add_to_totals(&member)
    (<Member *>given).budget = member.budget
    return NULL


cdef inline bint check_in(void *owner, const Progress *progress) noexcept nogil:
    """A member's watch, which is called at every look at the clock. True if it must stop."""
    cdef Member *member = <Member *>owner
    member.budget.next_watch = 0
    add_to_totals(member)
    if member.worker.index:
        return atomic_load(&member.team.is_done)
    update_caller(member.team, progress)
    return budget_check(member.team.budget)


cdef inline void add_to_totals(Member *member) noexcept nogil:
    cdef uint64_t nodes = member.budget.progress.nodes, time = budget_elapsed(&member.budget)
    atomic_add(&member.team.nodes, nodes - member.counted_nodes)
    if member.worker.index:
        atomic_add(&member.team.helpers_time, time - member.counted_time)
    member.counted_nodes, member.counted_time = nodes, time


cdef inline void update_caller(Team *team, const Progress *progress) noexcept nogil:
    cdef uint64_t limit = team.limit.microseconds
    team.budget.progress = progress[0]
    team.budget.progress.nodes = atomic_load(&team.nodes)
    if limit:
        team.budget.limit.microseconds = limit - min(atomic_load(&team.helpers_time), limit - 1)

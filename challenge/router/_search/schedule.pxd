# The annealing schedule: restarts of geometrically growing length, and our own rule for stopping.
#
# A window gets a share of the call's effort, and spends it in runs that each start from the
# best list and last four times as long as the one before. At the default effort it stops as soon
# as the next run looks unlikely to pay for itself by the 1996 score, two rules for a second.
#
# Work is counted in steps of about a nanosecond, so no clock is read unless seconds were given.
# If they were, each pass over a window has a deadline, at which it leaves the list as it was.

from libc.stdint cimport uint64_t

from challenge._core.search.budget cimport (
    Budget, Effort, budget_check, budget_elapsed, budget_limit,
)
from challenge.router._search.annealing cimport (
    WHOLE_RUN, Annealer, annealer_irredundant, annealer_restart, annealer_set_temperature,
    annealer_sweep,
)


cdef enum:
    WHOLE_EFFORT = 1 << 30        # the fixed-point 1 of a share of the effort
    STEPS_PER_RULE = 500000000    # half a second
    MIN_MILLIONS = 3000           # the default effort is this many million steps,
    STEPS_PER_PREFIX = 80000      # or this many for each prefix rule, if that is more
    STEPS_PER_SQUARE = 60000      # a small window needs 400 sweeps a rule, of 150 steps a rule
    ALL_PARTS = 1 + 4 + 16 + 64   # the runs, in parts of a window's share
    FINISHING_PART = 32           # of a share of seconds, one in this many is kept for ordering
    STEPS_PER_CHECK = 1 << 18     # between two looks at the clock, and for Ctrl-C


cdef struct Schedule:
    Effort limit
    bint is_default   # the default effort, of which it spends only what pays
    Budget *budget
    uint64_t origin   # steps taken before, which depend on the order of the input


cdef inline uint64_t fraction(uint64_t part, uint64_t whole) noexcept nogil:
    """In units of WHOLE_EFFORT, and at most that."""
    part = min(part, whole)
    while whole >> 32:
        part, whole = part >> 1, whole >> 1
    return part * WHOLE_EFFORT // whole


cdef inline Schedule schedule_of(Effort effort, size_t prefixes, Budget *budget) noexcept nogil:
    cdef Schedule schedule
    schedule.limit, schedule.budget, schedule.origin = effort, budget, budget.progress.nodes
    schedule.is_default = not effort.nodes and not effort.microseconds
    if schedule.is_default:
        schedule.limit.nodes = max(<uint64_t>MIN_MILLIONS * 1000000,
                                   <uint64_t>STEPS_PER_PREFIX * prefixes)
    return schedule


cdef inline uint64_t schedule_spent(const Schedule *schedule) noexcept nogil:
    cdef uint64_t spent = 0
    if schedule.limit.nodes:
        spent = fraction(schedule.budget.progress.nodes - schedule.origin, schedule.limit.nodes)
    if schedule.limit.microseconds:
        spent = max(spent, fraction(budget_elapsed(schedule.budget), schedule.limit.microseconds))
    return spent


cdef inline bint schedule_is_late(const Schedule *schedule) noexcept nogil:
    return (schedule.limit.microseconds
            and <uint64_t>budget_elapsed(schedule.budget) >= schedule.limit.microseconds)


cdef inline void set_deadline(const Schedule *schedule, uint64_t end) noexcept nogil:
    """Make the budget stop at `end` of the whole effort, if that is in seconds."""
    cdef uint64_t whole = schedule.limit.microseconds
    if whole:
        end = whole // WHOLE_EFFORT * end + whole % WHOLE_EFFORT * end // WHOLE_EFFORT
        budget_limit(schedule.budget, Effort(0, max(end, <uint64_t>1)), STEPS_PER_CHECK)
        budget_check(schedule.budget)


cdef inline void lift_deadline(Budget *budget) noexcept nogil:
    budget_limit(budget, Effort(0, 0), STEPS_PER_CHECK)


cdef inline void anneal_once(
    Annealer *annealer, const Schedule *schedule, uint64_t end
) noexcept nogil:
    """Cool from hot to cold, until `end` of the whole effort is spent."""
    cdef uint64_t start = schedule_spent(schedule), now = start
    annealer_restart(annealer)
    while now < end and not annealer.aborted:
        annealer_set_temperature(annealer, <int>((now - start) * WHOLE_RUN // (end - start)))
        annealer_sweep(annealer)
        now = schedule_spent(schedule)
    annealer_irredundant(annealer, True)


cdef inline bint is_worth_running(
    const Schedule *schedule, uint64_t length, size_t last_gain, size_t rules
) noexcept nogil:
    """A run gains about one rule in 48, and a third of what the last one did."""
    cdef uint64_t hoped = (rules + 16 * last_gain) * (STEPS_PER_RULE // 48)
    return length <= fraction(hoped, schedule.limit.nodes)


cdef inline void anneal(
    Annealer *annealer, const Schedule *schedule, size_t part, size_t whole
) noexcept nogil:
    """Improve the best list, with this part of the effort that is left. Leaves a deadline."""
    set_deadline(schedule, WHOLE_EFFORT)
    annealer_irredundant(annealer, True)
    cdef uint64_t start = schedule_spent(schedule), rules = annealer.best.count
    cdef uint64_t parts = 1, sweep, gain = 0
    cdef uint64_t share = (WHOLE_EFFORT - start) * fraction(part, whole) // WHOLE_EFFORT
    if schedule.limit.microseconds:
        set_deadline(schedule, start + share)
        share -= share // FINISHING_PART
    if schedule.is_default:
        sweep = rules + annealer.context.table.tile_count // 4
        share = min(share, fraction(rules * sweep * STEPS_PER_SQUARE, schedule.limit.nodes))
    # A mixed window cannot do with fewer than two rules.
    while parts <= ALL_PARTS and rules > 2 and not annealer.budget.stopped:
        if schedule.is_default and not is_worth_running(
            schedule, share * (parts - parts // 4) // ALL_PARTS, gain if parts > 5 else rules, rules
        ):
            break
        anneal_once(annealer, schedule, start + share * parts // ALL_PARTS)
        gain, rules = rules - annealer.best.count, annealer.best.count
        parts = 4 * parts + 1

# Time management: how a game's effort is spread over its moves, and a move's over its searches.

from libc.stdint cimport uint64_t

from challenge._core.search.budget cimport Budget, Effort, budget_elapsed, budget_limit
from challenge.hex._rules.position cimport Position, position_empties
from challenge.hex._solver.state cimport CLOCK_INTERVAL


cdef enum:
    NODES_BY_SIZE = 270000   # divided by the board's size, the default for a move
    NODE_MICROSECONDS = 14   # roughly; only for sharing out time


cdef inline Effort plan_effort(const Position *position, Effort allowance) noexcept nogil:
    """A move's share of the game's effort."""
    cdef uint64_t nodes = allowance.nodes, microseconds_left = allowance.microseconds
    if microseconds_left:
        return Effort(nodes, 1 + microseconds_left // (position_empties(position) // 10 + 5))
    return Effort(nodes if nodes else NODES_BY_SIZE // max(position.size, 8), 0)


cdef inline uint64_t effort_nodes(Effort effort) noexcept nogil:
    cdef uint64_t timed = effort.microseconds // NODE_MICROSECONDS
    if not effort.microseconds:
        return effort.nodes
    return min(effort.nodes, timed) if effort.nodes else timed


cdef inline void allow_percent(Budget *budget, Effort effort, uint64_t percent) noexcept nogil:
    """Let the move go on until it has used this much of its effort."""
    budget_limit(budget, Effort((effort.nodes * percent + 99) // 100,
                                (effort.microseconds * percent + 99) // 100), CLOCK_INTERVAL)


cdef inline uint64_t nodes_left(Budget *budget) noexcept nogil:
    """Of a budget that has not stopped."""
    cdef Effort left = budget.limit
    if left.nodes:
        left.nodes -= budget.progress.nodes
    if left.microseconds:
        left.microseconds -= min(<uint64_t>budget_elapsed(budget), left.microseconds - 1)
    return effort_nodes(left)

# Time management: how many evaluations, or how much of the clock, a move gets.

from libc.stdint cimport uint64_t

from challenge._core.search.budget cimport Budget, Effort, budget_elapsed
from challenge.go._rules.plane cimport Plane, plane_count
from challenge.go._rules.position cimport Game, position_empties


cdef enum:
    DEFAULT_NODES = 2000   # the most for a move
    NODE_POINTS = 216600   # nodes times points, so that a move on a large board takes no longer


cdef inline Effort plan_effort(const Game *game, Effort allowance) noexcept nogil:
    """A move's share of the game's effort."""
    cdef uint64_t nodes = allowance.nodes, microseconds_left = allowance.microseconds
    cdef int size = game.grid.size
    cdef Plane empties
    if microseconds_left:
        position_empties(&game.position, &game.grid, &empties)
        return Effort(nodes, 1 + microseconds_left // (plane_count(&empties, &game.grid) // 4 + 4))
    if nodes:
        return Effort(nodes, 0)
    return Effort(min(<int>DEFAULT_NODES, NODE_POINTS // (size * size)), 0)


cdef inline uint64_t nodes_left(Budget *budget) noexcept nogil:
    """Of a budget that has not stopped, at the pace so far."""
    cdef uint64_t left = <uint64_t>1 << 62, spent
    if budget.limit.microseconds:
        spent = min(<uint64_t>budget_elapsed(budget) + 1, budget.limit.microseconds)
        left = (16 * (budget.limit.microseconds - spent) // spent + 1) * budget.progress.nodes // 16
    return min(left, budget.limit.nodes - budget.progress.nodes) if budget.limit.nodes else left

# Dead stones, from who is expected to own each point.

from libc.stdint cimport int32_t, uint8_t
from libc.string cimport memset

from challenge._core.random cimport Random, random_below
from challenge._core.search.budget cimport Budget, budget_spend
from challenge._core.search.result cimport VALUE_ONE
from challenge.go._eval.network cimport Evaluation, Evaluator, evaluate
from challenge.go._eval.self_atari cimport is_vain_self_atari
from challenge.go._rules.chains cimport Chains, chains_find, move_effect
from challenge.go._rules.plane cimport (
    MAX_POINTS, NO_POINT, Grid, Plane, neighbour, plane_add, plane_clear, point_of_action,
)
from challenge.go._rules.position cimport EMPTY, Position, longest_playout, position_play


cdef enum:
    DEAD = VALUE_ONE // 5   # a chain is dead if its places lean this far to the other side
    SCORING_PLAYOUTS = 12


cdef inline void dead_by_owners(
    Plane *dead, const Position *position, const Grid *grid, const int32_t *owners
) noexcept nogil:
    """Both sides' dead stones, from the mover's owners. A chain lives or dies as a whole."""
    cdef int32_t totals[MAX_POINTS + 1]
    cdef int action, point, number
    cdef Chains chains
    chains_find(&chains, position, grid)
    memset(totals, 0, sizeof(totals))
    plane_clear(dead)
    for action in range(grid.size * grid.size):
        point = point_of_action(grid, action)
        totals[chains.number[point]] += (
            owners[action] if chains.colour[point] == position.turn else -owners[action]
        )
    for action in range(grid.size * grid.size):
        point = point_of_action(grid, action)
        number = chains.number[point]
        if chains.colour[point] != EMPTY and totals[number] < -DEAD * chains.numbered[number].size:
            plane_add(dead, point)


cdef inline void spare_seki(
    int32_t *owners, const Position *position, const Grid *grid
) noexcept nogil:
    """In a finished game, chains live that share a liberty which neither side dares to fill.
    The network has seen few of them."""
    cdef uint8_t in_seki[MAX_POINTS + 1]
    cdef int action, point, side, refusals, direction
    cdef Chains chains
    chains_find(&chains, position, grid)
    memset(in_seki, 0, sizeof(in_seki))
    for action in range(grid.size * grid.size):
        point, refusals = point_of_action(grid, action), 0
        for side in range(2 if chains.colour[point] == EMPTY else 0):
            refusals += is_vain_self_atari(position, grid, point, side,
                                           move_effect(&chains, point, side))
        for direction in range(4 if refusals == 2 else 0):
            in_seki[chains.number[neighbour(grid, point, direction)]] = True
    for action in range(grid.size * grid.size):
        point = point_of_action(grid, action)
        if chains.colour[point] != EMPTY and in_seki[chains.number[point]]:
            owners[action] = VALUE_ONE if chains.colour[point] == position.turn else -VALUE_ONE


cdef inline void policy_playout(
    const Evaluator *evaluator, Evaluation *last, Position *position, Random *random, Budget *budget
) noexcept nogil:
    """Moves drawn from the policy, until one side answers a pass. `last` is of where that is."""
    cdef int[2] recent = [NO_POINT, NO_POINT]
    cdef int left = longest_playout(evaluator.grid), action, draw
    while True:
        evaluate(evaluator, last, position, recent)
        action, draw = 0, random_below(random, last.total)
        while draw >= last.weights[action]:
            action, draw = action + 1, draw - last.weights[action]
        recent[0], recent[1] = point_of_action(evaluator.grid, action), recent[0]
        left -= 1
        if budget_spend(budget, 1) or not left or position.passes and recent[0] == NO_POINT:
            return
        position_play(position, evaluator.grid, recent[0])


cdef inline void find_dead_stones(
    const Evaluator *evaluator, Plane *dead, const Position *start, Random *random, Budget *budget
) noexcept nogil:
    """The sides take turns to move first, so that having the move settles nothing."""
    cdef int32_t owners[MAX_POINTS]
    cdef int points = evaluator.grid.size * evaluator.grid.size, playout, action
    cdef Evaluation last
    cdef Position position
    memset(owners, 0, sizeof(owners))
    for playout in range(SCORING_PLAYOUTS):
        position = start[0]
        position.turn, position.ko, position.passes = playout % 2, NO_POINT, 0
        policy_playout(evaluator, &last, &position, random, budget)
        spare_seki(last.owners, &position, evaluator.grid)
        for action in range(points):
            owners[action] += (
                last.owners[action] if position.turn == start.turn else -last.owners[action]
            ) // SCORING_PLAYOUTS
    dead_by_owners(dead, start, evaluator.grid, owners)

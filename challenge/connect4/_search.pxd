# Chooses a move.

from libc.stdint cimport uint64_t

from challenge._core.budget cimport Budget, Effort, budget_limit
from challenge._core.cell cimport MAX_SIZE, PASS_CELL
from challenge._core.random cimport Random
from challenge._core.storage cimport GAME_CONNECT4, workspace_open, workspace_tag
from challenge.connect4._baselines cimport random_move
from challenge.connect4._lookahead cimport Guess, Lookahead, Ranking, rank_moves
from challenge.connect4._rules cimport Position, position_is_over
from challenge.connect4._windows cimport windows_start


cdef inline Effort plan_effort(
    const Position *position, uint64_t nodes, uint64_t microseconds_left
) noexcept nogil:
    if not microseconds_left:
        return Effort(nodes if nodes else 1000000, 0)
    return Effort(nodes, microseconds_left // (position.empties // 2 + 2) + 1)


cdef inline int engine_move(
    const Position *position, void *storage, size_t size, Effort effort, Budget *budget,
    Random *random,
) noexcept nogil:
    cdef Lookahead search
    cdef Ranking ranking
    if position_is_over(position):
        return PASS_CELL
    if not 2 <= position.connect <= MAX_SIZE:
        return random_move(position, random)
    search.guesses = <Guess *>workspace_open(
        storage, size, workspace_tag(GAME_CONNECT4, 0, 0, 0)
    ).start
    search.budget, search.cost = budget, position.connect
    windows_start(&search.windows, position)
    budget_limit(budget, effort, 1024)
    rank_moves(&search, min(position.empties, 60), random, &ranking)
    return ranking.columns[0]

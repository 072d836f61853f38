# Time management: how a game's effort is spread over its moves.
#
# Each move has a share. The moves on which the end first comes within reach get the most, as
# an exact result is worth more than any estimate; after them the game costs nothing. The
# default effort is the share in nodes, and a clock is split in proportion to the shares left.
# On 8 x 8 a clock's share is only a target: an easy move takes less, and a doubtful one more.

from libc.stdint cimport uint64_t

from challenge._core.search.budget cimport Budget, Effort, budget_elapsed
from challenge._core.search.result cimport SearchRequest
from challenge.othello._rules.position cimport Position, position_empties


cdef enum:
    LEAST_TARGET = 500    # microseconds; a shorter plan is kept as it is
    ENDING_TIME = 2000    # microseconds that overtime leaves for the last dozen moves


# How doubtful the iterations have found the move.
cdef struct Pace:
    uint64_t target        # in microseconds; 0 to go on until the budget is spent
    uint64_t nodes         # of the last iteration,
    uint64_t rival_nodes   # and those of them that went to moves other than the best
    uint64_t unrest        # 100 for each change of the best move; it fades


cdef inline int solvable_empties(int size, uint64_t microseconds) noexcept nogil:
    """About how many empty cells the solver clears in this time."""
    cdef int empties = 12 if size == 8 else 8 - (size > 16)
    cdef uint64_t cost = 200   # microseconds for that many
    while cost < microseconds and empties < 40:
        cost = cost * 9 // 4 if size == 8 else cost * 3
        empties += 1
    return empties


cdef inline uint64_t move_share(int size, int empties, int horizon) noexcept nogil:
    """In sixteenths of an ordinary move's effort. `horizon` is where the solver takes over."""
    if size == 8:
        return 32 if empties <= horizon + 2 else 16 if empties <= 46 else 10
    if empties <= horizon + 3:
        return 4 * size
    # The first moves differ little, and nothing is decided before the edges come near.
    if 4 * empties > 3 * size * size:
        return 8
    # On a large board the margin hangs on the squeeze in the last rings.
    return 32 if empties < 12 * size else 16


cdef inline uint64_t shares_left(int size, int empties, int horizon) noexcept nogil:
    cdef uint64_t total = move_share(size, empties, horizon)
    cdef int later
    for later in range(empties - 2, horizon - 1, -2):
        total += move_share(size, later, horizon)
    return total


cdef inline uint64_t default_nodes(int size, int empties) noexcept nogil:
    """docs/othello-engine.md and othello-large.md say how long a game then takes."""
    cdef uint64_t game_nodes = 35000000 if size == 8 else 360000 * size
    cdef int horizon = solvable_empties(size, size * 250000 // 10)
    return (game_nodes * move_share(size, empties, horizon)
            // shares_left(size, size * size - 4, horizon))


cdef inline Effort plan_effort(const Position *position, Effort allowance) noexcept nogil:
    """The limits for one move, from the configured ones. 0 stands for not set."""
    cdef uint64_t nodes = allowance.nodes, microseconds_left = allowance.microseconds
    cdef int size = position.size, empties = position_empties(position), horizon
    cdef uint64_t shares, microseconds
    if not microseconds_left:
        return Effort(nodes if nodes else default_nodes(size, empties), 0)
    horizon = solvable_empties(size, microseconds_left // (6 if size == 8 else 4))
    # One more share stays in hand, for the moves after the horizon.
    shares = shares_left(size, empties, horizon) + 8
    microseconds = microseconds_left * move_share(size, empties, horizon) // shares
    return Effort(nodes, max(microseconds, <uint64_t>1))


cdef inline void allow_overtime(SearchRequest *request, uint64_t microseconds_left) noexcept nogil:
    """Make the planned time the target, with a limit well above it. For a game's clock on 8 x 8."""
    cdef uint64_t target = request.effort.microseconds
    if target >= LEAST_TARGET and microseconds_left > ENDING_TIME:
        request.target_microseconds = target
        request.effort.microseconds = max(
            target, min(3 * target, (microseconds_left - ENDING_TIME) * 3 // 4)
        )


cdef inline bint pace_is_spent(Pace *pace, Budget *budget) noexcept nogil:
    """Whether it is too late to start another iteration. Asked once before each."""
    cdef uint64_t percent = (27 + 95 * pace.rival_nodes // (pace.nodes + 1)
                             + min(pace.unrest, <uint64_t>200) // 2)
    pace[0] = Pace(pace.target, 0, 0, pace.unrest * 2 // 3)
    return pace.target and <uint64_t>budget_elapsed(budget) > pace.target * percent // 100

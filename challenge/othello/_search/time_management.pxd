# Time management: how a game's effort is spread over its moves.
#
# Each move has a share. The moves on which the end first comes within reach get the most, as
# an exact result is worth more than any estimate; after them the game costs nothing. The
# default effort is the share in nodes, and a clock is split in proportion to the shares left.

from libc.stdint cimport uint64_t

from challenge._core.search.budget cimport Effort
from challenge.othello._rules.position cimport Position, position_empties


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
    if empties <= horizon + 3:
        return 40 if size == 8 else 4 * size
    # The first moves differ little, and nothing is decided before the edges come near.
    if 4 * empties > 3 * size * size:
        return 8
    # On a large board the margin hangs on the squeeze in the last rings.
    return 32 if size > 8 and empties < 12 * size else 16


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
    horizon = solvable_empties(size, microseconds_left // 4)
    # One more share stays in hand, for the moves after the horizon.
    shares = shares_left(size, empties, horizon) + 8
    microseconds = microseconds_left * move_share(size, empties, horizon) // shares
    return Effort(nodes, max(microseconds, <uint64_t>1))

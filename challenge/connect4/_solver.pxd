# Exact scores, for boards that fit a bitboard.

from challenge._core.budget cimport Budget, budget_spend
from challenge.connect4._bitboard cimport (
    Geometry, Wide, first_of, geometry_start, playable, position_bits, threats_of,
)
from challenge.connect4._rules cimport Position


cdef inline int negamax(
    const Geometry *geometry, Wide mine, Wide taken, int empties, int alpha, int beta, int *col,
    Budget *budget,
) noexcept nogil:
    cdef Wide moves = playable(geometry, taken), move = moves & threats_of(geometry, mine, taken)
    cdef int value, reply = 0
    if not empties or budget_spend(budget, 1):
        return 0
    col[0] = first_of(<Wide>(move if move else moves)) // (geometry.rows + 1)
    if move:
        return (empties + 1) // 2
    beta = min(beta, (empties - 1) // 2)
    while moves and alpha < beta:
        move = moves & -moves
        moves ^= move
        value = -negamax(geometry, mine ^ taken, taken | move, empties - 1, -beta, -alpha, &reply,
                         budget)
        if value > alpha:
            alpha, col[0] = value, first_of(move) // (geometry.rows + 1)
    return alpha


cdef inline void solve_position(const Position *position, Budget *budget) noexcept nogil:
    cdef Geometry geometry
    cdef Wide mine = position_bits(position, position.turn)
    geometry_start(&geometry, position)
    budget.progress.lower = budget.progress.upper = negamax(
        &geometry, mine, mine | position_bits(position, 1 - position.turn), position.empties,
        -100, 100, &budget.progress.move, budget,
    )

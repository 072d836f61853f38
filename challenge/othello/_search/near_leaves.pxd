# The last two plies of the midgame search on 8 x 8, where neither the transposition table nor
# sorting pays: alpha-beta with futility pruning, the cache and the history heuristic.

from libc.stdint cimport uint64_t

from challenge._core.bits cimport bit
from challenge._core.search.budget cimport budget_spend
from challenge.othello._eval.network cimport DISC
from challenge.othello._rules.bitboard cimport bitboard_moves
from challenge.othello._search.cache cimport cache_get, cache_put
from challenge.othello._search.endgame cimport final_score
from challenge.othello._search.history cimport history_learn, history_pick
from challenge.othello._search.node cimport (
    VALUE_BITS, Node, Search, estimate_key, leaf_evaluate, node_empties, node_evaluate, node_play,
)
from challenge.othello._search.pruning cimport futility_margin
from challenge.othello._search.transposition_table cimport INFINITE


# An entry of the cache has the best square in its low six bits, then these, then the value.
cdef enum:
    AT_LEAST = 64
    AT_MOST = 128


cdef inline int search_near_leaves(
    Search *search, const Node *node, int depth, int alpha, int beta
) noexcept nogil:
    """For a depth of 1 or 2, short of the end of the game."""
    cdef uint64_t key = estimate_key(node.mine, node.theirs, depth)
    cdef uint64_t moves = bitboard_moves(node.mine, node.theirs)
    cdef int empties = node_empties(node), best = -INFINITE, square = -1, best_square, entry, value
    cdef Node child
    if budget_spend(search.endgame.budget, 1):
        return alpha
    if not moves:
        if not bitboard_moves(node.theirs, node.mine):
            return DISC * final_score(&search.endgame, node.mine, node.theirs)
        node_play(&child, node, search, 0)
        return -search_near_leaves(search, &child, depth, -beta, -alpha)

    # 1. The cache may have a bound, or else the move to try first.
    if cache_get(&search.endgame.cache, key, VALUE_BITS + 8, &entry):
        value = entry >> 8
        if (entry & AT_LEAST or value <= alpha) and (entry & AT_MOST or value >= beta):
            return value
        if moves & bit(entry & 63):
            square = entry & 63

    # 2. Futility pruning, on both sides of the window.
    if depth == 2:
        value = node_evaluate(search, node)
        if value - futility_margin(empties, True) >= beta:
            return beta
        if value + futility_margin(empties, False) <= alpha:
            return alpha

    # 3. The moves.
    best_square = 0
    while moves and best < beta:
        if square < 0:
            square = history_pick(&search.history, empties, moves)
        if depth == 1:
            value = -leaf_evaluate(search, node, bit(square))
        else:
            node_play(&child, node, search, bit(square))
            value = -search_near_leaves(search, &child, 1, -beta, -max(alpha, best))
        history_learn(&search.history, empties, square, value >= beta)
        if value > best:
            best, best_square = value, square
        moves ^= bit(square)
        square = -1
    entry = 256 * best + AT_LEAST * (best > alpha) + AT_MOST * (best < beta) + best_square
    if not search.endgame.budget.stopped:
        cache_put(&search.endgame.cache, key, entry)
    return best

# Principal variation search (PVS) on 8 x 8, for the midgame and the top of the endgame.
#
#   PVS             Marsland and Campbell, "Parallel Search of Strongly Ordered Game Trees", 1982
#   Multi-ProbCut   Buro, "Experiments with Multi-ProbCut and a New High-Quality Evaluation
#                   Function for Othello", 1997
#   ETC             Plaat, Schaeffer, Pijls and de Bruin, "Exploiting Graph Properties of Game
#                   Trees", 1996
#
# The last two plies are in near_leaves.pxd, and the margins and reductions in pruning.pxd.
# With several threads each runs this same search, and _core/search/abdada.pxd keeps them apart.
#
# Values are in 1/DISC of a disc, for the side to move, and fail soft: one at or below alpha is an
# upper bound, one at or above beta a lower bound. A search to the end of the game with
# NO_SELECTIVITY is exact.

from libc.stdint cimport uint64_t

from challenge._core.bits cimport bit, bits_first
from challenge._core.search.abdada cimport Worker, worker_enter, worker_leave, worker_pick
from challenge._core.search.budget cimport budget_spend
from challenge._core.search.move_list cimport Ranked, ranked, ranked_pick
from challenge.othello._eval.network cimport DISC
from challenge.othello._rules.bitboard cimport bitboard_moves
from challenge.othello._search.endgame cimport (
    LEAST_ENDGAME_EMPTIES, bitboard_key, endgame_solve, final_score, flips_of, subtree_size,
)
from challenge.othello._search.near_leaves cimport search_near_leaves
from challenge.othello._search.node cimport (
    Node, Search, node_empties, node_evaluate, node_play, whole_discs,
)
from challenge.othello._search.pruning cimport (
    probcut_depth, probcut_margin, reduced_depth, static_margin,
)
from challenge.othello._search.stability cimport stability_bound
from challenge.othello._search.transposition_table cimport (
    INFINITE, NO_MOVE, NO_SELECTIVITY, TTEntry, tt_prefetch, tt_probe, tt_store,
)


cdef enum:
    # With this many empty squares or fewer, endgame_solve takes over from a search to the end.
    HANDOVER_EMPTIES = 13
    SELECTIVE_HANDOVER_EMPTIES = 10   # later, as endgame_solve has no ProbCut
    EARLY_MOVES = 2       # that are never reduced
    SHARED_EMPTIES = 14   # from here up several threads share a search to the end,
    SHARED_DEPTH = 7      # and from here up any other


cdef inline int pvs(
    Search *search, const Node *node, int depth, int alpha, int beta
) noexcept nogil:
    cdef int empties = node_empties(node), value
    cdef bint is_selective = search.selectivity < NO_SELECTIVITY
    cdef int handover = SELECTIVE_HANDOVER_EMPTIES if is_selective else HANDOVER_EMPTIES
    cdef Node child
    if depth == 0 and empties:
        return node_evaluate(search, node)
    if depth <= 2 and depth < empties:
        return search_near_leaves(search, node, depth, alpha, beta)

    # 1. On the way to the end: hand over to the endgame solver, or try a stability cutoff.
    if depth >= empties:
        depth = empties
        if alpha + 1 == beta:
            if LEAST_ENDGAME_EMPTIES <= empties <= handover:
                return hand_over(search, node, alpha)
            value = DISC * stability_bound(node.mine, node.theirs, empties, whole_discs(alpha))
            if value <= alpha:
                return value
    if budget_spend(search.endgame.budget, 1):
        return alpha

    # 2. Generate moves. With none, pass or end the game.
    cdef uint64_t moves = bitboard_moves(node.mine, node.theirs)
    if not moves:
        if not bitboard_moves(node.theirs, node.mine):
            return DISC * final_score(&search.endgame, node.mine, node.theirs)
        node_play(&child, node, search, 0)
        return -pvs(search, &child, depth, -beta, -alpha)

    # 3. Probe the transposition table.
    cdef uint64_t key = bitboard_key(node.mine, node.theirs)
    cdef TTEntry entry = tt_probe(&search.table, key, depth, search.selectivity)
    if entry.lower >= beta or entry.lower == entry.upper:
        return entry.lower
    if entry.upper <= alpha:
        return entry.upper

    if alpha + 1 == beta:
        # 4. Enhanced transposition cutoff (ETC).
        if depth >= (HANDOVER_EMPTIES + 1 if depth == empties else 6):
            value = enhanced_cutoff(search, node, moves, depth)
            if value >= beta:
                return value
        # 5. Multi-ProbCut. A search to the end keeps its values to whole discs.
        if is_selective and depth >= 3:
            value = probcut(search, node, depth, alpha, beta)
            if value and depth == empties:
                return DISC * (whole_discs(alpha) + (value > 0))
            if value:
                return beta if value > 0 else alpha

    # 6. The hash move, whose cutoff saves ordering the rest. Other threads may share a large node.
    cdef Worker *worker = NULL
    cdef Ranked order[64]
    cdef int best = -INFINITE, best_square = entry.move, count, index, square
    if search.worker and depth >= (SHARED_EMPTIES if depth == empties else SHARED_DEPTH):
        worker = search.worker
        worker_enter(worker, depth, key)
    if entry.move < 64 and moves & bit(entry.move):
        moves ^= bit(entry.move)
        if worker:
            order[0] = ranked(0, entry.move)
            worker_pick(worker, depth, order, 0, 1, True)
        best = search_move(search, node, entry.move, depth, alpha, beta, True)

    # 7. The other moves, best first.
    if best < beta and not search.endgame.budget.stopped:
        count = order_moves(search, node, moves, depth, alpha, order)
        for index in range(count):
            if worker:
                square = worker_pick(worker, depth, order, index, count, best == -INFINITE)
            else:
                square = ranked_pick(order, index, count)
            # A late move must first look good in a shallower search (late move reductions).
            value = INFINITE
            if alpha + 1 == beta and depth < empties and index + (entry.move < 64) >= EARLY_MOVES:
                value = search_move(search, node, square, reduced_depth(depth, index),
                                    alpha - DISC, beta - DISC, True)
            if value > alpha - DISC:
                value = search_move(
                    search, node, square, depth, max(alpha, best), beta, best == -INFINITE
                )
            if value > best:
                best, best_square = value, square
            if best >= beta or search.endgame.budget.stopped:
                break

    # 8. Store the result, or look up the one that another thread has found meanwhile.
    if not search.endgame.budget.stopped:
        tt_store(&search.table, key, depth, search.selectivity, alpha, beta, best, best_square)
    if worker and worker_leave(worker, depth, not search.endgame.budget.stopped):
        return pvs(search, node, depth, alpha, beta)
    return best


cdef inline int hand_over(Search *search, const Node *node, int alpha) noexcept nogil:
    """The endgame solver's cache soon forgets, so its answer goes into the table too."""
    cdef uint64_t key = bitboard_key(node.mine, node.theirs)
    cdef int empties = node_empties(node), value
    cdef TTEntry entry = tt_probe(&search.table, key, empties, NO_SELECTIVITY)
    if entry.lower > alpha:
        return entry.lower
    if entry.upper <= alpha:
        return entry.upper
    value = DISC * endgame_solve(
        &search.endgame, node.mine, node.theirs, empties, whole_discs(alpha)
    )
    if not search.endgame.budget.stopped:
        tt_store(&search.table, key, empties, NO_SELECTIVITY, alpha, alpha + 1, value, NO_MOVE)
    return value


cdef inline int search_move(
    Search *search, const Node *node, int square, int depth, int alpha, int beta, bint is_first
) noexcept nogil:
    """After the first move, a null window; a move that beats alpha is searched again in full."""
    cdef Node child
    cdef int value
    node_play(&child, node, search, bit(square))
    if not is_first and alpha + 1 < beta:
        value = -pvs(search, &child, depth - 1, -alpha - 1, -alpha)
        if not alpha < value < beta:
            return value
    return -pvs(search, &child, depth - 1, -beta, -alpha)


cdef inline int probcut(
    Search *search, const Node *node, int depth, int alpha, int beta
) noexcept nogil:
    """1 if the value is very likely at least beta, -1 if at most alpha, else 0."""
    cdef int empties = node_empties(node), selectivity = search.selectivity
    cdef int shallow = probcut_depth(empties, depth)
    cdef int margin = probcut_margin(empties, depth, selectivity)
    cdef int guess = node_evaluate(search, node), high = beta + margin, low = alpha - margin
    cdef int verdict = 0, sure = static_margin(depth, margin)
    if not alpha - sure < guess < beta + sure:
        return 1 if guess > alpha else -1
    search.selectivity = 0
    if guess >= beta and high < 63 * DISC:
        verdict = pvs(search, node, shallow, high - 1, high) >= high
    if not verdict and guess <= alpha and low > -63 * DISC:
        verdict = -(pvs(search, node, shallow, low, low + 1) <= low)
    search.selectivity = selectivity
    return verdict


cdef inline int order_moves(
    Search *search, const Node *node, uint64_t moves, int depth, int alpha, Ranked *order
) noexcept nogil:
    """By a shallow search, blended with fastest-first, which counts more on the way to the end."""
    cdef Node child
    cdef int empties = node_empties(node), selectivity = search.selectivity, count = 0
    cdef int square, priority
    cdef bint to_the_end = depth == empties
    cdef int shallow = max(depth - (13 if to_the_end else 9), 0) // 3
    cdef int mobility_weight = (8 if shallow < 2 else 6) if to_the_end else 2
    cdef int cutoff = min(8 * DISC - alpha, INFINITE)   # moves 8 discs below alpha need no order
    search.selectivity = 0
    while moves:
        square = bits_first(moves)
        moves &= moves - 1
        node_play(&child, node, search, bit(square))
        if shallow:
            priority = -pvs(search, &child, shallow, -INFINITE, cutoff)
        else:
            priority = -node_evaluate(search, &child)
        priority -= mobility_weight * subtree_size(
            child.mine, child.theirs, bitboard_moves(child.mine, child.theirs)
        )
        order[count] = ranked(priority, square)
        count += 1
    search.selectivity = selectivity
    return count


cdef inline int enhanced_cutoff(
    Search *search, const Node *node, uint64_t moves, int depth
) noexcept nogil:
    """The best lower bound that the table holds for any of these moves."""
    cdef uint64_t keys[64]
    cdef uint64_t move, flips
    cdef int best = -INFINITE, count = 0, index
    while moves:
        move = moves & -moves
        moves ^= move
        flips = flips_of(&search.endgame, node.mine, node.theirs, move)
        keys[count] = bitboard_key(node.theirs ^ flips, node.mine | flips | move)
        tt_prefetch(&search.table, keys[count])
        count += 1
    for index in range(count):
        best = max(best, -tt_probe(&search.table, keys[index], depth - 1, search.selectivity).upper)
    return best

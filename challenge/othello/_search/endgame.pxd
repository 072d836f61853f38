# The endgame solver for the last few moves on 8 x 8, where an evaluation costs more than it saves:
# null-window alpha-beta with stability cutoffs, and moves in fastest-first or parity order. The
# last three empty squares have a function each.
#
# Every function here asks one question: is the mover's final score above `alpha` discs?
# An answer above alpha is a lower bound on the score; any other is an upper bound.
# The opponent's question is then ~alpha, which is -alpha - 1.

from libc.stdint cimport uint64_t

from challenge._core.bits cimport bits_count, bits_first, prefetch
from challenge._core.random cimport scramble
from challenge._core.search.budget cimport Budget, budget_spend
from challenge._core.search.move_list cimport Ranked, ranked, ranked_pick
from challenge.othello._rules.bitboard cimport (
    bitboard_moves, bitboard_neighbours, corner_squares, edge_squares,
)
from challenge.othello._rules.position cimport final_margin
from challenge.othello._rules.rays cimport (
    LastFlips, Rays, last_flips_count, last_flips_start, rays_flips, rays_start,
)
from challenge.othello._search.cache cimport Cache, cache_probe, cache_slot, cache_store
from challenge.othello._search.stability cimport stability_bound


cdef enum:
    LEAST_ENDGAME_EMPTIES = 4
    MOST_ENDGAME_EMPTIES = 16
    SORTED_EMPTIES = 7   # from here up, moves are sorted and results are cached


cdef struct Endgame:
    Rays rays[64]
    LastFlips last_flips
    Cache cache
    Budget *budget
    bint empties_to_winner


# A position, with what its parent had to work out anyway.
cdef struct EndgameNode:
    uint64_t mine, theirs, moves, key


cdef inline void endgame_start(
    Endgame *endgame, Budget *budget, bint empties_to_winner
) noexcept nogil:
    """All but the cache."""
    endgame.budget, endgame.empties_to_winner = budget, empties_to_winner
    rays_start(endgame.rays)
    last_flips_start(&endgame.last_flips, endgame.rays)


cdef inline uint64_t flips_of(
    const Endgame *endgame, uint64_t mine, uint64_t theirs, uint64_t move
) noexcept nogil:
    return rays_flips(&endgame.rays[bits_first(move)], mine, theirs)


cdef inline uint64_t bitboard_key(uint64_t mine, uint64_t theirs) noexcept nogil:
    return scramble(mine + 0x9E3779B97F4A7C15ULL) + scramble(theirs)


cdef inline int final_score(const Endgame *endgame, uint64_t mine, uint64_t theirs) noexcept nogil:
    return final_margin(bits_count(mine) - bits_count(theirs), bits_count(~(mine | theirs)),
                        endgame.empties_to_winner)


cdef inline uint64_t odd_quadrants(uint64_t empty) noexcept nogil:
    """Parity: in a quadrant with an odd number of empty squares, the mover tends to play last."""
    empty ^= empty >> 16
    empty ^= empty >> 8
    empty ^= empty >> 2
    empty ^= empty >> 1
    return (empty & 0x0000001100000011ULL) * 0x0F0F0F0FULL


cdef inline uint64_t lone_squares(uint64_t empty) noexcept nogil:
    """Those with no empty neighbour: a move there leaves no reply nearby."""
    return empty & ~bitboard_neighbours(empty)


cdef inline uint64_t preferring(uint64_t moves, uint64_t good) noexcept nogil:
    return moves & good if moves & good else moves


cdef inline int solve_one(
    Endgame *endgame, uint64_t mine, uint64_t theirs, uint64_t last, int alpha
) noexcept nogil:
    cdef int flips = last_flips_count(&endgame.last_flips, mine, bits_first(last))
    cdef int lead = 2 * bits_count(mine) - 63
    endgame.budget.progress.nodes += 1
    if (flips != 0) | (lead + 1 <= alpha):
        return lead + 2 * flips + 1
    flips = last_flips_count(&endgame.last_flips, theirs, bits_first(last))
    if flips:
        return lead - 2 * flips - 1
    return final_margin(lead, 1, endgame.empties_to_winner)


cdef inline int best_of_two(
    Endgame *endgame, uint64_t mine, uint64_t theirs, uint64_t empty, int alpha
) noexcept nogil:
    """Below -64 if neither square can be played."""
    cdef uint64_t first = empty & -empty, second = empty ^ first
    cdef uint64_t flips = flips_of(endgame, mine, theirs, first)
    cdef int best = -65
    endgame.budget.progress.nodes += 1
    if flips:
        best = -solve_one(endgame, theirs ^ flips, mine | flips | first, second, ~alpha)
        if best > alpha:
            return best
    flips = flips_of(endgame, mine, theirs, second)
    if flips:
        best = max(best, -solve_one(endgame, theirs ^ flips, mine | flips | second, first, ~alpha))
    return best


cdef inline int solve_two(
    Endgame *endgame, uint64_t mine, uint64_t theirs, int alpha
) noexcept nogil:
    cdef int best = best_of_two(endgame, mine, theirs, ~(mine | theirs), alpha)
    if best >= -64:
        return best
    best = best_of_two(endgame, theirs, mine, ~(mine | theirs), ~alpha)
    return -best if best >= -64 else final_score(endgame, mine, theirs)


cdef inline int best_of_three(
    Endgame *endgame, uint64_t mine, uint64_t theirs, int alpha
) noexcept nogil:
    """Below -64 if no square can be played. Trying each is quicker than generating the moves."""
    cdef uint64_t left = ~(mine | theirs), move, flips
    cdef uint64_t wanted = preferring(left, lone_squares(left))
    cdef int best = -65, _
    endgame.budget.progress.nodes += 1
    for _ in range(3):
        move = wanted & -wanted
        flips = flips_of(endgame, mine, theirs, move)
        if flips:
            best = max(best, -solve_two(endgame, theirs ^ flips, mine | flips | move, ~alpha))
            if best > alpha:
                break
        wanted = left = left ^ move
    return best


cdef inline int solve_three(
    Endgame *endgame, uint64_t mine, uint64_t theirs, int alpha
) noexcept nogil:
    cdef int best = best_of_three(endgame, mine, theirs, alpha)
    if best >= -64:
        return best
    best = best_of_three(endgame, theirs, mine, ~alpha)
    return -best if best >= -64 else final_score(endgame, mine, theirs)


cdef inline int solve_by_parity(
    Endgame *endgame, uint64_t mine, uint64_t theirs, uint64_t moves, int empties, int alpha
) noexcept nogil:
    """For 4 or more empty squares. Lone squares come first, then those of odd quadrants."""
    cdef uint64_t empty = ~(mine | theirs), lone = lone_squares(empty), odd = odd_quadrants(empty)
    cdef uint64_t move, flips, after
    cdef int best = -65, value = stability_bound(mine, theirs, empties, alpha)
    endgame.budget.progress.nodes += 1
    if value <= alpha:
        return value
    if not moves:
        moves = bitboard_moves(theirs, mine)
        if not moves:
            return final_score(endgame, mine, theirs)
        return -solve_by_parity(endgame, theirs, mine, moves, empties, ~alpha)
    while moves:
        move = preferring(preferring(preferring(moves, lone), odd), corner_squares())
        move &= -move
        moves ^= move
        flips = flips_of(endgame, mine, theirs, move)
        after = mine | flips | move
        if empties == 4:
            value = -solve_three(endgame, theirs ^ flips, after, ~alpha)
        else:
            value = -solve_by_parity(endgame, theirs ^ flips, after,
                                     bitboard_moves(theirs ^ flips, after), empties - 1, ~alpha)
        if value > alpha:
            return value
        best = max(best, value)
    return best


cdef inline int subtree_size(uint64_t mine, uint64_t theirs, uint64_t moves) noexcept nogil:
    """Predicts its logarithm from mobility, in which an ordinary move counts 16, and potential
    mobility. The weights were fitted to the nodes that the endings of our own games took."""
    cdef uint64_t empty = ~(mine | theirs), frontier = bitboard_neighbours(empty)
    cdef int count = bits_count(moves)
    return (16 * count + 12 * min(count, 2) + 16 * bits_count(moves & corner_squares())
            + 4 * bits_count(moves & edge_squares()) + 10 * bits_count(moves & ~frontier)
            + 3 * (bits_count(bitboard_neighbours(theirs) & empty) - bits_count(mine & frontier)))


cdef inline int solve_fastest_first(
    Endgame *endgame, const EndgameNode *node, int empties, int alpha
) noexcept nogil:
    """Moves that leave the fewest replies come first, as their subtrees are the smallest."""
    cdef uint64_t mine = node.mine, theirs = node.theirs, moves = node.moves, move, flips
    cdef uint64_t odd = odd_quadrants(~(mine | theirs))
    cdef bint is_deep = empties > SORTED_EMPTIES   # so the children are sorted and cached too
    cdef EndgameNode children[MOST_ENDGAME_EMPTIES]
    cdef Ranked order[MOST_ENDGAME_EMPTIES]   # of the indices into these
    cdef EndgameNode *child
    cdef int count = 0, best = -65, value, index, priority
    if budget_spend(endgame.budget, 1):
        return alpha

    # 1. Stability cutoff.
    value = stability_bound(mine, theirs, empties, alpha)
    if value <= alpha:
        return value

    # 2. Pass, or end the game.
    if not moves:
        if not bitboard_moves(theirs, mine):
            return final_score(endgame, mine, theirs)
        return -endgame_solve(endgame, theirs, mine, empties, ~alpha)

    # 3. Probe the cache.
    if cache_probe(&endgame.cache, node.key, alpha, &value):
        return value

    # 4. Fastest-first ordering, with a little for parity and corners.
    while moves:
        move = moves & -moves
        moves ^= move
        flips = flips_of(endgame, mine, theirs, move)
        child = &children[count]
        child.mine, child.theirs = theirs ^ flips, mine | flips | move
        if is_deep:
            child.key = bitboard_key(child.mine, child.theirs)
            prefetch(cache_slot(&endgame.cache, child.key))
        child.moves = bitboard_moves(child.mine, child.theirs)
        priority = 8 * (move & odd != 0) + 6 * (move & corner_squares() != 0)
        order[count] = ranked(priority - subtree_size(child.mine, child.theirs, child.moves), count)
        count += 1

    # 5. Enhanced transposition cutoff: the cache may refute a child already.
    for index in range(count if is_deep else 0):
        if cache_probe(&endgame.cache, children[index].key, ~alpha, &value) & (-value > alpha):
            return -value

    # 6. Search the moves, and cache the result.
    for index in range(count):
        child = &children[ranked_pick(order, index, count)]
        if is_deep:
            value = solve_fastest_first(endgame, child, empties - 1, ~alpha)
        else:
            value = solve_by_parity(
                endgame, child.mine, child.theirs, child.moves, empties - 1, ~alpha
            )
        best = max(best, -value)
        if best > alpha:
            break
    if not endgame.budget.stopped:
        cache_store(&endgame.cache, node.key, alpha, best)
    return best


cdef inline int endgame_solve(
    Endgame *endgame, uint64_t mine, uint64_t theirs, int empties, int alpha
) noexcept nogil:
    """For LEAST_ENDGAME_EMPTIES to MOST_ENDGAME_EMPTIES empty squares."""
    cdef EndgameNode node = EndgameNode(
        mine, theirs, bitboard_moves(mine, theirs), bitboard_key(mine, theirs)
    )
    if empties >= SORTED_EMPTIES:
        return solve_fastest_first(endgame, &node, empties, alpha)
    return solve_by_parity(endgame, mine, theirs, node.moves, empties, alpha)

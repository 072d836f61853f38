# The root of the search on 8 x 8: iterative deepening with aspiration windows (Slate and Atkin,
# "Chess 4.5: The Northwestern University Chess Program", 1977), then searches to the end of the
# game that prune less and less. Each iteration leaves the move order for the next in the table.

from libc.stdint cimport uint64_t

from challenge._core.cell cimport PASS_CELL
from challenge._core.random cimport Random, random_below
from challenge._core.search.budget cimport Budget, Progress
from challenge._core.search.move_list cimport (
    Ranked, ranked, ranked_cell, ranked_merit, ranked_pick, ranked_promote,
)
from challenge._core.search.result cimport VALUE_ONE, SearchResult, result_extend_line, result_start
from challenge.othello._eval.network cimport DISC
from challenge.othello._eval.patterns cimport features_of
from challenge.othello._rules.bitboard cimport bitboard_moves, cell_of_square
from challenge.othello._rules.position cimport (
    Position, position_empties, position_is_over, position_try,
)
from challenge.othello._search.endgame cimport bitboard_key
from challenge.othello._search.node cimport Node, Search, node_empties, whole_discs
from challenge.othello._search.pvs cimport order_moves, search_move
from challenge.othello._search.report cimport report_choice, report_root_move
from challenge.othello._search.time_management cimport Pace, pace_is_spent
from challenge.othello._search.transposition_table cimport (
    INFINITE, NO_SELECTIVITY, TTEntry, tt_probe,
)


cdef struct Root:
    Node node
    Ranked moves[64]   # best first, each with the noise that is added to its value
    int count
    int value          # of the last iteration that finished
    Pace pace
    SearchResult *result


cdef inline void root_start(
    Root *root, Search *search, uint64_t mine, uint64_t theirs, int noise, Random *random,
    SearchResult *result,
) noexcept nogil:
    """The mover must have a move. Moves within `noise` of the best may be preferred to it."""
    cdef int hash_move, index, square
    root.node.mine, root.node.theirs, root.result = mine, theirs, result
    result_start(result, -1)
    hash_move = tt_probe(&search.table, bitboard_key(mine, theirs), 0, 0).move
    root.node.features = features_of(&search.patterns, mine, theirs)
    root.count = order_moves(
        search, &root.node, bitboard_moves(mine, theirs), 0, -INFINITE, root.moves
    )
    root.value, root.pace = 0, Pace(0, 0, 0, 0)
    for index in range(root.count):
        square = ranked_pick(root.moves, index, root.count)
        root.moves[index] = ranked(random_below(random, noise) if noise else 0, square)
    for index in range(root.count):
        if ranked_cell(root.moves[index]) == hash_move:
            ranked_promote(root.moves, index)
    search.endgame.budget.progress.move = root_move(root)


cdef inline int root_move(const Root *root) noexcept nogil:
    return cell_of_square(ranked_cell(root.moves[0]))


cdef inline int root_search(
    Root *root, Search *search, int depth, int alpha, int beta
) noexcept nogil:
    """A move that beats the ones before it goes to the front, so a search cut short counts."""
    cdef bint to_the_end = depth >= node_empties(&root.node)
    cdef int best = -INFINITE, index, square, bonus, value
    cdef Progress *progress = &search.endgame.budget.progress
    cdef uint64_t before
    for index in range(root.count):
        square = ranked_cell(root.moves[index])
        bonus = 0 if to_the_end else ranked_merit(root.moves[index])
        before = progress.nodes
        value = bonus + search_move(search, &root.node, square, depth,
                                    max(alpha, best) - bonus, beta - bonus, index == 0)
        if search.endgame.budget.stopped:
            break
        root.pace.nodes += progress.nodes - before
        root.pace.rival_nodes += progress.nodes - before if index else 0
        report_root_move(root.result, cell_of_square(square), (value - bonus) * (VALUE_ONE // DISC),
                         value <= max(alpha, best))
        if value > max(alpha, best):
            ranked_promote(root.moves, index)
            root.pace.unrest += 100 if index else 0
            progress.move = root_move(root)
        best = max(best, value)
        if best >= beta:
            break
    return best


cdef inline void aspiration_search(Root *root, Search *search, int depth) noexcept nogil:
    """Find the value at this depth, through a window that starts narrow around the last one."""
    cdef Progress *progress = &search.endgame.budget.progress
    cdef bint to_the_end = depth >= node_empties(&root.node)
    cdef int width = DISC if to_the_end else 2 * DISC if depth > 4 else 130 * DISC
    # Nearly all games end with a full board, and so with an even score.
    cdef int value = (whole_discs(root.value + DISC) & ~1) * DISC if to_the_end else root.value
    cdef int alpha = value - width, beta = value + width
    cdef bint has_risen = False, has_fallen = False
    while True:
        alpha, beta = max(alpha, -66 * DISC), min(beta, 66 * DISC)
        value = root_search(root, search, depth, alpha, beta)
        if search.endgame.budget.stopped:
            return
        if to_the_end and search.selectivity == NO_SELECTIVITY:
            if value > alpha:
                progress.lower = value // DISC
            if value < beta:
                progress.upper = value // DISC
        # A deeper search's bound in the table can contradict this one, however often it is tried.
        has_risen, has_fallen = has_risen or value >= beta, has_fallen or value <= alpha
        if alpha < value < beta or (has_risen and has_fallen):
            root.value = value
            return
        if value <= alpha:
            alpha, beta = value - width, value + 1
        else:
            alpha, beta = value - 1, value + width
        width *= 2


cdef inline void iterate(Root *root, Search *search, int depth, int selectivity) noexcept nogil:
    cdef Budget *budget = search.endgame.budget
    budget.stopped = budget.stopped or pace_is_spent(&root.pace, budget)
    if not budget.stopped:
        search.selectivity = selectivity
        aspiration_search(root, search, depth)


cdef inline void deepen_to_end(Root *root, Search *search) noexcept nogil:
    """Go on until the value is exact, or the budget is spent."""
    cdef int empties = node_empties(&root.node), depth, selectivity
    for depth in range(1, empties - 7):
        iterate(root, search, depth, 0)
    for selectivity in range(NO_SELECTIVITY + 1):
        # A small search is exact sooner than the steps towards it would take.
        if selectivity == NO_SELECTIVITY or empties >= 14 + 3 * selectivity * selectivity:
            iterate(root, search, empties, selectivity)


cdef inline void root_report(Root *root, Search *search, const Position *start) noexcept nogil:
    """The line is the hash moves. That of an exact value stops where they are not proved best."""
    cdef SearchResult *result = root.result
    cdef Position position = start[0]
    cdef int move = root_move(root), value, empties
    cdef TTEntry entry
    report_choice(result, start, move, not search.endgame.budget.stopped)
    value = result.value // (VALUE_ONE // DISC)
    position_try(&position, move)
    while not position_is_over(&position):
        value, empties, move = -value, position_empties(&position), PASS_CELL
        entry = tt_probe(
            &search.table,
            bitboard_key(position.bitboards[position.turn], position.bitboards[1 - position.turn]),
            empties, NO_SELECTIVITY,
        )
        if entry.move < 64 and (entry.lower >= value or not result.exact):
            move = cell_of_square(entry.move)
        if not (position_try(&position, move) and result_extend_line(result, move)):
            return

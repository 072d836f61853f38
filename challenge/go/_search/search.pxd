# Chooses the engine's move: a pass if the game is settled, and else the tree's most visited move.
#
# The rules count every stone on the board as alive, so the engine captures the dead ones before it
# passes (the "cleanup" phase). The rules for when to pass are our own.

from libc.stdint cimport int64_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from challenge._core.cell cimport PASS_CELL
from challenge._core.fixed_point cimport LOG_ONE, fixed_exp2_minus
from challenge._core.random cimport Random
from challenge._core.search.budget cimport Budget, Effort, View, budget_limit
from challenge._core.search.result cimport (
    BOUND_EQUAL, MAX_LINE, SCALE_OUTCOME, VALUE_ONE, RootMove, SearchRequest, SearchResult,
    result_add_root_move, result_set_value, result_start,
)
from challenge._core.storage.workspace cimport Workspace
from challenge.go._eval.ownership cimport (
    SURE_PERCENT, Ownership, ownership_dead_stones, ownership_is_settled, ownership_sample,
)
from challenge.go._eval.patterns cimport Patterns, patterns_make
from challenge.go._rules.plane cimport (
    NO_POINT, Plane, padded_points, plane_adjacent, plane_count, plane_has, point_of,
)
from challenge.go._rules.position cimport (
    BLACK, EMPTY, WHITE, Game, Position, game_has_seen, mover_lead, position_colour, position_play,
)
from challenge.go._rules.search_board cimport SearchBoard, board_start
from challenge.go._search.statistics cimport Statistics, report_margin, report_owners
from challenge.go._search.tree cimport (
    BIAS, WIN, Edge, Tree, best_edge, lead_for, tree_report, tree_search, tree_start,
)


cdef enum:
    CLOCK_INTERVAL = 4        # playouts between two looks at the clock
    OWNERSHIP_PLAYOUTS = 256  # the most that a move spends on whether to pass
    MIN_PLAYOUTS = 12         # fewer than this settle nothing
    SCORING_PLAYOUTS = 1000   # for dead_stones
    SAFE_PERCENT = 90         # of playouts won, for the game to count as decided
    CLEANUP_BIAS = 8000       # in an edge's value, of which a win is 65,536
    DECIDED_HASTE = 16        # see Tree.haste
    PRIOR_HALVING = 8 * BIAS  # a move with this much less bias is reported as half as likely


cdef inline int ownership_playouts(
    const Game *game, const Tree *tree, Effort effort
) noexcept nogil:
    """How many playouts to spend on whether to pass. None while the board is open."""
    cdef uint64_t points = game.grid.size * game.grid.size, length = OWNERSHIP_PLAYOUTS
    if not game.position.passes and <uint64_t>(4 * tree.board.empty_count) > 3 * points:
        return 0
    if effort.nodes:
        length = min(length, effort.nodes // 2, max(effort.nodes // 16, <uint64_t>MIN_PLAYOUTS))
    if effort.microseconds:   # a playout takes well under a microsecond for each point
        length = min(length, effort.microseconds // (2 * points))
    return <int>length if length >= MIN_PLAYOUTS else 0


cdef inline bint bias_cleanup(
    Tree *tree, const Game *game, const Ownership *ownership
) noexcept nogil:
    """Steer the root to the liberties of the opponent's dead stones. False if there are none."""
    cdef Plane dead, beside
    cdef Edge *edge
    cdef int word, index
    ownership_dead_stones(ownership, &tree.board, &dead)
    for word in range(game.grid.words):
        dead.words[word] &= game.position.stones[1 - game.position.turn].words[word]
    if not plane_count(&dead, &game.grid):
        return False
    for word in range(game.grid.words):
        beside.words[word] = plane_adjacent(&dead, &game.grid, word)
    for index in range(<int>tree.root.count):
        edge = &tree.root.edges[index]
        if edge.point == NO_POINT:
            edge[0] = Edge(NO_POINT, -CLEANUP_BIAS, 0, 1, 0, 0)
        elif ownership.wins == ownership.playouts or not ownership.wins:
            edge.bias = CLEANUP_BIAS * plane_has(&beside, edge.point)
    return True


cdef inline bint is_hopeless_pass(const Tree *tree, const Edge *edge) noexcept nogil:
    """Whether it is a pass on a half-empty board, which looks best as every move loses."""
    cdef int size = tree.board.grid.size
    return (edge.point == NO_POINT and tree.root.count > 1 and not tree.board.passes
            and 2 * tree.board.empty_count > size * size
            and <uint64_t>100 * edge.reward < <uint64_t>(100 - SAFE_PERCENT) * WIN * edge.visits)


cdef inline void trim_line(const Game *game, SearchResult *result) noexcept nogil:
    """End the line where the rules refuse it: below the root, the tree sees short cycles only."""
    cdef uint64_t hashes[MAX_LINE]
    cdef Position position = game.position
    cdef int ply, earlier, point
    cdef bint is_illegal
    for ply in range(result.line_length):
        hashes[ply], point = position.hash, point_of(&game.grid, result.line[ply])
        is_illegal = (position_colour(&position, point) != EMPTY
                      or position_play(&position, &game.grid, point) < 0
                      or game_has_seen(game, position.hash))
        for earlier in range(ply + 1):
            is_illegal |= hashes[earlier] == position.hash
        if is_illegal and point != NO_POINT:
            result.line_length = ply
            return


cdef inline void report_statistics(const Tree *tree, SearchResult *result) noexcept nogil:
    """Add priors, margins and owners to the tree's report."""
    cdef const Edge *edges = &tree.root.edges[0]
    cdef int most = -32768, index
    for index in range(result.root_count):
        most = max(most, edges[index].bias)
    for index in range(result.root_count):
        result.details[index].prior = <uint16_t>(
            1 + fixed_exp2_minus((most - edges[index].bias) * LOG_ONE // PRIOR_HALVING) // 2
        )
        result.root_moves[index].visits = <uint32_t>max(
            <int64_t>edges[index].visits, tree.statistics.visits[edges[index].point]
        )
        report_margin(tree.statistics, edges[index].point, &result.details[index])
    report_owners(tree.statistics, &tree.board.grid, result)


cdef inline void report_settled(
    const Tree *tree, const Ownership *ownership, SearchResult *result
) noexcept nogil:
    """The same for a pass that needed no tree, from the playouts that decided on it."""
    cdef Statistics *statistics = tree.statistics
    cdef int side = tree.board.turn, point
    statistics.playouts = statistics.visits[NO_POINT] = ownership.playouts
    statistics.leads[NO_POINT] = ownership.playouts * lead_for(tree, 0, side)
    for point in range(padded_points(&tree.board.grid)):
        statistics.owned[point] = ownership.owned[BLACK][point] - ownership.owned[WHITE][point]
        statistics.leads[NO_POINT] += 2 * statistics.owned[point] * (1 - 2 * side)
    result_add_root_move(result, RootMove(PASS_CELL, result.value, ownership.playouts, BOUND_EQUAL))
    report_margin(statistics, NO_POINT, &result.details[0])
    report_owners(statistics, &tree.board.grid, result)


cdef inline void view_search(void *running, void *result) noexcept nogil:
    cdef Tree *tree = <Tree *>running
    tree_report(tree, best_edge(tree, &tree.root), <SearchResult *>result)
    report_statistics(tree, <SearchResult *>result)


cdef inline void search(
    const Game *game, const SearchRequest *request, const Patterns *patterns, Workspace table,
    SearchResult *result,
) noexcept nogil:
    cdef Tree tree
    cdef Ownership ownership
    cdef Statistics statistics
    cdef int lead = mover_lead(game), playouts, wins, best
    cdef bint pass_wins = game.position.passes and lead > 0, is_won, is_lost, has_cleanup
    cdef const Edge *edge

    # 1. Expand the root, and reuse what earlier searches found.
    tree_start(&tree, game, patterns, table.start, table.size, request.random)
    if request.explain:
        tree.statistics = <Statistics *>memset(&statistics, 0, sizeof(Statistics))

    # 2. Ownership: pass at once if nothing is left to play for.
    playouts = ownership_playouts(game, &tree, request.effort)
    ownership_sample(&ownership, &tree.board, game.half_komi, playouts, patterns, request.random,
                     request.budget)
    playouts, wins = ownership.playouts, ownership.wins
    if playouts >= MIN_PLAYOUTS:
        is_won = 100 * wins >= SAFE_PERCENT * playouts
        is_lost = 100 * wins <= (100 - SAFE_PERCENT) * playouts
        has_cleanup = bias_cleanup(&tree, game, &ownership)
        if (pass_wins and not (has_cleanup and is_won)
                or (is_lost or is_won and lead > 0) and ownership_is_settled(&ownership, game)):
            result_start(result, PASS_CELL)
            result_set_value(
                result, VALUE_ONE if pass_wins else VALUE_ONE * (2 * wins - playouts) // playouts,
                SCALE_OUTCOME, pass_wins,
            )
            if request.explain:
                report_settled(&tree, &ownership, result)
            return
        if playouts >= 8 * MIN_PLAYOUTS and wins % playouts == 0:
            tree.haste = DECIDED_HASTE

    # 3. Monte Carlo tree search.
    if request.explain:
        request.budget.view = View(view_search, &tree)
    tree_search(&tree, request.budget)
    request.budget.view = View(NULL, NULL)

    # 4. The most visited move, unless a pass is the surer win. The pass is the root's last edge.
    best = best_edge(&tree, &tree.root)
    if is_hopeless_pass(&tree, &tree.root.edges[best]):
        tree.root.count -= 1
        best = best_edge(&tree, &tree.root)
    edge = &tree.root.edges[best]
    if pass_wins and <uint64_t>100 * edge.reward < <uint64_t>SURE_PERCENT * WIN * edge.visits:
        best = tree.root.count - 1
    tree_report(&tree, best, result)
    trim_line(game, result)
    if request.explain:
        report_statistics(&tree, result)
    if pass_wins and result.move == PASS_CELL:
        result_set_value(result, VALUE_ONE, SCALE_OUTCOME, True)


cdef inline void find_dead_stones(
    const Game *game, Plane *dead, Budget *budget, Random *random
) noexcept nogil:
    cdef Patterns patterns
    cdef SearchBoard board
    cdef Ownership ownership
    patterns_make(&patterns)
    board_start(&board, game)
    budget_limit(budget, Effort(0, 0), 64)
    ownership_sample(&ownership, &board, game.half_komi, SCORING_PLAYOUTS, &patterns, random,
                     budget)
    ownership_dead_stones(&ownership, &board, dead)

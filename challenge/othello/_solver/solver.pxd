# The solver: the exact score of a position, and a move that reaches it. It runs the engine's own
# searches to the end of the game, with no noise, and on 8 x 8 on several threads if it is asked to.
# The side to move must have a move.

from challenge._core.search.abdada cimport Worker
from challenge._core.search.budget cimport Budget, budget_limit
from challenge._core.search.result cimport SearchRequest, SearchResult, result_start
from challenge._core.search.team cimport team_run
from challenge.othello._eval.network cimport DISC
from challenge.othello._rules.lines cimport Lines, lines_start
from challenge.othello._rules.position cimport Position
from challenge.othello._search.iterative_deepening cimport (
    Root, deepen_to_end, root_report, root_search, root_start,
)
from challenge.othello._search.large_endgame cimport (
    LargeEndgame, large_endgame_start, large_report, large_solve,
)
from challenge.othello._search.node cimport Search, search_divide, search_start
from challenge.othello._search.transposition_table cimport (
    INFINITE, NO_SELECTIVITY, TranspositionTable,
)


cdef struct SolveOptions:
    bint empties_to_winner   # as tournaments count today; else as in 1997
    # With the score known, one null-window search finds a move that keeps it. That is how a line
    # of best play is followed.
    bint knows_score
    int score                # in discs
    int threads


# What all the threads of a solver are given.
cdef struct Task:
    const Position *position
    const TranspositionTable *table
    const void *weights      # they only order the moves
    const SolveOptions *options
    SearchResult *result     # the leader's


cdef inline void solve_position(
    const Position *position, TranspositionTable table, const SearchRequest *request,
    SolveOptions options, SearchResult *result,
) noexcept nogil:
    """The result is exact unless the effort ran out."""
    cdef Task task = Task(position, &table, request.weights, &options, result)
    if position.size == 8:
        team_run(solve_bitboard, &task, request.budget, request.effort, options.threads)
    else:
        budget_limit(request.budget, request.effort, 4096)
        solve_large_board(position, table, request.budget, options, result)


cdef inline void solve_bitboard(void *shared, Budget *budget, Worker *worker) noexcept nogil:
    cdef const Task *task = <Task *>shared
    cdef const Position *position = task.position
    cdef int score = DISC * task.options.score
    cdef Search search
    cdef Root root
    cdef SearchResult helpers_result
    budget.progress.lower, budget.progress.upper = -64, 64
    search_start(&search, task.table[0], budget, task.weights, task.options.empties_to_winner)
    if worker:
        search.worker = worker
        search_divide(&search, task.table[0], worker.index, worker.count)
    root_start(&root, &search, position.bitboards[position.turn],
               position.bitboards[1 - position.turn], 0, NULL,
               &helpers_result if worker and worker.index else task.result)
    if task.options.knows_score:
        search.selectivity = NO_SELECTIVITY
        root_search(&root, &search, 64, score - 1, score)
    else:
        deepen_to_end(&root, &search)
    root_report(&root, &search, position)


cdef inline void solve_large_board(
    const Position *position, TranspositionTable table, Budget *budget, SolveOptions options,
    SearchResult *result,
) noexcept nogil:
    cdef Lines lines
    cdef LargeEndgame endgame
    cdef int alpha = options.score - 1 if options.knows_score else -INFINITE
    cdef int beta = options.score if options.knows_score else INFINITE
    budget.progress.upper = position.size * position.size
    budget.progress.lower = -budget.progress.upper
    lines_start(&lines, position)
    large_endgame_start(&endgame, &lines, table, budget, options.empties_to_winner)
    result_start(result, -1)
    large_solve(&endgame, position.turn, alpha, beta, False, result)
    if result.move >= 0:
        large_report(result, position, &lines, &table, 0, not budget.stopped)

# Chooses the engine's move, by the search that suits the board and the stage of the game.

from libc.stdint cimport uint64_t

from challenge._core.search.budget cimport Budget, Effort, View, budget_limit
from challenge._core.search.result cimport SearchRequest, SearchResult, result_start
from challenge.othello._eval.evaluator cimport LargeWeights, evaluator_load, evaluator_start
from challenge.othello._eval.network cimport DISC
from challenge.othello._rules.lines cimport Lines, lines_start
from challenge.othello._rules.position cimport Position, position_empties
from challenge.othello._search.iterative_deepening cimport (
    Root, deepen_to_end, root_report, root_start,
)
from challenge.othello._search.large_endgame cimport (
    LargeEndgame, large_endgame_start, large_report, large_solve,
)
from challenge.othello._search.large_search cimport LargeSearch, large_deepening
from challenge.othello._search.node cimport Search, search_start
from challenge.othello._search.transposition_table cimport INFINITE, TranspositionTable


cdef enum:
    MAX_TRIED_EMPTIES = 22   # on a large board, the endgame solver is not tried with more


# What a View needs of a running search on 8 x 8, and of one on a large board.
cdef struct BitboardView:
    const Position *position
    Search *search
    const Root *root


cdef struct LargeView:
    const Position *position
    LargeSearch *search
    const SearchResult *result


cdef inline void view_bitboard(void *running, void *result) noexcept nogil:
    cdef const BitboardView *view = <BitboardView *>running
    cdef Budget *budget = view.search.endgame.budget
    cdef Root root = view.root[0]
    cdef bint stopped = budget.stopped
    root.result = <SearchResult *>result
    root.result[0] = view.root.result[0]
    budget.stopped = True   # or the report would take the value for exact
    root_report(&root, view.search, view.position)
    budget.stopped = stopped


cdef inline void view_large_board(void *running, void *report) noexcept nogil:
    cdef const LargeView *view = <LargeView *>running
    cdef SearchResult *result = <SearchResult *>report
    cdef Lines *lines = &view.search.evaluator.lines
    cdef Lines searched = lines[0]
    if view.result.move >= 0:
        result[0] = view.result[0]
        lines_start(lines, view.position)
        large_report(result, view.position, lines, &view.search.table, view.search.salt, False)
        lines[0] = searched


cdef inline void search_bitboard(
    const Position *position, TranspositionTable table, const SearchRequest *request,
    SearchResult *result,
) noexcept nogil:
    cdef Search search
    cdef Root root
    cdef BitboardView view = BitboardView(position, &search, &root)
    cdef int noise = DISC if position_empties(position) > 48 else DISC // 4
    budget_limit(request.budget, request.effort, 1024)
    search_start(&search, table, request.budget, request.weights, False)
    root_start(&root, &search, position.bitboards[position.turn],
               position.bitboards[1 - position.turn], noise, request.random, result)
    root.pace.target = request.target_microseconds
    request.budget.view = View(view_bitboard, &view)
    deepen_to_end(&root, &search)
    request.budget.view = View(NULL, NULL)
    root_report(&root, &search, position)


cdef inline void search_large_board(
    const Position *position, TranspositionTable table, const SearchRequest *request,
    SearchResult *result,
) noexcept nogil:
    cdef LargeSearch search
    cdef LargeEndgame endgame
    cdef Lines *lines = &search.evaluator.lines
    cdef Budget *budget = request.budget
    cdef Effort effort = request.effort
    cdef LargeView view = LargeView(position, &search, result)
    search.table, search.budget, search.salt = table, budget, 0
    result_start(result, -1)
    evaluator_start(&search.evaluator, position)

    # 1. Solve the endgame. A third of the effort is kept back, in case it is out of reach.
    if lines.empties <= MAX_TRIED_EMPTIES and worth_solving(lines.empties, effort):
        budget_limit(budget, Effort(effort.nodes - effort.nodes // 3,
                                    effort.microseconds - effort.microseconds // 3), 128)
        large_endgame_start(&endgame, lines, table, budget, False)
        budget.view = View(view_large_board, &view)
        large_solve(&endgame, position.turn, -INFINITE, INFINITE, False, result)
        budget.view = View(NULL, NULL)
        if not budget.stopped:
            large_report(result, position, lines, &table, 0, True)
            return

    # 2. Search selectively, with the weights for this size and this point of the game.
    budget_limit(budget, effort, 64)
    evaluator_load(&search.evaluator, <const LargeWeights *>request.weights, position.turn)
    budget.view = View(view_large_board, &view)
    result.move = large_deepening(&search, position.turn, request.random, result)
    budget.view = View(NULL, NULL)
    large_report(result, position, lines, &table, search.salt, False)


cdef inline bint worth_solving(int empties, Effort effort) noexcept nogil:
    """Whether an easy ending with this many empty cells would fit the effort."""
    cdef uint64_t nodes = <uint64_t>1 << (empties * 4 // 3)
    return ((not effort.nodes or nodes <= 4 * effort.nodes)
            and (not effort.microseconds or nodes <= 32 * effort.microseconds))

# Chooses a move: alpha-beta orders the moves, then the solver goes through them in that order.
#
# If the solver finishes, the move is perfect, and of the perfect ones it is alpha-beta's best. If
# it does not, the moves that it has proved to lose are still passed over.

from libc.stdint cimport uint32_t, uint64_t

from challenge._core.bits cimport bits_count, bits_last
from challenge._core.search.budget cimport Budget, Effort, Progress, View, budget_limit
from challenge._core.search.move_list cimport ranked_cell
from challenge._core.search.result cimport (
    BOUND_EQUAL, BOUND_NONE, BOUND_UPPER, SCALE_HEURISTIC, VALUE_ONE, RootMove, SearchRequest,
    SearchResult, result_add_root_move, result_set_value, result_start,
)
from challenge._core.storage.frame cimport MEGABYTE
from challenge.connect4._eval.windows cimport Windows, windows_start
from challenge.connect4._rules.bitboard cimport fits_bitboard
from challenge.connect4._rules.position cimport Position
from challenge.connect4._search.alphabeta cimport (
    MAX_DEPTH, TABLE_ENTRIES, WIN, AlphaBeta, TableEntry, extend_line, forced_move,
    iterative_deepening, non_losing_columns,
)
from challenge.connect4._search.time_management cimport NODES_PER_MICROSECOND
from challenge.connect4._solver.solver cimport (
    Solver, immediate_score, report_score, solve_position, solver_choice,
)


cdef enum:
    QUICK_DEPTH = 8         # enough to rank moves that the solver will decide between anyway
    CLOCK_INTERVAL = 1024   # nodes between two looks at the clock


# What a View needs of a running search.
cdef struct Running:
    const Position *position
    const AlphaBeta *search
    const Solver *solver
    bint is_solving


cdef inline int solver_reach(Effort effort) noexcept nogil:
    """About the most empty cells with which the solver stands a chance."""
    cdef uint64_t nodes = effort.microseconds * NODES_PER_MICROSECOND
    if effort.nodes and not 0 < nodes < effort.nodes:
        nodes = effort.nodes
    return 2 * bits_last(nodes | 1) - 4


cdef inline uint64_t part_of(uint64_t limit, int eighths) noexcept nogil:
    return (limit * eighths + 7) // 8


cdef inline void report_estimate(
    const AlphaBeta *search, const Solver *solver, int col, SearchResult *result
) noexcept nogil:
    cdef int rank
    result_start(result, col)
    if search.root[col].bound != BOUND_NONE:
        result_set_value(result, search.root[col].value, SCALE_HEURISTIC, False)
    for rank in range(solver.count):
        result_add_root_move(result, search.root[ranked_cell(solver.moves[rank])])


cdef inline void report_unsolved(
    AlphaBeta *search, const Solver *solver, SearchResult *result
) noexcept nogil:
    """The estimate, kept within what the solver has proved of who wins."""
    cdef const Progress *found = &search.budget.progress
    cdef int col = solver_choice(solver)
    cdef int least = WIN if found.lower > 0 else 0 if found.lower == 0 else -2 * WIN
    cdef int most = -WIN if found.upper < 0 else 0 if found.upper == 0 else 2 * WIN
    search.root[col].value = min(max(search.root[col].value, least * VALUE_ONE), most * VALUE_ONE)
    report_estimate(search, solver, col, result)


cdef inline void view_search(void *state, void *report) noexcept nogil:
    cdef const Running *running = <Running *>state
    cdef SearchResult *result = <SearchResult *>report
    cdef AlphaBeta search = running.search[0]
    windows_start(&search.windows, running.position)
    if running.is_solving:
        report_unsolved(&search, running.solver, result)
    else:
        report_estimate(&search, running.solver, ranked_cell(running.solver.moves[0]), result)
    extend_line(&search, result)


cdef inline void report_proof(
    const Solver *solver, const Progress *found, SearchResult *result
) noexcept nogil:
    cdef int rank, col
    report_score(result, found.move, found.lower)
    for rank in range(solver.count):
        col = ranked_cell(solver.moves[rank])
        result_add_root_move(result, RootMove(
            col, min(solver.upper_bounds[rank], found.upper) * VALUE_ONE, 0,
            BOUND_EQUAL if col == found.move else BOUND_UPPER,
        ))


cdef inline void search(
    const Position *position, const SearchRequest *request, TableEntry *table, Solver *solver,
    SearchResult *result,
) noexcept nogil:
    cdef Effort effort = request.effort
    cdef Budget *budget = request.budget
    cdef AlphaBeta search
    cdef Windows *windows = &search.windows
    cdef int eighths = 8, depth = MAX_DEPTH, reach = solver_reach(effort)
    cdef Running running = Running(position, &search, solver, False)
    cdef bint can_win

    # 1. Share the effort between alpha-beta and the solver.
    if fits_bitboard(position):
        eighths = 7 if position.empties > reach else 2
        depth = MAX_DEPTH if position.empties > reach - 8 else QUICK_DEPTH
    budget_limit(
        budget, Effort(part_of(effort.nodes, eighths), part_of(effort.microseconds, eighths)),
        CLOCK_INTERVAL,
    )
    search.table, search.budget, search.cost = table, budget, (position.connect + 1) // 2
    search.entries = TABLE_ENTRIES
    if request.storage_size > MEGABYTE and not fits_bitboard(position):
        # No solver runs on this size, so its table, which grows with the storage, is free.
        search.table = <TableEntry *>solver.search.table.tiers[0].words
        search.entries = <uint32_t>min(2 * solver.search.table.tiers[0].pairs, 0xFFFFFFFFULL)
    windows_start(windows, position)

    # 2. A win or a loss at once needs no search.
    can_win = windows.wins[windows.turn] != 0
    if can_win or not non_losing_columns(windows):
        report_score(result, forced_move(windows), immediate_score(position.empties, can_win))
        extend_line(&search, result)
        return

    # 3. Iterative deepening.
    solver.count = bits_count(non_losing_columns(windows))
    budget.view = View(view_search, &running)
    iterative_deepening(&search, min(depth, position.empties), request.random, solver.moves)
    if solver.count == 1 or not fits_bitboard(position):
        report_estimate(&search, solver, ranked_cell(solver.moves[0]), result)
    else:
        # 4. The solver gets the rest of the effort.
        budget_limit(budget, effort, CLOCK_INTERVAL)
        running.is_solving = True
        solve_position(solver, position, budget)
        if budget.progress.lower == budget.progress.upper:
            report_proof(solver, &budget.progress, result)
        else:
            report_unsolved(&search, solver, result)
    budget.view = View(NULL, NULL)
    extend_line(&search, result)

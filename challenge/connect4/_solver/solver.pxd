# Exact scores, for boards that fit a bitboard: a series of null-window searches that share a
# transposition table, as in MTD (Plaat, Schaeffer, Pijls and de Bruin, "Best-First Fixed-Depth
# Minimax Algorithms", 1996). The choice of each beta is our own.
#
# A beta far from 0 asks for a quick win, so its search is shallow. If the game is long, though,
# each such search costs nearly as much as the one at 0 and settles less. So two series take turns,
# in growing slices of nodes: one closes in from the ends of the range, with a small share, and the
# other works outwards from 0. The table keeps what a search had found when it was paused.

from libc.stdint cimport uint64_t

from challenge._core.cell cimport MAX_SIZE
from challenge._core.search.abdada cimport Worker
from challenge._core.search.budget cimport Budget, Effort, Progress
from challenge._core.search.move_list cimport Ranked, ranked, ranked_cell, ranked_pick
from challenge._core.search.result cimport (
    SCALE_SCORE, VALUE_ONE, SearchResult, result_set_value, result_start,
)
from challenge._core.search.team cimport team_run
from challenge.connect4._rules.bitboard cimport (
    Bits, Bits7x6, Bits64, Bits128, first_of, geometry_start, is_7x6, playable, position_bits,
    threats_of,
)
from challenge.connect4._rules.position cimport Position
from challenge.connect4._solver.null_window cimport (
    NullWindow, move_score, non_losing_moves, null_window_search, null_window_start,
)
from challenge.connect4._solver.transposition cimport Table


cdef enum:
    FIRST_SLICE = 500       # nodes, for the series from the ends
    MIDDLE_SHARE = 32       # times as many for the series from 0
    GROWTH = 8              # of both, from round to round


cdef struct Solver:
    NullWindow search
    int empties
    int count
    Ranked moves[MAX_SIZE]      # the non-losing ones. Of equally good moves, the first is chosen.
    int upper_bounds[MAX_SIZE]  # of each one's score


# What all the threads of a solver are given.
cdef struct Task:
    const Position *position
    const Table *table


cdef inline int immediate_score(int empties, bint can_win) noexcept nogil:
    """Of a side that wins with its next disc, or else loses to the one after."""
    return (empties + 1) // 2 if can_win else -(empties // 2)


cdef inline void report_score(SearchResult *result, int move, int score) noexcept nogil:
    result_start(result, move)
    result_set_value(result, score * VALUE_ONE, SCALE_SCORE, True)


cdef inline Bits column_move(const Solver *solver, Bits taken, int col) noexcept nogil:
    cdef int rows = solver.search.geometry.rows
    cdef Bits column = ((<Bits>1 << rows) - 1) << col * (rows + 1)
    return playable(&solver.search.geometry, taken) & column


cdef inline void search_root(Solver *solver, Bits mine, Bits taken, int beta) noexcept nogil:
    """Raise the score's lower bound to beta or put its upper bound below it, unless halted."""
    cdef NullWindow *search = &solver.search
    cdef Progress *found = &search.budget.progress
    cdef Bits theirs = mine ^ taken, their_threats = threats_of(&search.geometry, theirs, taken)
    cdef Bits move, after, threats
    cdef bint fails_high
    cdef int rank
    for rank in range(solver.count):
        if solver.upper_bounds[rank] < beta:
            continue
        move = column_move(solver, taken, ranked_cell(solver.moves[rank]))
        after = taken | move
        threats = threats_of(&search.geometry, <Bits>(mine | move), after)
        fails_high = (not non_losing_moves(&search.geometry, after, threats)
                      or not null_window_search(search, theirs, after,
                                                <Bits>(their_threats & ~move), threats,
                                                solver.empties - 1, 1 - beta))
        if search.halted:
            return
        if fails_high:
            found.lower, found.move = beta, ranked_cell(solver.moves[rank])
            return
        solver.upper_bounds[rank] = beta - 1
    found.upper = beta - 1


cdef inline int outer_beta(const Progress *found) noexcept nogil:
    if found.upper >= -found.lower:
        return max(found.upper - 1, found.lower + 1)
    return min(found.lower + 2, found.upper)


cdef inline int inner_beta(const Progress *found, int first) noexcept nogil:
    return max(found.lower + 1, min(first, found.upper))


cdef inline void converge(Solver *solver, Bits mine, Bits taken, int first) noexcept nogil:
    cdef NullWindow *search = &solver.search
    cdef Progress *found = &search.budget.progress
    cdef uint64_t slice_nodes = FIRST_SLICE
    cdef bint is_outer = True
    while found.lower < found.upper and not search.budget.stopped:
        search.halted = False
        search.pause_at = found.nodes + slice_nodes * (1 if is_outer else MIDDLE_SHARE)
        while found.lower < found.upper and not search.halted:
            search_root(solver, mine, taken,
                        outer_beta(found) if is_outer else inner_beta(found, first))
        slice_nodes *= 1 if is_outer else GROWTH
        is_outer = not is_outer


cdef inline void solve_bitboard(Solver *solver, Bits mine, Bits taken) noexcept nogil:
    cdef NullWindow *search = &solver.search
    cdef Progress *found = &search.budget.progress
    cdef Bits their_threats = threats_of(&search.geometry, <Bits>(mine ^ taken), taken)
    cdef Bits moves = playable(&search.geometry, taken), move, threats
    cdef Bits had = threats_of(&search.geometry, mine, taken), wins = moves & had
    cdef Bits safe = non_losing_moves(&search.geometry, taken, their_threats)
    cdef int empties = solver.empties, stride = search.geometry.rows + 1, rank
    cdef bint is_ranked = solver.count > 0
    # A player needs to know first whether it is safe. Otherwise the cheaper question is whether
    # the side that zugzwang works against can win.
    cdef int first = 0 if is_ranked else 1 - (empties & 1)

    # 1. A win or a loss at once.
    if wins or not safe:
        found.lower = found.upper = immediate_score(empties, wins != 0)
        found.move = first_of(<Bits>(wins or moves & their_threats or moves)) // stride
        return

    # 2. Order the root, unless the caller has.
    null_window_start(search, mine)
    while safe and not is_ranked:
        move = safe & -safe
        safe ^= move
        threats = threats_of(&search.geometry, <Bits>(mine | move), <Bits>(taken | move))
        solver.moves[solver.count] = ranked(
            move_score(search, move, taken, had, threats, their_threats, empties),
            first_of(move) // stride,
        )
        solver.count += 1
    found.lower, found.upper = -(max(empties - 2, 0) // 2), (empties - 1) // 2
    for rank in range(solver.count):
        if not is_ranked:
            ranked_pick(solver.moves, rank, solver.count)
        solver.upper_bounds[rank] = found.upper
    found.move = ranked_cell(solver.moves[0])

    # 3. Null-window searches, until the bounds meet.
    converge(solver, mine, taken, first)


cdef inline void solve_position(
    Solver *solver, const Position *position, Budget *budget
) noexcept nogil:
    """Leave the range of the score, and a move that is sure of its lower end, in the budget.

    The game is not over. The caller has set the table, and has either ranked all the non-losing
    moves or set their count to 0.
    """
    solver.search.worker = NULL
    solve_any_size(solver, position, budget)


cdef inline void solve_on_threads(
    const Position *position, const Table *table, Budget *budget, Effort effort, int threads
) noexcept nogil:
    """As solve_position, with the moves in the solver's own order."""
    cdef Task task = Task(position, table)
    team_run(solve_task, &task, budget, effort, threads)


cdef inline void solve_task(void *shared, Budget *budget, Worker *worker) noexcept nogil:
    cdef const Task *task = <Task *>shared
    cdef Solver solver
    solver.search.table, solver.search.worker, solver.count = task.table[0], worker, 0
    solve_any_size(&solver, task.position, budget)


cdef inline void solve_any_size(
    Solver *solver, const Position *position, Budget *budget
) noexcept nogil:
    cdef Bits128 mine = position_bits(position, position.turn)
    cdef Bits128 taken = mine | position_bits(position, 1 - position.turn)
    geometry_start(&solver.search.geometry, position)
    solver.search.budget, solver.empties = budget, position.empties
    if is_7x6(position):
        solve_bitboard(solver, <Bits7x6>mine, <Bits7x6>taken)
    elif position.plane_words == 1:
        solve_bitboard(solver, <Bits64>mine, <Bits64>taken)
    else:
        solve_bitboard(solver, mine, taken)


cdef inline int solver_choice(const Solver *solver) noexcept nogil:
    """After an unfinished search: the first move that is not known to be a mistake."""
    cdef const Progress *found = &solver.search.budget.progress
    cdef int rank, enough = min(found.upper, 0)
    if found.lower < enough:
        for rank in range(solver.count):
            if solver.upper_bounds[rank] >= enough:
                return ranked_cell(solver.moves[rank])
    return found.move

# The entries and the searches, as Python calls them.

from cpython.pycapsule cimport PyCapsule_New

from challenge._core.boundary cimport Lease, call_entry, effort_from
from challenge._core.budget cimport Effort, budget_limit
from challenge._core.turn cimport STRATEGY_ENGINE, STRATEGY_GREEDY, STRATEGY_RANDOM
from challenge.othello._entry cimport answer_call, othello_entry
from challenge.othello._plan cimport plan_effort
from challenge.othello._rules cimport final_margin, position_hash
from challenge.othello._search cimport engine_move, table_in
from challenge.othello._solver cimport Solver, perfect_move
from challenge.othello._wide_endgame cimport MAX_SOLVED_EMPTIES

# How challenge.prototypes finds the C function of the build in use.
PROTOTYPE = PyCapsule_New(<void *>othello_entry, "Othello", NULL)

MOST_EMPTIES_SOLVED = MAX_SOLVED_EMPTIES

cdef str SIZES = "even, from 8 to 64"


def Othello(boardSize, oppRow, oppCol, privStorage, storageSize, newGame, playBlack):
    """The engine, as a 1997 entry. Returns (legalMove, moveRow, moveCol)."""
    return call_entry(answer_call, STRATEGY_ENGINE, SIZES, boardSize, oppRow, oppCol,
                      privStorage, storageSize, newGame, playBlack)


def random_entry(boardSize, oppRow, oppCol, privStorage, storageSize, newGame, playBlack):
    """An entry that plays any legal move."""
    return call_entry(answer_call, STRATEGY_RANDOM, SIZES, boardSize, oppRow, oppCol,
                      privStorage, storageSize, newGame, playBlack)


def greedy_entry(boardSize, oppRow, oppCol, privStorage, storageSize, newGame, playBlack):
    """An entry that turns as many discs as it can."""
    return call_entry(answer_call, STRATEGY_GREEDY, SIZES, boardSize, oppRow, oppCol,
                      privStorage, storageSize, newGame, playBlack)


def best_move(Rules board not None, seconds, nodes, seed, storage):
    cdef Effort effort = effort_from(seconds, nodes)
    cdef uint64_t stream = seed_from(seed)
    cdef Position position = board.position
    cdef Watcher watcher = Watcher()
    cdef Budget budget
    cdef Random random
    cdef int cell
    if position_is_over(&position):
        raise ValueError("the game is over, so there is no move to choose")
    if not effort.nodes and not effort.microseconds:
        effort = plan_effort(&position, 0, 0)
    random_seed(&random, stream, position_hash(&position))
    budget_start(&budget, &watcher.watch)
    cdef Lease lease = Lease(storage)
    with lease, nogil:
        cell = engine_move(&position, lease.start, lease.size, effort, &budget, &random)
    watcher.reraise()
    return board.move_of[cell]


def solve_move(Rules board not None, score, bint empties_to_winner, seconds, storage, report):
    """(score, move, nodes), or None when the time ran out. `score` is None unless it is known."""
    cdef Position position = board.position
    cdef Watcher watcher = Watcher(report)
    cdef Budget budget
    cdef Solver solver
    cdef int cell
    if (position_empties(&position) > MAX_SOLVED_EMPTIES
            or not position_can_move(&position, position.turn)):
        raise ValueError("the solver needs a position near the end, in which there is a move")
    solver.budget, solver.empties_to_winner = &budget, empties_to_winner
    solver.knows_score, solver.score = score is not None, <short>(score or 0)
    budget_start(&budget, &watcher.watch)
    budget_limit(&budget, effort_from(seconds, None), 4096)
    cdef Lease lease = Lease(storage)
    with lease, nogil:
        solver.table = table_in(lease.start, lease.size, position.size, empties_to_winner)
        cell = perfect_move(&solver, &position)
    watcher.reraise()
    return None if budget.stopped else (solver.score, board.move_of[cell], budget.progress.nodes)


def margin(Rules board not None, bint is_white, bint empties_to_winner):
    """What a finished game comes to for one side."""
    black, white = Rules.discs(board)
    cdef int lead = white - black if is_white else black - white
    return final_margin(lead, position_empties(&board.position), empties_to_winner)

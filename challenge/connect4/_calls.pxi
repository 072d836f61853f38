# The entries and the searches, as Python calls them.

from cpython.pycapsule cimport PyCapsule_New

from challenge._core.boundary cimport Lease, effort_from, run_call
from challenge._core.budget cimport Effort, budget_limit
from challenge._core.status cimport ERROR_BOARD_SIZE
from challenge._core.storage cimport MEGABYTE, workspace_size
from challenge._core.turn cimport (
    STRATEGY_ENGINE, STRATEGY_GREEDY, STRATEGY_RANDOM, Call, Strategy, turn_answer,
)
from challenge.connect4._bitboard cimport fits_bitboard
from challenge.connect4._entry cimport answer_call, connect4_entry, is_entry_size, row_of_move
from challenge.connect4._memory cimport Memory, memory_adopt, memory_open
from challenge.connect4._plan cimport plan_effort
from challenge.connect4._rules cimport position_hash
from challenge.connect4._search cimport engine_move
from challenge.connect4._solver cimport Solver, solve_position
from challenge.connect4._table cimport near_bytes

# How challenge.prototypes finds the C function of the build in use.
PROTOTYPE = PyCapsule_New(<void *>connect4_entry, "ConnectFour", NULL)


cdef tuple call_with(
    Strategy strategy, cols, rows, connect, opp_col, storage, storage_size, bint new_game,
    bint play_first,
):
    cdef long row = 0, col = clamped(opp_col)
    cdef Call call = Call(
        strategy, clamped(rows), clamped(cols), clamped(connect), row_of_move(col), col, NULL, 0,
        new_game, play_first, NULL,
    )
    cdef int result = run_call(answer_call, &call, storage, storage_size)
    if result == ERROR_BOARD_SIZE:
        raise ValueError(
            f"numCols and numRows must be from 1 to 64, and numToWin from 1 to {MAX_LENGTH}, "
            f"not {cols}, {rows} and {connect}"
        )
    legal = <bint>turn_answer(result, &row, &col)
    return legal, col


def ConnectFour(numCols, numRows, numToWin, oppCol, privStorage, storageSize, newGame, playFirst):
    """The engine, as a contest entry. Returns (legalMove, moveCol)."""
    return call_with(STRATEGY_ENGINE, numCols, numRows, numToWin, oppCol,
                     privStorage, storageSize, newGame, playFirst)


def random_entry(numCols, numRows, numToWin, oppCol, privStorage, storageSize, newGame, playFirst):
    """An entry that plays any open column."""
    return call_with(STRATEGY_RANDOM, numCols, numRows, numToWin, oppCol,
                     privStorage, storageSize, newGame, playFirst)


def greedy_entry(numCols, numRows, numToWin, oppCol, privStorage, storageSize, newGame, playFirst):
    """An entry that wins or blocks if it can, and else makes its longest run."""
    return call_with(STRATEGY_GREEDY, numCols, numRows, numToWin, oppCol,
                     privStorage, storageSize, newGame, playFirst)


def best_move(Rules board not None, seconds, nodes, seed, storage):
    cdef Effort effort = effort_from(seconds, nodes)
    cdef uint64_t stream = seed_from(seed)
    cdef Rules frozen = board.frozen()
    cdef const Position *position = frozen.position
    cdef Watcher watcher = Watcher()
    cdef Budget budget
    cdef Random random
    cdef int col
    if not is_entry_size(position_size(position)):
        raise ValueError(f"the engine plays up to 64x64, not {position.cols}x{position.rows}")
    if position_is_over(position):
        raise ValueError("the game is over, so there is no move to choose")
    if not effort.nodes and not effort.microseconds:
        effort = plan_effort(position, 0, 0)
    random_seed(&random, stream, position_hash(position))
    budget_start(&budget, &watcher.watch)
    cdef Lease lease = Lease(storage)
    with lease, nogil:
        col = engine_move(position, lease.start, lease.size, effort, &budget, &random)
    watcher.reraise()
    return col


def solve(Rules board not None, storage, seconds, report):
    """(score, move, nodes). The score is None if the time ran out."""
    cdef Effort effort = effort_from(seconds, None)
    cdef Rules frozen = board.frozen()
    cdef const Position *position = frozen.position
    cdef Watcher watcher = Watcher(report)
    cdef Budget budget
    cdef Solver solver
    if not fits_bitboard(position):
        raise ValueError(
            f"the solver needs cols * (rows + 1) <= 128, and {position.cols}x{position.rows} "
            f"makes {position.cols * (position.rows + 1)}"
        )
    budget_start(&budget, &watcher.watch)
    budget_limit(&budget, effort, 4096)
    cdef Lease lease = Lease(storage)
    with lease:
        if position_is_over(position):
            score = 0 if position.winner == NOBODY else position.empties // 2 + 1
            return score if position.winner == position.turn else -score, None, 0
        with nogil:
            memory_adopt(lease.start, lease.size, position)
            memory_open(lease.start, lease.size, position, &solver.prover.table)
            solver.count = 0
            solve_position(&solver, position, &budget)
    watcher.reraise()
    score = budget.progress.lower if budget.progress.lower == budget.progress.upper else None
    return score, budget.progress.move, budget.progress.nodes


def workspace_map():
    """(offset, bytes, name) for each part of an entry's workspace, as the compiler lays it out."""
    cdef size_t guesses = sizeof((<Memory *>NULL).guesses)
    cdef size_t tables = workspace_size(MEGABYTE) - guesses, near = near_bytes(tables)
    return [
        (0, guesses, "guesses"), (guesses, near, "near"), (guesses + near, tables - near, "far")
    ]

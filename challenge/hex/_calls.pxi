# The entries and the searches, as Python calls them.

from cpython.pycapsule cimport PyCapsule_New

from challenge._core.boundary cimport Lease, call_entry, effort_from
from challenge._core.budget cimport Effort
from challenge._core.storage cimport MEGABYTE, workspace_size
from challenge._core.turn cimport STRATEGY_ENGINE, STRATEGY_GREEDY, STRATEGY_RANDOM
from challenge.hex._entry cimport answer_call, hex_entry
from challenge.hex._mind cimport Memory
from challenge.hex._rules cimport position_hash, position_is_over
from challenge.hex._search cimport engine_move, plan_effort
from challenge.hex._solver cimport Outcome, solve_position

# How challenge.prototypes finds the C function of the build in use.
PROTOTYPE = PyCapsule_New(<void *>hex_entry, "Hex", NULL)

cdef str SIZES = "from 8 to 64"


def Hex(boardSize, oppRow, oppCol, privStorage, newGame, playFirst):
    """The engine, as a 1997 entry. Returns (legalMove, moveRow, moveCol)."""
    return call_entry(answer_call, STRATEGY_ENGINE, SIZES, boardSize, oppRow, oppCol,
                      privStorage, MEGABYTE, newGame, playFirst)


def random_entry(boardSize, oppRow, oppCol, privStorage, newGame, playFirst):
    """An entry that plays any empty cell."""
    return call_entry(answer_call, STRATEGY_RANDOM, SIZES, boardSize, oppRow, oppCol,
                      privStorage, MEGABYTE, newGame, playFirst)


def greedy_entry(boardSize, oppRow, oppCol, privStorage, newGame, playFirst):
    """An entry that extends its own shortest path."""
    return call_entry(answer_call, STRATEGY_GREEDY, SIZES, boardSize, oppRow, oppCol,
                      privStorage, MEGABYTE, newGame, playFirst)


cdef Position position_of(Rules board) except *:
    cdef Position position = board.position
    cdef int age
    for age, move in enumerate(board.played[::-1][:2]):
        position.recent[age] = board.cell_of(move, position.size)
    return position


def best_move(Rules board not None, seconds, nodes, seed, storage):
    cdef Effort effort = effort_from(seconds, nodes)
    cdef uint64_t stream = seed_from(seed)
    cdef Position position = position_of(board)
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


def solve(Rules board not None, storage, seconds, report):
    """(score, move, nodes). The score is 0 if the time ran out."""
    cdef Effort effort = effort_from(seconds, None)
    cdef Position position = position_of(board)
    cdef Watcher watcher = Watcher(report)
    cdef Budget budget
    cdef Outcome found = Outcome(0, -1)
    budget_start(&budget, &watcher.watch)
    cdef Lease lease = Lease(storage)
    with lease:
        if board.connected != NOBODY:
            return 1 if board.connected == position.turn else -1, None, 0
        with nogil:
            found = solve_position(&position, lease.start, lease.size, effort.microseconds, &budget)
    watcher.reraise()
    move = board.move_of[found.move] if found.score else None
    return found.score, move, budget.progress.nodes


def default_nodes(size):
    """What the engine spends on a move when it is given no limit."""
    cdef Rules board = Rules(size)
    return plan_effort(&board.position, 0, 0).nodes


def workspace_map():
    """(offset, bytes, name) for each part of an entry's workspace, as the compiler lays it out."""
    cdef bytearray room = bytearray(sizeof(Memory))
    cdef Memory *memory = <Memory *><char *>room
    cdef size_t base = <size_t>memory
    return [
        (<size_t>&memory.promise - base, sizeof(memory.promise), "promise"),
        (<size_t>&memory.scratch - base, sizeof(memory.scratch), "scratch"),
        (<size_t>&memory.studies - base, sizeof(memory.studies), "studies"),
        (sizeof(Memory), workspace_size(MEGABYTE) - sizeof(Memory), "tree"),
    ]

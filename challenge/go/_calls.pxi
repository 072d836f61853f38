# The entries and the searches, as Python calls them.

from cpython.pycapsule cimport PyCapsule_New

from challenge._core.boundary cimport Lease, call_entry, effort_from
from challenge._core.budget cimport Effort
from challenge._core.storage cimport MEGABYTE, workspace_size
from challenge._core.turn cimport STRATEGY_ENGINE, STRATEGY_GREEDY, STRATEGY_RANDOM
from challenge.go._entry cimport answer_call, go_entry
from challenge.go._rules cimport position_key
from challenge.go._search cimport Memory, engine_move, find_dead_stones, plan_effort

# How challenge.prototypes finds the C function.
PROTOTYPE = PyCapsule_New(<void *>go_entry, "Go", NULL)

cdef str SIZES = "from 2 to 19"


def Go(boardSize, oppRow, oppCol, privStorage, storageSize, newGame, playBlack):
    """The engine, as a contest entry. Returns (legalMove, moveRow, moveCol)."""
    return call_entry(answer_call, STRATEGY_ENGINE, SIZES, boardSize, oppRow, oppCol,
                      privStorage, storageSize, newGame, playBlack)


def random_entry(boardSize, oppRow, oppCol, privStorage, storageSize, newGame, playBlack):
    """An entry that plays any legal point but its own eyes."""
    return call_entry(answer_call, STRATEGY_RANDOM, SIZES, boardSize, oppRow, oppCol,
                      privStorage, storageSize, newGame, playBlack)


def greedy_entry(boardSize, oppRow, oppCol, privStorage, storageSize, newGame, playBlack):
    """An entry that captures all it can, saves its stones from atari, and else plays at random."""
    return call_entry(answer_call, STRATEGY_GREEDY, SIZES, boardSize, oppRow, oppCol,
                      privStorage, storageSize, newGame, playBlack)


def best_move(Rules board not None, seconds, nodes, seed, storage):
    cdef Effort effort = effort_from(seconds, nodes)
    cdef uint64_t stream = seed_from(seed)
    cdef Rules frozen = board.copy_as(Rules, 0)
    cdef Watcher watcher = Watcher()
    cdef Budget budget
    cdef Random random
    cdef int spot
    if game_is_over(&frozen.game):
        raise ValueError("the game is over, so there is no move to choose")
    if not effort.nodes and not effort.microseconds:
        effort = plan_effort(&frozen.game, 0, 0)
    random_seed(&random, stream, position_key(&frozen.game.position))
    budget_start(&budget, &watcher.watch)
    cdef Lease lease = Lease(storage)
    with lease, nogil:
        spot = engine_move(&frozen.game, lease.start, lease.size, effort, &budget, &random)
    watcher.reraise()
    return frozen.move_of[spot_cell(&frozen.game.grid, spot)]


def dead_stones(Rules board not None, seed):
    cdef Random random
    random_seed(&random, seed_from(seed), 0)
    cdef Rules frozen = board.copy_as(Rules, 0)
    cdef Watcher watcher = Watcher()
    cdef Budget budget
    cdef Plane dead
    budget_start(&budget, &watcher.watch)
    with nogil:
        find_dead_stones(&frozen.game, &dead, &budget, &random)
    watcher.reraise()
    return frozen.points_in(&dead)


def workspace_map():
    """(offset, bytes, name) for each part of an entry's workspace, as the compiler lays it out."""
    cdef Memory memory
    cdef size_t base = <size_t>&memory
    return [
        (<size_t>&memory.checksum - base, sizeof(memory.checksum), "checksum"),
        (<size_t>&memory.patterns - base, sizeof(memory.patterns), "patterns"),
        (sizeof(Memory), workspace_size(MEGABYTE) - sizeof(Memory), "tree"),
    ]

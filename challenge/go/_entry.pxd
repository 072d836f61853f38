# Go, as an entry in the manner of MacTech's 1997 Othello.
#
# Read it from the top: the storage, the prototype, the steps of one call, the choice of a move.

from libc.stdint cimport uint8_t, uint64_t

from challenge._core.cell cimport NO_CELL, PASS_CELL
from challenge._core.network.resnet cimport resnet_shape
from challenge._core.search.budget cimport budget_limit
from challenge._core.search.result cimport SearchRequest, SearchResult
from challenge._core.storage.canary cimport Canary, canary_place
from challenge._core.storage.frame cimport GAME_GO, MAX_MOVES, Frame
from challenge._core.storage.status cimport (
    ERROR_BOARD_SIZE, ERROR_DAMAGED_STORAGE, ILLEGAL_MOVE, INTERRUPTED, STATUS_OK, Boolean,
)
from challenge._core.storage.turn cimport (
    PLAYER_ENGINE, PLAYER_GREEDY, Call, Turn, turn_accept, turn_allowance, turn_answer, turn_close,
    turn_open, turn_past_move, turn_request,
)
from challenge._core.storage.workspace cimport (
    WORKSPACE_ALIGNMENT, storage_open, storage_tail, workspace_tag,
)
from challenge.go._eval.network cimport Activations, Evaluator
from challenge.go._rules.plane cimport MAX_GO_SIZE, MAX_POINTS, MIN_GO_SIZE, point_cell
from challenge.go._rules.position cimport (
    CONTEST_HALF_KOMI, Game, game_is_over, game_start, game_try, position_key,
)
from challenge.go._search.baselines cimport baseline_move
from challenge.go._search.resnet_search cimport resnet_search
from challenge.go._search.search cimport CLOCK_INTERVAL, search
from challenge.go._search.time_management cimport plan_effort


cdef extern from "go_network_weights.h" nogil:
    const uint8_t *WEIGHTS "go_network_weights"   # setup.py makes it of _eval/network.weights


cdef enum:
    WORKSPACE_LAYOUT = 3   # raise it when anything behind the frame changes its form or meaning
    TREE_BYTES = 976560    # all that is left
    # From this move on the entry only passes. None of the opponent's stones is captured after
    # that, so it runs out of points before the record runs out of room.
    LAST_STONE = MAX_MOVES - 2 * MAX_POINTS - 8


# The whole megabyte. A Canary has no bytes, except in the sanitizers' build.
# To play a RESNET file, the ResnetStorage of _core/storage/resnet_storage.pxd lies over it instead.
cdef struct PrivStorage:
    Frame frame                          # the settings and the moves so far
    Activations activations              # of the network, for one position at a time
    Canary before_tree
    uint8_t tree[TREE_BYTES]             # the search's nodes; a larger storage lengthens it
    uint8_t slack[WORKSPACE_ALIGNMENT]   # see workspace.pxd


cdef inline Boolean Go(
    long boardSize, long oppRow, long oppCol, long *moveRow, long *moveCol,
    void *privStorage, long storageSize, Boolean newGame, Boolean playBlack,
) noexcept nogil:
    cdef Call call = Call(
        PLAYER_ENGINE, boardSize, boardSize, 0, oppRow, oppCol, privStorage, storageSize, newGame,
        playBlack, NULL, NULL,
    )
    return turn_answer(take_turn(&call), moveRow, moveCol)


cdef inline int take_turn(const Call *call) noexcept nogil:
    """The entry's move as a cell, or a negative Status."""
    cdef uint64_t history[MAX_MOVES]
    cdef Turn turn
    cdef Game game
    cdef SearchRequest request
    cdef SearchResult result

    # 1. Start a game, or recover the one in privStorage.
    if not MIN_GO_SIZE <= call.rows <= MAX_GO_SIZE:
        return ERROR_BOARD_SIZE
    cdef int status = turn_open(&turn, GAME_GO, call)
    if status != STATUS_OK:
        return status
    game_start(&game, <int>call.rows, CONTEST_HALF_KOMI, history)
    if not recover_game(&game, &turn):
        return ERROR_DAMAGED_STORAGE

    # 2. Check the opponent's move.
    if turn.opp_move == PASS_CELL and game_is_over(&game):
        return PASS_CELL   # a host may go on asking, and these passes must not fill the record
    if not (turn.opp_move == PASS_CELL if turn.opens else game_try(&game, turn.opp_move)):
        return ILLEGAL_MOVE
    turn_accept(&turn, position_key(&game.position))

    # 3. Search.
    if game_is_over(&game) or game.move_count >= LAST_STONE:
        result.move = PASS_CELL
    elif call.player == PLAYER_ENGINE:
        request = turn_request(&turn, plan_effort(&game, turn_allowance(&turn)), WEIGHTS)
        choose_move(&game, &request, &result)
    else:
        result.move = point_cell(
            &game.grid, baseline_move(&game, call.player == PLAYER_GREEDY, &turn.random)
        )
    if turn.budget.interrupted:
        return INTERRUPTED

    # 4. Record both moves, and answer.
    turn_close(&turn, NO_CELL if game_is_over(&game) else result.move)
    return result.move


cdef inline bint recover_game(Game *game, const Turn *turn) noexcept nogil:
    """Replay the moves, as superko needs more than a snapshot holds. False if they are illegal."""
    cdef int index
    for index in range(turn.header.record.move_count):
        if not game_try(game, turn_past_move(turn, index)):
            return False
    return True


cdef inline void choose_move(
    const Game *game, const SearchRequest *request, SearchResult *result
) noexcept nogil:
    """The engine, in a game that is not over. `best_move` starts here too."""
    cdef uint64_t tag = workspace_tag(GAME_GO, WORKSPACE_LAYOUT, 0, game.grid.size)
    cdef Evaluator evaluator
    tag ^= request.weights_key
    if request.is_resnet:
        resnet_search(game, request, tag, result)
        return
    cdef PrivStorage *storage = <PrivStorage *>storage_open(
        request.storage, request.storage_size, tag
    )
    canary_place(&storage.before_tree)
    budget_limit(request.budget, request.effort, CLOCK_INTERVAL)
    evaluator = Evaluator(resnet_shape(request.weights), &game.grid, &storage.activations)
    search(game, request, evaluator,
           storage_tail(storage, request.storage_size, storage.tree), result)

# Hex, as an entry to MacTech's Programmer's Challenge of March 1997.
#
# Read it from the top: the storage, the prototype, the steps of one call, the choice of a move.

from libc.stdint cimport uint8_t, uint64_t

from challenge._core.cell cimport MAX_SIZE, PASS_CELL
from challenge._core.search.result cimport (
    SCALE_OUTCOME, VALUE_ONE, SearchRequest, SearchResult, result_set_value, result_start,
)
from challenge._core.storage.canary cimport Canary, canary_place
from challenge._core.storage.frame cimport GAME_HEX, MEGABYTE, Frame
from challenge._core.storage.status cimport (
    ERROR_BOARD_SIZE, ERROR_DAMAGED_STORAGE, ILLEGAL_MOVE, INTERRUPTED, STATUS_OK, Boolean,
)
from challenge._core.storage.turn cimport (
    PLAYER_ENGINE, PLAYER_GREEDY, Call, Turn, turn_accept, turn_allowance, turn_answer, turn_close,
    turn_load_position, turn_open, turn_past_move, turn_request, turn_save_position,
)
from challenge._core.storage.workspace cimport (
    WORKSPACE_ALIGNMENT, Workspace, storage_open, storage_tail, workspace_tag,
)
from challenge.hex._eval.baselines cimport greedy_move, random_move
from challenge.hex._rules.position cimport (
    NOBODY, Position, position_bytes, position_hash, position_is_over, position_is_sound,
    position_start, position_try, position_winner,
)
from challenge.hex._search.resnet_search cimport resnet_search
from challenge.hex._search.search cimport search
from challenge.hex._search.time_management cimport plan_effort
from challenge.hex._solver.dfpn cimport ProofNode
from challenge.hex._solver.solver cimport Outcome, solve_position
from challenge.hex._solver.state cimport Scratch, SearchState, state_start
from challenge.hex._solver.strategy cimport Strategy


cdef extern from "hex_network_weights.h" nogil:
    const uint8_t *WEIGHTS "hex_network_weights"   # setup.py makes it of _eval/network.weights


cdef enum:
    SNAPSHOT_LAYOUT = 2    # raise it when Position changes
    WORKSPACE_LAYOUT = 4   # raise it when anything behind the frame changes its form or meaning
    PROOF_NODES = 384      # in play; `solve` has more
    TREE_BYTES = 526584    # all that is left


# The whole megabyte. A Canary has no bytes, except in the sanitizers' build.
# To play a RESNET file, the ResnetStorage of _core/storage/resnet_storage.pxd lies over it instead.
cdef struct PrivStorage:
    Frame frame                          # the settings, the moves so far and the position
    Strategy strategy                    # a proved win, to play out with next to no search
    Canary before_scratch
    Scratch scratch                      # playouts and virtual connections, within one call
    Canary before_proof_table
    ProofNode proof_table[PROOF_NODES]   # df-pn's transposition table
    Canary before_tree
    uint8_t tree[TREE_BYTES]             # the Monte Carlo search's nodes
    uint8_t slack[WORKSPACE_ALIGNMENT]   # see workspace.pxd


cdef inline Boolean Hex(
    long boardSize, long oppRow, long oppCol, long *moveRow, long *moveCol,
    void *privStorage, Boolean newGame, Boolean playFirst,
) noexcept nogil:
    cdef Call call = Call(
        PLAYER_ENGINE, boardSize, boardSize, 0, oppRow, oppCol, privStorage, MEGABYTE, newGame,
        playFirst, NULL, NULL,
    )
    return turn_answer(take_turn(&call), moveRow, moveCol)


cdef inline int take_turn(const Call *call) noexcept nogil:
    """The entry's move as a cell, or a negative Status."""
    cdef Turn turn
    cdef Position position
    cdef SearchRequest request
    cdef SearchResult result

    # 1. Start a game, or recover the one in privStorage.
    if not 8 <= call.rows <= MAX_SIZE:
        return ERROR_BOARD_SIZE
    cdef int status = turn_open(&turn, GAME_HEX, call)
    if status != STATUS_OK:
        return status
    if not recover_position(&position, call.rows, &turn):
        return ERROR_DAMAGED_STORAGE

    # 2. Check the opponent's move.
    if not (turn.opp_move == PASS_CELL if turn.opens else position_try(&position, turn.opp_move)):
        return ILLEGAL_MOVE
    if turn.opp_move == PASS_CELL and position_is_over(&position):
        return PASS_CELL   # a host may go on asking, and these passes must not fill the record
    turn_accept(&turn, position_hash(&position))

    # 3. Search.
    if call.player == PLAYER_ENGINE:
        request = turn_request(&turn, plan_effort(&position, turn_allowance(&turn)), WEIGHTS)
        choose_move(&position, &request, &result)
    elif call.player == PLAYER_GREEDY:
        result.move = greedy_move(&position, &turn.random)
    else:
        result.move = random_move(&position, &turn.random)
    if turn.budget.interrupted:
        return INTERRUPTED

    # 4. Record both moves, and answer.
    position_try(&position, result.move)
    turn_close(&turn, result.move)
    turn_save_position(&turn, SNAPSHOT_LAYOUT, &position, position_bytes(call.rows))
    return result.move


cdef inline bint recover_position(Position *position, int size, const Turn *turn) noexcept nogil:
    """From the snapshot if it is good, else by replaying the moves. False if they are illegal."""
    cdef int index
    if (turn_load_position(turn, SNAPSHOT_LAYOUT, position, position_bytes(size))
            and position_is_sound(position, size)):
        return True
    position_start(position, size)
    for index in range(turn.header.record.move_count):
        if not position_try(position, turn_past_move(turn, index)):
            return False
    return True


cdef inline void choose_move(
    const Position *position, const SearchRequest *request, SearchResult *result
) noexcept nogil:
    """The engine. `best_move` starts here too."""
    cdef SearchState state
    if position_is_over(position):
        result_start(result, greedy_move(position, request.random))
        return
    if request.is_resnet:
        resnet_search(position, request, storage_tag(request, position.size, False), result)
        return
    cdef PrivStorage *storage = open_storage(request, position.size, False)
    canary_place(&storage.before_tree)
    state_start(&state, request, &storage.scratch, &storage.proof_table[0], PROOF_NODES)
    search(&state, position, request.effort, &storage.strategy,
           storage_tail(storage, request.storage_size, storage.tree), result)


cdef inline void solve(
    Position *position, const SearchRequest *request, SearchResult *result
) noexcept nogil:
    """The solver has no tree, so its transposition table goes on to the end of the storage."""
    cdef SearchState state
    cdef int winner = position_winner(position)
    if winner != NOBODY:
        result_start(result, -1)
        result_set_value(result, VALUE_ONE if winner == position.turn else -VALUE_ONE,
                         SCALE_OUTCOME, True)
        return
    cdef PrivStorage *storage = open_storage(request, position.size, True)
    cdef Workspace table = storage_tail(storage, request.storage_size, storage.proof_table)
    state_start(&state, request, &storage.scratch, <ProofNode *>table.start,
                table.size // sizeof(ProofNode))
    cdef Outcome found = solve_position(&state, position, request.effort.microseconds)
    result_start(result, found.move)
    result_set_value(result, found.score * VALUE_ONE, SCALE_OUTCOME, found.score != 0)


cdef inline PrivStorage *open_storage(
    const SearchRequest *request, int size, bint is_solving
) noexcept nogil:
    """Behind the frame, it is as the last such search left it, or else all zero."""
    cdef PrivStorage *storage = <PrivStorage *>storage_open(
        request.storage, request.storage_size, storage_tag(request, size, is_solving)
    )
    canary_place(&storage.before_scratch)
    canary_place(&storage.before_proof_table)
    return storage


cdef inline uint64_t storage_tag(
    const SearchRequest *request, int size, bint is_solving
) noexcept nogil:
    return workspace_tag(GAME_HEX, WORKSPACE_LAYOUT, is_solving, size) ^ request.weights_key

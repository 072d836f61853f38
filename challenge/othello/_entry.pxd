# Othello, as an entry to MacTech's Programmer's Challenge of February 1997.
#
# Read it from the top: the storage, the prototype, the steps of one call, the choice of a move.
# On 8 x 8 the search is `pvs` in _search/pvs.pxd, whose third step probes the transposition table.

from libc.stdint cimport uint8_t, uint64_t

from challenge._core.cell cimport MAX_SIZE, PASS_CELL
from challenge._core.search.result cimport SearchRequest, SearchResult, result_start
from challenge._core.storage.frame cimport GAME_OTHELLO, Frame
from challenge._core.storage.status cimport (
    ERROR_BOARD_SIZE, ERROR_DAMAGED_STORAGE, ILLEGAL_MOVE, INTERRUPTED, STATUS_OK, Boolean,
)
from challenge._core.storage.turn cimport (
    PLAYER_ENGINE, PLAYER_GREEDY, Call, Turn, turn_accept, turn_allowance, turn_answer, turn_close,
    turn_load_position, turn_open, turn_past_move, turn_request, turn_save_position,
)
from challenge._core.storage.workspace cimport (
    WORKSPACE_ALIGNMENT, storage_open, storage_tail, workspace_tag,
)
from challenge.othello._eval.weights cimport default_weights
from challenge.othello._rules.position cimport (
    Position, position_bytes, position_hash, position_is_over, position_is_sound, position_moves,
    position_start, position_try,
)
from challenge.othello._search.baselines cimport greedy_move, random_move
from challenge.othello._search.resnet_search cimport resnet_search
from challenge.othello._search.search cimport search_bitboard, search_large_board
from challenge.othello._search.time_management cimport allow_overtime, plan_effort
from challenge.othello._search.transposition_table cimport TranspositionTable, TTSlot, tt_over
from challenge.othello._solver.solver cimport SolveOptions, solve_position


cdef enum:
    SNAPSHOT_LAYOUT = 1    # raise it when Position changes
    WORKSPACE_LAYOUT = 5   # raise it when the table, or the meaning of its values, changes
    TABLE_SLOTS = 64428    # as many whole buckets as fit


# The whole megabyte.
# To play a RESNET file, the ResnetStorage of _core/storage/resnet_storage.pxd lies over it instead.
cdef struct PrivStorage:
    Frame frame                          # the settings, the moves so far and the position
    uint64_t searches                    # how many have used the table, which ages its entries
    TTSlot table[TABLE_SLOTS]            # the transposition table; a larger storage lengthens it
    uint8_t unused[40]                   # less than a bucket
    uint8_t slack[WORKSPACE_ALIGNMENT]   # see workspace.pxd


cdef inline Boolean Othello(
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
    cdef Turn turn
    cdef Position position
    cdef SearchRequest request
    cdef SearchResult result

    # 1. Start a game, or recover the one in privStorage.
    if not (8 <= call.rows <= MAX_SIZE and call.rows % 2 == 0):
        return ERROR_BOARD_SIZE
    cdef int status = turn_open(&turn, GAME_OTHELLO, call)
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
        request = turn_request(&turn, plan_effort(&position, turn_allowance(&turn)),
                               default_weights(position.size))
        if position.size == 8 and not request.is_resnet:
            allow_overtime(&request, turn_allowance(&turn).microseconds)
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
    cdef uint64_t moves[MAX_SIZE]
    cdef bint is_rushed = 0 < request.effort.microseconds < <uint64_t>(24 + position.size)
    if request.is_resnet and not position_is_over(position):
        resnet_search(position, request, storage_tag(request, position.size, False), result)
        return
    # With too little time even to set a search up, a random move saves some for the next one.
    if is_rushed or position_moves(position, position.turn, moves) < 2:
        result_start(result, random_move(position, request.random))
        return
    cdef TranspositionTable table = open_table(request, position.size, False)
    if position.size == 8:
        search_bitboard(position, table, request, result)
    else:
        search_large_board(position, table, request, result)


cdef inline void solve(
    const Position *position, const SearchRequest *request, SolveOptions options,
    SearchResult *result,
) noexcept nogil:
    """The solver. The mover must have a move, and at most MAX_SOLVED_EMPTIES cells be empty."""
    cdef TranspositionTable table = open_table(request, position.size, options.empties_to_winner)
    solve_position(position, table, request, options, result)


cdef inline TranspositionTable open_table(
    const SearchRequest *request, int size, bint empties_to_winner
) noexcept nogil:
    """As the last such search left it, or else empty."""
    cdef PrivStorage *storage = <PrivStorage *>storage_open(
        request.storage, request.storage_size, storage_tag(request, size, empties_to_winner)
    )
    storage.searches += 1
    return tt_over(storage_tail(storage, request.storage_size, storage.table), storage.searches)


cdef inline uint64_t storage_tag(
    const SearchRequest *request, int size, bint empties_to_winner
) noexcept nogil:
    return (workspace_tag(GAME_OTHELLO, WORKSPACE_LAYOUT, empties_to_winner, size)
            ^ request.weights_key)

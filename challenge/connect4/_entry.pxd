# Connect Four, as an entry in the manner of MacTech's 1997 Othello.
#
# Read it from the top: the storage, the prototype, the steps of one call, the choice of a move.

from libc.stdint cimport uint8_t, uint64_t

from challenge._core.cell cimport MAX_SIZE, PASS_CELL
from challenge._core.search.budget cimport Progress
from challenge._core.search.result cimport (
    SCALE_SCORE, VALUE_ONE, SearchRequest, SearchResult, result_set_value, result_start,
)
from challenge._core.storage.canary cimport Canary, canary_place
from challenge._core.storage.frame cimport GAME_CONNECT4, Frame
from challenge._core.storage.status cimport (
    ERROR_BOARD_SIZE, ERROR_DAMAGED_STORAGE, ILLEGAL_MOVE, INTERRUPTED, STATUS_OK, Boolean,
)
from challenge._core.storage.turn cimport (
    PLAYER_ENGINE, PLAYER_GREEDY, Call, Turn, turn_accept, turn_allowance, turn_answer, turn_close,
    turn_load_position, turn_open, turn_past_move, turn_request, turn_save_position,
)
from challenge._core.storage.workspace cimport (
    WORKSPACE_ALIGNMENT, Workspace, storage_open, storage_tail, workspace_adopt, workspace_tag,
)
from challenge.connect4._rules.bitboard cimport fits_bitboard
from challenge.connect4._rules.position cimport (
    MAX_LENGTH, NOBODY, Position, Size, position_bytes, position_hash, position_is_over,
    position_is_valid, position_start, position_try,
)
from challenge.connect4._search.alphabeta cimport TABLE_ENTRIES, TableEntry
from challenge.connect4._search.baselines cimport greedy_move, random_move
from challenge.connect4._search.resnet_search cimport resnet_search
from challenge.connect4._search.search cimport search
from challenge.connect4._search.time_management cimport plan_effort
from challenge.connect4._solver.solver cimport (
    Solver, immediate_score, report_score, solve_on_threads,
)
from challenge.connect4._solver.transposition cimport Table, table_start


cdef enum:
    SNAPSHOT_LAYOUT = 1    # raise it when Position changes
    WORKSPACE_LAYOUT = 1   # raise it when anything behind the frame changes its form or meaning
    TABLE_BYTES = 899824   # all that is left


# The whole megabyte. A Canary has no bytes, except in the sanitizers' build.
# To play a RESNET file, the ResnetStorage of _core/storage/resnet_storage.pxd lies over it instead.
cdef struct PrivStorage:
    Frame frame                              # the settings, the moves so far and the position
    TableEntry search_table[TABLE_ENTRIES]   # the alpha-beta search's transposition table
    Canary before_solver_table
    uint8_t solver_table[TABLE_BYTES]        # the solver's, in two tiers; more storage lengthens it
    uint8_t slack[WORKSPACE_ALIGNMENT]       # see workspace.pxd


cdef inline Boolean ConnectFour(
    long numCols, long numRows, long numToWin, long oppCol, long *moveCol,
    void *privStorage, long storageSize, Boolean newGame, Boolean playFirst,
) noexcept nogil:
    cdef Call call = Call(
        PLAYER_ENGINE, numRows, numCols, numToWin, row_of_move(oppCol), oppCol, privStorage,
        storageSize, newGame, playFirst, NULL, NULL,
    )
    cdef long moveRow = 0
    return turn_answer(take_turn(&call), &moveRow, moveCol)


cdef inline long row_of_move(long col) noexcept nogil:
    """The shared steps deal in cells, so a column is the cell of row 0, and -1 a pass."""
    return -1 if col == -1 else 0


cdef inline int take_turn(const Call *call) noexcept nogil:
    """The entry's move as a cell, or a negative Status."""
    cdef Size size = Size(call.cols, call.rows, call.variant)
    cdef Turn turn
    cdef Position position
    cdef SearchRequest request
    cdef SearchResult result

    # 1. Start a game, or recover the one in privStorage.
    if not is_entry_size(size):
        return ERROR_BOARD_SIZE
    cdef int status = turn_open(&turn, GAME_CONNECT4, call)
    if status != STATUS_OK:
        return status
    if not recover_position(&position, size, &turn):
        return ERROR_DAMAGED_STORAGE

    # 2. Check the opponent's move.
    if not (turn.opp_move == PASS_CELL if turn.opens else position_try(&position, turn.opp_move)):
        return ILLEGAL_MOVE
    if turn.opp_move == PASS_CELL and position_is_over(&position):
        return PASS_CELL   # a host may go on asking, and these passes must not fill the record
    turn_accept(&turn, position_hash(&position))

    # 3. Search.
    if call.player == PLAYER_ENGINE:
        request = turn_request(&turn, plan_effort(&position, turn_allowance(&turn)), NULL)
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
    turn_save_position(&turn, SNAPSHOT_LAYOUT, &position, position_bytes(size))
    return result.move


cdef inline bint recover_position(Position *position, Size size, const Turn *turn) noexcept nogil:
    """From the snapshot if it is good, else by replaying the moves. False if they are illegal."""
    cdef int index
    if (turn_load_position(turn, SNAPSHOT_LAYOUT, position, position_bytes(size))
            and position_is_valid(position, size)):
        return True
    position_start(position, size)
    for index in range(turn.header.record.move_count):
        if not position_try(position, turn_past_move(turn, index)):
            return False
    return True


cdef inline bint is_entry_size(Size size) noexcept nogil:
    return (1 <= size.cols <= MAX_SIZE and 1 <= size.rows <= MAX_SIZE
            and 1 <= size.connect <= MAX_LENGTH)


cdef inline void choose_move(
    const Position *position, const SearchRequest *request, SearchResult *result
) noexcept nogil:
    """The engine. `best_move` starts here too."""
    cdef Solver solver
    cdef PrivStorage *storage
    if position_is_over(position):
        result_start(result, PASS_CELL)
    elif request.is_resnet:
        resnet_search(position, request, storage_tag(position) ^ request.weights_key, result)
    elif not 2 <= position.connect <= max(position.cols, position.rows):   # all moves win, or none
        report_score(result, random_move(position, request.random),
                     immediate_score(position.empties, True) if position.connect == 1 else 0)
    else:
        storage = open_storage(request, position, &solver.search.table)
        search(position, request, &storage.search_table[0], &solver, result)


cdef inline void solve(
    const Position *position, const SearchRequest *request, int threads, SearchResult *result
) noexcept nogil:
    """The exact score, of any board that fits a bitboard."""
    cdef const Progress *found = &request.budget.progress
    cdef Table table
    cdef int score
    result_start(result, -1)
    if position_is_over(position):
        score = 0 if position.winner == NOBODY else position.empties // 2 + 1
        report_score(result, -1, score if position.winner == position.turn else -score)
    elif fits_bitboard(position):
        workspace_adopt(request.storage, request.storage_size, storage_tag(position))
        open_storage(request, position, &table)
        solve_on_threads(position, &table, request.budget, request.effort, threads)
        result_start(result, found.move)
        result_set_value(result, found.lower * VALUE_ONE, SCALE_SCORE, found.lower == found.upper)


cdef inline PrivStorage *open_storage(
    const SearchRequest *request, const Position *position, Table *table
) noexcept nogil:
    """Behind the frame, it is as the last search on this size left it, or else all zero."""
    cdef PrivStorage *storage = <PrivStorage *>storage_open(
        request.storage, request.storage_size, storage_tag(position)
    )
    cdef Workspace tiers = storage_tail(storage, request.storage_size, storage.solver_table)
    canary_place(&storage.before_solver_table)
    table_start(table, tiers.start, tiers.size)
    return storage


cdef inline uint64_t storage_tag(const Position *position) noexcept nogil:
    return workspace_tag(
        GAME_CONNECT4, WORKSPACE_LAYOUT, position.connect, position.cols << 8 | position.rows
    )

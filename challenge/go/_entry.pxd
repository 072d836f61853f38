# The prototype.
#
# Superko needs every earlier position, which no snapshot could hold. So each call replays the
# recorded moves, and this file takes the place of _core/entry.pxi.

from libc.stdint cimport uint64_t

from challenge._core.cell cimport PASS_CELL, cell_from_move, cell_is_on_board
from challenge._core.status cimport (
    ERROR_BOARD_SIZE, ERROR_DAMAGED_STORAGE, ILLEGAL_MOVE, INTERRUPTED, STATUS_OK, Boolean,
)
from challenge._core.storage cimport GAME_GO, MAX_MOVES
from challenge._core.turn cimport (
    STRATEGY_ENGINE, STRATEGY_GREEDY, Call, Turn, turn_accept, turn_answer, turn_close,
    turn_microseconds_left, turn_open, turn_past_move, turn_record,
)
from challenge.go._baselines cimport simple_move
from challenge.go._plane cimport MAX_GO_SIZE, MAX_POINTS, MIN_GO_SIZE, NO_SPOT, spot_cell, spot_of
from challenge.go._rules cimport (
    CONTEST_HALF_KOMI, LEGAL, Game, Position, game_advance, game_is_over, game_judge, game_start,
    position_key,
)
from challenge.go._search cimport engine_move, plan_effort


cdef enum:
    # From this move on the entry only passes. None of the opponent's stones is captured after
    # that, so it runs out of points before the record runs out of room.
    LAST_STONE = MAX_MOVES - 2 * MAX_POINTS - 8


cdef inline bint game_try(Game *game, int cell) noexcept nogil:
    """Play any number as a move, if it is a legal one."""
    cdef Position after
    if cell != PASS_CELL and not cell_is_on_board(cell, game.grid.size):
        return False
    if game_judge(game, spot_of(&game.grid, cell), &after) != LEGAL:
        return False
    game_advance(game, spot_of(&game.grid, cell), &after)
    return True


cdef inline int choose_move(const Game *game, Turn *turn, const Call *call) noexcept nogil:
    if game.move_count >= LAST_STONE:
        return NO_SPOT
    if call.strategy != STRATEGY_ENGINE:
        return simple_move(game, call.strategy == STRATEGY_GREEDY, &turn.random)
    return engine_move(
        game, call.storage, call.storage_size,
        plan_effort(game, turn.header.settings.nodes, turn_microseconds_left(turn)),
        &turn.budget, &turn.random,
    )


cdef inline int answer_call(const Call *call) noexcept nogil:
    """The entry's move as a cell, or a negative Status."""
    cdef uint64_t past[MAX_MOVES]
    cdef Turn turn
    cdef Game game
    cdef bint opens = call.new_game and call.play_first
    cdef int status, theirs, mine, index
    if not MIN_GO_SIZE <= call.rows <= MAX_GO_SIZE:
        return ERROR_BOARD_SIZE
    status = turn_open(&turn, GAME_GO, call)
    if status != STATUS_OK:
        return status
    game_start(&game, <int>call.rows, CONTEST_HALF_KOMI, past)
    for index in range(turn.header.record.move_count):
        if not game_try(&game, turn_past_move(&turn, index)):
            return ERROR_DAMAGED_STORAGE

    theirs = cell_from_move(call.opp_row, call.opp_col, game.grid.size)
    if theirs == PASS_CELL and game_is_over(&game):
        # A host may go on asking, so these passes must not fill the record.
        return PASS_CELL
    if not (theirs == PASS_CELL if opens else game_try(&game, theirs)):
        return ILLEGAL_MOVE

    turn_accept(&turn, call, position_key(&game.position))
    mine = NO_SPOT if game_is_over(&game) else choose_move(&game, &turn, call)
    if turn.budget.interrupted:
        return INTERRUPTED
    if not opens:
        turn_record(&turn, theirs)
    if not game_is_over(&game):
        turn_record(&turn, spot_cell(&game.grid, mine))
    turn_close(&turn)
    return spot_cell(&game.grid, mine)


cdef inline Boolean go_entry(
    long boardSize, long oppRow, long oppCol, long *moveRow, long *moveCol,
    void *privStorage, long storageSize, Boolean newGame, Boolean playBlack,
) noexcept nogil:
    cdef Call call = Call(
        STRATEGY_ENGINE, boardSize, boardSize, 0, oppRow, oppCol, privStorage, storageSize, newGame,
        playBlack, NULL,
    )
    return turn_answer(answer_call(&call), moveRow, moveCol)

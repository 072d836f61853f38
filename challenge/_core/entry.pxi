# The body of a prototype: recover the game from privStorage, check the opponent's move, answer it.
#
# A game's _entry.pxd includes this once it has defined GAME_ID, SNAPSHOT_LAYOUT, is_entry_size and
# size_of, and has cimported its Position, the position_ functions and the three ways to choose a
# move. size_of gives a Call's size in the form that those functions take.

from challenge._core.cell cimport PASS_CELL, cell_from_move
from challenge._core.status cimport (
    ERROR_BOARD_SIZE, ERROR_DAMAGED_STORAGE, ILLEGAL_MOVE, INTERRUPTED, STATUS_OK,
)
from challenge._core.storage cimport GameId, snapshot_load, snapshot_store
from challenge._core.turn cimport (
    STRATEGY_GREEDY, STRATEGY_RANDOM, Call, Turn, turn_accept, turn_close, turn_microseconds_left,
    turn_open, turn_past_move, turn_record,
)


cdef inline bint recover_position(
    Position *position, const Turn *turn, const Call *call
) noexcept nogil:
    """From the snapshot if it is good, else by replaying the moves. False if they are illegal."""
    cdef int index
    if (turn.header.record.move_count
            and snapshot_load(turn.storage, turn.header.record.checksum + SNAPSHOT_LAYOUT,
                              position, position_bytes(size_of(call)))
            and position_is_sound(position, size_of(call))):
        return True
    position_start(position, size_of(call))
    for index in range(turn.header.record.move_count):
        if not position_try(position, turn_past_move(turn, index)):
            return False
    return True


cdef inline int choose_move(const Position *position, Turn *turn, const Call *call) noexcept nogil:
    if call.strategy == STRATEGY_RANDOM:
        return random_move(position, &turn.random)
    if call.strategy == STRATEGY_GREEDY:
        return greedy_move(position, &turn.random)
    return engine_move(
        position, call.storage, call.storage_size,
        plan_effort(position, turn.header.settings.nodes, turn_microseconds_left(turn)),
        &turn.budget, &turn.random,
    )


cdef inline int answer_call(const Call *call) noexcept nogil:
    """The entry's move as a cell, or a negative Status."""
    cdef Turn turn
    cdef Position position
    cdef bint opens = call.new_game and call.play_first
    cdef int status, theirs, mine
    if not is_entry_size(size_of(call)):
        return ERROR_BOARD_SIZE
    status = turn_open(&turn, <GameId>GAME_ID, call)
    if status != STATUS_OK:
        return status
    if not recover_position(&position, &turn, call):
        return ERROR_DAMAGED_STORAGE

    theirs = cell_from_move(call.opp_row, call.opp_col, <int>call.cols)
    if not (theirs == PASS_CELL if opens else position_try(&position, theirs)):
        return ILLEGAL_MOVE
    if theirs == PASS_CELL and position_is_over(&position):
        # A host may go on asking, so these passes must not fill the record.
        return PASS_CELL

    turn_accept(&turn, call, position_hash(&position))
    mine = choose_move(&position, &turn, call)
    if turn.budget.interrupted:
        return INTERRUPTED
    position_try(&position, mine)
    if not opens:
        turn_record(&turn, theirs)
    turn_record(&turn, mine)
    turn_close(&turn)
    snapshot_store(turn.storage, turn.header.record.checksum + SNAPSHOT_LAYOUT,
                   &position, position_bytes(size_of(call)))
    return mine

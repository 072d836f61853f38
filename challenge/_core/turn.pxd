# One call of a prototype, in the steps that every game shares:
#
#   turn_open     read and check the header; writes nothing
#   (the game)    recover the position and check the opponent's move; writes nothing
#   turn_accept   from here on the storage changes
#   (the game)    choose a move
#   turn_record   once for each of the two moves
#   turn_close    seal the record
#
# The header is written last, so a call that fails or is interrupted leaves the game as it was.

from libc.stdint cimport uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy, memset

from challenge._core.budget cimport Budget, Effort, Watch, budget_elapsed, budget_start
from challenge._core.canary cimport canaries_lift
from challenge._core.cell cimport PASS_CELL, cell_col, cell_row
from challenge._core.random cimport Random, random_seed
from challenge._core.status cimport (
    ERROR_DAMAGED_STORAGE, ERROR_NEWER_FORMAT, ERROR_OTHER_GAME, ERROR_SHORT_STORAGE, STATUS_OK,
    Boolean,
)
from challenge._core.storage cimport (
    MAX_MOVES, MEGABYTE, MOVES_OFFSET, STORAGE_FORMAT, STORAGE_MAGIC, GameId, Header, Record,
    Settings, checksum_of, frame_guard, workspace_forget,
)


cdef enum Strategy:
    STRATEGY_RANDOM
    STRATEGY_GREEDY
    STRATEGY_ENGINE


# A prototype's arguments, and who is to answer them.
cdef struct Call:
    Strategy strategy
    long rows, cols, variant   # as in Record
    long opp_row, opp_col
    void *storage
    long storage_size
    bint new_game
    bint play_first
    const Watch *watch      # NULL from C


cdef struct Turn:
    Header header
    uint8_t *storage
    size_t storage_size
    Budget budget
    Random random           # follows from the seed and the game so far


cdef inline uint64_t settings_checksum(const Settings *settings) noexcept nogil:
    return checksum_of(settings, (sizeof(Settings) - 8) // 2, 0)


cdef inline Settings settings_of(Effort effort, uint64_t seed) noexcept nogil:
    cdef Settings settings = Settings(
        STORAGE_MAGIC, STORAGE_FORMAT, effort.nodes, effort.microseconds, seed, 0
    )
    settings.checksum = settings_checksum(&settings)
    return settings


cdef inline int settings_status(const Settings *settings) noexcept nogil:
    if settings.magic != STORAGE_MAGIC:
        return ERROR_OTHER_GAME
    if settings.format > STORAGE_FORMAT:
        return ERROR_NEWER_FORMAT
    return STATUS_OK if settings.checksum == settings_checksum(settings) else ERROR_DAMAGED_STORAGE


cdef inline uint64_t record_checksum(const Record *record, const uint8_t *storage) noexcept nogil:
    cdef uint64_t fields = checksum_of(record, (sizeof(Record) - 8) // 2, 0)
    return checksum_of(storage + MOVES_OFFSET, record.move_count, fields)


cdef inline int turn_open(Turn *turn, GameId game, const Call *call) noexcept nogil:
    """Returns a Status. The game has checked the size already."""
    cdef Record *record = &turn.header.record
    cdef uint8_t side = not call.play_first
    cdef int status
    if call.storage == NULL or call.storage_size < MEGABYTE:
        return ERROR_SHORT_STORAGE
    turn.storage, turn.storage_size = <uint8_t *>call.storage, call.storage_size
    memcpy(&turn.header, turn.storage, sizeof(Header))
    status = settings_status(&turn.header.settings)
    if status == ERROR_OTHER_GAME and call.new_game:
        turn.header.settings = settings_of(Effort(0, 0), 0)
    elif status != STATUS_OK:
        return status

    if call.new_game:
        memset(record, 0, sizeof(Record))
        record.game, record.side = game, side
        record.rows, record.cols = <uint8_t>call.rows, <uint8_t>call.cols
        record.variant = <uint16_t>call.variant
    elif record.game == 0:
        return ERROR_OTHER_GAME
    elif (record.move_count > MAX_MOVES - 2
          or record.checksum != record_checksum(record, turn.storage)):
        return ERROR_DAMAGED_STORAGE
    elif (record.game != game or record.side != side or record.rows != call.rows
          or record.cols != call.cols or record.variant != call.variant):
        return ERROR_OTHER_GAME

    budget_start(&turn.budget, call.watch)
    if turn.header.settings.microseconds:
        budget_elapsed(&turn.budget)
    return STATUS_OK


cdef inline int turn_past_move(const Turn *turn, int index) noexcept nogil:
    """A recorded move. It is not to be trusted: replay it through the rules."""
    cdef uint16_t move = 0
    memcpy(&move, turn.storage + MOVES_OFFSET + 2 * index, 2)
    return move


cdef inline void turn_accept(Turn *turn, const Call *call, uint64_t position_hash) noexcept nogil:
    frame_guard(turn.storage)
    if call.new_game:
        # What an earlier game left must not steer this one.
        workspace_forget(turn.storage)
    random_seed(&turn.random, turn.header.settings.seed, position_hash)


cdef inline uint64_t turn_microseconds_left(const Turn *turn) noexcept nogil:
    """Of the game's allowance: at least 1 if there is one, else 0."""
    cdef uint64_t allowed = turn.header.settings.microseconds, spent = turn.header.record.spent
    if not allowed:
        return 0
    return allowed - spent if spent < allowed else 1


cdef inline void turn_record(Turn *turn, int cell) noexcept nogil:
    cdef uint16_t move = <uint16_t>cell
    memcpy(turn.storage + MOVES_OFFSET + 2 * turn.header.record.move_count, &move, 2)
    turn.header.record.move_count += 1


cdef inline void turn_close(Turn *turn) noexcept nogil:
    cdef Record *record = &turn.header.record
    if turn.header.settings.microseconds:
        record.spent += budget_elapsed(&turn.budget)
    record.checksum = record_checksum(record, turn.storage)
    memcpy(turn.storage, &turn.header, sizeof(Header))
    if turn.budget.watch == NULL:   # a caller in C, which has no Lease to do this
        canaries_lift(turn.storage, turn.storage_size)


cdef inline Boolean turn_answer(int result, long *row, long *col) noexcept nogil:
    """Put a cell, or a negative Status, into the form of a prototype's answer."""
    if result < 0:
        row[0] = col[0] = result
    elif result == PASS_CELL:
        row[0] = col[0] = -1
    else:
        row[0], col[0] = cell_row(result), cell_col(result)
    return result >= 0

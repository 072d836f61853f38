# The prototype. _core/entry.pxi holds the steps, which all games share.
#
# They deal in cells, so a column goes through them as the cell of row 0, and -1 as a pass.

from challenge._core.cell cimport MAX_SIZE
from challenge._core.status cimport Boolean
from challenge._core.storage cimport GAME_CONNECT4
from challenge._core.turn cimport STRATEGY_ENGINE, Call, turn_answer
from challenge.connect4._baselines cimport greedy_move, random_move
from challenge.connect4._plan cimport plan_effort
from challenge.connect4._rules cimport (
    MAX_LENGTH, Position, Size, position_bytes, position_hash, position_is_over, position_is_sound,
    position_start, position_try,
)
from challenge.connect4._search cimport engine_move


cdef enum:
    GAME_ID = GAME_CONNECT4
    SNAPSHOT_LAYOUT = 1   # raise it when Position changes


cdef inline Size size_of(const Call *call) noexcept nogil:
    return Size(call.cols, call.rows, call.variant)


cdef inline bint is_entry_size(Size size) noexcept nogil:
    return (1 <= size.cols <= MAX_SIZE and 1 <= size.rows <= MAX_SIZE
            and 1 <= size.connect <= MAX_LENGTH)


cdef inline long row_of_move(long col) noexcept nogil:
    return -1 if col == -1 else 0


include "../_core/entry.pxi"


cdef inline Boolean connect4_entry(
    long numCols, long numRows, long numToWin, long oppCol, long *moveCol,
    void *privStorage, long storageSize, Boolean newGame, Boolean playFirst,
) noexcept nogil:
    cdef Call call = Call(
        STRATEGY_ENGINE, numRows, numCols, numToWin, row_of_move(oppCol), oppCol, privStorage,
        storageSize, newGame, playFirst, NULL,
    )
    cdef long row = 0
    return turn_answer(answer_call(&call), &row, moveCol)

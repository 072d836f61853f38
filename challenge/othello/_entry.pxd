# The 1997 prototype. _core/entry.pxi holds the steps, which all games share.

from challenge._core.cell cimport MAX_SIZE
from challenge._core.status cimport Boolean
from challenge._core.storage cimport GAME_OTHELLO
from challenge._core.turn cimport STRATEGY_ENGINE, Call, turn_answer
from challenge.othello._baselines cimport greedy_move, random_move
from challenge.othello._plan cimport plan_effort
from challenge.othello._rules cimport (
    Position, position_bytes, position_hash, position_is_over, position_is_sound, position_start,
    position_try,
)
from challenge.othello._search cimport engine_move


cdef enum:
    GAME_ID = GAME_OTHELLO
    SNAPSHOT_LAYOUT = 1   # raise it when Position changes


cdef inline bint is_entry_size(long size) noexcept nogil:
    return 8 <= size <= MAX_SIZE and size % 2 == 0


include "../_core/square_entry.pxi"


cdef inline Boolean othello_entry(
    long boardSize, long oppRow, long oppCol, long *moveRow, long *moveCol,
    void *privStorage, long storageSize, Boolean newGame, Boolean playBlack,
) noexcept nogil:
    cdef Call call = Call(
        STRATEGY_ENGINE, boardSize, boardSize, 0, oppRow, oppCol, privStorage, storageSize, newGame,
        playBlack, NULL,
    )
    return turn_answer(answer_call(&call), moveRow, moveCol)

"""A first Othello entry: it keeps the board, and plays its first legal move."""

from challenge.prototypes cimport Boolean


cdef enum:
    EMPTY, BLACK, WHITE


cdef struct State:
    char at[66][66]   # counted from 1, so that every run ends at an empty border


cdef bint play(State *state, long row, long col, char side) noexcept nogil:
    """Put a disc there and turn what it encloses. False, with no change, if that is nothing."""
    cdef long down, right, steps, step
    if state.at[row][col] != EMPTY:
        return False
    for down in range(-1, 2):
        for right in range(-1, 2):
            steps = 1
            while state.at[row + steps * down][col + steps * right] == BLACK + WHITE - side:
                steps += 1
            if steps > 1 and state.at[row + steps * down][col + steps * right] == side:
                for step in range(steps):
                    state.at[row + step * down][col + step * right] = side
    return state.at[row][col] == side


cdef Boolean Othello(long boardSize, long oppRow, long oppCol, long *moveRow, long *moveCol,
                     void *privStorage, long storageSize, Boolean newGame,
                     Boolean playBlack) noexcept nogil:
    cdef State *state = <State *>privStorage   # all zero on the first call, and kept between calls
    cdef long half = boardSize // 2, row, col

    if newGame:
        state.at[half][half] = state.at[half + 1][half + 1] = WHITE
        state.at[half][half + 1] = state.at[half + 1][half] = BLACK
    if oppRow >= 0 and not play(state, oppRow + 1, oppCol + 1, WHITE if playBlack else BLACK):
        return False
    for row in range(boardSize):
        for col in range(boardSize):
            if play(state, row + 1, col + 1, BLACK if playBlack else WHITE):
                moveRow[0], moveCol[0] = row, col
                return True
    moveRow[0] = moveCol[0] = -1
    return True

"""A first Hex entry: it builds a straight line down the middle, as best it can."""

from challenge.prototypes cimport Boolean


cdef struct State:
    Boolean taken[64][64]


cdef Boolean Hex(long boardSize, long oppRow, long oppCol, long *moveRow, long *moveCol,
                 void *privStorage, Boolean newGame, Boolean playFirst) noexcept nogil:
    cdef State *state = <State *>privStorage   # all zero on the first call, and kept between calls
    cdef long nearest = boardSize, row, col, distance

    if oppRow >= 0:
        if state.taken[oppRow][oppCol]:
            return False
        state.taken[oppRow][oppCol] = True
    for row in range(boardSize):
        for col in range(boardSize):
            distance = abs((col if playFirst else row) - boardSize // 2)
            if not state.taken[row][col] and distance < nearest:
                nearest = distance
                moveRow[0], moveCol[0] = row, col
    state.taken[moveRow[0]][moveCol[0]] = True
    return True

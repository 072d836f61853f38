"""A first Go entry. It needs no rules: a point that has never had a stone repeats no position,
and another such point beside it is a liberty. When none is left, it passes."""

from challenge.prototypes cimport Boolean


cdef Boolean Go(long boardSize, long oppRow, long oppCol, long *moveRow, long *moveCol,
                void *privStorage, long storageSize, Boolean newGame,
                Boolean playBlack) noexcept nogil:
    cdef Boolean *used = <Boolean *>privStorage   # all zero on the first call
    cdef long row, col

    if oppRow >= 0:
        used[oppRow * 19 + oppCol] = True
    for row in range(boardSize):
        for col in range(1, boardSize):
            if not used[row * 19 + col] and not used[row * 19 + col - 1]:
                used[row * 19 + col] = True
                moveRow[0], moveCol[0] = row, col
                return True
    moveRow[0] = moveCol[0] = -1
    return True

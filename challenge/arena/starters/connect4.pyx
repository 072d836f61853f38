"""A first Connect Four entry: it drops its disc as near the middle as there is room."""

from challenge.prototypes cimport Boolean


cdef Boolean ConnectFour(long numCols, long numRows, long numToWin, long oppCol, long *moveCol,
                         void *privStorage, long storageSize, Boolean newGame,
                         Boolean playFirst) noexcept nogil:
    cdef unsigned char *height = <unsigned char *>privStorage   # all zero on the first call
    cdef long nearest = numCols, col

    if oppCol >= 0:
        height[oppCol] += 1
    for col in range(numCols):
        if height[col] < numRows and abs(col - numCols // 2) < nearest:
            nearest = abs(col - numCols // 2)
            moveCol[0] = col
    height[moveCol[0]] += 1
    return True

"""The contest prototypes as C functions. Each hands on to the build chosen at import."""

from cpython.pycapsule cimport PyCapsule_GetPointer

from challenge.othello._kernel import kernel as _othello

ctypedef Boolean (*OthelloEntry)(
    long, long, long, long *, long *, void *, long, Boolean, Boolean
) noexcept nogil

cdef OthelloEntry othello_entry = <OthelloEntry>PyCapsule_GetPointer(_othello.PROTOTYPE, "Othello")


cdef Boolean Othello(long boardSize, long oppRow, long oppCol, long *moveRow, long *moveCol,
                     void *privStorage, long storageSize, Boolean newGame,
                     Boolean playBlack) noexcept nogil:
    return othello_entry(boardSize, oppRow, oppCol, moveRow, moveCol,
                         privStorage, storageSize, newGame, playBlack)

"""The contest prototypes as C functions. Each hands on to the build chosen at import."""

from cpython.pycapsule cimport PyCapsule_GetPointer

from challenge.connect4._kernel import kernel as _connect4
from challenge.go._kernel import kernel as _go
from challenge.hex._kernel import kernel as _hex
from challenge.othello._kernel import kernel as _othello

ctypedef Boolean (*OthelloEntry)(
    long, long, long, long *, long *, void *, long, Boolean, Boolean
) noexcept nogil
ctypedef Boolean (*HexEntry)(
    long, long, long, long *, long *, void *, Boolean, Boolean
) noexcept nogil
ctypedef Boolean (*ConnectFourEntry)(
    long, long, long, long, long *, void *, long, Boolean, Boolean
) noexcept nogil

cdef OthelloEntry othello_entry = <OthelloEntry>PyCapsule_GetPointer(_othello.PROTOTYPE, "Othello")
cdef HexEntry hex_entry = <HexEntry>PyCapsule_GetPointer(_hex.PROTOTYPE, "Hex")
cdef OthelloEntry go_entry = <OthelloEntry>PyCapsule_GetPointer(_go.PROTOTYPE, "Go")
cdef ConnectFourEntry connect4_entry = <ConnectFourEntry>PyCapsule_GetPointer(
    _connect4.PROTOTYPE, "ConnectFour"
)


cdef Boolean Othello(long boardSize, long oppRow, long oppCol, long *moveRow, long *moveCol,
                     void *privStorage, long storageSize, Boolean newGame,
                     Boolean playBlack) noexcept nogil:
    return othello_entry(boardSize, oppRow, oppCol, moveRow, moveCol,
                         privStorage, storageSize, newGame, playBlack)


cdef Boolean Hex(long boardSize, long oppRow, long oppCol, long *moveRow, long *moveCol,
                 void *privStorage, Boolean newGame, Boolean playFirst) noexcept nogil:
    return hex_entry(boardSize, oppRow, oppCol, moveRow, moveCol, privStorage, newGame, playFirst)


cdef Boolean Go(long boardSize, long oppRow, long oppCol, long *moveRow, long *moveCol,
                void *privStorage, long storageSize, Boolean newGame,
                Boolean playBlack) noexcept nogil:
    return go_entry(boardSize, oppRow, oppCol, moveRow, moveCol,
                    privStorage, storageSize, newGame, playBlack)


cdef Boolean ConnectFour(long numCols, long numRows, long numToWin, long oppCol, long *moveCol,
                         void *privStorage, long storageSize, Boolean newGame,
                         Boolean playFirst) noexcept nogil:
    return connect4_entry(numCols, numRows, numToWin, oppCol, moveCol,
                          privStorage, storageSize, newGame, playFirst)

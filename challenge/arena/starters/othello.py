"""A first Othello entry: it plays its first legal move, and leaves the rules to a Board."""

from challenge.othello import Board

board = Board()


def Othello(
    boardSize: int,
    oppRow: int,
    oppCol: int,
    privStorage: bytearray,
    storageSize: int,
    newGame: bool,
    playBlack: bool,
) -> tuple[bool, int, int]:
    global board
    if newGame:
        board = Board(boardSize)
    if not (newGame and playBlack):
        board.push((oppRow, oppCol))
    moveRow, moveCol = board.legal_moves()[0]  # (-1, -1) if it must pass
    board.push((moveRow, moveCol))
    return True, moveRow, moveCol

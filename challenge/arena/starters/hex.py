"""A first Hex entry: it builds a straight line down the middle, as best it can."""


def Hex(
    boardSize: int, oppRow: int, oppCol: int, privStorage: bytearray, newGame: bool, playFirst: bool
) -> tuple[bool, int, int]:
    taken = privStorage  # all zero on the first call, and kept between calls

    if oppRow >= 0:
        if taken[oppRow * 64 + oppCol]:
            return False, -1, -1
        taken[oppRow * 64 + oppCol] = True
    _, moveRow, moveCol = min(
        (abs((col if playFirst else row) - boardSize // 2), row, col)
        for row in range(boardSize)
        for col in range(boardSize)
        if not taken[row * 64 + col]
    )
    taken[moveRow * 64 + moveCol] = True
    return True, moveRow, moveCol

"""A first Go entry. It needs no rules: a point that has never had a stone repeats no position,
and another such point beside it is a liberty. When none is left, it passes."""


def Go(
    boardSize: int,
    oppRow: int,
    oppCol: int,
    privStorage: bytearray,
    storageSize: int,
    newGame: bool,
    playBlack: bool,
) -> tuple[bool, int, int]:
    used = privStorage  # all zero on the first call, and kept between calls

    if oppRow >= 0:
        used[oppRow * 19 + oppCol] = True
    for row in range(boardSize):
        for col in range(1, boardSize):
            if not used[row * 19 + col] and not used[row * 19 + col - 1]:
                used[row * 19 + col] = True
                return True, row, col
    return True, -1, -1

"""A first Connect Four entry: it drops its disc as near the middle as there is room."""


def ConnectFour(
    numCols: int,
    numRows: int,
    numToWin: int,
    oppCol: int,
    privStorage: bytearray,
    storageSize: int,
    newGame: bool,
    playFirst: bool,
) -> tuple[bool, int]:
    height = privStorage  # all zero on the first call, and kept between calls

    if oppCol >= 0:
        height[oppCol] += 1
    _, moveCol = min(
        (abs(col - numCols // 2), col) for col in range(numCols) if height[col] < numRows
    )
    height[moveCol] += 1
    return True, moveCol

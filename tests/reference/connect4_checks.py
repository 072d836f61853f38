"""The article's four win checks on a list of rows. Each returns (winner, reads)."""

from tests.reference.connect4 import DIRECTIONS


def grid_of(board):
    return [[board[row, col] for col in range(board.cols)] for row in range(board.rows)]


def ray(grid, row, col, down, across):
    while 0 <= row < len(grid) and 0 <= col < len(grid[0]):
        yield grid[row][col]
        row, col = row + down, col + across


def fits(grid, row, col, down, across, steps):
    return 0 <= row + steps * down < len(grid) and 0 <= col + steps * across < len(grid[0])


def starts(grid, directions):
    for row in range(len(grid)):
        for col in range(len(grid[0])):
            for down, across in directions:
                yield row, col, down, across


def read_windows(grid, n, windows):
    reads = 0
    for start in windows:
        cells = [side for _, side in zip(range(n), ray(grid, *start), strict=False)]
        reads += len(cells)
        if cells[0] is not None and cells.count(cells[0]) == n:
            return cells[0], reads
    return None, reads


def check_every_cell(grid, n, last):
    both_ways = DIRECTIONS + [(-down, -across) for down, across in DIRECTIONS]
    return read_windows(grid, n, starts(grid, both_ways))


def check_windows(grid, n, last):
    return read_windows(grid, n, (s for s in starts(grid, DIRECTIONS) if fits(grid, *s, n - 1)))


def check_lines(grid, n, last):
    reads = 0
    for start in starts(grid, DIRECTIONS):
        if fits(grid, *start, n - 1) and not fits(grid, *start, -1):
            previous, length = None, 0
            for side in ray(grid, *start):
                reads += 1
                previous, length = side, length + 1 if side == previous else 1
                if length == n and side is not None:
                    return side, reads
    return None, reads


def check_last_disc(grid, n, last):
    row, col = last
    reads = 1
    for down, across in DIRECTIONS:
        length = 1
        for sign in (-1, 1):
            for side in ray(
                grid, row + sign * down, col + sign * across, sign * down, sign * across
            ):
                reads += 1
                if side != grid[row][col]:
                    break
                length += 1
        if length >= n:
            return grid[row][col], reads
    return None, reads

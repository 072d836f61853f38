# The five win checks, as Python calls them. Each returns (winner, reads).

from challenge._core.budget cimport budget_spend
from challenge.connect4._checks cimport (
    scan_every_cell, scan_last_disc, scan_lines, scan_planes, scan_windows,
)

ctypedef int (*Scan)(const Position *position, int col, uint64_t *reads) noexcept nogil

cdef enum:
    QUICK_SCAN = 10000   # cells times n: so little work that the GIL is best kept


cdef tuple scan_board(Rules board, Scan scan):
    cdef const Position *position = board.position
    cdef int winner = NOBODY, col = 0
    cdef uint64_t reads = 0
    cdef Watcher watcher
    cdef Budget budget
    if position.cols * position.rows * position.connect <= QUICK_SCAN:
        while col < position.cols and winner == NOBODY:
            winner, col = scan(position, col, &reads), col + 1
        return SIDES[winner], reads
    board, watcher = board.frozen(), Watcher()
    position = board.position
    budget_start(&budget, &watcher.watch)
    with nogil:
        while col < position.cols and winner == NOBODY and not budget_spend(&budget, position.rows):
            winner, col = scan(position, col, &reads), col + 1
    watcher.reraise()
    return SIDES[winner], reads


def check_every_cell(Rules board not None):
    return scan_board(board, scan_every_cell)


def check_windows(Rules board not None):
    return scan_board(board, scan_windows)


def check_lines(Rules board not None):
    return scan_board(board, scan_lines)


def check_last_disc(Rules board not None):
    cdef uint64_t reads = 0
    cdef int winner = board.position.winner
    if board.played:
        winner = scan_last_disc(board.position, board.last_move(), &reads)
    return SIDES[winner], reads


def check_bitboard(Rules board not None):
    cdef uint64_t reads = 0
    cdef int winner = scan_planes(board.position, &reads)
    return SIDES[winner], reads

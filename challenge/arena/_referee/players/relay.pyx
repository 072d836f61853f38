"""The fast path of a game between two hosts: a loop that relays moves without Python.

It passes on only plain moves: a legal one, in time, in one piece, with nothing printed. At anything
else it stops, and hosted.py, which describes the protocol, takes up the call where it is.
"""

cimport cython
from libc.stdio cimport snprintf
from libc.stdlib cimport strtoll
from libc.string cimport strncmp
from posix.unistd cimport read, write

from time import monotonic

from challenge._core.types import IllegalMoveError


cdef extern from "<poll.h>" nogil:
    struct pollfd:
        int fd
        short events, revents
    int poll(pollfd *pipes, unsigned long count, int milliseconds)
    enum: POLLIN

cdef enum:
    LINE_BYTES = 512
    INSIDE = 0   # the numbers of a reply
    OUTSIDE = 1
    LEGAL = 2
    MOVE = 3


@cython.final
cdef class Channel:
    """One host's pipes, and the state of its call."""

    cdef int requests, replies, printed, move_length
    cdef bytes request_format
    cdef double limit
    cdef public long long inside, outside   # nanoseconds, as in its last reply
    cdef public bytes received   # of the reply to an unfinished call; None if there is no such call

    def __init__(self, pipes, bytes request_format, int move_length, double time_limit):
        if not (request_format.count(b"%") == request_format.count(b"%d") == move_length + 1 <= 3):
            raise ValueError("a request has a %d for each number of a move, and for newGame")
        self.requests, self.replies, self.printed = pipes
        self.request_format, self.move_length = request_format, move_length
        self.limit = time_limit * 1e9

    cdef ssize_t call(self, char *line, int length, int milliseconds) noexcept nogil:
        """Send the line and put the reply there. Its length so far, or -1 if nothing was sent."""
        cdef pollfd pipes[2]
        if write(self.requests, line, length) != length:
            return -1
        pipes[0], pipes[1] = pollfd(self.replies, POLLIN, 0), pollfd(self.printed, POLLIN, 0)
        if poll(pipes, 2, milliseconds) != 1 or pipes[0].revents != POLLIN:
            return 0
        return max(0, read(self.replies, line, LINE_BYTES - 1))


def relay(board, list moves, Channel first not None, Channel second not None, double deadline):
    """Push and append moves that follow a move, until the game ends or `monotonic` is past."""
    cdef char line[LINE_BYTES]
    cdef long long numbers[MOVE + 2]
    cdef int row, col, new_game, length, milliseconds
    cdef ssize_t received
    cdef Channel mover
    cdef object move
    push, is_over = board.push, board.is_over
    while moves and not is_over():
        mover = second if len(moves) % 2 else first
        milliseconds = <int>min(1000 * (deadline - <double>monotonic()), 1000)
        if milliseconds <= 0 or mover.request_format is None:
            return
        last, new_game = moves[len(moves) - 1], len(moves) < 2
        if mover.move_length == 2:
            row, col = last
            length = snprintf(line, LINE_BYTES, mover.request_format, row, col, new_game)
        else:
            length = snprintf(line, LINE_BYTES, mover.request_format, <int>last, new_game)
        with nogil:
            received = mover.call(line, min(length, LINE_BYTES), milliseconds)
        if received < 0:
            return
        mover.received = line[:received]
        line[received] = 0
        if not (parse(line, numbers, MOVE + mover.move_length) == received
                and numbers[LEGAL] and numbers[INSIDE] <= mover.limit):
            return
        move = numbers[MOVE]
        if mover.move_length == 2:
            move = move, numbers[MOVE + 1]
        try:
            push(move)
        except IllegalMoveError:
            return
        moves.append(move)
        mover.inside, mover.outside, mover.received = numbers[INSIDE], numbers[OUTSIDE], None


cdef ssize_t parse(char *line, long long *numbers, int count) noexcept nogil:
    """The length of a line of "move" and so many numbers, or -1."""
    cdef char *start
    cdef char *end = line + 4
    cdef int index
    if strncmp(line, b"move ", 5):
        return -1
    for index in range(count):
        start = end
        numbers[index] = strtoll(start, &end, 10)
        if end == start:
            return -1
    return end + 1 - line if end[0] == c"\n" else -1

# The compiled half of challenge.connect4.Board.

from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from challenge._core.boundary cimport Watcher, clamped, count_from, seed_from
from challenge._core.budget cimport Budget, budget_start
from challenge._core.history cimport History
from challenge._core.random cimport Random, random_seed
from challenge.connect4._checks cimport plane_has_line
from challenge.connect4._perft cimport MAX_PERFT_DEPTH, position_perft
from challenge.connect4._playouts cimport position_playouts
from challenge.connect4._rules cimport (
    MAX_LENGTH, NOBODY, Position, Size, position_bytes, position_drop, position_heights,
    position_is_open, position_is_over, position_play, position_side_at, position_size,
    position_start, position_undo,
)

from challenge._core.types import IllegalMoveError, Side

cdef tuple SIDES = (*Side, None)
cdef tuple COLUMNS = tuple(range(MAX_LENGTH))


cdef long length_from(object number, str name) except -1:
    cdef long length = clamped(number)
    if not 1 <= length <= MAX_LENGTH:
        raise ValueError(f"{name} must be from 1 to {MAX_LENGTH}, not {number}")
    return length


cdef class Rules(History):
    cdef Position *position     # `small`, or a block of its own for a larger board
    cdef Position small

    def __cinit__(self):
        self.position = &self.small
        position_start(self.position, Size(7, 6, 4))

    def __init__(self, cols=7, rows=6, connect=4):
        cdef Size size = Size(
            length_from(cols, "cols"), length_from(rows, "rows"), length_from(connect, "connect")
        )
        cdef list played = []
        self.make_room(size)
        position_start(self.position, size)
        self.played = played

    def __dealloc__(self):
        if self.position != &self.small:
            PyMem_Free(self.position)

    cdef int make_room(self, Size size) except -1:
        cdef Position *room = &self.small
        if position_bytes(size) > sizeof(Position):
            room = <Position *>PyMem_Malloc(position_bytes(size))
            if room == NULL:
                raise MemoryError
        if self.position != &self.small:
            PyMem_Free(self.position)
        self.position = room
        return 0

    cdef int take_position(self, Rules other) except -1:
        cdef Size size = position_size(other.position)
        self.make_room(size)
        memcpy(self.position, other.position, position_bytes(size))
        return 0

    cdef Rules frozen(self):
        """The position alone, out of reach of other threads while the GIL is released."""
        cdef Rules board = Rules.__new__(Rules)
        board.take_position(self)
        return board

    cdef (int, int) place_of(self, object cell) except *:
        """The column and the level of a (row, col)."""
        cdef long row, col
        try:
            first, second = cell
            row, col = clamped(first), clamped(second)
        except (TypeError, ValueError):
            raise TypeError(f"expected a (row, col) pair of integers, not {cell!r}") from None
        if not (0 <= row < self.position.rows and 0 <= col < self.position.cols):
            raise IndexError(f"{cell} is off the {self.position.cols}x{self.position.rows} board")
        return <int>col, <int>(self.position.rows - 1 - row)

    def _set_up(self, first, second, turn):
        cdef Rules board = Rules(*self.size)
        cdef Position *position = board.position
        cdef uint64_t reads = 0
        cdef int col, level, side
        position.turn = Side(turn)
        discs = [(board.place_of(cell), 0) for cell in first]
        discs += [(board.place_of(cell), 1) for cell in second]
        for (col, level), side in sorted(discs):
            if level != position_heights(position)[col]:
                fault = "is given twice" if level < position_heights(position)[col] else "floats"
                raise ValueError(f"the disc at {(position.rows - 1 - level, col)} {fault}")
            position_drop(position, side, col)
        for side in range(2):
            if plane_has_line(position, side, &reads):
                if position.winner != NOBODY:
                    raise ValueError("both sides have a line")
                position.winner = side
        self.take_position(board)
        self.played = board.played

    @property
    def size(self):
        """(cols, rows, connect)."""
        return self.position.cols, self.position.rows, self.position.connect

    @property
    def cols(self):
        return self.position.cols

    @property
    def rows(self):
        return self.position.rows

    @property
    def connect(self):
        """How many in a row win."""
        return self.position.connect

    @property
    def turn(self):
        """The side to move."""
        return SIDES[self.position.turn]

    def __getitem__(self, cell):
        cdef int col, level
        col, level = self.place_of(cell)
        return SIDES[position_side_at(self.position, col, level)]

    def height(self, col):
        """How many discs a column holds."""
        cdef long index = clamped(col)
        if not 0 <= index < self.position.cols:
            raise IndexError(f"there is no column {col}")
        return position_heights(self.position)[index]

    def _last_cell(self):
        if not self.played:
            return None
        return self.position.rows - self.height(self.last_move()), self.last_move()

    cdef object last_move(self):
        return self.played[len(self.played) - 1]

    def cells(self, side):
        """Where this side's discs are, in reading order."""
        cdef int owner = Side(side), top = 0, level, col
        cdef Rules board = self.frozen()
        cdef const Position *position = board.position
        for col in range(position.cols):
            top = max(top, position_heights(position)[col])
        return [
            (position.rows - 1 - level, col)
            for level in range(top - 1, -1, -1)
            for col in range(position.cols)
            if position_side_at(position, col, level) == owner
        ]

    def legal_moves(self):
        """The open columns from the left; [] when the game is over."""
        cdef list moves = []
        cdef int col
        if self.position.winner == NOBODY:
            for col in range(self.position.cols):
                if position_is_open(self.position, col):
                    moves.append(COLUMNS[col])
        return moves

    def push(self, move):
        """Drop a disc in a column, or raise IllegalMoveError and change nothing."""
        cdef long col
        try:
            col = clamped(move)
        except TypeError:
            raise TypeError(f"expected a column, as an integer from 0, not {move!r}") from None
        if position_is_over(self.position):
            reason = "the game is over"
        elif not 0 <= col < self.position.cols:
            reason = "it is off the board"
        elif not position_is_open(self.position, col):
            reason = "the column is full"
        else:
            self.played.append(COLUMNS[col])
            position_play(self.position, col)
            return
        raise IllegalMoveError(f"{move} is illegal: {reason}")

    def pop(self):
        """Take back the last move, and return it."""
        if not self.played:
            raise IndexError("there is no move to take back")
        move = self.played.pop()
        position_undo(self.position, move)
        return move

    def copy(self):
        """An independent board with the same position and moves."""
        cdef Rules board = Rules.__new__(type(self))
        board.played = self.played.copy()
        board.take_position(self)
        return board

    def is_over(self):
        return position_is_over(self.position)

    def winner(self):
        """The side that has a line, or None."""
        return SIDES[self.position.winner]

    def perft(self, depth):
        """The number of sequences of exactly `depth` moves from here."""
        cdef uint64_t plies = count_from(depth, "depth"), total
        cdef Rules board = self.frozen()
        cdef Watcher watcher = Watcher()
        cdef Budget budget
        if plies == 0:
            return 1
        if plies > <uint64_t>board.position.empties or position_is_over(board.position):
            return 0
        if plies > MAX_PERFT_DEPTH:
            raise ValueError(f"depth must be at most {MAX_PERFT_DEPTH}, not {depth}")
        budget_start(&budget, &watcher.watch)
        with nogil:
            total = position_perft(board.position, <int>plies, &budget)
        watcher.reraise()
        return total

    def playouts(self, count, *, seed=0):
        """Play random games from here: (the first side's wins, the second's, draws)."""
        cdef uint64_t games = count_from(count, "count")
        cdef uint64_t[3] results = [0, 0, 0]
        cdef Random random
        random_seed(&random, seed_from(seed), 0)
        cdef Rules start = self.frozen(), scratch = start.frozen()
        cdef Watcher watcher = Watcher()
        cdef Budget budget
        budget_start(&budget, &watcher.watch)
        if position_is_over(start.position):
            results[start.position.winner] = games
        else:
            with nogil:
                position_playouts(
                    start.position, scratch.position, games, results, &random, &budget
                )
        watcher.reraise()
        return results[0], results[1], results[2]

# The compiled half of challenge.hex.Board.

from libc.stdint cimport uint64_t

from challenge._core.boundary cimport Watcher, clamped, count_from, seed_from
from challenge._core.budget cimport Budget, budget_start
from challenge._core.cell cimport MAX_SIZE, PASS_CELL, cell_is_on_board
from challenge._core.history cimport History
from challenge._core.random cimport Random, random_seed
from challenge.hex._perft cimport MAX_PERFT_DEPTH, position_perft
from challenge.hex._playouts cimport playouts_scratch_bytes, position_playouts
from challenge.hex._rules cimport (
    NOBODY, Position, position_empties, position_free, position_has_won, position_play,
    position_side_at, position_start, position_toggle, position_undo, position_winner,
)

from challenge._core.types import IllegalMoveError, Side

cdef tuple SIDES = (*Side, None)


cdef inline object side_of(int side):
    return SIDES[2 if side == NOBODY else side]


cdef class Rules(History):
    cdef Position position
    cdef int connected   # the side that has won, or NOBODY

    def __cinit__(self):
        position_start(&self.position, 11)
        self.connected = NOBODY

    def __init__(self, size=11):
        cdef long length = clamped(size)
        if not 2 <= length <= MAX_SIZE:
            raise ValueError(f"a Hex board's size must be from 2 to 64, not {size}")
        position_start(&self.position, length)
        self.played, self.connected = [], NOBODY

    def _set_up(self, first, second, turn):
        cdef Position position
        cdef int side, cell
        position_start(&position, self.position.size)
        position.turn = Side(turn)
        for side, cells in enumerate((first, second)):
            for place in cells:
                cell = self.cell_on_board(place, position.size)
                if position_side_at(&position, cell) != NOBODY:
                    raise ValueError(f"{place} is given twice")
                position_toggle(&position, side, cell)
        self.position = position
        self.played, self.connected = [], position_winner(&position)

    @property
    def size(self):
        return self.position.size

    @property
    def turn(self):
        """The side to move."""
        return side_of(self.position.turn)

    def __getitem__(self, cell):
        cdef int index = self.cell_on_board(cell, self.position.size)
        return side_of(position_side_at(&self.position, index))

    def cells(self, side):
        """Where this side's stones are, in reading order."""
        cdef uint64_t rows[MAX_SIZE]
        cdef int owner = Side(side), row
        for row in range(self.position.size):
            rows[row] = self.position.stones[row][owner]
        return self.cells_in(rows, self.position.size)

    def legal_moves(self):
        """The empty cells in reading order; [] when the game is over."""
        cdef uint64_t rows[MAX_SIZE]
        cdef int row
        if self.connected != NOBODY:
            return []
        for row in range(self.position.size):
            rows[row] = position_free(&self.position, row)
        return self.cells_in(rows, self.position.size)

    def push(self, move):
        """Play a move, or raise IllegalMoveError and change nothing."""
        cdef int cell = self.cell_of(move, self.position.size), mover = self.position.turn
        if self.connected != NOBODY:
            reason = "the game is over"
        elif cell == PASS_CELL:
            reason = "Hex has no pass"
        elif not cell_is_on_board(cell, self.position.size):
            reason = "it is off the board"
        elif position_side_at(&self.position, cell) != NOBODY:
            reason = "the cell is taken"
        else:
            self.played.append(self.move_of[cell])
            position_play(&self.position, cell)
            if position_has_won(&self.position, mover):
                self.connected = mover
            return
        raise IllegalMoveError(f"{move} is illegal: {reason}")

    def pop(self):
        """Take back the last move, and return it."""
        cdef int cell = self.take_back(self.position.size)
        position_undo(&self.position, cell)
        self.connected = NOBODY
        return self.move_of[cell]

    def copy(self):
        """An independent board with the same position and moves."""
        cdef Rules board = Rules.__new__(type(self))
        board.position, board.connected = self.position, self.connected
        board.played = self.played.copy()
        return board

    def is_over(self):
        return self.connected != NOBODY

    def winner(self):
        """The side whose stones join its edges, or None."""
        return side_of(self.connected)

    def perft(self, depth):
        """The number of sequences of exactly `depth` moves from here."""
        cdef uint64_t plies = count_from(depth, "depth"), total
        cdef Position position = self.position
        cdef int empties = position_empties(&position)
        cdef Watcher watcher = Watcher()
        cdef Budget budget
        if plies == 0:
            return 1
        if plies > <uint64_t>empties or self.connected != NOBODY:
            return 0
        if plies > MAX_PERFT_DEPTH:
            raise ValueError(f"depth must be at most {MAX_PERFT_DEPTH}, not {depth}")
        budget_start(&budget, &watcher.watch)
        with nogil:
            total = position_perft(&position, empties, <int>plies, &budget)
        watcher.reraise()
        return total

    def playouts(self, count, *, seed=0):
        """Play random games from here: (V's wins, H's wins, 0), as Hex has no draws."""
        cdef uint64_t games = count_from(count, "count"), wins
        cdef Random random
        random_seed(&random, seed_from(seed), 0)
        cdef Position position = self.position
        cdef bytearray scratch = bytearray(playouts_scratch_bytes(position.size))
        cdef char *start = scratch
        cdef Watcher watcher = Watcher()
        cdef Budget budget
        budget_start(&budget, &watcher.watch)
        with nogil:
            wins = position_playouts(&position, games, start, &random, &budget)
        watcher.reraise()
        return wins, games - wins, 0

# The compiled half of challenge.othello.Board.

from libc.stdint cimport uint64_t

from challenge._core.bits cimport bits_first
from challenge._core.boundary cimport Watcher, clamped, count_from, seed_from
from challenge._core.budget cimport Budget, budget_start
from challenge._core.cell cimport MAX_SIZE, NO_CELL, PASS_CELL
from challenge._core.history cimport History
from challenge._core.random cimport Random, random_seed
from challenge.othello._perft cimport MAX_PERFT_DEPTH, position_perft
from challenge.othello._playouts cimport position_playouts
from challenge.othello._rules cimport (
    BLACK, WHITE, Flips, Position, position_can_move, position_clear, position_discs,
    position_empties, position_flips, position_is_over, position_moves, position_play,
    position_put, position_row, position_side_at, position_start, position_undo,
)
from challenge.othello._word cimport cell_of_square, word_moves

from challenge._core.types import IllegalMoveError, Side

cdef tuple SIDES = tuple(Side)


cdef class Rules(History):
    cdef Position position
    cdef list turned   # the Flips of each move, to take it back

    def __cinit__(self):
        position_start(&self.position, 8)
        self.turned = []

    def __init__(self, size=8):
        cdef long length = clamped(size)
        if not 4 <= length <= MAX_SIZE or length % 2:
            raise ValueError(f"an Othello board's size must be even, from 4 to 64, not {size}")
        position_start(&self.position, length)
        self.played, self.turned = [], []

    def _set_up(self, first, second, turn):
        cdef Position position
        cdef int side, cell
        position_clear(&position, self.position.size, Side(turn))
        for side, cells in enumerate((first, second)):
            for place in cells:
                cell = self.cell_on_board(place, position.size)
                if position_side_at(&position, cell) >= 0:
                    raise ValueError(f"{place} is given twice")
                position_put(&position, side, cell)
        self.position = position
        self.played, self.turned = [], []

    @property
    def size(self):
        return self.position.size

    @property
    def turn(self):
        """The side to move."""
        return SIDES[self.position.turn]

    def __getitem__(self, cell):
        cdef int index = self.cell_on_board(cell, self.position.size)
        cdef int side = position_side_at(&self.position, index)
        return None if side < 0 else SIDES[side]

    def cells(self, side):
        """Where this side's discs are, in reading order."""
        cdef uint64_t rows[MAX_SIZE]
        cdef int owner = Side(side), row
        for row in range(self.position.size):
            rows[row] = position_row(&self.position, owner, row)
        return self.cells_in(rows, self.position.size)

    def discs(self):
        """How many discs Black and White have."""
        return position_discs(&self.position, BLACK), position_discs(&self.position, WHITE)

    def legal_moves(self):
        """In reading order; [PASS] when the side to move must pass; [] when the game is over."""
        cdef uint64_t rows[MAX_SIZE]
        cdef uint64_t squares
        cdef int turn = self.position.turn
        cdef list moves
        if self.position.size == 8:
            moves = []
            squares = word_moves(self.position.words[turn], self.position.words[1 - turn])
            while squares:
                moves.append(self.move_of[cell_of_square(bits_first(squares))])
                squares &= squares - 1
        else:
            position_moves(&self.position, turn, rows)
            moves = self.cells_in(rows, self.position.size)
        if not moves and position_can_move(&self.position, 1 - turn):
            moves.append(self.move_of[PASS_CELL])
        return moves

    def push(self, move):
        """Play a move, or raise IllegalMoveError and change nothing."""
        cdef int cell = self.cell_of(move, self.position.size)
        cdef Flips flips = position_flips(&self.position, cell)
        if not flips:
            self.check_pass(move, cell)
        self.turned.append(flips)
        self.played.append(self.move_of[cell])
        position_play(&self.position, cell, flips)

    cdef int check_pass(self, object move, int cell) except -1:
        """A move that turns nothing must be a forced pass."""
        if position_is_over(&self.position):
            reason = "the game is over"
        elif cell == NO_CELL:
            reason = "it is off the board"
        elif cell != PASS_CELL:
            is_taken = position_side_at(&self.position, cell) >= 0
            reason = "the cell is taken" if is_taken else "it turns no disc"
        elif position_can_move(&self.position, self.position.turn):
            reason = "a player who can move may not pass"
        else:
            return 0
        raise IllegalMoveError(f"{move} is illegal: {reason}")

    def pop(self):
        """Take back the last move, and return it."""
        cdef int cell = self.take_back(self.position.size)
        position_undo(&self.position, cell, self.turned.pop())
        return self.move_of[cell]

    def copy(self):
        """An independent board with the same position and moves."""
        cdef Rules board = Rules.__new__(type(self))
        board.position = self.position
        board.played, board.turned = self.played.copy(), self.turned.copy()
        return board

    def is_over(self):
        return position_is_over(&self.position)

    def winner(self):
        """The side with more discs; None in a draw or an unfinished game."""
        black, white = Rules.discs(self)
        if black == white or not position_is_over(&self.position):
            return None
        return SIDES[white > black]

    def perft(self, depth):
        """The number of sequences of exactly `depth` moves from here, a pass being a move."""
        cdef uint64_t plies = count_from(depth, "depth"), total
        cdef Position position = self.position
        cdef Watcher watcher = Watcher()
        cdef Budget budget
        if plies > <uint64_t>(2 * position_empties(&position)):
            return 0
        if plies > MAX_PERFT_DEPTH:
            raise ValueError(f"depth must be at most {MAX_PERFT_DEPTH}, not {depth}")
        budget_start(&budget, &watcher.watch)
        with nogil:
            total = position_perft(&position, <int>plies, &budget)
        watcher.reraise()
        return total

    def playouts(self, count, *, seed=0):
        """Play random games from here: (Black's wins, White's wins, draws)."""
        cdef uint64_t games = count_from(count, "count")
        cdef uint64_t[3] tally = [0, 0, 0]
        cdef Random random
        random_seed(&random, seed_from(seed), 0)
        cdef Position position = self.position
        cdef Watcher watcher = Watcher()
        cdef Budget budget
        budget_start(&budget, &watcher.watch)
        with nogil:
            position_playouts(&position, games, &random, &budget, tally)
        watcher.reraise()
        return tally[0], tally[1], tally[2]

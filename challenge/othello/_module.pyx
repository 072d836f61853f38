"""Othello as Python calls it: the compiled half of Board, and the entries of _entry.pxd."""

from cpython.pycapsule cimport PyCapsule_New
from libc.stdint cimport uint8_t, uint64_t

from challenge._core.binding.board cimport BoardBinding, Defaults, DepthLimits, Weights
from challenge._core.binding.calls cimport Lease, Watcher, call_entry, clamped, effort_from
from challenge._core.bits cimport bits_first
from challenge._core.board.buffers cimport blank_bytes
from challenge._core.board.key cimport key_add, key_start
from challenge._core.cell cimport MAX_SIZE, NO_CELL, PASS_CELL
from challenge._core.random cimport Random
from challenge._core.search.budget cimport Budget, Effort
from challenge._core.search.result cimport (
    VALUE_ONE, SearchRequest, SearchResult, result_start, search_request,
)
from challenge._core.storage.frame cimport GAME_OTHELLO
from challenge._core.storage.turn cimport PLAYER_ENGINE, PLAYER_GREEDY, PLAYER_RANDOM
from challenge.othello._entry cimport Othello as c_Othello, choose_move, solve, take_turn
from challenge.othello._eval.network cimport MAX_WEIGHT, PatternNetwork, network_is_sound
from challenge.othello._eval.weights cimport default_weights, weights_size
from challenge.othello._rules.bitboard cimport bitboard_moves, cell_of_square
from challenge.othello._rules.observation cimport PLANES, position_mask, position_observe
from challenge.othello._rules.perft cimport MAX_PERFT_DEPTH, position_perft
from challenge.othello._rules.playouts cimport position_playouts
from challenge.othello._rules.position cimport (
    BLACK, WHITE, Flips, Position, final_margin, position_can_move, position_clear, position_discs,
    position_empties, position_flips, position_hash, position_is_over, position_moves,
    position_play, position_put, position_row, position_side_at, position_start, position_undo,
)
from challenge.othello._search.large_endgame cimport MAX_SOLVED_EMPTIES
from challenge.othello._search.time_management cimport plan_effort
from challenge.othello._solver.solver cimport SolveOptions

from challenge._core.types import IllegalMoveError, Side

cdef tuple SIDES = tuple(Side)


cdef class CompiledBoard(BoardBinding):
    cdef Position position
    cdef list flips   # the Flips of each move, to take it back

    def __cinit__(self):
        position_start(&self.position, 8)
        self.flips = []

    def __init__(self, size=8):
        cdef long length = clamped(size)
        if not 4 <= length <= MAX_SIZE or length % 2:
            raise ValueError(f"an Othello board's size must be even, from 4 to 64, not {size}")
        position_start(&self.position, length)
        self.played, self.flips = [], []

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
        self.played, self.flips = [], []

    @property
    def size(self):
        """The number of squares along a side."""
        return self.position.size

    @property
    def turn(self):
        """The side to move."""
        return SIDES[self.position.turn]

    def __getitem__(self, cell):
        """The side whose disc is on (row, col), or None. IndexError if it is off the board."""
        cdef int index = self.cell_on_board(cell, self.position.size)
        cdef int side = position_side_at(&self.position, index)
        return None if side < 0 else SIDES[side]

    def cells(self, side):
        """Where a side's discs are, in reading order.

        Args:
            side: BLACK or WHITE.

        Raises:
            ValueError: `side` is neither.
        """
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
            squares = bitboard_moves(
                self.position.bitboards[turn], self.position.bitboards[1 - turn]
            )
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
        """Play for the side to move, and flip every run of discs that the move brackets.

        Args:
            move: (row, col), or PASS.

        Raises:
            IllegalMoveError: it is not among `legal_moves()`. The board stays as it was.
            TypeError: `move` is not a pair of integers.
        """
        cdef int cell = self.cell_of(move, self.position.size)
        cdef Flips flips = position_flips(&self.position, cell)
        if not flips:
            self.check_pass(move, cell)
        self.flips.append(flips)
        self.played.append(self.move_of[cell])
        position_play(&self.position, cell, flips)

    cdef int check_pass(self, object move, int cell) except -1:
        """A move that flips nothing must be a forced pass."""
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
        """Take back the last move, and return it.

        Raises:
            IndexError: no move has been played.
        """
        cdef int cell = self.take_back(self.position.size)
        position_undo(&self.position, cell, self.flips.pop())
        return self.move_of[cell]

    def copy(self):
        """An independent board with the same position and moves."""
        cdef CompiledBoard board = CompiledBoard.__new__(type(self))
        board.position = self.position
        board.played, board.flips = self.played.copy(), self.flips.copy()
        return board

    def _key(self):
        cdef int size = self.position.size, row, side
        cdef uint64_t key = key_start(GAME_OTHELLO, size, size, self.position.turn)
        for row in range(size):
            for side in range(2):
                key = key_add(key, position_row(&self.position, side, row))
        return key

    def _planes(self):
        cdef bytearray planes = blank_bytes(PLANES * self.position.size * self.position.size)
        position_observe(&self.position, <uint8_t *><char *>planes)
        return planes

    def _mask(self):
        cdef bytearray mask = blank_bytes(self.position.size * self.position.size + 1)
        position_mask(&self.position, <uint8_t *><char *>mask)
        return mask

    def is_over(self):
        """Whether neither side can move."""
        return position_is_over(&self.position)

    def winner(self):
        """The side with more discs; None in a draw or an unfinished game."""
        black, white = CompiledBoard.discs(self)
        if black == white or not position_is_over(&self.position):
            return None
        return SIDES[white > black]

    cdef BoardBinding frozen(self):
        cdef CompiledBoard board = CompiledBoard.__new__(CompiledBoard)
        board.position = self.position
        return board

    cdef DepthLimits depth_limits(self) noexcept:
        return DepthLimits(2 * position_empties(&self.position), MAX_PERFT_DEPTH)

    cdef uint64_t count_lines(self, int depth, Budget *budget) noexcept nogil:
        return position_perft(&self.position, depth, budget)

    cdef int play_out(
        self, uint64_t games, uint64_t *tally, Random *random, Budget *budget
    ) except -1:
        with nogil:
            position_playouts(&self.position, games, random, budget, tally)
        return 0

    cdef Weights own_weights(self) noexcept:
        return Weights(default_weights(self.position.size), weights_size(self.position.size))

    def _payload_fault(self, bytes payload not None):
        fault = super()._payload_fault(payload)
        if fault or self.position.size != 8:
            return fault
        if not network_is_sound(<const PatternNetwork *><const char *>payload):
            return f"has a weight beyond {MAX_WEIGHT} in its hidden layer"

    def _weights_needed(self):
        architecture = "OTHELLO_PATTERNS" if self.position.size == 8 else "OTHELLO_CONTROL"
        return "othello", architecture, PLANES, self.position.size, self.position.size

    cdef Defaults engine_defaults(self) except *:
        cdef Defaults defaults
        defaults.effort = plan_effort(&self.position, Effort(0, 0))
        defaults.position_hash = position_hash(&self.position)
        return defaults

    cdef void run_engine(self, const SearchRequest *request, SearchResult *result) noexcept nogil:
        choose_move(&self.position, request, result)


# How challenge.prototypes finds the C function of the build in use.
PROTOTYPE = PyCapsule_New(<void *>c_Othello, "Othello", NULL)

MOST_EMPTIES_SOLVED = MAX_SOLVED_EMPTIES

cdef str SIZES = "even, from 8 to 64"


def Othello(boardSize, oppRow, oppCol, privStorage, storageSize, newGame, playBlack):
    """The engine, as an entry to the Programmer's Challenge of February 1997.

    Args:
        boardSize: even, from 8 to 64.
        oppRow, oppCol: the opponent's last move; -1, -1 after a pass and on Black's first call.
        privStorage: a writable buffer of at least 1 MB, kept between the calls of a game.
        storageSize: how many of its bytes the entry may use.
        newGame: true on this entry's first call.
        playBlack: true for Black, who moves first.

    Returns:
        (legalMove, moveRow, moveCol). The move is -1, -1 for a pass, and also when legalMove is
        false because the opponent's move is illegal.

    Raises:
        ValueError: `boardSize` is odd or out of range.
        StorageError: the buffer is too short, in use or damaged, or holds another game.
        TypeError: the buffer is read-only or not contiguous.

    >>> from challenge import MEGABYTE, Othello, configure
    >>> privStorage = bytearray(MEGABYTE)
    >>> configure(privStorage, nodes=1000)
    >>> Othello(8, 2, 3, privStorage, MEGABYTE, True, False)[0]
    True
    >>> Othello(8, 7, 7, privStorage, MEGABYTE, False, False)  # that flips nothing
    (False, -1, -1)
    """
    return call_entry(take_turn, PLAYER_ENGINE, SIZES, boardSize, oppRow, oppCol,
                      privStorage, storageSize, newGame, playBlack)


def random_entry(boardSize, oppRow, oppCol, privStorage, storageSize, newGame, playBlack):
    """An entry that plays any legal move.

    Args:
        boardSize, oppRow, oppCol, privStorage, storageSize, newGame, playBlack: as for `Othello`.

    Raises:
        ValueError, StorageError, TypeError: as `Othello` does.

    >>> from challenge import MEGABYTE, othello
    >>> _, row, col = othello.random_entry(8, -1, -1, bytearray(MEGABYTE), MEGABYTE, True, True)
    >>> (row, col) in othello.Board().legal_moves()
    True
    """
    return call_entry(take_turn, PLAYER_RANDOM, SIZES, boardSize, oppRow, oppCol,
                      privStorage, storageSize, newGame, playBlack)


def greedy_entry(boardSize, oppRow, oppCol, privStorage, storageSize, newGame, playBlack):
    """An entry that flips as many discs as it can.

    Args:
        boardSize, oppRow, oppCol, privStorage, storageSize, newGame, playBlack: as for `Othello`.

    Raises:
        ValueError, StorageError, TypeError: as `Othello` does.

    >>> from challenge import MEGABYTE, othello
    >>> _, row, col = othello.greedy_entry(8, -1, -1, bytearray(MEGABYTE), MEGABYTE, True, True)
    >>> (row, col) in othello.Board().legal_moves()
    True
    """
    return call_entry(take_turn, PLAYER_GREEDY, SIZES, boardSize, oppRow, oppCol,
                      privStorage, storageSize, newGame, playBlack)


def solve_move(
    CompiledBoard board not None, score, bint empties_to_winner, seconds, int threads, storage,
    report,
):
    """(score, move, nodes, what other threads took of the seconds), or None when those ran out.

    `score` is None unless it is known. `report` is called with the nodes, the bounds on the score,
    and the best move or None.
    """
    cdef Position position = board.position
    cdef SolveOptions options = SolveOptions(
        empties_to_winner, score is not None, <short>(score or 0), threads
    )
    cdef Effort effort = effort_from(seconds, None)
    cdef SearchResult result
    if (position_empties(&position) > MAX_SOLVED_EMPTIES
            or not position_can_move(&position, position.turn)):
        raise ValueError("the solver needs a position near the end, in which there is a move")

    def tell(nodes, lower, upper, int cell):
        report(nodes, lower, upper, None if cell < 0 else board.move_of[cell])

    cdef Watcher watcher = Watcher(tell)
    cdef Lease lease = Lease(storage)
    cdef SearchRequest request = search_request(
        effort, &watcher.budget, NULL, default_weights(position.size), lease.start, lease.size
    )
    result_start(&result, -1)
    with watcher, lease, nogil:
        solve(&position, &request, options, &result)
    if not result.exact:
        return None
    return (result.value // VALUE_ONE, board.move_of[result.move], watcher.budget.progress.nodes,
            (effort.microseconds - watcher.budget.limit.microseconds) / 1e6)


def margin(CompiledBoard board not None, bint is_white, bint empties_to_winner):
    """The score of a finished game for one side, in discs."""
    black, white = CompiledBoard.discs(board)
    cdef int lead = white - black if is_white else black - white
    return final_margin(lead, position_empties(&board.position), empties_to_winner)

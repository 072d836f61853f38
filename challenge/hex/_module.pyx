"""Hex as Python calls it: the compiled half of Board, and the entries of _entry.pxd."""

from cpython.pycapsule cimport PyCapsule_New
from libc.stdint cimport uint8_t, uint64_t

from challenge._core.binding.board cimport BoardBinding, Defaults, DepthLimits, Weights
from challenge._core.binding.calls cimport call_entry, clamped
from challenge._core.board.buffers cimport blank_bytes
from challenge._core.board.key cimport key_add, key_start
from challenge._core.cell cimport MAX_SIZE, PASS_CELL, cell_is_on_board
from challenge._core.random cimport Random
from challenge._core.search.budget cimport Budget, Effort
from challenge._core.search.result cimport SearchRequest, SearchResult
from challenge._core.storage.frame cimport GAME_HEX, MEGABYTE
from challenge._core.storage.turn cimport PLAYER_ENGINE, PLAYER_GREEDY, PLAYER_RANDOM
from challenge.hex._entry cimport WEIGHTS, Hex as c_Hex, choose_move, solve, take_turn
from challenge.hex._eval.resnet cimport weights_are_sound
from challenge.hex._rules.observation cimport PLANES, position_mask, position_observe
from challenge.hex._rules.perft cimport MAX_PERFT_DEPTH, position_perft
from challenge.hex._rules.playouts cimport playouts_scratch_bytes, position_playouts
from challenge.hex._rules.position cimport (
    HORIZONTAL, NOBODY, Position, position_empties, position_free, position_has_won, position_hash,
    position_play, position_side_at, position_start, position_toggle, position_undo,
    position_winner,
)
from challenge.hex._rules.swap cimport first_stone, moves_to_swap, perft_of_swaps, position_swap
from challenge.hex._search.time_management cimport plan_effort

from challenge._core.types import IllegalMoveError, Side

cdef tuple SIDES = (*Side, None)

SWAP = (-2, -2)   # the swap rule's move, which has an action on every board


cdef inline object side_of(int side):
    return SIDES[2 if side == NOBODY else side]


cdef class CompiledBoard(BoardBinding):
    cdef Position position
    cdef int connected   # the side that has won, or NOBODY
    cdef bint has_swap_rule

    def __cinit__(self):
        position_start(&self.position, 11)
        self.connected = NOBODY

    def __init__(self, size=11, swap=False):
        cdef long length = clamped(size)
        if not 2 <= length <= MAX_SIZE:
            raise ValueError(f"a Hex board's size must be from 2 to 64, not {size}")
        if swap not in (False, True):
            raise TypeError(f"swap must be True or False, not {swap!r:.40}")
        position_start(&self.position, length)
        self.played, self.connected, self.has_swap_rule = [], NOBODY, swap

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
        """The number of cells along a side."""
        return self.position.size

    @property
    def turn(self):
        """The side to move."""
        return side_of(self.position.turn)

    @property
    def swap(self):
        """Whether the game has the swap rule."""
        return self.has_swap_rule

    cpdef bint _may_swap(self) noexcept:
        return self.has_swap_rule and moves_to_swap(&self.position) == 0

    cpdef bint _awaits_swap(self) noexcept:
        """Whether the swap is legal now, or will be after this move."""
        return self.has_swap_rule and moves_to_swap(&self.position) >= 0

    def __getitem__(self, cell):
        """The side whose stone is on (row, col), or None. IndexError if it is off the board."""
        cdef int index = self.cell_on_board(cell, self.position.size)
        return side_of(position_side_at(&self.position, index))

    def cells(self, side):
        """Where a side's stones are, in reading order.

        Args:
            side: VERTICAL or HORIZONTAL.

        Raises:
            ValueError: `side` is neither.
        """
        cdef uint64_t rows[MAX_SIZE]
        cdef int owner = Side(side), row
        for row in range(self.position.size):
            rows[row] = self.position.stones[row][owner]
        return self.cells_in(rows, self.position.size)

    def legal_moves(self):
        """The empty cells in reading order, then SWAP if it is legal; [] when the game is over."""
        cdef uint64_t rows[MAX_SIZE]
        cdef int row
        if self.connected != NOBODY:
            return []
        for row in range(self.position.size):
            rows[row] = position_free(&self.position, row)
        cdef list moves = self.cells_in(rows, self.position.size)
        if self._may_swap():
            moves.append(SWAP)
        return moves

    def push(self, move):
        """Put a stone for the side to move.

        Args:
            move: an empty cell, as (row, col); or SWAP, as the second move under the swap rule.

        Raises:
            IllegalMoveError: the cell is taken or off the board, the move is a pass or a swap
                that is not allowed, or the game is over. The board stays as it was.
            TypeError: `move` is not a pair of integers.
        """
        cdef int cell = self.cell_of(move, self.position.size), mover = self.position.turn
        if self.connected != NOBODY:
            reason = "the game is over"
        elif cell == PASS_CELL:
            reason = "Hex has no pass"
        elif not cell_is_on_board(cell, self.position.size):
            if tuple(move) != SWAP:
                reason = "it is off the board"
            elif not self.has_swap_rule:
                reason = "this game has no swap rule"
            elif not self._may_swap():
                reason = "only the second move can be a swap"
            else:
                self.played.append(SWAP)
                position_swap(&self.position)
                return
        elif position_side_at(&self.position, cell) != NOBODY:
            reason = "the cell is taken"
        else:
            self.played.append(self.move_of[cell])
            position_play(&self.position, cell)
            if position_has_won(&self.position, mover):
                self.connected = mover
            return
        raise IllegalMoveError(f"{move} is illegal: {reason}")

    def _force(self, move):
        """Play as HexGui lets people: a pass too, and after the win."""
        cdef int cell = self.cell_of(move, self.position.size), winner = self.connected
        if cell == PASS_CELL:
            self.played.append(self.move_of[PASS_CELL])
            self.position.turn ^= 1
            return
        self.connected = NOBODY
        try:
            CompiledBoard.push(self, move)
        finally:
            if winner != NOBODY:
                self.connected = winner

    def pop(self):
        """Take back the last move, and return it.

        Raises:
            IndexError: no move has been played.
        """
        if self.has_swap_rule and self.played and self.played[len(self.played) - 1] == SWAP:
            position_swap(&self.position)
            return self.played.pop()
        cdef int cell = self.take_back(self.position.size)
        if cell == PASS_CELL:
            self.position.turn ^= 1
        else:
            position_undo(&self.position, cell)
        if self.connected != NOBODY:
            self.connected = position_winner(&self.position)
        return self.move_of[cell]

    def copy(self):
        """An independent board with the same position and moves."""
        cdef CompiledBoard board = CompiledBoard.__new__(type(self))
        board.position, board.connected = self.position, self.connected
        board.played, board.has_swap_rule = self.played.copy(), self.has_swap_rule
        return board

    def _key(self):
        cdef int size = self.position.size, row, side
        cdef uint64_t key = key_start(GAME_HEX, size, size, self.position.turn)
        for row in range(size):
            for side in range(2):
                key = key_add(key, self.position.stones[row][side])
        return key_add(key, 1) if self._awaits_swap() else key

    def _planes(self):
        cdef bytearray planes = blank_bytes(PLANES * self.position.size * self.position.size)
        position_observe(&self.position, <uint8_t *><char *>planes)
        return planes

    def _mask(self):
        cdef bytearray mask = blank_bytes(self.position.size * self.position.size + 1)
        if self.connected == NOBODY:
            position_mask(&self.position, <uint8_t *><char *>mask)
            mask[len(mask) - 1] = self._may_swap()
        return mask

    def is_over(self):
        """Whether a side has joined its edges."""
        return self.connected != NOBODY

    def winner(self):
        """The side whose stones join its edges, or None."""
        return side_of(self.connected)

    cdef BoardBinding frozen(self):
        cdef CompiledBoard board = CompiledBoard.__new__(CompiledBoard)
        board.position, board.connected = self.position, self.connected
        board.has_swap_rule = self.has_swap_rule
        for age, move in enumerate(self.played[max(len(self.played) - 2, 0):][::-1]):
            if move == SWAP:   # the stone that it made stands for both moves
                board.position.recent[age] = first_stone(&self.position, HORIZONTAL)
                break
            if move != self.move_of[PASS_CELL]:
                board.position.recent[age] = self.cell_of(move, self.position.size)
        return board

    cdef DepthLimits depth_limits(self) noexcept:
        cdef int longest = position_empties(&self.position) + self._awaits_swap()
        return DepthLimits(longest if self.connected == NOBODY else 0, MAX_PERFT_DEPTH)

    cdef uint64_t count_lines(self, int depth, Budget *budget) noexcept nogil:
        cdef Position *position = &self.position
        cdef uint64_t swaps = perft_of_swaps(position, depth, budget) if self.has_swap_rule else 0
        return position_perft(position, position_empties(position), depth, budget) + swaps

    cdef int play_out(
        self, uint64_t games, uint64_t *tally, Random *random, Budget *budget
    ) except -1:
        cdef bytearray scratch = bytearray(playouts_scratch_bytes(self.position.size))
        cdef char *start = scratch
        with nogil:
            tally[0] = position_playouts(&self.position, games, start, random, budget)
        tally[1] = games - tally[0]
        return 0

    cdef Weights own_weights(self) noexcept:
        return Weights(WEIGHTS, 0)   # the residual network's shape decides the size

    def _payload_fault(self, bytes payload not None):
        if not weights_are_sound(<const char *>payload, len(payload)):
            return "is not a candidate network and a residual network that the kernel can run"

    def _weights_needed(self):
        return "hex", "HEX_CASCADE", PLANES, self.position.size, self.position.size

    cdef Defaults engine_defaults(self) except *:
        cdef Defaults defaults
        defaults.effort = plan_effort(&self.position, Effort(0, 0))
        defaults.position_hash = position_hash(&self.position)
        return defaults

    cdef void run_engine(self, const SearchRequest *request, SearchResult *result) noexcept nogil:
        choose_move(&self.position, request, result)

    cdef void run_solver(self, const SearchRequest *request, SearchResult *result) noexcept nogil:
        solve(&self.position, request, result)


# How challenge.prototypes finds the C function of the build in use.
PROTOTYPE = PyCapsule_New(<void *>c_Hex, "Hex", NULL)

cdef str SIZES = "from 8 to 64"


def Hex(boardSize, oppRow, oppCol, privStorage, newGame, playFirst):
    """The engine, as an entry to the Programmer's Challenge of March 1997.

    Args:
        boardSize: 8 to 64.
        oppRow, oppCol: the opponent's last move; -1, -1 on V's first call.
        privStorage: a writable buffer of at least 1 MB, kept between the calls of a game.
        newGame: true on this entry's first call.
        playFirst: true for V, who joins top and bottom.

    Returns:
        (legalMove, moveRow, moveCol), which is (False, -1, -1) if the opponent's move is illegal.

    Raises:
        ValueError: `boardSize` is out of range.
        StorageError: the buffer is too short, in use or damaged, or holds another game.
        TypeError: the buffer is read-only or not contiguous.

    >>> from challenge import MEGABYTE, Hex, configure
    >>> privStorage = bytearray(MEGABYTE)
    >>> configure(privStorage, nodes=100)
    >>> legalMove, moveRow, moveCol = Hex(11, -1, -1, privStorage, True, True)
    >>> Hex(11, moveRow, moveCol, privStorage, False, True)  # onto an occupied cell
    (False, -1, -1)
    """
    return call_entry(take_turn, PLAYER_ENGINE, SIZES, boardSize, oppRow, oppCol,
                      privStorage, MEGABYTE, newGame, playFirst)


def random_entry(boardSize, oppRow, oppCol, privStorage, newGame, playFirst):
    """An entry that plays any empty cell.

    Args:
        boardSize, oppRow, oppCol, privStorage, newGame, playFirst: as for `Hex`.

    Raises:
        ValueError, StorageError, TypeError: as `Hex` does.

    >>> from challenge import MEGABYTE, hex
    >>> hex.random_entry(8, 3, 3, bytearray(MEGABYTE), True, False)[0]
    True
    """
    return call_entry(take_turn, PLAYER_RANDOM, SIZES, boardSize, oppRow, oppCol,
                      privStorage, MEGABYTE, newGame, playFirst)


def greedy_entry(boardSize, oppRow, oppCol, privStorage, newGame, playFirst):
    """An entry that extends its own shortest path.

    Args:
        boardSize, oppRow, oppCol, privStorage, newGame, playFirst: as for `Hex`.

    Raises:
        ValueError, StorageError, TypeError: as `Hex` does.

    >>> from challenge import MEGABYTE, hex
    >>> hex.greedy_entry(8, -1, -1, bytearray(MEGABYTE), True, True)[:2]  # the last row
    (True, 7)
    """
    return call_entry(take_turn, PLAYER_GREEDY, SIZES, boardSize, oppRow, oppCol,
                      privStorage, MEGABYTE, newGame, playFirst)

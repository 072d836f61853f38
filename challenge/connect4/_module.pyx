"""Connect Four as Python calls it: the compiled half of Board, and the entries of _entry.pxd."""

from cpython.mem cimport PyMem_Free, PyMem_Malloc
from cpython.pycapsule cimport PyCapsule_New
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy

from challenge._core.binding.board cimport BoardBinding, Defaults, DepthLimits
from challenge._core.binding.calls cimport Watcher, clamped, run_call
from challenge._core.board.buffers cimport blank_bytes
from challenge._core.board.key cimport key_add, key_start
from challenge._core.random cimport Random
from challenge._core.search.budget cimport Budget, Effort, budget_spend
from challenge._core.search.result cimport SearchRequest, SearchResult
from challenge._core.storage.frame cimport GAME_CONNECT4
from challenge._core.storage.status cimport ERROR_BOARD_SIZE
from challenge._core.storage.turn cimport (
    PLAYER_ENGINE, PLAYER_GREEDY, PLAYER_RANDOM, Call, Player, turn_answer,
)
from challenge.connect4._entry cimport (
    ConnectFour as c_ConnectFour, choose_move, is_entry_size, row_of_move, solve, take_turn,
)
from challenge.connect4._rules.observation cimport PLANES, position_mask, position_observe
from challenge.connect4._rules.perft cimport MAX_PERFT_DEPTH, position_perft
from challenge.connect4._rules.playouts cimport position_playouts
from challenge.connect4._rules.position cimport (
    MAX_LENGTH, NOBODY, Position, Size, position_bytes, position_drop, position_hash,
    position_heights, position_is_open, position_is_over, position_play, position_side_at,
    position_size, position_start, position_undo,
)
from challenge.connect4._rules.win_checks cimport (
    plane_has_line, scan_every_cell, scan_last_disc, scan_lines, scan_planes, scan_windows,
)
from challenge.connect4._search.time_management cimport plan_effort

from challenge._core.types import IllegalMoveError, Side

cdef tuple SIDES = (*Side, None)
cdef tuple COLUMNS = tuple(range(MAX_LENGTH))


cdef long length_from(object number, str name) except -1:
    cdef long length = clamped(number)
    if not 1 <= length <= MAX_LENGTH:
        raise ValueError(f"{name} must be from 1 to {MAX_LENGTH}, not {number}")
    return length


cdef class CompiledBoard(BoardBinding):
    cdef Position *position     # `small`, or a block of its own for a larger board
    cdef Position small

    def __cinit__(self):
        self.move_of, self.position = COLUMNS, &self.small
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

    cdef int take_position(self, CompiledBoard other) except -1:
        cdef Size size = position_size(other.position)
        self.make_room(size)
        memcpy(self.position, other.position, position_bytes(size))
        return 0

    cdef BoardBinding frozen(self):
        cdef CompiledBoard board = CompiledBoard.__new__(CompiledBoard)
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
        cdef CompiledBoard board = CompiledBoard(*self.size)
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
        """The number of columns."""
        return self.position.cols

    @property
    def rows(self):
        """The number of rows."""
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
        """The side whose disc is in a (row, col), or None. IndexError if it is off the board."""
        cdef int col, level
        col, level = self.place_of(cell)
        return SIDES[position_side_at(self.position, col, level)]

    def height(self, col):
        """How many discs a column holds.

        Args:
            col: from 0 at the left.

        Raises:
            IndexError: there is no such column.
        """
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
        """Where this side's discs are, in reading order.

        Args:
            side: RED or YELLOW.

        Raises:
            ValueError: it is neither.
        """
        cdef int owner = Side(side), top = 0, level, col
        cdef CompiledBoard board = self.frozen()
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
        """Drop a disc.

        Args:
            move: a column, from 0 at the left.

        Raises:
            IllegalMoveError: it is full or off the board, or the game is over. Nothing has changed.
            TypeError: the move is not an integer.
        """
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
        """Take back the last move, and return it.

        Raises:
            IndexError: there is none.
        """
        if not self.played:
            raise IndexError("there is no move to take back")
        move = self.played.pop()
        position_undo(self.position, move)
        return move

    def copy(self):
        """An independent board with the same position and moves."""
        cdef CompiledBoard board = CompiledBoard.__new__(type(self))
        board.played = self.played.copy()
        board.take_position(self)
        return board

    def _key(self):
        cdef const Position *position = self.position
        cdef uint64_t key = key_start(GAME_CONNECT4, position.cols, position.rows, position.turn)
        return key_add(key_add(key, position.connect), position_hash(position))

    def _planes(self):
        cdef bytearray planes = blank_bytes(PLANES * self.position.rows * self.position.cols)
        position_observe(self.position, <uint8_t *><char *>planes)
        return planes

    def _mask(self):
        cdef bytearray mask = blank_bytes(self.position.cols)
        position_mask(self.position, <uint8_t *><char *>mask)
        return mask

    def is_over(self):
        """Whether a side has a line, or the board is full."""
        return position_is_over(self.position)

    def winner(self):
        """The side that has a line, or None."""
        return SIDES[self.position.winner]

    cdef DepthLimits depth_limits(self) noexcept:
        return DepthLimits(
            0 if position_is_over(self.position) else self.position.empties, MAX_PERFT_DEPTH
        )

    cdef uint64_t count_lines(self, int depth, Budget *budget) noexcept nogil:
        return position_perft(self.position, depth, budget)

    cdef int play_out(
        self, uint64_t games, uint64_t *tally, Random *random, Budget *budget
    ) except -1:
        cdef CompiledBoard scratch = self.frozen()
        if position_is_over(self.position):
            tally[self.position.winner] = games
        else:
            with nogil:
                position_playouts(self.position, scratch.position, games, tally, random, budget)
        return 0

    def _weights_needed(self):
        return "connect4", None, PLANES, self.position.rows, self.position.cols

    cdef Defaults engine_defaults(self) except *:
        if not is_entry_size(position_size(self.position)):
            raise ValueError(f"the engine plays up to 64x64, not {self.cols}x{self.rows}")
        cdef Defaults defaults
        defaults.effort = plan_effort(self.position, Effort(0, 0))
        defaults.position_hash = position_hash(self.position)
        return defaults

    cdef void run_engine(self, const SearchRequest *request, SearchResult *result) noexcept nogil:
        choose_move(self.position, request, result)

    cdef void run_solver(self, const SearchRequest *request, SearchResult *result) noexcept nogil:
        solve(self.position, request, 1, result)


cdef class ThreadedBoard(CompiledBoard):
    """A board's position, for a solver with this many threads."""

    cdef int threads

    def __init__(self, CompiledBoard board not None, int threads):
        self.take_position(board.frozen())
        self.threads = threads

    cdef BoardBinding frozen(self):
        return ThreadedBoard(CompiledBoard.frozen(self), self.threads)

    cdef void run_solver(self, const SearchRequest *request, SearchResult *result) noexcept nogil:
        solve(self.position, request, self.threads, result)


# How challenge.prototypes finds the C function of the build in use.
PROTOTYPE = PyCapsule_New(<void *>c_ConnectFour, "ConnectFour", NULL)


cdef tuple call_with(
    Player player, cols, rows, connect, opp_col, storage, storage_size, bint new_game,
    bint play_first,
):
    cdef long row = 0, col = clamped(opp_col)
    cdef Call call = Call(
        player, clamped(rows), clamped(cols), clamped(connect), row_of_move(col), col, NULL, 0,
        new_game, play_first, NULL, NULL,
    )
    cdef int result = run_call(take_turn, &call, storage, storage_size)
    if result == ERROR_BOARD_SIZE:
        raise ValueError(
            f"numCols and numRows must be from 1 to 64, and numToWin from 1 to {MAX_LENGTH}, "
            f"not {cols}, {rows} and {connect}"
        )
    legal = <bint>turn_answer(result, &row, &col)
    return legal, col


def ConnectFour(numCols, numRows, numToWin, oppCol, privStorage, storageSize, newGame, playFirst):
    """The engine, as a contest entry. Returns (legalMove, moveCol).

    Args:
        numCols, numRows: each from 1 to 64.
        numToWin: how many in a row win, from 1 to 1,024.
        oppCol: the opponent's last move; -1 on the first player's first call.
        privStorage: a writable buffer, zero before the first call and kept between calls.
        storageSize: how many of its bytes to use; at least 1 MB.
        newGame: true on the entry's first call.
        playFirst: true if the entry moves first.

    Raises:
        ValueError: one of the three numbers is out of range.
        StorageError: the storage is too short, in use or damaged, or holds another game.

    >>> from challenge import MEGABYTE, ConnectFour, configure
    >>> privStorage = bytearray(MEGABYTE)
    >>> configure(privStorage, nodes=100_000)
    >>> ConnectFour(7, 6, 4, -1, privStorage, MEGABYTE, True, True)
    (True, 3)
    """
    return call_with(PLAYER_ENGINE, numCols, numRows, numToWin, oppCol,
                     privStorage, storageSize, newGame, playFirst)


def random_entry(numCols, numRows, numToWin, oppCol, privStorage, storageSize, newGame, playFirst):
    """An entry that plays any open column.

    Args:
        numCols, numRows, numToWin, oppCol, privStorage, storageSize, newGame, playFirst:
            as for `ConnectFour`.

    Raises:
        ValueError, StorageError: as `ConnectFour` does.

    >>> from challenge import MEGABYTE, connect4
    >>> connect4.random_entry(2, 1, 2, 0, bytearray(MEGABYTE), MEGABYTE, True, False)
    (True, 1)
    """
    return call_with(PLAYER_RANDOM, numCols, numRows, numToWin, oppCol,
                     privStorage, storageSize, newGame, playFirst)


def greedy_entry(numCols, numRows, numToWin, oppCol, privStorage, storageSize, newGame, playFirst):
    """An entry that wins or blocks if it can, and else makes its longest run.

    Args:
        numCols, numRows, numToWin, oppCol, privStorage, storageSize, newGame, playFirst:
            as for `ConnectFour`.

    Raises:
        ValueError, StorageError: as `ConnectFour` does.

    >>> from challenge import MEGABYTE, connect4
    >>> connect4.greedy_entry(7, 1, 2, 0, bytearray(MEGABYTE), MEGABYTE, True, False)
    (True, 1)
    """
    return call_with(PLAYER_GREEDY, numCols, numRows, numToWin, oppCol,
                     privStorage, storageSize, newGame, playFirst)


# The five win checks, as Python calls them. Each returns (winner, reads).


ctypedef int (*Scan)(const Position *position, int col, uint64_t *reads) noexcept nogil

cdef enum:
    QUICK_SCAN = 10000   # cells times n: so little work that the GIL is best kept


cdef tuple scan_board(CompiledBoard board, Scan scan):
    cdef const Position *position = board.position
    cdef int winner = NOBODY, col = 0
    cdef uint64_t reads = 0
    cdef Watcher watcher
    if position.cols * position.rows * position.connect <= QUICK_SCAN:
        while col < position.cols and winner == NOBODY:
            winner, col = scan(position, col, &reads), col + 1
        return SIDES[winner], reads
    board, watcher = board.frozen(), Watcher()
    position = board.position
    with watcher, nogil:
        while (col < position.cols and winner == NOBODY
               and not budget_spend(&watcher.budget, position.rows)):
            winner, col = scan(position, col, &reads), col + 1
    return SIDES[winner], reads


def check_every_cell(CompiledBoard board not None):
    return scan_board(board, scan_every_cell)


def check_windows(CompiledBoard board not None):
    return scan_board(board, scan_windows)


def check_lines(CompiledBoard board not None):
    return scan_board(board, scan_lines)


def check_last_disc(CompiledBoard board not None):
    cdef uint64_t reads = 0
    cdef int winner = board.position.winner
    if board.played:
        winner = scan_last_disc(board.position, board.last_move(), &reads)
    return SIDES[winner], reads


def check_bitboard(CompiledBoard board not None):
    cdef uint64_t reads = 0
    cdef int winner = scan_planes(board.position, &reads)
    return SIDES[winner], reads

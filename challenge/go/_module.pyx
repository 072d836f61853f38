"""Go as Python calls it: the compiled half of Board, and the entries of _entry.pxd."""

from cpython.buffer cimport PyBUF_SIMPLE, PyBuffer_Release, PyObject_GetBuffer
from cpython.mem cimport PyMem_Free, PyMem_Realloc
from cpython.pycapsule cimport PyCapsule_New
from libc.math cimport floor, isfinite
from libc.stdint cimport UINT64_MAX, uint8_t, uint64_t
from libc.string cimport memcpy, memset

from challenge._core.binding.board cimport BoardBinding, Defaults, DepthLimits, Weights
from challenge._core.binding.calls cimport Watcher, call_entry, clamped, seed_from
from challenge._core.board.buffers cimport blank_bytes
from challenge._core.board.key cimport key_add, key_start
from challenge._core.cell cimport NO_CELL, PASS_CELL
from challenge._core.network.resnet cimport resnet_shape
from challenge._core.random cimport Random, random_seed
from challenge._core.search.budget cimport Budget, Effort, budget_limit
from challenge._core.search.result cimport SearchRequest, SearchResult
from challenge._core.storage.frame cimport GAME_GO
from challenge._core.storage.turn cimport PLAYER_ENGINE, PLAYER_GREEDY, PLAYER_RANDOM
from challenge.go._entry cimport WEIGHTS, Go as c_Go, choose_move, take_turn
from challenge.go._eval.network cimport Activations, Evaluator, network_is_sound
from challenge.go._eval.ownership cimport find_dead_stones
from challenge.go._rules.light_playouts cimport light_playouts
from challenge.go._rules.observation cimport PLANES, game_mask, game_observe
from challenge.go._rules.packing cimport (
    FORMAT_BITS, PACK_FORMAT, PACK_ROOM, packed_bytes, position_pack, position_unpack,
)
from challenge.go._rules.perft cimport MAX_PERFT_DEPTH, game_perft
from challenge.go._rules.plane cimport (
    MAX_GO_SIZE, MAX_POINTS, MIN_GO_SIZE, NO_POINT, Plane, plane_count, plane_run, point_at,
    point_cell, point_of,
)
from challenge.go._rules.position cimport (
    BLACK, CONTEST_HALF_KOMI, EMPTY, LEGAL, OCCUPIED, WHITE, Game, Legality, Position, game_advance,
    game_check, game_is_over, game_lead, game_legal_points, game_set_up, game_start, position_areas,
    position_colour, position_key, position_margin, position_may_have_ko, position_play,
    position_toggle, winner_by,
)
from challenge.go._search.time_management cimport plan_effort

from challenge._core.types import IllegalMoveError, Side

cdef tuple SIDES = (*Side, None)
# For each Legality.
cdef tuple REASONS = (
    None, "the game is over", "the point is taken", "it takes back the ko at once",
    "it is suicide", "it repeats an earlier position (superko)",
)


cdef double komi_from(object komi) except? 0:
    if not hasattr(komi, "__float__"):
        raise TypeError(f"komi must be a number, not {type(komi).__name__}")
    try:
        if isfinite(float(komi)):
            return float(komi)
    except OverflowError:
        pass
    raise ValueError(f"komi must be a finite number, not {komi}")


cdef int half_komi_of(double komi) noexcept:
    """A whole number of half points that gives every game the same result as this komi."""
    komi = max(-MAX_POINTS - 1.0, min(komi, MAX_POINTS + 1.0))
    return 2 * <int>floor(komi) + (komi != floor(komi))


cdef class CompiledBoard(BoardBinding):
    cdef Game game
    cdef size_t room   # for hashes in game.history, which this object owns
    cdef readonly double komi
    """What White adds to its area."""
    # The positions that lifting a stone would not bring back, as a stack that copies share:
    # (number of moves, Position as bytes, the rest of the stack), or None.
    cdef tuple saved

    def __cinit__(self):
        game_start(&self.game, MAX_GO_SIZE, CONTEST_HALF_KOMI, NULL)
        self.komi = CONTEST_HALF_KOMI / 2.0

    def __dealloc__(self):
        PyMem_Free(self.game.history)

    def __init__(self, size=19, komi=7.5):
        cdef long length = clamped(size)
        if not MIN_GO_SIZE <= length <= MAX_GO_SIZE:
            raise ValueError(f"a Go board's size must be from 2 to 19, not {size}")
        self.start(length, komi_from(komi))

    cdef int start(self, int size, double komi) except -1:
        self.played, self.saved, self.komi = [], None, komi
        game_start(&self.game, size, half_komi_of(komi), self.game.history)
        return 0

    cdef int make_room(self, size_t moves) except -1:
        cdef void *history
        if moves > self.room:
            moves = max(moves, 2 * self.room)
            history = PyMem_Realloc(self.game.history, 8 * moves)
            if history == NULL:
                raise MemoryError
            self.game.history, self.room = <uint64_t *>history, moves
        return 0

    cdef int point_of_move(self, object move) except -2:
        """-1 for a move off the board."""
        cdef int size, cell
        while True:   # reading the move runs Python code, which could change the size
            size = self.game.grid.size
            cell = self.cell_of(move, size)
            if size == self.game.grid.size:
                return -1 if cell == NO_CELL else point_of(&self.game.grid, cell)

    cdef int point_on_board(self, object place) except -1:
        cdef int point = self.point_of_move(place), size = self.game.grid.size
        if point <= NO_POINT:
            raise IndexError(f"{place} is off the {size}x{size} board")
        return point

    cdef list points_in(self, const Plane *plane):
        cdef uint64_t rows[MAX_GO_SIZE]
        cdef int size = self.game.grid.size, row
        for row in range(size):
            rows[row] = plane_run(plane, point_at(&self.game.grid, row, 0), size)
        return self.cells_in(rows, size)

    def _set_up(self, first, second, turn, ko=None):
        cdef CompiledBoard board = CompiledBoard(self.game.grid.size)
        cdef Position *position = &board.game.position
        cdef int side, point
        position.turn = Side(turn)
        for side, mask in enumerate((first, second)):
            for place in mask:
                point = board.point_on_board(place)
                if position_colour(position, point) != EMPTY:
                    raise ValueError(f"{place} is given twice")
                position_toggle(position, side, point)
        position.ko = NO_POINT if ko is None else board.point_on_board(ko)
        if not position_may_have_ko(position, &board.game.grid):
            raise ValueError(f"{ko} cannot be the ko point")
        self.start(board.game.grid.size, self.komi)
        game_set_up(&self.game, position)

    @property
    def size(self):
        """The number of lines each way."""
        return self.game.grid.size

    @property
    def turn(self):
        """The side to move."""
        return SIDES[self.game.position.turn]

    @property
    def ko(self):
        """The point where the side to move may not take back a ko at once, or None."""
        cdef int point = self.game.position.ko
        return None if point == NO_POINT else self.move_of[point_cell(&self.game.grid, point)]

    def __getitem__(self, cell):
        """The side whose stone is on a point, or None. IndexError if it is off the board."""
        cdef int point = self.point_on_board(cell)
        return SIDES[position_colour(&self.game.position, point)]

    def cells(self, side):
        """Where this side's stones are, in reading order.

        Args:
            side: BLACK or WHITE.

        Raises:
            ValueError: it is neither.
        """
        cdef int owner = Side(side)
        return self.points_in(&self.game.position.stones[owner])

    def legal_moves(self):
        """The legal points in reading order, and then PASS; [] when the game is over."""
        cdef Plane legal
        if game_is_over(&self.game):
            return []
        game_legal_points(&self.game, &legal)
        cdef list moves = self.points_in(&legal)
        moves.append(self.move_of[PASS_CELL])
        return moves

    cdef int advance(self, int point, const Position *after) except -1:
        cdef Position lifted = after[0]
        cdef Position *before = &self.game.position
        cdef tuple saved = self.saved
        position_toggle(&lifted, before.turn, point)
        if (point == NO_POINT or lifted.hash != before.hash or before.ko != NO_POINT
                or before.passes):
            saved = self.game.move_count, (<char *>before)[:sizeof(Position)], saved
        self.make_room(self.game.move_count + 1)
        self.played.append(self.move_of[point_cell(&self.game.grid, point)])
        game_advance(&self.game, point, after)
        self.saved = saved
        return 0

    def push(self, move):
        """Play a move.

        Args:
            move: (row, col), or PASS.

        Raises:
            IllegalMoveError: its message says which rule forbids the move. Nothing has changed.
            TypeError: the move is not a pair of integers.
        """
        cdef int point = self.point_of_move(move)
        cdef Position after
        cdef Legality legality
        if point < 0:
            raise IllegalMoveError(f"{move} is illegal: it is off the board")
        legality = game_check(&self.game, point, &after)
        if legality != LEGAL:
            raise IllegalMoveError(f"{move} is illegal: {REASONS[<int>legality]}")
        self.advance(point, &after)

    def _force(self, move):
        """Play under anybody's rules: with no ko, with suicide, and after the end."""
        cdef int point = self.point_of_move(move)
        cdef Position after = self.game.position
        if point < 0:
            raise IllegalMoveError(f"{move} is illegal: it is off the board")
        if position_colour(&after, point) != EMPTY:
            raise IllegalMoveError(f"{move} is illegal: {REASONS[<int>OCCUPIED]}")
        position_play(&after, &self.game.grid, point)
        self.advance(point, &after)

    def _skip_turn(self):
        """Let the other side move twice running. It is listed as a pass, but offers no end."""
        self._force(self.move_of[PASS_CELL])
        self.game.position.passes = 0

    def pop(self):
        """Take back the last move, and return it.

        Raises:
            IndexError: there is none.
        """
        cdef Game *game = &self.game
        cdef int cell = self.take_back(game.grid.size)
        game.move_count -= 1
        if self.saved is not None and self.saved[0] == game.move_count:
            memcpy(&game.position, <const char *>self.saved[1], sizeof(Position))
            self.saved = self.saved[2]
        else:
            game.position.turn, game.position.ko = 1 - game.position.turn, NO_POINT
            position_toggle(&game.position, game.position.turn, game.recent[0])
        game.recent[0], game.recent[1] = game.recent[1], NO_POINT
        if game.move_count > 1:
            game.recent[1] = self.point_of_move(self.played[game.move_count - 2])
        return self.move_of[cell]

    cdef CompiledBoard copy_as(self, type kind, size_t more_moves):
        cdef CompiledBoard board = CompiledBoard.__new__(kind)
        cdef list played = self.played.copy()
        cdef uint64_t *history
        board.make_room(self.game.move_count + more_moves)
        history = board.game.history
        if self.game.move_count:
            memcpy(history, self.game.history, 8 * self.game.move_count)
        board.game = self.game
        board.game.history = history
        board.played, board.saved, board.komi = played, self.saved, self.komi
        return board

    def copy(self):
        """An independent board with the same position and moves."""
        return self.copy_as(type(self), 0)

    def pack(self):
        """The stones, the side to move and the ko point: 23 bytes for 9x9 and 93 for 19x19."""
        cdef uint8_t packed[PACK_ROOM]
        position_pack(&self.game.position, &self.game.grid, packed)
        return (<char *>packed)[:packed_bytes(self.game.grid.size)]

    @classmethod
    def unpack(cls, data, komi=7.5):
        """The board that `pack` gave these bytes for, with no moves so far.

        Args:
            data: a bytes-like object.
            komi: White's compensation, which the bytes do not hold.

        Raises:
            ValueError: the bytes are no packed position, are damaged, or are a newer release's.

        >>> from challenge import go
        >>> go.Board.unpack(go.Board(9).pack()).size
        9
        """
        cdef uint8_t packed[PACK_ROOM]
        cdef Position position
        cdef Py_buffer view
        memset(packed, 0, PACK_ROOM)
        PyObject_GetBuffer(data, &view, PyBUF_SIMPLE)
        cdef Py_ssize_t length = view.len
        if length:
            memcpy(packed, view.buf, min(length, <Py_ssize_t>PACK_ROOM))
        PyBuffer_Release(&view)
        cdef int version = packed[0] % (1 << FORMAT_BITS), size = packed[0] >> FORMAT_BITS
        if version > PACK_FORMAT:
            raise ValueError("this is not a packed Go position, or a newer release packed it")
        if version != PACK_FORMAT or not MIN_GO_SIZE <= size <= MAX_GO_SIZE:
            raise ValueError("this is not a packed Go position")
        if length != packed_bytes(size):
            raise ValueError("a packed {0}x{0} position has {1} bytes, not {2}".format(
                size, packed_bytes(size), length
            ))
        cdef CompiledBoard board = cls(size, komi)
        if not position_unpack(&position, &board.game.grid, packed):
            raise ValueError("the packed position is damaged: its stones or its ko are impossible")
        board.start(board.game.grid.size, board.komi)
        game_set_up(&board.game, &position)
        return board

    def areas(self):
        """Black's and White's points: stones, and empty points that reach only their stones."""
        cdef Plane areas[2]
        position_areas(&self.game.position, &self.game.grid, areas)
        return (plane_count(&areas[BLACK], &self.game.grid),
                plane_count(&areas[WHITE], &self.game.grid))

    def score(self):
        """Black's area less White's and the komi. Every stone on the board counts as alive."""
        return position_margin(&self.game.position, &self.game.grid) - self.komi

    def _key(self):
        cdef const Position *position = &self.game.position
        cdef int size = self.game.grid.size
        cdef uint64_t key = key_start(GAME_GO, size, size, position.turn), komi_bits
        cdef double komi = self.komi + 0.0   # -0.0 becomes 0.0, which it equals
        memcpy(&komi_bits, &komi, 8)
        return key_add(key_add(key_add(key, komi_bits), position.ko), position.hash)

    def _planes(self):
        cdef bytearray planes = blank_bytes(PLANES * self.game.grid.size * self.game.grid.size)
        game_observe(&self.game, <uint8_t *><char *>planes)
        return planes

    def _mask(self):
        cdef bytearray mask = blank_bytes(self.game.grid.size * self.game.grid.size + 1)
        game_mask(&self.game, <uint8_t *><char *>mask)
        return mask

    def is_over(self):
        """Whether the last two moves were passes."""
        return game_is_over(&self.game)

    def winner(self):
        """The side that the score favours, once the game is over; else None."""
        return SIDES[winner_by(game_lead(&self.game))] if game_is_over(&self.game) else None

    cdef BoardBinding frozen(self):
        return self.copy_as(CompiledBoard, MAX_PERFT_DEPTH)

    cdef DepthLimits depth_limits(self) noexcept:
        return DepthLimits(0 if game_is_over(&self.game) else UINT64_MAX, MAX_PERFT_DEPTH)

    cdef uint64_t count_lines(self, int depth, Budget *budget) noexcept nogil:
        return game_perft(&self.game, depth, budget)

    cdef int play_out(
        self, uint64_t games, uint64_t *tally, Random *random, Budget *budget
    ) except -1:
        with nogil:
            light_playouts(&self.game, games, tally, random, budget)
        return 0

    cdef Weights own_weights(self) noexcept:
        return Weights(WEIGHTS, 0)   # the network's shape decides the size

    def _payload_fault(self, bytes payload not None):
        if not network_is_sound(<const char *>payload, len(payload)):
            return "is not a network of 40 inputs and at most 64 channels that the kernel can run"

    def _weights_needed(self):
        return "go", "GO_OWNERSHIP", PLANES, self.game.grid.size, self.game.grid.size

    cdef Defaults engine_defaults(self) except *:
        cdef Defaults defaults
        defaults.effort = plan_effort(&self.game, Effort(0, 0))
        defaults.position_hash = position_key(&self.game.position)
        return defaults

    cdef void run_engine(self, const SearchRequest *request, SearchResult *result) noexcept nogil:
        choose_move(&self.game, request, result)


# How challenge.prototypes finds the C function.
PROTOTYPE = PyCapsule_New(<void *>c_Go, "Go", NULL)

cdef str SIZES = "from 2 to 19"


def Go(boardSize, oppRow, oppCol, privStorage, storageSize, newGame, playBlack):
    """The engine, as a contest entry. Returns (legalMove, moveRow, moveCol).

    Args:
        boardSize: 2 to 19.
        oppRow, oppCol: the opponent's last move; (-1, -1) for a pass, and on Black's first call.
        privStorage: a writable buffer, zero before the first call and kept between calls.
        storageSize: how many of its bytes to use; at least 1 MB.
        newGame: true on the entry's first call.
        playBlack: true if the entry moves first.

    Raises:
        ValueError: the size is out of range.
        StorageError: the storage is too short, in use or damaged, or holds another game.

    >>> from challenge import MEGABYTE, Go, configure
    >>> privStorage = bytearray(MEGABYTE)
    >>> configure(privStorage, nodes=2000)
    >>> Go(3, -1, -1, privStorage, MEGABYTE, True, True)
    (True, 1, 1)
    """
    return call_entry(take_turn, PLAYER_ENGINE, SIZES, boardSize, oppRow, oppCol,
                      privStorage, storageSize, newGame, playBlack)


def random_entry(boardSize, oppRow, oppCol, privStorage, storageSize, newGame, playBlack):
    """An entry that plays any legal point but its own eyes.

    Args:
        boardSize, oppRow, oppCol, privStorage, storageSize, newGame, playBlack: as for `Go`.

    Raises:
        ValueError, StorageError: as `Go` does.

    >>> from challenge import MEGABYTE, go
    >>> go.random_entry(9, 9, 0, bytearray(MEGABYTE), MEGABYTE, True, False)   # off the board
    (False, -1, -1)
    """
    return call_entry(take_turn, PLAYER_RANDOM, SIZES, boardSize, oppRow, oppCol,
                      privStorage, storageSize, newGame, playBlack)


def greedy_entry(boardSize, oppRow, oppCol, privStorage, storageSize, newGame, playBlack):
    """An entry that captures all it can, saves its stones from atari, and else plays at random.

    Args:
        boardSize, oppRow, oppCol, privStorage, storageSize, newGame, playBlack: as for `Go`.

    Raises:
        ValueError, StorageError: as `Go` does.

    >>> from challenge import MEGABYTE, go
    >>> go.greedy_entry(2, 0, 0, bytearray(MEGABYTE), MEGABYTE, True, False)   # no self-atari
    (True, 1, 1)
    """
    return call_entry(take_turn, PLAYER_GREEDY, SIZES, boardSize, oppRow, oppCol,
                      privStorage, storageSize, newGame, playBlack)


def dead_stones(CompiledBoard board not None, seed):
    cdef Random random
    random_seed(&random, seed_from(seed), 0)
    cdef CompiledBoard frozen = board.copy_as(CompiledBoard, 0)
    cdef Watcher watcher = Watcher()
    cdef Plane dead
    cdef Activations activations
    cdef Evaluator evaluator = Evaluator(resnet_shape(WEIGHTS), &frozen.game.grid, &activations)
    with watcher, nogil:
        budget_limit(&watcher.budget, Effort(0, 0), 16)
        find_dead_stones(&evaluator, &dead, &frozen.game.position, &random, &watcher.budget)
    return frozen.points_in(&dead)

"""What Python can do with any game's compiled board: count, play at random, search and solve."""

from random import getrandbits

cimport cython

from challenge._core.binding.calls cimport (
    CheckedWeights, Lease, Watcher, clamped, count_from, effort_from, seed_from,
)
from challenge._core.bits cimport bits_first
from challenge._core.cell cimport MAX_CELLS, MAX_SIZE, cell_at, cell_from_move
from challenge._core.network.resnet cimport resnet_is_sound, resnet_shape
from challenge._core.random cimport random_seed
from challenge._core.search.result cimport (
    BOUND_NONE, BOUND_UPPER, SCALE_NONE, VALUE_ONE, RootDetail, request_set_weights, result_start,
    search_request,
)
from challenge._core.storage.frame cimport MEGABYTE
from challenge._core.storage.resnet_storage cimport resnet_storage_bytes

from challenge._core.types import PASS, RootMove, Solution, SolveProgress

cdef tuple MOVES = (*[divmod(cell, MAX_SIZE) for cell in range(MAX_CELLS)], PASS)
# For each Scale.
cdef tuple SCALES = (None, "outcome", "score", "heuristic")
# Self-play gives the same weights for every move, and checking them costs as much as the search.
cdef bytes last_sound = None


cdef class BoardBinding:
    def __cinit__(self):
        self.played = []
        self.move_of = MOVES

    @property
    def moves(self):
        """The moves so far, passes included, as a new list."""
        return self.played.copy()

    cdef int cell_of(self, object move, int size) except -1:
        try:
            row, col = move
            return cell_from_move(clamped(row), clamped(col), size)
        except (TypeError, ValueError):
            raise TypeError(f"expected a (row, col) pair of integers, not {move!r}") from None

    cdef int cell_on_board(self, object cell, int size) except -1:
        cdef int index = self.cell_of(cell, size)
        if index >= MAX_CELLS:
            raise IndexError(f"{cell} is off the {size}x{size} board")
        return index

    cdef int take_back(self, int size) except -1:
        if not self.played:
            raise IndexError("there is no move to take back")
        return self.cell_of(self.played.pop(), size)

    cdef list cells_in(self, const uint64_t *rows, int size):
        """The set bits of a word for each row, as moves in reading order."""
        cdef list cells = []
        cdef uint64_t left
        cdef int row
        for row in range(size):
            left = rows[row]
            while left:
                cells.append(self.move_of[cell_at(row, bits_first(left))])
                left &= left - 1
        return cells

    def perft(self, depth):
        """Count the sequences of exactly `depth` moves from here, a pass being a move.

        Raises:
            ValueError: `depth` is negative, or above 256 (in Hex and Go, 64).

        >>> from challenge import othello
        >>> othello.Board().perft(3)
        56
        """
        cdef uint64_t plies = count_from(depth, "depth"), total = 0
        cdef BoardBinding board = self.frozen()
        cdef Watcher watcher = Watcher()
        cdef DepthLimits limits = board.depth_limits()
        if plies == 0 or plies > limits.game:
            return int(plies == 0)
        if plies > limits.perft:
            raise ValueError(f"depth must be at most {limits.perft}, not {depth}")
        with watcher, nogil:
            total = board.count_lines(<int>plies, &watcher.budget)
        return total

    def playouts(self, count, *, seed=None):
        """Play random games from here: (the first side's wins, the second's, draws).

        Args:
            count: how many. In Go, no side fills its own eyes.
            seed: by default drawn from `random`, so that random.seed() makes a program repeatable.

        >>> from challenge import hex
        >>> sum(hex.Board(11).playouts(1000))
        1000
        """
        cdef uint64_t games = count_from(count, "count")
        cdef uint64_t[3] tally = [0, 0, 0]
        cdef Watcher watcher = Watcher()
        cdef Random random
        random_seed(&random, seed_from(getrandbits(64) if seed is None else seed), 0)
        with watcher:
            self.frozen().play_out(games, tally, &random, &watcher.budget)
        return tally[0], tally[1], tally[2]

    cdef BoardBinding frozen(self):
        raise NotImplementedError

    cdef DepthLimits depth_limits(self) noexcept:
        return DepthLimits(0, 0)

    cdef uint64_t count_lines(self, int depth, Budget *budget) noexcept nogil:
        return 0

    cdef int play_out(
        self, uint64_t games, uint64_t *tally, Random *random, Budget *budget
    ) except -1:
        raise NotImplementedError

    cdef Weights own_weights(self) noexcept:
        return Weights(NULL, 0)

    def _payload_fault(self, bytes payload not None):
        """Why the engine cannot play this in place of its own weights, or None."""
        cdef Py_ssize_t size = self.own_weights().size
        return None if len(payload) == size else f"has {size:,} bytes, not {len(payload):,}"

    cdef Defaults engine_defaults(self) except *:
        raise NotImplementedError

    cdef void run_engine(self, const SearchRequest *request, SearchResult *result) noexcept nogil:
        result_start(result, -1)

    cdef void run_solver(self, const SearchRequest *request, SearchResult *result) noexcept nogil:
        result_start(result, -1)


@cython.final
cdef class Report:
    """A SearchResult as Python sees it. Only what is asked for is converted."""

    def __cinit__(self, BoardBinding board not None):
        self.move_of = board.move_of
        result_start(&self.result, -1)

    @property
    def move(self):
        return None if self.result.move < 0 else self.move_of[self.result.move]

    @property
    def value(self):
        return None if self.result.scale == SCALE_NONE else self.result.value / <double>VALUE_ONE

    @property
    def scale(self):
        return SCALES[<int>self.result.scale]

    @property
    def exact(self):
        return self.result.exact

    @property
    def line(self):
        return tuple([self.move_of[cell] for cell in self.result.line[:self.result.line_length]])

    @property
    def root_moves(self):
        return [self.root_move(index) for index in range(self.result.root_count)]

    @property
    def choice(self):
        """The chosen move among the root's, or None if they are not listed."""
        for index in range(self.result.root_count):
            if self.result.root_moves[index].move == self.result.move:
                return self.root_move(index)
        return None

    @property
    def visits(self):
        """Of all the root's moves."""
        return sum([each.visits for each in self.result.root_moves[:self.result.root_count]])

    @property
    def owners(self):
        return [each / <double>VALUE_ONE for each in self.result.owners[:self.result.owner_count]]

    cdef object root_move(self, int index):
        cdef RootDetail *detail = &self.result.details[index]
        cdef int priors = 0, other
        found = self.result.root_moves[index]
        for other in range(self.result.root_count if detail.prior else 0):
            priors += self.result.details[other].prior
        return RootMove(
            self.move_of[found.move],
            None if found.bound == BOUND_NONE else found.value / <double>VALUE_ONE,
            found.bound == BOUND_UPPER,
            found.visits,
            tuple([self.move_of[cell] for cell in detail.replies[:detail.reply_count]]),
            detail.margin / <double>VALUE_ONE if detail.has_margin else None,
            detail.prior / <double>priors if priors else None,
        )


cdef Report draft_of(BoardBinding board, const Budget *budget):
    """What a search that is waiting for its watch has found. It may have no move yet."""
    cdef Report draft = Report(board)
    draft.nodes = budget.progress.nodes
    if budget.view.report:
        budget.view.report(budget.view.search, &draft.result)
    return draft


def default_nodes(BoardBinding board not None):
    """The engine's effort for a move here, when it is given no limit."""
    return board.frozen().engine_defaults().effort.nodes


def check_weights(BoardBinding board not None, str name, bytes data not None, size_t storage_size):
    """A weights file's bytes, ready to play on boards of this size. A ValueError gives its name."""
    global last_sound
    # Only a caller with weights pays for importing the checksum's library.
    from challenge._core.network.loading import Needs, opened_for

    board = board.frozen()
    needs = Needs(*board._weights_needed())
    file, key = opened_for(needs, name, data)
    cdef CheckedWeights weights = CheckedWeights()
    weights.payload = file.payload
    cdef const void *payload = <const char *>weights.payload
    cdef size_t length = len(weights.payload), least
    weights.loaded.payload, weights.loaded.key = payload, key
    weights.loaded.is_resnet = file.architecture.name != needs.own_architecture
    if not weights.loaded.is_resnet:
        if weights.payload is not last_sound and (fault := board._payload_fault(weights.payload)):
            raise ValueError(f"{name}: the payload of {file.architecture.name} {fault}")
        last_sound = weights.payload
        return weights
    if not resnet_is_sound(payload, length):
        raise ValueError(f"{name}: the payload is not a RESNET that the kernel can run")
    if resnet_shape(payload).planes != needs.planes:
        raise ValueError(f"{name}: the network takes {resnet_shape(payload).planes} planes, "
                         f"but {needs.game} has {needs.planes}")
    least = resnet_storage_bytes(payload, needs.rows, needs.cols)
    if storage_size < least:
        raise ValueError(f"{name}: on {needs.cols}x{needs.rows} this network needs a storage of "
                         f"{least:,} bytes, not {storage_size:,}")
    return weights


def search(
    BoardBinding board not None, *, seconds=None, nodes=None, seed=0, storage=None, weights=None,
    bint explore=False, bint explain=False, watch=None,
):
    """Run the game's engine as `best_move` does.

    `explore` adds noise to the root's priors, and `explain` Go's statistics to the report.
    `watch` is called about twenty times a second with a Report of the search so far.
    """
    cdef Effort effort = effort_from(seconds, nodes)
    cdef uint64_t stream = seed_from(seed)
    board = board.frozen()
    cdef Defaults defaults = board.engine_defaults()
    if board.is_over():
        raise ValueError("the game is over, so there is no move to choose")

    cdef Report report = Report(board)
    cdef Watcher watcher = Watcher()
    cdef const Budget *budget = &watcher.budget
    if watch is not None:
        watcher.report = lambda *progress: watch(draft_of(board, budget))
    cdef Random random
    cdef SearchRequest request
    cdef CheckedWeights checked
    random_seed(&random, stream, defaults.position_hash)
    cdef Lease lease = Lease(bytearray(MEGABYTE) if storage is None else storage)
    with lease:
        request = search_request(
            effort if effort.nodes or effort.microseconds else defaults.effort, &watcher.budget,
            &random, board.own_weights().start, lease.start, lease.size,
        )
        request.explore, request.explain = explore, explain
        if weights is not None:
            from challenge._core.network.loading import name_and_bytes

            checked = check_weights(board, *name_and_bytes(weights), lease.size)
            request_set_weights(&request, &checked.loaded, effort.nodes != 0)
        with watcher, nogil:
            board.run_engine(&request, &report.result)
    report.nodes = watcher.budget.progress.nodes
    return report


def solve(BoardBinding board not None, storage, seconds, progress):
    """Run the game's solver, and return its Solution or raise TimeoutError."""
    cdef Effort effort = effort_from(seconds, None)
    board = board.frozen()
    cdef Report report = Report(board)

    def tell(nodes, lower, upper, int cell):
        progress(SolveProgress(nodes, lower, upper, None if cell < 0 else report.move_of[cell]))

    cdef Watcher watcher = Watcher(None if progress is None else tell)
    cdef Random random
    random_seed(&random, 0, 0)
    cdef Lease lease = Lease(storage)
    cdef SearchRequest request = search_request(
        effort, &watcher.budget, &random, board.own_weights().start, lease.start, lease.size
    )
    with watcher, lease, nogil:
        board.run_solver(&request, &report.result)
    nodes = watcher.budget.progress.nodes
    if not report.exact:
        raise TimeoutError(f"the position was not solved in {seconds} s ({nodes:,} nodes)")
    return Solution(report.result.value // VALUE_ONE, report.move, nodes, report.line)

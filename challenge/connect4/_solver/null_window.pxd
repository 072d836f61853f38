# Null-window alpha-beta search (Pearl's "test", in "Scout: A Simple Game-Searching Algorithm with
# Proven Optimal Properties", 1980): can the side to move score at least beta?
#
# The scores, the non-losing moves and ordering by threats follow Pascal Pons's "Solving Connect 4:
# How to Build a Perfect AI". With e cells empty, a win with the next disc scores (e + 1) // 2.

from libc.stdint cimport uint8_t, uint64_t
from libc.stdlib cimport abs
from libc.string cimport memset

from challenge._core.bits cimport prefetch
from challenge._core.cell cimport MAX_SIZE
from challenge._core.random cimport scramble
from challenge._core.search.abdada cimport Worker, worker_enter, worker_leave, worker_pick
from challenge._core.search.budget cimport Budget, budget_spend
from challenge._core.search.move_list cimport Ranked, ranked, ranked_pick
from challenge.connect4._rules.bitboard cimport (
    MAX_BITS, Bits, Geometry, cells_of, count_of, directions_of, first_of, line_starts, mirrored,
    playable, step_of, threats_of, tops_of, vertical_starts,
)
from challenge.connect4._solver.transposition cimport (
    FAIL_HIGH, FAIL_LOW, Bucket, Table, table_bucket, table_probe, table_store,
)
from challenge.connect4._solver.zugzwang cimport zugzwang_cutoff


# Move ordering: the weights, fitted to the nodes needed for random 7x6 positions.
cdef enum:
    PER_THREAT = 40         # that is not just above one of the opponent's
    PER_GOOD_PARITY = 10    # more for one that the mover would get in a zugzwang
    PER_NEAR_THREAT = 32    # more for one that is a single disc from playable
    FORCING = 35            # the move makes a playable threat
    STACKED = 80            # two threats, one on the other
    SPOILING = -20          # the move lets the opponent block a threat
    SPOILING_GOOD_PARITY = -50
    PER_WINDOW = 4          # through the cell, on an empty board
    PER_HALF_COLUMN = -8    # from the centre
    PER_LEVEL = 2
    STEALING = 16           # a cell that the opponent would get by following
    HISTORY_LIMIT = 1440    # a history score stays within plus or minus this
    HISTORY_SHIFT = 5       # and loses this many bits before it counts


cdef enum:
    MIRRORED_DISCS = 12     # later, a position and its mirror image hardly ever both occur
    ETC_EMPTIES = 12        # with fewer, a search is cheaper than probing every child
    SHARED_EMPTIES = 19     # from here up, several threads share a node


cdef struct NullWindow:
    Geometry geometry
    Table table
    Budget *budget
    Worker *worker                  # NULL for a search on one thread
    uint64_t pause_at               # a count of nodes
    bint halted                     # by that or the budget: no answer is valid from then on
    int mirror_from                 # the fewest empties at which mirror images share a key
    int cell_scores[MAX_BITS]       # what a cell is worth for where it lies
    int history[2][MAX_BITS]        # by the parity of the empties, and so by side


cdef inline void count_windows(NullWindow *search, Bits starts, int step) noexcept nogil:
    cdef int place
    while starts:
        for place in range(search.geometry.connect):
            search.cell_scores[first_of(starts) + place * step] += PER_WINDOW
        starts &= starts - 1


cdef inline void null_window_start(NullWindow *search, Bits like) noexcept nogil:
    """The geometry, the table and the budget are set already."""
    cdef const Geometry *geometry = &search.geometry
    cdef Bits cells = cells_of(geometry, like)
    cdef int direction, step, col, level
    for col in range(geometry.cols):
        for level in range(geometry.rows):
            search.cell_scores[col * (geometry.rows + 1) + level] = (
                PER_HALF_COLUMN * abs(2 * col + 1 - geometry.cols) + PER_LEVEL * level
            )
    memset(search.history, 0, sizeof(search.history))
    search.mirror_from = geometry.cols * geometry.rows - MIRRORED_DISCS
    count_windows(search, vertical_starts(geometry, cells), 1)
    for direction in range(directions_of(geometry, like)):
        step = step_of(geometry, like, direction)
        count_windows(search, line_starts(geometry, cells, step), step)


cdef inline Bits non_losing_moves(
    const Geometry *geometry, Bits taken, Bits threats
) noexcept nogil:
    """The moves after which an opponent with these threats cannot win at once."""
    cdef Bits moves = playable(geometry, taken), blocks = moves & threats
    moves = blocks if blocks else moves
    return 0 if blocks & (blocks - 1) else moves & ~(threats >> 1)


cdef inline Bits key_of(
    const NullWindow *search, Bits mine, Bits taken, int empties
) noexcept nogil:
    cdef Bits key = mine + taken, image
    if empties < search.mirror_from:
        return key
    image = mirrored(&search.geometry, key)
    return image if image < key else key


cdef inline int move_score(
    const NullWindow *search, Bits move, Bits taken, Bits had, Bits threats, Bits theirs,
    int empties,
) noexcept nogil:
    """The mover `had` some threats, and has `threats` after the move; the opponent has `theirs`."""
    cdef const Geometry *geometry = &search.geometry
    cdef Bits own = tops_of(geometry, taken) ^ (<Bits>(empties & 1) - 1)
    cdef Bits useful = threats & ~(theirs << 1), moves = playable(geometry, <Bits>(taken | move))
    cdef Bits spoiled = had & move << 1
    cdef int cell = first_of(move)
    return (
        search.cell_scores[cell] + (search.history[empties & 1][cell] >> HISTORY_SHIFT)
        + PER_THREAT * count_of(useful) + PER_GOOD_PARITY * count_of(<Bits>(useful & own))
        + PER_NEAR_THREAT * count_of(<Bits>(useful & moves << 1))
        + FORCING * (threats & moves != 0) + STACKED * (useful & useful >> 1 != 0)
        + SPOILING * (spoiled != 0) + SPOILING_GOOD_PARITY * (spoiled & own != 0)
        + STEALING * (move & tops_of(geometry, taken) & ~own != 0)
    )


cdef inline void history_update(int *history, Bits good, Bits bad) noexcept nogil:
    """The history heuristic (Schaeffer, 1989): favour a cutoff over the moves tried before it."""
    cdef int cell = first_of(good)
    history[cell] += (HISTORY_LIMIT - history[cell]) * min(count_of(bad), 16) >> 5
    while bad:
        cell = first_of(bad)
        history[cell] -= (HISTORY_LIMIT + history[cell]) >> 5
        bad &= bad - 1


cdef inline bint null_window_search(
    NullWindow *search, Bits mine, Bits taken, Bits my_threats, Bits their_threats, int empties,
    int beta,
) noexcept nogil:
    """Whether it fails high. For a side that cannot win at once, and has a non-losing move."""
    cdef const Geometry *geometry = &search.geometry
    cdef Bits theirs = mine ^ taken, moves = non_losing_moves(geometry, taken, their_threats)
    cdef Bits move, key, after, threats, tried = 0
    cdef Bits threats_after[MAX_SIZE]
    cdef Ranked order[MAX_SIZE]     # of the indices into these
    cdef uint8_t cells[MAX_SIZE]
    cdef int count = 0, index, rank, probe, score
    cdef uint64_t nodes = search.budget.progress.nodes
    cdef bint fails_high = False
    cdef Bucket bucket
    if budget_spend(search.budget, 1) or nodes >= search.pause_at:
        search.halted = True
        return False

    # 1. Mate distance pruning: too few cells are left for beta to be in doubt.
    if beta <= -((empties - 2) >> 1) or beta > (empties - 1) >> 1 or empties <= 2:
        return beta <= 0

    # 2. A single reply is played at once, without the table.
    if not moves & (moves - 1):
        after = taken | moves
        threats = threats_of(geometry, <Bits>(mine | moves), after)
        return (not non_losing_moves(geometry, after, threats)
                or zugzwang_cutoff(geometry, theirs, after, threats, empties - 1, 1 - beta)
                or not null_window_search(search, theirs, after, <Bits>(their_threats & ~moves),
                                          threats, empties - 1, 1 - beta))

    # 3. Probe the transposition table.
    key = key_of(search, mine, taken, empties)
    bucket = table_bucket(&search.table, key, empties)
    probe = table_probe(bucket, key, beta)
    if probe:
        return probe == FAIL_HIGH

    # 4. Score the moves. One that leaves no reply, or that zugzwang settles, is a cutoff.
    while moves:
        move = moves & -moves
        moves ^= move
        after = taken | move
        threats = threats_of(geometry, <Bits>(mine | move), after)
        if not non_losing_moves(geometry, after, threats):
            return True
        if zugzwang_cutoff(geometry, theirs, after, threats, empties - 1, 1 - beta):
            table_store(bucket, key, beta, True, 1)
            return True
        prefetch(table_bucket(
            &search.table, key_of(search, theirs, after, empties - 1), empties - 1
        ).slots)
        score = move_score(search, move, taken, my_threats, threats, their_threats, empties)
        threats_after[count], cells[count] = threats, <uint8_t>first_of(move)
        order[count] = ranked(score, count)
        count += 1

    # 5. Enhanced transposition cutoff (ETC): the table may refute a child already.
    if empties >= ETC_EMPTIES:
        for index in range(count):
            after = key_of(search, theirs, <Bits>(taken | <Bits>1 << cells[index]), empties - 1)
            fails_high |= FAIL_LOW == table_probe(
                table_bucket(&search.table, after, empties - 1), after, 1 - beta
            )

    # 6. Search the moves in order. Other threads may share a large node.
    cdef Worker *worker = search.worker if empties >= SHARED_EMPTIES else NULL
    if worker:
        worker_enter(worker, empties, scramble(<uint64_t>(mine + taken)) + bucket.check)
    for rank in range(0 if fails_high else count):
        if worker:
            index = worker_pick(worker, empties, order, rank, count, rank == 0)
        else:
            index = ranked_pick(order, rank, count)
        move = <Bits>1 << cells[index]
        fails_high = not null_window_search(
            search, theirs, <Bits>(taken | move), their_threats, threats_after[index], empties - 1,
            1 - beta,
        )
        if search.halted:
            break
        if fails_high:
            if tried:
                history_update(search.history[empties & 1], move, tried)
            break
        tried |= move

    # 7. Store the bound, or look up the one that another thread has found meanwhile.
    if not search.halted:
        table_store(bucket, key, beta, fails_high, search.budget.progress.nodes - nodes)
    if worker and worker_leave(worker, empties, not search.halted):
        search.halted = False
        return null_window_search(search, mine, taken, my_threats, their_threats, empties, beta)
    return fails_high

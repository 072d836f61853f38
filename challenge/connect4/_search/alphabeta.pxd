# Iterative-deepening alpha-beta over the evaluation of _eval/windows.pxd: principal variation
# search (Marsland and Campbell, "Parallel Search of Strongly Ordered Game Trees", 1982), with a
# transposition table, single-reply extensions and late move reductions.
#
# On a wide board the last moves are not searched at all, so nothing here is a proof.

from libc.stdint cimport int16_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport abs

from challenge._core.bits cimport bit, bits_first
from challenge._core.cell cimport MAX_SIZE
from challenge._core.random cimport Random, random_below
from challenge._core.search.budget cimport Budget, budget_spend
from challenge._core.search.move_list cimport (
    TOP_MERIT, Ranked, ranked, ranked_cell, ranked_merit, ranked_pick, ranked_promote,
)
from challenge._core.search.result cimport (
    BOUND_EQUAL, BOUND_NONE, BOUND_UPPER, VALUE_ONE, RootMove, SearchResult, result_extend_line,
)
from challenge.connect4._eval.windows cimport (
    MAX_VALUE, Windows, windows_move_score, windows_play, windows_undo, windows_value,
)


cdef enum:
    WIN = 26000         # plus the cells left empty, so that a faster win is better
    INFINITE = 32000
    MAX_DEPTH = 60
    MAX_PLY = 100       # with the forced moves
    MAX_WIDTH = 10      # moves tried below the root
    TABLE_ENTRIES = 16384
    LOWER_BOUND = 1     # an exact value has both
    UPPER_BOUND = 2


# An entry of the transposition table. A wrong one can only cost strength.
cdef struct TableEntry:
    uint32_t check      # the high half of the hash
    int16_t value
    uint8_t depth
    uint8_t move        # the column, and above its six bits the bounds


cdef struct AlphaBeta:
    TableEntry *table
    uint32_t entries           # in the table
    Budget *budget
    int cost                   # of a position, in the solver's nodes, which take less time
    RootMove root[MAX_SIZE]    # by column: what its deepest finished search found
    Windows windows


cdef inline TableEntry *table_entry(const AlphaBeta *search) noexcept nogil:
    """The hash's lowest 14 bits choose among TABLE_ENTRIES, and the next ones in a larger table."""
    cdef uint32_t low = <uint32_t>search.windows.hash
    return &search.table[<uint64_t>(low << 18 | low >> 14) * search.entries >> 32]


cdef inline int score_moves(
    const Windows *windows, uint64_t columns, int hash_move, Ranked *moves
) noexcept nogil:
    cdef int count = 0, col, merit
    while columns:
        col = bits_first(columns)
        columns &= columns - 1
        merit = windows_move_score(windows, col)
        if windows.wins_above[windows.turn] & bit(col):
            merit //= 4   # it lets the opponent block one of the mover's threats
        moves[count] = ranked(TOP_MERIT if col == hash_move else merit, col)
        count += 1
    return count


cdef inline uint64_t non_losing_columns(const Windows *windows) noexcept nogil:
    """The columns after which the opponent cannot win at once."""
    cdef uint64_t blocks = windows.wins[1 - windows.turn]
    if blocks & (blocks - 1):
        return 0
    return (blocks if blocks else windows.open_columns) & ~windows.wins_above[1 - windows.turn]


cdef inline int forced_move(const Windows *windows) noexcept nogil:
    """A win at once, the one column that does not lose at once, or any if all do. Else -1."""
    cdef uint64_t columns = non_losing_columns(windows)
    if windows.wins[windows.turn]:
        return bits_first(windows.wins[windows.turn])
    if not columns:
        return bits_first(windows.wins[1 - windows.turn] or windows.open_columns)
    return -1 if columns & (columns - 1) else bits_first(columns)


cdef inline int search_move(
    AlphaBeta *search, int col, int rank, int depth, int ply, int alpha, int beta
) noexcept nogil:
    """A late move must beat alpha at reduced depth, then with a null window, to get a full one."""
    cdef int value = alpha + 1
    windows_play(&search.windows, col)
    if rank >= 3 and depth >= 3:
        value = -alpha_beta(search, depth - 2 - (rank >= 6), ply + 1, -alpha - 1, -alpha)
    if rank and value > alpha:
        value = -alpha_beta(search, depth - 1, ply + 1, -alpha - 1, -alpha)
    if not rank or alpha < value < beta:
        value = -alpha_beta(search, depth - 1, ply + 1, -beta, -alpha)
    windows_undo(&search.windows, col)
    return value


cdef inline int alpha_beta(
    AlphaBeta *search, int depth, int ply, int alpha, int beta
) noexcept nogil:
    """The value for the side to move, which cannot win at once."""
    cdef Windows *windows = &search.windows
    cdef uint64_t columns = non_losing_columns(windows)
    cdef TableEntry *slot = table_entry(search)
    cdef TableEntry entry
    cdef Ranked moves[MAX_SIZE]
    cdef int best = -INFINITE, best_move = -1, bounds, count, rank, col, value

    # 1. Draws and losses.
    if budget_spend(search.budget, search.cost) or not windows.empties:
        return 0
    if not columns:
        return -WIN - windows.empties + 1

    # 2. Single-reply extension: a forced move costs no depth.
    if not columns & (columns - 1) and ply < MAX_PLY:
        return search_move(search, bits_first(columns), 0, depth + 1, ply, alpha, beta)

    # 3. Static evaluation.
    if depth <= 0 or ply >= MAX_PLY:
        return windows_value(windows)

    # 4. Transposition table: a cutoff, or a move to try first.
    entry = slot[0]
    if entry.check == windows.hash >> 32 and -INFINITE < entry.value < INFINITE:
        best_move, bounds = entry.move & 63, entry.move >> 6
        if entry.depth >= depth and (bounds & LOWER_BOUND and entry.value >= beta
                                     or bounds & UPPER_BOUND and entry.value <= alpha):
            return entry.value

    # 5. The moves in order, until a beta cutoff.
    count = score_moves(windows, columns, best_move, moves)
    budget_spend(search.budget, search.cost * count // 4)
    for rank in range(min(count, MAX_WIDTH)):
        col = ranked_pick(moves, rank, count)
        value = search_move(search, col, rank, depth, ply, max(alpha, best), beta)
        if search.budget.stopped:
            return 0
        if value > best:
            best, best_move = value, col
            if best >= beta:
                break

    # 6. Store the result, over whatever was there.
    bounds = LOWER_BOUND * (best > alpha) | UPPER_BOUND * (best < beta)
    slot[0] = TableEntry(
        <uint32_t>(windows.hash >> 32), <int16_t>best, <uint8_t>depth,
        <uint8_t>(best_move | bounds << 6),
    )
    return best


cdef inline void iterative_deepening(
    AlphaBeta *search, int max_depth, Random *random, Ranked *moves
) noexcept nogil:
    """List the non-losing moves, best first. There must be one, and no win."""
    cdef Windows *windows = &search.windows
    cdef uint64_t columns = non_losing_columns(windows)
    cdef int count, col, depth, rank, value, best

    # 1. Order the root, with a little noise, so that chance decides between equals.
    count = score_moves(windows, columns, -1, moves)
    for rank in range(count):
        col = ranked_cell(moves[rank])
        value = 4 * ranked_merit(moves[rank]) - abs(2 * col + 1 - windows.cols) // 2
        moves[rank] = ranked(value + random_below(random, 16), col)
        search.root[col] = RootMove(col, 0, 0, BOUND_NONE)
    for rank in range(count):
        ranked_pick(moves, rank, count)

    # 2. A ply deeper each time, until the budget ends or no faster win can be found.
    for depth in range(1, max_depth + 1 if count > 1 else 1):
        best = -INFINITE
        for rank in range(count):
            col = ranked_cell(moves[rank])
            value = search_move(search, col, rank, depth, 0, best, INFINITE)
            if search.budget.stopped:
                return
            search.root[col].value = value * VALUE_ONE
            search.root[col].bound = BOUND_EQUAL if value > best else BOUND_UPPER
            if value > best:
                best = value
                ranked_promote(moves, rank)
        if abs(best) > MAX_VALUE and depth > WIN + windows.empties - abs(best):
            break


cdef inline void extend_line(AlphaBeta *search, SearchResult *result) noexcept nogil:
    """Follow the result's move with forced ones, and with the table's unless the score is proved.

    It leaves the windows at the end of the line.
    """
    cdef Windows *windows = &search.windows
    cdef TableEntry entry
    cdef int col = result.move
    while windows.empties > 1 and not windows.wins[windows.turn]:
        windows_play(windows, col)
        col, entry = forced_move(windows), table_entry(search)[0]
        if (col < 0 and not result.exact and entry.check == windows.hash >> 32
                and non_losing_columns(windows) & bit(entry.move & 63)):
            col = entry.move & 63
        if col < 0 or not result_extend_line(result, col):
            return

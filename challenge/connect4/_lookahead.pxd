# Alpha-beta over the evaluation of _windows.pxd, a ply deeper each time, until the budget ends.
#
# Moves that lose at once are never tried, and a forced move costs no depth. Moves that promise
# little are searched less deeply, and on a wide board not at all, so nothing here is a proof.

from libc.stdint cimport int16_t, uint8_t, uint32_t, uint64_t

from challenge._core.bits cimport bit, bits_first
from challenge._core.budget cimport Budget, budget_spend
from challenge._core.random cimport Random, random_below
from challenge.connect4._ranking cimport Ranking, ranking_insert, ranking_promote
from challenge.connect4._windows cimport (
    MAX_VALUE, Windows, windows_play, windows_promise, windows_undo, windows_value,
)


cdef enum:
    WIN = 26000         # plus the cells left empty, so that a faster win is better
    INFINITE = 32000
    MAX_DEPTH = 60
    MAX_PLY = 100       # with the forced moves
    MAX_WIDTH = 10      # moves tried below the root
    GUESSES = 16384


cdef enum Bound:
    AT_LEAST = 1
    AT_MOST = 2


# What an earlier search made of a position. A wrong one can only cost strength.
cdef struct Guess:
    uint32_t check
    int16_t value
    uint8_t depth
    uint8_t move        # the column, and above its six bits a set of Bounds


cdef struct Lookahead:
    Guess *guesses
    Budget *budget
    int cost            # of a position, in the solver's nodes, which take less time
    Windows windows


cdef inline void rank_by_promise(
    const Windows *windows, uint64_t moves, int favourite, Ranking *ranking
) noexcept nogil:
    cdef int col, key
    ranking.count = 0
    while moves:
        col = bits_first(moves)
        moves &= moves - 1
        key = windows_promise(windows, col)
        if windows.traps[windows.turn] & bit(col):
            key //= 4   # it lets the opponent block one of the mover's threats
        ranking_insert(ranking, col, 1 << 30 if col == favourite else key)


cdef inline uint64_t safe_moves(const Windows *windows) noexcept nogil:
    """The columns after which the opponent cannot win at once."""
    cdef uint64_t blocks = windows.wins[1 - windows.turn]
    if blocks & (blocks - 1):
        return 0
    return (blocks if blocks else windows.open_columns) & ~windows.traps[1 - windows.turn]


cdef inline int move_value(
    Lookahead *search, int col, int rank, int depth, int ply, int alpha, int beta
) noexcept nogil:
    """Later moves have to show with a null window that they deserve a full one."""
    cdef int value = alpha + 1
    windows_play(&search.windows, col)
    if rank >= 3 and depth >= 3:
        value = -look_ahead(search, depth - 2 - (rank >= 6), ply + 1, -alpha - 1, -alpha)
    if rank and value > alpha:
        value = -look_ahead(search, depth - 1, ply + 1, -alpha - 1, -alpha)
    if not rank or alpha < value < beta:
        value = -look_ahead(search, depth - 1, ply + 1, -beta, -alpha)
    windows_undo(&search.windows, col)
    return value


cdef inline int look_ahead(
    Lookahead *search, int depth, int ply, int alpha, int beta
) noexcept nogil:
    """The value for the side to move, which cannot win at once."""
    cdef Windows *windows = &search.windows
    cdef uint64_t moves = safe_moves(windows)
    cdef Guess *slot = &search.guesses[windows.hash % GUESSES]
    cdef Guess guess
    cdef Ranking ranking
    cdef int best = -INFINITE, best_move = -1, bounds, rank, value
    if budget_spend(search.budget, search.cost) or not windows.empties:
        return 0
    if not moves:
        return -WIN - windows.empties + 1
    if not moves & (moves - 1) and ply < MAX_PLY:
        return move_value(search, bits_first(moves), 0, depth + 1, ply, alpha, beta)
    if depth <= 0 or ply >= MAX_PLY:
        return windows_value(windows)

    guess = slot[0]
    if guess.check == windows.hash >> 32 and -INFINITE < guess.value < INFINITE:
        best_move, bounds = guess.move & 63, guess.move >> 6
        if guess.depth >= depth and (bounds & AT_LEAST and guess.value >= beta
                                     or bounds & AT_MOST and guess.value <= alpha):
            return guess.value
    rank_by_promise(windows, moves, best_move, &ranking)
    budget_spend(search.budget, search.cost * ranking.count // 4)
    for rank in range(min(ranking.count, MAX_WIDTH)):
        value = move_value(search, ranking.columns[rank], rank, depth, ply, max(alpha, best), beta)
        if search.budget.stopped:
            return 0
        if value > best:
            best, best_move = value, ranking.columns[rank]
            if best >= beta:
                break
    bounds = AT_LEAST * (best > alpha) | AT_MOST * (best < beta)
    slot[0] = Guess(
        <uint32_t>(windows.hash >> 32), <int16_t>best, <uint8_t>depth,
        <uint8_t>(best_move | bounds << 6),
    )
    return best


cdef inline void rank_moves(
    Lookahead *search, int max_depth, Random *random, Ranking *ranking
) noexcept nogil:
    """The moves worth a thought, best first: at least one. Chance decides between equals."""
    cdef Windows *windows = &search.windows
    cdef uint64_t moves = safe_moves(windows), urgent = windows.wins[windows.turn]
    cdef int col, depth, rank, value, best
    if urgent or not moves:
        urgent = urgent or windows.wins[1 - windows.turn] or windows.open_columns
        ranking.count, ranking.columns[0] = 1, <uint8_t>bits_first(urgent)
        return
    ranking.count = 0
    for col in range(windows.cols):
        if moves & bit(col):
            value = 16 * windows_promise(windows, col) - abs(2 * col + 1 - windows.cols) // 4
            ranking_insert(ranking, col, value + random_below(random, 64))
    for depth in range(1, max_depth + 1 if ranking.count > 1 else 1):
        best = -INFINITE
        for rank in range(ranking.count):
            value = move_value(search, ranking.columns[rank], rank, depth, 0, best, INFINITE)
            if search.budget.stopped:
                return
            if value > best:
                best = value
                ranking_promote(ranking, rank)
        if abs(best) > MAX_VALUE and depth > WIN + windows.empties - abs(best):
            return

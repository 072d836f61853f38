# Selective search on a large board: principal variation search with late move reductions, over
# a beam of moves. The choice of candidates is our own.
#
# A large board is many small fights. At the root each move of both sides is evaluated once. Below
# it, a node's candidates are the moves that were best at the root, those that have become legal
# since, and the replies to the last two moves. Of these it follows the best few.
# So a node's cost does not grow with the area, and only the root's grows with the frontier.
#
# Values are in 1/LARGE_DISC of a disc, for the side to move. To fit 16 bits they count from the
# root's static evaluation.

from libc.stdint cimport int16_t, int64_t, uint64_t
from libc.string cimport memcpy, memset

from challenge._core.bits cimport bit, bits_first, bits_last
from challenge._core.cell cimport MAX_CELLS, MAX_SIZE, PASS_CELL, cell_at, cell_col, cell_row
from challenge._core.random cimport Random, random_below
from challenge._core.search.budget cimport Budget, budget_spend
from challenge._core.search.move_list cimport (
    TOP_MERIT, Ranked, ranked, ranked_cell, ranked_merit, ranked_pick, ranked_promote,
)
from challenge._core.search.result cimport VALUE_ONE, SearchResult, result_start
from challenge.othello._eval.evaluator cimport (
    Evaluator, Undo, clamped_score, control_score, engine_discs, evaluate, evaluator_has_room,
    evaluator_margin, evaluator_play, evaluator_undo, wipe_out_risk,
)
from challenge.othello._eval.tables cimport EVAL_DISC
from challenge.othello._rules.lines cimport (
    cell_along, line_through, lines_flips, lines_key, place_in_line,
)
from challenge.othello._rules.position cimport BLACK, WHITE
from challenge.othello._search.report cimport report_root_move
from challenge.othello._search.transposition_table cimport (
    INFINITE, NO_MOVE, TranspositionTable, TTEntry, tt_miss, tt_probe, tt_store,
)


cdef enum:
    LARGE_DISC = 8
    MAX_LARGE_DEPTH = 15
    KEPT_MOVES = 7      # how many of each side's best moves at the root stay candidates
    ROOT_MOVES = 24     # how many the root itself follows
    OPENING_DISCS = 10  # with fewer on the board, the root's noise is large
    NODE_MOVES = 96     # candidates beyond these are ignored


cdef struct LargeSearch:
    Evaluator evaluator
    TranspositionTable table
    Budget *budget
    uint64_t salt                       # keeps out table entries that count from another root
    int root_side, root_score, root_margin, root_risk
    int root_estimate                   # of the final disc difference
    int disc_worth                      # at the root, with the risk and the control that go with it
    uint64_t ignored[2][MAX_SIZE]       # legal at the root, and not among the best
    int16_t gains[2][MAX_CELLS]         # what each move gained when it was last made
    Ranked moves[ROOT_MOVES]            # best first, each with the noise added to its value
    int count


cdef inline int relative_value(const LargeSearch *search, int side, int score) noexcept nogil:
    score -= search.root_score if side == search.root_side else -search.root_score
    return min(max(score // (EVAL_DISC // LARGE_DISC), 1 - INFINITE), INFINITE - 1)


cdef inline int static_value(const LargeSearch *search, int side) noexcept nogil:
    return relative_value(search, side, evaluate(&search.evaluator, side))


cdef inline int game_over_value(const LargeSearch *search, int side) noexcept nogil:
    """A game that ends early leaves cells that the engine might have won. The score is the
    margin, so it avoids even a wipe-out of the opponent while many of them remain."""
    cdef int lead = search.evaluator.lines.lead * (1 - 2 * search.root_side)
    cdef int empties = search.evaluator.lines.empties
    cdef int score = EVAL_DISC * (lead - (empties // 4 if lead > 0 else empties))
    # Other values include the risk and the plan, so an ending must not look like an escape.
    score += search.root_score - search.root_margin
    if lead <= 0:
        score -= wipe_out_risk(&search.evaluator) - search.root_risk
    return relative_value(search, side, score if side == search.root_side else -score)


cdef inline void large_play(LargeSearch *search, Undo *undo, int side, int cell) noexcept nogil:
    cdef int before = evaluate(&search.evaluator, side), gain
    lines_flips(&search.evaluator.lines, side, cell, &undo.flips)
    evaluator_play(&search.evaluator, undo, side, cell)
    gain = (evaluate(&search.evaluator, side) - before) // (EVAL_DISC // LARGE_DISC)
    search.gains[side][cell] = min(max(gain, -INFINITE), INFINITE)
    search.budget.progress.nodes += 1


cdef inline int move_gain(LargeSearch *search, int side, int cell) noexcept nogil:
    cdef Undo undo
    large_play(search, &undo, side, cell)
    evaluator_undo(&search.evaluator, &undo)
    return search.gains[side][cell]


cdef inline void add_replies(const LargeSearch *search, int cell, uint64_t *rows) noexcept nogil:
    """Mark the cells around a move, and the next empty cell along each line through it."""
    cdef const uint64_t *discs
    cdef uint64_t column = bit(cell_col(cell)), empty, side_of_move
    cdef int axis, row, place, reply
    if cell == PASS_CELL:
        return
    for row in range(max(cell_row(cell) - 1, 0), min(cell_row(cell) + 2, MAX_SIZE)):
        rows[row] |= column | column << 1 | column >> 1
    for axis in range(4):
        discs = search.evaluator.lines.discs[line_through(cell, axis)]
        empty = search.evaluator.shapes[line_through(cell, axis)].cells & ~(
            discs[BLACK] | discs[WHITE])
        place = place_in_line(cell, axis)
        side_of_move = empty >> place << place
        if side_of_move:
            reply = cell_along(cell, axis, bits_first(side_of_move))
            rows[cell_row(reply)] |= bit(cell_col(reply))
        if empty ^ side_of_move:
            reply = cell_along(cell, axis, bits_last(empty ^ side_of_move))
            rows[cell_row(reply)] |= bit(cell_col(reply))


cdef inline int candidate_moves(
    LargeSearch *search, int side, int last, int before_last, Ranked *order
) noexcept nogil:
    """Ranked by what they gained last time. 0 only if `side` must pass."""
    cdef int size = search.evaluator.lines.size, count = 0, row, cell
    cdef const uint64_t *legal = search.evaluator.legal[side]
    cdef uint64_t replies[MAX_SIZE]
    cdef uint64_t cells
    cdef int total = search.evaluator.tally.moves[side]
    memset(replies, 0 if total > KEPT_MOVES else 0xFF, sizeof(replies))
    add_replies(search, last, replies)
    add_replies(search, before_last, replies)
    while total and not count:
        for row in range(size):
            cells = legal[row] & (replies[row] | ~search.ignored[side][row])
            while cells and count < NODE_MOVES:
                cell = cell_at(row, bits_first(cells))
                cells &= cells - 1
                order[count] = ranked(search.gains[side][cell], cell)
                count += 1
        memset(replies, 0xFF, sizeof(replies))
    return count


cdef inline int large_search_move(
    LargeSearch *search, int side, int cell, int last, int depth, int rank, int alpha, int beta
) noexcept nogil:
    """After the first move a null window, and from the third a reduction by two plies."""
    cdef Undo undo
    cdef int value = alpha + 1
    large_play(search, &undo, side, cell)
    if rank >= 2 and depth >= 4:
        value = -large_pvs(search, 1 - side, cell, last, depth - 3, -alpha - 1, -alpha)
    if value > alpha and rank and alpha + 1 < beta:
        value = -large_pvs(search, 1 - side, cell, last, depth - 1, -alpha - 1, -alpha)
    if value > alpha and (value < beta or not rank or alpha + 1 == beta):
        value = -large_pvs(search, 1 - side, cell, last, depth - 1, -beta, -alpha)
    evaluator_undo(&search.evaluator, &undo)
    return value


cdef inline int large_pvs(
    LargeSearch *search, int side, int last, int before_last, int depth, int alpha, int beta
) noexcept nogil:
    cdef uint64_t key = lines_key(&search.evaluator.lines, side) ^ search.salt
    cdef TTEntry entry = tt_miss()
    cdef Ranked order[NODE_MOVES]
    cdef int static_eval = static_value(search, side), best = -INFINITE, best_cell = NO_MOVE
    cdef int count, rank, cell, value
    if depth == 0 or not evaluator_has_room(&search.evaluator) or budget_spend(search.budget, 1):
        return static_eval

    # 1. Probe the transposition table.
    if depth > 1:
        entry = tt_probe(&search.table, key, depth, 0)
        if entry.lower >= beta:
            return entry.lower
        if entry.upper <= alpha:
            return entry.upper

    # 2. Generate the candidates. With none, pass or end the game.
    count = candidate_moves(search, side, last, before_last, order)
    if not count:
        if last == PASS_CELL:
            return game_over_value(search, side)
        return -large_pvs(search, 1 - side, PASS_CELL, last, depth, -beta, -alpha)

    # 3. One ply from the leaves, a move's value is its static gain.
    if depth == 1:
        for rank in range(count):
            cell = ranked_pick(order, rank, count)
            best = max(best, static_eval + move_gain(search, side, cell))
            if best >= beta:
                break
        return min(max(best, 1 - INFINITE), INFINITE - 1)

    # 4. Order them: the hash move, then by static gain.
    for rank in range(count):
        cell = ranked_cell(order[rank])
        value = TOP_MERIT if cell == entry.move else move_gain(search, side, cell)
        order[rank] = ranked(value, cell)

    # 5. Search a beam of depth + 1 moves, and store the result.
    for rank in range(min(count, 1 + depth)):
        cell = ranked_pick(order, rank, count)
        value = large_search_move(search, side, cell, last, depth, rank, max(alpha, best), beta)
        if value > best:
            best, best_cell = value, cell
            if best >= beta:
                break
    if not search.budget.stopped:
        tt_store(&search.table, key, depth, 0, alpha, beta, best, best_cell)
    return best


cdef inline void order_root_moves(
    LargeSearch *search, int side, int noise, Random *random
) noexcept nogil:
    """Evaluate the moves of one side, from a random row on, and keep the best in search.moves."""
    cdef uint64_t *ignored = search.ignored[side]
    cdef uint64_t cells
    cdef int size = search.evaluator.lines.size, first = random_below(random, size)
    cdef int step, row, cell, index
    cdef Ranked move
    memcpy(ignored, search.evaluator.legal[side], sizeof(search.ignored[side]))
    search.count = 0
    for step in range(size):
        row = (first + step) % size
        cells = ignored[row]
        while cells and not (search.count and budget_spend(search.budget, 0)):
            cell = cell_at(row, bits_first(cells))
            cells &= cells - 1
            move = ranked(move_gain(search, side, cell) + random_below(random, noise), cell)
            index = search.count
            search.count = min(index + 1, ROOT_MOVES)
            while index and search.moves[index - 1] < move:
                if index < ROOT_MOVES:
                    search.moves[index] = search.moves[index - 1]
                index -= 1
            if index < ROOT_MOVES:
                search.moves[index] = move
    for index in range(search.count):
        cell = ranked_cell(search.moves[index])
        search.moves[index] = ranked(
            ranked_merit(search.moves[index]) - search.gains[side][cell], cell
        )
        if index < KEPT_MOVES:
            ignored[cell_row(cell)] ^= bit(cell_col(cell))


cdef inline int reported_value(const LargeSearch *search, int value) noexcept nogil:
    """A root move's value as a final disc difference, times VALUE_ONE. It counts from the root's
    estimate, which leaves out what only steers play. Much of a line's gain is control, or a smaller
    risk of a wipe-out, and those are no margin either."""
    cdef int gain = value * (EVAL_DISC // LARGE_DISC)
    cdef int score = search.root_estimate + <int>(<int64_t>gain * EVAL_DISC // search.disc_worth)
    cdef int most = EVAL_DISC * search.evaluator.lines.size * search.evaluator.lines.size
    return min(max(score, -most), most) * (VALUE_ONE // EVAL_DISC)


cdef inline int large_deepening(
    LargeSearch *search, int side, Random *random, SearchResult *result
) noexcept nogil:
    """Iterative deepening, until the budget is spent. `side` must have a move."""
    cdef int size = search.evaluator.lines.size, depth, rank, cell, bonus, best, value, count
    cdef int discs = size * size - search.evaluator.lines.empties
    cdef Ranked moves[ROOT_MOVES]
    search.root_side, search.root_score = side, evaluate(&search.evaluator, side)
    search.root_risk = wipe_out_risk(&search.evaluator)
    search.disc_worth = (EVAL_DISC + search.root_risk // (engine_discs(&search.evaluator) + 1)
                         + max(search.evaluator.prices.control, 0) * 2 // (size * size))
    search.root_margin = clamped_score(evaluator_margin(&search.evaluator)) * (1 - 2 * side)
    # Control is priced at about four times what it brings, so that discs never outbid it.
    search.root_estimate = search.root_margin - clamped_score(
        control_score(&search.evaluator)) // 4 * 3 * (1 - 2 * side)
    search.salt = search.evaluator.lines.key * 3 + search.table.age + 1
    memset(search.gains, 0, sizeof(search.gains))
    result_start(result, -1)

    # 1. Depth 1 for both sides, which chooses the root's moves and the candidates below it.
    order_root_moves(
        search, side, LARGE_DISC * (size * size if discs < OPENING_DISCS else 8) // 32, random
    )
    count, moves = search.count, search.moves
    for rank in range(count):
        cell = ranked_cell(moves[rank])
        report_root_move(result, cell, reported_value(search, search.gains[side][cell]), False)
    order_root_moves(search, 1 - side, 1, random)

    # 2. Deepen. A better move goes to the front, so an iteration that is cut short still counts.
    for depth in range(2, MAX_LARGE_DEPTH + 1):
        best = -INFINITE + 4 * LARGE_DISC
        for rank in range(count):
            cell, bonus = ranked_cell(moves[rank]), ranked_merit(moves[rank])
            value = large_search_move(
                search, side, cell, PASS_CELL, depth, rank, best - bonus, INFINITE
            )
            if search.budget.stopped:
                return ranked_cell(moves[0])
            report_root_move(result, cell, reported_value(search, value), value + bonus <= best)
            if value + bonus > best:
                best = value + bonus
                ranked_promote(moves, rank)
    return ranked_cell(moves[0])

# Quick self-play on a large board, in a pool of styles. The method is our own.
#
# A side remembers what each of its moves gained, and evaluates again only those on cells that
# have changed. It tries its best few against the replies that they provoke. So a move takes a
# few dozen evaluations, on any size.

from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.stdlib cimport abs
from libc.string cimport memset

from challenge._core.bits cimport bit, bits_first
from challenge._core.cell cimport MAX_CELLS, MAX_SIZE, PASS_CELL, cell_at, cell_col, cell_row
from challenge._core.random cimport Random, random_below, random_seed
from challenge._core.search.move_list cimport TOP_MERIT, Ranked, ranked, ranked_cell, ranked_pick
from challenge.othello._eval.evaluator cimport (
    Evaluator, LargeWeights, Undo, evaluate, evaluator_add_up, evaluator_load, evaluator_margin,
    evaluator_play, evaluator_start, evaluator_undo,
)
from challenge.othello._eval.tables cimport EVAL_DISC
from challenge.othello._rules.lines cimport lines_flips
from challenge.othello._rules.position cimport (
    Position, position_flips, position_play, position_start,
)
from challenge.othello._search.baselines cimport random_move


cdef enum:
    REFRESHED = 3        # how many other moves are evaluated again, on average
    GAIN_DISC = 32       # the gain of one disc


cdef struct Style:
    int tried            # how many moves are tried against the replies; with 0 none is
    int squeeze          # its price of control, in percent of the weights' own
    int move_premium     # for each legal move more than the opponent has, in 1/EVAL_DISC
    int strays           # random moves in a thousand
    int handicap         # it plays at random until this ply


cdef struct QuickGame:
    Position position
    const LargeWeights *weights
    Style styles[2]
    Evaluator evaluator
    int64_t stake                   # the weights' own price of control
    int64_t regret                  # what strays have cost Black, in 1/EVAL_DISC
    int32_t gains[2][MAX_CELLS]     # in 1/GAIN_DISC
    uint64_t known[2][MAX_SIZE]     # the cells whose gains are still good
    Random random
    int ply


cdef inline void quick_start(QuickGame *game, int size, uint64_t seed) noexcept nogil:
    """The weights and the styles must be set."""
    position_start(&game.position, size)
    game.ply = game.regret = 0
    random_seed(&game.random, seed, 0)
    memset(game.known, 0, sizeof(game.known))
    memset(game.gains, 0, sizeof(game.gains))
    follow_stage(game)


cdef inline void follow_stage(QuickGame *game) noexcept nogil:
    """Both sides play by the weights that suit the one with more moves."""
    cdef int *moves = game.evaluator.tally.moves
    cdef int leader = game.ply and moves[1] > moves[0]
    evaluator_start(&game.evaluator, &game.position)
    evaluator_load(&game.evaluator, game.weights, leader)
    game.stake = game.evaluator.prices.control


cdef inline int style_score(const QuickGame *game) noexcept nogil:
    """For the side whose turn it is in the game, in 1/GAIN_DISC."""
    cdef const Evaluator *evaluator = &game.evaluator
    cdef int side = game.position.turn, size = game.position.size
    cdef int moves = evaluator.tally.moves[side] - evaluator.tally.moves[1 - side]
    if abs(evaluator.lines.lead) + evaluator.lines.empties == size * size:
        return -(1 << 27)   # whoever is wiped out, a game that ends so scores next to nothing
    return ((evaluate(evaluator, side) + game.styles[side].move_premium * moves)
            // (EVAL_DISC // GAIN_DISC))


cdef inline void try_move(QuickGame *game, Undo *undo, int side, int cell) noexcept nogil:
    lines_flips(&game.evaluator.lines, side, cell, &undo.flips)
    evaluator_play(&game.evaluator, undo, side, cell)


cdef inline int score_after(QuickGame *game, int side, int cell) noexcept nogil:
    cdef Undo undo
    try_move(game, &undo, side, cell)
    cdef int score = style_score(game)
    evaluator_undo(&game.evaluator, &undo)
    return score


cdef inline Ranked learn_gain(QuickGame *game, int cell) noexcept nogil:
    cdef int side = game.position.turn
    cdef int gain = score_after(game, side, cell) - style_score(game)
    game.gains[side][cell] = min(max(gain, -TOP_MERIT), <int>TOP_MERIT)
    return ranked(game.gains[side][cell], cell)


cdef inline int list_moves(QuickGame *game, Ranked *moves) noexcept nogil:
    cdef int side = game.position.turn, count = 0, row, cell
    cdef int total = game.evaluator.tally.moves[side]
    cdef uint64_t left
    for row in range(game.position.size):
        left = game.evaluator.legal[side][row]
        while left:
            cell = cell_at(row, bits_first(left))
            if (game.known[side][row] & bit(cell_col(cell))
                    and random_below(&game.random, total) >= REFRESHED):
                moves[count] = ranked(game.gains[side][cell], cell)
            else:
                moves[count] = learn_gain(game, cell)
            left &= left - 1
            count += 1
        game.known[side][row] = game.evaluator.legal[side][row]
    return count


cdef inline int next_best(QuickGame *game, Ranked *moves, int index, int count) noexcept nogil:
    """The best by remembered gains is checked afresh, until one holds up."""
    cdef Ranked remembered
    while True:
        ranked_pick(moves, index, count)
        remembered = moves[index]
        moves[index] = learn_gain(game, ranked_cell(remembered))
        if moves[index] >= remembered:
            return ranked_cell(remembered)


cdef inline int favourite_move(const QuickGame *game, int side) noexcept nogil:
    """By remembered gains. `side` must have a move."""
    cdef Ranked best = ranked(-TOP_MERIT - 1, 0)
    cdef uint64_t left
    cdef int row, cell
    for row in range(game.position.size):
        left = game.evaluator.legal[side][row]
        while left:
            cell = cell_at(row, bits_first(left))
            best = max(best, ranked(game.gains[side][cell], cell))
            left &= left - 1
    return ranked_cell(best)


cdef inline int score_after_reply(QuickGame *game, int cell, int to_beat) noexcept nogil:
    """The replies are the opponent's favourite, and those on the cells that the move changes."""
    cdef Evaluator *evaluator = &game.evaluator
    cdef int other = 1 - game.position.turn, index, reply, worst
    cdef Undo undo
    try_move(game, &undo, 1 - other, cell)
    if not evaluator.tally.moves[other]:
        worst = style_score(game)
    else:
        worst = score_after(game, other, favourite_move(game, other))
        for index in range(undo.tally.cell_changes, evaluator.tally.cell_changes):
            reply = evaluator.cell_stack[index].cell
            if worst > to_beat and evaluator.legal[other][cell_row(reply)] & bit(cell_col(reply)):
                worst = min(worst, score_after(game, other, reply))
    evaluator_undo(evaluator, &undo)
    return worst


cdef inline int styled_choice(QuickGame *game) noexcept nogil:
    cdef Ranked moves[MAX_CELLS]
    cdef Style style = game.styles[game.position.turn]
    cdef int best = -(1 << 30), choice = PASS_CELL, count, index, cell, score
    game.evaluator.engine_side = game.position.turn
    game.evaluator.prices.control = game.stake * style.squeeze // 100
    evaluator_add_up(&game.evaluator)
    count = list_moves(game, moves)
    if count and not style.tried:
        return next_best(game, moves, 0, count)
    for index in range(min(count, style.tried)):
        cell = next_best(game, moves, index, count)
        score = score_after_reply(game, cell, best)
        if score > best:
            best, choice = score, cell
    return choice


cdef inline int64_t margin_after(QuickGame *game, int cell) noexcept nogil:
    cdef Undo undo
    try_move(game, &undo, game.position.turn, cell)
    cdef int64_t margin = evaluator_margin(&game.evaluator)
    evaluator_undo(&game.evaluator, &undo)
    return margin


cdef inline int quick_choice(QuickGame *game) noexcept nogil:
    cdef Style style = game.styles[game.position.turn]
    if game.ply < style.handicap:
        return random_move(&game.position, &game.random)
    cdef int best = styled_choice(game), stray
    if best == PASS_CELL or random_below(&game.random, 1000) >= style.strays:
        return best
    stray = random_move(&game.position, &game.random)
    game.regret += margin_after(game, best) - margin_after(game, stray)
    return stray


cdef inline void quick_play(QuickGame *game, int cell) noexcept nogil:
    cdef Evaluator *evaluator = &game.evaluator
    cdef Undo undo
    cdef int index, changed, side
    if cell != PASS_CELL:
        try_move(game, &undo, game.position.turn, cell)
        for index in range(evaluator.tally.cell_changes):
            changed = evaluator.cell_stack[index].cell
            for side in range(2):
                game.known[side][cell_row(changed)] &= ~bit(cell_col(changed))
        evaluator.tally.ray_changes = evaluator.tally.cell_changes = 0
    position_play(&game.position, cell, position_flips(&game.position, cell))
    game.ply += 1
    if game.ply % (game.position.size // 3) == 0:
        follow_stage(game)

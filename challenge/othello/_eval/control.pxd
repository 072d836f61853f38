# The long plan on a large board: squeeze the opponent out of moves in time for the fight over the
# edges, and if that succeeds early, run for a corner and fill the board from there. The method is
# our own.
#
#       control = (B * B - W * W) / (B * B + W * W),  with B and W the two sides' reserves
#
# Control that is won early wears off as the frontier grows, so it has a low price at first, and
# the tables lay down discs. In the last rings it decides the edges, and with them the longest
# flips: there a move in reserve is worth a dozen discs. Once the opponent has next to no moves,
# control levels off, and the engine can afford other things. Discs that are laid in front of its
# own edge stay its own, so it then makes for the edges and the corners, and takes discs.

from libc.stdint cimport int16_t, int64_t, uint64_t

from challenge._core.bits cimport bit, bits_count, bits_first, bits_last
from challenge._core.cell cimport cell_at, cell_col, cell_row
from challenge.othello._eval.reserve cimport RESERVE_MOVE, SHARE_ONE
from challenge.othello._rules.lines cimport Lines, line_through, lines_rows
from challenge.othello._rules.position cimport BLACK, WHITE
from challenge.othello._rules.rows cimport rows_occupied


cdef enum:
    CONTROL_ONE = 1 << 20
    LEAST_RESERVE = 2 * RESERVE_MOVE    # added to each side's
    MOST_RESERVE = 4096 * RESERVE_MOVE
    LATE_EMPTIES = 7  # times the size; the price of control starts to rise at twice as many
    HOLD_NONE = 900   # the control, in thousandths, at which the engine can afford nothing else
    HOLD_FULL = 975   # and from which it follows the whole plan
    NEAR_CORNER = 5   # steps from which the search finds the way by itself


# As a weights file has it, in 1/EVAL_DISC.
cdef struct Plan:
    int16_t early    # times the area: control, until its price starts to rise
    int16_t late     # times the area: control, from LATE_EMPTIES on
    int16_t pull     # times the size: a step of the nearest disc towards a corner
    int16_t edge     # times the size: a disc on an edge
    int16_t corner   # times the area: a corner
    int16_t greed    # the share of the tables' weights that a plain count of discs replaces


# The plan for one search, in 1/EVAL_DISC.
cdef struct Prices:
    int64_t control, pull, edge, corner
    int greed


cdef inline int64_t control_of(int64_t own, int64_t other) noexcept nogil:
    """From -CONTROL_ONE to CONTROL_ONE."""
    own = LEAST_RESERVE + min(max(own, 0), <int64_t>MOST_RESERVE)
    other = LEAST_RESERVE + min(max(other, 0), <int64_t>MOST_RESERVE)
    return (own * own - other * other) * CONTROL_ONE // (own * own + other * other)


cdef inline Prices plan_prices(
    const Plan *plan, int size, int empties, int64_t control
) noexcept nogil:
    """`control` is the engine's. Its price fades over the last few moves, where discs alone count.
    The run for a corner needs room, so it fades as that price rises, and below 30 x 30."""
    cdef int64_t area = size * size, ramp = LATE_EMPTIES * size
    cdef int64_t early = SHARE_ONE * min(max(empties - ramp, 0), ramp) // ramp
    cdef int64_t price = (plan.early * early + plan.late * (SHARE_ONE - early)) * area // SHARE_ONE
    cdef int64_t beyond = 1000 * control // CONTROL_ONE - HOLD_NONE
    cdef int64_t hold = min(max(beyond, 0), HOLD_FULL - HOLD_NONE)
    cdef int64_t share = early * hold * min(max(size - 10, 0), 20) // ((HOLD_FULL - HOLD_NONE) * 20)
    return Prices(
        price * empties // (empties + 2 * size),
        plan.pull * size * share // SHARE_ONE, plan.edge * size * share // SHARE_ONE,
        plan.corner * area * share // SHARE_ONE, plan.greed * share // SHARE_ONE,
    )


cdef inline int steps_to_corner(int cell, int size) noexcept nogil:
    cdef int row = cell_row(cell), col = cell_col(cell)
    return max(min(row, size - 1 - row) + min(col, size - 1 - col), <int>NEAR_CORNER)


cdef inline int fewest_steps(const Lines *lines) noexcept nogil:
    cdef int steps = lines.size, row
    cdef uint64_t discs
    for row in range(lines.size):
        discs = rows_occupied(lines_rows(lines), row)
        if discs:
            steps = min(steps, steps_to_corner(cell_at(row, bits_first(discs)), lines.size),
                        steps_to_corner(cell_at(row, bits_last(discs)), lines.size))
    return steps


cdef inline int64_t rim_score(const Prices *prices, const Lines *lines) noexcept nogil:
    """For Black's lead on the edges and in the corners."""
    cdef int last = lines.size - 1, edges = 0, corners = 0, edge
    cdef uint64_t ends = 1 | bit(last)
    cdef const uint64_t *discs
    for edge in range(4):
        discs = lines.discs[line_through(edge // 2 * cell_at(last, last), edge % 2)]
        edges += bits_count(discs[BLACK]) - bits_count(discs[WHITE])
        corners += bits_count(discs[BLACK] & ends) - bits_count(discs[WHITE] & ends)
    return prices.edge * edges + prices.corner * (corners // 2)

# The long plan on a large board: keep enough moves in hand to win the corners, and take discs with
# the rest. The method is our own.
#
#       control = (B * B - W * W) / (B * B + W * W),  with B and W the two sides' reserves
#
# Control that is won early wears off as the frontier grows, so it has a low price at first, and
# the tables lay down discs. In the last rings it decides who must give up a corner, and a corner
# turns two whole edges. The tables see too little of that, so it has a price of its own. Once the
# opponent has next to no moves, control levels off, and the engine simply takes discs.

from libc.stdint cimport int16_t, int64_t, uint64_t

from challenge._core.bits cimport bit, bits_count
from challenge.othello._eval.reserve cimport RESERVE_MOVE, SHARE_ONE
from challenge.othello._rules.lines cimport FIRST_ROW, Lines
from challenge.othello._rules.position cimport BLACK, WHITE


cdef enum:
    CONTROL_ONE = 1 << 20
    LEAST_RESERVE = 2 * RESERVE_MOVE    # added to each side's
    MOST_RESERVE = 4096 * RESERVE_MOVE
    # Times the size, and at least a quarter of the board. Control gets dearer from twice that.
    LATE_EMPTIES = 7
    SETTLED_DISCOUNT = 4   # it divides that price once all the corners are taken
    SHORT_EDGE = 8    # up to this length the tables see all that a corner is worth
    HOLD_NONE = 960   # the control, in thousandths, at which the engine can afford no greed
    HOLD_FULL = 990   # and from which it has all of it


# As a weights file has it, in 1/EVAL_DISC.
cdef struct Plan:
    int16_t early      # times the area: control, until its price starts to rise
    int16_t late       # times the area: control, from LATE_EMPTIES on
    int16_t corner     # for each cell of an edge past SHORT_EDGE: a corner
    int16_t x_square   # likewise, the cost of a disc diagonally next to an empty corner
    int16_t c_square   # and of one next to it on an edge
    int16_t greed      # the share of the tables' weights that a plain count of discs replaces


# The plan for one search, in 1/EVAL_DISC.
cdef struct Prices:
    int64_t control, corner, x_square, c_square
    int greed


cdef inline int64_t control_of(int64_t own, int64_t other) noexcept nogil:
    """From -CONTROL_ONE to CONTROL_ONE."""
    own = LEAST_RESERVE + min(max(own, 0), <int64_t>MOST_RESERVE)
    other = LEAST_RESERVE + min(max(other, 0), <int64_t>MOST_RESERVE)
    return (own * own - other * other) * CONTROL_ONE // (own * own + other * other)


cdef inline uint64_t empty_corners(const Lines *lines, int row) noexcept nogil:
    cdef const uint64_t *discs = lines.discs[FIRST_ROW + row]
    return (1 | bit(lines.size - 1)) & ~(discs[BLACK] | discs[WHITE])


cdef inline Prices plan_prices(
    const Plan *plan, const Lines *lines, int64_t control
) noexcept nogil:
    """`control` is the engine's. The prices fade over the last few moves, where discs alone count.
    Greed needs room for its discs to last, so it fades as control gets dear, and below 30 x 30."""
    cdef int size = lines.size, empties = lines.empties
    cdef bint is_settled = not (empty_corners(lines, 0) or empty_corners(lines, size - 1))
    cdef int64_t area = size * size, ramp = max(LATE_EMPTIES * size, area // 4)
    cdef int64_t late = plan.late // SETTLED_DISCOUNT if is_settled else plan.late
    cdef int64_t early = SHARE_ONE * min(max(empties - ramp, 0), ramp) // ramp
    cdef int64_t price = (plan.early * early + late * (SHARE_ONE - early)) * area // SHARE_ONE
    cdef int64_t beyond = 1000 * control // CONTROL_ONE - HOLD_NONE
    cdef int64_t hold = min(max(beyond, 0), HOLD_FULL - HOLD_NONE)
    cdef int64_t share = early * hold * min(max(size - 10, 0), 20) // ((HOLD_FULL - HOLD_NONE) * 20)
    cdef int64_t edge = max(size - SHORT_EDGE, 0) * empties // (empties + size)
    return Prices(
        price * empties // (empties + 2 * size),
        plan.corner * edge, plan.x_square * edge, plan.c_square * edge,
        plan.greed * share // SHARE_ONE,
    )


cdef inline int lead_on(const uint64_t *discs, uint64_t cells) noexcept nogil:
    return bits_count(discs[BLACK] & cells) - bits_count(discs[WHITE] & cells)


cdef inline int64_t corners_score(const Prices *prices, const Lines *lines) noexcept nogil:
    """For Black: the corners, less the discs that may give one away."""
    cdef int last = lines.size - 1, bottom
    cdef uint64_t corners = 1 | bit(last), empty, beside
    cdef const uint64_t *edge
    cdef const uint64_t *inner
    cdef int64_t score = 0
    for bottom in range(2):
        edge = lines.discs[FIRST_ROW + bottom * last]
        inner = lines.discs[FIRST_ROW + (last - 1 if bottom else 1)]
        empty = empty_corners(lines, bottom * last)
        beside = empty << 1 | empty >> 1
        score += (prices.corner * lead_on(edge, corners) - prices.x_square * lead_on(inner, beside)
                  - prices.c_square * (lead_on(edge, beside) + lead_on(inner, empty)))
    return score

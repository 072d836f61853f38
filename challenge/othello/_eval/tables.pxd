# The linear part of a large board's evaluation: a learned weight for each ray, for mobility and for
# the lead, in discs still to be won or lost. It knows the local fights. The method is our own.
#
# Playing by those weights alone loses to an opponent that starves it of moves, so a *bonus* adds a
# premium on moves and a price on frontier discs. It fades as the opponent runs out of moves.

from libc.stdint cimport int8_t, int32_t, int64_t

from challenge.othello._eval.frontier cimport (
    FRONTIER_KINDS, Ray, ray_first, ray_kind, ray_second, ray_sign,
)


cdef enum:
    EVAL_DISC = 256    # the score of one disc
    BANDS = 5          # ranges of board sizes, each with its own weights
    PHASES = 5         # points in the game at which the weights are given
    PHASE_SPAN = 1024
    FIRST_LENGTHS = 3  # a kind has a weight for a first run of 1, 2, and 3 or more
    KIND_WEIGHTS = FIRST_LENGTHS + 2   # then what each further disc of either run adds
    # After the rays' weights come those of a lead in moves, in mobility_curve and in discs.
    MOVES_WEIGHT = FRONTIER_KINDS * KIND_WEIGHTS
    CURVE_WEIGHT = MOVES_WEIGHT + 1
    DISC_WEIGHT = CURVE_WEIGHT + 1
    TEMPO_WEIGHT = DISC_WEIGHT + 1   # being to move; only training needs it
    PHASE_WEIGHTS = TEMPO_WEIGHT + 1
    BONUS_TERMS = 3    # for a ray, a move and a disc
    BONUS_NONE = 15    # the opponent's moves, in percent of ours, at which the bonus is gone
    BONUS_FULL = 50    # and from which it counts in full


cdef struct Tables:
    int8_t weights[BANDS * PHASES * PHASE_WEIGHTS]
    int8_t bonus[BANDS * PHASES * BONUS_TERMS]


cdef inline int weight_decode(int8_t code, int band) noexcept nogil:
    """A stored weight is a signed cube root, so that one byte spans frontier discs and corners."""
    return code * code * code * (band + 1) // 128 + code


cdef inline int band_of(int size) noexcept nogil:
    return (size > 12) + (size > 18) + (size > 28) + (size > 44)


cdef inline int phase_of(int empties, int size, int *later_share) noexcept nogil:
    """The earlier of the two phases around this point.

    The other one gets later_share / PHASE_SPAN of the weight. Phases crowd towards the end, where
    weights change fastest: they lie at 0, 37, 62, 82 and 100% of a full board.
    """
    cdef int filled = (size * size - empties) * PHASE_SPAN // (size * size)
    cdef int progress = 2 * filled + 2 * filled * filled // PHASE_SPAN
    cdef int phase = min(progress // PHASE_SPAN, PHASES - 2)
    later_share[0] = progress - phase * PHASE_SPAN
    return phase


cdef inline void tables_interpolate(
    int32_t *weights, const int8_t *codes, int count, int size, int empties
) noexcept nogil:
    """From codes[BANDS][PHASES][count], for this size and this point of the game."""
    cdef int band = band_of(size), later = 0, index
    codes += (band * PHASES + phase_of(empties, size, &later)) * count
    for index in range(count):
        weights[index] = (weight_decode(codes[index], band) * (PHASE_SPAN - later)
                          + weight_decode(codes[index + count], band) * later) // PHASE_SPAN


cdef inline void tables_load(
    int32_t *weights, const Tables *tables, int size, int empties, int own_moves, int other_moves
) noexcept nogil:
    cdef int percent = 100 * (other_moves + 1) // (own_moves + 1), term, kind, length
    cdef int strength = min(max(percent - BONUS_NONE, 0), BONUS_FULL - BONUS_NONE)
    cdef int32_t bonus[BONUS_TERMS]
    tables_interpolate(weights, tables.weights, PHASE_WEIGHTS, size, empties)
    tables_interpolate(bonus, tables.bonus, BONUS_TERMS, size, empties)
    for term in range(BONUS_TERMS):
        bonus[term] = bonus[term] * strength // (BONUS_FULL - BONUS_NONE)
    for kind in range(FRONTIER_KINDS):
        for length in range(FIRST_LENGTHS):
            weights[kind * KIND_WEIGHTS + length] += bonus[0]
    weights[MOVES_WEIGHT] += bonus[1]
    weights[DISC_WEIGHT] += bonus[2]


cdef inline void tables_towards_discs(int32_t *weights, int greed) noexcept nogil:
    """Blend them with a plain count of discs. They are learned from even games, in which an early
    disc is worth little; under a squeeze it lasts."""
    cdef int share = min(max(greed, 0), <int>EVAL_DISC), index
    for index in range(PHASE_WEIGHTS):
        weights[index] = weights[index] * (EVAL_DISC - share) // EVAL_DISC
    weights[DISC_WEIGHT] += share


cdef inline int tables_ray_score(const int32_t *weights, Ray ray) noexcept nogil:
    """For Black."""
    if not ray:
        return 0
    weights += ray_kind(ray) * KIND_WEIGHTS
    return ray_sign(ray) * (weights[min(ray_first(ray), 3) - 1]
                            + weights[FIRST_LENGTHS] * max(ray_first(ray) - 3, 0)
                            + weights[FIRST_LENGTHS + 1] * max(ray_second(ray) - 2, 0))


cdef inline int mobility_curve(int moves, int size) noexcept nogil:
    """Grows ever more slowly: the last few moves are worth far more than one of many."""
    return 32 * size * moves // (2 * moves + size)


cdef inline int64_t tables_board_score(
    const int32_t *weights, int size, int lead, int black_moves, int white_moves
) noexcept nogil:
    """For Black, without the rays."""
    cdef int64_t curve = mobility_curve(black_moves, size) - mobility_curve(white_moves, size)
    return (weights[DISC_WEIGHT] * lead + weights[MOVES_WEIGHT] * (black_moves - white_moves)
            + weights[CURVE_WEIGHT] * curve)

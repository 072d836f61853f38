"""Self-play on large boards, and what the tables and the network see in its positions.

A position is an array of its rows, each with Black's discs and White's.
"""

from libc.math cimport log2
from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from challenge._core.bits cimport bits_first
from challenge._core.cell cimport MAX_SIZE, cell_at
from challenge.othello._eval.evaluator cimport (
    Evaluator, LargeWeights, evaluator_start, safe_moves, toggle_movers,
)
from challenge.othello._eval.frontier cimport (
    AHEAD_KINDS, BEHIND_KINDS, LINE_KINDS, Ray, ray_first, ray_kind, ray_second, ray_sign,
    rays_movers,
)
from challenge.othello._eval.tables cimport (
    BANDS, CURVE_WEIGHT, DISC_WEIGHT, EVAL_DISC, FIRST_LENGTHS, KIND_WEIGHTS, MOVES_WEIGHT,
    PHASE_SPAN, PHASE_WEIGHTS, PHASES, TEMPO_WEIGHT, Tables, band_of, mobility_curve, phase_of,
    weight_decode,
)
from challenge.othello._rules.position cimport (
    BLACK, WHITE, Position, position_clear, position_is_sound,
)
from challenge.training.address cimport address
from challenge.training.othello.quick_game cimport QuickGame, quick_choice, quick_play, quick_start

import numpy as np

include "ownership_inputs.pxi"
include "reserve_layer.pxi"

PAYLOAD_BYTES, TABLES_BYTES = sizeof(LargeWeights), sizeof(Tables)
SHAPE = (BANDS, PHASES, PHASE_WEIGHTS)
FRONTIER_SHAPE = (LINE_KINDS, AHEAD_KINDS, BEHIND_KINDS, KIND_WEIGHTS)
DISC, DISC_STEPS = DISC_WEIGHT, EVAL_DISC
BAND_OF = {size: band_of(size) for size in range(10, MAX_SIZE + 1, 2)}
# For each band, what the codes -128 to 127 stand for, in discs.
LEVELS = np.array([
    [weight_decode(code, band) for code in range(-128, 128)] for band in range(BANDS)
]) / <double>EVAL_DISC


def play_game(bytes payload not None, int size, styles, int first, int stride, uint64_t seed):
    """Every `stride`th position from ply `first` on, and Black's final lead. For each ply, also
    log2(Black's moves / White's) after it, and what random moves have cost Black by then."""
    if len(payload) != sizeof(LargeWeights) or size not in BAND_OF or stride < 1 or first < 0:
        raise ValueError("the weights do not fit the engine, or the size or a ply is out of range")
    cdef int most = 2 * size * size, count = 0, side
    boards, course = np.zeros((most // stride + 1, size, 2), np.uint64), np.zeros((most, 2))
    cdef uint64_t *rows = <uint64_t *>address(boards)
    cdef double *notes = <double *>address(course)
    cdef QuickGame game
    cdef const int *moves = game.evaluator.tally.moves
    game.weights = <const LargeWeights *><const char *>payload
    for side in range(2):
        game.styles[side] = styles[side]._asdict()
    with nogil:
        quick_start(&game, size, seed)
        while moves[BLACK] or moves[WHITE]:
            if game.ply == first + count * stride:
                memcpy(rows + 2 * size * count, game.position.rows.discs[1], 16 * size)
                count += 1
            quick_play(&game, quick_choice(&game))
            notes[0] = log2((moves[BLACK] + 2.0) / (moves[WHITE] + 2.0))
            notes[1] = game.regret / <double>EVAL_DISC
            notes += 2
    return boards[:count], game.evaluator.lines.lead, *course[:game.ply].T


cdef object checked_boards(boards):
    boards = np.ascontiguousarray(boards, np.uint64)
    if boards.shape[2:] != (2,) or boards.shape[1] not in BAND_OF:
        raise ValueError(f"these are no large boards: {boards.shape}")
    return boards


cdef int look_at(Evaluator *evaluator, const uint64_t *rows, int size, int *frontier) except -1:
    """Start the evaluator on a sample, and list the empty cells that have rays."""
    cdef Position position
    cdef uint64_t left
    cdef int count = 0, row
    position_clear(&position, size, BLACK)
    memcpy(position.rows.discs[1], rows, 16 * size)
    if not position_is_sound(&position, size):
        raise ValueError("a sample is not a position")
    evaluator_start(evaluator, &position)
    for row in range(size):
        left = evaluator.has_rays[row]
        while left:
            frontier[count] = cell_at(row, bits_first(left))
            left &= left - 1
            count += 1
    return count


cdef void share_phases(float *shares, int empties, int size) noexcept nogil:
    cdef int later = 0, phase = phase_of(empties, size, &later)
    shares[phase + 1] = <float>later / PHASE_SPAN
    shares[phase] = 1 - shares[phase + 1]


cdef void count_ray(float *amounts, Ray ray) noexcept nogil:
    if ray:
        amounts += ray_kind(ray) * KIND_WEIGHTS
        amounts[min(ray_first(ray), 3) - 1] += ray_sign(ray)
        amounts[FIRST_LENGTHS] += ray_sign(ray) * max(ray_first(ray) - 3, 0)
        amounts[FIRST_LENGTHS + 1] += ray_sign(ray) * max(ray_second(ray) - 2, 0)


def observe(boards, movers):
    """How often each weight of the tables counts for Black, and each phase's share in the value."""
    boards = checked_boards(boards)
    found = np.zeros((len(boards), PHASE_WEIGHTS), np.float32)
    blend = np.zeros((len(boards), PHASES), np.float32)
    cdef const uint64_t *rows = <uint64_t *>address(boards)
    cdef float *amounts = <float *>address(found)
    cdef float *shares = <float *>address(blend)
    cdef int size = boards.shape[1], index, direction, black, white
    cdef int frontier[MAX_SIZE * MAX_SIZE]
    cdef Py_ssize_t at
    cdef Evaluator evaluator
    cdef Ray *rays
    for at in range(len(boards)):
        for index in range(look_at(&evaluator, rows + 2 * size * at, size, frontier)):
            rays = evaluator.cells[frontier[index]].rays
            toggle_movers(&evaluator, frontier[index], rays_movers(rays))
            for direction in range(8):
                count_ray(amounts, rays[direction])
        black, white = safe_moves(&evaluator, BLACK), safe_moves(&evaluator, WHITE)
        amounts[MOVES_WEIGHT] = black - white
        amounts[CURVE_WEIGHT] = mobility_curve(black, size) - mobility_curve(white, size)
        amounts[DISC_WEIGHT], amounts[TEMPO_WEIGHT] = evaluator.lines.lead, 1 - 2 * int(movers[at])
        amounts += PHASE_WEIGHTS
        share_phases(shares + at * PHASES, evaluator.lines.empties, size)
    return found, blend

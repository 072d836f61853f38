"""The inputs of Hex's two networks for stored positions, from new playouts each time."""

from libc.stdint cimport uint8_t, uint16_t, uint64_t

from challenge._core.cell cimport MAX_SIZE, cell_at
from challenge._core.fixed_point cimport LOG_ONE
from challenge._core.random cimport Random, random_next, random_seed
from challenge.hex._eval.criticality cimport stats_gather, stats_scratch_bytes, stats_start
from challenge.hex._eval.features cimport (
    CRITICALITY_INPUTS, FEATURES, INPUTS, LEVELS, MAX_CANDIDATES, PEAK_INPUTS, Candidates,
    MoveContext, candidates_pick, extract_features, feature_tables_start,
)
from challenge.hex._eval.grid cimport EMPTY, Grid, grid_start, point_at, point_of
from challenge.hex._eval.network cimport (
    HIDDEN, WEIGHT_ONE, Evaluation, Evaluator, Network, evaluate, playout_logit,
)
from challenge.hex._eval.planes cimport LOG_PRIOR_STEP, ONE as PLANE_ONE
from challenge.hex._eval.planes cimport Planes, planes_fill, seen_by
from challenge.hex._eval.resnet cimport MAX_LOGIT, RESNET_ROUNDS
from challenge.hex._rules.position cimport NO_MOVE, Position, position_start
from challenge.training.address cimport address

import numpy as np

SHAPE, ONE = (INPUTS, HIDDEN), WEIGHT_ONE
OWN_CRITICALITY = slice(CRITICALITY_INPUTS, CRITICALITY_INPUTS + LEVELS)
PEAK = slice(PEAK_INPUTS, PEAK_INPUTS + LEVELS)

cdef extern from "hex_network_weights.h":
    const char *hex_network_weights "(const char *)hex_network_weights"

cdef Planes example
SHIPPED = hex_network_weights[:sizeof(Network)]
PLANES, INPUT_ONE, CANDIDATE_BYTES = sizeof(Planes) - 1, PLANE_ONE, sizeof(Network)
LOG_PRIOR, LOG_PRIOR_UNIT = &example.log_prior - example.stone, LOG_PRIOR_STEP / <double>LOG_ONE

CANDIDATE = np.dtype(
    [("inputs", "u2", FEATURES), ("action", "u2"), ("criticality", "u2"), ("present", "u2")]
)

cdef struct Candidate:
    uint16_t inputs[FEATURES]
    uint16_t action, criticality, present


cdef void start(Evaluator *evaluator, int size, void *scratch, Random *random) noexcept:
    cdef Position empty
    position_start(&empty, size)
    grid_start(&evaluator.grid, &empty)
    stats_start(&evaluator.stats, scratch, random)
    feature_tables_start(&evaluator.tables)


cdef MoveContext set_up(Grid *grid, const uint16_t *order, bint has_history) noexcept:
    """`order` numbers the stones as they were played, from 1."""
    cdef MoveContext context
    cdef int size = grid.size, stones = 0, index, age
    for index in range(size * size):
        stones += order[index] != 0
        grid.owner[point_at(index // size, index % size)] = (
            ~order[index] & 1 if order[index] else EMPTY
        )
    context.side, context.recent[0], context.recent[1] = stones & 1, NO_MOVE, NO_MOVE
    for index in range(size * size if has_history else 0):
        age = stones - order[index]
        if order[index] and 0 <= age < 2:
            context.recent[age] = cell_at(index // size, index % size)
    return context


cdef object as_boards(orders):
    orders = np.ascontiguousarray(orders, np.uint16)
    size = orders.shape[1]
    if orders.shape[1:] != (size, size) or not 2 <= size <= MAX_SIZE:
        raise ValueError(f"these are no Hex boards: {orders.shape}")
    return orders


def observe(orders, has_history, uint64_t seed):
    """Each position's candidates, and its playouts' logit. A decided position has no candidate."""
    orders = as_boards(orders)
    cdef int size = orders.shape[1], at, index, cell
    found = np.zeros((len(orders), MAX_CANDIDATES), CANDIDATE)
    logits = np.zeros(len(orders), np.float32)
    cdef bytearray scratch = bytearray(stats_scratch_bytes(size))
    cdef const uint16_t *order = <uint16_t *>address(orders)
    cdef Candidate *first = <Candidate *>address(found)
    cdef Candidate *out
    cdef Candidates candidates
    cdef Evaluator evaluator
    cdef MoveContext context
    cdef Random random
    random_seed(&random, seed, 0)
    start(&evaluator, size, <uint8_t *>scratch, &random)
    for at in range(len(orders)):
        context = set_up(&evaluator.grid, order + <size_t>at * size * size, has_history[at])
        stats_gather(&evaluator.stats, &evaluator.grid, random_next(&random), 1)
        candidates_pick(&candidates, &evaluator.grid, &evaluator.stats, 1, context, NULL)
        logits[at] = playout_logit(candidates.wins) / <double>LOG_ONE
        for index in range(candidates.count if candidates.peak else 0):
            cell, out = candidates.cells[index], first + <size_t>at * MAX_CANDIDATES + index
            extract_features(out.inputs, cell, &evaluator.tables, &evaluator.grid,
                             &evaluator.stats, &candidates, context)
            out.action, out.present = cell // MAX_SIZE * size + cell % MAX_SIZE, True
            out.criticality = evaluator.stats.criticality[point_of(cell)]
    return found, logits


def observe_boards(bytes weights not None, orders, has_history, uint64_t seed):
    """Each position's planes and criticality as its mover sees them, and the logit to correct."""
    if len(weights) < CANDIDATE_BYTES:
        raise ValueError("these weights have no candidate network")
    orders = as_boards(orders)
    cdef int size = orders.shape[1], cells = size * size, index, cell
    cdef size_t at
    planes = np.zeros((*orders.shape, sizeof(Planes)), np.uint8)
    criticalities = np.zeros((len(orders), cells), np.float32)
    logits = np.zeros(len(orders), np.float32)
    cdef bytearray scratch = bytearray(stats_scratch_bytes(size))
    cdef const uint16_t *order = <uint16_t *>address(orders)
    cdef Planes *first = <Planes *>address(planes)
    cdef float *criticality = <float *>address(criticalities)
    cdef Evaluation evaluation
    cdef Evaluator evaluator
    cdef MoveContext context
    cdef Random random
    random_seed(&random, seed, 0)
    start(&evaluator, size, <uint8_t *>scratch, &random)
    evaluator.network = <const Network *><const char *>weights
    for at in range(<size_t>len(orders)):
        context = set_up(&evaluator.grid, order + at * cells, has_history[at])
        evaluate(&evaluator, &evaluation, context, random_next(&random), RESNET_ROUNDS, NULL)
        planes_fill(first + at * cells, size, &evaluator, &evaluation, context, RESNET_ROUNDS)
        logits[at] = min(max(evaluation.logit, -MAX_LOGIT), <int>MAX_LOGIT) / <double>LOG_ONE
        for index in range(cells):
            cell = seen_by(context.side, cell_at(index // size, index % size))
            criticality[at * cells + index] = evaluator.stats.criticality[point_of(cell)]
    return planes, criticalities, logits

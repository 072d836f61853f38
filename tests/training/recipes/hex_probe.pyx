"""The recipe's module, and the engine's evaluation of the same positions and playouts."""

include "challenge/training/hex/features.pyx"

from challenge._core.search.result cimport VALUE_ONE
from challenge.hex._eval.features cimport context_of
from challenge.hex._eval.network cimport Evaluation, Network, evaluate, evaluator_start
from challenge.hex._eval.resnet cimport evaluate_board
from challenge.hex._rules.position cimport position_try


def evaluation(bytes weights, int size, moves, uint64_t seed, bint refine=False):
    """The value, and each candidate's prior by its action."""
    cdef bytearray scratch = bytearray(stats_scratch_bytes(MAX_SIZE))
    cdef int rounds = RESNET_ROUNDS if refine else 1
    cdef Position position
    cdef Evaluator evaluator
    cdef Evaluation found
    cdef Random random
    position_start(&position, size)
    for row, col in moves:
        position_try(&position, cell_at(row, col))
    random_seed(&random, seed, 0)
    evaluator_start(&evaluator, <Network *><char *>weights, &position, <char *>scratch, &random)
    evaluate(&evaluator, &found, context_of(&position), random_next(&random), rounds, NULL)
    if refine:
        evaluate_board(&evaluator, &found, context_of(&position), rounds, NULL)
    cells, priors = found.candidates.cells, found.priors
    return found.value / <double>VALUE_ONE, {
        cells[index] // MAX_SIZE * size + cells[index] % MAX_SIZE: priors[index] / 65536.0
        for index in range(found.candidates.count)
    }

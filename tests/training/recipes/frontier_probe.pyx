"""The recipes' module, and the engine's evaluation of the same positions."""

include "challenge/training/othello/large_games.pyx"

from challenge.othello._eval.evaluator cimport evaluator_load, evaluator_margin


def evaluation(bytes weights, board):
    """Black's margin in discs, what a frontier disc, a move and a disc weigh, and the reserves."""
    cdef Evaluator evaluator
    cdef int frontier[MAX_SIZE * MAX_SIZE]
    board = np.ascontiguousarray(board)
    look_at(&evaluator, <uint64_t *>address(board), len(board), frontier)
    evaluator_load(&evaluator, <const LargeWeights *><const char *>weights, BLACK)
    return (
        evaluator_margin(&evaluator) / <double>EVAL_DISC,
        np.array(evaluator.tables)[[0, MOVES_WEIGHT, DISC_WEIGHT]] / EVAL_DISC,
        np.array(evaluator.tally.reserves) / RESERVE_MOVE,
    )

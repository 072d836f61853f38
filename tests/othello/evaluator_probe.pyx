"""Shows the large board's incremental evaluation, move by move."""

from challenge._core.cell cimport cell_at
from challenge.othello._eval.evaluator cimport (
    Evaluator, LargeWeights, Undo, evaluate, evaluator_has_room, evaluator_load, evaluator_play,
    evaluator_start, evaluator_undo,
)
from challenge.othello._rules.lines cimport lines_flips
from challenge.othello._rules.position cimport BLACK, Position, position_clear, position_put


cdef state(Evaluator *evaluator):
    """Each side's legal moves, their reserves, and Black's score."""
    cells, legal = range(evaluator.lines.size), []
    for side in range(2):
        rows = evaluator.legal[side]
        legal.append([(row, col) for row in cells for col in cells if rows[row] >> col & 1])
        assert len(legal[side]) == evaluator.tally.moves[side]
    return legal, evaluator.tally.reserves, evaluate(evaluator, BLACK)


def trace(int size, black, white, moves, bytes weights):
    """The weights in use, and the state as each (side, move) is made and then taken back."""
    cdef Position position
    cdef Evaluator evaluator
    cdef Undo undo[16]
    cdef int ply
    position_clear(&position, size, BLACK)
    for side, cells in enumerate((black, white)):
        for row, col in cells:
            position_put(&position, side, cell_at(row, col))
    evaluator_start(&evaluator, &position)
    evaluator_load(&evaluator, <const LargeWeights *><const char *>weights, BLACK)
    states = [state(&evaluator)]
    for ply, (side, (row, col)) in enumerate(moves):
        assert ply < 16 and evaluator_has_room(&evaluator)
        lines_flips(&evaluator.lines, side, cell_at(row, col), &undo[ply].flips)
        evaluator_play(&evaluator, &undo[ply], side, cell_at(row, col))
        states.append(state(&evaluator))
    for ply in reversed(range(len(moves))):
        evaluator_undo(&evaluator, &undo[ply])
        states.append(state(&evaluator))
    return evaluator.tables, evaluator.head.weights, evaluator.prices, states

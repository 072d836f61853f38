# Fills the SearchResult: each root move as its search ends, then the choice and its value.
#
# Values are final disc differences, times VALUE_ONE. An iteration that is cut short leaves the
# later moves with their values from the one before.

from libc.stdint cimport uint64_t

from challenge._core.bits cimport bit, bits_first
from challenge._core.cell cimport MAX_SIZE, cell_at, cell_col, cell_row
from challenge._core.search.result cimport (
    BOUND_EQUAL, BOUND_NONE, BOUND_UPPER, SCALE_SCORE, RootMove, SearchResult, result_add_root_move,
    result_set_value,
)
from challenge.othello._rules.position cimport Position, position_moves


cdef inline void report_root_move(
    SearchResult *result, int cell, int value, bint failed_low
) noexcept nogil:
    """Replaces what was known of this move. No root searches as many as MAX_ROOT_MOVES."""
    cdef RootMove found = RootMove(cell, value, 0, BOUND_UPPER if failed_low else BOUND_EQUAL)
    cdef int index = 0
    while index < result.root_count and result.root_moves[index].move != cell:
        index += 1
    if index == result.root_count:
        result_add_root_move(result, found)
    result.root_moves[index] = found
    if not failed_low:
        result.move = cell   # the best so far, for a View


cdef inline void report_choice(
    SearchResult *result, const Position *position, int move, bint exact
) noexcept nogil:
    """The move and its value. It also lists the legal moves that were not searched."""
    cdef uint64_t left[MAX_SIZE]
    cdef RootMove searched
    cdef int index, row
    result.move, result.line[0], result.line_length = move, move, 1
    position_moves(position, position.turn, left)
    for index in range(result.root_count):
        searched = result.root_moves[index]
        left[cell_row(searched.move)] &= ~bit(cell_col(searched.move))
        if searched.move == move:
            result_set_value(result, searched.value, SCALE_SCORE, exact)
    for row in range(position.size):
        while left[row]:
            result_add_root_move(
                result, RootMove(cell_at(row, bits_first(left[row])), 0, 0, BOUND_NONE)
            )
            left[row] &= left[row] - 1

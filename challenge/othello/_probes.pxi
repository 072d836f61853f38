# Views of the engine's insides, for the tests and the manual.

from libc.stdint cimport int8_t

from challenge._core.storage cimport FRAME_BYTES, MEGABYTE, workspace_size
from challenge.othello._lines cimport lines_star
from challenge.othello._patterns cimport (
    DISC, PATTERN_ENTRIES, STAGES, Features, Patterns, features_of, patterns_start, patterns_value,
)
from challenge.othello._style cimport STYLE_TERMS, STYLES
from challenge.othello._table cimport BUCKET_SLOTS, Slot, TableLayout
from challenge.othello._valuation cimport (
    BANDS, MAX_PLIES, PHASES, Played, Valuation, valuation_load, valuation_of,
    valuation_play, valuation_refresh, valuation_start, valuation_undo,
)
from challenge.othello._weights cimport PATTERN_WEIGHTS, TIP_CODES


def pattern_value(Rules board not None):
    """The 8x8 evaluation, in discs."""
    cdef uint64_t mine = board.position.words[board.position.turn]
    cdef uint64_t theirs = board.position.words[1 - board.position.turn]
    cdef Patterns patterns
    patterns_start(&patterns, PATTERN_WEIGHTS)
    cdef Features features = features_of(&patterns, mine, theirs)
    return patterns_value(&patterns, &features, mine, theirs) / <double>DISC


def trace_evaluation(Rules board not None, moves):
    """The weights in use, and Black's worth as these moves are made and then taken back."""
    cdef Rules checked = board.copy()
    cdef Valuation valuation
    cdef Played played[MAX_PLIES]
    cdef int depth = 0, side, cell
    valuation_start(&valuation, &checked.position)
    valuation_load(&valuation, <const int8_t *>TIP_CODES)
    valuation_refresh(&valuation)
    values = [valuation_of(&valuation, BLACK)]
    for move in list(moves)[:MAX_PLIES]:
        side = checked.position.turn
        Rules.push(checked, move)
        cell = checked.cell_of(checked.played[len(checked.played) - 1], checked.position.size)
        if cell != PASS_CELL:
            lines_star(&valuation.lines, side, cell, &played[depth].star)
            valuation_play(&valuation, &played[depth], side, cell)
            values.append(valuation_of(&valuation, BLACK))
            depth += 1
    for depth in range(depth - 1, -1, -1):
        valuation_undo(&valuation, &played[depth])
        values.append(valuation_of(&valuation, BLACK))
    return valuation.weights, values


def weight_bytes():
    return {"patterns": PATTERN_ENTRIES * STAGES, "tips": STYLES + BANDS * PHASES * STYLE_TERMS}


def workspace_map():
    """(offset, bytes, name) for each part of the workspace, in an aligned megabyte."""
    cdef size_t start = sizeof(TableLayout) - sizeof(Slot), bucket = BUCKET_SLOTS * sizeof(Slot)
    cdef size_t table = (workspace_size(MEGABYTE) - start) // bucket * bucket
    return [(FRAME_BYTES, start, "searches"), (FRAME_BYTES + start, table, "table")]

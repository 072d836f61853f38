# Chooses the engine's move: the search that suits the board and the stage of the game.

from libc.stdint cimport int8_t, uint64_t

from challenge._core.budget cimport Budget, Effort, budget_limit
from challenge._core.cell cimport MAX_SIZE, PASS_CELL
from challenge._core.random cimport Random
from challenge._core.storage cimport GAME_OTHELLO, workspace_open, workspace_tag
from challenge.othello._baselines cimport random_move
from challenge.othello._patterns cimport DISC, patterns_start
from challenge.othello._rules cimport Position, position_empties, position_moves
from challenge.othello._style cimport style_apply
from challenge.othello._table cimport INFINITE, Table, table_open
from challenge.othello._valuation cimport valuation_load, valuation_refresh, valuation_start
from challenge.othello._weights cimport PATTERN_WEIGHTS, TIP_CODES
from challenge.othello._wide_endgame cimport WideEndgame, wide_endgame_start, wide_solve
from challenge.othello._wide_search cimport WideSearch, wide_best_move
from challenge.othello._word_endgame cimport endgame_start
from challenge.othello._word_root cimport (
    WordRoot, word_root_finish, word_root_move, word_root_start,
)
from challenge.othello._word_search cimport WordSearch


cdef enum:
    WORKSPACE_LAYOUT = 1   # raise it when the table, or the meaning of its values, changes
    HOPEFUL_EMPTIES = 22   # on a large board, the solver is not tried with more


cdef inline Table table_in(
    void *storage, size_t storage_size, int size, bint empties_to_winner
) noexcept nogil:
    cdef uint64_t tag = workspace_tag(GAME_OTHELLO, WORKSPACE_LAYOUT, empties_to_winner, size)
    return table_open(workspace_open(storage, storage_size, tag))


cdef inline void word_search_start(
    WordSearch *search, Table table, Budget *budget, bint empties_to_winner
) noexcept nogil:
    endgame_start(&search.endgame, table, budget, empties_to_winner)
    search.certainty = 0
    patterns_start(&search.patterns, PATTERN_WEIGHTS)


cdef inline int word_engine_move(
    const Position *position, Table table, Effort effort, Budget *budget, Random *random
) noexcept nogil:
    cdef WordSearch search
    cdef WordRoot root
    cdef int whim = DISC if position_empties(position) > 48 else DISC // 4
    budget_limit(budget, effort, 1024)
    word_search_start(&search, table, budget, False)
    word_root_start(&root, &search, position.words[position.turn],
                    position.words[1 - position.turn], whim, random)
    word_root_finish(&root, &search)
    return word_root_move(&root)


cdef inline int wide_engine_move(
    const Position *position, Table table, Effort effort, Budget *budget, Random *random
) noexcept nogil:
    cdef WideSearch search
    cdef WideEndgame endgame
    cdef int empties = position_empties(position), move = PASS_CELL
    search.table, search.budget = table, budget
    valuation_start(&search.valuation, position)
    if empties <= HOPEFUL_EMPTIES and worth_solving(empties, effort):
        # A third of the effort is kept back, in case the end is out of reach.
        budget_limit(budget, Effort(effort.nodes - effort.nodes // 3,
                                    effort.microseconds - effort.microseconds // 3), 128)
        wide_endgame_start(&endgame, &search.valuation.lines, table, budget, False)
        wide_solve(&endgame, position.turn, -INFINITE, INFINITE, False, &move)
        if not budget.stopped:
            return move
    budget_limit(budget, effort, 64)
    valuation_load(&search.valuation, <const int8_t *>TIP_CODES)
    style_apply(&search.valuation, <const int8_t *>TIP_CODES, position.turn)
    valuation_refresh(&search.valuation)
    return wide_best_move(&search, position.turn, random)


cdef inline bint worth_solving(int empties, Effort effort) noexcept nogil:
    """Whether an easy ending with this many empty cells would fit the effort."""
    cdef uint64_t nodes = <uint64_t>1 << (empties * 4 // 3)
    return ((not effort.nodes or nodes <= 4 * effort.nodes)
            and (not effort.microseconds or nodes <= 32 * effort.microseconds))


cdef inline int engine_move(
    const Position *position, void *storage, size_t storage_size, Effort effort, Budget *budget,
    Random *random,
) noexcept nogil:
    cdef uint64_t moves[MAX_SIZE]
    cdef bint is_rushed = 0 < effort.microseconds < <uint64_t>(24 + position.size)
    # With too little time even to set a search up, a random move saves some for the next one.
    if is_rushed or position_moves(position, position.turn, moves) < 2:
        return random_move(position, random)
    cdef Table table = table_in(storage, storage_size, position.size, False)
    if position.size == 8:
        return word_engine_move(position, table, effort, budget, random)
    return wide_engine_move(position, table, effort, budget, random)

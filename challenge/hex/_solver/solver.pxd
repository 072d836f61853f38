# `solve`, for a position of any size.
#
# One with at most 128 empty cells is a single region for df-pn. A wider one is solved if either
# side wins its subgame, and otherwise by a depth-first search of every move.

from libc.stdint cimport uint16_t, uint64_t

from challenge._core.cell cimport MAX_CELLS, cell_is_on_board
from challenge._core.search.budget cimport Budget, Effort, budget_check, budget_limit
from challenge.hex._eval.baselines cimport fallback_move
from challenge.hex._rules.position cimport (
    NOBODY, Position, position_empties, position_play, position_side_at, position_undo,
)
from challenge.hex._solver.cells cimport REGION_CELLS
from challenge.hex._solver.dfpn cimport ProofNode
from challenge.hex._solver.region cimport Subgame
from challenge.hex._solver.state cimport (
    CLOCK_INTERVAL, SearchState, choose_subgame, prove_subgame, state_set_position, winning_move,
)
from challenge.hex._solver.threats cimport NO_INDEX


cdef enum:
    ROOT_SUBGAME_NODES = 1 << 18    # for each side's subgame in the position given
    INNER_SUBGAME_NODES = 1 << 10   # and in those below it


cdef struct Outcome:
    int score   # 1 or -1 for the mover; 0 if not known
    int move


cdef inline Outcome solve_by_subgames(
    SearchState *state, const Position *position, uint64_t subgame_nodes, uint64_t microseconds
) noexcept nogil:
    cdef bint fits = position_empties(position) <= REGION_CELLS
    cdef Subgame subgame
    cdef ProofNode root
    cdef uint64_t nodes
    cdef int turn, attacker
    for turn in range(1 if fits else 2):
        attacker = position.turn ^ turn
        nodes = 0 if fits else state.budget.progress.nodes + subgame_nodes
        budget_limit(state.budget, Effort(nodes, microseconds), 16 * CLOCK_INTERVAL)
        state_set_position(state, position)
        choose_subgame(state, &subgame, position, attacker)
        prove_subgame(state, &root, position, &subgame, attacker, True)
        if not root.proof and attacker == position.turn:
            return Outcome(1, winning_move(state, position, &subgame, &root))
        if not root.disproof and (fits or attacker != position.turn):
            if root.move == NO_INDEX:
                return Outcome(-1, fallback_move(position, state.random))
            return Outcome(-1, state.dfpn.region.cells[root.move])
    return Outcome(0, -1)


cdef inline int next_empty(const Position *position, int cell) noexcept nogil:
    """The first after this one, or -1."""
    for cell in range(cell + 1, MAX_CELLS):
        if cell_is_on_board(cell, position.size) and position_side_at(position, cell) == NOBODY:
            return cell
    return -1


cdef inline Outcome solve_position(
    SearchState *state, Position *position, uint64_t microseconds
) noexcept nogil:
    """For a game that is not over. If it runs out of time, it leaves moves on the position."""
    cdef uint16_t line[MAX_CELLS]
    cdef Budget *budget = state.budget
    cdef Outcome answer
    cdef int depth = 0, cell
    budget.progress.lower, budget.progress.upper = -1, 1
    answer = solve_by_subgames(state, position, ROOT_SUBGAME_NODES, microseconds)
    while depth or not answer.score:
        budget_limit(budget, Effort(0, microseconds), CLOCK_INTERVAL)
        if budget_check(budget):
            return Outcome(0, -1)
        cell = -1
        if answer.score:
            depth -= 1
            cell = line[depth]
            position_undo(position, cell)
            answer = Outcome(-answer.score, cell)
        cell = -1 if answer.score > 0 else next_empty(position, cell)
        if cell >= 0:
            line[depth] = cell
            depth += 1
            position_play(position, cell)
            answer = solve_by_subgames(state, position, INNER_SUBGAME_NODES, microseconds)
    return answer

# The search state, which the engine and the solver keep on the stack, and how they run a proof.

from libc.stdint cimport uint64_t

from challenge._core.random cimport Random, random_next, scramble
from challenge._core.search.budget cimport Budget, budget_spend
from challenge._core.search.result cimport SearchRequest
from challenge.hex._eval.criticality cimport MAX_SLICES, CellSlice, stats_gather
from challenge.hex._eval.features cimport context_of
from challenge.hex._eval.network cimport Evaluator, Network, evaluation_nodes, evaluator_start
from challenge.hex._rules.position cimport Position, position_empties
from challenge.hex._solver.cells cimport REGION_CELLS
from challenge.hex._solver.connections cimport Carriers
from challenge.hex._solver.dfpn cimport Dfpn, ProofNode, dfpn_run, dfpn_start, hash_words
from challenge.hex._solver.hsearch cimport MAX_LISTS
from challenge.hex._solver.region cimport (
    Subgame, region_rows, region_start, subgame_keep_critical, subgame_pair_bridges, subgame_whole,
)
from challenge.hex._solver.strategy cimport subgame_path_move, subgame_unpair
from challenge.hex._solver.threats cimport NO_INDEX


cdef enum:
    CLOCK_INTERVAL = 4   # nodes between two looks at the clock


# Playouts and H-search take turns in the same bytes.
cdef union Scratch:
    CellSlice slices[MAX_SLICES + 1]   # one more, so that they can be aligned
    Carriers carriers[MAX_LISTS]


cdef struct SearchState:
    const Network *network
    Scratch *scratch
    Budget *budget
    Random *random
    bint explore   # in self-play
    Evaluator evaluator
    Dfpn dfpn


cdef inline void state_start(
    SearchState *state, const SearchRequest *request, Scratch *scratch, ProofNode *table,
    size_t table_nodes,
) noexcept nogil:
    state.network, state.scratch = <const Network *>request.weights, scratch
    state.budget, state.random, state.explore = request.budget, request.random, request.explore
    dfpn_start(&state.dfpn, &state.evaluator, scratch.carriers, table, table_nodes, request.budget)


cdef inline void state_set_position(SearchState *state, const Position *position) noexcept nogil:
    evaluator_start(&state.evaluator, state.network, position, state.scratch, state.random)


cdef inline void choose_subgame(
    SearchState *state, Subgame *subgame, const Position *position, int attacker
) noexcept nogil:
    """The whole board if it fits in a region; else the attacker's most promising part of it."""
    subgame_whole(subgame, position)
    if position_empties(position) > REGION_CELLS:
        stats_gather(&state.evaluator.stats, &state.evaluator.grid, random_next(state.random), 2)
        budget_spend(state.budget, 2 * evaluation_nodes(position.size))
        subgame_pair_bridges(subgame, position, attacker)
        subgame_keep_critical(subgame, position.size, state.evaluator.stats.criticality)


cdef inline void prove_subgame(
    SearchState *state, ProofNode *root, const Position *position, const Subgame *subgame,
    int attacker, bint may_search,
) noexcept nogil:
    cdef uint64_t salt = hash_words(position.stones, 16 * position.size, scramble(attacker))
    region_start(&state.dfpn.region, position, subgame, attacker)
    dfpn_run(&state.dfpn, root, context_of(position), hash_words(subgame, sizeof(Subgame), salt),
             may_search)


cdef inline int winning_move(
    SearchState *state, const Position *position, Subgame *subgame, const ProofNode *root
) noexcept nogil:
    """The proof's move. It also cuts the subgame to the carrier, where later moves search."""
    cdef int move
    region_rows(&state.dfpn.region, root.carrier, subgame.cells)
    if root.move == NO_INDEX:   # the edges are fully connected, so any move wins
        move = subgame_path_move(subgame, position, state.random)
        subgame_unpair(subgame, move, position.size)
    else:
        move = state.dfpn.region.cells[root.move]
    return move

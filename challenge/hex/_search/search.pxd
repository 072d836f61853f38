# Where Hex chooses its move: Monte Carlo tree search, with a df-pn solver beside it that finds and
# keeps proved wins and prunes the root to its must-play region. `search` is at the bottom.

from libc.stdint cimport uint64_t

from challenge._core.cell cimport MAX_SIZE, cell_is_on_board
from challenge._core.random cimport Random, random_below, random_next
from challenge._core.search.budget cimport Budget, Effort, budget_limit, budget_spend
from challenge._core.search.result cimport (
    SCALE_OUTCOME, VALUE_ONE, SearchResult, result_set_value, result_start,
)
from challenge._core.storage.workspace cimport Workspace
from challenge.hex._eval.baselines cimport fallback_move
from challenge.hex._eval.features cimport context_of
from challenge.hex._eval.network cimport evaluation_nodes
from challenge.hex._eval.resnet cimport resnet_nodes
from challenge.hex._rules.geometry cimport rows_flip, rows_have
from challenge.hex._rules.position cimport NOBODY, Position, position_empties, position_side_at
from challenge.hex._search.time_management cimport NODE_MICROSECONDS, allow_percent, effort_nodes
from challenge.hex._search.tree cimport (
    Node, Tree, best_edge, node_value, tree_add_noise, tree_expand_root, tree_report, tree_search,
    tree_start,
)
from challenge.hex._solver.cells cimport REGION_CELLS, Cells, cells_any
from challenge.hex._solver.dfpn cimport ProofNode
from challenge.hex._solver.region cimport Subgame, region_rows
from challenge.hex._solver.state cimport (
    CLOCK_INTERVAL, SearchState, choose_subgame, prove_subgame, state_set_position, winning_move,
)
from challenge.hex._solver.strategy cimport (
    Strategy, strategy_opponent_move, strategy_save, subgame_unpair,
)


cdef enum:
    MIN_PROOF_NODES = 100    # a move with fewer gives them all to the tree
    REPROOF_NODES = 20000    # at least, to find a proof again
    CLEAR_VALUE = 10000      # out of VALUE_ONE. Beyond it a proof may be in reach,
    FEW_EMPTIES = 70         # as it may with so few empty cells.
    RESNET_VISITS = 20       # a move that could afford fewer does without the residual network
    OPENING_STONES = 6       # with fewer, the seed picks among moves of nearly equal value
    NEARLY_EQUAL = 600       # out of VALUE_ONE
    NO_CHOICE = -1
    PROVED_LOST = -2


cdef inline int follow_strategy(
    SearchState *state, const Position *position, Effort effort, Strategy *strategy
) noexcept nogil:
    """Answer in a pair, or prove the win again within what is left of its carrier."""
    cdef int theirs = strategy_opponent_move(strategy, position), move
    cdef Subgame subgame
    cdef ProofNode proved
    if theirs < 0:
        return NO_CHOICE
    subgame = strategy.subgame
    move = subgame_unpair(&subgame, theirs, position.size)
    if move < 0:
        if rows_have(subgame.cells, theirs):
            rows_flip(subgame.cells, theirs)
        budget_limit(state.budget, Effort(REPROOF_NODES + 4 * effort_nodes(effort),
                                          effort.microseconds), CLOCK_INTERVAL)
        state_set_position(state, position)
        prove_subgame(state, &proved, position, &subgame, position.turn, True)
        if proved.proof:
            return NO_CHOICE
        move = winning_move(state, position, &subgame, &proved)
    if not cell_is_on_board(move, position.size) or position_side_at(position, move) != NOBODY:
        return NO_CHOICE
    strategy_save(strategy, position, &subgame, move)
    return move


cdef inline void expand_root(
    Tree *tree, Budget *budget, Effort effort, const uint64_t *allowed
) noexcept nogil:
    """On a large board each cell decides few playouts, so the root gets several batches."""
    cdef int size = tree.evaluator.grid.size
    cdef int rounds = <int>min(1 + effort_nodes(effort) // (16 * evaluation_nodes(size)),
                               <uint64_t>(1 + size // 8))
    tree_expand_root(tree, rounds, allowed)
    budget_spend(budget, rounds * evaluation_nodes(size) + tree.resnet_nodes)


cdef inline int seek_proof(
    SearchState *state, Tree *tree, const Position *position, Effort effort, Strategy *strategy
) noexcept nogil:
    """A winning move, PROVED_LOST or NO_CHOICE. Without a win, it prunes the root."""
    cdef uint64_t allowed[MAX_SIZE]
    cdef int value = node_value(&tree.root), empties = position_empties(position), move
    cdef bint is_clear = max(value, -value) > CLEAR_VALUE or empties <= FEW_EMPTIES
    cdef Subgame subgame
    cdef ProofNode proved
    cdef Cells moves
    if empties > REGION_CELLS and value <= CLEAR_VALUE:
        return NO_CHOICE
    allow_percent(state.budget, effort, 35)
    choose_subgame(state, &subgame, position, position.turn)
    prove_subgame(state, &proved, position, &subgame, position.turn, is_clear)
    if not proved.proof:
        move = winning_move(state, position, &subgame, &proved)
        strategy_save(strategy, position, &subgame, move)
        return move
    # A side that is lost resists inside the winner's carrier, where each move needs an answer.
    moves = proved.must_play if proved.disproof else proved.carrier
    if empties <= REGION_CELLS and cells_any(moves):
        region_rows(&state.dfpn.region, moves, allowed)
        expand_root(tree, state.budget, effort, allowed)
    return PROVED_LOST if empties <= REGION_CELLS and not proved.disproof else NO_CHOICE


cdef inline int varied_choice(const Tree *tree, Random *random) noexcept nogil:
    """Any edge that has been visited well and is about as good as the best."""
    cdef const Node *root = &tree.root
    cdef int best = best_edge(tree, root), choice = best, rivals = 0, edge
    for edge in range(root.count):
        if (root.visits[edge] > root.visits[best] // 8
                and root.values[edge] >= root.values[best] - NEARLY_EQUAL):
            rivals += 1
            if random_below(random, rivals) == 0:
                choice = edge
    return choice


cdef inline void report_win(SearchResult *result, int move) noexcept nogil:
    result_start(result, move)
    result_set_value(result, VALUE_ONE, SCALE_OUTCOME, True)


cdef inline void search(
    SearchState *state, const Position *position, Effort effort, Strategy *strategy,
    Workspace table, SearchResult *result,
) noexcept nogil:
    cdef Budget *budget = state.budget
    cdef uint64_t batch_microseconds = NODE_MICROSECONDS * evaluation_nodes(position.size)
    cdef uint64_t resnet_cost = resnet_nodes(state.network, position.size)
    cdef Tree tree

    # 1. Follow the winning strategy, if an earlier move proved one.
    cdef int move = follow_strategy(state, position, effort, strategy)
    if move != NO_CHOICE:
        report_win(result, move)
        return
    if 0 < effort.microseconds < 2 * batch_microseconds:   # too little time to search
        result_start(result, fallback_move(position, state.random))
        return

    # 2. A short PUCT search tells whether a proof may be in reach.
    state_set_position(state, position)
    tree_start(&tree, &state.evaluator, context_of(position), table.start, table.size,
               random_next(state.random))
    if effort_nodes(effort) >= RESNET_VISITS * resnet_cost:
        tree.resnet_nodes = resnet_cost
    if tree.stones < OPENING_STONES:
        tree.c_puct *= 3
    allow_percent(budget, effort, 15)
    expand_root(&tree, budget, effort, NULL)
    if effort_nodes(effort) >= MIN_PROOF_NODES:
        tree_search(&tree, budget)

        # 3. Df-pn finds a win, or prunes the root to the must-play region.
        move = seek_proof(state, &tree, position, effort, strategy)
        if move >= 0:
            report_win(result, move)
            return

    # 4. PUCT gets the rest of the effort, and the most visited move is played.
    if tree.root.count:
        allow_percent(budget, effort, 100)
        if state.explore:
            tree_add_noise(&tree, state.random)
        tree_search(&tree, budget)
        tree_report(&tree, varied_choice(&tree, state.random) if tree.stones < OPENING_STONES
                    else best_edge(&tree, &tree.root), result)
    else:
        result_start(result, fallback_move(position, state.random))
    if move == PROVED_LOST:
        result_set_value(result, -VALUE_ONE, SCALE_OUTCOME, True)

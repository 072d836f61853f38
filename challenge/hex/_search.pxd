# Chooses the engine's move: by a proof if it has or can find one, and else by the tree search.

from libc.stdint cimport uint64_t

from challenge._core.budget cimport Budget, Effort, budget_elapsed, budget_limit, budget_spend
from challenge._core.cell cimport MAX_SIZE, cell_is_on_board
from challenge._core.random cimport Random, random_below, random_next
from challenge.hex._baselines cimport greedy_move
from challenge.hex._cells cimport REGION_CELLS, Cells, cells_any
from challenge.hex._mind cimport (
    FOR_PLAY, Mind, mind_prove, mind_see, mind_set_terms, mind_start, moment_of,
)
from challenge.hex._network cimport judge_cost
from challenge.hex._promise cimport promise_challenge, promise_make, terms_advance, terms_unpair
from challenge.hex._prover cimport NO_INDEX, Study
from challenge.hex._region cimport EDGES, Terms, place_beside, region_rows, rows_flip, rows_have
from challenge.hex._rules cimport (
    NOBODY, Position, position_empties, position_is_over, position_side_at,
)
from challenge.hex._tree cimport (
    Node, Tree, node_favourite, node_value, tree_lead, tree_plant, tree_start, tree_visit,
)


cdef enum:
    NODES_BY_SIZE = 180000   # the default for a move, times the board's size
    NODE_MICROSECONDS = 14   # roughly; only for sharing out time
    CLOCK_INTERVAL = 4
    LEAST_TO_PROVE = 100     # with fewer nodes, the tree gets them all
    REPLAY_NODES = 20000     # at least, to find a proof again
    CLEAR_VALUE = 10000      # beyond this, or with few empty cells, a proof may be in reach
    FEW_EMPTIES = 50
    OPENING_STONES = 6       # before this, the seed picks among moves of nearly equal value
    NEARLY_EQUAL = 600
    NO_CHOICE = -1


cdef inline Effort plan_effort(
    const Position *position, uint64_t nodes, uint64_t microseconds_left
) noexcept nogil:
    """A move's share of the game's effort."""
    if microseconds_left:
        return Effort(nodes, 1 + microseconds_left // (position_empties(position) // 10 + 5))
    return Effort(nodes if nodes else NODES_BY_SIZE // max(position.size, 8), 0)


cdef inline uint64_t effort_nodes(Effort effort) noexcept nogil:
    cdef uint64_t timed = effort.microseconds // NODE_MICROSECONDS
    if not effort.microseconds:
        return effort.nodes
    return min(effort.nodes, timed) if effort.nodes else timed


cdef inline void allow_percent(Budget *budget, Effort effort, uint64_t percent) noexcept nogil:
    """Let the move go on until it has used this much of its effort."""
    budget_limit(budget, Effort((effort.nodes * percent + 99) // 100,
                                (effort.microseconds * percent + 99) // 100), CLOCK_INTERVAL)


cdef inline int owner_of(const Position *position, int place) noexcept nogil:
    return (place - EDGES) >> 1 if place >= EDGES else position_side_at(position, place)


cdef inline int hasty_move(const Position *position, Random *random) noexcept nogil:
    """With no time for playouts: save a bridge, or else take the shortest path."""
    cdef int last = position.recent[0], size = position.size, direction, cell
    if cell_is_on_board(last, size):
        for direction in range(6):
            cell = place_beside(last, direction, size)
            if owner_of(position, cell) == NOBODY and (
                position.turn == owner_of(position, place_beside(last, (direction + 1) % 6, size))
                == owner_of(position, place_beside(last, (direction + 5) % 6, size))
            ):
                return cell
    return greedy_move(position, random)


cdef inline int winning_move(
    Mind *mind, const Position *position, Terms *terms, const Study *study
) noexcept nogil:
    """Narrow the terms to the proof's carrier, and take its move. With none, any move wins."""
    cdef int move
    region_rows(&mind.prover.region, study.carrier, terms.cells)
    if study.move == NO_INDEX:
        move = terms_advance(terms, position, mind.random)
        terms_unpair(terms, move, position.size)
    else:
        move = mind.prover.region.cells[study.move]
    return move


cdef inline int keep_promise(Mind *mind, const Position *position, Effort effort) noexcept nogil:
    """Answer in a pair, or prove the win again within what is left of its carrier."""
    cdef int theirs = promise_challenge(&mind.memory.promise, position), move
    cdef Terms terms
    cdef Study study
    if theirs < 0:
        return NO_CHOICE
    terms = mind.memory.promise.terms
    move = terms_unpair(&terms, theirs, position.size)
    if move < 0:
        if rows_have(terms.cells, theirs):
            rows_flip(terms.cells, theirs)
        budget_limit(mind.budget, Effort(REPLAY_NODES + 4 * effort_nodes(effort),
                                         effort.microseconds), CLOCK_INTERVAL)
        mind_see(mind, position)
        mind_prove(mind, &study, position, &terms, position.turn, True)
        if study.to_win:
            return NO_CHOICE
        move = winning_move(mind, position, &terms, &study)
    if not cell_is_on_board(move, position.size) or position_side_at(position, move) != NOBODY:
        return NO_CHOICE
    promise_make(&mind.memory.promise, position, &terms, move)
    return move


cdef inline uint64_t nodes_left(Budget *budget) noexcept nogil:
    """Of a budget that has not stopped."""
    cdef Effort left = budget.limit
    if left.nodes:
        left.nodes -= budget.progress.nodes
    if left.microseconds:
        left.microseconds -= min(<uint64_t>budget_elapsed(budget), left.microseconds - 1)
    return effort_nodes(left)


cdef inline void grow_tree(Tree *tree, Budget *budget) noexcept nogil:
    """Until the budget is spent, or the favourite can no longer be overtaken."""
    cdef uint64_t cost = judge_cost(tree.judge.grid.size), visits = 0
    while tree.root.count > 1 and not budget_spend(budget, cost):
        tree_visit(tree)
        visits += 1
        if visits % 8 == 0 and tree_lead(tree) * cost > nodes_left(budget):
            break


cdef inline void plant_tree(
    Tree *tree, Budget *budget, Effort effort, const uint64_t *allowed
) noexcept nogil:
    """On a large board each cell decides few playouts, so the root gets several surveys."""
    cdef int size = tree.judge.grid.size
    cdef int rounds = <int>min(1 + effort_nodes(effort) // (16 * judge_cost(size)),
                               <uint64_t>(1 + size // 8))
    tree_plant(tree, rounds, allowed)
    budget_spend(budget, rounds * judge_cost(size))


cdef inline int seek_proof(
    Mind *mind, Tree *tree, const Position *position, Effort effort
) noexcept nogil:
    """A move that wins or is forced. Failing that, leave the tree only the moves that may hold."""
    cdef uint64_t allowed[MAX_SIZE]
    cdef int value = node_value(&tree.root), empties = position_empties(position), move
    cdef bint is_clear = max(value, -value) > CLEAR_VALUE or empties <= FEW_EMPTIES
    cdef Terms terms
    cdef Study study
    cdef Cells moves
    if empties > REGION_CELLS and value <= CLEAR_VALUE:
        return NO_CHOICE
    allow_percent(mind.budget, effort, 55 if empties <= REGION_CELLS else 35)
    mind_set_terms(mind, &terms, position, position.turn)
    mind_prove(mind, &study, position, &terms, position.turn, is_clear)
    if not study.to_win:
        move = winning_move(mind, position, &terms, &study)
        promise_make(&mind.memory.promise, position, &terms, move)
        return move
    # A side that is lost resists inside the winner's carrier, where each move needs an answer.
    moves = study.moves if study.to_lose else study.carrier
    if empties <= REGION_CELLS and cells_any(moves):
        region_rows(&mind.prover.region, moves, allowed)
        plant_tree(tree, mind.budget, effort, allowed)
    return NO_CHOICE


cdef inline int varied_choice(const Node *root, Random *random) noexcept nogil:
    """Any move that has been tried well and is about as good as the favourite."""
    cdef int best = node_favourite(root), choice = best, rivals = 0, edge
    for edge in range(root.count):
        if (root.tries[edge] > root.tries[best] // 8
                and root.values[edge] >= root.values[best] - NEARLY_EQUAL):
            rivals += 1
            if random_below(random, rivals) == 0:
                choice = edge
    return choice


cdef inline int engine_move(
    const Position *position, void *storage, size_t storage_size, Effort effort, Budget *budget,
    Random *random,
) noexcept nogil:
    cdef Mind mind
    cdef Tree tree
    cdef int move
    if position_is_over(position):
        return greedy_move(position, random)
    mind_start(&mind, position.size, storage, storage_size, FOR_PLAY, budget, random)
    move = keep_promise(&mind, position, effort)
    if move != NO_CHOICE:
        return move
    if 0 < effort.microseconds < <uint64_t>(2 * NODE_MICROSECONDS * judge_cost(position.size)):
        return hasty_move(position, random)

    mind_see(&mind, position)
    tree_start(&tree, &mind.judge, moment_of(position), mind.memory + 1, mind.spare_bytes,
               random_next(random))
    if tree.stones < OPENING_STONES:
        tree.curiosity *= 3
    allow_percent(budget, effort, 15)
    plant_tree(&tree, budget, effort, NULL)
    if effort_nodes(effort) >= LEAST_TO_PROVE:
        grow_tree(&tree, budget)
        move = seek_proof(&mind, &tree, position, effort)
        if move != NO_CHOICE:
            return move
    if not tree.root.count:
        return hasty_move(position, random)
    allow_percent(budget, effort, 100)
    grow_tree(&tree, budget)
    if tree.stones < OPENING_STONES:
        return tree.root.cells[varied_choice(&tree.root, random)]
    return tree.root.cells[node_favourite(&tree.root)]

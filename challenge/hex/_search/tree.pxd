# Monte Carlo tree search in the form of AlphaGo Zero: a network gives each new node its priors and
# its value. This is Hex's half of _core/search/mcts.pxi, which has the loop.
#
# It has two networks, as in Lan, Li, Wei and Wu, "Multiple Policy Value Monte Carlo Tree Search",
# 2019. The fast one evaluates every node, and the slow one refines those that the search returns to.

from libc.stdint cimport uint16_t, uint64_t
from libc.stdlib cimport abs

from challenge._core.cell cimport cell_at, cell_is_on_board
from challenge._core.fixed_point cimport fixed_sqrt
from challenge._core.random cimport Random, scramble
from challenge._core.search.budget cimport Budget, budget_spend
from challenge._core.search.node_table cimport MAX_VISITS, NodeTable, table_claim, table_over
from challenge._core.search.noise cimport priors_add_noise
from challenge._core.search.result cimport VALUE_ONE
from challenge.hex._eval.features cimport MoveContext, context_after
from challenge.hex._eval.grid cimport EMPTY, Grid, point_at, point_of
from challenge.hex._eval.network cimport Evaluation, Evaluator, evaluate, evaluation_nodes
from challenge.hex._eval.resnet cimport RESNET_ROUNDS, evaluate_board
from challenge.hex._search.node cimport (
    TUNE, MAX_EDGES, Node, edge_count, node_refine, node_select, node_start, node_update, node_value,
    value_shifted,
)
from challenge.hex._search.time_management cimport effort_nodes, nodes_left


cdef enum:
    MAX_DEPTH = 96
    C_PUCT = 9000     # out of VALUE_ONE
    DECIDED = 16000   # a value that is not worth refining


cdef struct Tree:
    Evaluator *evaluator
    Budget *budget
    NodeTable table
    int stones            # at the root
    int c_puct
    int resnet_nodes      # what refining a node costs; 0 if this search does without
    bint is_thrifty       # it only has to choose a move, so it may save time
    uint64_t seed         # of the playouts
    MoveContext context   # of the root
    Node root


# The way down from the root. Its stones are put on the evaluator's grid, and lifted again.
cdef struct Walk:
    uint64_t key
    MoveContext context
    int value       # of the last position, for its mover
    int visits      # of its node
    int repeats     # how often the last edge was taken before, if the table has lost its child
    bint is_refined


cdef inline uint64_t zobrist_key(int cell, int side) noexcept nogil:
    return scramble(2 * cell + side + 2)


cdef inline uint64_t key_after(uint64_t key, int cell, int side) noexcept nogil:
    """The lowest bit of a key is the side to move."""
    return (key ^ zobrist_key(cell, side) << 1) ^ 1


cdef inline Node *tree_find(const Tree *tree, uint64_t key) noexcept nogil:
    return <Node *>table_find(&tree.table, key)


cdef inline int node_width(const Tree *tree, const Node *node) noexcept nogil:
    return edge_count(node)


cdef inline int select_edge(const Tree *tree, const Node *node) noexcept nogil:
    return node_select(node, tree.c_puct)


cdef inline int edge_move(const Node *node, int edge) noexcept nogil:
    return node.cells[edge]


cdef inline int edge_visits(const Node *node, int edge) noexcept nogil:
    return node.visits[edge]


cdef inline int edge_value(const Node *node, int edge) noexcept nogil:
    return node.values[edge]


cdef inline int edge_outcome(const Node *node, int edge) noexcept nogil:
    return node.values[edge]


cdef inline int move_cell(const Tree *tree, int move) noexcept nogil:
    return move


cdef inline void walk_start(Walk *walk, const Tree *tree) noexcept nogil:
    walk.key, walk.context = tree.root.head.key, tree.context
    walk.repeats = 0


cdef inline bint walk_can_play(const Walk *walk, const Tree *tree, int cell) noexcept nogil:
    cdef const Grid *grid = &tree.evaluator.grid
    return cell_is_on_board(cell, grid.size) and grid.owner[point_of(cell)] == EMPTY


cdef inline bint is_due(const Tree *tree, const Node *node) noexcept nogil:
    """Whether the residual network should now look at the node."""
    cdef const Budget *budget = tree.budget
    if 0 < budget.limit.nodes < budget.progress.nodes + tree.resnet_nodes:
        return False
    return (tree.resnet_nodes and not node.is_refined and node.count
            and node.head.visits >= TUNE[0] and abs(node.network_value) < DECIDED)


cdef inline bint walk_play(Walk *walk, Tree *tree, int cell) noexcept nogil:
    """The walk ends at a node that is due. It is the playouts that see when a game is over."""
    tree.evaluator.grid.owner[point_of(cell)] = walk.context.side
    walk.key = key_after(walk.key, cell, walk.context.side)
    walk.context = context_after(walk.context, cell)
    cdef const Node *child = tree_find(tree, walk.key)
    return child == NULL or not is_due(tree, child)


cdef inline void walk_undo(Walk *walk, Tree *tree, int cell) noexcept nogil:
    tree.evaluator.grid.owner[point_of(cell)] = EMPTY
    walk.value = -walk.value


cdef inline Node *walk_expand(Walk *walk, Tree *tree, int visits) noexcept nogil:
    """A node's priors come with its value, so walk_evaluate makes it."""
    walk.repeats = visits
    return NULL


cdef inline void refine(
    Tree *tree, Node *node, Evaluation *evaluation, MoveContext context, int rounds,
    const uint64_t *allowed,
) noexcept nogil:
    cdef int first_value = evaluation.value
    node.is_refined = True
    if evaluation.candidates.count:
        evaluate_board(tree.evaluator, evaluation, context, rounds, allowed)
        node_refine(node, evaluation, first_value)
    budget_spend(tree.budget, tree.resnet_nodes)


cdef inline void walk_leave(Walk *walk, const Node *node) noexcept nogil:
    """What the node tells its parent."""
    walk.value, walk.visits, walk.is_refined = node_value(node), node.head.visits, node.is_refined


cdef inline void walk_evaluate(Walk *walk, Tree *tree, Node *leaf) noexcept nogil:
    cdef uint64_t seed = tree.seed + walk.key + RESNET_ROUNDS * walk.repeats
    cdef Evaluation evaluation
    if leaf == NULL:
        leaf = tree_find(tree, walk.key)
    if leaf == NULL:
        leaf = <Node *>table_claim(&tree.table, walk.key)
        evaluate(tree.evaluator, &evaluation, walk.context, seed, 1, NULL)
        node_start(leaf, &evaluation)
    elif is_due(tree, leaf):
        evaluate(tree.evaluator, &evaluation, walk.context, seed + 1, RESNET_ROUNDS, NULL)
        refine(tree, leaf, &evaluation, walk.context, RESNET_ROUNDS, NULL)
    walk_leave(walk, leaf)


cdef inline void walk_back_up(Walk *walk, Tree *tree, Node *node, int edge) noexcept nogil:
    """What the candidate network misses at a node, it is taken to miss below it too."""
    if node.bias and not walk.is_refined:
        walk.value = value_shifted(walk.value, node.bias)
    node_update(node, edge, walk.value, walk.visits)
    walk_leave(walk, node)


include "../../_core/search/mcts.pxi"


cdef inline void tree_start(
    Tree *tree, Evaluator *evaluator, Budget *budget, MoveContext context, void *table,
    size_t table_bytes, uint64_t seed,
) noexcept nogil:
    cdef uint64_t key = 0
    cdef int row, col, owner
    tree.evaluator, tree.context, tree.seed, tree.stones = evaluator, context, seed, 0
    tree.budget, tree.c_puct, tree.resnet_nodes, tree.is_thrifty = budget, TUNE[3], 0, False
    for row in range(evaluator.grid.size):
        for col in range(evaluator.grid.size):
            owner = evaluator.grid.owner[point_at(row, col)]
            if owner != EMPTY:
                key ^= zobrist_key(cell_at(row, col), owner)
                tree.stones += 1
    tree.table = table_over(table, table_bytes, sizeof(Node), tree.stones)
    tree.root.head.key = ~key << 1 | context.side


cdef inline void tree_expand_root(Tree *tree, int rounds, const uint64_t *allowed) noexcept nogil:
    """Evaluate the root afresh, and reuse the subtrees of earlier searches."""
    cdef Evaluation evaluation
    cdef Node *root = &tree.root
    cdef const Node *child
    cdef int index
    evaluate(tree.evaluator, &evaluation, tree.context, tree.seed, rounds, allowed)
    node_start(root, &evaluation)
    if tree.resnet_nodes:
        refine(tree, root, &evaluation, tree.context, rounds, allowed)
    for index in range(root.count):
        child = tree_find(tree, key_after(root.head.key, root.cells[index], tree.context.side))
        if child != NULL:
            root.visits[index] = min(child.head.visits, MAX_VISITS // MAX_EDGES)
            root.values[index] = value_shifted(-node_value(child), 0 if child.is_refined else root.bias)
            root.head.visits += root.visits[index]


cdef inline void tree_add_noise(Tree *tree, Random *random) noexcept nogil:
    cdef uint16_t priors[MAX_EDGES]
    cdef Node *root = &tree.root
    cdef int index
    for index in range(root.count):
        priors[index] = root.priors[index] * root.priors[index]
    priors_add_noise(priors, root.count, random)
    for index in range(root.count):
        root.priors[index] = min(fixed_sqrt(priors[index]) >> 4, 255)


cdef inline bint is_settled(const Tree *tree, Budget *budget) noexcept nogil:
    """Whether the best move can no longer be overtaken. To a thrifty search it is enough that this
    is unlikely, or that the game is nearly decided: then it leaves up to 13/16 of its effort."""
    cdef uint64_t left = nodes_left(budget), value = abs(node_value(&tree.root))
    cdef uint64_t lead = tree_lead(tree) * evaluation_nodes(tree.evaluator.grid.size)
    if not tree.is_thrifty:
        return lead > left
    return 2 * lead > left or (
        left < effort_nodes(budget.limit) // 16 * (13 * value * value // VALUE_ONE) // VALUE_ONE
    )


cdef inline bint tree_must_stop(
    const Tree *tree, Budget *budget, uint64_t simulations
) noexcept nogil:
    if simulations and simulations % 8 == 0 and is_settled(tree, budget):
        return True
    return budget_spend(budget, evaluation_nodes(tree.evaluator.grid.size))

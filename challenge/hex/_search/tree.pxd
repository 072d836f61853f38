# Monte Carlo tree search with PUCT (Rosin, "Multi-armed Bandits with Episode Context", 2011), in
# the form of AlphaGo Zero: a network gives each new node its priors and its value.
#
# This is Hex's half of _core/search/mcts.pxi, which has the loop. The nodes lie in the hash table
# of _core/search/node_table.pxd. An edge keeps its child's latest value, not a running mean.

from libc.stdint cimport int16_t, int64_t, uint8_t, uint16_t, uint64_t
from libc.stdlib cimport abs

from challenge._core.cell cimport cell_at, cell_is_on_board
from challenge._core.fixed_point cimport fixed_sqrt
from challenge._core.random cimport Random, scramble
from challenge._core.search.budget cimport Budget, budget_spend
from challenge._core.search.node_table cimport (
    MAX_VISITS, NodeHead, NodeTable, table_claim, table_over,
)
from challenge._core.search.noise cimport priors_add_noise
from challenge._core.search.result cimport VALUE_ONE
from challenge.hex._eval.features cimport MoveContext, context_after
from challenge.hex._eval.grid cimport EMPTY, Grid, point_at, point_of
from challenge.hex._eval.network cimport (
    Evaluation, Evaluator, evaluate, evaluation_nodes, take_likeliest,
)
from challenge.hex._eval.resnet cimport RESNET_ROUNDS, evaluate_board
from challenge.hex._search.time_management cimport effort_nodes, nodes_left


cdef enum:
    MAX_EDGES = 16
    MAX_DEPTH = 96
    C_PUCT = 11000  # out of VALUE_ONE


cdef struct Node:
    NodeHead head
    int16_t network_value        # values are for this node's mover, out of VALUE_ONE
    uint8_t count                # of edges
    uint8_t unused
    uint16_t cells[MAX_EDGES]
    uint16_t visits[MAX_EDGES]
    int16_t values[MAX_EDGES]
    uint8_t priors[MAX_EDGES]    # their square roots, out of 256


cdef struct Tree:
    Evaluator *evaluator
    NodeTable table
    int stones            # at the root
    int c_puct
    int resnet_nodes      # what the residual network costs; 0 if this search does without
    uint64_t seed         # of the playouts
    MoveContext context   # of the root
    Node root


# The way down from the root. Its stones are put on the evaluator's grid, and lifted again.
cdef struct Walk:
    uint64_t key
    MoveContext context
    int value       # of the last position, for its mover
    int visits      # of its node


cdef inline uint64_t zobrist_key(int cell, int side) noexcept nogil:
    return scramble(2 * cell + side + 2)


cdef inline uint64_t key_after(uint64_t key, int cell, int side) noexcept nogil:
    """The lowest bit of a key is the side to move."""
    return (key ^ zobrist_key(cell, side) << 1) ^ 1


cdef inline Node *tree_find(const Tree *tree, uint64_t key) noexcept nogil:
    return <Node *>table_find(&tree.table, key)


cdef inline int node_width(const Tree *tree, const Node *node) noexcept nogil:
    return min(node.count, <int>MAX_EDGES)


cdef inline void node_start(Node *node, Evaluation *evaluation) noexcept nogil:
    """Keep the moves of highest prior, in order."""
    cdef int count = min(evaluation.candidates.count, <int>MAX_EDGES), index, prior
    node.head.visits, node.network_value, node.count = 1, evaluation.value, count
    for index in range(count):
        node.cells[index] = take_likeliest(evaluation, &prior)
        node.priors[index] = max(4, min(fixed_sqrt(prior) >> 4, 255))
        node.visits[index] = node.values[index] = 0


cdef inline int node_value(const Node *node) noexcept nogil:
    """The mean of the network's value and of the edges', weighted by their visits."""
    cdef int64_t total = node.network_value, visits = 1
    cdef int index
    for index in range(min(node.count, <int>MAX_EDGES)):
        total += node.visits[index] * node.values[index]
        visits += node.visits[index]
    return <int>(total // visits)


cdef inline int select_edge(const Tree *tree, const Node *node) noexcept nogil:
    """PUCT: the highest Q + c_puct * P * sqrt(N) / (1 + n)."""
    cdef int c_puct = tree.c_puct
    cdef int64_t exploration = <int64_t>fixed_sqrt(node.head.visits + 1) * c_puct
    cdef int first_play_urgency = node_value(node) - c_puct // 10
    cdef int best = -(1 << 30), choice = 0, index, score
    for index in range(min(node.count, <int>MAX_EDGES)):
        score = <int>(exploration * node.priors[index] * node.priors[index] >> 20)
        if node.visits[index]:
            score = node.values[index] + score // (1 + node.visits[index])
        else:
            score += first_play_urgency
        if score > best:
            best, choice = score, index
    return choice


cdef inline void node_update(Node *node, int edge, int value, int child_visits) noexcept nogil:
    """A child that the table has lost comes back knowing less than its edge, so it gets a share."""
    cdef int index
    node.visits[edge] += 1
    if 2 * child_visits < node.visits[edge]:
        value = node.values[edge] + (value - node.values[edge]) // node.visits[edge]
    node.values[edge] = value
    node.head.visits += 1
    if node.head.visits >= MAX_VISITS:
        node.head.visits -= node.head.visits // 4
        for index in range(MAX_EDGES):
            node.visits[index] -= node.visits[index] // 4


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


cdef inline bint walk_can_play(const Walk *walk, const Tree *tree, int cell) noexcept nogil:
    cdef const Grid *grid = &tree.evaluator.grid
    return cell_is_on_board(cell, grid.size) and grid.owner[point_of(cell)] == EMPTY


cdef inline bint walk_play(Walk *walk, Tree *tree, int cell) noexcept nogil:
    """The walk may always go on, as it is the playouts that see when a game is over."""
    tree.evaluator.grid.owner[point_of(cell)] = walk.context.side
    walk.key = key_after(walk.key, cell, walk.context.side)
    walk.context = context_after(walk.context, cell)
    return True


cdef inline void walk_undo(Walk *walk, Tree *tree, int cell) noexcept nogil:
    tree.evaluator.grid.owner[point_of(cell)] = EMPTY
    walk.value = -walk.value


cdef inline Node *walk_expand(Walk *walk, Tree *tree, int visits) noexcept nogil:
    """A node's priors come with its value, so walk_evaluate makes it."""
    return NULL


cdef inline void tree_evaluate(
    Tree *tree, Evaluation *evaluation, MoveContext context, uint64_t seed, int rounds,
    const uint64_t *allowed,
) noexcept nogil:
    if tree.resnet_nodes:
        rounds = max(rounds, <int>RESNET_ROUNDS)
    evaluate(tree.evaluator, evaluation, context, seed, rounds, allowed)
    if tree.resnet_nodes and evaluation.candidates.count:
        evaluate_board(tree.evaluator, evaluation, context, rounds, allowed)


cdef inline void walk_evaluate(Walk *walk, Tree *tree, Node *leaf) noexcept nogil:
    cdef Evaluation evaluation
    if leaf == NULL:
        leaf = <Node *>table_claim(&tree.table, walk.key)
        tree_evaluate(tree, &evaluation, walk.context, tree.seed + walk.key, 1, NULL)
        node_start(leaf, &evaluation)
    walk.value, walk.visits = leaf.network_value, leaf.head.visits


cdef inline void walk_back_up(Walk *walk, Tree *tree, Node *node, int edge) noexcept nogil:
    node_update(node, edge, walk.value, walk.visits)
    walk.value, walk.visits = node_value(node), node.head.visits


include "../../_core/search/mcts.pxi"


cdef inline void tree_start(
    Tree *tree, Evaluator *evaluator, MoveContext context, void *table, size_t table_bytes,
    uint64_t seed,
) noexcept nogil:
    cdef uint64_t key = 0
    cdef int row, col, owner
    tree.evaluator, tree.context, tree.seed, tree.stones = evaluator, context, seed, 0
    tree.c_puct, tree.resnet_nodes = C_PUCT, 0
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
    tree_evaluate(tree, &evaluation, tree.context, tree.seed, rounds, allowed)
    node_start(root, &evaluation)
    for index in range(root.count):
        child = tree_find(tree, key_after(root.head.key, root.cells[index], tree.context.side))
        if child != NULL:
            root.visits[index] = min(child.head.visits, MAX_VISITS // MAX_EDGES)
            root.values[index] = -node_value(child)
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


cdef inline bint is_settled(const Tree *tree, Budget *budget, uint64_t cost) noexcept nogil:
    """Whether the best move is unlikely to be overtaken, or the game is so nearly decided that more
    time would be wasted. At a value of 1 or -1, 13/16 of the effort is left unspent."""
    cdef uint64_t lead = tree_lead(tree) * cost, left = nodes_left(budget)
    cdef uint64_t value = abs(node_value(&tree.root))
    return 2 * lead > left or (
        left < effort_nodes(budget.limit) // 16 * (13 * value * value // VALUE_ONE) // VALUE_ONE
    )


cdef inline bint tree_must_stop(
    const Tree *tree, Budget *budget, uint64_t simulations
) noexcept nogil:
    cdef uint64_t cost = tree.resnet_nodes or evaluation_nodes(tree.evaluator.grid.size)
    if simulations and simulations % 8 == 0 and is_settled(tree, budget, cost):
        return True
    return budget_spend(budget, cost)

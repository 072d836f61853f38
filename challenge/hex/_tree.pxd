# Monte Carlo tree search, steered by the network's chances (PUCT).
#
# The nodes lie in the table of _core/tree.pxd. An edge keeps its child's latest value.

from libc.stdint cimport int16_t, int64_t, uint8_t, uint16_t, uint64_t

from challenge._core.cell cimport cell_at, cell_is_on_board
from challenge._core.random cimport scramble
from challenge._core.tree cimport (
    MAX_VISITS, NodeHead, NodeTable, node_discard, table_claim, table_find, table_over,
)
from challenge.hex._features cimport Moment, moment_after
from challenge.hex._fixed cimport fixed_root
from challenge.hex._grid cimport EMPTY, Grid, spot_at, spot_of
from challenge.hex._network cimport Judge, Judgement, judge_position


cdef enum:
    WIDTH = 16
    MAX_DEPTH = 96
    CURIOSITY = 9000


cdef struct Node:
    NodeHead head
    int16_t judged            # the network's value for the mover
    uint8_t count
    uint8_t unused
    uint16_t cells[WIDTH]
    uint16_t tries[WIDTH]
    int16_t values[WIDTH]     # for this node's mover
    uint8_t priors[WIDTH]     # square roots of the chances


cdef struct Tree:
    Judge *judge
    NodeTable table
    int stones
    int curiosity   # how much value a move's chance is worth, before it has been tried
    uint64_t salt
    Moment moment
    Node root


cdef inline uint64_t stone_key(int cell, int side) noexcept nogil:
    return scramble(2 * cell + side + 2)


cdef inline uint64_t key_after(uint64_t key, int cell, int side) noexcept nogil:
    """The lowest bit of a key is the side to move."""
    return (key ^ stone_key(cell, side) << 1) ^ 1


cdef inline Node *tree_find(const Tree *tree, uint64_t key) noexcept nogil:
    return <Node *>table_find(&tree.table, key)


cdef inline int node_width(const Node *node) noexcept nogil:
    return min(node.count, <int>WIDTH)


cdef inline void node_start(Node *node, Judgement *judgement) noexcept nogil:
    """Keep the likeliest moves, in order."""
    cdef int count = min(judgement.candidates.count, <int>WIDTH), index, other, best
    node.head.visits, node.judged, node.count = 1, judgement.value, count
    for index in range(count):
        best = 0
        for other in range(judgement.candidates.count):
            best = max(best, (judgement.chances[other] + 1) << 8 | other)
        node.cells[index] = judgement.candidates.cells[best & 255]
        node.priors[index] = max(4, min(fixed_root(best >> 8) >> 4, 255))
        node.tries[index] = node.values[index] = 0
        judgement.chances[best & 255] = -1


cdef inline int node_value(const Node *node) noexcept nogil:
    """The mean of its own value and of its moves', each counted as often as it was tried."""
    cdef int64_t total = node.judged, tries = 1
    cdef int index
    for index in range(node_width(node)):
        total += node.tries[index] * node.values[index]
        tries += node.tries[index]
    return <int>(total // tries)


cdef inline int node_select(const Node *node, int curiosity) noexcept nogil:
    cdef int64_t reach = <int64_t>fixed_root(node.head.visits + 1) * curiosity
    cdef int untried = node_value(node) - curiosity // 6
    cdef int best = -(1 << 30), choice = 0, index, score
    for index in range(node_width(node)):
        score = <int>(reach * node.priors[index] * node.priors[index] >> 20)
        if node.tries[index]:
            score = node.values[index] + score // (1 + node.tries[index])
        else:
            score += untried
        if score > best:
            best, choice = score, index
    return choice


cdef inline void node_record(Node *node, int edge, int value) noexcept nogil:
    cdef int index
    node.values[edge] = value
    node.tries[edge] += 1
    node.head.visits += 1
    if node.head.visits >= MAX_VISITS:
        node.head.visits -= node.head.visits // 4
        for index in range(WIDTH):
            node.tries[index] -= node.tries[index] // 4


cdef inline int node_favourite(const Node *node) noexcept nogil:
    cdef int best = 0, index
    for index in range(node.count):
        if node.tries[index] > node.tries[best] or (
            node.tries[index] == node.tries[best] > 0 and node.values[index] > node.values[best]
        ):
            best = index
    return best


cdef inline int tree_grow(Tree *tree, uint64_t key, Moment moment) noexcept nogil:
    cdef Judgement judgement
    cdef Node *node = <Node *>table_claim(&tree.table, key)
    judge_position(tree.judge, &judgement, moment, tree.salt + key, 1, NULL)
    node_start(node, &judgement)
    return judgement.value


cdef inline void tree_visit(Tree *tree) noexcept nogil:
    """Walk down to a position that the table lacks, judge it, and carry its value back."""
    cdef Node *path[MAX_DEPTH]
    cdef uint64_t keys[MAX_DEPTH]
    cdef int edges[MAX_DEPTH]
    cdef int cells[MAX_DEPTH]
    cdef Grid *grid = &tree.judge.grid
    cdef Node *node = &tree.root
    cdef Moment moment = tree.moment
    cdef uint64_t key = node.head.key
    cdef int depth = 0, value, edge, cell
    while True:
        if node == NULL:
            value = tree_grow(tree, key, moment)
            break
        node.head.stamp = tree.table.stamp
        if not node.count or depth == MAX_DEPTH:
            value = node.judged
            break
        edge = node_select(node, tree.curiosity)
        cell = node.cells[edge]
        if not cell_is_on_board(cell, grid.size) or grid.at[spot_of(cell)] != EMPTY:
            node_discard(&node.head)
            node = NULL
            continue
        path[depth], keys[depth], edges[depth], cells[depth] = node, key, edge, cell
        depth += 1
        grid.at[spot_of(cell)] = moment.side
        key = key_after(key, cell, moment.side)
        moment = moment_after(moment, cell)
        node = tree_find(tree, key)
    while depth:
        depth -= 1
        grid.at[spot_of(cells[depth])] = EMPTY
        value = -value
        if path[depth].head.key == keys[depth]:   # unless the new node took its place
            node_record(path[depth], edges[depth], value)
            value = node_value(path[depth])


cdef inline void tree_start(
    Tree *tree, Judge *judge, Moment moment, void *table, size_t table_bytes, uint64_t salt
) noexcept nogil:
    cdef uint64_t key = 0
    cdef int row, col, owner
    tree.judge, tree.moment, tree.salt, tree.stones = judge, moment, salt, 0
    tree.curiosity = CURIOSITY
    for row in range(judge.grid.size):
        for col in range(judge.grid.size):
            owner = judge.grid.at[spot_at(row, col)]
            if owner != EMPTY:
                key ^= stone_key(cell_at(row, col), owner)
                tree.stones += 1
    tree.table = table_over(table, table_bytes, sizeof(Node), tree.stones)
    tree.root.head.key = ~key << 1 | moment.side


cdef inline void tree_plant(Tree *tree, int rounds, const uint64_t *allowed) noexcept nogil:
    """Judge the root afresh, and take over what earlier searches found below it."""
    cdef Judgement judgement
    cdef Node *root = &tree.root
    cdef const Node *child
    cdef int index
    judge_position(tree.judge, &judgement, tree.moment, tree.salt, rounds, allowed)
    node_start(root, &judgement)
    for index in range(root.count):
        child = tree_find(tree, key_after(root.head.key, root.cells[index], tree.moment.side))
        if child != NULL:
            root.tries[index] = min(child.head.visits, MAX_VISITS // WIDTH)
            root.values[index] = -node_value(child)
            root.head.visits += root.tries[index]


cdef inline int tree_lead(const Tree *tree) noexcept nogil:
    """How many more tries the favourite has than any other move."""
    cdef int best = node_favourite(&tree.root), second = 0, index
    for index in range(tree.root.count):
        if index != best:
            second = max(second, tree.root.tries[index])
    return tree.root.tries[best] - second

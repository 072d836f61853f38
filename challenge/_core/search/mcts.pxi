# Monte Carlo tree search (Coulom, 2006; Kocsis and Szepesvari, 2006), for Hex, Go and puct.pxi.
#
# This is a template: a call through a pointer would cost the inlining, so a game's tree.pxd
# includes it, and defines the rest. A move here is any number by which the game knows one.
#
#   MAX_DEPTH, struct Node, struct Tree   a Node starts with a NodeHead; a Tree has `table`, `root`
#   node_width, select_edge               how many edges a node has, and which to take next
#   edge_move, edge_visits, edge_value    an edge; its value in the game's own units
#   edge_outcome, move_cell               the same value and move, as a SearchResult holds them
#   struct Walk                           the position on the way down, with its `key`
#   walk_start, walk_can_play, walk_play, walk_undo
#   walk_expand, walk_evaluate, walk_back_up
#   tree_must_stop                        counts the nodes, and manages the time

from libc.stdint cimport uint16_t

from challenge._core.search.budget cimport View
from challenge._core.search.node_table cimport node_discard, table_find
from challenge._core.search.result cimport (
    BOUND_EQUAL, BOUND_NONE, MAX_LINE, MAX_REPLIES, MAX_ROOT_MOVES, SCALE_OUTCOME, RootDetail,
    RootMove, SearchResult, result_add_root_move, result_set_value, result_start,
)


# A node on the way down, and the edge that was taken from it.
cdef struct Step:
    Node *node
    uint64_t key
    int edge, move


cdef inline void tree_simulate(Tree *tree) noexcept nogil:
    cdef Step path[MAX_DEPTH]
    cdef Walk walk
    cdef Node *node = &tree.root
    cdef Step *step
    cdef int depth = 0, edge, move
    walk_start(&walk, tree)

    # 1. Selection: down the tree, to a position that the table lacks.
    while node != NULL:
        node.head.stamp = tree.table.stamp
        if depth == MAX_DEPTH or not node_width(tree, node):
            break
        edge = select_edge(tree, node)
        move = edge_move(node, edge)
        if not walk_can_play(&walk, tree, move):
            node_discard(&node.head)
            node = NULL
            break
        step = &path[depth]
        step.node, step.key, step.edge, step.move = node, walk.key, edge, move
        depth += 1
        node = NULL
        if walk_play(&walk, tree, move):
            node = <Node *>table_find(&tree.table, walk.key)
            # 2. Expansion.
            if node == NULL:
                node = walk_expand(&walk, tree, edge_visits(step.node, edge))

    # 3. Evaluation, by a network or a playout.
    walk_evaluate(&walk, tree, node)

    # 4. Backpropagation. A new node may have taken the place of one on the path.
    while depth:
        depth -= 1
        step = &path[depth]
        walk_undo(&walk, tree, step.move)
        if step.node.head.key == step.key:
            walk_back_up(&walk, tree, step.node, step.edge)


cdef inline void tree_search(Tree *tree, Budget *budget) noexcept nogil:
    """The watch sees the tree between simulations only, by the game's own view if it has one."""
    cdef View own = budget.view
    cdef uint64_t simulations = 0
    cdef bint must_stop
    while node_width(tree, &tree.root) > 1:
        budget.view = own if own.report else View(tree_view, tree)
        must_stop = tree_must_stop(tree, budget, simulations)
        budget.view = own
        if must_stop:
            break
        tree_simulate(tree)
        simulations += 1


cdef inline int best_edge(const Tree *tree, const Node *node) noexcept nogil:
    """The most visited; among equals, the most valued."""
    cdef int best = 0, edge
    for edge in range(1, node_width(tree, node)):
        if edge_visits(node, edge) > edge_visits(node, best) or (
            edge_visits(node, edge) == edge_visits(node, best)
            and edge_value(node, edge) > edge_value(node, best)
        ):
            best = edge
    return best


cdef inline int tree_lead(const Tree *tree) noexcept nogil:
    """How many more visits the root's best edge has than any other."""
    cdef int most = 0, second = 0, edge, visits
    for edge in range(node_width(tree, &tree.root)):
        visits = edge_visits(&tree.root, edge)
        most, second = max(most, visits), max(second, min(most, visits))
    return most - second


cdef inline int tree_replies(Tree *tree, int choice, uint16_t *cells, int most) noexcept nogil:
    """List the most visited line below the root's edge `choice`, and return its length."""
    cdef int line[MAX_LINE]
    cdef Walk walk
    cdef const Node *node
    cdef int move = edge_move(&tree.root, choice), depth = 0, length, edge
    walk_start(&walk, tree)
    while True:
        line[depth] = move
        depth += 1
        node = <Node *>table_find(&tree.table, walk.key) if walk_play(&walk, tree, move) else NULL
        if node == NULL or not node_width(tree, node) or depth > most:
            break
        edge = best_edge(tree, node)
        move = edge_move(node, edge)
        if not (edge_visits(node, edge) and walk_can_play(&walk, tree, move)):
            break
        cells[depth - 1] = <uint16_t>move_cell(tree, move)
    length = depth - 1
    while depth:
        depth -= 1
        walk_undo(&walk, tree, line[depth])
    return length


cdef inline void tree_report(Tree *tree, int choice, SearchResult *result) noexcept nogil:
    """The root's edge `choice` as the move, and every edge with the line below it."""
    cdef const Node *root = &tree.root
    cdef RootDetail *detail
    cdef int edge, visits
    result_start(result, move_cell(tree, edge_move(root, choice)))
    result.line_length += tree_replies(tree, choice, &result.line[1], MAX_LINE - 1)
    if edge_visits(root, choice):
        result_set_value(result, edge_outcome(root, choice), SCALE_OUTCOME, False)
    for edge in range(min(node_width(tree, root), <int>MAX_ROOT_MOVES)):
        visits, detail = edge_visits(root, edge), &result.details[edge]
        result_add_root_move(result, RootMove(
            move_cell(tree, edge_move(root, edge)), edge_outcome(root, edge), visits,
            BOUND_EQUAL if visits else BOUND_NONE,
        ))
        if visits > 1:
            detail.reply_count = tree_replies(tree, edge, &detail.replies[0], MAX_REPLIES)


cdef inline void tree_view(void *tree, void *result) noexcept nogil:
    tree_report(<Tree *>tree, best_edge(<Tree *>tree, &(<Tree *>tree).root), <SearchResult *>result)

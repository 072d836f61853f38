# Monte Carlo tree search with PUCT (Rosin, 2011; Silver et al., 2017), for the win and the margin.
#
# This is Go's half of _core/search/mcts.pxi, which has the loop. An edge keeps its child's latest
# value and margin. The search follows their sum, as KataGo's does (Wu, 2019), and the margin counts
# for more as the game is decided. So the engine keeps a large lead, and plays on from far behind.

from libc.stdint cimport int16_t, int32_t, int64_t, uint16_t, uint64_t
from libc.stdlib cimport abs
from libc.string cimport memset

from challenge._core.fixed_point cimport LOG_ONE, fixed_sqrt, value_of_logit
from challenge._core.search.budget cimport Budget, budget_spend
from challenge._core.search.node_table cimport MAX_VISITS, NodeHead, NodeTable, table_claim
from challenge._core.search.noise cimport PRIOR_ONE
from challenge._core.search.result cimport VALUE_ONE
from challenge.go._eval.network cimport POINT, Evaluation, Evaluator, evaluate
from challenge.go._rules.plane cimport (
    MAX_POINTS, NO_POINT, Plane, padded_points, plane_has, point_cell, point_of_action,
)
from challenge.go._rules.position cimport (
    LEGAL, Game, Position, game_advance, game_check, game_is_over, position_key, position_margin,
    position_play,
)
from challenge.go._search.time_management cimport nodes_left


cdef enum:
    MAX_EDGES = 16         # below the root, the moves of highest prior
    MAX_DEPTH = 64         # a Game that is searched has room for so many more moves
    MAX_ESTIMATE = VALUE_ONE - 1   # only the end of a game is worth more
    STOP_INTERVAL = 8      # simulations between two looks at whether to stop early
    HASTE = 2              # see Tree.haste
    BLUNDER_SPREADS = 2    # how far below the best margin a move counts, at most
    FAVOUR = POINT // 2    # what a favoured move gains

# Out of VALUE_ONE.
cdef enum:
    C_PUCT = 26000
    FPU_REDUCTION = 2500          # times the square root of the priors that have been tried
    SPREAD_VALUE = 1600           # what one spread of margin is worth in an even game,
    DECIDED_SPREAD_VALUE = 5700   # and how much more in a decided one


# Both for the side to move.
cdef struct Outlook:
    int16_t value    # out of VALUE_ONE
    int16_t margin   # in POINTs, without the komi


cdef struct Edge:
    uint16_t point
    uint16_t prior   # out of PRIOR_ONE
    uint16_t visits
    Outlook outlook


# In the table, a node has room for MAX_EDGES.
cdef struct Node:
    NodeHead head
    Outlook own      # the network's
    Outlook mean     # of that and the edges', weighted by their visits
    uint16_t count
    Edge edges[MAX_POINTS + 1]


# The sum of the network's owners over a search, for the first side.
cdef struct OwnerTotals:
    int64_t evaluations
    int64_t owners[MAX_POINTS]


cdef struct Tree:
    NodeTable table
    Evaluator evaluator
    const Game *game       # at the root
    int spread             # the root's
    int margin_weight      # in 256ths of a value, for each step of the margin
    int haste              # stop once the best move's lead, times this, exceeds the nodes left
    Plane favoured         # moves of the root, NO_POINT among them, that bring the end nearer
    OwnerTotals *totals    # NULL in play
    Node root


cdef struct Walk:
    uint64_t key
    Outlook outlook        # of the last position
    int visits             # of its node
    Game game              # it shares the root's history, and writes only behind that


cdef inline size_t node_bytes() noexcept nogil:
    return sizeof(Node) - (MAX_POINTS + 1 - MAX_EDGES) * sizeof(Edge)


cdef inline uint64_t node_key(const Position *position, int half_komi) noexcept nogil:
    return position_key(position) + <uint64_t>half_komi


cdef inline int node_width(const Tree *tree, const Node *node) noexcept nogil:
    return node.count if node == &tree.root else min(node.count, <int>MAX_EDGES)


cdef inline Outlook opposite(Outlook outlook) noexcept nogil:
    return Outlook(-outlook.value, -outlook.margin)


cdef inline int lead_of(const Game *game, int margin) noexcept nogil:
    """The mover's margin, with the komi."""
    return margin - game.half_komi * (POINT // 2) * (1 - 2 * game.position.turn)


cdef inline Outlook final_outlook(const Game *game) noexcept nogil:
    """If the game ended now."""
    cdef int margin = position_margin(&game.position, &game.grid) * (1 - 2 * game.position.turn)
    cdef int lead = lead_of(game, POINT * margin)
    return Outlook(VALUE_ONE * ((lead > 0) - (lead < 0)), POINT * margin)


cdef inline void node_start(
    Node *node, const Game *game, const Evaluation *evaluation, int width
) noexcept nogil:
    """Give it the likeliest legal moves, in order."""
    cdef int32_t ranks[MAX_POINTS + 1]
    cdef int points = game.grid.size * game.grid.size, count = 0, action, best, point
    cdef int64_t weight
    cdef Position after
    cdef int value = value_of_logit(lead_of(game, evaluation.margin) * LOG_ONE // evaluation.spread)
    cdef Outlook own = Outlook(max(-MAX_ESTIMATE, min(value, <int>MAX_ESTIMATE)), evaluation.margin)
    cdef Outlook end
    for action in range(points + 1):
        ranks[action] = (evaluation.weights[action] + 1) // 2 * 512 + action
    if game.position.passes:
        # The network does not know that a pass would end the game, with every stone alive.
        end = final_outlook(game)
        if end.value > own.value or end.margin > own.margin:
            ranks[points] = (1 << 30) + points
            own = Outlook(max(own.value, end.value), max(own.margin, end.margin))
    while count < width:
        best = 0
        for action in range(points + 1):
            best = max(best, ranks[action])
        if best < 512:
            break
        ranks[best % 512], point = 0, point_of_action(&game.grid, best % 512)
        weight = <int64_t>(best // 512) * 2 * (PRIOR_ONE - 1) // (evaluation.total + 1)
        if game_check(game, point, &after) == LEGAL:
            node.edges[count] = Edge(point, max(min(weight, PRIOR_ONE - 1), 1), 0, Outlook(0, 0))
            count += 1
    node.head.visits, node.own, node.mean, node.count = 1, own, own, count


cdef inline int select_edge(const Tree *tree, const Node *node) noexcept nogil:
    """PUCT: the highest Q + c_puct * P * sqrt(N) / (1 + n)."""
    cdef int64_t exploration = <int64_t>fixed_sqrt(node.head.visits + 1) * C_PUCT
    cdef int64_t best = -(<int64_t>1 << 62), score
    cdef int tried = 1, index, margin
    cdef const Edge *edge
    for index in range(node_width(tree, node)):
        tried += node.edges[index].prior if node.edges[index].visits else 0
    cdef int first_play_urgency = node.mean.value - (
        FPU_REDUCTION * fixed_sqrt(min(tried, <int>PRIOR_ONE)) >> 12
    )
    for index in range(node_width(tree, node)):
        edge = &node.edges[index]
        score, margin = exploration * edge.prior >> 20, 0
        if node == &tree.root and plane_has(&tree.favoured, edge.point):
            margin = FAVOUR
        if edge.visits:
            score = edge.outlook.value + <int>score // (1 + edge.visits)
            margin += edge.outlook.margin - node.mean.margin
        else:
            score += first_play_urgency
        best = max(best, (score + (<int64_t>margin * tree.margin_weight >> 8)) * 512 + 511 - index)
    return 511 - (best & 511)


cdef inline void node_average(Node *node, const Tree *tree) noexcept nogil:
    """A blunder may cost any number of points, but it counts as only a little below the best."""
    cdef int64_t values = node.own.value, margins = node.own.margin, visits = 1
    cdef int best = node.edges[best_edge(tree, node)].outlook.margin
    cdef int least = best - BLUNDER_SPREADS * tree.spread, index
    cdef const Edge *edge
    for index in range(node_width(tree, node)):
        edge = &node.edges[index]
        values += edge.visits * edge.outlook.value
        margins += edge.visits * max(<int>edge.outlook.margin, least)
        visits += edge.visits
    node.mean = Outlook(<int16_t>(values // visits), <int16_t>(margins // visits))


cdef inline int edge_move(const Node *node, int edge) noexcept nogil:
    return node.edges[edge].point


cdef inline int edge_visits(const Node *node, int edge) noexcept nogil:
    return node.edges[edge].visits


cdef inline int edge_value(const Node *node, int edge) noexcept nogil:
    return node.edges[edge].outlook.margin


cdef inline int edge_outcome(const Node *node, int edge) noexcept nogil:
    """The storage may hold any number."""
    return max(-VALUE_ONE, min(<int>node.edges[edge].outlook.value, <int>VALUE_ONE))


cdef inline int move_cell(const Tree *tree, int point) noexcept nogil:
    return point_cell(&tree.game.grid, point)


cdef inline void walk_start(Walk *walk, const Tree *tree) noexcept nogil:
    walk.key, walk.game = tree.root.head.key, tree.game[0]


cdef inline bint walk_can_play(const Walk *walk, const Tree *tree, int point) noexcept nogil:
    """A node's move may break superko, if the node was made on another path."""
    cdef const Game *game = &walk.game
    cdef Position after
    if point >= padded_points(&game.grid):
        return False
    return point == NO_POINT or (plane_has(&game.grid.points, point)
                                 and game_check(game, point, &after) == LEGAL)


cdef inline bint walk_play(Walk *walk, Tree *tree, int point) noexcept nogil:
    """False at the end of the game."""
    cdef Position after = walk.game.position
    position_play(&after, &walk.game.grid, point)
    game_advance(&walk.game, point, &after)
    walk.key = node_key(&after, walk.game.half_komi)
    return not game_is_over(&walk.game)


cdef inline void walk_undo(Walk *walk, Tree *tree, int point) noexcept nogil:
    """The game is a copy, so it stays as it is."""
    walk.outlook = opposite(walk.outlook)


cdef inline Node *walk_expand(Walk *walk, Tree *tree, int visits) noexcept nogil:
    """A node's priors come with its value, so walk_evaluate makes it."""
    return NULL


cdef inline void tree_evaluate(Tree *tree, Evaluation *evaluation, const Game *game) noexcept nogil:
    cdef int action
    evaluate(&tree.evaluator, evaluation, &game.position, game.recent)
    if tree.totals:
        tree.totals.evaluations += 1
        for action in range(game.grid.size * game.grid.size):
            tree.totals.owners[action] += evaluation.owners[action] * (1 - 2 * game.position.turn)


cdef inline void walk_evaluate(Walk *walk, Tree *tree, Node *leaf) noexcept nogil:
    cdef Evaluation evaluation
    if game_is_over(&walk.game):
        walk.outlook, walk.visits = final_outlook(&walk.game), MAX_VISITS
        return
    if leaf == NULL:
        tree_evaluate(tree, &evaluation, &walk.game)
        leaf = <Node *>table_claim(&tree.table, walk.key)
        node_start(leaf, &walk.game, &evaluation, MAX_EDGES)
    walk.outlook, walk.visits = leaf.mean, leaf.head.visits


cdef inline void walk_back_up(Walk *walk, Tree *tree, Node *node, int taken) noexcept nogil:
    """A child that the table has lost comes back knowing less than its edge, so it gets a share."""
    cdef Edge *edge = &node.edges[taken]
    cdef int visits = edge.visits + 1, index
    cdef int parts = visits if 2 * walk.visits < visits else 1
    edge.visits = visits
    edge.outlook.value += (walk.outlook.value - edge.outlook.value) // parts
    edge.outlook.margin += (walk.outlook.margin - edge.outlook.margin) // parts
    node.head.visits += 1
    if node.head.visits >= MAX_VISITS:
        node.head.visits -= node.head.visits // 4
        for index in range(node_width(tree, node)):
            node.edges[index].visits -= node.edges[index].visits // 4
    node_average(node, tree)
    walk.outlook, walk.visits = node.mean, node.head.visits


include "../../_core/search/mcts.pxi"


cdef inline void tree_expand_root(Tree *tree, Evaluation *evaluation) noexcept nogil:
    """The root is made afresh, outside the storage, so its moves are trusted."""
    cdef const Game *game = tree.game
    cdef Node *root = &tree.root
    cdef const Node *child
    cdef Position after
    cdef int index
    tree_evaluate(tree, evaluation, game)
    root.head.key = node_key(&game.position, game.half_komi)
    node_start(root, game, evaluation, MAX_POINTS + 1)
    tree.spread, tree.haste = max(evaluation.spread, 3 * POINT // 2), HASTE
    memset(&tree.favoured, 0, sizeof(Plane))

    # Tree reuse: the edges start with what earlier searches found behind them.
    for index in range(root.count):
        game_check(game, root.edges[index].point, &after)
        child = <Node *>table_find(&tree.table, node_key(&after, game.half_komi))
        if child != NULL:
            root.edges[index].visits = min(child.head.visits, (MAX_VISITS - root.head.visits) // 2)
            root.edges[index].outlook = opposite(child.mean)
            root.head.visits += root.edges[index].visits
    node_average(root, tree)

    # The value's slope falls as 1 - value**2, and the margin makes up for that.
    cdef int value = min(abs(root.mean.value), <int>VALUE_ONE)
    tree.margin_weight = 256 * (
        SPREAD_VALUE + value * value // VALUE_ONE * DECIDED_SPREAD_VALUE // VALUE_ONE
    ) // tree.spread


cdef inline bint tree_must_stop(
    const Tree *tree, Budget *budget, uint64_t simulations
) noexcept nogil:
    """When the budget is spent, or the best move is unlikely to be overtaken."""
    if not simulations:
        return budget.stopped
    return budget_spend(budget, 1) or (
        simulations % STOP_INTERVAL == 0
        and <uint64_t>(tree_lead(tree) * tree.haste) > nodes_left(budget)
    )

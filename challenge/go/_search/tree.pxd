# Monte Carlo tree search with RAVE (Gelly and Silver, "Monte-Carlo Tree Search and Rapid Action
# Value Estimation in Computer Go", 2011). The driver is _core/search/mcts.pxi.
#
# An edge has two records. One counts the simulations that took it. The other, "all moves as first"
# (AMAF), counts those in which the mover played that point at any later time: it fills far sooner,
# but is biased, so its weight fades as the first one grows. The priors start off the AMAF record
# and add a progressive bias (Chaslot and others, "Progressive Strategies for Monte-Carlo Tree
# Search", 2008). Between them they explore enough, with no term of UCB's.

from libc.stdint cimport int16_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from challenge._core.random cimport Random
from challenge._core.search.budget cimport Budget, budget_spend
from challenge._core.search.node_table cimport (
    MAX_VISITS, NodeHead, NodeTable, table_claim, table_over,
)
from challenge._core.search.result cimport VALUE_ONE
from challenge.go._eval.patterns cimport Patterns
from challenge.go._eval.playout_policy cimport MoveSequence, heavy_playout, sequence_play
from challenge.go._eval.priors cimport Prior, PriorFeatures, features_start, prior_of
from challenge.go._eval.tactics cimport move_effect
from challenge.go._rules.plane cimport (
    MAX_POINTS, NO_POINT, Plane, padded_points, plane_has, point_cell,
)
from challenge.go._rules.position cimport (
    BLACK, EMPTY, Game, game_legal_points, position_key, state_key, stone_key,
)
from challenge.go._rules.search_board cimport (
    SearchBoard, board_copy, board_exact_margin, board_is_eye, board_is_legal, board_margin,
    board_start,
)
from challenge.go._search.statistics cimport Statistics, count_lead, count_owners
from challenge.go._search.time_management cimport playouts_left


cdef enum:
    WIN = 1024                # the reward for the widest win; a loss earns what is left of it
    MARGIN_SHARE = 40         # how much less the narrowest win earns
    VALUE_SHIFT = 6           # a value is a mean reward with this many more bits
    RAVE_EQUIVALENCE = 1500   # the visits at which both records of an edge would weigh the same
    BIAS = 100                # in value, for each won playout of the prior more than its lost ones
    BIAS_HALF_LIFE = 20       # the visits at which half of the bias is left
    EXPAND_VISITS = 4         # an edge gets a node after this many
    MAX_DEPTH = 128
    CYCLE = 8                 # how many moves back the tree looks for a repetition
    STOP_INTERVAL = 64        # playouts between two looks at whether to stop early


cdef struct Edge:
    uint16_t point
    int16_t bias          # in value, before it fades
    uint16_t visits
    uint16_t rave_visits
    uint32_t reward       # totals, for the node's mover
    uint32_t rave_reward


# In the table, a node has room for an edge for each point of its own board, and for a pass.
cdef struct Node:
    NodeHead head
    uint32_t count
    Edge edges[MAX_POINTS + 1]


cdef struct Tree:
    NodeTable table
    uint32_t width        # the most edges that a node has
    int half_komi
    int haste             # stop once the best move's lead, times this, exceeds the playouts left
    const Patterns *patterns
    Random *random
    Statistics *statistics               # NULL in play
    uint64_t hashes[CYCLE + MAX_DEPTH]   # of the stones: the game's latest, then down the path
    SearchBoard board     # at the root
    Node root


# One simulation: down the tree, on to the end of the game, and back.
cdef struct Walk:
    uint64_t key
    bint repeats                # the last move in the tree broke superko
    uint32_t black_reward
    uint8_t first_player[512]   # of each point, from the move at hand onwards: AMAF
    MoveSequence moves
    SearchBoard board


cdef inline size_t node_bytes(int size) noexcept nogil:
    return sizeof(Node) - (MAX_POINTS - size * size) * sizeof(Edge)


cdef inline int node_width(const Tree *tree, const Node *node) noexcept nogil:
    return min(node.count, tree.width)


cdef inline int edge_move(const Node *node, int edge) noexcept nogil:
    return node.edges[edge].point


cdef inline int edge_visits(const Node *node, int edge) noexcept nogil:
    return node.edges[edge].visits


cdef inline int edge_value(const Node *node, int index) noexcept nogil:
    """RAVE: the means of the two records, weighted so that the error of their blend is least."""
    cdef const Edge *edge = &node.edges[index]
    cdef uint64_t weight = RAVE_EQUIVALENCE + edge.rave_visits
    cdef uint64_t total = edge.reward * weight + <uint64_t>edge.rave_reward * RAVE_EQUIVALENCE
    cdef uint64_t count = edge.visits * weight + <uint64_t>edge.rave_visits * RAVE_EQUIVALENCE
    return <int>((total << VALUE_SHIFT) // (count + 1) & 0xFFFFF)


cdef inline int edge_outcome(const Node *node, int edge) noexcept nogil:
    """The mean reward of its own visits, without AMAF's bias. The storage may hold any total."""
    cdef uint64_t most = WIN * max(edge_visits(node, edge), 1)
    return <int>(2 * VALUE_ONE * min(<uint64_t>node.edges[edge].reward, most) // most) - VALUE_ONE


cdef inline int move_cell(const Tree *tree, int point) noexcept nogil:
    return point_cell(&tree.board.grid, point)


cdef inline int select_edge(const Tree *tree, const Node *node) noexcept nogil:
    cdef int64_t best = -(<int64_t>1 << 62), score
    cdef const Edge *edge
    cdef int index
    for index in range(node_width(tree, node)):
        edge = &node.edges[index]
        score = (edge_value(node, index)
                 + edge.bias * BIAS_HALF_LIFE // (BIAS_HALF_LIFE + edge.visits))
        best = max(best, score * 512 + index)
    return best & 511


cdef inline void scale_down(uint16_t *visits, uint32_t *reward) noexcept nogil:
    """By a quarter, keeping the mean."""
    cdef uint32_t before = visits[0], after = before - before // 4
    if before:
        visits[0], reward[0] = after, <uint32_t>(<uint64_t>reward[0] * after // before)


cdef inline Edge edge_from(int point, Prior prior) noexcept nogil:
    return Edge(point, BIAS * (prior.won - prior.lost), 0, prior.won + prior.lost,
                0, prior.won * WIN)


cdef inline int lead_for(const Tree *tree, int margin, int side) noexcept nogil:
    """This side's, in half points, from Black's margin on the board."""
    return (2 * margin - tree.half_komi) * (1 - 2 * side)


cdef inline void node_expand(
    Node *node, const Tree *tree, const SearchBoard *board, const Plane *allowed
) noexcept nogil:
    """Give it the legal moves that fill no eye for nothing, and a pass unless that loses."""
    cdef int count = 0, lead, index, point
    cdef PriorFeatures features
    features_start(&features, board)
    for index in range(board.empty_count):
        point = board.empties[index]
        if not plane_has(allowed, point) or not board_is_legal(board, point):
            continue
        if not board_is_eye(board, point) or move_effect(board, point, board.turn).rescued:
            node.edges[count] = edge_from(point, prior_of(board, &features, tree.patterns, point))
            count += 1
    lead = lead_for(tree, board_exact_margin(board), board.turn) if board.passes else 0
    if lead >= 0 or not count:
        node.edges[count] = edge_from(NO_POINT, Prior(100, 0) if lead > 0 else Prior(4, 12))
        count += 1
    node.count = count


cdef inline uint32_t reward_of(const Tree *tree, int lead) noexcept nogil:
    """Mostly for winning, and a little for the margin, so that decided games are played well."""
    cdef int points = tree.board.grid.size * tree.board.grid.size
    cdef int short_by = MARGIN_SHARE * max(points - max(lead, -lead), 0) // points
    return WIN - short_by if lead > 0 else short_by if lead < 0 else WIN // 2


cdef inline uint64_t hash_after(const SearchBoard *board, uint64_t stones_hash) noexcept nogil:
    """From the hash before the board's last move."""
    cdef int index
    if board.recent[0] != NO_POINT:
        stones_hash ^= stone_key(board.recent[0], 1 - board.turn)
    for index in range(board.empty_count - board.captured, board.empty_count):
        stones_hash ^= stone_key(board.empties[index], board.turn)
    return stones_hash


cdef inline bint is_repetition(const uint64_t *hashes) noexcept nogil:
    """Whether the last of CYCLE hashes is among the others."""
    cdef bint found = False
    cdef int index
    for index in range(CYCLE - 1):
        found |= hashes[index] == hashes[CYCLE - 1]
    return found


cdef inline void walk_start(Walk *walk, const Tree *tree) noexcept nogil:
    board_copy(&walk.board, &tree.board)
    walk.key, walk.repeats, walk.moves.length = tree.root.head.key, False, 0


cdef inline bint walk_can_play(const Walk *walk, const Tree *tree, int point) noexcept nogil:
    cdef const SearchBoard *board = &walk.board
    return point == NO_POINT or (point < padded_points(&board.grid)
                                 and board.at[point].colour == EMPTY
                                 and board_is_legal(board, point))


cdef inline bint walk_play(Walk *walk, Tree *tree, int point) noexcept nogil:
    """False after a repetition or a second pass, where the walk ends."""
    cdef SearchBoard *board = &walk.board
    sequence_play(&walk.moves, board, point)
    cdef uint64_t *hashes = &tree.hashes[walk.moves.length]
    hashes[CYCLE - 1] = hash_after(board, hashes[CYCLE - 2])
    walk.repeats = point != NO_POINT and is_repetition(hashes)
    walk.key = (state_key(hashes[CYCLE - 1], board.turn, board.ko, board.passes)
                + <uint64_t>tree.half_komi)
    return not walk.repeats and board.passes != 2


cdef inline Node *walk_expand(Walk *walk, Tree *tree, int visits) noexcept nogil:
    cdef Node *node = NULL
    if visits >= EXPAND_VISITS:
        node = <Node *>table_claim(&tree.table, walk.key)
        node_expand(node, tree, &walk.board, &walk.board.grid.points)
    return node


cdef inline void walk_evaluate(Walk *walk, Tree *tree, Node *leaf) noexcept nogil:
    """Play out, and take the playout's moves off the sequence again."""
    cdef int depth = walk.moves.length, turn = tree.board.turn, lead, index
    if walk.repeats:   # an illegal move loses
        lead = MAX_POINTS * (1 - 2 * walk.board.turn)
    elif walk.board.passes == 2:
        lead = lead_for(tree, board_exact_margin(&walk.board), BLACK)
    else:
        heavy_playout(&walk.board, &walk.moves, tree.patterns, tree.random)
        lead = lead_for(tree, board_margin(&walk.board), BLACK)
        if tree.statistics:
            count_owners(tree.statistics, &walk.board)
    if tree.statistics != NULL and depth != 0 and not walk.repeats:
        count_lead(tree.statistics, walk.moves.points[0], lead if turn == BLACK else -lead)
    walk.black_reward = reward_of(tree, lead)
    memset(walk.first_player, EMPTY, sizeof(walk.first_player))
    for index in range(walk.moves.length - 1, depth - 1, -1):
        walk.first_player[walk.moves.points[index]] = (turn + index) & 1
    walk.moves.length = depth


cdef inline int walk_mover(const Walk *walk, const Tree *tree) noexcept nogil:
    return (tree.board.turn + walk.moves.length) & 1


cdef inline void walk_undo(Walk *walk, Tree *tree, int point) noexcept nogil:
    """The board is a copy, so it stays as it is. A pass has no AMAF record."""
    walk.moves.length -= 1
    walk.first_player[point] = walk_mover(walk, tree)
    walk.first_player[NO_POINT] = EMPTY


cdef inline void walk_back_up(Walk *walk, Tree *tree, Node *node, int taken) noexcept nogil:
    cdef int side = walk_mover(walk, tree), count = node_width(tree, node), index
    cdef uint32_t reward = walk.black_reward if side == BLACK else WIN - walk.black_reward
    cdef uint32_t was_played
    cdef Edge *edge
    node.edges[taken].visits += 1
    node.edges[taken].reward += reward
    for index in range(count):
        edge = &node.edges[index]
        was_played = walk.first_player[edge.point & 511] == side
        edge.rave_visits += was_played
        edge.rave_reward += was_played * reward
    node.head.visits += 1
    if node.head.visits >= MAX_VISITS:
        node.head.visits -= node.head.visits // 4
        for index in range(count):
            edge = &node.edges[index]
            scale_down(&edge.visits, &edge.reward)
            scale_down(&edge.rave_visits, &edge.rave_reward)


include "../../_core/search/mcts.pxi"


cdef inline void tree_reuse(Tree *tree) noexcept nogil:
    """Tree reuse: give the root's edges what earlier searches found for them."""
    cdef const Node *old = <Node *>table_find(&tree.table, tree.root.head.key)
    cdef Edge edge
    cdef uint32_t index, place
    if old == NULL:
        return
    for index in range(min(old.count, tree.width)):
        edge = old.edges[index]
        for place in range(tree.root.count):
            if (tree.root.edges[place].point == edge.point
                    and tree.root.head.visits + edge.visits < MAX_VISITS):
                tree.root.edges[place] = edge
                tree.root.head.visits += edge.visits
    tree.root.head.visits = max(tree.root.head.visits, min(old.head.visits, MAX_VISITS - 1))


cdef inline void tree_start(
    Tree *tree, const Game *game, const Patterns *patterns, void *table, size_t table_bytes,
    Random *random,
) noexcept nogil:
    """The root is made afresh, outside the storage, so its moves obey superko and are trusted."""
    cdef Plane legal
    cdef size_t back
    tree.table = table_over(table, table_bytes, node_bytes(game.grid.size), <int>game.move_count)
    tree.width, tree.half_komi = game.grid.size * game.grid.size + 1, game.half_komi
    tree.patterns, tree.random, tree.haste, tree.statistics = patterns, random, 1, NULL
    for back in range(<size_t>CYCLE):
        tree.hashes[CYCLE - 1 - back] = (
            game.history[game.move_count - back] if 0 < back <= game.move_count
            else game.position.hash
        )
    board_start(&tree.board, game)
    game_legal_points(game, &legal)
    tree.root.head = NodeHead(position_key(&game.position) + <uint64_t>game.half_komi, 0, 0)
    node_expand(&tree.root, tree, &tree.board, &legal)
    tree_reuse(tree)


cdef inline bint tree_must_stop(
    const Tree *tree, Budget *budget, uint64_t simulations
) noexcept nogil:
    """When the budget is spent, or the best move can no longer be overtaken."""
    if not simulations:
        return budget.stopped
    return budget_spend(budget, 1) or (
        budget.progress.nodes % STOP_INTERVAL == 0
        and <uint64_t>(tree_lead(tree) * tree.haste) > playouts_left(budget)
    )

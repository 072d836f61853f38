# Chooses the engine's move: the tree's most visited, steered to the end once the board is settled.
#
# The rules count every stone on the board as alive, so the engine captures the dead ones before it
# passes (the "cleanup" phase). The rules for when to pass are our own.

from libc.stdint cimport int16_t, uint16_t
from libc.stdlib cimport abs
from libc.string cimport memset

from challenge._core.cell cimport PASS_CELL
from challenge._core.fixed_point cimport fixed_sqrt
from challenge._core.random cimport Random, random_below
from challenge._core.search.budget cimport View, budget_spend
from challenge._core.search.node_table cimport table_over
from challenge._core.search.noise cimport PRIOR_ONE, priors_add_noise
from challenge._core.search.result cimport (
    SCALE_OUTCOME, VALUE_ONE, SearchRequest, SearchResult, result_set_value,
)
from challenge._core.storage.workspace cimport Workspace
from challenge.go._eval.network cimport POINT, Evaluation, Evaluator
from challenge.go._eval.ownership cimport dead_by_owners
from challenge.go._rules.plane cimport (
    MAX_POINTS, NO_POINT, Plane, plane_add, plane_adjacent, plane_count, plane_has,
)
from challenge.go._rules.position cimport Game, mover_lead, position_empties
from challenge.go._search.tree cimport (
    Edge, OwnerTotals, Tree, best_edge, final_outlook, lead_of, node_bytes, tree_expand_root,
    tree_report, tree_search, tree_simulate,
)


cdef enum:
    CLOCK_INTERVAL = 1               # evaluations between two looks at the clock
    SURE = 3 * VALUE_ONE // 4        # of an owner: the point is settled
    SAFE = 9 * VALUE_ONE // 10       # of a value: the game is decided
    DECIDED_HASTE = 16               # see Tree.haste
    JITTER = 4                       # the seed takes up to one in so many parts off each prior


# A search, and what its report needs beside the tree.
cdef struct Search:
    Tree tree
    OwnerTotals totals
    uint16_t priors[MAX_POINTS + 1]   # of the root's edges, as the network gave them


cdef inline bint is_settled(const Game *game, const Evaluation *evaluation) noexcept nogil:
    """Whether no more points are in doubt than a few neutral ones."""
    cdef int size = game.grid.size, in_doubt = 0, action
    for action in range(size * size):
        in_doubt += abs(evaluation.owners[action]) < SURE
    return in_doubt <= size // 2


cdef inline bint find_cleanup(
    Plane *beside, const Game *game, const Evaluation *evaluation
) noexcept nogil:
    """The points next to the opponent's dead stones. False if there are none."""
    cdef Plane dead
    cdef int word
    dead_by_owners(&dead, &game.position, &game.grid, evaluation.owners)
    for word in range(game.grid.words):
        dead.words[word] &= game.position.stones[1 - game.position.turn].words[word]
    for word in range(game.grid.words):
        beside.words[word] = plane_adjacent(&dead, &game.grid, word) & game.grid.points.words[word]
    return plane_count(&dead, &game.grid) > 0


cdef inline void raise_favoured(Tree *tree) noexcept nogil:
    """They share as much prior again as all the moves have."""
    cdef int count = 0, index
    cdef Edge *edge
    for index in range(tree.root.count):
        count += plane_has(&tree.favoured, tree.root.edges[index].point)
    for index in range(tree.root.count if count else 0):
        edge = &tree.root.edges[index]
        edge.prior = (
            edge.prior + plane_has(&tree.favoured, edge.point) * (PRIOR_ONE - 1) // count
        ) // 2


cdef inline void vary_priors(Tree *tree, Random *random, bint explore) noexcept nogil:
    """A little in play. Self-play takes their square roots, and adds Dirichlet noise."""
    cdef uint16_t priors[MAX_POINTS + 1]
    cdef int count = tree.root.count, total = 1, index
    for index in range(count):
        priors[index] = tree.root.edges[index].prior
        priors[index] -= random_below(random, 1 + priors[index] // JITTER)
        if explore:
            total += fixed_sqrt(1 + priors[index]) >> 4
    if explore:
        for index in range(count):
            priors[index] = (
                priors[index] + (fixed_sqrt(1 + priors[index]) >> 4) * (PRIOR_ONE - 1) // total
            ) // 2
        priors_add_noise(priors, count, random)
    for index in range(count):
        tree.root.edges[index].prior = priors[index]


cdef inline int pass_to_end(Tree *tree) noexcept nogil:
    """Makes the pass the root's last edge, and returns that."""
    cdef Edge *edges = tree.root.edges
    cdef int index
    for index in range(tree.root.count - 1):
        if edges[index].point == NO_POINT:
            edges[index], edges[index + 1] = edges[index + 1], edges[index]
    return tree.root.count - 1


cdef inline bint would_give_up_early(const Tree *tree) noexcept nogil:
    """A pass, in a lost game on a board that is still half empty, as against a large handicap."""
    cdef const Game *game = tree.game
    cdef Plane empties
    position_empties(&game.position, &game.grid, &empties)
    return (tree.root.mean.value < 0 and not game.position.passes
            and 2 * plane_count(&empties, &game.grid) > game.grid.size * game.grid.size)


cdef inline void report(Search *running, int choice, SearchResult *result) noexcept nogil:
    """The tree's report and, for analysis, priors, margins with the komi, and owners."""
    cdef Tree *tree = &running.tree
    cdef int index
    tree_report(tree, choice, result)
    if tree.totals == NULL:
        return
    for index in range(result.root_count):
        result.details[index].prior = running.priors[index]
        result.details[index].has_margin = tree.root.edges[index].visits > 0
        result.details[index].margin = VALUE_ONE // POINT * lead_of(
            tree.game, tree.root.edges[index].outlook.margin
        )
    result.owner_count = tree.game.grid.size * tree.game.grid.size
    for index in range(result.owner_count):
        result.owners[index] = <int16_t>(running.totals.owners[index] // running.totals.evaluations)


cdef inline void view_search(void *running, void *result) noexcept nogil:
    cdef Tree *tree = &(<Search *>running).tree
    report(<Search *>running, best_edge(tree, &tree.root), <SearchResult *>result)


cdef inline void search(
    const Game *game, const SearchRequest *request, Evaluator evaluator, Workspace table,
    SearchResult *result,
) noexcept nogil:
    cdef Search running
    cdef Tree *tree = &running.tree
    cdef Evaluation evaluation
    cdef Plane cleanup
    cdef bint pass_wins = game.position.passes and mover_lead(game) > 0 and not request.explore
    cdef int index, best

    # 1. Expand the root, and reuse what earlier searches found.
    tree.table = table_over(table.start, table.size, node_bytes(), <int>game.move_count)
    tree.evaluator, tree.game, tree.totals = evaluator, game, NULL
    if request.explain:
        tree.totals = <OwnerTotals *>memset(&running.totals, 0, sizeof(OwnerTotals))
    tree_expand_root(tree, &evaluation)
    budget_spend(request.budget, 1)

    # 2. On a settled board, favour capturing the dead stones, and then the pass.
    cdef bint is_ending = game.position.passes or is_settled(game, &evaluation)
    cdef bint has_cleanup = is_ending and find_cleanup(&cleanup, game, &evaluation)
    cdef int passing = pass_to_end(tree) if pass_wins or would_give_up_early(tree) else 0
    for index in range(tree.root.count):
        running.priors[index] = tree.root.edges[index].prior
    tree.root.count -= passing > 0   # that pass is left out of the search
    vary_priors(tree, request.random, request.explore)
    if is_ending:
        tree.favoured = cleanup
        if not has_cleanup:
            plane_add(&tree.favoured, NO_POINT)
        # The side that seems to have lost looks as hard as ever, as one move may save a group.
        if has_cleanup or tree.root.mean.value > 0:
            raise_favoured(tree)
        if tree.root.mean.value > SAFE:
            tree.haste = DECIDED_HASTE
    if request.explore:
        tree.haste = 0

    # 3. Monte Carlo tree search, unless a pass wins and leaves nothing to capture.
    if has_cleanup or not pass_wins:
        request.budget.view = View(view_search, &running)
        tree_search(tree, request.budget)
        request.budget.view = View(NULL, NULL)
        if passing and tree.root.count == 1:   # one move needs no search, but must be judged
            tree_simulate(tree)

    # 4. The most visited move, unless a pass is the surer win.
    best = best_edge(tree, &tree.root)
    tree.root.count += passing > 0
    cdef Edge *edge = &tree.root.edges[best]
    if pass_wins and not (has_cleanup and plane_has(&cleanup, edge.point) and edge.visits
                          and edge.outlook.value > SAFE):
        best, edge = passing, &tree.root.edges[passing]
        edge.visits, edge.outlook = max(edge.visits, 1), final_outlook(game)
    elif not edge.visits:
        edge.visits, edge.outlook = 1, tree.root.mean
    report(&running, best, result)
    if pass_wins and result.move == PASS_CELL:
        result_set_value(result, VALUE_ONE, SCALE_OUTCOME, True)

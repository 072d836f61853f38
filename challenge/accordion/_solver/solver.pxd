# The fewest piles that a deck can leave, by branch and bound.
#
# Two searches take turns, with four times the nodes in each round:
#
# - Depth-first with randomised restarts: whole piles first, from the left. That builds deep piles,
#   whose many cards can be dug out to suit the end of the deck. Only the first run is not random.
# - Cyclic best-first, with a level for each number of piles. It likes tops that match.
#
# The best line is proved when it meets the lower bound, or when either search has seen everything.
# Only counts of nodes steer them, so a deck always gives the same line.

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy

from challenge._core.bits cimport bit, bits_count, bits_first
from challenge._core.random cimport Random, random_next, random_seed
from challenge._core.search.budget cimport Budget, budget_spend
from challenge._core.storage.workspace cimport Workspace
from challenge.accordion._rules.tableau cimport (
    MAX_CARDS, MAX_LINE, MOVE_SINGLE, Deck, Line, MoveSet, Piles, Tableau, deck_match,
    generate_moves, line_reverse, moves_any, moves_pop, pile_top, piles_find, tableau_advance,
    tableau_deal,
)
from challenge.accordion._search.frontier cimport (
    Frontier, Popped, frontier_contains, frontier_pop, frontier_push, frontier_start,
    frontier_trace,
)
from challenge.accordion._search.transposition cimport (
    TranspositionTable, tt_clear, tt_lookup, tt_store,
)
from challenge.accordion._solver.relaxation cimport RelaxedTableau, relaxed_bound


cdef enum:
    FIRST_ROUND = 16384   # nodes for each of the two searches
    RESTART_UNIT = 512    # nodes of the shortest depth-first run
    BOUNDED_PILES = 12    # with more, the bound costs more than it saves


cdef struct Solver:
    const Deck *deck
    Budget *budget
    Workspace room
    int fewest      # piles after `best`
    int bound       # no play leaves fewer
    Line best
    uint8_t path[MAX_LINE]
    uint64_t stop   # the count of nodes at which this search gives way
    bint randomised
    Random random
    RelaxedTableau relaxed
    TranspositionTable table
    Frontier frontier


cdef inline void solver_start(
    Solver *solver, const Deck *deck, Workspace room, Budget *budget
) noexcept nogil:
    cdef Tableau dealt
    cdef Piles piles
    tableau_deal(&dealt, deck.size)
    piles_find(&piles, &dealt)
    solver.deck, solver.room, solver.budget = deck, room, budget
    solver.fewest, solver.best.length, solver.randomised = deck.size, 0, False
    solver.bound = relaxed_bound(&solver.relaxed, deck, &dealt, &piles, 2)
    random_seed(&solver.random, 0, 0)


cdef inline bint solver_must_stop(Solver *solver) noexcept nogil:
    return (budget_spend(solver.budget, 1) or solver.budget.progress.nodes >= solver.stop
            or solver.fewest == solver.bound)


cdef inline bint is_cut_by_bound(
    Solver *solver, const Tableau *tableau, const Piles *piles
) noexcept nogil:
    return 0 < piles.count <= BOUNDED_PILES and relaxed_bound(
        &solver.relaxed, solver.deck, tableau, piles, solver.fewest
    ) >= solver.fewest


cdef inline bint depth_first(Solver *solver, const Tableau *tableau, int depth) noexcept nogil:
    """True if nothing that follows from here beats the best line, as it now stands."""
    cdef Piles piles
    cdef MoveSet moves
    cdef Tableau child
    cdef int move, skip

    # 1. Any tableau is a candidate, as no move is forced.
    piles_find(&piles, tableau)
    if piles.count < solver.fewest:
        solver.fewest, solver.best.length = piles.count, depth
        memcpy(solver.best.moves, solver.path, depth)
    if solver_must_stop(solver):
        return False

    # 2. Transposition table.
    generate_moves(&moves, solver.deck, tableau, &piles, piles.count)
    if not moves_any(&moves) or tt_lookup(&solver.table, tableau):
        return True

    # 3. Bound, or else branch.
    if not is_cut_by_bound(solver, tableau, &piles):
        while True:
            # One more move is skipped with odds of one in four.
            skip = (bits_first(random_next(&solver.random) | bit(63)) // 2
                    if solver.randomised else 0)
            move = moves_pop(&moves, skip)
            if move < 0:
                break
            solver.path[depth] = move
            tableau_advance(&child, solver.deck, tableau, &piles, move)
            if not depth_first(solver, &child, depth + 1):
                return False
    tt_store(&solver.table, tableau)
    return True


cdef inline void solve_by_restarts(Solver *solver, uint64_t nodes) noexcept nogil:
    """Depth-first runs that share a table, their lengths in the ruler sequence 1 2 1 4 1 2 1 8."""
    cdef uint64_t end = solver.budget.progress.nodes + nodes, number = 0
    cdef Tableau dealt
    tableau_deal(&dealt, solver.deck.size)
    tt_clear(&solver.table, solver.room, 0)
    while solver.budget.progress.nodes < end and not solver_is_done(solver):
        number += 1
        solver.stop = solver.budget.progress.nodes + RESTART_UNIT * (number & -number)
        if depth_first(solver, &dealt, 0):
            solver.bound = solver.fewest
        solver.randomised = True


cdef inline int heuristic(const Deck *deck, const Tableau *tableau) noexcept nogil:
    """Low when the tops match each other, and those on the right can move."""
    cdef Piles piles
    cdef uint64_t tops = 0, partners
    cdef int pile, top, pairs = 0, lonely = 0, stuck = 0
    piles_find(&piles, tableau)
    for pile in range(piles.count):
        tops |= bit(pile_top(tableau, &piles, pile))
    for pile in range(piles.count):
        top = pile_top(tableau, &piles, pile)
        partners = deck.matches[top] & tops
        pairs += bits_count(partners)
        lonely += partners == 0
        if pile and not deck_match(deck, top, pile_top(tableau, &piles, pile - 1)) and not (
            pile >= deck.far and deck_match(deck, top, pile_top(tableau, &piles, pile - deck.far))
        ):
            stuck += pile
    return 5 * lonely + 8 * (stuck - pairs) // max(piles.count, 1)


cdef inline void solver_trace_best(Solver *solver, const Popped *popped, int piles) noexcept nogil:
    solver.fewest, solver.best.length = piles, 0
    frontier_trace(&solver.frontier, popped.number, &solver.best)
    line_reverse(&solver.best)


cdef inline void solve_best_first(Solver *solver, uint64_t nodes) noexcept nogil:
    """A score is the heuristic, and 1 for each single card moved on the way."""
    cdef const Deck *deck = solver.deck
    cdef Frontier *frontier = &solver.frontier
    cdef Popped popped
    cdef Piles piles
    cdef MoveSet moves
    cdef Tableau child
    cdef int move, spent, single
    solver.stop = solver.budget.progress.nodes + nodes
    tableau_deal(&child, deck.size)
    frontier_start(frontier, solver.room)
    frontier_push(frontier, &child, 0, 0, 0, heuristic(deck, &child))
    while frontier_pop(frontier, &popped):
        piles_find(&piles, &popped.tableau)
        if 0 < piles.count < solver.fewest:
            solver_trace_best(solver, &popped, piles.count)
        if solver_must_stop(solver):
            return
        if is_cut_by_bound(solver, &popped.tableau, &piles):
            continue
        spent = max(0, min(popped.score - heuristic(deck, &popped.tableau), MAX_LINE))
        generate_moves(&moves, deck, &popped.tableau, &piles, piles.count)
        while (move := moves_pop(&moves, 0)) >= 0:
            budget_spend(solver.budget, 1)
            tableau_advance(&child, deck, &popped.tableau, &piles, move)
            single = move & MOVE_SINGLE != 0
            if not frontier_contains(frontier, &child) and not frontier_push(
                frontier, &child, popped.number, move, MAX_CARDS - piles.count + 1 - single,
                spent + single + heuristic(deck, &child),
            ):
                return
    solver.bound = solver.fewest


cdef inline bint solver_is_done(const Solver *solver) noexcept nogil:
    return solver.fewest <= solver.bound or solver.budget.stopped


cdef inline void branch_and_bound(
    Solver *solver, const Deck *deck, Workspace room, Budget *budget
) noexcept nogil:
    """Leaves `best`, `fewest` and `bound`. The last two differ only if the budget ran out."""
    cdef uint64_t nodes = FIRST_ROUND
    solver_start(solver, deck, room, budget)
    while not solver_is_done(solver):
        solve_by_restarts(solver, nodes)
        if not solver_is_done(solver):
            solve_best_first(solver, nodes)
        nodes *= 4

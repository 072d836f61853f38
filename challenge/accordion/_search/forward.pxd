# Whether a tableau is legal, by cyclic best-first search from the first card to it.
#
# This is the code review's "compatible" search with sharper prunes and an order. It deals as it
# goes, so a tableau holds only the cards dealt, and the moves among them are weighed before the
# rest of the deck multiplies them. It is seldom lost on the same tableaus as the backward search.

from libc.stdint cimport uint8_t

from challenge._core.search.budget cimport Budget, budget_spend
from challenge._core.storage.workspace cimport Workspace
from challenge.accordion._eval.target cimport (
    DEAD_END, Standing, Style, Target, target_set, target_standing,
)
from challenge.accordion._rules.tableau cimport (
    BOTTOM, Deck, Line, MoveSet, Piles, Tableau, generate_moves, line_reverse, moves_any, moves_pop,
    piles_find, tableau_deal, tableau_equal, tableau_play,
)
from challenge.accordion._search.backward cimport ILLEGAL, LEGAL, UNDECIDED, Legality
from challenge.accordion._search.frontier cimport (
    SCORES, Frontier, Popped, frontier_contains, frontier_pop, frontier_push, frontier_start,
    frontier_trace,
)


cdef enum:
    DEAL = 0   # no move is 0, as the first pile never moves
    STYLES = 3


cdef struct ForwardSearch:
    const Deck *deck
    Style style
    Target target
    Line line   # of a legal tableau: the moves from the deal to it
    Frontier frontier


cdef inline Style style_of(int number) noexcept nogil:
    if number == 0:
        return Style(loose=0, scattered=2, dawdling=0)   # digs its piles out in order
    if number == 1:
        return Style(loose=4, scattered=1, dawdling=0)   # digs little
    return Style(loose=0, scattered=2, dawdling=8)       # moves whenever it can


cdef inline bint consider(
    ForwardSearch *search, const Popped *parent, const Tableau *child, uint8_t move, int spent
) noexcept nogil:
    """Queue the child unless it is a dead end or has been met. False if there is no room."""
    cdef Standing standing = target_standing(&search.target, search.deck, &search.style, child)
    if standing.score == DEAD_END or frontier_contains(&search.frontier, child):
        return True
    return frontier_push(
        &search.frontier, child, parent.number, move, standing.level, spent + standing.score
    )


cdef inline void trace_moves(ForwardSearch *search, const Popped *goal) noexcept nogil:
    """Without the deals: a move names its pile from the left, so dealing first changes none."""
    cdef Line *line = &search.line
    cdef int index, kept = 0
    frontier_trace(&search.frontier, goal.number, line)
    for index in range(line.length):
        line.moves[kept] = line.moves[index]
        kept += line.moves[index] != DEAL
    line.length = kept
    line_reverse(line)


cdef inline Legality search_forward(
    ForwardSearch *search, const Deck *deck, const Tableau *target, int style, Workspace room,
    Budget *budget,
) noexcept nogil:
    """The target must hold each card once. UNDECIDED means that the budget or the room ran out."""
    cdef Popped popped
    cdef Piles piles
    cdef MoveSet moves
    cdef Tableau child
    cdef int move, dealt, spent = 0
    search.deck, search.style, search.line.length = deck, style_of(style), 0
    target_set(&search.target, deck, target)
    tableau_deal(&child, 1)
    frontier_start(&search.frontier, room)
    frontier_push(&search.frontier, &child, 0, DEAL, 0, 0)
    while frontier_pop(&search.frontier, &popped):
        # 1. Goal test.
        if tableau_equal(&popped.tableau, target):
            trace_moves(search, &popped)
            return LEGAL
        if budget_spend(budget, 1):
            return UNDECIDED

        # 2. What its score holds beyond its standing was spent on the way, by dawdling.
        if search.style.dawdling:
            spent = target_standing(&search.target, deck, &search.style, &popped.tableau).score
            spent = max(0, min(popped.score - spent, 4 * SCORES))

        # 3. Expansion: the deal, and the moves.
        piles_find(&piles, &popped.tableau)
        generate_moves(&moves, deck, &popped.tableau, &piles, piles.count)
        dealt = piles.start[piles.count]
        if dealt < deck.size:
            child = popped.tableau
            child.cards[dealt] = dealt | BOTTOM
            if not consider(search, &popped, &child, DEAL,
                            spent + search.style.dawdling * moves_any(&moves)):
                return UNDECIDED
        while (move := moves_pop(&moves, 0)) >= 0:
            budget_spend(budget, 1)
            tableau_play(&child, deck, &popped.tableau, &piles, move)
            if not consider(search, &popped, &child, move, spent):
                return UNDECIDED
    return ILLEGAL

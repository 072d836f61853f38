# Retrograde move generation: the tableaus one move earlier.
#
# A move taken back either splits a pile, which opens the slot of the lowest card that leaves, or
# lifts one card onto a pile to the right. Cards that would go to the horizon or beyond vanish.

from libc.stdint cimport uint8_t

from challenge.accordion._rules.tableau cimport (
    BOTTOM, CARD, MOVE_FAR, MOVE_SINGLE, Deck, Piles, Tableau, deck_match, pile_size, pile_slot,
    pile_top, piles_find, tableau_exchange, tableau_remove,
)


cdef enum:
    MAX_PREDECESSORS = 128   # a split for each card, and two lifts for each pile of two or more


cdef struct Predecessors:
    int count
    Tableau tableaus[MAX_PREDECESSORS]
    uint8_t moves[MAX_PREDECESSORS]   # from each of them


cdef inline int add_unmoves(
    Predecessors *found, const Deck *deck, const Tableau *tableau, const Piles *piles, int pile,
    int horizon,
) noexcept nogil:
    """The moves that may have ended on this pile, which has two or more cards.

    Returns the last pile whose own moves could alter them, or add to them.
    """
    cdef int end = piles.start[pile + 1], top = tableau.cards[end - 1] & CARD
    cdef int place, card, places, landing, lowest = CARD + 1, last = pile
    cdef Tableau *earlier
    # Splits
    for place in range(end - 1, piles.start[pile], -1):
        card = tableau.cards[place] & CARD
        if card >= lowest:
            continue
        lowest = card
        if not deck_match(deck, top, tableau.cards[place - 1]):
            continue
        places = 1
        while (places <= deck.far and pile + places < piles.count
               and pile_slot(tableau, piles, pile + places) < card):
            places += 1
        # A pile in between matters if it too can cross the new slot. In the usual game it always
        # does, as two piles in between allow a split that one forbids.
        if places <= deck.far and (
            not deck.singles or pile_top(tableau, piles, pile + places - 1) > card
        ):
            last = max(last, pile + places - 1)
        if card >= horizon and places <= deck.far:
            found.tableaus[found.count], found.moves[found.count] = tableau[0], 0
            tableau_remove(&found.tableaus[found.count], place, end)
            found.count += 1
        elif places == 1 or places == deck.far:
            earlier, landing = &found.tableaus[found.count], piles.start[pile + places]
            tableau_exchange(earlier, tableau, place, end, landing)
            earlier.cards[place + landing - end] |= BOTTOM
            found.moves[found.count] = 4 * (pile + places) + MOVE_FAR * (places > 1)
            found.count += 1
    # Lifts
    if deck.singles and deck_match(deck, top, tableau.cards[end - 2]):
        for places in range(1, 3):
            if pile + places < piles.count and pile_slot(tableau, piles, pile + places) < top:
                landing = piles.start[pile + places + 1]
                tableau_exchange(&found.tableaus[found.count], tableau, end - 1, end, landing)
                found.moves[found.count] = (4 * (pile + places) + MOVE_SINGLE
                                            + MOVE_FAR * (places > 1))
                found.count += 1
                last = max(last, pile + places)
    return last


cdef inline void generate_predecessors(
    Predecessors *found, const Deck *deck, const Tableau *tableau, int horizon
) noexcept nogil:
    """Only those of the first few piles: a partial-order reduction, by a stubborn set.

    The set begins with the first pile that has work to do, and takes in each pile that its moves
    depend on. Every way home has a move of the set, and the first such move could as well come
    before all others. So a pile on the right waits until one on its left needs it.
    """
    cdef Piles piles
    cdef int pile, last = -1
    piles_find(&piles, tableau)
    found.count = 0
    for pile in range(piles.count):
        if 0 <= last < pile:
            break
        if pile_size(&piles, pile) > 1:
            last = max(last, add_unmoves(found, deck, tableau, &piles, pile, horizon))

# Dead-end detection and a heuristic for the forward search: how a tableau stands to its target.
#
# A pile begins with a settled run: cards that lie on each other as they do in the target. The cards
# above the run are loose. Moving the whole pile changes nothing inside it, so each of them must yet
# move alone, and its last such move is onto the card that it lies on in the target.

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memset

from challenge._core.bits cimport bit, bits_below, bits_last
from challenge.accordion._eval.dead_ends cimport cards_over
from challenge.accordion._rules.tableau cimport (
    BOTTOM, CARD, Deck, Piles, Tableau, deck_match, pile_slot, piles_find,
)


cdef enum:
    DEAD_END = 1 << 20
    # Costs, in quarters of a score
    PILE_COST = 12       # a pile that the target lacks
    OUT_OF_TURN = 4      # a loose card that must leave before the one under it, yet ends above it
    UNDER_TO_COME = 4    # a loose card whose place in the target has not gone by yet
    LAID_ALONE = 4       # a loose card that matches the one under it
    COVERS_PLACE = 6     # loose cards on a run that a glued card must continue


cdef struct Target:
    uint64_t bottoms
    uint64_t glued         # the cards that never move alone: they could not get back
    uint64_t under_glued
    uint8_t place[64]      # of each card in the Tableau
    uint8_t under[64]      # BOTTOM for a bottom card
    uint8_t slot[64]
    uint64_t helpers[64]   # the cards that may be on top when a glued card's pile moves


# Players differ, and so does what is likely to lead to their tableaus.
cdef struct Style:
    int loose       # the cost of a loose card
    int scattered   # and for each doubling of its squared distance, in the target, from its under
    int dawdling    # in whole scores: of a deal while there is a move


cdef struct Standing:
    int score   # lower is more promising; or DEAD_END
    int level   # deals, piles moved, and cards that are where they end


cdef inline void target_set(
    Target *target, const Deck *deck, const Tableau *tableau
) noexcept nogil:
    cdef uint64_t run
    cdef int place, above, card, under = 0, slot = 0
    memset(target, 0, sizeof(Target))
    for place in range(deck.size):
        card = tableau.cards[place] & CARD
        if tableau.cards[place] & BOTTOM:
            slot, under = card, BOTTOM
            target.bottoms |= bit(card)
        elif not (deck.singles and deck_match(deck, card, under)):
            target.glued |= bit(card)
            target.under_glued |= bit(under)
        target.place[card], target.under[card], target.slot[card] = place, under, slot
        under = card
    for place in range(deck.size):
        card = tableau.cards[place] & CARD
        run, above = bit(card), place + 1
        while card < tableau.cards[above] < BOTTOM:
            run |= bit(tableau.cards[above])
            above += 1
        target.helpers[card] = deck.matches[target.under[card] & CARD] & (
            run | cards_over(card) & ~(target.glued | target.bottoms)
        )


cdef inline int loose_cost(
    const Target *target, const Deck *deck, const Style *style, int card, int under, uint64_t right
) noexcept nogil:
    cdef int distance = target.place[card] - target.place[under]
    return (style.loose + style.scattered * bits_last(distance * distance | 1)
            + OUT_OF_TURN * (distance > 0) + LAID_ALONE * deck_match(deck, card, under)
            + UNDER_TO_COME * (right >> (target.under[card] & CARD) & 1))


cdef inline Standing target_standing(
    const Target *target, const Deck *deck, const Style *style, const Tableau *tableau
) noexcept nogil:
    """Of a tableau of the first cards of the deck. It is read from the right."""
    cdef Piles piles
    piles_find(&piles, tableau)
    cdef int dealt = piles.start[piles.count], cost = 0, level = 2 * dealt - piles.count
    cdef uint64_t right = bits_below(deck.size) & ~bits_below(dealt), may_show = right, held, shown
    cdef int pile, place, end, slot, card, under
    for pile in range(piles.count - 1, -1, -1):
        place, end = piles.start[pile] + 1, piles.start[pile + 1]
        under = slot = pile_slot(tableau, &piles, pile)
        held = shown = bit(slot)

        # 1. The settled run. What lies under a glued card never shows again.
        while place < end and target.under[tableau.cards[place] & CARD] == under:
            card = tableau.cards[place] & CARD
            shown = bit(card) | (0 if target.glued >> card & 1 else shown)
            held |= bit(card)
            under, place = card, place + 1
        if target.bottoms >> slot & 1:
            level += place - piles.start[pile]
        else:
            cost += PILE_COST
        if place < end and target.under_glued >> under & 1:
            cost += COVERS_PLACE

        # 2. Each loose card must be able to go left alone. From the second pile it can only go
        #    to the first, for good, so there they must lie in the reverse of the target's order.
        for place in range(place, end):
            card = tableau.cards[place] & CARD
            if target.glued >> card & 1 or target.slot[card] >= slot:
                return Standing(DEAD_END, 0)
            if pile == 1 and target.place[card] > min(target.place[under], target.place[slot]):
                return Standing(DEAD_END, 0)
            cost += loose_cost(target, deck, style, card, under, right)
            shown |= bit(card)
            held |= bit(card)
            under = card

        # 3. A glued bottom card needs a helper, in its pile or to the right.
        may_show |= shown
        right |= held
        if target.glued >> slot & 1 and not may_show & target.helpers[slot]:
            return Standing(DEAD_END, 0)
    return Standing(cost >> 2, level)

# Dead-end detection for the backward search, like Sokoban's deadlock tests. The tests are our own.
#
# Backwards, cards go right, until each is home: alone in its own slot. A slot is open while its
# card is a bottom card, and an open slot never closes. A card leaves the one under it in two ways:
#
# - It is lifted alone onto one of the next two piles. It must match the card that it leaves.
# - It splits off, with all above it, and opens its slot. It must be the lowest of those cards,
#   the top one must match the card that they leave, and at most one open slot may lie between.
#
# A card that does not match the one under it is glued: it can only split off. Until then it moves
# only when a lower card beneath it splits off, its carrier. Its best chance is the nearest carrier
# that can itself split off, or else the bottom of its pile. The gap is the slots between the two.
# A glued card that cannot split off even from there proves the tableau illegal.

from libc.stdint cimport uint64_t
from libc.string cimport memset

from challenge._core.bits cimport bit, bits_count, bits_first
from challenge.accordion._rules.tableau cimport (
    CARD, MAX_CARDS, Deck, Piles, Tableau, deck_match, piles_find,
)


cdef struct CardSets:
    Piles piles
    uint64_t open, glued             # each a set of cards, a bit for each
    uint64_t before[MAX_CARDS + 1]   # the cards before each place in the Tableau
    uint64_t before_card[64]         # and before each card
    uint64_t suit_piles[4]           # the piles that hold a card of each suit
    uint64_t rank_piles[16]


# One card that is not home.
cdef struct CardContext:
    int card, under, carrier, slot
    int pile, place, end   # end: the place after its pile's top
    uint64_t gap, above    # above: the cards that lie on it


cdef inline uint64_t cards_below(int card) noexcept nogil:
    return bit(card) - 1


cdef inline uint64_t cards_over(int card) noexcept nogil:
    return ~<uint64_t>1 << card


cdef inline void card_sets_find(
    CardSets *sets, const Deck *deck, const Tableau *tableau
) noexcept nogil:
    cdef uint64_t seen = 0, opened = 0, unmatched = 0, pile = 0
    cdef int place, card, under = 0, bottom
    piles_find(&sets.piles, tableau)
    memset(sets.suit_piles, 0, sizeof(sets.suit_piles))
    memset(sets.rank_piles, 0, sizeof(sets.rank_piles))
    for place in range(sets.piles.start[sets.piles.count]):
        card, bottom = tableau.cards[place] & CARD, tableau.cards[place] >> 7
        pile = pile << bottom if place else 1
        sets.before[place] = sets.before_card[card] = seen
        sets.suit_piles[deck.faces[card] >> 4] |= pile
        sets.rank_piles[deck.faces[card] & 15] |= pile
        seen |= bit(card)
        opened |= <uint64_t>bottom << card
        unmatched |= bit(card) & ~deck.matches[under]
        under = card
    sets.before[sets.piles.start[sets.piles.count]] = seen
    sets.open, sets.glued = opened, unmatched & ~opened


cdef inline bint gap_stays_passable(
    const CardSets *sets, const Tableau *tableau, const CardContext *it
) noexcept nogil:
    """Whether at most one slot of the gap need be open when the card splits off.

    Cards of the gap that lie above it must leave first, and they open slots or need open ones.
    """
    cdef uint64_t blockers = sets.open & it.gap, early = it.above & it.gap
    cdef int place, card, lowest = CARD, opened = -1
    if blockers & (blockers - 1):
        return False
    # Those below the one open slot would have nowhere to go, unless a carrier takes them along.
    if blockers and it.carrier == it.slot and early & (blockers - 1):
        return False
    if early & sets.glued:
        for place in range(it.place + 1, it.end):
            card = tableau.cards[place] & CARD
            if card < it.carrier:
                break       # it may carry the rest to a slot before the gap
            lowest = min(lowest, card)
            if (early & sets.glued) >> card & 1:
                # This one leaves by a split into the gap, at a slot no lower than `lowest`.
                if blockers or lowest < opened:
                    return False
                if opened < 0:
                    opened = lowest
    return True


cdef inline int helpers_feature(
    const CardSets *sets, const Deck *deck, const Tableau *tableau, const CardContext *it
) noexcept nogil:
    """0 if no card that matches the one under a glued card can be on top when it splits off.

    Such a helper is a higher card: above it with no lower one between, or lifted from the left.
    The count takes in glued cards on the left, as the network knows it, though none can be lifted.
    """
    cdef uint64_t wanted = deck.matches[it.under] & cards_over(it.card) & ~sets.open
    cdef uint64_t beyond = sets.open & ~cards_below(it.carrier), run = 0
    cdef uint64_t left = sets.before_card[bits_first(beyond)] if beyond else ~<uint64_t>0
    cdef int place = it.place + 1, count
    left &= ~(sets.before[it.place] ^ sets.before_card[it.carrier])
    while place < it.end and tableau.cards[place] > it.card:
        run |= bit(tableau.cards[place] & CARD)
        place += 1
    count = min(bits_count((left | run) & wanted), 5)
    if not run & wanted:
        return count if left & wanted & ~sets.glued else 0
    if place == it.end and deck_match(deck, tableau.cards[place - 1], it.under):
        return 10 + count
    return 5 + count

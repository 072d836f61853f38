# Decks, tableaus and move generation, by the rules of the 2003 assignment or the usual ones.
#
# Moves only go left, so dealing the whole deck first loses no tableau. The searches do that, and
# name each card by its place in the deck. A pile's bottom card is then also its slot: the place
# where it was dealt. A Tableau lists the piles from the left, each from the bottom up:
#
#     0|BOTTOM  2  1|BOTTOM  4  3  END ...        2 lies on 0; 3 on 4 on 1
#
# Its 56 bytes are the whole position, so they serve as an exact key.

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy, memmove, memset

from challenge._core.bits cimport bit, bits_first
from challenge._core.random cimport scramble


cdef enum:
    MAX_CARDS = 52
    TABLEAU_BYTES = 56
    CARD = 63      # the bits of a Tableau's byte that name the card
    BOTTOM = 128
    END = 255
    UNDEALT = 55   # a spare byte, for the searches that deal as they go
    # Every move takes a card to a lower slot, and there is a deal for each card.
    MAX_LINE = MAX_CARDS * (MAX_CARDS + 1) // 2

# A move is a byte: 4 * the pile that moves, plus these.
cdef enum:
    MOVE_FAR = 1      # two places, or three in the usual game; else one
    MOVE_SINGLE = 2   # the top card of two or more; else the whole pile


cdef struct Deck:
    int size
    int far                # the longer of the two distances
    bint singles           # whether a top card may move alone
    uint8_t faces[64]      # 16 * suit + rank
    uint64_t matches[64]   # the other cards of the same suit or rank


cdef struct Tableau:
    uint8_t cards[TABLEAU_BYTES]


cdef struct Piles:
    int count
    uint8_t start[TABLEAU_BYTES]   # where each begins in the Tableau; one more for the end


cdef struct Line:
    int length
    uint8_t moves[MAX_LINE]


cdef inline void deck_set(Deck *deck, const uint8_t *faces, int size, bint usual) noexcept nogil:
    cdef uint64_t suits[4]
    cdef uint64_t ranks[16]
    cdef int card, face
    memset(deck, 0, sizeof(Deck))
    memset(suits, 0, sizeof(suits))
    memset(ranks, 0, sizeof(ranks))
    deck.size, deck.far, deck.singles = size, 3 if usual else 2, not usual
    for card in range(size):
        face = deck.faces[card] = faces[card] & 63
        suits[face >> 4] |= bit(card)
        ranks[face & 15] |= bit(card)
    for card in range(size):
        face = deck.faces[card]
        deck.matches[card] = (suits[face >> 4] | ranks[face & 15]) ^ bit(card)


cdef inline bint deck_match(const Deck *deck, int card, int other) noexcept nogil:
    return deck.matches[card & CARD] >> (other & CARD) & 1


cdef inline void tableau_deal(Tableau *tableau, int size) noexcept nogil:
    cdef int card
    memset(tableau, END, sizeof(Tableau))
    for card in range(size):
        tableau.cards[card] = card | BOTTOM


cdef inline uint64_t tableau_word(const Tableau *tableau, int index) noexcept nogil:
    cdef uint64_t word = 0
    memcpy(&word, &tableau.cards[8 * index], 8)
    return word


cdef inline bint tableau_equal(const Tableau *one, const Tableau *other) noexcept nogil:
    cdef uint64_t difference = 0
    cdef int index
    for index in range(TABLEAU_BYTES // 8):
        difference |= tableau_word(one, index) ^ tableau_word(other, index)
    return difference == 0


cdef inline uint64_t tableau_hash(const Tableau *tableau) noexcept nogil:
    """Says where to look for a tableau. Only its bytes say whether it is there."""
    cdef uint64_t total = 0
    cdef int index
    for index in range(TABLEAU_BYTES // 8):
        total = (total ^ total >> 29 ^ tableau_word(tableau, index)) * 0x9E3779B97F4A7C15ULL
    return scramble(total)


cdef inline void piles_find(Piles *piles, const Tableau *tableau) noexcept nogil:
    cdef int place = 0, count = 0
    while place < MAX_CARDS and tableau.cards[place] != END:
        piles.start[count] = place
        count += tableau.cards[place] >> 7
        place += 1
    piles.start[count] = place
    piles.count = count


cdef inline int pile_top(const Tableau *tableau, const Piles *piles, int pile) noexcept nogil:
    return tableau.cards[piles.start[pile + 1] - 1] & CARD


cdef inline int pile_slot(const Tableau *tableau, const Piles *piles, int pile) noexcept nogil:
    return tableau.cards[piles.start[pile]] & CARD


cdef inline int pile_size(const Piles *piles, int pile) noexcept nogil:
    return piles.start[pile + 1] - piles.start[pile]


cdef struct MoveSet:
    # Bit 2 * (pile % 32) + far of word pile // 32, so the lowest bit is the leftmost move.
    uint64_t words[4]   # two words of whole piles, then two of single cards


cdef inline void generate_moves(
    MoveSet *moves, const Deck *deck, const Tableau *tableau, const Piles *piles, int count
) noexcept nogil:
    """The moves among the first `count` piles."""
    cdef uint64_t ways
    cdef int pile, top
    memset(moves, 0, sizeof(MoveSet))
    for pile in range(1, count):
        top = pile_top(tableau, piles, pile)
        ways = deck_match(deck, top, pile_top(tableau, piles, pile - 1))
        if pile >= deck.far:
            ways |= deck_match(deck, top, pile_top(tableau, piles, pile - deck.far)) << 1
        ways <<= 2 * (pile & 31)
        moves.words[pile >> 5] |= ways
        if deck.singles and pile_size(piles, pile) > 1:
            moves.words[2 + (pile >> 5)] |= ways


cdef inline bint moves_any(const MoveSet *moves) noexcept nogil:
    return moves.words[0] or moves.words[1]   # a pile can move wherever its top card can


cdef inline int moves_pop(MoveSet *moves, int skip) noexcept nogil:
    """Remove and return a move, or -1: whole piles first, from the left, after `skip` others.

    If there are too few to skip, it is the last.
    """
    cdef int word, index, found = -1
    cdef uint64_t rest
    for word in range(4):
        rest = moves.words[word]
        while rest and skip >= 0:
            found = 64 * word + bits_first(rest)
            rest &= rest - 1
            skip -= 1
    if found < 0:
        return -1
    moves.words[found >> 6] ^= bit(found & 63)
    index = found & 127
    return 4 * (index >> 1) + (index & MOVE_FAR) + (MOVE_SINGLE if found >> 7 else 0)


cdef inline void tableau_exchange(
    Tableau *child, const Tableau *tableau, int start, int middle, int end
) noexcept nogil:
    """A copy in which the cards from `middle` to `end` come before those from `start`."""
    child[0] = tableau[0]
    if start < middle < end:
        memcpy(&child.cards[start], &tableau.cards[middle], end - middle)
        memcpy(&child.cards[start + end - middle], &tableau.cards[start], middle - start)


cdef inline void tableau_remove(Tableau *tableau, int start, int end) noexcept nogil:
    if start < end:
        memmove(&tableau.cards[start], &tableau.cards[end], MAX_CARDS - end)
        memset(&tableau.cards[MAX_CARDS - (end - start)], END, end - start)


cdef inline int move_target(const Deck *deck, int move) noexcept nogil:
    return (move >> 2) - (deck.far if move & MOVE_FAR else 1)


cdef inline void tableau_play(
    Tableau *child, const Deck *deck, const Tableau *tableau, const Piles *piles, int move
) noexcept nogil:
    cdef int landing = piles.start[move_target(deck, move) + 1], end = piles.start[(move >> 2) + 1]
    cdef int first = end - 1 if move & MOVE_SINGLE else piles.start[move >> 2]
    tableau_exchange(child, tableau, landing, first, end)
    child.cards[landing] &= CARD


cdef inline bint tableau_follow(
    Tableau *tableau, const Deck *deck, const Line *line
) noexcept nogil:
    """Deal, and play the line. False if a move names no pile, as damaged storage may make it."""
    cdef Tableau before
    cdef Piles piles
    cdef int index, move
    tableau_deal(tableau, deck.size)
    for index in range(line.length):
        before, move = tableau[0], line.moves[index]
        piles_find(&piles, &before)
        if move >> 2 >= piles.count or move_target(deck, move) < 0:
            return False
        tableau_play(tableau, deck, &before, &piles, move)
    return True


cdef inline void line_reverse(Line *line) noexcept nogil:
    cdef int early, late
    for early in range(line.length // 2):
        late = line.length - 1 - early
        line.moves[early], line.moves[late] = line.moves[late], line.moves[early]


cdef inline void tableau_advance(
    Tableau *child, const Deck *deck, const Tableau *tableau, const Piles *piles, int move
) noexcept nogil:
    """Play, for a search that has no use for cards which can never show again.

    No covered card of the first pile can. In the usual game none can at all, so there the tableau
    holds only the tops.
    """
    cdef int pile = move >> 2
    if deck.singles:
        tableau_play(child, deck, tableau, piles, move)
        if move_target(deck, move) == 0:
            tableau_remove(child, 0, piles.start[1] - 1 + (
                1 if move & MOVE_SINGLE else pile_size(piles, pile)
            ))
            child.cards[0] |= BOTTOM
    else:
        child[0] = tableau[0]
        child.cards[move_target(deck, move)] = tableau.cards[pile]
        memmove(&child.cards[pile], &child.cards[pile + 1], MAX_CARDS - pile)

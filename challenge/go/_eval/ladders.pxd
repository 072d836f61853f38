# Ladders: whether a chain can be captured by ataris alone. One may cross the whole board, which is
# further than the network sees, so it is read out and given as an input (Silver et al., 2016).

from challenge.go._rules.plane cimport (
    NO_POINT, Grid, Plane, neighbour, plane_add, plane_adjacent, plane_clear, plane_count,
    plane_dilate, plane_has, plane_pop,
)
from challenge.go._rules.position cimport Position, position_empties, position_play


cdef enum:
    LADDER_ATARIS = 100   # a ladder that takes more to read counts as escaped


cdef struct Ladder:
    const Grid *grid
    int prey     # the side that runs
    int ataris   # that may still be tried


cdef inline int chain_grow(
    Plane *chain, Plane *liberties, const Position *position, const Grid *grid, int side
) noexcept nogil:
    """From some of a chain's stones to all of them. Returns how many liberties it has."""
    cdef int word
    while plane_dilate(chain, grid, &position.stones[side]):
        pass
    position_empties(position, grid, liberties)
    for word in range(grid.words):
        liberties.words[word] &= plane_adjacent(chain, grid, word)
    return plane_count(liberties, grid)


cdef inline bint has_hunter_in_atari(
    const Ladder *ladder, const Position *position, const Plane *chain
) noexcept nogil:
    cdef const Grid *grid = ladder.grid
    cdef int side = 1 - ladder.prey, word, stone, free, direction
    cdef Plane hunters, hunter, liberties, empties
    position_empties(position, grid, &empties)
    for word in range(grid.words):
        hunters.words[word] = plane_adjacent(chain, grid, word) & position.stones[side].words[word]
    while True:
        stone, free = plane_pop(&hunters, grid), 0
        if stone == NO_POINT:
            return False
        for direction in range(4):
            free += plane_has(&empties, neighbour(grid, stone, direction))
        if free < 2:
            plane_clear(&hunter)
            plane_add(&hunter, stone)
            if chain_grow(&hunter, &liberties, position, grid, side) == 1:
                return True
            for word in range(grid.words):
                hunters.words[word] &= ~hunter.words[word]


cdef inline bint is_caught(Ladder *ladder, Position position, Plane chain) noexcept nogil:
    """With the prey to move. `chain` has some of its stones."""
    cdef Plane liberties
    if (chain_grow(&chain, &liberties, &position, ladder.grid, ladder.prey) != 1
            or has_hunter_in_atari(ladder, &position, &chain)):
        return False
    if position_play(&position, ladder.grid, plane_pop(&liberties, ladder.grid)) < 0:
        return True
    cdef int count = chain_grow(&chain, &liberties, &position, ladder.grid, ladder.prey)
    return count < 2 or count == 2 and (
        atari_catches(ladder, position, &chain, plane_pop(&liberties, ladder.grid))
        or atari_catches(ladder, position, &chain, plane_pop(&liberties, ladder.grid))
    )


cdef inline bint atari_catches(
    Ladder *ladder, Position position, const Plane *chain, int atari
) noexcept nogil:
    """With the hunter to move, on one of the chain's two liberties."""
    ladder.ataris -= 1
    return (ladder.ataris >= 0 and atari != position.ko
            and position_play(&position, ladder.grid, atari) >= 0
            and is_caught(ladder, position, chain[0]))


cdef inline bint ladder_works(
    const Position *position, const Grid *grid, int stone, int prey, int atari
) noexcept nogil:
    """After this atari, or with NO_POINT for a chain in atari now. It may be either side's turn."""
    cdef Ladder ladder = Ladder(grid, prey, LADDER_ATARIS)
    cdef Position start = position[0]
    cdef Plane chain
    plane_clear(&chain)
    plane_add(&chain, stone)
    start.turn = prey if atari == NO_POINT else 1 - prey
    if start.turn != position.turn:
        start.ko = NO_POINT
    if atari == NO_POINT:
        return is_caught(&ladder, start, chain)
    return atari_catches(&ladder, start, &chain, atari)

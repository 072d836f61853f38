# The chains of a position and their liberties, found in one pass, and what a move would do to them.

from libc.stdint cimport uint8_t, uint16_t, uint64_t
from libc.string cimport memset

from challenge.go._rules.plane cimport (
    MAX_POINTS, PADDED_POINTS, Grid, Plane, diagonal, neighbour, padded_points, plane_add,
    plane_clear, plane_count, plane_has,
)
from challenge.go._rules.position cimport EDGE, EMPTY, Position, position_colour


cdef struct Chain:
    Plane liberties
    uint16_t liberty_count
    uint16_t size
    uint16_t stone   # its first, in reading order


cdef struct Chains:
    const Grid *grid
    int count
    uint8_t colour[PADDED_POINTS]
    uint16_t number[PADDED_POINTS]   # of a stone's chain, from 1
    Chain numbered[MAX_POINTS + 1]


# The chain that a stone would belong to, if it were played.
cdef struct MoveEffect:
    int liberties   # with captures, an estimate that is right about suicide and mostly about atari
    int captured
    int rescued     # own stones that are in atari now


cdef inline void chain_collect(Chains *chains, int first) noexcept nogil:
    """A breadth-first search from one of its stones."""
    cdef uint16_t queue[MAX_POINTS]
    cdef int size = 1, done = 0, direction, near
    chains.count += 1
    cdef Chain *chain = &chains.numbered[chains.count]
    plane_clear(&chain.liberties)
    chains.number[first], queue[0] = chains.count, first
    while done < size:
        for direction in range(4):
            near = neighbour(chains.grid, queue[done], direction)
            if chains.colour[near] == EMPTY:
                plane_add(&chain.liberties, near)
            elif chains.colour[near] == chains.colour[first] and not chains.number[near]:
                chains.number[near], queue[size] = chains.count, near
                size += 1
        done += 1
    chain.liberty_count = plane_count(&chain.liberties, chains.grid)
    chain.size, chain.stone = size, first


cdef inline void chains_find(
    Chains *chains, const Position *position, const Grid *grid
) noexcept nogil:
    cdef int point
    chains.grid, chains.count = grid, 0
    memset(chains.number, 0, sizeof(chains.number))
    for point in range(padded_points(grid)):
        chains.colour[point] = (
            position_colour(position, point) if plane_has(&grid.points, point) else EDGE
        )
    for point in range(padded_points(grid)):
        if chains.colour[point] < EMPTY and not chains.number[point]:
            chain_collect(chains, point)


cdef inline MoveEffect move_effect(const Chains *chains, int point, int side) noexcept nogil:
    """For an empty point."""
    cdef MoveEffect effect = MoveEffect(0, 0, 0)
    cdef int numbers[4]
    cdef int direction, near, word, earlier, in_atari
    cdef bint joins = False
    cdef const Chain *chain
    cdef Plane free
    plane_clear(&free)
    for direction in range(4):
        near = neighbour(chains.grid, point, direction)
        numbers[direction] = chains.number[near]
        if not numbers[direction]:
            free.words[near >> 6] |= <uint64_t>(chains.colour[near] == EMPTY) << (near & 63)
            continue
        chain = &chains.numbered[numbers[direction]]
        in_atari = chain.size * (chain.liberty_count == 1)
        for earlier in range(direction):
            in_atari *= numbers[earlier] != numbers[direction]
        if chains.colour[near] == side:
            joins, effect.rescued = True, effect.rescued + in_atari
            for word in range(chains.grid.words):
                free.words[word] |= chain.liberties.words[word]
        elif chain.liberty_count == 1:
            effect.captured += in_atari
            plane_add(&free, near)
    effect.liberties = plane_count(&free, chains.grid) + (effect.captured > 1) - joins
    return effect


cdef inline bint is_eye(const Chains *chains, int point, int side) noexcept nogil:
    """Whether this side is all round an empty point, and the diagonals do not make it false."""
    cdef int enemies = 0, index, colour
    cdef bint is_on_edge = False
    for index in range(4):
        colour = chains.colour[neighbour(chains.grid, point, index)]
        if colour != side and colour != EDGE:
            return False
        is_on_edge |= colour == EDGE
        enemies += chains.colour[diagonal(chains.grid, point, index)] == 1 - side
    return enemies + is_on_edge < 2

# The network's input, after AlphaGo's and KataGo's (Silver et al., 2016; Wu, 2019).
#
# It holds what a convolution would need many layers to find: liberties, groups and ladders. The
# komi is not in it, as the network judges the board and the search compares that with the komi.

from libc.stdint cimport uint8_t
from libc.string cimport memset

from challenge._core.bits cimport bits_last
from challenge._core.network.convolution cimport ACTIVATION_BITS, MAX_ACTIVATION
from challenge.go._eval.groups cimport Group, Groups, groups_find
from challenge.go._eval.ladders cimport ladder_works
from challenge.go._eval.self_atari cimport is_vain_self_atari
from challenge.go._rules.chains cimport Chain, Chains, MoveEffect, chains_find, is_eye, move_effect
from challenge.go._rules.plane cimport (
    MAX_POINTS, NO_POINT, PADDED_POINTS, Grid, Plane, neighbour, padded_points, plane_has,
    plane_pop, point_at,
)
from challenge.go._rules.position cimport EMPTY, Position, position_areas


cdef enum:
    ONE = 1 << ACTIVATION_BITS


# A point's inputs. Each pair is the mover's and then the opponent's.
cdef struct Planes:
    uint8_t stone[2]
    uint8_t few_liberties[2][3]   # its chain has exactly one, two or three
    uint8_t liberties[2]
    uint8_t chain_size            # a logarithm, as are the stones captured and rescued
    uint8_t chain_eyes
    uint8_t laddered[2]
    uint8_t starts_ladder
    uint8_t liberties_after[2]    # of a stone played here
    uint8_t self_atari[2]
    uint8_t captured
    uint8_t rescued
    uint8_t eye[2]
    uint8_t area[2]               # as the rules would count it now
    uint8_t ko
    uint8_t recent[2]             # the last move, and the one before it
    uint8_t line
    uint8_t board_size
    uint8_t is_candidate          # legal but for superko, and giving up no eye or stones in vain
    uint8_t lacks_eyes[2]         # these four are of a stone's group, and 0 if that has two eyes
    uint8_t lacks_room[2]
    uint8_t lacks_liberties[2]
    uint8_t at_stake[2]
    uint8_t on_board              # the kernel's plane of ones


cdef inline int graded(int count, int most) noexcept nogil:
    return min(count, most) * (MAX_ACTIVATION // most)


cdef inline int stones_input(int stones) noexcept nogil:
    return graded(bits_last(2 * stones + 1), 6)


cdef inline void fill_empty(
    Planes *planes, uint8_t *eyes, const Chains *chains, const Position *position, int point
) noexcept nogil:
    cdef int index, direction, number, counted
    cdef MoveEffect effect
    for index in range(1, -1, -1):   # the mover's last, to keep its effect
        effect = move_effect(chains, point, index ^ position.turn)
        planes.liberties_after[index] = graded(effect.liberties, 8)
        planes.self_atari[index] = ONE * (effect.liberties == 1)
        planes.eye[index] = ONE * is_eye(chains, point, index ^ position.turn)
    planes.captured, planes.rescued = stones_input(effect.captured), stones_input(effect.rescued)
    planes.is_candidate = ONE * (
        effect.liberties > 0 and point != position.ko
        and (effect.rescued > 0 or effect.liberties == 1 or not planes.eye[0])
        and not is_vain_self_atari(position, chains.grid, point, position.turn, effect)
    )
    for direction in range(4 if planes.eye[0] | planes.eye[1] else 0):
        number = chains.number[neighbour(chains.grid, point, direction)]
        counted = 0
        for index in range(direction):
            counted |= number == chains.number[neighbour(chains.grid, point, index)]
        eyes[number] += not counted


cdef inline bint read_ladders(
    Planes *points, const Chains *chains, const Position *position, const Chain *chain
) noexcept nogil:
    """Whether the chain can be caught in one. Marks the mover's ataris that would do it."""
    cdef int prey = chains.colour[chain.stone], index
    cdef Plane liberties
    cdef int pair[2]
    cdef bint is_laddered = False
    if chain.liberty_count != 2:
        return chain.liberty_count == 1 and ladder_works(position, chains.grid, chain.stone, prey,
                                                         NO_POINT)
    liberties = chain.liberties
    for index in range(2):
        pair[index] = plane_pop(&liberties, chains.grid)
    for index in range(2):
        if (move_effect(chains, pair[1 - index], prey).liberties <= 3
                and ladder_works(position, chains.grid, chain.stone, prey, pair[index])):
            is_laddered = True
            points[pair[index]].starts_ladder |= ONE * (prey != position.turn)
    return is_laddered


cdef inline void fill_stone(
    Planes *planes, const Chain *chain, int index, int eyes, bint is_laddered
) noexcept nogil:
    planes.stone[index] = 2 * ONE
    if 1 <= chain.liberty_count <= 3:
        planes.few_liberties[index][chain.liberty_count - 1] = 2 * ONE
    planes.liberties[index] = graded(chain.liberty_count, 12)
    planes.chain_size, planes.chain_eyes = stones_input(chain.size), graded(eyes, 3)
    planes.laddered[index] = 2 * ONE * is_laddered


cdef inline void fill_groups(
    Planes *points, const Chains *chains, const uint8_t *is_laddered, int side, int index
) noexcept nogil:
    cdef uint8_t is_safe[PADDED_POINTS]
    cdef const Group *group
    cdef Groups groups
    cdef int point
    for point in range(padded_points(chains.grid)):
        is_safe[point] = (chains.colour[point] == EMPTY
                          and points[point].liberties_after[1 - index] <= graded(1, 8))
    groups_find(&groups, chains, is_laddered, is_safe, side)
    for point in range(padded_points(chains.grid)):
        group = &groups.labelled[groups.label[point]]
        if chains.colour[point] == side and group.half_eyes < 4:
            points[point].lacks_eyes[index] = graded(4 - group.half_eyes, 4)
            points[point].lacks_room[index] = graded(4, 4) * 4 // (4 + group.room)
            points[point].lacks_liberties[index] = graded(4, 4) * 6 // (6 + group.liberties)
            points[point].at_stake[index] = graded(group.stones, 30)


cdef inline void planes_fill(
    Planes *points, const Position *position, const Grid *grid, const int *recent
) noexcept nogil:
    """Into zeroed planes that are padded as a Plane is, which is also how the kernel pads them."""
    cdef uint8_t eyes[MAX_POINTS + 1]
    cdef uint8_t is_laddered[MAX_POINTS + 1]
    cdef int size = grid.size, row, col, point, number, index
    cdef Plane areas[2]
    cdef Plane stones = grid.points
    cdef Chains chains
    cdef Planes *planes
    chains_find(&chains, position, grid)
    position_areas(position, grid, areas)
    memset(eyes, 0, chains.count + 1)
    for row in range(size):
        for col in range(size):
            point = point_at(grid, row, col)
            planes = &points[point]
            planes.line = graded(min(row, col, size - 1 - max(row, col)), 5)
            planes.board_size, planes.on_board = 3 * size, ONE
            if chains.colour[point] == EMPTY:
                fill_empty(planes, eyes, &chains, position, point)
                for index in range(2):
                    planes.area[index] = ONE * plane_has(&areas[index ^ position.turn], point)
    for number in range(1, chains.count + 1):
        is_laddered[number] = read_ladders(points, &chains, position, &chains.numbered[number])
    for index in range(grid.words):
        stones.words[index] = position.stones[0].words[index] | position.stones[1].words[index]
    while True:
        point = plane_pop(&stones, grid)
        if point == NO_POINT:
            break
        number = chains.number[point]
        fill_stone(&points[point], &chains.numbered[number], chains.colour[point] ^ position.turn,
                   eyes[number], is_laddered[number])
    for index in range(2):
        fill_groups(points, &chains, is_laddered, index ^ position.turn, index)
    points[position.ko].ko = 3 * ONE * (position.ko != NO_POINT)
    for index in range(2):
        points[recent[index]].recent[index] = 3 * ONE * (recent[index] != NO_POINT)

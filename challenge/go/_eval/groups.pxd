# One side's groups (dragons), with rough counts of their eyes, room and liberties.
#
# A group can be longer than the network's sight, and the network would then take it to be alive for
# its size. These counts reach every stone of it. They only have to be useful: the network learns
# how far to trust them.

from libc.stdint cimport uint8_t, uint16_t
from libc.string cimport memset

from challenge._core.bits cimport bits_count
from challenge.go._rules.chains cimport Chains
from challenge.go._rules.plane cimport PADDED_POINTS, Grid, diagonal, neighbour, padded_points
from challenge.go._rules.position cimport EDGE, EMPTY


# What a point is to the side, as flags.
cdef enum:
    OWN = 1
    HOSTILE = 2     # a stone of the opponent's that is not as good as captured
    FRONT = 4       # neither of those, and next to a hostile stone
    ROOM = 8        # neither of those, and next to none
    LINK = 16       # on the front, but the opponent cannot cut there
    EYE = 32        # room that is well inside, and no false eye
    OFF_BOARD = 64


cdef struct Group:
    uint16_t stones
    uint16_t liberties
    uint16_t room
    uint16_t half_eyes


cdef struct Groups:
    uint16_t label[PADDED_POINTS]   # the first point of a point's group, or 0
    Group labelled[PADDED_POINTS]


cdef inline int root_of(const uint16_t *label, int point) noexcept nogil:
    while label[point] != point:
        point = label[point]
    return point


cdef inline void label_components(
    uint16_t *label, const uint8_t *kinds, int wanted, const Grid *grid
) noexcept nogil:
    """Of the points with a wanted flag, by union-find in two scans (Rosenfeld and Pfaltz, 1966)."""
    cdef int point, above, left
    memset(label, 0, PADDED_POINTS * sizeof(uint16_t))
    for point in range(grid.stride, padded_points(grid) - grid.stride):
        if kinds[point] & wanted:
            above, left = root_of(label, label[point - grid.stride]), label[point - 1]
            if above and left:
                label[point] = label[max(above, left)] = min(above, left)
            else:
                label[point] = above | left or point
    for point in range(grid.stride, padded_points(grid) - grid.stride):
        label[point] = label[label[point]]


cdef inline int kinds_beside(const uint8_t *kinds, const Grid *grid, int point) noexcept nogil:
    cdef int stride = grid.stride
    return kinds[point - stride] | kinds[point - 1] | kinds[point + 1] | kinds[point + stride]


cdef inline void mark_stones(
    uint8_t *kinds, const Chains *chains, const uint8_t *is_laddered, int side
) noexcept nogil:
    """A ladder captures, and so does a region whose empty points all touch us (Benson, 1976)."""
    cdef const Grid *grid = chains.grid
    cdef uint16_t region[PADDED_POINTS]
    cdef uint8_t is_wide[PADDED_POINTS]
    cdef int point, colour
    for point in range(padded_points(grid)):
        colour = chains.colour[point]
        kinds[point] = OFF_BOARD if colour == EDGE else OWN if colour == side else ROOM
    label_components(region, kinds, ROOM, grid)
    memset(is_wide, 0, sizeof(is_wide))
    for point in range(grid.stride, padded_points(grid) - grid.stride):
        is_wide[region[point]] |= (
            (chains.colour[point] == EMPTY) & (kinds_beside(kinds, grid, point) & OWN == 0)
        )
    for point in range(padded_points(grid)):
        if (chains.colour[point] == 1 - side and is_wide[region[point]]
                and not is_laddered[chains.number[point]]):
            kinds[point] = HOSTILE


cdef inline bint is_link(const Chains *chains, int point, int side, bint is_safe) noexcept nogil:
    """Whether two chains meet at this liberty, and it is safe or they have another in common."""
    cdef int first = 0, direction, near, word, shared
    for direction in range(4):
        near = neighbour(chains.grid, point, direction)
        if chains.colour[near] != side or chains.number[near] == first:
            continue
        if first:
            shared = is_safe
            for word in range(chains.grid.words):
                shared += bits_count(chains.numbered[first].liberties.words[word]
                                     & chains.numbered[chains.number[near]].liberties.words[word])
            if shared > 1:
                return True
        first = chains.number[near]
    return False


cdef inline bint is_eye_space(const uint8_t *kinds, const Grid *grid, int point) noexcept nogil:
    """It touches our stones, and so does all the room beside it."""
    cdef int beside = kinds_beside(kinds, grid, point), index, near
    cdef int enemies = beside & OFF_BOARD != 0
    if beside & (OWN | FRONT) != OWN:
        return False
    for index in range(4):
        near = neighbour(grid, point, index)
        if kinds[near] & ROOM and not kinds_beside(kinds, grid, near) & OWN:
            return False
        enemies += kinds[diagonal(grid, point, index)] == HOSTILE
    return enemies < 2


cdef inline void groups_find(
    Groups *groups, const Chains *chains, const uint8_t *is_laddered, const uint8_t *is_safe,
    int side,
) noexcept nogil:
    """`is_laddered` is by chain. `is_safe` has the points where the opponent would be in atari."""
    cdef const Grid *grid = chains.grid
    cdef int first = grid.stride + 1, end = padded_points(grid) - grid.stride - 1, point, size
    cdef int direction, near, counted
    cdef uint8_t kinds[PADDED_POINTS]
    cdef uint16_t eye[PADDED_POINTS]
    cdef uint16_t eye_size[PADDED_POINTS]
    cdef Group *group

    # 1. A group is what hangs together of the stones, the room and the links.
    mark_stones(kinds, chains, is_laddered, side)
    for point in range(first, end):
        if kinds[point] == ROOM and kinds_beside(kinds, grid, point) & HOSTILE:
            kinds[point] = FRONT | LINK * is_link(chains, point, side, is_safe[point])
    for point in range(first, end):
        if kinds[point] == ROOM:
            kinds[point] |= EYE * is_eye_space(kinds, grid, point)
    label_components(groups.label, kinds, OWN | ROOM | LINK, grid)
    label_components(eye, kinds, EYE, grid)

    # 2. An eye space is one eye. From three points it is half an eye more, and from six it is two.
    memset(groups.labelled, 0, padded_points(grid) * sizeof(Group))
    memset(eye_size, 0, sizeof(eye_size))
    for point in range(first, end):
        group = &groups.labelled[groups.label[point]]
        group.stones += kinds[point] == OWN
        group.room += kinds[point] & ROOM != 0
        if eye[point]:
            eye_size[eye[point]] = size = eye_size[eye[point]] + 1
            group.half_eyes += 2 * (size == 1) + (size == 3) + (size == 6)
        counted = 0
        for direction in range(4 if chains.colour[point] == EMPTY else 0):
            near = neighbour(grid, point, direction)
            if kinds[near] == OWN and groups.label[near] != counted:
                counted = groups.label[near]
                groups.labelled[counted].liberties += 1

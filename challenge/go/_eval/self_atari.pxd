# Self-atari. A few stones may be thrown in, and a killing shape (nakade) may be given up inside an
# eye. Any other only loses stones, and a seki stands because neither side will play one.

from challenge.go._rules.chains cimport MoveEffect
from challenge.go._rules.plane cimport (
    Grid, Plane, neighbour, plane_add, plane_clear, plane_count, plane_dilate, plane_has, plane_pop,
)
from challenge.go._rules.position cimport Position


cdef inline bint is_nakade(const Plane *chain, const Grid *grid) noexcept nogil:
    """Up to three stones, the square four, or a shape of up to six with one vital point."""
    cdef Plane left = chain[0]
    cdef int stones = plane_count(chain, grid), most = 0, ends = 0, stone, joined, direction, _
    if not 3 < stones <= 6:
        return stones <= 3
    for _ in range(stones):
        stone, joined = plane_pop(&left, grid), 0
        for direction in range(4):
            joined += plane_has(chain, neighbour(grid, stone, direction))
        most, ends = max(most, joined), ends + (joined == 1)
    if stones == 4:
        return ends != 2   # two ends make a line, straight or bent
    return most == 4 and ends == 14 - 2 * stones or stones == 5 and ends == 1


cdef inline bint is_vain_self_atari(
    const Position *position, const Grid *grid, int point, int side, MoveEffect effect
) noexcept nogil:
    cdef Plane chain, stones
    if effect.liberties != 1 or effect.captured:
        return False
    stones = position.stones[side]
    plane_clear(&chain)
    plane_add(&chain, point)
    plane_add(&stones, point)
    while plane_dilate(&chain, grid, &stones):
        pass
    return not is_nakade(&chain, grid)

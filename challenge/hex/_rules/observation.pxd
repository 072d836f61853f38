# A position as a network's input planes, and its legal moves as a mask of actions.
#
# Plane 0 has the mover's stones and plane 1 the opponent's. Plane 2 is all ones when H is to move,
# which tells the edges that the mover must join. The actions are the cells in reading order, and
# then the swap, which needs the swap rule.

from libc.stdint cimport uint8_t
from libc.string cimport memset

from challenge._core.board.planes cimport unpack_bits
from challenge.hex._rules.position cimport Position, position_free


cdef enum:
    PLANES = 3


cdef inline void position_observe(const Position *position, uint8_t *planes) noexcept nogil:
    """Fill (PLANES, size, size) bytes."""
    cdef int size = position.size, turn = position.turn, plane, row
    cdef const uint8_t *end = planes + PLANES * size * size
    for plane in range(2):
        for row in range(size):
            planes = unpack_bits(planes, position.stones[row][turn ^ plane], size, end)
    memset(planes, turn, size * size)


cdef inline void position_mask(const Position *position, uint8_t *mask) noexcept nogil:
    """Fill size * size + 1 bytes, for a game that nobody has won."""
    cdef int size = position.size, row
    cdef const uint8_t *end = mask + size * size + 1
    for row in range(size):
        mask = unpack_bits(mask, position_free(position, row), size, end)
    mask[0] = False

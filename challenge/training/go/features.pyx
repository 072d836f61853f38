"""The inputs of Go's network, for stored positions."""

from libc.stdint cimport uint8_t
from libc.string cimport memcpy, memset

from challenge.go._eval.network cimport CORRECTION_POINTS, LEAST_SPREAD, MAX_CHANNELS, MOST_SPREAD
from challenge.go._eval.planes cimport ONE, Planes, planes_fill
from challenge.go._rules.plane cimport (
    MAX_GO_SIZE, MIN_GO_SIZE, NO_POINT, PADDED_POINTS, Grid, grid_start, point_at, point_of_action,
)
from challenge.go._rules.position cimport Position, position_toggle
from challenge.training.address cimport address

import numpy as np

# The marks on a stored point. Those of self_play.py are the same.
cdef enum:
    MOVER = 1
    OPPONENT = 2
    LAST_MOVE = 4
    MOVE_BEFORE = 8
    KO = 16

cdef Planes example
PLANES, INPUT_ONE, IS_CANDIDATE = sizeof(Planes) - 1, ONE, &example.is_candidate - example.stone
CORRECTION, SPREADS, WIDEST = CORRECTION_POINTS, (LEAST_SPREAD, MOST_SPREAD), MAX_CHANNELS


cdef void set_up(Position *position, int *recent, const Grid *grid, const uint8_t *marks) noexcept:
    cdef int action, point
    memset(position, 0, sizeof(Position))
    recent[0] = recent[1] = NO_POINT
    for action in range(grid.size * grid.size):
        point = point_of_action(grid, action)
        if marks[action] & (MOVER | OPPONENT):
            position_toggle(position, not marks[action] & MOVER, point)
        if marks[action] & KO:
            position.ko = point
        if marks[action] & LAST_MOVE:
            recent[0] = point
        if marks[action] & MOVE_BEFORE:
            recent[1] = point


def observe(boards):
    """`(n, size, size, inputs)` bytes."""
    boards = np.ascontiguousarray(boards, np.uint8)
    cdef int size = boards.shape[1], row
    if boards.shape[1:] != (size, size) or not MIN_GO_SIZE <= size <= MAX_GO_SIZE:
        raise ValueError(f"these are no Go boards: {boards.shape}")
    planes = np.empty((*boards.shape, sizeof(Planes)), np.uint8)
    cdef const uint8_t *marks = <uint8_t *>address(boards)
    cdef Planes *out = <Planes *>address(planes)
    cdef Planes padded[PADDED_POINTS]
    cdef int recent[2]
    cdef Position position
    cdef Grid grid
    grid_start(&grid, size)
    for _ in range(len(boards)):
        set_up(&position, recent, &grid, marks)
        memset(padded, 0, sizeof(padded))
        planes_fill(padded, &position, &grid, recent)
        for row in range(size):
            memcpy(out, &padded[point_at(&grid, row, 0)], size * sizeof(Planes))
            marks, out = marks + size, out + size
    return planes

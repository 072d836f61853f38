# Chooses the engine's move.

from libc.stdint cimport uint64_t

from challenge._core.budget cimport Budget, Effort
from challenge._core.random cimport Random
from challenge.hex._baselines cimport greedy_move
from challenge.hex._rules cimport Position


cdef inline Effort plan_effort(
    const Position *position, uint64_t nodes, uint64_t microseconds_left
) noexcept nogil:
    return Effort(nodes, microseconds_left)


cdef inline int engine_move(
    const Position *position, void *storage, size_t storage_size, Effort effort, Budget *budget,
    Random *random,
) noexcept nogil:
    return greedy_move(position, random)

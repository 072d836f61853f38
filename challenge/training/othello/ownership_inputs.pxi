# Part of large_games.pyx: the cells whose final owner each ray helps to foretell.
#
#       . . . . X X X X O O O X        The colour is that of the first run. A run's discs past
#       9 8 7 6 0 1 2 + 3 4 + 5        those with a role (+) go by the weight for each further disc.

from libc.stdint cimport int32_t

from challenge._core.cell cimport cell_col, cell_row


cdef enum:
    SECOND_ROLE = FIRST_LENGTHS
    BEHIND_ROLE = SECOND_ROLE + 2
    AHEAD_ROLE = BEHIND_ROLE + 1
    MOST_AHEAD = 4

ROLES = AHEAD_ROLE + MOST_AHEAD
# The empty cells that each kind surely has ahead of it, so that a weight's roles are all there.
cdef int[AHEAD_KINDS] KNOWN_GAPS = [1, 2, 3, 4, 1, 1, 2, 2, 3]


cdef struct Vote:
    int32_t cell   # counted over all positions
    int32_t weight, role, sign


cdef int note_votes(Vote *votes, Ray ray, int cell, int step) noexcept nogil:
    """`cell` is the ray's empty one, and `step` leads from it to the discs."""
    cdef int first = ray_first(ray), second = ray_second(ray), kind = ray_kind(ray)
    cdef int ahead = KNOWN_GAPS[kind // BEHIND_KINDS % AHEAD_KINDS]
    cdef int has_behind = kind % BEHIND_KINDS in (4, 7), place, weight, role
    for place in range(-ahead, first + second + has_behind):
        weight = min(first, <int>FIRST_LENGTHS) - 1
        if place < 0:
            role = AHEAD_ROLE - 1 - place
        elif place < min(first, <int>FIRST_LENGTHS):
            role = place
        elif place < first:
            weight, role = FIRST_LENGTHS, 0
        elif place < first + min(second, 2):
            role = SECOND_ROLE + place - first
        elif place < first + second:
            weight, role = FIRST_LENGTHS + 1, 0
        else:
            role = BEHIND_ROLE
        votes[ahead + place] = Vote(
            cell + (place + 1) * step, kind * KIND_WEIGHTS + weight, role, ray_sign(ray)
        )
    return ahead + first + second + has_behind


def observe_votes(boards):
    """A row for each Vote, and each phase's share in each position."""
    boards = checked_boards(boards)
    cdef int size = boards.shape[1], at, index, direction, cell, step
    cdef Py_ssize_t count = 0
    # Along each of the eight directions, only one ray speaks of a cell.
    found = np.empty((8 * len(boards) * size * size, 4), np.int32)
    blend = np.zeros((len(boards), PHASES), np.float32)
    cdef const uint64_t *rows = <uint64_t *>address(boards)
    cdef Vote *votes = <Vote *>address(found)
    cdef float *shares = <float *>address(blend)
    cdef int frontier[MAX_SIZE * MAX_SIZE]
    cdef int[4] steps = [1, size, size + 1, 1 - size]
    cdef Evaluator evaluator
    cdef Ray ray
    for at in range(len(boards)):
        for index in range(look_at(&evaluator, rows + 2 * size * at, size, frontier)):
            cell = (at * size + cell_row(frontier[index])) * size + cell_col(frontier[index])
            for direction in range(8):
                ray = evaluator.cells[frontier[index]].rays[direction]
                step = steps[direction // 2] * (1 - direction % 2 * 2)
                if ray:
                    count += note_votes(votes + count, ray, cell, step)
        share_phases(shares + <size_t>at * PHASES, evaluator.lines.empties, size)
    return found[:count], blend

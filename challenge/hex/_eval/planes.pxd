# The residual network's input: for each cell its stone, what the playouts found there, and what the
# candidate network thinks of it. The design is our own.
#
# Who is joined to which edge takes a convolution many layers to work out, and the playouts have
# counted it already. The board is drawn from the mover's side, so H sees it transposed.

from libc.stdint cimport uint8_t

from challenge._core.bits cimport Quad, quad_all
from challenge._core.cell cimport cell_at, cell_col, cell_is_on_board, cell_row
from challenge._core.fixed_point cimport LOG_ONE, fixed_log2, fixed_sqrt
from challenge._core.network.convolution cimport ACTIVATION_BITS, MAX_ACTIVATION
from challenge.hex._eval.criticality cimport (
    FAR, NEAR, PLAYOUTS, CellSlice, quad_count, slice_at, slice_touches,
)
from challenge.hex._eval.features cimport MoveContext
from challenge.hex._eval.grid cimport point_of
from challenge.hex._eval.network cimport Evaluation, Evaluator
from challenge.hex._rules.position cimport VERTICAL


cdef enum:
    ONE = 1 << ACTIVATION_BITS
    LOG_PRIOR_STEP = 24   # out of LOG_ONE. So the plane spans twelve doublings.


# A cell's inputs. Each pair is the mover's and then the opponent's.
cdef struct Planes:
    uint8_t stone[2]
    uint8_t joined[2][3]   # the playouts in which a stone here reaches NEAR, FAR and both
    uint8_t peak_share     # the square root of criticality, as a share of its peak
    uint8_t playout_share  # the same, as a share of the playouts
    uint8_t prior
    uint8_t log_prior
    uint8_t recent[2]      # the last move, and the one before it
    uint8_t logit          # of the whole position
    uint8_t on_board       # the kernel's plane of ones


cdef inline int seen_by(int side, int cell) noexcept nogil:
    """A cell of the board as a cell of the planes, and the reverse."""
    return cell if side == VERTICAL else cell_at(cell_col(cell), cell_row(cell))


cdef inline Planes *planes_at(Planes *first, int width, int side, int cell) noexcept nogil:
    cell = seen_by(side, cell)
    return first + cell_row(cell) * width + cell_col(cell)


cdef inline int log_prior_input(int prior) noexcept nogil:
    """For a prior out of 65536."""
    return max(0, MAX_ACTIVATION - (16 * LOG_ONE - fixed_log2(max(prior, 1))) // LOG_PRIOR_STEP)


cdef inline int root_input(int part, int whole) noexcept nogil:
    """The square root of a share, up to 3 * ONE."""
    return fixed_sqrt(1 + min(part, whole) * 9 * ONE * ONE // whole) >> 4


cdef inline void count_joined(
    uint8_t *joined, const CellSlice *cell, int size, int side
) noexcept nogil:
    cdef Quad vertical = quad_all(-<size_t>(side == VERTICAL))
    cdef Quad near = slice_touches(cell, size + 2, NEAR, vertical)
    cdef Quad far = slice_touches(cell, size + 2, FAR, vertical)
    joined[0] = quad_count(near) * 2 * ONE // PLAYOUTS
    joined[1] = quad_count(far) * 2 * ONE // PLAYOUTS
    joined[2] = quad_count(near & far) * 2 * ONE // PLAYOUTS


cdef inline void planes_fill(
    Planes *first, int width, const Evaluator *evaluator, const Evaluation *evaluation,
    MoveContext context, int rounds,
) noexcept nogil:
    """Straight after `evaluate`, into zeroed rows that are `width` cells apart."""
    cdef int size = evaluator.grid.size, peak = max(evaluation.candidates.peak, 1)
    cdef int logit = min(max(2 * ONE + evaluation.logit * 8 // LOG_ONE, 0), <int>MAX_ACTIVATION)
    cdef int row, col, cell, owner, index, criticality
    cdef Planes *planes
    for row in range(size):
        for col in range(size):
            cell = cell_at(row, col)
            planes = planes_at(first, width, context.side, cell)
            owner = evaluator.grid.owner[point_of(cell)] ^ context.side
            for index in range(2):
                planes.stone[index] = 2 * ONE * (owner == index)
                if owner != 1 - index:
                    count_joined(planes.joined[index], slice_at(&evaluator.stats, size, row, col),
                                 size, index ^ context.side)
            criticality = evaluator.stats.criticality[point_of(cell)]
            if criticality:
                planes.peak_share = root_input(criticality, peak)
                planes.playout_share = root_input(criticality, rounds * PLAYOUTS)
            planes.logit, planes.on_board = logit, ONE
    for index in range(evaluation.candidates.count):
        planes = planes_at(first, width, context.side, evaluation.candidates.cells[index])
        planes.prior = evaluation.priors[index] * MAX_ACTIVATION >> 16
        planes.log_prior = log_prior_input(evaluation.priors[index])
    for index in range(2):
        if cell_is_on_board(context.recent[index], size):
            planes_at(first, width, context.side, context.recent[index]).recent[index] = 3 * ONE

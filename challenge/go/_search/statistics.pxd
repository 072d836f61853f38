# Playout statistics, for analysis: who ends up with each point, and by how much each of the root's
# moves wins. They steer nothing, so play does without them.

from libc.stdint cimport int16_t, int32_t, int64_t

from challenge._core.search.result cimport VALUE_ONE, RootDetail, SearchResult
from challenge.go._rules.plane cimport PADDED_POINTS, Grid, point_at
from challenge.go._rules.position cimport BLACK, WHITE
from challenge.go._rules.search_board cimport SearchBoard, board_owner


cdef struct Statistics:
    int64_t playouts
    int64_t owned[PADDED_POINTS]    # how many more of them gave this point to Black than to White
    int64_t visits[PADDED_POINTS]   # by the root's move. An edge's own count is scaled down.
    int64_t leads[PADDED_POINTS]    # by the root's move: the total of its mover's, in half points


cdef inline void count_owners(Statistics *statistics, const SearchBoard *end) noexcept nogil:
    cdef int row, first, point, owner
    statistics.playouts += 1
    for row in range(end.grid.size):
        first = point_at(&end.grid, row, 0)
        for point in range(first, first + end.grid.size):
            owner = board_owner(end, point)
            statistics.owned[point] += (owner == BLACK) - (owner == WHITE)


cdef inline void count_lead(Statistics *statistics, int point, int lead) noexcept nogil:
    statistics.visits[point] += 1
    statistics.leads[point] += lead


cdef inline void report_owners(
    const Statistics *statistics, const Grid *grid, SearchResult *result
) noexcept nogil:
    cdef int index, point
    result.owner_count = grid.size * grid.size if statistics.playouts else 0
    for index in range(result.owner_count):
        point = point_at(grid, index // grid.size, index % grid.size)
        result.owners[index] = <int16_t>(VALUE_ONE * statistics.owned[point] // statistics.playouts)


cdef inline void report_margin(
    const Statistics *statistics, int point, RootDetail *detail
) noexcept nogil:
    cdef int64_t visits = statistics.visits[point]
    if visits:
        detail.has_margin = True
        detail.margin = <int32_t>(VALUE_ONE // 2 * statistics.leads[point] // visits)

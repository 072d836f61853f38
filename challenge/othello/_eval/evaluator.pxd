# Incremental evaluation of a large board. It keeps every empty cell's rays, and from them the sum
# of the tables, both sides' reserves and their legal moves. A disc that changes can alter only the
# rays at the ends of its block, and those that face them, along each of its four lines. So a move
# costs about the same on every size.
#
# Scores are in 1/EVAL_DISC of a disc, for Black.

from libc.stdint cimport int32_t, int64_t, uint16_t, uint64_t
from libc.string cimport memset

from challenge._core.bits cimport bit, bits_count, bits_first, bits_last
from challenge._core.cell cimport MAX_CELLS, MAX_SIZE, cell_at, cell_col, cell_row
from challenge.othello._eval.control cimport (
    CONTROL_ONE, Plan, Prices, control_of, corners_score, empty_corners, plan_prices,
)
from challenge.othello._eval.frontier cimport (
    LineShape, Ray, line_shape, ray_downwards, ray_reach, ray_upwards, rays_movers, rays_union,
)
from challenge.othello._eval.reserve cimport (
    Head, Network, Reserves, cell_reserves, head_load, place_of,
)
from challenge.othello._eval.tables cimport (
    EVAL_DISC, PHASE_WEIGHTS, Tables, tables_board_score, tables_load, tables_ray_score,
    tables_towards_discs,
)
from challenge.othello._rules.lines cimport (
    LINES, LineFlips, Lines, cell_along, cell_on_line, line_axis, line_through, lines_play,
    lines_start, lines_undo, place_in_line,
)
from challenge.othello._rules.position cimport BLACK, WHITE, Position


cdef enum:
    MAX_SCORE = 1 << 28     # whatever the weights, so that a difference of two fits an int
    MOVE_CHANGES = 3000     # no move changes more rays: twelve for each flip, and 24 of its own
    MAX_CHANGES = 2 * MOVE_CHANGES


# The payload of OTHELLO_CONTROL. That of OTHELLO_FRONTIER is the tables alone, and gets zeros for
# the rest when it is read.
cdef struct LargeWeights:
    Tables tables
    Plan plan
    Network network


cdef struct Cell:
    Ray rays[8]   # upwards and downwards on each axis
    Reserves reserves


cdef struct RayChange:
    Ray before
    uint16_t cell, direction


cdef struct CellChange:
    Reserves before
    uint16_t cell
    uint16_t movers   # a bit for each side that gained or lost the move


# What a move's undoing restores in one piece.
cdef struct Tally:
    int64_t rays                    # what the tables give for them
    int64_t reserves[2]
    int moves[2]
    int32_t score
    int ray_changes, cell_changes   # the heights of the undo stacks


cdef struct Evaluator:
    Lines lines
    LineShape shapes[LINES]
    Tally tally
    uint64_t legal[2][MAX_SIZE]
    uint64_t changed[MAX_SIZE]      # cells whose reserves are out of date, during a move
    uint64_t has_rays[MAX_SIZE]     # at the start
    int engine_side                 # the side that follows the plan, and is charged wipe_out_risk
    const Network *network
    Head head                       # these three are for this size and this point of the game
    Prices prices
    int32_t tables[PHASE_WEIGHTS]
    RayChange ray_stack[MAX_CHANGES]
    CellChange cell_stack[MAX_CHANGES]
    Cell cells[MAX_CELLS]


cdef struct Undo:
    LineFlips flips
    int side, cell
    Tally tally


cdef inline void evaluator_start(Evaluator *evaluator, const Position *position) noexcept nogil:
    """Find the rays. evaluator_load gives them their values."""
    cdef int size = position.size, line, row
    lines_start(&evaluator.lines, position)
    memset(&evaluator.tally, 0, sizeof(Tally))
    memset(evaluator.legal, 0, sizeof(evaluator.legal))
    memset(evaluator.changed, 0, sizeof(evaluator.changed))
    memset(evaluator.has_rays, 0, sizeof(evaluator.has_rays))
    for row in range(size):
        memset(&evaluator.cells[cell_at(row, 0)], 0, size * sizeof(Cell))
    for line in range(LINES):
        evaluator.shapes[line] = line_shape(line, size)
        if evaluator.shapes[line].cells:
            find_rays(evaluator, line)


cdef inline void find_rays(Evaluator *evaluator, int line) noexcept nogil:
    cdef const uint64_t *discs = evaluator.lines.discs[line]
    cdef LineShape shape = evaluator.shapes[line]
    cdef uint64_t occupied = discs[BLACK] | discs[WHITE]
    cdef uint64_t left = shape.cells & ~occupied & (occupied << 1 | occupied >> 1)
    cdef int place, cell
    cdef Ray *rays
    while left:
        place = bits_first(left)
        left &= left - 1
        cell = cell_on_line(line, place)
        rays = &evaluator.cells[cell].rays[2 * line_axis(line)]
        if occupied >> place & 2:
            rays[0] = ray_upwards(shape, discs, place)
        if occupied << 1 >> place & 1:
            rays[1] = ray_downwards(shape, discs, place)
        evaluator.has_rays[cell_row(cell)] |= bit(cell_col(cell))


cdef inline void evaluator_load(
    Evaluator *evaluator, const LargeWeights *weights, int engine_side
) noexcept nogil:
    """Once after evaluator_start: evaluate the position, with the weights that suit it."""
    cdef int size = evaluator.lines.size, empties = evaluator.lines.empties
    cdef int count = 0, row, cell, index, direction
    cdef uint16_t frontier[MAX_CELLS]
    cdef uint64_t left
    cdef Tally *tally = &evaluator.tally
    evaluator.engine_side, evaluator.network = engine_side, &weights.network

    # 1. The legal moves and the reserves.
    head_load(&evaluator.head, evaluator.network, size, empties)
    for row in range(size):
        left = evaluator.has_rays[row]
        while left:
            frontier[count] = cell = cell_at(row, bits_first(left))
            toggle_movers(evaluator, cell, rays_movers(evaluator.cells[cell].rays))
            update_reserves(evaluator, cell)
            left &= left - 1
            count += 1

    # 2. The weights that depend on those.
    evaluator.prices = plan_prices(&weights.plan, &evaluator.lines, control_of(
        tally.reserves[engine_side], tally.reserves[1 - engine_side]))
    tables_load(evaluator.tables, &weights.tables, size, empties,
                safe_moves(evaluator, engine_side), safe_moves(evaluator, 1 - engine_side))
    tables_towards_discs(evaluator.tables, evaluator.prices.greed)

    # 3. The rest of the score.
    for index in range(count):
        for direction in range(8):
            tally.rays += tables_ray_score(evaluator.tables,
                                           evaluator.cells[frontier[index]].rays[direction])
    evaluator_add_up(evaluator)


cdef inline int evaluate(const Evaluator *evaluator, int side) noexcept nogil:
    """The score for this side."""
    return evaluator.tally.score * (1 - 2 * side)


cdef inline int64_t control_score(const Evaluator *evaluator) noexcept nogil:
    return (control_of(evaluator.tally.reserves[BLACK], evaluator.tally.reserves[WHITE])
            * evaluator.prices.control // CONTROL_ONE)


cdef inline int64_t evaluator_margin(const Evaluator *evaluator) noexcept nogil:
    """The score without the risk of a wipe-out and the price of the corners."""
    return evaluator.tally.rays + control_score(evaluator) + tables_board_score(
        evaluator.tables, evaluator.lines.size, evaluator.lines.lead, safe_moves(evaluator, BLACK),
        safe_moves(evaluator, WHITE),
    )


cdef inline int engine_discs(const Evaluator *evaluator) noexcept nogil:
    cdef int size = evaluator.lines.size, sign = 1 - 2 * evaluator.engine_side
    return (size * size - evaluator.lines.empties + sign * evaluator.lines.lead) // 2


cdef inline int wipe_out_risk(const Evaluator *evaluator) noexcept nogil:
    """To the engine's side: the cells at stake, times a chance that falls as its discs grow."""
    return 2 * EVAL_DISC * evaluator.lines.empties // (engine_discs(evaluator) + 1)


cdef inline void evaluator_add_up(Evaluator *evaluator) noexcept nogil:
    evaluator.tally.score = clamped_score(
        evaluator_margin(evaluator) + corners_score(&evaluator.prices, &evaluator.lines)
        - wipe_out_risk(evaluator) * (1 - 2 * evaluator.engine_side)
    )


cdef inline int clamped_score(int64_t score) noexcept nogil:
    return min(max(score, -<int64_t>MAX_SCORE), <int64_t>MAX_SCORE)


cdef inline int safe_moves(const Evaluator *evaluator, int side) noexcept nogil:
    """The legal moves, but for those on the X-square of an empty corner."""
    cdef int last = evaluator.lines.size - 1, moves = evaluator.tally.moves[side], bottom
    cdef uint64_t corners
    for bottom in range(2):
        corners = empty_corners(&evaluator.lines, bottom * last)
        moves -= bits_count(evaluator.legal[side][last - 1 if bottom else 1]
                            & (corners << 1 | corners >> 1))
    return moves


cdef inline int movers_of(const Evaluator *evaluator, int cell) noexcept nogil:
    return ((evaluator.legal[BLACK][cell_row(cell)] >> cell_col(cell) & 1)
            | (evaluator.legal[WHITE][cell_row(cell)] >> cell_col(cell) & 1) << 1)


cdef inline void toggle_movers(Evaluator *evaluator, int cell, int movers) noexcept nogil:
    cdef int side, toggled
    cdef uint64_t *row
    for side in range(2):
        row, toggled = &evaluator.legal[side][cell_row(cell)], movers >> side & 1
        row[0] ^= <uint64_t>toggled << cell_col(cell)
        evaluator.tally.moves[side] += toggled * (2 * <int>(row[0] >> cell_col(cell) & 1) - 1)


cdef inline void update_reserves(Evaluator *evaluator, int index) noexcept nogil:
    cdef Cell *cell = &evaluator.cells[index]
    cdef Reserves before = cell.reserves
    cdef int side
    memset(&cell.reserves, 0, sizeof(Reserves))
    if rays_union(cell.rays):
        cell.reserves = cell_reserves(evaluator.network, &evaluator.head, cell.rays,
                                      place_of(index, evaluator.lines.size))
    for side in range(2):
        evaluator.tally.reserves[side] += cell.reserves.of[side] - before.of[side]


cdef inline void set_ray(Evaluator *evaluator, int cell, int direction, Ray ray) noexcept nogil:
    """It pushes the cell once for each move. A branch on that would be unpredictable."""
    cdef Ray before = evaluator.cells[cell].rays[direction]
    cdef Tally *tally = &evaluator.tally
    if ray == before:
        return
    evaluator.cells[cell].rays[direction] = ray
    evaluator.ray_stack[tally.ray_changes] = RayChange(before, cell, direction)
    tally.ray_changes += 1
    evaluator.cell_stack[tally.cell_changes].cell = cell
    tally.cell_changes += ~evaluator.changed[cell_row(cell)] >> cell_col(cell) & 1
    evaluator.changed[cell_row(cell)] |= bit(cell_col(cell))
    tally.rays += (tables_ray_score(evaluator.tables, ray)
                   - tables_ray_score(evaluator.tables, before))


cdef inline void update_block(Evaluator *evaluator, int cell, int axis, bint always) noexcept nogil:
    """The rays at both ends of the block that holds this cell: always, or if they reach it."""
    cdef int line = line_through(cell, axis), place = place_in_line(cell, axis), end, owner
    cdef const uint64_t *discs = evaluator.lines.discs[line]
    cdef LineShape shape = evaluator.shapes[line]
    cdef uint64_t empty = shape.cells & ~(discs[BLACK] | discs[WHITE])
    cdef uint64_t below = empty & (bit(place) - 1)
    if below:
        end = bits_last(below)
        owner = cell_along(cell, axis, end)
        if always or place - end <= ray_reach(evaluator.cells[owner].rays[2 * axis]):
            set_ray(evaluator, owner, 2 * axis, ray_upwards(shape, discs, end))
    if empty ^ below:
        end = bits_first(empty ^ below)
        owner = cell_along(cell, axis, end)
        if always or end - place <= ray_reach(evaluator.cells[owner].rays[2 * axis + 1]):
            set_ray(evaluator, owner, 2 * axis + 1, ray_downwards(shape, discs, end))
    # A new disc shortens a gap of any length. Its colour shows only across one or two cells.
    if always or ends_short_gap(shape, empty) >> place & 1:
        update_gaps(evaluator, cell, axis)


cdef inline uint64_t ends_short_gap(LineShape shape, uint64_t empty) noexcept nogil:
    """The cells that have one or two empty ones between them and the next disc."""
    cdef uint64_t discs = shape.cells & ~empty
    cdef uint64_t above = empty & discs << 1, below = empty & discs >> 1
    return (above | empty & above << 1) << 1 | (below | empty & below >> 1) >> 1


cdef inline void update_gaps(Evaluator *evaluator, int cell, int axis) noexcept nogil:
    """The rays of the next blocks, if they have this disc ahead of them."""
    cdef int line = line_through(cell, axis), place = place_in_line(cell, axis), end
    cdef const uint64_t *discs = evaluator.lines.discs[line]
    cdef LineShape shape = evaluator.shapes[line]
    cdef uint64_t others = shape.cells & (discs[BLACK] | discs[WHITE]) & ~bit(place)
    cdef uint64_t below = others & (bit(place) - 1), above = others ^ below
    if above and not above >> place & 2:
        end = bits_first(above) - 1
        set_ray(evaluator, cell_along(cell, axis, end), 2 * axis, ray_upwards(shape, discs, end))
    if below and not below << 1 >> place:
        end = bits_last(below) + 1
        set_ray(evaluator, cell_along(cell, axis, end), 2 * axis + 1,
                ray_downwards(shape, discs, end))


cdef inline bint evaluator_has_room(const Evaluator *evaluator) noexcept nogil:
    """Whether one more move can surely be taken back."""
    return evaluator.tally.ray_changes < MAX_CHANGES - MOVE_CHANGES


cdef inline void evaluator_play(
    Evaluator *evaluator, Undo *undo, int side, int cell
) noexcept nogil:
    """undo.flips must hold what the move flips."""
    cdef uint64_t left
    cdef int axis, across, flipped, index
    cdef CellChange *change
    undo.side, undo.cell, undo.tally = side, cell, evaluator.tally
    lines_play(&evaluator.lines, side, cell, &undo.flips)

    # 1. The rays: along the move's own lines, then across each run that it flips.
    for index in range(8):
        set_ray(evaluator, cell, index, 0)
    for axis in range(4):
        update_block(evaluator, cell, axis, True)
    for axis in range(4):
        left = undo.flips.along[axis]
        while left:
            flipped = cell_along(cell, axis, bits_first(left))
            left &= left - 1
            for across in range(4):
                if across != axis:
                    update_block(evaluator, flipped, across, False)

    # 2. The cells whose rays changed.
    for index in range(undo.tally.cell_changes, evaluator.tally.cell_changes):
        change = &evaluator.cell_stack[index]
        change.before = evaluator.cells[change.cell].reserves
        change.movers = (movers_of(evaluator, change.cell)
                         ^ rays_movers(evaluator.cells[change.cell].rays))
        evaluator.changed[cell_row(change.cell)] = 0
        toggle_movers(evaluator, change.cell, change.movers)
        update_reserves(evaluator, change.cell)
    evaluator_add_up(evaluator)


cdef inline void evaluator_undo(Evaluator *evaluator, const Undo *undo) noexcept nogil:
    cdef const RayChange *ray
    cdef const CellChange *change
    cdef int index, side
    lines_undo(&evaluator.lines, undo.side, undo.cell, &undo.flips)
    for index in range(undo.tally.ray_changes, evaluator.tally.ray_changes):
        ray = &evaluator.ray_stack[index]
        evaluator.cells[ray.cell].rays[ray.direction] = ray.before
    for index in range(undo.tally.cell_changes, evaluator.tally.cell_changes):
        change = &evaluator.cell_stack[index]
        evaluator.cells[change.cell].reserves = change.before
        for side in range(2):
            evaluator.legal[side][cell_row(change.cell)] ^= (
                <uint64_t>(change.movers >> side & 1) << cell_col(change.cell))
    evaluator.tally = undo.tally

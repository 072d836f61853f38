# The patterns of a position on 8 x 8 (Buro, "Experiments with Multi-ProbCut and a New High-Quality
# Evaluation Function for Othello", 1997), which are the input of network.pxd.
#
# Each of 46 patterns, a set of squares read as a number in base 3, picks one entry. The digits
# are +1 for the mover's disc, 0 for empty and -1 for the opponent's, so the numbers are updated
# incrementally: a move adds to them, and handing over the turn negates them.
#
# Most patterns are their own mirror image. Such a one is read as a left half, a right half and
# a centre, and the halves count as an unordered pair. That halves the entries.
#
# Six more terms count moves: each side's, and those in each quadrant with its empty squares.

from libc.stdint cimport int16_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memset

from challenge._core.bits cimport (
    Quad, bits_count, bits_first, quad_add_shorts, quad_all, quad_load, quad_store,
)
from challenge.othello._rules.bitboard cimport bitboard_moves


cdef enum:
    PATTERNS = 46
    LANES = 48              # PATTERNS, padded to whole vectors
    QUADS = 6               # in a Features
    TERMS = PATTERNS + 6
    MOBILITY_ENTRY = 58068  # the entries of the patterns come before this
    QUADRANT_ENTRY = MOBILITY_ENTRY + 64
    MOST_EMPTIES = 11       # that are counted in a quadrant,
    MOST_MOVES = 4          # and moves for each side
    PATTERN_ENTRIES = QUADRANT_ENTRY + (MOST_EMPTIES + 1) * (MOST_MOVES + 1) * (MOST_MOVES + 1)


cdef struct Features:
    int16_t halves[LANES]   # left + 256 * right
    int16_t centre[LANES]


cdef struct Patterns:
    Features of_square[64]       # what the mover's disc on each square adds
    uint16_t halves_zero[LANES]  # added to make both halves count from 0
    uint16_t first_entry[LANES]  # likewise for the centre, plus where the pattern's entries start
    int count, entries           # laid out so far


cdef inline int transformed_square(const char *name, int symmetry) noexcept nogil:
    """Symmetries 0 to 3 are quarter turns; 4 to 7 are their mirror images."""
    cdef int col = name[0] - c"a", row = name[1] - c"1", _
    if symmetry & 4:
        col = 7 - col
    for _ in range(symmetry & 3):
        row, col = col, 7 - row
    return row * 8 + col


cdef inline int add_digits(
    Patterns *patterns, const char *squares, int symmetry, bint centre, int unit
) noexcept nogil:
    """Make these squares digits of the pattern being laid out. Returns their number of states."""
    cdef Features *features
    cdef int states = 1
    while squares[0]:
        features = &patterns.of_square[transformed_square(squares, symmetry)]
        if centre:
            features.centre[patterns.count] += unit * states
        else:
            features.halves[patterns.count] += unit * states
        states *= 3
        squares += 2
    return states


cdef inline void add_pattern(
    Patterns *patterns, int copies, const char *left, const char *right, const char *centre
) noexcept nogil:
    """Lay out rotated and mirrored copies of one shape, which all share their entries."""
    cdef int half_states = 1, centre_states = 1, pairs = 1, symmetry
    for symmetry in range(copies):
        half_states = add_digits(patterns, left, symmetry, False, 1)
        add_digits(patterns, right, symmetry, False, 256)
        pairs = half_states * (half_states + 1) // 2
        centre_states = add_digits(patterns, centre, symmetry, True, pairs)
        patterns.halves_zero[patterns.count] = half_states // 2 * 257
        patterns.first_entry[patterns.count] = patterns.entries + centre_states // 2 * pairs
        patterns.count += 1
    patterns.entries += centre_states * pairs


cdef inline void patterns_start(Patterns *patterns) noexcept nogil:
    memset(patterns, 0, sizeof(Patterns))
    add_pattern(patterns, 4, "b2a1b1c1d1", "g2h1g1f1e1", "")   # an edge and its X-squares
    add_pattern(patterns, 4, "b1c1c2", "a2a3b3", "a1b2c3")     # a 3 x 3 corner
    add_pattern(patterns, 8, "", "", "d2d1c2c1b2b1a2a1")       # a 2 x 4 corner
    add_pattern(patterns, 4, "a2b2c2d2", "h2g2f2e2", "")       # rows 2 to 4
    add_pattern(patterns, 4, "a3b3c3d3", "h3g3f3e3", "")
    patterns.entries -= 81 * 82 // 2                           # 3 and 4 share, to save room
    add_pattern(patterns, 4, "a4b4c4d4", "h4g4f4e4", "")
    add_pattern(patterns, 2, "a1b2c3d4", "h8g7f6e5", "")       # diagonals of 8 to 4 squares
    add_pattern(patterns, 4, "b1c2d3", "h7g6f5", "e4")
    add_pattern(patterns, 4, "c1d2e3", "h6g5f4", "")
    add_pattern(patterns, 4, "d1e2", "h5g4", "f3")
    add_pattern(patterns, 4, "e1f2", "h4g3", "")


cdef inline void features_add(
    Features *features, const Patterns *patterns, uint64_t squares, int16_t times
) noexcept nogil:
    cdef const Features *digit
    cdef int lane
    while squares:
        digit = &patterns.of_square[bits_first(squares)]
        squares &= squares - 1
        for lane in range(LANES):
            features.halves[lane] += times * digit.halves[lane]
            features.centre[lane] += times * digit.centre[lane]


cdef inline Features features_of(
    const Patterns *patterns, uint64_t mine, uint64_t theirs
) noexcept nogil:
    cdef Features features
    memset(&features, 0, sizeof(Features))
    features_add(&features, patterns, mine, 1)
    features_add(&features, patterns, theirs, -1)
    return features


cdef inline Quad features_quad(const Features *features, int index) noexcept nogil:
    return quad_load(<const uint8_t *>features + index * sizeof(Quad))


cdef inline void add_square(Quad *sums, const Features *digits, bint twice) noexcept nogil:
    """In Quads, so that the sums stay in registers from one square to the next."""
    cdef Quad more
    cdef int index
    for index in range(QUADS):
        more = features_quad(digits, index)
        sums[index] = quad_add_shorts(sums[index], quad_add_shorts(more, more) if twice else more)


cdef inline void features_play(
    Features *after, const Features *before, const Patterns *patterns, uint64_t move, uint64_t flips
) noexcept nogil:
    """As the next player sees them. A pass has no move and no flips."""
    cdef Quad sums[QUADS]
    cdef Quad ones = quad_all(0x0001000100010001ULL)
    cdef int index
    for index in range(QUADS):
        sums[index] = features_quad(before, index)
    if move:
        add_square(sums, &patterns.of_square[bits_first(move)], False)
    while flips:
        add_square(sums, &patterns.of_square[bits_first(flips)], True)
        flips &= flips - 1
    for index in range(QUADS):   # negated
        quad_store(<uint8_t *>after + index * sizeof(Quad), quad_add_shorts(~sums[index], ones))


cdef inline void features_entries(
    const Features *features, const Patterns *patterns, uint64_t mine, uint64_t theirs,
    uint16_t *entries,
) noexcept nogil:
    """Fill entries[0..TERMS-1] with the entry that each term picks."""
    cdef uint16_t halves, left, right, high
    cdef uint64_t moves = bitboard_moves(mine, theirs), replies = bitboard_moves(theirs, mine)
    cdef uint64_t quadrant
    cdef int lane, entry
    for lane in range(LANES):
        halves = features.halves[lane] + patterns.halves_zero[lane]
        left, right = halves & 255, halves >> 8
        high = max(left, right)
        entries[lane] = ((<uint16_t>(high * (high + 1)) >> 1) + min(left, right)
                         + features.centre[lane] + patterns.first_entry[lane])
    entries[PATTERNS] = MOBILITY_ENTRY + min(bits_count(moves), 31)
    entries[PATTERNS + 1] = MOBILITY_ENTRY + 32 + min(bits_count(replies), 31)
    for lane in range(4):
        quadrant = 0x0F0F0F0FULL << 4 * (lane & 1) + 16 * (lane & 2)
        entry = min(bits_count(quadrant & ~(mine | theirs)), <int>MOST_EMPTIES)
        entry = entry * (MOST_MOVES + 1) + min(bits_count(quadrant & moves), <int>MOST_MOVES)
        entry = entry * (MOST_MOVES + 1) + min(bits_count(quadrant & replies), <int>MOST_MOVES)
        entries[PATTERNS + 2 + lane] = QUADRANT_ENTRY + entry

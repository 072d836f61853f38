# The allowed values as sorted ranges, and an implicit binary trie over them.
#
# The trie is never built. A node is a prefix and the slice of the ranges that reach into it,
# and its halves are found by bisection.
#
# A walk may fold the trie: where two halves are alike it visits one, and leaves their bit free.
# That is the elimination rule of binary decision diagrams (Bryant, "Graph-Based Algorithms for
# Boolean Function Manipulation", 1986). A pattern that repeats is then met once.

from libc.stdint cimport uint32_t, uint64_t

from challenge._core.bits cimport bit, bits_first, bits_last
from challenge._core.search.budget cimport Budget
from challenge.router._rules.cubes cimport ALLOW, DENY, MAX_BITS, Cube, low_bits
from challenge.router._rules.sort cimport sort_words


# The first address in the high half and the last in the low, so that ranges sort as numbers.
ctypedef uint64_t Range


cdef enum:
    MIXED = 2   # beside DENY and ALLOW


cdef struct TrieNode:
    const Range *ranges
    size_t count
    uint32_t first   # its lowest address
    int width        # its free bits
    uint32_t folded  # the bits above those that folding has left free
    bint folds       # whether node_fold applies, here and below


cdef inline Range range_of(uint64_t first, uint64_t last) noexcept nogil:
    return first << 32 | last


cdef inline uint64_t range_first(Range span) noexcept nogil:
    return span >> 32


cdef inline uint64_t range_last(Range span) noexcept nogil:
    return <uint32_t>span


cdef inline bint range_absorb(Range *span, Range other) noexcept nogil:
    """Extend the range by another, if that starts inside it or just after it."""
    if not range_first(span[0]) <= range_first(other) <= range_last(span[0]) + 1:
        return False
    span[0] = range_of(range_first(span[0]), max(range_last(span[0]), range_last(other)))
    return True


cdef inline size_t ranges_merge(Range *ranges, size_t count, Budget *budget) noexcept nogil:
    """Sort the ranges and join those that overlap or adjoin. Returns how many are left."""
    cdef size_t index, kept = 0
    sort_words(ranges, count, budget)
    for index in range(count):
        if not (kept and range_absorb(&ranges[kept - 1], ranges[index])):
            ranges[kept] = ranges[index]
            kept += 1
    return kept


cdef inline int block_width(uint64_t first, uint64_t last) noexcept nogil:
    """The free bits of the largest aligned block that starts at `first` and ends by `last`."""
    return min(bits_first(first | bit(MAX_BITS)), bits_last(last + 1 - first))


cdef inline size_t count_blocks(const Range *ranges, size_t count) noexcept nogil:
    """How many aligned blocks it takes to write the ranges."""
    cdef size_t index, blocks = 0
    cdef uint64_t first, last
    for index in range(count):
        first, last = range_first(ranges[index]), range_last(ranges[index])
        while first <= last:
            first += bit(block_width(first, last))
            blocks += 1
    return blocks


cdef inline TrieNode trie_root(const Range *ranges, size_t count, int bits) noexcept nogil:
    return TrieNode(ranges, count, 0, bits, 0, False)


cdef inline TrieNode node_folding(TrieNode node, bint folds) noexcept nogil:
    node.folds = folds
    return node


cdef inline Cube node_cube(TrieNode node) noexcept nogil:
    return Cube(~(low_bits(node.width) | node.folded), node.first)


cdef inline int node_action(TrieNode node) noexcept nogil:
    """DENY or ALLOW if that is right for all of the node, else MIXED."""
    if not node.count:
        return DENY
    if node.width == 0 or (range_first(node.ranges[0]) <= node.first
                           and range_last(node.ranges[0]) >= node.first | low_bits(node.width)):
        return ALLOW
    return MIXED


cdef inline void node_split(TrieNode node, TrieNode *halves) noexcept nogil:
    cdef uint32_t middle = node.first | <uint32_t>bit(node.width - 1)
    cdef size_t below = 0, above = node.count, probe
    while below < above:
        probe = (below + above) // 2
        if range_last(node.ranges[probe]) < middle:
            below = probe + 1
        else:
            above = probe
    cdef bint straddles = below < node.count and range_first(node.ranges[below]) < middle
    halves[0] = TrieNode(node.ranges, below + straddles, node.first, node.width - 1,
                         node.folded, node.folds)
    halves[1] = TrieNode(node.ranges + below, node.count - below, middle, node.width - 1,
                         node.folded, node.folds)


cdef inline Range node_range(const TrieNode *node, size_t index) noexcept nogil:
    """The part of a range that is in the node, counted from the node's first address."""
    cdef uint64_t first = node.first, last = first | low_bits(node.width)
    return range_of(max(range_first(node.ranges[index]), first) - first,
                    min(range_last(node.ranges[index]), last) - first)


cdef inline bint node_fold(TrieNode *halves) noexcept nogil:
    """If the halves are alike, make the lower one stand for both."""
    cdef size_t index
    if not halves[0].folds or halves[0].count != halves[1].count:
        return False
    for index in range(halves[0].count):
        if node_range(&halves[0], index) != node_range(&halves[1], index):
            return False
    halves[0].folded |= halves[0].first ^ halves[1].first
    return True


cdef inline int node_unused_bits(TrieNode node) noexcept nogil:
    """How many of the lowest bits make no difference to any address of a mixed node."""
    cdef uint64_t edges = bit(node.width - 1)
    cdef size_t index
    for index in range(node.count):
        if range_first(node.ranges[index]) > node.first:
            edges |= range_first(node.ranges[index])
        if range_last(node.ranges[index]) < node.first | low_bits(node.width):
            edges |= range_last(node.ranges[index]) + 1
    return bits_first(edges)

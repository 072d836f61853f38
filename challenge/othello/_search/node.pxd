# What every part of the search on 8 x 8 works on: its state, and a position with its features.

from libc.stdint cimport uint64_t

from challenge._core.bits cimport bits_count
from challenge._core.search.abdada cimport Worker
from challenge._core.search.budget cimport Budget
from challenge.othello._eval.network cimport DISC, PatternNetwork, network_evaluate
from challenge.othello._eval.patterns cimport Features, Patterns, features_play, patterns_start
from challenge.othello._search.cache cimport MOST_CACHE_SLOTS, cache_get, cache_over, cache_put
from challenge.othello._search.endgame cimport (
    Endgame, bitboard_key, endgame_start, final_score, flips_of,
)
from challenge.othello._search.history cimport History, history_start
from challenge.othello._search.transposition_table cimport BUCKET_SLOTS, TranspositionTable


cdef enum:
    VALUE_BITS = 14   # hold 64 discs, with either sign


cdef struct Search:
    Endgame endgame
    TranspositionTable table
    Worker *worker    # NULL for a search on one thread
    int selectivity   # from 0 to NO_SELECTIVITY
    const PatternNetwork *network
    Patterns patterns
    History history


cdef struct Node:
    Features features
    uint64_t mine, theirs


cdef inline void search_start(
    Search *search, TranspositionTable table, Budget *budget, const void *weights,
    bint empties_to_winner,
) noexcept nogil:
    search.worker, search.selectivity = NULL, 0
    search_divide(search, table, 0, 1)
    endgame_start(&search.endgame, budget, empties_to_winner)
    search.network = <const PatternNetwork *>weights
    patterns_start(&search.patterns)
    history_start(&search.history)


cdef inline void search_divide(
    Search *search, TranspositionTable table, int thread, int threads
) noexcept nogil:
    """The table's start holds a cache for each thread, and all share the rest."""
    cdef uint64_t words = 2 * BUCKET_SLOTS   # in a bucket
    cdef uint64_t lent = min(table.buckets * 35 // 100, MOST_CACHE_SLOTS // words)
    lent = max(lent, table.buckets // 8)   # a large storage has room for many threads
    search.endgame.cache = cache_over(&table.slots.check, words * lent, thread, threads)
    search.table = table
    search.table.slots += BUCKET_SLOTS * lent
    search.table.buckets -= lent


cdef inline void node_play(
    Node *child, const Node *node, const Search *search, uint64_t move
) noexcept nogil:
    """A move of 0 is a pass."""
    cdef uint64_t flips = flips_of(&search.endgame, node.mine, node.theirs, move) if move else 0
    child.mine, child.theirs = node.theirs ^ flips, node.mine | flips | move
    features_play(&child.features, &node.features, &search.patterns, move, flips)


cdef inline int node_empties(const Node *node) noexcept nogil:
    return bits_count(~(node.mine | node.theirs))


cdef inline uint64_t estimate_key(uint64_t mine, uint64_t theirs, int depth) noexcept nogil:
    """In the cache, apart from the position's other depths and from its exact bounds."""
    return bitboard_key(mine, theirs) + (depth + 1) * 0xD1B54A32D192ED03ULL


cdef inline int node_evaluate(Search *search, const Node *node) noexcept nogil:
    cdef uint64_t key = estimate_key(node.mine, node.theirs, 0)
    cdef int value
    search.endgame.budget.progress.nodes += 1
    if cache_get(&search.endgame.cache, key, VALUE_BITS, &value):
        return value
    return evaluate_afresh(search, node, key)


cdef inline int leaf_evaluate(Search *search, const Node *node, uint64_t move) noexcept nogil:
    """The position after a move. Its features are worked out only if the cache misses."""
    cdef uint64_t flips = flips_of(&search.endgame, node.mine, node.theirs, move), key
    cdef Node leaf
    cdef int value
    leaf.mine, leaf.theirs = node.theirs ^ flips, node.mine | flips | move
    key = estimate_key(leaf.mine, leaf.theirs, 0)
    search.endgame.budget.progress.nodes += 1
    if cache_get(&search.endgame.cache, key, VALUE_BITS, &value):
        return value
    features_play(&leaf.features, &node.features, &search.patterns, move, flips)
    return evaluate_afresh(search, &leaf, key)


cdef inline int evaluate_afresh(Search *search, const Node *node, uint64_t key) noexcept nogil:
    if not node.mine:
        return DISC * final_score(&search.endgame, node.mine, node.theirs)
    cdef int value = network_evaluate(
        search.network, &search.patterns, &node.features, node.mine, node.theirs
    )
    cache_put(&search.endgame.cache, key, value)
    return value


cdef inline int whole_discs(int value) noexcept nogil:
    """Rounded down."""
    return (value + 512 * DISC) // DISC - 512

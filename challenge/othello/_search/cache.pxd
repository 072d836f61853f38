# The cache: a transposition table for the bottom of the tree, in the midgame and the endgame. It is
# direct-mapped, always replaced, and small enough for the processor's cache. A position down there
# is met again soon or never, and is searched again sooner than main memory could answer. Each
# thread has its own.
#
# A slot is one word: the key XORed with a multiple of the entry, so a damaged one matches nothing.
# All the bits that an entry leaves are checked: 55 for the endgame's exact bounds.

from libc.stdint cimport int32_t, uint64_t


cdef enum:
    MOST_CACHE_SLOTS = 65536   # 512 KiB


cdef struct Cache:
    uint64_t *slots
    uint64_t count


cdef inline Cache cache_over(
    uint64_t *room, uint64_t words, int thread, int threads
) noexcept nogil:
    """In this thread's part of the room."""
    cdef uint64_t part = words // threads
    return Cache(room + thread * part, min(part, <uint64_t>MOST_CACHE_SLOTS))


cdef inline uint64_t *cache_slot(const Cache *cache, uint64_t key) noexcept nogil:
    return cache.slots + ((key >> 32) * cache.count >> 32)


cdef inline uint64_t spread(int entry) noexcept nogil:
    """Its low 24 bits are the entry again."""
    return <uint64_t>entry * 0x9E3779B97F000001ULL


cdef inline void cache_put(const Cache *cache, uint64_t key, int entry) noexcept nogil:
    cache_slot(cache, key)[0] = key ^ spread(entry)


cdef inline bint cache_get(const Cache *cache, uint64_t key, int bits, int *entry) noexcept nogil:
    """Whether it has this key. If so, `entry` is what was put, which fits at most 24 `bits`."""
    cdef uint64_t found = cache_slot(cache, key)[0] ^ key
    entry[0] = <int32_t>(found << (32 - bits)) >> (32 - bits)
    return found == spread(entry[0])


cdef inline bint cache_probe(
    const Cache *cache, uint64_t key, int alpha, int *value
) noexcept nogil:
    """Whether it has a bound that settles the endgame's question. If so, `value` is that bound."""
    cdef int entry
    cdef bint is_there = cache_get(cache, key, 9, &entry)
    value[0] = entry >> 1
    return is_there & ((value[0] > alpha) == (entry & 1))


cdef inline void cache_store(const Cache *cache, uint64_t key, int alpha, int value) noexcept nogil:
    """An entry is twice the bound, and 1 more for a lower bound."""
    cache_put(cache, key, 2 * value + (value > alpha))

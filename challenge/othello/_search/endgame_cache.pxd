# The endgame solver's own transposition table: direct-mapped, always replaced, and small enough
# for the processor's cache. A position near the end is met again soon or never, and is solved
# again sooner than main memory could answer. Each thread has its own.
#
# A slot is one word: the key XORed with a multiple of the entry, so a damaged one matches nothing.

from libc.stdint cimport int16_t, uint64_t


cdef enum:
    MOST_CACHE_SLOTS = 32768   # 256 KiB


cdef struct EndgameCache:
    uint64_t *slots
    uint64_t count


cdef inline EndgameCache cache_over(
    uint64_t *room, uint64_t words, int thread, int threads
) noexcept nogil:
    """In this thread's part of the room."""
    cdef uint64_t part = words // threads
    return EndgameCache(room + thread * part, min(part, <uint64_t>MOST_CACHE_SLOTS))


cdef inline uint64_t *cache_slot(const EndgameCache *cache, uint64_t key) noexcept nogil:
    return cache.slots + ((key >> 32) * cache.count >> 32)


cdef inline uint64_t spread(int16_t entry) noexcept nogil:
    """Its low 16 bits are the entry again."""
    return <uint64_t>entry * 0x9E3779B97F4A0001ULL


cdef inline bint cache_probe(
    const EndgameCache *cache, uint64_t key, int alpha, int *value
) noexcept nogil:
    """Whether it has a bound that settles this question. If so, `value` is that bound."""
    cdef uint64_t found = cache_slot(cache, key)[0] ^ key
    cdef int16_t entry = <int16_t>found
    value[0] = entry >> 1
    return (found == spread(entry)) & ((value[0] > alpha) == (entry & 1))


cdef inline void cache_store(
    const EndgameCache *cache, uint64_t key, int alpha, int value
) noexcept nogil:
    """An entry is twice the bound, and 1 more for a lower bound."""
    cache_slot(cache, key)[0] = key ^ spread(2 * value + (value > alpha))

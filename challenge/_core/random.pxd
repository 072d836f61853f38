# Seeded random numbers (SplitMix64), the same on every machine.

from libc.stdint cimport uint32_t, uint64_t


cdef struct Random:
    uint64_t state


cdef inline uint64_t scramble(uint64_t word) noexcept nogil:
    """A bijection in which each input bit reaches each output bit."""
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9ULL
    word = (word ^ word >> 27) * 0x94D049BB133111EBULL
    return word ^ word >> 31


cdef inline uint64_t random_next(Random *random) noexcept nogil:
    random.state += 0x9E3779B97F4A7C15ULL
    return scramble(random.state)


cdef inline void random_seed(Random *random, uint64_t seed, uint64_t stream) noexcept nogil:
    """Each pair of seed and stream starts an unrelated sequence."""
    random.state = scramble(scramble(seed + 0x9E3779B97F4A7C15ULL) + stream)


cdef inline int random_scale(uint32_t noise, int bound) noexcept nogil:
    """Map 32 random bits to 0..bound-1. The bias is under bound / 2**32."""
    return <int>(<uint64_t>noise * <uint32_t>bound >> 32)


cdef inline int random_below(Random *random, int bound) noexcept nogil:
    return random_scale(<uint32_t>(random_next(random) >> 32), bound)

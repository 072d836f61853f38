# Operations on 64-bit words, one at a time or four abreast.

from libc.stdint cimport uint64_t


cdef extern from "challenge/_core/intrinsics.h" nogil:
    const bint HAS_AVX2                                  # known at compile time
    int bits_count(uint64_t word)
    int bits_first "__builtin_ctzll" (uint64_t word)     # word must not be 0
    int bits_leading "__builtin_clzll" (uint64_t word)   # word must not be 0
    uint64_t bits_select(uint64_t word, int rank)        # the rank-th set bit alone, or 0
    void prefetch "__builtin_prefetch" (const void *address)

    # Four words. Cython takes a Quad for an integer, so & | ^ ~ + - << >> work on each lane.
    # Keep Quads in locals: privStorage is not aligned for them.
    ctypedef uint64_t Quad
    Quad quad_of(uint64_t a, uint64_t b, uint64_t c, uint64_t d)
    Quad quad_all(uint64_t word)
    Quad quad_load(const void *source)
    Quad quad_pairs(const uint64_t *low, const uint64_t *high)   # two words from each
    void quad_store(void *target, Quad quad)
    Quad quad_is_zero(Quad quad)                         # all ones in each lane that is 0
    Quad quad_add_shorts(Quad a, Quad b)                 # as sixteen 16-bit numbers
    uint64_t quad_lane(Quad quad, int lane)
    uint64_t quad_union(Quad quad)


cdef inline uint64_t bit(int index) noexcept nogil:
    return (<uint64_t>1) << index


cdef inline uint64_t bits_below(int count) noexcept nogil:
    """The lowest `count` bits, for a count of 1 to 64."""
    return ~(<uint64_t>0) >> (64 - count)


cdef inline int bits_last(uint64_t word) noexcept nogil:
    return 63 - bits_leading(word)

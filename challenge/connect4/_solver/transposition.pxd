# The solver's transposition table, with exact keys: a position is never mistaken for another.
#
# A position's key is the mover's discs plus all discs: the sum has a bit above each column's
# top, so no two positions share it. Multiplying by an odd number mixes the key and loses
# nothing. The top bits of the product choose a bucket, and a slot holds the rest:
#
#     63                          13 12    8   7     6       0
#     | the product's low 51 bits   | work | upper | score + 64 |
#
# With 2**13 buckets or more, products that differ only in the top 13 bits go to different
# ones. A key of two words mixes its high word into the low one, and is stored beside it.
#
# Replacement is two-level (Breuker, Uiterwijk and van den Herik, "Replacement Schemes for
# Transposition Tables", 1994): a bucket keeps the bound that took the most work, and the latest.
# Positions near the end are many and are soon forgotten, so they have a small table of their
# own, which stays in the processor's cache.
#
# Threads share the table without locks. A bound and its key are one word, which is read and
# written whole. Of a two-word key they may mix two positions' words, but those match a third only
# if its 64-bit product is the same as the first one's.

from libc.stdint cimport uint8_t, uint64_t

from challenge._core.atomic cimport atomic_load, atomic_store
from challenge._core.bits cimport bits_last
from challenge._core.random cimport scramble
from challenge._core.storage.canary cimport CANARY_BYTES, canary_place
from challenge.connect4._rules.bitboard cimport Bits, Bits128


cdef enum:
    DATA_BITS = 13
    UPPER = 128             # the score is at most this; without it, at least
    SCORE_OFFSET = 64       # so an empty slot says "at least -64", which is always true
    MIN_TIER_BYTES = 32 << DATA_BITS
    NEAR_EMPTIES = 16


cdef enum Probe:
    FAIL_LOW = -1
    UNKNOWN = 0
    FAIL_HIGH = 1


cdef struct Tier:
    uint64_t *words
    uint64_t pairs          # of words


cdef struct Table:
    Tier tiers[2]           # for positions far from the end, and near it


# Where a position belongs.
cdef struct Bucket:
    uint64_t *slots
    uint64_t check          # a slot without its data


cdef inline size_t near_bytes(size_t total) noexcept nogil:
    return max(<size_t>MIN_TIER_BYTES, min(total >> 12 << 6, <size_t>1 << 20))


cdef inline void table_start(Table *table, uint8_t *start, size_t size) noexcept nogil:
    cdef size_t near = near_bytes(size), far = near + CANARY_BYTES
    canary_place(start + near)
    table.tiers[1] = Tier(<uint64_t *>start, near // 16)
    table.tiers[0] = Tier(<uint64_t *>(start + far), min((size - far) // 16, 0xFFFFFFFFULL))


cdef inline Bucket table_bucket(const Table *table, Bits key, int empties) noexcept nogil:
    cdef const Tier *tier = &table.tiers[empties <= NEAR_EMPTIES]
    cdef uint64_t product = <uint64_t>key, index
    if Bits is Bits128:
        product ^= scramble(<uint64_t>(key >> 64))
    product *= 0x9E3779B97F4A7C15ULL
    if Bits is Bits128:
        index = 4 * ((product >> 32) * (tier.pairs // 2) >> 32)
    else:
        index = 2 * ((product >> 32) * tier.pairs >> 32)
    return Bucket(tier.words + index, product << DATA_BITS)


cdef inline bint slot_holds(Bucket bucket, int slot, uint64_t word, Bits key) noexcept nogil:
    """`word` has been loaded from that slot."""
    if Bits is Bits128:
        if atomic_load(bucket.slots + 2 + slot) != <uint64_t>(key >> 64):
            return False
    return (word ^ bucket.check) >> DATA_BITS == 0


cdef inline int table_probe(Bucket bucket, Bits key, int beta) noexcept nogil:
    """A Probe: what a null-window search at this beta is known to find."""
    cdef uint64_t first = atomic_load(bucket.slots), second = atomic_load(bucket.slots + 1)
    # Two threads that store at once can leave a position in both slots.
    cdef uint64_t in_first = -<uint64_t>slot_holds(bucket, 0, first, key)
    cdef uint64_t in_second = -<uint64_t>slot_holds(bucket, 1, second, key)
    cdef uint64_t data = first & in_first | second & in_second & ~in_first
    cdef int at_least = <int>(data & (UPPER - 1)) - SCORE_OFFSET >= beta
    return at_least - ((data & UPPER) != 0)


cdef inline void table_store(
    Bucket bucket, Bits key, int beta, bint fails_high, uint64_t nodes
) noexcept nogil:
    cdef uint64_t work = min(bits_last(nodes | 1), 31), first = atomic_load(bucket.slots)
    cdef int slot = not slot_holds(bucket, 0, first, key)
    if slot and work >= first >> 8 & 31:
        slot = 0
        atomic_store(bucket.slots + 1, first)
        if Bits is Bits128:
            atomic_store(bucket.slots + 3, atomic_load(bucket.slots + 2))
    atomic_store(bucket.slots + slot, bucket.check | work << 8 | (
        SCORE_OFFSET + beta if fails_high else UPPER + SCORE_OFFSET + beta - 1
    ))
    if Bits is Bits128:
        atomic_store(bucket.slots + 2 + slot, <uint64_t>(key >> 64))

# The transposition table: bounds and a best move for positions that were searched before.
#
# Every probe is a call of tt_probe. The searches make theirs in `pvs` and `hand_over` (pvs.pxd),
# `large_pvs` (large_search.pxd) and `large_solve` (large_endgame.pxd).
#
# A slot holds its entry, and the key XORed with a hash of that, so a damaged slot matches no
# position (after Hyatt and Mann, "A Lockless Transposition-Table Implementation for Parallel
# Search", 2002). Nor does one that two threads have each written half of, as long as each word is
# read once: see slot_load.

from libc.stdint cimport int16_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy

from challenge._core.atomic cimport atomic_load, atomic_store
from challenge._core.bits cimport prefetch
from challenge._core.storage.workspace cimport Workspace


cdef enum:
    INFINITE = 32000    # beyond every value
    NO_MOVE = 0xFFFF
    BUCKET_SLOTS = 4
    # Selectivity is a level of Multi-ProbCut, from 0, which prunes most, to this, which is off.
    NO_SELECTIVITY = 3


cdef struct TTEntry:
    int16_t lower, upper
    uint16_t move       # the hash move: a square on 8 x 8, else a cell. Check that it is legal.
    uint8_t depth
    uint8_t stamp       # the selectivity in the low two bits, the table's age above them


cdef struct TTSlot:
    uint64_t check
    uint64_t data       # a TTEntry


cdef struct TranspositionTable:
    TTSlot *slots
    uint64_t buckets
    uint8_t age         # shifted as in TTEntry.stamp


cdef inline TranspositionTable tt_over(Workspace room, uint64_t searches) noexcept nogil:
    cdef uint64_t buckets = room.size // (BUCKET_SLOTS * sizeof(TTSlot))
    return TranspositionTable(
        <TTSlot *>room.start, min(buckets, 0xFFFFFFFFULL), <uint8_t>(searches << 2)
    )


cdef inline TTSlot *tt_bucket(const TranspositionTable *table, uint64_t key) noexcept nogil:
    return table.slots + BUCKET_SLOTS * ((key >> 32) * table.buckets >> 32)


cdef inline void tt_prefetch(const TranspositionTable *table, uint64_t key) noexcept nogil:
    prefetch(tt_bucket(table, key))
    prefetch(&tt_bucket(table, key)[BUCKET_SLOTS - 1].data)


cdef inline uint64_t data_hash(uint64_t data) noexcept nogil:
    cdef uint64_t product = data * 0x9E3779B97F4A7C15ULL
    return product ^ product >> 29


cdef inline bint slot_load(const TTSlot *slot, uint64_t key, TTEntry *entry) noexcept nogil:
    """Copy its entry, and tell whether the copy is this position's."""
    cdef uint64_t data = atomic_load(&slot.data)
    memcpy(entry, &data, 8)
    return atomic_load(&slot.check) ^ data_hash(data) == key


cdef inline void slot_store(TTSlot *slot, uint64_t key, const TTEntry *entry) noexcept nogil:
    cdef uint64_t data = 0
    memcpy(&data, entry, 8)
    atomic_store(&slot.data, data)
    atomic_store(&slot.check, data_hash(data) ^ key)


cdef inline TTEntry tt_miss() noexcept nogil:
    return TTEntry(-INFINITE, INFINITE, NO_MOVE, 0, 0)


cdef inline TTEntry tt_probe(
    const TranspositionTable *table, uint64_t key, int depth, int selectivity
) noexcept nogil:
    """The move from any search of this position; the bounds only from one at least this good."""
    cdef const TTSlot *bucket = tt_bucket(table, key)
    cdef TTEntry entry
    cdef int index
    for index in range(BUCKET_SLOTS):
        if slot_load(bucket + index, key, &entry):
            if entry.depth < depth or entry.stamp & 3 < selectivity:
                entry.lower, entry.upper = -INFINITE, INFINITE
            return entry
    return tt_miss()


cdef inline void tt_store(
    TranspositionTable *table, uint64_t key, int depth, int selectivity, int alpha, int beta,
    int value, int move,
) noexcept nogil:
    """Keep the result of a search with the window (alpha, beta), if no deeper one is there.

    It replaces the shallowest entry of its bucket, and each search of age counts as 4 plies less.
    """
    cdef TTSlot *bucket = tt_bucket(table, key)
    cdef TTSlot *victim = bucket
    cdef TTEntry old, entry = TTEntry(
        value if value > alpha else -INFINITE, value if value < beta else INFINITE,
        move, depth, table.age | selectivity,
    )
    cdef int least = INFINITE, priority, index
    for index in range(BUCKET_SLOTS):
        if slot_load(bucket + index, key, &old):
            if old.depth > depth and old.stamp & ~3 == table.age:
                return
            if value <= alpha:
                entry.move = old.move
            if (old.depth == depth and old.stamp & 3 == selectivity
                    and old.lower <= entry.upper and entry.lower <= old.upper):
                entry.lower, entry.upper = max(entry.lower, old.lower), min(entry.upper, old.upper)
            victim = bucket + index
            break
        priority = old.depth + (4 if old.stamp & ~3 == table.age else 0) - (
            <uint8_t>(table.age - (old.stamp & ~3))
        )
        if priority < least:
            least, victim = priority, bucket + index
    slot_store(victim, key, &entry)

# Router Rules, as an entry to MacTech's Programmer's Challenge of November 1996.
#
# Read it from the top: the storage, the prototype, the steps of one call, the making of a list.

from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from challenge._core.search.budget cimport Budget, Effort, budget_elapsed, budget_start
from challenge._core.storage.canary cimport canaries_lift
from challenge._core.storage.frame cimport FRAME_BYTES, MEGABYTE, Frame, Settings, settings_status
from challenge._core.storage.status cimport (
    ERROR_DAMAGED_STORAGE, ERROR_OTHER_GAME, ERROR_SHORT_STORAGE, INTERRUPTED, STATUS_OK,
)
from challenge._core.storage.workspace cimport (
    WORKSPACE_ALIGNMENT, Workspace, storage_tail, workspace_borrow,
)
from challenge.router._rules.cubes cimport MAX_BITS, DecisionList, PackedRule, low_bits
from challenge.router._rules.ranges cimport (
    Range, TrieNode, range_absorb, range_of, ranges_merge, trie_root,
)
from challenge.router._rules.types cimport ERROR_MAX_RULES, ERROR_NUM_BITS, ERROR_VALUES, Rule
from challenge.router._rules.verify cimport Verifier, list_is_correct
from challenge.router._search.arena cimport (
    Arena, arena_rest, arena_room, arena_take, arena_take_list,
)
from challenge.router._search.buddy cimport buddy_list
from challenge.router._search.schedule cimport lift_deadline
from challenge.router._search.windows cimport best_list


cdef enum:
    ARENA_BYTES = 1030896       # all that is left


# The whole megabyte. Sizes depend on the input, so each stage carves the arena as it needs:
#
#     merging buddies      | ranges | a rule for each block | groups' members | group table |
#     annealing a window   | ranges | list so far | truth table | two lists | undo log ...
#     joining, verifying   | ranges | list | priorities | a copy of the list |
cdef struct PrivStorage:
    Frame frame                          # only its settings are read; a game saved in it survives
    uint8_t arena[ARENA_BYTES]           # a larger storage lengthens it
    uint8_t slack[WORKSPACE_ALIGNMENT]   # see workspace.pxd


cdef struct Task:
    Range *ranges         # the allowed values, at the front of the arena
    size_t range_count
    int bits
    Effort effort
    uint64_t seed
    Arena arena           # what is left behind the ranges
    Budget *budget        # counts steps; only the passes over a window run under a limit
    DecisionList result


cdef inline long RouterRules(
    long allowedValues[], long numAllowedValues, long numBits, Rule rulesArray[], long maxRules,
    void *privStorage, long storageSize,
) noexcept nogil:
    """The number of rules written, or a negative code."""
    cdef Task task
    cdef Budget budget
    cdef PackedRule rule
    cdef size_t index
    budget_start(&budget, NULL)
    cdef int status = find_rules(
        &task, allowedValues, numAllowedValues, numBits, privStorage, storageSize, &budget
    )
    if privStorage != NULL and storageSize > 0:
        canaries_lift(privStorage, storageSize)
    if status != STATUS_OK:
        return status
    if rulesArray == NULL or <long>task.result.count > maxRules:
        return ERROR_MAX_RULES
    for index in range(task.result.count):
        rule = task.result.items[index]
        rulesArray[index] = Rule(<long>rule.cube.mask, <long>rule.cube.value, rule.allow)
    return <long>task.result.count


cdef inline int find_rules(
    Task *task, const long *allowedValues, long numAllowedValues, long numBits, void *privStorage,
    long storageSize, Budget *budget,
) noexcept nogil:
    """All of the prototype but writing out task.result. Returns a Status or an error code."""
    cdef long index

    # 1. Check the arguments.
    if not 1 <= numBits <= MAX_BITS:
        return ERROR_NUM_BITS
    if numAllowedValues < 0 or numAllowedValues and allowedValues == NULL:
        return ERROR_VALUES
    for index in range(numAllowedValues):
        if not value_fits(allowedValues[index], <int>numBits):
            return ERROR_VALUES
    if privStorage == NULL or storageSize < MEGABYTE:
        return ERROR_SHORT_STORAGE

    # 2. Take the effort and the seed from the frame, and open the arena.
    cdef int status = read_settings(task, privStorage)
    if status != STATUS_OK:
        return status
    open_storage(task, <int>numBits, privStorage, storageSize, budget)

    # 3. Sort the allowed values into ranges.
    status = read_values(task, allowedValues, numAllowedValues)
    return make_list(task, False) if status == STATUS_OK else status


cdef inline int make_list(Task *task, bint only_buddies) noexcept nogil:
    """The engine. `minimize` starts here too, with ranges in any order. Returns a Status."""
    cdef Budget *budget = task.budget
    cdef Arena arena = task.arena
    cdef bint fits
    if task.effort.microseconds:
        budget_elapsed(budget)   # starts the clock
    task.range_count = ranges_merge(task.ranges, task.range_count, budget)
    cdef TrieNode root = trie_root(task.ranges, task.range_count, task.bits)

    # 4. Minimise: by the 1996 winner's method, or by ORTC and simulated annealing.
    if only_buddies:
        fits = buddy_list(root, &task.result, arena, budget)
    else:
        fits = best_list(root, &task.result, arena, task.effort, task.seed, budget)
    if budget.interrupted:
        return INTERRUPTED
    if not fits:
        return ERROR_SHORT_STORAGE

    # 5. Verify a copy of the list against the ranges.
    cdef Verifier verifier = Verifier(NULL, task.result.count, NULL, budget, 0)
    arena_take_list(&arena, verifier.count)   # the list itself
    verifier.rules = arena_take_list(&arena, verifier.count + 1).items
    if arena.exhausted:
        return ERROR_SHORT_STORAGE
    memcpy(verifier.rules, task.result.items, verifier.count * sizeof(PackedRule))
    if not list_is_correct(&verifier, root):
        return ERROR_DAMAGED_STORAGE
    return INTERRUPTED if budget.interrupted else STATUS_OK


cdef inline bint value_fits(int64_t value, int bits) noexcept nogil:
    # A long had 32 bits in 1996, so half of all 32-bit addresses were negative.
    return (-0x80000000LL if bits == MAX_BITS else 0) <= value <= <int64_t>low_bits(bits)


cdef inline int read_settings(Task *task, const void *privStorage) noexcept nogil:
    """Storage that was never configured means the default effort. Returns a Status."""
    cdef Settings settings
    memcpy(&settings, privStorage, sizeof(Settings))
    cdef int status = settings_status(&settings)
    if status == ERROR_OTHER_GAME:
        task.effort, task.seed = Effort(0, 0), 0
        return STATUS_OK
    task.effort, task.seed = Effort(settings.nodes, settings.microseconds), settings.seed
    return status


cdef inline void open_storage(
    Task *task, int bits, void *privStorage, size_t storageSize, Budget *budget
) noexcept nogil:
    """Nothing is cleared, and nothing is kept for the next call."""
    cdef PrivStorage *storage = <PrivStorage *>(
        workspace_borrow(privStorage, storageSize).start - FRAME_BYTES
    )
    cdef Workspace room = storage_tail(storage, storageSize, storage.arena)
    task.bits, task.arena, task.budget = bits, Arena(room.start, room.size, False), budget
    lift_deadline(budget)


cdef inline int read_values(Task *task, const long *values, size_t count) noexcept nogil:
    """Copy the values into the arena as ranges. Returns a Status."""
    cdef size_t index, used = 0, room = arena_room(&task.arena, sizeof(Range))
    cdef Range single
    task.ranges = <Range *>arena_rest(&task.arena)
    for index in range(count):
        if used == room:
            # Values that came out of order may yet make few ranges.
            used = ranges_merge(task.ranges, used, task.budget)
            if task.budget.interrupted:
                return INTERRUPTED
            if used > room - room // 8:
                return ERROR_SHORT_STORAGE
        single = range_of(<uint32_t>values[index], <uint32_t>values[index])
        if not (used and range_absorb(&task.ranges[used - 1], single)):
            task.ranges[used] = single
            used += 1
    task.range_count = ranges_merge(task.ranges, used, task.budget)
    arena_take(&task.arena, task.range_count, sizeof(Range))
    return STATUS_OK

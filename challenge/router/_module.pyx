"""Router Rules: the entry of _entry.pxd and the verifier, as Python calls them."""

from cpython.array cimport array, extend_buffer
from cpython.exc cimport PyErr_CheckSignals
from cpython.long cimport PyLong_AsUnsignedLongLongMask
from cpython.number cimport PyNumber_Index
from cpython.pycapsule cimport PyCapsule_New
from libc.stdint cimport uint32_t, uint64_t
from libc.stdlib cimport qsort
from libc.string cimport memcpy

from challenge._core.binding.calls cimport Lease, Watcher, clamped, effort_from, seed_from
from challenge._core.storage.frame cimport MEGABYTE
from challenge._core.storage.status cimport ERROR_NEWER_FORMAT, ERROR_SHORT_STORAGE, STATUS_OK
from challenge.router._entry cimport (
    RouterRules as c_RouterRules, Task, find_rules, make_list, open_storage, value_fits,
)
from challenge.router._rules.cubes cimport DENY, MAX_LIST_RULES, DecisionList, PackedRule
from challenge.router._rules.notation cimport scan_block
from challenge.router._rules.ranges cimport Range, TrieNode, count_blocks, ranges_merge, trie_root
from challenge.router._rules.verify cimport Verifier, list_is_correct
from challenge.router._rules.wide cimport (
    Address, Prefix, PrefixCheck, WideNode, WideRange, compare_firsts, find_wrong_address,
    ranges_to_edges, wide_node,
)
from challenge.router._search.arena cimport arena_take
from challenge.router._search.buddy cimport group_of
from challenge.router._search.prefixes cimport PrefixList, prefixes_write
from challenge.router._search.schedule cimport lift_deadline

from itertools import islice

from challenge._core.types import StorageError
from challenge.router._api.values import Rule, check_bits, does_not_fit

# How challenge.prototypes finds the C function of the build in use.
PROTOTYPE = PyCapsule_New(<void *>c_RouterRules, "RouterRules", NULL)
MAX_RULES = MAX_LIST_RULES


cdef list rules_of(int status, const DecisionList *rules, size_t storage_size):
    if status == ERROR_SHORT_STORAGE:
        raise StorageError(f"a storage of {storage_size} bytes is too small for these values")
    if status == ERROR_NEWER_FORMAT:
        raise StorageError("privStorage was configured by a newer release, or is damaged")
    if status != STATUS_OK:
        raise StorageError("privStorage is damaged: its settings or its workspace were changed")
    return [
        Rule(rule.cube.mask, rule.cube.value, rule.allow != 0) for rule in rules.items[:rules.count]
    ]


cdef array longs_from(object values, object count, int bits):
    longs = array("l")
    if clamped(count) < 0:
        raise ValueError(f"numAllowedValues must be at least 0, not {count}")
    for value in islice(values, clamped(count)):
        PyErr_CheckSignals()
        if not value_fits(clamped(value), bits):
            raise does_not_fit(PyNumber_Index(value), bits)
        longs.append(clamped(value))
    if len(longs) < count:
        raise ValueError(f"numAllowedValues is {count}, but allowedValues has {len(longs)}")
    return longs


def RouterRules(allowedValues, numAllowedValues, numBits, maxRules, privStorage, storageSize):
    """The best method, as a 1996 entry. It returns the list that C leaves in `rulesArray`.

    Args:
        allowedValues: the values to allow, in any order. All others are denied.
        numAllowedValues: how many of them to read.
        numBits: the width of a value, from 1 to 32.
        maxRules: the most rules that the list may have, with its catch-all.
        privStorage: a writable buffer. `configure` sets the effort and the seed in it.
        storageSize: how many of its bytes to use, at least 1 MB.

    Raises:
        ValueError: a value or a count is out of range, or the list is longer than `maxRules`.
        StorageError: the storage is too small for these values, is damaged, or is in use.

    >>> from challenge import MEGABYTE, RouterRules
    >>> RouterRules([0x01, 0x03, 0x41, 0x43], 4, 8, 100, bytearray(MEGABYTE), MEGABYTE)
    [Rule(mask=189, value=1, allow=True), Rule(mask=0, value=0, allow=False)]
    """
    cdef int bits = check_bits(numBits, "numBits"), status = STATUS_OK
    cdef long most = clamped(maxRules), size = clamped(storageSize)
    cdef array values = longs_from(allowedValues, numAllowedValues, bits)
    cdef long count = len(values)
    cdef Task task
    cdef Watcher watcher = Watcher()
    cdef Lease lease = Lease(privStorage)
    with lease:
        if not MEGABYTE <= size <= <long>lease.size:
            raise StorageError(f"storageSize must be from {MEGABYTE} to the {lease.size} bytes "
                               f"that privStorage has, not {storageSize}")
        with watcher, nogil:
            status = find_rules(&task, values.data.as_longs, count, bits, lease.start, size,
                                &watcher.budget)
        rules = rules_of(status, &task.result, size)
    if len(rules) > most:
        raise ValueError(f"maxRules is {maxRules}, but the list has {len(rules)} rules")
    return rules


cdef Range *ranges_in(array ranges) except? NULL:
    if ranges.typecode != "Q":
        raise TypeError("ranges must be an array of 64-bit words")
    return <Range *>ranges.data.as_voidptr


cdef Watcher step_watcher():
    cdef Watcher watcher = Watcher()
    lift_deadline(&watcher.budget)
    return watcher


def merge_ranges(array ranges not None):
    """Sort and join them in place. Returns how many are left, and the blocks that they make."""
    cdef Range *start = ranges_in(ranges)
    cdef size_t count = len(ranges), blocks = 0
    cdef Watcher watcher = step_watcher()
    with watcher, nogil:
        count = ranges_merge(start, count, &watcher.budget)
        blocks = count_blocks(start, count)
    return count, blocks


def minimize(array ranges not None, bits, bint only_buddies, seconds, nodes, seed, storage):
    cdef Task task
    cdef int width = check_bits(bits), status = ERROR_SHORT_STORAGE
    task.range_count = len(ranges)
    task.effort, task.seed = effort_from(seconds, nodes), seed_from(seed)
    cdef Watcher watcher = Watcher()
    cdef Lease lease = Lease(storage)
    with lease:
        open_storage(&task, width, lease.start, lease.size, &watcher.budget)
        task.ranges = <Range *>arena_take(&task.arena, task.range_count, sizeof(Range))
        if not task.arena.exhausted:
            if task.range_count:
                memcpy(task.ranges, ranges_in(ranges), task.range_count * sizeof(Range))
            with watcher, nogil:
                status = make_list(&task, only_buddies)
        return rules_of(status, &task.result, lease.size)


def check(rules, array ranges not None, bits, bint counting):
    """(a counter-example or None, what each rule admits), for merged ranges and live rules."""
    cdef TrieNode root = trie_root(ranges_in(ranges), len(ranges), check_bits(bits))
    cdef Watcher watcher = step_watcher()
    cdef bint correct = False
    cdef array words = array("I")
    for mask, value, allow in rules:
        words.extend((mask, value, allow, 0))
    words.extend((0, 0, 0, 0))   # room for the verifier's own catch-all
    cdef Verifier verifier = Verifier(
        <PackedRule *>words.data.as_voidptr, len(words) // 4 - 1, NULL, &watcher.budget, 0
    )
    cdef array admitted = array("Q", [0]) * (verifier.count + 1)
    if counting:
        verifier.admitted = <uint64_t *>admitted.data.as_voidptr
    with watcher, nogil:
        correct = list_is_correct(&verifier, root)
    return None if correct else verifier.counterexample, admitted[:verifier.count].tolist()


cdef Address address_from(object number) except *:
    return Address(number >> 64, PyLong_AsUnsignedLongLongMask(number))


cdef object number_from(Address address):
    return <object>address.high << 64 | <object>address.low if address.high else address.low


cdef class WideSet:
    """A set of up to 128 bits, from (first, last) for each of its ranges, which must fit."""

    cdef array edges
    cdef WideNode root

    def __cinit__(self, spans, int bits):
        cdef WideRange span
        if not 1 <= bits <= 128:
            raise ValueError(f"bits must be from 1 to 128, not {bits}")
        self.edges = array("Q")
        for first, last in spans:
            span.first, span.last = address_from(first), address_from(last)
            extend_buffer(self.edges, <char *>&span, sizeof(WideRange) // sizeof(uint64_t))
        cdef WideRange *ranges = <WideRange *>self.edges.data.as_voidptr
        cdef size_t count = len(self.edges) * sizeof(uint64_t) // sizeof(WideRange)
        if count:
            qsort(ranges, count, sizeof(WideRange), compare_firsts)
        count = ranges_to_edges(ranges, count, address_from((<object>1 << bits) - 1))
        self.root = wide_node(<Address *>ranges, count, Address(0, 0), bits, DENY)

    def shortest(self):
        """The shortest list of prefixes, checked, and what each rule admits, modulo 2**64."""
        cdef Watcher watcher = step_watcher()
        cdef PrefixList rules = PrefixList(NULL, self.root.count // 2 + 2, 0, 0, &watcher.budget)
        cdef array room
        cdef Prefix *rule
        cdef size_t index
        while rules.count > rules.capacity:   # a second time if that first guess was too low
            room = array("B", [0]) * (rules.count * sizeof(Prefix))
            rules.items, rules.capacity = <Prefix *>room.data.as_voidptr, rules.count
            with watcher, nogil:
                prefixes_write(&self.root, &rules)
        whole = <object>1 << self.root.width
        masks = [whole - (<object>1 << width) for width in range(self.root.width + 1)]
        found, new = [], tuple.__new__   # which is several times faster than calling Rule
        for index in range(rules.count):
            rule = &rules.items[index]
            found.append(new(Rule, (masks[rule.width], number_from(rule.first), rule.allow != 0)))
        counterexample, admitted = self.check_in_place(rules.items, rules.count)
        if counterexample is not None:
            raise RuntimeError(f"the list of prefixes is wrong for the address {counterexample}")
        return found, admitted

    def counterexample(self, prefixes):
        """An address that the list of (first address, free bits, allow) gets wrong, or None."""
        cdef tuple given = tuple(prefixes)
        cdef array room = array("B", [0]) * ((len(given) + 1) * sizeof(Prefix))
        cdef Prefix *rules = <Prefix *>room.data.as_voidptr
        cdef size_t rank
        for rank in range(<size_t>len(given)):
            first, rules[rank].width, rules[rank].allow = given[rank]
            rules[rank].first, rules[rank].rank = address_from(first), rank
            rules[rank].width = min(rules[rank].width, <uint32_t>self.root.width)
        return self.check_in_place(rules, len(given))[0]

    cdef tuple check_in_place(self, Prefix *rules, size_t count):
        cdef Watcher watcher = step_watcher()
        cdef array admitted = array("Q", [0]) * count
        cdef PrefixCheck state
        cdef bint wrong = True
        state.admitted, state.budget = <uint64_t *>admitted.data.as_voidptr, &watcher.budget
        with watcher, nogil:
            wrong = find_wrong_address(&state, &self.root, rules, count, NULL)
        return number_from(state.counterexample) if wrong else None, admitted


def take_plain(str line not None, list listed4 not None, list listed6 not None):
    """If the line is just a correct address or CIDR block, append that to its family's list."""
    cdef Prefix block
    cdef int bits = 0
    if line.isascii():
        text = line.encode("ascii")
        bits = scan_block(text, len(text), &block)
    if bits:
        first = number_from(block.first)
        item = range(first, first + (<object>1 << block.width)) if block.width else first
        (listed6 if bits == 128 else listed4).append(item)
    return bits != 0


def buddy_group(uint32_t value, int chunk):
    if chunk not in (1, 2, 4, 8):
        raise ValueError(f"chunk must be 1, 2, 4 or 8, not {chunk}")
    return group_of(value, chunk)

# Addresses of up to 128 bits, for IPv6: an implicit binary trie over a set's edges, and the exact
# check of an ordered list of prefixes against it.
#
# An edge is an address whose action differs from that of the one before it. Below 0 all is denied.
# The check takes the rules in any order and assumes nothing about how they were made.

from libc.stdint cimport uint32_t, uint64_t

from challenge._core.bits cimport bit
from challenge._core.search.budget cimport Budget, budget_spend
from challenge.router._rules.cubes cimport ALLOW, DENY


cdef struct Address:
    uint64_t high, low


cdef struct WideRange:
    Address first, last


cdef struct Prefix:
    Address first
    uint32_t width   # its free bits
    uint32_t allow
    uint64_t rank    # its place in the list


cdef struct WideNode:
    const Address *edges   # those above its first address, in order
    size_t count
    Address first
    int width
    int action             # at its first address


cdef struct PrefixCheck:
    uint64_t *admitted     # for each rank, modulo 2**64
    Budget *budget
    Address counterexample


cdef inline bint address_has(Address address, int index) noexcept nogil:
    return (address.high if index >= 64 else address.low) >> (index & 63) & 1


cdef inline Address address_flip(Address address, int index) noexcept nogil:
    if index >= 64:
        return Address(address.high ^ bit(index - 64), address.low)
    return Address(address.high, address.low ^ bit(index))


cdef inline Address address_truncated(Address address, int width) noexcept nogil:
    """With its lowest 0 to 128 bits cleared."""
    if width < 64:
        return Address(address.high, address.low >> width << width)
    return Address(address.high >> (width - 64) << (width - 64) if width < 128 else 0, 0)


cdef inline bint address_below(Address a, Address b) noexcept nogil:
    return a.high < b.high or a.high == b.high and a.low < b.low


cdef inline Address address_next(Address address) noexcept nogil:
    return Address(address.high + (address.low + 1 == 0), address.low + 1)


cdef inline int compare_firsts(const void *a, const void *b) noexcept nogil:
    cdef Address one = (<const WideRange *>a).first, other = (<const WideRange *>b).first
    return <int>address_below(other, one) - <int>address_below(one, other)


cdef inline size_t ranges_to_edges(WideRange *ranges, size_t count, Address top) noexcept nogil:
    """Turn ranges that are sorted by their first addresses into edges, in place. Returns how many.

    `top` is the highest address there is, after which no edge comes.
    """
    cdef size_t index, kept = 0
    cdef WideRange *run = NULL
    for index in range(count):
        if not kept or (address_below(run.last, ranges[index].first)
                        and address_below(address_next(run.last), ranges[index].first)):
            run = &ranges[kept]
            run[0] = ranges[index]
            kept += 1
        elif address_below(run.last, ranges[index].last):
            run.last = ranges[index].last
    cdef bint reaches_top = kept and not address_below(run.last, top)
    for index in range(kept):
        ranges[index].last = address_next(ranges[index].last)
    return 2 * kept - reaches_top


cdef inline WideNode wide_node(
    const Address *edges, size_t count, Address first, int width, int action_before
) noexcept nogil:
    """From the edges at or above its first address."""
    cdef WideNode node
    cdef bint flips = count and edges[0].high == first.high and edges[0].low == first.low
    node.edges, node.count = edges + flips, count - flips
    node.first, node.width, node.action = first, width, action_before ^ flips
    return node


cdef inline void wide_split(const WideNode *node, WideNode *halves) noexcept nogil:
    cdef int width = node.width - 1
    cdef size_t below = 0, above = node.count, probe
    while below < above:
        probe = (below + above) // 2
        if address_has(node.edges[probe], width):
            above = probe
        else:
            below = probe + 1
    halves[0] = wide_node(node.edges, below, node.first, width, node.action)
    halves[1] = wide_node(node.edges + below, node.count - below, address_flip(node.first, width),
                          width, node.action ^ <int>(below & 1))


cdef inline bint find_wrong_address(
    PrefixCheck *check, const WideNode *node, Prefix *rules, size_t count, const Prefix *decider
) noexcept nogil:
    """Shuffles the rules, which lie within the node. `decider` is the first of those around it."""
    cdef WideNode halves[2]
    cdef size_t index = 0, lower = 0
    if budget_spend(check.budget, 1 + count):
        return False

    # 1. Rules for the whole node go to the back, and those in its lower half to the front.
    while index < count:
        if <int>rules[index].width >= node.width:
            count -= 1
            rules[index], rules[count] = rules[count], rules[index]
            if decider == NULL or rules[count].rank < decider.rank:
                decider = &rules[count]
            continue
        if not address_has(rules[index].first, node.width - 1):
            rules[index], rules[lower] = rules[lower], rules[index]
            lower += 1
        index += 1
    if count:
        wide_split(node, halves)
        return (find_wrong_address(check, &halves[0], rules, lower, decider)
                or find_wrong_address(check, &halves[1], rules + lower, count - lower, decider))

    # 2. One rule decides all of the node, or none does.
    if decider == NULL or (ALLOW if decider.allow else DENY) != node.action:
        check.counterexample = node.first
        return True
    if node.count:
        check.counterexample = node.edges[0]
        return True
    if decider.allow and node.width < 64:
        check.admitted[decider.rank] += bit(node.width)
    return False

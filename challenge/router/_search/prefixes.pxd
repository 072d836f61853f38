# The shortest ordered list of prefixes, for up to 128 bits: ORTC (Draves, King, Venkatachary and
# Zill, "Constructing Optimal IP Routing Tables", 1999) in the one pass that ortc.pxd explains.
#
# ORTC gives the shortest table in which the longest match decides. No ordered list is shorter:
# less the rules that a wider one before them hides, such a list is such a table.

from libc.stdint cimport uint64_t

from challenge._core.bits cimport bits_last
from challenge._core.search.budget cimport Budget, budget_spend
from challenge.router._rules.cubes cimport ALLOW, DENY
from challenge.router._rules.wide cimport (
    Address, Prefix, WideNode, address_flip, address_truncated, wide_split,
)
from challenge.router._search.ortc cimport EITHER


cdef struct PrefixList:
    Prefix *items
    size_t count     # rules beyond the capacity are only counted
    size_t capacity
    size_t open      # the latest rule whose action is open, plus 1; its rank links to the next
    Budget *budget


cdef inline void prefixes_append(PrefixList *rules, const WideNode *node) noexcept nogil:
    """An open rule, which allows the node until it is settled."""
    cdef Prefix *rule
    rules.count += 1
    if rules.count <= rules.capacity:
        rule = &rules.items[rules.count - 1]
        rule.first, rule.width, rule.allow, rule.rank = node.first, node.width, ALLOW, rules.open
        rules.open = rules.count


cdef inline void prefixes_settle(PrefixList *rules, size_t start, int inherited) noexcept nogil:
    """Finish the open rules from `start` on. Where ALLOW is inherited, they deny the other half."""
    cdef Prefix *rule
    while rules.open > start:
        rule = &rules.items[rules.open - 1]
        rules.open, rule.rank = rule.rank, rules.open - 1
        if inherited == ALLOW:
            rule.first, rule.allow = address_flip(rule.first, rule.width), DENY


cdef inline void skip_empty_levels(WideNode *node) noexcept nogil:
    """Path compression: go down to two levels above the smallest prefix that holds all the edges.

    With one action on both sides of them, that action is preferred from there up, at no cost.
    """
    cdef Address first = node.edges[0], last = node.edges[node.count - 1]
    if node.count & 1:
        return
    # An edge parts its address from the one before.
    cdef uint64_t high = (first.high - (first.low == 0)) ^ last.high
    cdef int width = 3 + (64 + bits_last(high) if high else bits_last((first.low - 1) ^ last.low))
    if width < node.width:
        node.first, node.width = address_truncated(last, width), width


cdef inline int prefixes_visit(WideNode node, PrefixList *rules) noexcept nogil:
    """Write the rules inside the node, the narrowest first. Returns what it prefers to inherit."""
    cdef WideNode halves[2]
    cdef size_t start = rules.count
    if not node.count or not node.width or budget_spend(rules.budget, 8):
        return node.action
    skip_empty_levels(&node)
    wide_split(&node, halves)
    cdef int low = prefixes_visit(halves[0], rules)
    cdef int high = prefixes_visit(halves[1], rules)
    if low == high:
        return low
    if low == EITHER or high == EITHER:
        prefixes_settle(rules, start, min(low, high))
        return min(low, high)
    prefixes_append(rules, &halves[high])
    return EITHER


cdef inline void prefixes_write(const WideNode *root, PrefixList *rules) noexcept nogil:
    """The whole list, with its catch-all."""
    rules.count = rules.open = 0
    cdef bint inherited = prefixes_visit(root[0], rules) == ALLOW
    prefixes_settle(rules, 0, inherited)
    prefixes_append(rules, root)
    prefixes_settle(rules, 0, DENY)
    if rules.count <= rules.capacity:
        rules.items[rules.count - 1].allow = inherited

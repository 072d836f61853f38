# ORTC (Draves, King, Venkatachary and Zill, "Constructing Optimal IP Routing Tables", 1999): the
# shortest list whose rules are all prefixes. The annealer starts from it.
#
# With two actions its three passes fold into one. A node prefers to inherit DENY or ALLOW, or does
# not mind. Halves that prefer opposite actions cost one rule. It is written at once for the half
# to be allowed, and turned round if ALLOW turns out to be inherited.
#
# On a folded trie the rules leave the folded bits free, so they are fewer, and not all prefixes.

from libc.stdint cimport uint32_t

from challenge._core.search.budget cimport Budget, budget_spend
from challenge.router._rules.cubes cimport (
    ALLOW, DENY, DecisionList, PackedRule, catch_all, list_append, rule_tagged,
)
from challenge.router._rules.ranges cimport (
    MIXED, TrieNode, node_action, node_cube, node_fold, node_split,
)


cdef enum:
    EITHER = 2   # beside DENY and ALLOW


cdef inline void resolve_actions(DecisionList *rules, size_t start, int inherited) noexcept nogil:
    """Finish the open rules from `start` on. The tag of one is the bit that parts the halves."""
    cdef PackedRule *rule
    cdef size_t index
    for index in range(start, min(rules.count, rules.capacity)):
        rule = &rules.items[index]
        if rule.tag and inherited == ALLOW:
            rule.cube.value ^= rule.tag
            rule.allow = DENY
        rule.tag = 0


cdef inline int ortc_visit(TrieNode node, DecisionList *rules, Budget *budget) noexcept nogil:
    """Write the rules inside the node, the narrowest first. Returns what it prefers to inherit."""
    cdef TrieNode halves[2]
    cdef size_t start = rules.count
    cdef int low = node_action(node), high
    cdef uint32_t parting
    if low != MIXED or budget_spend(budget, 1):
        return low
    node_split(node, halves)
    if node_fold(halves):
        return ortc_visit(halves[0], rules, budget)
    low = ortc_visit(halves[0], rules, budget)
    high = ortc_visit(halves[1], rules, budget)
    if low == high:
        return low
    if low == EITHER or high == EITHER:
        resolve_actions(rules, start, min(low, high))
        return min(low, high)
    parting = halves[0].first ^ halves[1].first
    list_append(rules, rule_tagged(node_cube(halves[high]), ALLOW, parting))
    return EITHER


cdef inline void ortc_list(TrieNode node, DecisionList *rules, Budget *budget) noexcept nogil:
    """Append a whole list for the node, with a catch-all."""
    cdef size_t start = rules.count
    cdef bint inherited = ortc_visit(node, rules, budget) == ALLOW
    resolve_actions(rules, start, inherited)
    list_append(rules, catch_all(inherited))


cdef inline size_t ortc_length(TrieNode node, Budget *budget) noexcept nogil:
    cdef DecisionList none = DecisionList(NULL, 0, 0)
    ortc_list(node, &none, budget)
    return none.count

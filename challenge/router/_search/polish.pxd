# Espresso's EXPAND and IRREDUNDANT once more, by tautology checking on the list itself.
#
# The truth table cannot see that two rules share a minterm between them, and a folded table has
# large minterms. This pass is exact, but takes cubic time, so it is only for short lists.

from libc.stdint cimport uint32_t
from libc.string cimport memmove

from challenge._core.search.budget cimport Budget
from challenge.router._rules.cubes cimport (
    Cube, DecisionList, PackedRule, cube_intersection, cubes_intersect, rule_tagged,
)
from challenge.router._rules.verify cimport Verifier, find_uncovered


cdef enum:
    MAX_POLISHED_RULES = 256


cdef inline bint is_harmless(
    const DecisionList *rules, size_t place, Cube cube, Verifier *others
) noexcept nogil:
    """Whether the rules below this place agree with its action, wherever the cube reaches them."""
    cdef PackedRule below
    cdef size_t index
    for index in range(place + 1, rules.count):
        below = rules.items[index]
        if (below.allow != rules.items[place].allow and cubes_intersect(cube, below.cube)
                and find_uncovered(others, others.count, cube_intersection(cube, below.cube),
                                   <uint32_t>index)):
            return False
    return not others.budget.stopped


cdef inline bint polish_rule(DecisionList *rules, size_t place, Verifier *others) noexcept nogil:
    """Drop the rule, or else what literals it can do without. True if the list has changed."""
    cdef PackedRule *rule = &rules.items[place]
    cdef uint32_t before = rule.cube.mask, rest = before, literal
    cdef size_t index
    others.count = rules.count - 1
    for index in range(rules.count):
        if index != place:
            others.rules[index - (index > place)] = rule_tagged(
                rules.items[index].cube, rules.items[index].allow, <uint32_t>index
            )
    if is_harmless(rules, place, rule.cube, others):
        rules.count -= 1
        memmove(rule, rule + 1, (rules.count - place) * sizeof(PackedRule))
        return True
    while rest:
        literal = rest & -rest
        rest ^= literal
        if is_harmless(rules, place, Cube(rule.cube.mask, rule.cube.value ^ literal), others):
            rule.cube = Cube(rule.cube.mask ^ literal, rule.cube.value & ~literal)
    return rule.cube.mask != before


cdef inline void polish(DecisionList *rules, PackedRule *spare, Budget *budget) noexcept nogil:
    """For a list with a catch-all. It decides every address as before."""
    cdef Verifier others = Verifier(spare, 0, NULL, budget, 0)
    cdef bint changed = rules.count <= MAX_POLISHED_RULES
    cdef size_t place
    while changed and not budget.stopped:
        changed = False
        for place in reversed(range(rules.count - 1)):
            changed |= polish_rule(rules, place, &others)

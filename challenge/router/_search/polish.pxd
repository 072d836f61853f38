# Espresso's EXPAND and IRREDUNDANT once more, by tautology checking on the list itself.
#
# The truth table cannot see that two rules share a minterm between them, and a folded table has
# large minterms. This pass is exact, but takes cubic time, so it is only for short lists.
#
# It has one move of its own, for a rule that the annealer has left in pieces around an exception:
# expand a piece over the exception, and put a guard above it that restores the exception.

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy, memmove

from challenge._core.search.budget cimport Budget
from challenge.router._rules.cubes cimport (
    Cube, DecisionList, PackedRule, cube_half, cube_intersection, cubes_intersect, rule_of,
    rule_tagged,
)
from challenge.router._rules.verify cimport Verifier, find_uncovered


cdef enum:
    MAX_POLISHED_RULES = 256
    GUARD_STEPS = 30000000   # for all tries of try_guard in one window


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


cdef inline void gather_others(
    const DecisionList *rules, size_t place, Verifier *others
) noexcept nogil:
    cdef size_t index
    others.count = rules.count - 1
    for index in range(rules.count):
        if index != place:
            others.rules[index - (index > place)] = rule_tagged(
                rules.items[index].cube, rules.items[index].allow, <uint32_t>index
            )


cdef inline bint polish_rule(DecisionList *rules, size_t place, Verifier *others) noexcept nogil:
    """Drop the rule, or else what literals it can do without. True if the list has changed."""
    cdef PackedRule *rule = &rules.items[place]
    cdef uint32_t before = rule.cube.mask, rest = before, literal
    gather_others(rules, place, others)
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


cdef inline void polish_all(DecisionList *rules, Verifier *others) noexcept nogil:
    cdef bint changed = True
    cdef size_t place
    while changed and not others.budget.stopped:
        changed = False
        for place in reversed(range(rules.count - 1)):
            changed |= polish_rule(rules, place, others)


cdef inline bint try_guard(
    DecisionList *rules, size_t place, uint32_t literal, uint32_t literals, Verifier *others
) noexcept nogil:
    """Drop a literal and insert a guard, for which there must be room. False spoils the list."""
    cdef PackedRule *rule = &rules.items[place]
    cdef Cube guard = Cube(rule.cube.mask, rule.cube.value ^ literal)
    cdef uint32_t rest = literals & ~guard.mask, free

    # 1. The guard is the supercube of what the rule's mirror image would get wrong.
    gather_others(rules, place, others)
    while rest:
        free = rest & -rest
        rest ^= free
        if is_harmless(rules, place, cube_half(guard, free, 0), others):
            guard = cube_half(guard, free, free)
        elif is_harmless(rules, place, cube_half(guard, free, free), others):
            guard = cube_half(guard, free, 0)

    # 2. It must get nothing wrong itself.
    cdef PackedRule expanded = rule[0]
    expanded.cube = Cube(rule.cube.mask ^ literal, rule.cube.value & ~literal)
    rule[0] = rule_of(guard, rule.allow ^ 1)
    if not is_harmless(rules, place, guard, others):
        return False
    memmove(rule + 1, rule, (rules.count - place) * sizeof(PackedRule))
    rule[1] = expanded
    rules.count += 1
    return True


cdef inline bint shorten_by_a_guard(
    DecisionList *rules, DecisionList trial, uint32_t literals, Verifier *others, uint64_t end
) noexcept nogil:
    """Try each literal of each rule, until the budget has counted `end` steps."""
    cdef uint32_t rest, literal
    cdef size_t place
    for place in reversed(range(rules.count - 1)):
        rest = rules.items[place].cube.mask
        while rest and others.budget.progress.nodes < end and not others.budget.stopped:
            literal = rest & -rest
            rest ^= literal
            trial.count = rules.count
            memcpy(trial.items, rules.items, rules.count * sizeof(PackedRule))
            if try_guard(&trial, place, literal, literals, others):
                polish_all(&trial, others)
                if trial.count < rules.count:
                    rules.count = trial.count
                    memcpy(rules.items, trial.items, trial.count * sizeof(PackedRule))
                    return True
    return False


cdef inline void polish(
    DecisionList *rules, uint32_t literals, DecisionList trial, PackedRule *spare, Budget *budget
) noexcept nogil:
    """For a list with a catch-all. `trial` and `spare` have room for it and one more rule."""
    cdef Verifier others = Verifier(spare, 0, NULL, budget, 0)
    if rules.count > MAX_POLISHED_RULES:
        return
    polish_all(rules, &others)
    cdef uint64_t end = budget.progress.nodes + GUARD_STEPS
    while shorten_by_a_guard(rules, trial, literals, &others, end):
        pass

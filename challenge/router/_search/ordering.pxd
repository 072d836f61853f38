# Rule ordering: those that admit most addresses go first, as far as the list's meaning allows.
# That shortens the column's mean number of rules scanned, as Alan Hart's entry did.
#
# The best such order is as hard to find as a schedule of jobs under precedence constraints. Here a
# window is sorted by priority, and then mended by exchanging neighbours. Windows share no address,
# so their lists are independent chains, which the ratio rule for chains interleaves optimally. It
# extends Smith's rule ("Various Optimizers for Single-Stage Production", 1956).

from libc.stdint cimport int64_t, uint32_t, uint64_t

from challenge._core.bits cimport bits_count
from challenge._core.search.budget cimport Budget, budget_spend, budget_start
from challenge.router._rules.cubes cimport ALLOW, DENY, PackedRule, cubes_intersect, low_bits
from challenge.router._rules.sort cimport pair_index, pair_number, pair_of, sort_by_priority
from challenge.router._search.truth_table cimport (
    Cursor, Tile, TruthTable, cursor_next, cursor_start, table_apply, table_rewind, tile_covered,
    tile_touched, tiles_select,
)


cdef enum:
    PRIORITY_SCALE = 128     # a priority is the addresses admitted by this many rules
    MAX_EXCHANGES = 400000   # tried in one window


cdef inline int64_t would_admit(TruthTable *table, PackedRule rule) noexcept nogil:
    """The addresses that a rule admits here, or -1 if it cannot stand here. Selects its tiles."""
    cdef Tile *tile = NULL
    cdef uint64_t touched, admitted = 0
    tiles_select(table, rule.cube)
    cdef Cursor cursor = cursor_start(table)
    while rule.allow and cursor_next(&cursor, table, &tile):
        touched = tile_touched(table, tile, rule.cube)
        if touched & tile.undecided[<int>DENY]:
            return -1
        admitted += (<uint64_t>bits_count(tile_covered(tile, rule.cube, touched)
                                          & tile.undecided[<int>ALLOW])
                     << bits_count(tile.finer | low_bits(tile.shift & 31)))
    return <int64_t>admitted


cdef inline void tag_admitted(
    TruthTable *table, PackedRule *rules, size_t count, Budget *budget
) noexcept nogil:
    """Tag each rule with the addresses that it admits, or with 0 once time is up.

    A mixed window has fewer than 2**32.
    """
    cdef size_t index
    table_rewind(table)
    for index in range(count):
        rules[index].tag = 0
        if not budget_spend(budget, table.work):
            table.work = 0
            rules[index].tag = <uint32_t>would_admit(table, rules[index])
            table_apply(table, rules[index])


cdef inline bint conflict(PackedRule a, PackedRule b) noexcept nogil:
    return (a.allow != b.allow) & cubes_intersect(a.cube, b.cube)


cdef inline void assign_priorities(
    const PackedRule *rules, size_t count, uint64_t *priorities, Budget *budget
) noexcept nogil:
    """What a rule admits, spread over it and the rules that must come before it.

    Those get at least its priority, so sorting by priority keeps the list's meaning.
    """
    cdef size_t index, other
    cdef uint64_t waits_for
    for index in range(count):
        priorities[index] = 0
    for index in reversed(range(count)):
        waits_for = 0
        for other in range(index):
            waits_for += conflict(rules[other], rules[index])
        priorities[index] = max(priorities[index],
                                <uint64_t>rules[index].tag * PRIORITY_SCALE // (1 + waits_for))
        for other in range(index if waits_for else 0):
            if conflict(rules[other], rules[index]):
                priorities[other] = max(priorities[other], priorities[index])
        if budget_spend(budget, index):
            return


cdef inline bint exchange_neighbours(
    TruthTable *table, PackedRule *rules, size_t count, Budget *budget
) noexcept nogil:
    """One pass of a bubble sort that makes only exchanges which keep the list correct."""
    cdef bint exchanged = False
    cdef int64_t admitted
    cdef size_t index
    table_rewind(table)
    for index in range(1, count):
        if budget_spend(budget, table.work):
            return False
        table.work = 0
        admitted = would_admit(table, rules[index]) if rules[index].allow else 0
        if admitted > would_admit(table, rules[index - 1]):
            rules[index - 1], rules[index] = rules[index], rules[index - 1]
            tiles_select(table, rules[index - 1].cube)
            exchanged = True
        table_apply(table, rules[index - 1])
    return exchanged


cdef inline void order_window(
    TruthTable *table, PackedRule *rules, size_t count, uint64_t *priorities, PackedRule *spare,
    Budget *budget,
) noexcept nogil:
    """Order all but the catch-all, and leave each rule tagged with the addresses that it admits."""
    cdef Budget unlimited   # half a sort would change the list's meaning
    budget_start(&unlimited, NULL)
    tag_admitted(table, rules, count, budget)
    assign_priorities(rules, count - 1, priorities, budget)
    if budget.stopped:
        return
    sort_by_priority(rules, count - 1, priorities, spare, &unlimited)
    for _ in range(1 + MAX_EXCHANGES // count):
        if not exchange_neighbours(table, rules, count - 1, budget):
            break
    if not budget.stopped:
        tag_admitted(table, rules, count, budget)


cdef inline void chain_priorities(
    const PackedRule *rules, size_t count, uint64_t *priorities
) noexcept nogil:
    """The priorities of rules that must stay in order, each tagged with what it admits.

    A stretch that admits more for each rule than the one before it is pooled with that, until
    the priorities only fall. Merging chains by them gives the lowest mean scan.
    """
    cdef size_t index, start, earlier, end = count
    cdef uint64_t total, priority
    # The last rule of each stretch holds its total and its start.
    for index in range(count):
        total, start = rules[index].tag, index
        while start:
            earlier = pair_index(priorities[start - 1], start - 1)
            if (pair_number(priorities[start - 1]) * (index + 1 - start)
                    >= total * (start - earlier)):
                break
            total += pair_number(priorities[start - 1])
            start = earlier
        priorities[index] = pair_of(total, start)
    while end:
        start = pair_index(priorities[end - 1], end - 1)
        priority = pair_number(priorities[end - 1]) * PRIORITY_SCALE // (end - start)
        for index in range(start, end):
            priorities[index] = priority
        end = start

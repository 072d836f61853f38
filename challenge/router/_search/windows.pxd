# The best method, by divide and conquer: cut the addresses into windows, and minimise each.
#
# A window is a prefix whose tiles are few enough to anneal quickly. Small inputs are one window.
# Each window's list ends with its own catch-all. Those with the commoner action are dropped
# in favour of a single one at the very end.
#
# A set that repeats a pattern is folded (see ranges.pxd), so that one window holds all of it.

from libc.stdint cimport uint32_t, uint64_t

from challenge._core.random cimport random_seed
from challenge._core.search.budget cimport Budget, Effort, budget_elapsed
from challenge.router._rules.cubes cimport (
    ALLOW, DENY, MAX_LIST_RULES, Cube, DecisionList, PackedRule, catch_all, cube_size, list_append,
    low_bits, rule_tagged,
)
from challenge.router._rules.ranges cimport (
    MIXED, TrieNode, node_action, node_cube, node_fold, node_folding, node_split,
)
from challenge.router._rules.sort cimport sort_by_priority
from challenge.router._search.annealing cimport (
    Annealer, UndoRecord, annealer_irredundant, annealer_reserve,
)
from challenge.router._search.arena cimport Arena, arena_rest, arena_room, arena_take
from challenge.router._search.buddy cimport buddy_list
from challenge.router._search.exact cimport solve_exactly
from challenge.router._search.ordering cimport chain_priorities, order_window
from challenge.router._search.ortc cimport ortc_length, ortc_list
from challenge.router._search.polish cimport polish
from challenge.router._search.schedule cimport (
    Schedule, anneal, lift_deadline, schedule_is_late, schedule_of,
)
from challenge.router._search.truth_table cimport table_build, tiles_needed


cdef enum:
    WINDOW_TILES = 1088         # enough for any input of 16 bits
    WIDE_WINDOW_TILES = 16704   # enough for any input of 20
    PATTERN_RATIO = 4           # see best_list
    FOLDING_RATIO = 2           # folding must save this factor in tiles, as it blurs the table
    ENDS_WINDOW = 2             # a flag beside a rule's action


cdef struct WindowSearch:
    TrieNode root
    DecisionList *result   # grows from the front of the arena
    Arena arena
    Schedule schedule
    uint64_t seed
    size_t catch_alls[2]   # how many windows end by denying, and by allowing


cdef inline int plan_window(TrieNode *node, int most) noexcept nogil:
    """The tiles of a mixed node, or 0 if too many. It goes on folding only if that pays."""
    node.folded = 0   # the bits above a window are its caller's concern
    cdef int folded = tiles_needed(node[0], WIDE_WINDOW_TILES) if node.folds else 0
    cdef int pays = max(<int>WINDOW_TILES, FOLDING_RATIO * folded)
    if 0 < folded <= WIDE_WINDOW_TILES and tiles_needed(node_folding(node[0], False), pays) > pays:
        return folded
    node.folds = False
    cdef int plain = tiles_needed(node[0], most)
    return plain if plain <= most else 0


cdef inline bint solve_window(
    WindowSearch *search, TrieNode node, DecisionList *rules, int most
) noexcept nogil:
    """Write a mixed node's list at the end of the result. False if it is too large a window."""
    cdef Annealer annealer
    cdef Arena arena = search.arena
    cdef Budget *budget = search.schedule.budget
    cdef int tile_count = plan_window(&node, most)
    cdef size_t index, ranges_left = search.root.ranges + search.root.count - node.ranges
    if not tile_count:
        return False

    # 1. ORTC gives the list to start from.
    ortc_list(node, rules, budget)
    arena_take(&arena, search.result.count + rules.count, sizeof(PackedRule))
    if (rules.count > rules.capacity
            or not annealer_reserve(&annealer, tile_count, rules.count, arena)):
        return False

    # 2. Build the truth table, and leave in the rules only the bits that matter in it.
    table_build(&annealer.context.table, node)
    for index in range(rules.count):
        rules.items[index].cube.mask &= annealer.context.table.literals
        rules.items[index].cube.value &= annealer.context.table.literals
    rules.capacity = rules.count

    # 3. Exact search if the window is tiny, and else simulated annealing.
    annealer.best, annealer.budget = rules, budget
    random_seed(&annealer.context.random, search.seed, node.first)
    if not solve_exactly(&annealer.context.table, rules, annealer.next.items,
                         annealer.log, annealer.log_capacity * sizeof(UndoRecord)):
        anneal(&annealer, &search.schedule, node.count, ranges_left)

    # 4. Drop redundant rules, and order the rest for a short scan.
    annealer_irredundant(&annealer, False)
    order_window(&annealer.context.table, rules.items, rules.count,
                 <uint64_t *>annealer.log, annealer.next.items, budget)
    if node.folds:
        polish(rules, annealer.context.table.literals, annealer.rules, annealer.next.items, budget)
    lift_deadline(budget)
    return True


cdef inline bint solve_node(WindowSearch *search, TrieNode node, int most_tiles) noexcept nogil:
    """Append the lists of the node's windows. False if the storage is too small."""
    cdef DecisionList *result = search.result
    cdef DecisionList rules = DecisionList(
        <PackedRule *>arena_rest(&search.arena) + result.count, 0, result.capacity - result.count
    )
    cdef Cube prefix = node_cube(node)
    cdef TrieNode halves[2]
    cdef PackedRule *rule = NULL
    cdef size_t index
    cdef int action = node_action(node)
    if search.schedule.budget.interrupted or not rules.capacity:
        return False
    if action != MIXED:
        list_append(&rules, rule_tagged(prefix, action, action * <uint32_t>cube_size(prefix)))
    elif schedule_is_late(&search.schedule):
        ortc_list(node, &rules, search.schedule.budget)
        if rules.count > rules.capacity:
            return False
    elif not solve_window(search, node, &rules, most_tiles):
        node_split(node, halves)
        if node_fold(halves):
            return solve_node(search, halves[0], most_tiles)
        return (solve_node(search, halves[0], WINDOW_TILES)
                and solve_node(search, halves[1], WINDOW_TILES))

    for index in range(rules.count):
        rule = &rules.items[index]
        rule.cube.mask = (rule.cube.mask | prefix.mask) & low_bits(search.root.width)
        rule.cube.value |= prefix.value
    search.catch_alls[rule.allow & 1] += 1
    rule.allow |= ENDS_WINDOW
    result.count += rules.count
    return True


cdef inline bint join_windows(WindowSearch *search) noexcept nogil:
    """Make one list of the windows' lists. False if the storage is too small."""
    cdef DecisionList *result = search.result
    cdef Arena arena = search.arena
    cdef uint32_t default_action = ALLOW if search.catch_alls[1] > search.catch_alls[0] else DENY
    cdef size_t index, start = 0, kept = 0
    cdef PackedRule rule
    arena_take(&arena, result.count, sizeof(PackedRule))
    cdef uint64_t *priorities = <uint64_t *>arena_take(&arena, result.count, sizeof(uint64_t))
    cdef PackedRule *spare = <PackedRule *>arena_take(&arena, result.count, sizeof(PackedRule))
    if arena.exhausted:
        return False
    for index in range(result.count):
        rule = result.items[index]
        if rule.allow != default_action | ENDS_WINDOW:
            result.items[kept] = rule_tagged(rule.cube, rule.allow & 1, rule.tag)
            kept += 1
        if rule.allow & ENDS_WINDOW:
            chain_priorities(result.items + start, kept - start, priorities + start)
            start = kept
    sort_by_priority(result.items, kept, priorities, spare, search.schedule.budget)
    result.count = kept
    list_append(result, catch_all(default_action))
    return True


cdef inline bint best_list(
    TrieNode root, DecisionList *result, Arena arena, Effort effort, uint64_t seed, Budget *budget
) noexcept nogil:
    """Write the list at the front of the arena. False if the storage is too small.

    Windows cannot share a rule, but buddies can merge across them. So buddies are merged first.
    If they beat the prefixes by far, the set has a structure that windows would cut up, and it is
    kept whole if it can be. If they beat the result, or use up the time, they are the result.
    """
    cdef size_t merged = MAX_LIST_RULES
    cdef WindowSearch search
    if buddy_list(root, result, arena, budget):
        merged = result.count
    search.schedule = schedule_of(effort, 0, budget)
    if merged < MAX_LIST_RULES and schedule_is_late(&search.schedule):
        return True

    cdef size_t prefixes = ortc_length(root, budget)
    cdef int most_tiles = WIDE_WINDOW_TILES if merged * PATTERN_RATIO <= prefixes else WINDOW_TILES
    if not schedule_is_late(&search.schedule):
        root.folds = ortc_length(node_folding(root, True), budget) + WINDOW_TILES // 2 < prefixes
    if effort.microseconds:
        # What follows the deadline is like what has been done so far, so keep as long for it.
        effort.microseconds -= min(<uint64_t>budget_elapsed(budget), effort.microseconds - 1)
    search.root, search.result, search.arena, search.seed = root, result, arena, seed
    search.catch_alls[0] = search.catch_alls[1] = 0
    search.schedule = schedule_of(effort, prefixes, budget)
    result[0] = DecisionList(<PackedRule *>arena.start, 0,
                             min(arena_room(&arena, sizeof(PackedRule)), <size_t>MAX_LIST_RULES))
    if solve_node(&search, root, most_tiles) and join_windows(&search) and result.count <= merged:
        return True
    return merged < MAX_LIST_RULES and buddy_list(root, result, arena, budget)

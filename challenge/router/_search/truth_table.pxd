# A sparse, bit-parallel truth table, detailed only where the allowed values are. It is our own,
# with the shape of a multibit trie of stride 6.
#
# A tile is a prefix cut into 64 minterms by the next six bits, one bit of a word for each. A
# minterm is to be allowed or denied as a whole, or else is left to a finer tile. So a /8 is a few
# minterms, and 32 bits of scattered clusters take a few tiles for each cluster.
#
# A rule with a literal below a tile's six bits touches minterms but covers none. That counts
# against the rule if the minterm needs the other action, and never for it. So a list that is
# correct for every minterm is correct for every address.
#
# On a folded trie one tile stands for all its copies. The bits that tell those apart are free in
# its prefix, and a literal among them counts as one below the six bits does.

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memset

from challenge._core.bits cimport bit, bits_below, bits_count, bits_first
from challenge.router._rules.cubes cimport MAX_BITS, Cube, PackedRule, low_bits
from challenge.router._rules.ranges cimport (
    MIXED, TrieNode, node_action, node_fold, node_split, node_unused_bits,
)
from challenge.router._search.arena cimport Arena, arena_take


cdef enum:
    TILE_BITS = 6


cdef struct Tile:
    uint64_t minterms[2]    # by action: the OFF-set and the ON-set
    uint64_t undecided[2]   # of those, the ones that no rule above has decided
    uint64_t correct        # the ones that the rules below decide correctly
    uint64_t scratch
    Cube prefix
    uint32_t shift          # the lowest of its six bits
    uint32_t finer          # the bits below that, and the folded ones above


cdef struct TruthTable:
    Tile *tiles             # 64 for each word of a set, so that any bit of one names a tile
    uint64_t *meeting       # for each literal, the set of tiles that it meets
    uint64_t *selected      # the set of tiles that the cube at hand meets
    int tile_count
    int words               # in a set of tiles
    uint32_t literals       # the bits that matter: no rule here has any other
    uint64_t work           # steps not yet charged to the budget
    uint64_t patterns[64]   # for six bits of a mask, the minterms that match a value of 0


# The smallest cube around some minterms, as they are gathered.
cdef struct Supercube:
    uint32_t ones, zeros   # the bits that are 1 in some address, and those that are 0 in some


# Walks the selected tiles.
cdef struct Cursor:
    uint64_t rest
    int word


cdef inline int top_shift(TrieNode node, int unused_bits) noexcept nogil:
    return node.width - 1 - (node.width - 1 - unused_bits) % TILE_BITS


cdef inline bint stands_apart(TrieNode leaf, int shift) noexcept nogil:
    """Whether a block that is all one action gets a tile of its own, in which it is one minterm.

    Folding leaves a pattern few minterms. A hole in it, which one rule patches, must weigh no more.
    """
    return leaf.folds and not leaf.folded and leaf.width > shift


cdef inline int count_tiles(TrieNode node, int shift, int unused_bits, int limit) noexcept nogil:
    """The tiles that a node needs below one at `shift`, or else some number above `limit`."""
    cdef TrieNode halves[2]
    cdef int count = 0
    if node_action(node) != MIXED:
        return stands_apart(node, shift)
    if limit < 0 or shift == unused_bits and not node.folds:
        return 0
    if node.width == shift:
        count, shift = 1, shift - TILE_BITS
    node_split(node, halves)
    if node_fold(halves):
        return count + count_tiles(halves[0], shift, unused_bits, limit - count)
    count += count_tiles(halves[0], shift, unused_bits, limit - count)
    return count + count_tiles(halves[1], shift, unused_bits, limit - count)


cdef inline int tiles_needed(TrieNode node, int limit) noexcept nogil:
    """For a mixed node. Any number above `limit` means only that it is too many."""
    cdef int unused_bits = node_unused_bits(node)
    return 1 + count_tiles(node, top_shift(node, unused_bits), unused_bits, limit - 1)


cdef inline Tile *table_add_tile(TruthTable *table, TrieNode node, int shift) noexcept nogil:
    cdef Tile *tile = &table.tiles[min(table.tile_count, 64 * table.words - 1)]
    table.tile_count = min(table.tile_count + 1, 64 * table.words)
    tile.prefix.mask = table.literals & ~(node.folded | low_bits(min(shift + TILE_BITS, 32)))
    tile.prefix.value = node.first & tile.prefix.mask
    tile.shift, tile.finer = shift, (low_bits(shift) | node.folded) & table.literals
    return tile


cdef inline void table_fill(TruthTable *table, TrieNode node, Tile *tile, int shift) noexcept nogil:
    cdef TrieNode halves[2]
    cdef int action = node_action(node)
    if action != MIXED and stands_apart(node, shift):
        shift = node.width
        tile = table_add_tile(table, node, shift)
    cdef uint32_t minterm = (node.first & table.literals) >> shift & 63
    cdef uint32_t copies = (node.folded & table.literals) >> shift & 63
    cdef uint64_t minterms
    if action != MIXED:
        minterms = bits_below(1 << node.width - shift) << minterm
        while copies:
            minterms |= minterms << (copies & -copies)
            copies &= copies - 1
        tile.minterms[action] |= minterms
        return
    if node.width == shift:
        shift = max(shift - TILE_BITS, 0)
        tile = table_add_tile(table, node, shift)
    node_split(node, halves)
    cdef bint alike = node_fold(halves)
    table_fill(table, halves[0], tile, shift)
    if not alike:
        table_fill(table, halves[1], tile, shift)


cdef inline uint64_t *tiles_meeting(
    const TruthTable *table, int index, uint32_t value
) noexcept nogil:
    """The set of tiles that have an address which agrees with `value` in this bit."""
    return table.meeting + (2 * index + (value >> index & 1)) * table.words


cdef inline void table_index_literals(TruthTable *table) noexcept nogil:
    cdef int number, index
    cdef Cube prefix
    memset(table.meeting, 0, 2 * MAX_BITS * table.words * sizeof(uint64_t))
    for number in range(table.tile_count):
        prefix = table.tiles[number].prefix
        for index in range(MAX_BITS):
            tiles_meeting(table, index, prefix.value)[number // 64] |= bit(number % 64)
            tiles_meeting(table, index, prefix.value | ~prefix.mask)[number // 64] |= (
                bit(number % 64)
            )


cdef inline void table_reserve(TruthTable *table, int count, Arena *arena) noexcept nogil:
    table.words = (count + 63) // 64
    table.tiles = <Tile *>arena_take(arena, 64 * table.words, sizeof(Tile))
    table.meeting = <uint64_t *>arena_take(arena, 2 * MAX_BITS * table.words, sizeof(uint64_t))
    table.selected = <uint64_t *>arena_take(arena, table.words, sizeof(uint64_t))


cdef inline void table_build(TruthTable *table, TrieNode node) noexcept nogil:
    """Describe a mixed node, in the room that was reserved for it."""
    cdef int unused_bits = node_unused_bits(node), shift = top_shift(node, unused_bits)
    cdef int mask, minterm
    table.literals = low_bits(node.width) & ~low_bits(unused_bits)
    table.tile_count = table.work = 0
    memset(table.tiles, 0, 64 * table.words * sizeof(Tile))
    table_fill(table, node, table_add_tile(table, node, shift), shift)
    table_index_literals(table)
    for mask in range(64):
        table.patterns[mask] = 0
        for minterm in range(64):
            table.patterns[mask] |= <uint64_t>(minterm & mask == 0) << minterm


cdef inline uint64_t tiles_all(const TruthTable *table, int word) noexcept nogil:
    # Every tile meets a literal or its opposite.
    return table.meeting[word] | table.meeting[table.words + word]


cdef inline void tiles_select(TruthTable *table, Cube cube) noexcept nogil:
    cdef uint64_t found
    cdef uint32_t rest
    cdef int word
    for word in range(table.words):
        found = tiles_all(table, word)
        # No prefix reaches into the lowest six bits.
        rest = cube.mask & ~(<uint32_t>63)
        while rest:
            found &= tiles_meeting(table, bits_first(rest), cube.value)[word]
            rest &= rest - 1
        table.selected[word] = found
    table.work += 20 + table.words * bits_count(cube.mask >> TILE_BITS)


cdef inline Cursor cursor_start(const TruthTable *table) noexcept nogil:
    return Cursor(table.selected[0], 0)


cdef inline bint cursor_next(Cursor *cursor, TruthTable *table, Tile **tile) noexcept nogil:
    while not cursor.rest:
        cursor.word += 1
        if cursor.word >= table.words:
            return False
        cursor.rest = table.selected[cursor.word]
    tile[0] = &table.tiles[64 * cursor.word + bits_first(cursor.rest)]
    cursor.rest &= cursor.rest - 1
    table.work += 4
    return True


cdef inline uint64_t tile_touched(
    const TruthTable *table, const Tile *tile, Cube cube
) noexcept nogil:
    """The minterms that the cube meets, given that it meets the tile."""
    cdef int shift = tile.shift & 31
    return table.patterns[cube.mask >> shift & 63] << (cube.value >> shift & 63)


cdef inline uint64_t tile_covered(const Tile *tile, Cube cube, uint64_t touched) noexcept nogil:
    """Of the minterms that the cube meets, those that it covers whole."""
    return 0 if cube.mask & tile.finer else touched


cdef inline Cube tile_minterm(
    const TruthTable *table, const Tile *tile, uint64_t minterms
) noexcept nogil:
    """The first of these minterms, of which there must be one."""
    return Cube(table.literals & ~tile.finer,
                tile.prefix.value | <uint32_t>bits_first(minterms) << (tile.shift & 31))


cdef inline void table_rewind(TruthTable *table) noexcept nogil:
    """Start at the top of the list."""
    cdef int number
    for number in range(table.tile_count):
        table.tiles[number].undecided[0] = table.tiles[number].minterms[0]
        table.tiles[number].undecided[1] = table.tiles[number].minterms[1]
    table.work += table.tile_count


cdef inline void table_apply(TruthTable *table, PackedRule rule) noexcept nogil:
    """Close the minterms that a rule decides, on the way down. Its tiles must be selected."""
    cdef Cursor cursor = cursor_start(table)
    cdef Tile *tile = NULL
    cdef uint64_t touched
    cdef int action = rule.allow & 1
    while cursor_next(&cursor, table, &tile):
        touched = tile_touched(table, tile, rule.cube)
        tile.undecided[action] &= ~tile_covered(tile, rule.cube, touched)
        tile.undecided[action ^ 1] &= ~touched


cdef inline void supercube_add(
    Supercube *supercube, const Tile *tile, uint64_t minterms
) noexcept nogil:
    """Take in some minterms, at least one."""
    cdef uint32_t ones = 0, zeros = 0
    cdef uint64_t lower = 0xFFFFFFFFULL     # the minterms that have a 0 in this bit
    cdef int index
    for index in reversed(range(TILE_BITS)):
        ones |= <uint32_t>(minterms & ~lower != 0) << index
        zeros |= <uint32_t>(minterms & lower != 0) << index
        lower ^= lower << (1 << index >> 1)
    supercube.ones |= tile.prefix.value | ones << (tile.shift & 31) | tile.finer
    supercube.zeros |= (tile.prefix.mask & ~tile.prefix.value | zeros << (tile.shift & 31)
                        | tile.finer)


cdef inline bint supercube_is_empty(Supercube supercube) noexcept nogil:
    return not supercube.ones | supercube.zeros


cdef inline Cube supercube_to_cube(Supercube supercube, const TruthTable *table) noexcept nogil:
    cdef uint32_t mask = table.literals & ~(supercube.ones & supercube.zeros)
    return Cube(mask, supercube.ones & mask)

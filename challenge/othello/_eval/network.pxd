# The evaluation on 8 x 8: the expected final disc difference, by a small network over the patterns.
#
# Each term of patterns.pxd picks a learned code of three bytes, where Buro's picks one weight. One
# hidden layer reads all the codes, so a pattern's worth can depend on the rest of the board. Its
# first units are linear, and do the work of the classic sum. Each count of empty squares has its
# own biases and output weights.
#
# training/othello/pattern_model.py is the same network in PyTorch.

from libc.stdint cimport int8_t, int16_t, int32_t, uint8_t, uint16_t, uint64_t

from challenge._core.bits cimport Quad, bits_count, quad_add_shorts, quad_all
from challenge._core.network.convolution cimport has_vnni
from challenge.othello._eval.patterns cimport (
    PATTERN_ENTRIES, TERMS, Features, Patterns, features_entries,
)


cdef extern from "challenge/othello/_eval/pattern_layer.h" nogil:
    Quad layer_products(const uint8_t *code, const int8_t *weights)
    void layer_vnni(Quad *sums, const uint8_t *codes, const uint16_t *entries,
                    const int8_t *weights, int terms)
    Quad layer_add_outputs(Quad totals, Quad sums, const void *head, int linear)
    int32_t layer_total(Quad totals)


cdef enum:
    DISC = 64          # the value of one disc
    CODE_BYTES = 3
    QUAD_HIDDEN = 8    # hidden units in one Quad
    HIDDEN_QUADS = 4
    HIDDEN = HIDDEN_QUADS * QUAD_HIDDEN
    LINEAR_UNITS = 3
    STAGES = 61        # by the empty squares
    MAX_WEIGHT = 64    # of the hidden layer, or AVX2's products would saturate
    OUTPUT_BITS = 16   # a disc, in the sum of the outputs


cdef struct Head:
    int16_t bias
    int16_t weight


cdef struct PatternNetwork:
    uint8_t codes[PATTERN_ENTRIES][CODE_BYTES]
    int8_t layer[TERMS][HIDDEN][4]   # a code is read with the byte behind it, whose weight is 0
    Head heads[STAGES][HIDDEN]


cdef inline bint network_is_sound(const PatternNetwork *network) noexcept nogil:
    cdef const int8_t *weights = <const int8_t *>network.layer
    cdef size_t index
    for index in range(sizeof(network.layer)):
        if not -MAX_WEIGHT <= weights[index] <= MAX_WEIGHT:
            return False
    return True


cdef inline int stage_of(uint64_t mine, uint64_t theirs) noexcept nogil:
    return min(bits_count(~(mine | theirs)), STAGES - 1)


cdef inline void hidden_sums(
    Quad *sums, const PatternNetwork *network, const uint16_t *entries
) noexcept nogil:
    cdef const uint8_t *codes = <const uint8_t *>network
    cdef int term, quad
    if has_vnni():
        layer_vnni(sums, codes, entries, <const int8_t *>network.layer, TERMS)
        return
    for quad in range(HIDDEN_QUADS):
        sums[quad] = quad_all(0)
    for term in range(TERMS):
        for quad in range(HIDDEN_QUADS):
            sums[quad] = quad_add_shorts(sums[quad], layer_products(
                codes + CODE_BYTES * <size_t>entries[term], network.layer[term][QUAD_HIDDEN * quad]
            ))


cdef inline int network_evaluate(
    const PatternNetwork *network, const Patterns *patterns, const Features *features,
    uint64_t mine, uint64_t theirs,
) noexcept nogil:
    """For the side to move, in 1/DISC of a disc."""
    cdef const Head *heads = network.heads[stage_of(mine, theirs)]
    cdef uint16_t entries[TERMS]
    cdef Quad sums[HIDDEN_QUADS]
    cdef Quad totals = quad_all(0)
    cdef int quad
    features_entries(features, patterns, mine, theirs, entries)
    hidden_sums(sums, network, entries)
    for quad in range(HIDDEN_QUADS):
        totals = layer_add_outputs(
            totals, sums[quad], heads + QUAD_HIDDEN * quad, LINEAR_UNITS - QUAD_HIDDEN * quad
        )
    return min(max(layer_total(totals) // ((1 << OUTPUT_BITS) // DISC), -63 * DISC), 63 * DISC)

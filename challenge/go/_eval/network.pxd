# One residual network for every size and komi: a policy, each point's owner, and the final margin.
#
# The margin is the sum of the owners and a small correction, so a game teaches it at every point
# (Wu, 2019). The value is a logistic function of the margin less the komi, with a spread that the
# network also gives (Morandin et al., "SAI: a Sensible Artificial Intelligence that plays Go").
# training/go/model.py is the same network in PyTorch.

from libc.stdint cimport int32_t, uint8_t, uint16_t

from challenge._core.fixed_point cimport LOG_ONE, fixed_exp2_minus, fixed_log2, value_of_logit
from challenge._core.network.resnet cimport (
    CACHE_LINE, HEAD_UNITS, POOLED_BITS, HeadWeight, ResnetMaps, ResnetShape, dense_unit,
    global_pool, hidden_layer, logit_of, policy_head, resnet_is_sound, resnet_open, resnet_shape,
    resnet_trunk,
)
from challenge._core.search.result cimport VALUE_ONE
from challenge.go._eval.planes cimport Planes, planes_fill
from challenge.go._rules.plane cimport MAX_POINTS, PADDED_POINTS, Grid
from challenge.go._rules.position cimport Position


cdef enum:
    MAX_CHANNELS = 64
    POINT = 32             # a margin counts 32nds of a point
    CORRECTION_POINTS = 4  # for each unit of that output
    LEAST_SPREAD = -2      # logarithms of points
    MOST_SPREAD = 6
    TOP_WEIGHT = 1 << 22   # the likeliest move's
    NO_LOGIT = -(1 << 20)


cdef struct Activations:
    uint8_t maps[CACHE_LINE + 2 * MAX_CHANNELS * PADDED_POINTS]


cdef struct Evaluator:
    const ResnetShape *network   # the start of a payload
    const Grid *grid
    Activations *activations


# For the side to move. The points are in reading order.
cdef struct Evaluation:
    int32_t weights[MAX_POINTS + 1]   # the policy, with the pass last; 0 for no candidate
    int32_t owners[MAX_POINTS]        # VALUE_ONE is surely the mover's
    int total                         # of the weights
    int margin                        # without the komi
    int spread                        # the margin that doubles the odds of winning


cdef inline bint network_is_sound(const void *payload, size_t size) noexcept nogil:
    """A RESNET's payload, and two more units: a point's owner, and the spread."""
    cdef const ResnetShape *shape = resnet_shape(payload)
    if size < sizeof(ResnetShape) or shape.channels > MAX_CHANNELS:
        return False
    cdef size_t units = (shape.channels + 1 + HEAD_UNITS + 1) * sizeof(HeadWeight)
    return (size >= units and shape.planes + 1 == sizeof(Planes) and not shape.hexagonal
            and resnet_is_sound(payload, size - units))


cdef inline int head_output(const HeadWeight *weights, const int32_t *hidden) noexcept nogil:
    return logit_of(dense_unit(weights, hidden, HEAD_UNITS), POOLED_BITS)


cdef inline void softmax(Evaluation *evaluation, int count) noexcept nogil:
    """From logits to base 2, in place. Every candidate keeps a weight."""
    cdef int best = NO_LOGIT, index, below
    evaluation.total = 0
    for index in range(count):
        best = max(best, evaluation.weights[index])
    for index in range(count):
        below = best - evaluation.weights[index]
        evaluation.weights[index] = 0 if evaluation.weights[index] == NO_LOGIT else max(
            fixed_exp2_minus(below % LOG_ONE) * (TOP_WEIGHT >> 16) >> min(below // LOG_ONE, 31), 1
        )
        evaluation.total += evaluation.weights[index]


cdef inline void evaluate(
    const Evaluator *evaluator, Evaluation *evaluation, const Position *position, const int *recent
) noexcept nogil:
    cdef const ResnetShape *shape = evaluator.network
    cdef int size = evaluator.grid.size, points = size * size, channels = shape.channels
    cdef int owned = 0, doubt = 0, index, owner
    cdef uint16_t places[PADDED_POINTS]
    cdef uint8_t is_candidate[MAX_POINTS]
    cdef int32_t pooled[2 * MAX_CHANNELS]
    cdef int32_t hidden[HEAD_UNITS]
    cdef ResnetMaps maps

    # 1. The convolutions, and the layer that sees the whole board.
    resnet_open(&maps, shape, size, size, evaluator.activations, places)
    planes_fill(<Planes *>maps.branch, position, evaluator.grid, recent)
    for index in range(points):
        is_candidate[index] = (<Planes *>maps.branch)[places[index]].is_candidate
    cdef const HeadWeight *policy = resnet_trunk(&maps, shape)
    global_pool(pooled, &maps.geometry, maps.trunk, channels)
    cdef const HeadWeight *correction = hidden_layer(hidden, policy + channels + 1, pooled,
                                                     2 * channels)
    cdef const HeadWeight *passing = correction + HEAD_UNITS + 1
    cdef const HeadWeight *ownership = passing + HEAD_UNITS + 1

    # 2. The policy.
    policy_head(evaluation.weights, policy, &maps.geometry, maps.trunk, channels)
    for index in range(points):
        if not is_candidate[index]:
            evaluation.weights[index] = NO_LOGIT
    evaluation.weights[points] = head_output(passing, hidden)
    softmax(evaluation, points + 1)

    # 3. The owners, whose sum is the margin.
    policy_head(evaluation.owners, ownership, &maps.geometry, maps.trunk, channels)
    for index in range(points):
        evaluation.owners[index] = owner = value_of_logit(evaluation.owners[index])
        owned += owner
        doubt += VALUE_ONE - owner * owner // VALUE_ONE
    owned += head_output(correction, hidden) * (CORRECTION_POINTS * VALUE_ONE // LOG_ONE)
    evaluation.margin = min(max(owned // (VALUE_ONE // POINT), -points * POINT), points * POINT)

    # 4. The spread, which grows as the square root of the points in doubt.
    cdef int spread = (fixed_log2(VALUE_ONE + doubt) - fixed_log2(VALUE_ONE)) // 2
    spread += head_output(ownership + channels + 1, hidden)
    spread = min(max(spread, LEAST_SPREAD * LOG_ONE), MOST_SPREAD * LOG_ONE)
    evaluation.spread = fixed_exp2_minus(MOST_SPREAD * LOG_ONE - spread) * POINT >> 16 - MOST_SPREAD

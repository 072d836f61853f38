# The second evaluator: a residual network that sees the whole board, and corrects the first.
#
# Its outputs are added to the candidate network's logits, so an untrained one changes nothing. For
# the value it pools its features where the game is decided: once by criticality, and once by its
# own policy. Neither mean depends on how much quiet board lies around, so it plays any size.

from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint64_t

from challenge._core.cell cimport cell_at, cell_col, cell_row
from challenge._core.fixed_point cimport LOG_ONE, fixed_exp2_minus, value_of_logit
from challenge._core.network.convolution cimport ACTIVATION_BITS
from challenge._core.network.resnet cimport (
    HEAD_UNITS, POOLED_BITS, RESNET_MAX_CHANNELS, HeadWeight, ResnetMaps, ResnetShape, dense_unit,
    hidden_layer, logit_of, policy_head, resnet_is_sound, resnet_open, resnet_shape, resnet_trunk,
)
from challenge.hex._eval.criticality cimport stats_scratch_bytes
from challenge.hex._eval.features cimport MAX_CANDIDATES, Candidates, MoveContext
from challenge.hex._eval.grid cimport EMPTY, point_of
from challenge.hex._eval.network cimport MAX_ESTIMATE, Evaluation, Evaluator, Network
from challenge.hex._eval.planes cimport (
    LOG_PRIOR_STEP, Planes, log_prior_input, planes_fill, seen_by,
)


cdef enum:
    RESNET_MAX_SIZE = 32   # its maps then fit behind the playouts, in the scratch of 64x64's
    RESNET_CELLS = RESNET_MAX_SIZE * RESNET_MAX_SIZE
    RESNET_ROUNDS = 3      # of playouts: beside the network they are cheap, and their noise is not
    MAX_LOGIT = 16 * LOG_ONE
    ILLEGAL = -(1 << 20)   # a logit


cdef inline const ResnetShape *network_resnet(const Network *network) noexcept nogil:
    """It follows the candidate network. Where there is none, it has no channels."""
    return resnet_shape(network + 1)


cdef inline bint weights_are_sound(const void *payload, size_t size) noexcept nogil:
    if size < sizeof(Network) + sizeof(ResnetShape):
        return False
    cdef const ResnetShape *shape = network_resnet(<const Network *>payload)
    if not shape.channels:
        return size == sizeof(Network) + sizeof(ResnetShape)
    return shape.planes + 1 == sizeof(Planes) and resnet_is_sound(shape, size - sizeof(Network))


cdef inline int resnet_nodes(const Network *network, int size) noexcept nogil:
    """What `evaluate_board` and its playouts count for, by their time. 0 if it cannot be used."""
    cdef const ResnetShape *shape = network_resnet(network)
    if not shape.channels or size > RESNET_MAX_SIZE:
        return 0
    cdef int64_t products = shape.channels * (sizeof(Planes) + 2 * shape.blocks * shape.channels)
    return <int>(1 + size * size * (products + 3000) // 150000)


cdef inline void pool(
    int32_t *pooled, const ResnetMaps *maps, int channels, const int32_t *weights
) noexcept nogil:
    """Each channel's weighted mean. The weights add up to at most 2**24."""
    cdef int32_t totals[RESNET_MAX_CHANNELS]
    cdef const uint8_t *features
    cdef int total = 1, index, channel
    for channel in range(channels):
        totals[channel] = 0
    for index in range(maps.geometry.cells):
        if weights[index]:
            total += weights[index]
            features = maps.trunk + maps.geometry.places[index] * channels
            for channel in range(channels):
                totals[channel] += weights[index] * features[channel]
    for channel in range(channels):
        pooled[channel] = (<int64_t>totals[channel] << POOLED_BITS - ACTIVATION_BITS) // total


cdef inline int softmax(int32_t *logits, int count) noexcept nogil:
    """In place, with 16384 for the likeliest. Returns their sum."""
    cdef int best = ILLEGAL, total = 0, index
    for index in range(count):
        best = max(best, logits[index])
    for index in range(count):
        logits[index] = fixed_exp2_minus(best - logits[index]) >> 2
        total += logits[index]
    return total


cdef inline void keep_likeliest(
    Evaluation *evaluation, int32_t *policy, int total, int size, int side
) noexcept nogil:
    cdef Candidates *candidates = &evaluation.candidates
    cdef int best, index
    candidates.count = 0
    while candidates.count < MAX_CANDIDATES:
        best = 0
        for index in range(size * size):
            best = max(best, policy[index] * RESNET_CELLS + index)
        if best < RESNET_CELLS:
            break
        index = best % RESNET_CELLS
        candidates.cells[candidates.count] = seen_by(side, cell_at(index // size, index % size))
        evaluation.priors[candidates.count] = policy[index] * 65536 // total
        candidates.count += 1
        policy[index] = 0


cdef inline void evaluate_board(
    Evaluator *evaluator, Evaluation *evaluation, MoveContext context, int rounds,
    const uint64_t *allowed,
) noexcept nogil:
    """Correct an evaluation that `evaluate` has just made, and that has candidates."""
    cdef const ResnetShape *shape = network_resnet(evaluator.network)
    cdef int size = evaluator.grid.size, channels = shape.channels, index, cell
    cdef uint16_t places[RESNET_CELLS]
    cdef int32_t policy[RESNET_CELLS]
    cdef int32_t criticality[RESNET_CELLS]
    cdef int32_t pooled[2 * RESNET_MAX_CHANNELS]
    cdef int32_t hidden[HEAD_UNITS]
    cdef ResnetMaps maps

    # 1. The convolutions.
    resnet_open(&maps, shape, size, size,
                <uint8_t *>evaluator.stats.slices + stats_scratch_bytes(size), places)
    planes_fill(<Planes *>maps.branch + places[0], size + 1, evaluator, evaluation, context, rounds)
    cdef const HeadWeight *weights = resnet_trunk(&maps, shape)

    # 2. The policy, over every empty cell. The logits here are to base 2.
    policy_head(policy, weights, &maps.geometry, maps.trunk, channels)
    for index in range(evaluation.candidates.count):
        cell = seen_by(context.side, evaluation.candidates.cells[index])
        policy[cell_row(cell) * size + cell_col(cell)] += (
            LOG_PRIOR_STEP * log_prior_input(evaluation.priors[index])
        )
    for index in range(size * size):
        cell = seen_by(context.side, cell_at(index // size, index % size))
        criticality[index] = evaluator.stats.criticality[point_of(cell)]
        if evaluator.grid.owner[point_of(cell)] != EMPTY or (
            allowed and not allowed[cell_row(cell)] >> cell_col(cell) & 1
        ):
            policy[index] = ILLEGAL
    cdef int total = softmax(policy, size * size)

    # 3. The value: one output is added to the logit, and one scales it.
    pool(pooled, &maps, channels, criticality)
    pool(pooled + channels, &maps, channels, policy)
    weights = hidden_layer(hidden, weights + channels + 1, pooled, 2 * channels)
    cdef int shift = logit_of(dense_unit(weights, hidden, HEAD_UNITS), POOLED_BITS)
    cdef int scale = logit_of(dense_unit(weights + HEAD_UNITS + 1, hidden, HEAD_UNITS), POOLED_BITS)
    cdef int logit = min(max(evaluation.logit, -MAX_LOGIT), <int>MAX_LOGIT)
    evaluation.logit = logit + shift + logit * scale // LOG_ONE
    evaluation.value = max(-MAX_ESTIMATE, min(value_of_logit(evaluation.logit), MAX_ESTIMATE))
    keep_likeliest(evaluation, policy, total, size, context.side)

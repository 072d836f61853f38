# A residual convolutional network with a policy and a value (He et al., 2016; Silver et al., 2017),
# in integers. Its value comes from global pooling (Wu, 2019), so it fits a board of any size.
#
# docs/network.md gives the arithmetic and the payload's layout. training/resnet.py is the same
# network in PyTorch. Neither the payload nor the scratch need be aligned.

from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uintptr_t
from libc.string cimport memset

from challenge._core.cell cimport MAX_CELLS
from challenge._core.network.convolution cimport (
    ACTIVATION_BITS, BANK_FILTERS, MapGeometry, bank_bytes, bank_is_sound, convolve, geometry_start,
    map_places, tiled_cells,
)
from challenge._core.search.result cimport VALUE_ONE


cdef enum:
    RESNET_MAX_PLANES = 63
    RESNET_MAX_CHANNELS = 128
    RESNET_MAX_BLOCKS = 64
    RESNET_LOGIT_BITS = 8      # a logit counts 256ths of a natural logarithm
    RESNET_MAX_LOGIT = 32767

    HEAD_UNITS = 32            # between the pooling and the value
    HEAD_WEIGHT_BITS = 12      # a head's weight counts 4,096ths
    POOLED_BITS = 13           # what is pooled, and all that follows from it, counts 8,192ths
    CACHE_LINE = 64


# The start of a payload. Then come the stem, two layers for each block, and the heads.
cdef packed struct ResnetShape:
    uint32_t planes
    uint32_t channels    # a multiple of BANK_FILTERS
    uint32_t blocks
    uint32_t hexagonal   # 0 or 1


# A unit of a head is a weight for each input, and then its bias.
cdef packed struct HeadWeight:
    int16_t value


# The two feature maps of one evaluation. The branch holds first the planes, then a block's middle.
cdef struct ResnetMaps:
    MapGeometry geometry
    uint8_t *trunk
    uint8_t *branch


cdef inline const ResnetShape *resnet_shape(const void *payload) noexcept nogil:
    return <const ResnetShape *>payload


cdef inline int resnet_taps(const ResnetShape *shape) noexcept nogil:
    return 7 if shape.hexagonal else 9


cdef inline int stem_inputs(const ResnetShape *shape) noexcept nogil:
    """The planes, then one of ones that shows where the board ends, then zeros up to a four."""
    return (shape.planes + 4) // 4 * 4


cdef inline bint resnet_is_sound(const void *payload, size_t size) noexcept nogil:
    """Whether these bytes are a network whose sums cannot overflow. The rest take that as given."""
    cdef const ResnetShape *shape = resnet_shape(payload)
    if not (size >= sizeof(ResnetShape) and 1 <= shape.planes <= RESNET_MAX_PLANES
            and 1 <= shape.channels <= RESNET_MAX_CHANNELS and shape.channels % BANK_FILTERS == 0
            and shape.blocks <= RESNET_MAX_BLOCKS and shape.hexagonal <= 1):
        return False
    cdef int channels = shape.channels, taps = resnet_taps(shape), inputs = stem_inputs(shape)
    cdef int head_weights = channels + 1 + HEAD_UNITS * (2 * channels + 1) + 2 * (HEAD_UNITS + 1)
    cdef size_t offset = sizeof(ResnetShape)
    for _ in range(1 + 2 * shape.blocks):
        for _ in range(channels // BANK_FILTERS):
            if size - offset < bank_bytes(inputs, taps):
                return False
            if not bank_is_sound(<const uint8_t *>payload + offset, inputs, taps):
                return False
            offset += bank_bytes(inputs, taps)
        inputs = channels
    return size - offset == head_weights * sizeof(HeadWeight)


cdef inline size_t resnet_scratch_bytes(const void *payload, int rows, int cols) noexcept nogil:
    """Room to align, the trunk's map, and a map for the planes or a block's middle."""
    cdef const ResnetShape *shape = resnet_shape(payload)
    cdef int channels = shape.channels
    cdef size_t maps = map_places(rows, cols) * (channels + max(channels, stem_inputs(shape)))
    return CACHE_LINE + maps


cdef inline void planes_load(
    uint8_t *target, const MapGeometry *geometry, const ResnetShape *shape, const uint8_t *planes
) noexcept nogil:
    cdef int cells = geometry.cells, count = shape.planes, inputs = stem_inputs(shape), cell, plane
    cdef uint8_t *features
    for cell in range(cells):
        features = target + geometry.places[cell] * inputs
        for plane in range(count):
            features[plane] = (planes[plane * cells + cell] != 0) << ACTIVATION_BITS
        features[count] = 1 << ACTIVATION_BITS


cdef inline int32_t logit_of(int64_t total, int bits) noexcept nogil:
    """Rounds a number with that many bits after the point."""
    total = ((total >> (bits - RESNET_LOGIT_BITS - 1)) + 1) >> 1
    return <int32_t>min(max(total, <int64_t>-RESNET_MAX_LOGIT), <int64_t>RESNET_MAX_LOGIT)


cdef inline void policy_head(
    int32_t *logits, const HeadWeight *weights, const MapGeometry *geometry, const uint8_t *trunk,
    int channels,
) noexcept nogil:
    """A 1x1 convolution."""
    cdef const uint8_t *features
    cdef int32_t total
    cdef int cell, channel
    for cell in range(geometry.cells):
        features = trunk + geometry.places[cell] * channels
        total = weights[channels].value * (1 << ACTIVATION_BITS)
        for channel in range(channels):
            total += weights[channel].value * features[channel]
        logits[cell] = logit_of(total, HEAD_WEIGHT_BITS + ACTIVATION_BITS)


cdef inline void global_pool(
    int32_t *pooled, const MapGeometry *geometry, const uint8_t *trunk, int channels
) noexcept nogil:
    """Each channel's mean, and then each channel's maximum.

    The border's zeros change neither, so it goes by two places at a time, which fill a vector.
    """
    cdef int32_t totals[2 * RESNET_MAX_CHANNELS]
    cdef uint8_t peaks[2 * RESNET_MAX_CHANNELS]
    cdef const uint8_t *features = trunk + geometry.places[0] * channels
    cdef const uint8_t *last = trunk + geometry.places[geometry.cells - 1] * channels
    cdef int index, finer = POOLED_BITS - ACTIVATION_BITS
    for index in range(2 * channels):
        totals[index] = peaks[index] = 0
    while features <= last:
        for index in range(2 * channels):
            totals[index] += features[index]
            peaks[index] = max(peaks[index], features[index])
        features += 2 * channels
    for index in range(channels):
        pooled[index] = ((totals[index] + totals[channels + index]) << finer) // geometry.cells
        pooled[channels + index] = max(peaks[index], peaks[channels + index]) << finer


cdef inline int64_t dense_unit(
    const HeadWeight *weights, const int32_t *inputs, int count
) noexcept nogil:
    cdef int64_t total = weights[count].value * (1 << POOLED_BITS)
    cdef int index
    for index in range(count):
        total += <int64_t>weights[index].value * inputs[index]
    return total >> HEAD_WEIGHT_BITS


cdef inline int value_tanh(int64_t argument) noexcept nogil:
    """From tanh t = t for a 256th of the argument, by tanh 2t = 2 tanh t / (1 + tanh^2 t)."""
    cdef int64_t one = 1 << (POOLED_BITS + 16), limit = 8 << POOLED_BITS
    cdef int64_t tanh = min(max(argument, -argument), limit) << 8
    for _ in range(8):
        tanh = 2 * tanh * one // (one + tanh * tanh // one)
    tanh = (tanh * VALUE_ONE + one // 2) // one
    return <int>(tanh if argument >= 0 else -tanh)


cdef inline const HeadWeight *hidden_layer(
    int32_t *hidden, const HeadWeight *weights, const int32_t *pooled, int count
) noexcept nogil:
    """Returns the weights of the two outputs."""
    cdef int unit
    for unit in range(HEAD_UNITS):
        hidden[unit] = <int32_t>max(dense_unit(weights, pooled, count), 0)
        weights += count + 1
    return weights


cdef inline void value_head(
    int *value, int32_t *pass_logit, const HeadWeight *weights, const int32_t *pooled, int count
) noexcept nogil:
    """The pass belongs to no cell, so its logit comes from the pooled features too."""
    cdef int32_t hidden[HEAD_UNITS]
    weights = hidden_layer(hidden, weights, pooled, count)
    value[0] = value_tanh(dense_unit(weights, hidden, HEAD_UNITS))
    pass_logit[0] = logit_of(dense_unit(weights + HEAD_UNITS + 1, hidden, HEAD_UNITS), POOLED_BITS)


cdef inline void resnet_open(
    ResnetMaps *maps, const ResnetShape *shape, int rows, int cols, void *scratch, uint16_t *places
) noexcept nogil:
    """Lay empty maps over the scratch. `places` is not in it, as a caller may write over that."""
    cdef int count = map_places(rows, cols)
    geometry_start(&maps.geometry, places, rows, cols, resnet_taps(shape))
    maps.trunk = <uint8_t *>scratch + (-<uintptr_t>scratch & (CACHE_LINE - 1))
    maps.branch = maps.trunk + count * shape.channels
    memset(maps.trunk, 0, count * (shape.channels + stem_inputs(shape)))


cdef inline const HeadWeight *resnet_trunk(
    ResnetMaps *maps, const ResnetShape *shape
) noexcept nogil:
    """From the planes in the branch to the features in the trunk. Returns the heads' weights."""
    cdef const MapGeometry *geometry = &maps.geometry
    cdef int channels = shape.channels
    cdef const uint8_t *layer = convolve(<const uint8_t *>(shape + 1), geometry, maps.branch,
                                         stem_inputs(shape), maps.trunk, channels, False)
    memset(maps.branch, 0, maps.branch - maps.trunk)   # its width changes, and so its border
    for _ in range(shape.blocks):
        layer = convolve(layer, geometry, maps.trunk, channels, maps.branch, channels, False)
        layer = convolve(layer, geometry, maps.branch, channels, maps.trunk, channels, True)
    return <const HeadWeight *>layer


cdef inline void resnet_evaluate(
    const void *payload, int rows, int cols, const uint8_t *planes, void *scratch, int32_t *logits,
    int *value,
) noexcept nogil:
    """A logit for each cell and then the pass, and the mover's value out of VALUE_ONE.

    `planes` is (planes, rows, cols) of 0 and 1, with sides of 1 to 64. The scratch carries nothing
    from one call to the next.
    """
    cdef const ResnetShape *shape = resnet_shape(payload)
    cdef int channels = shape.channels
    cdef uint16_t places[MAX_CELLS]
    cdef int32_t pooled[2 * RESNET_MAX_CHANNELS]
    cdef ResnetMaps maps
    resnet_open(&maps, shape, rows, cols, scratch, places)
    planes_load(maps.branch, &maps.geometry, shape, planes)
    cdef const HeadWeight *weights = resnet_trunk(&maps, shape)
    policy_head(logits, weights, &maps.geometry, maps.trunk, channels)
    global_pool(pooled, &maps.geometry, maps.trunk, channels)
    value_head(value, &logits[rows * cols], weights + channels + 1, pooled, 2 * channels)

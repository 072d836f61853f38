# One convolutional layer in 8-bit integers, with a scale for each filter (Jacob et al., 2018).
#
# A feature map holds each cell's channels side by side, with a border of zeros round the board. A
# layer's weights are banks of sixteen filters. docs/network.md gives the layout and the bounds.

from libc.stddef cimport ptrdiff_t
from libc.stdint cimport int8_t, int16_t, int32_t, uint8_t, uint16_t
from libc.string cimport memcpy


cdef extern from "challenge/_core/network/inner_product.h" nogil:
    enum:
        TILE_CELLS
        BANK_FILTERS
        SCALE_BITS   # a scale and a bias count 16,384ths of an activation's step
    void inner_products(
        int32_t *sums, const uint8_t *bank, const uint8_t **cells, const ptrdiff_t *offsets,
        int taps, int inputs,
    )


cdef extern from "challenge/_core/network/vnni.h" nogil:
    ctypedef struct Convolution:
        const uint8_t *banks
        const uint8_t *source
        uint8_t *target
        const uint16_t *places
        const ptrdiff_t *offsets
        int cells, taps, inputs, filters, residual
    bint has_vnni()
    void vnni_convolve(Convolution layer)


cdef enum:
    ACTIVATION_BITS = 5    # an activation counts 32nds
    MAX_ACTIVATION = 127
    MAX_SCALE = 511
    MAX_BIAS = 1 << 29
    MAX_LANE_SUM = 32767 // MAX_ACTIVATION   # of the weights of one sign that share 16 bits
    MAX_TAPS = 9


# The start of a bank. Then come int8_t weights[inputs / 4][taps][BANK_FILTERS][4].
cdef packed struct Bank:
    int32_t biases[BANK_FILTERS]
    int32_t scales[BANK_FILTERS]


# Where a board's cells lie in a feature map. One column of zeros serves as both side borders.
cdef struct MapGeometry:
    int cells
    int taps
    int steps[MAX_TAPS]   # from a cell's place to each tap's
    uint16_t *places      # of each cell, and of the last again until a tile is full


cdef inline int map_places(int rows, int cols) noexcept nogil:
    return (rows + 2) * (cols + 1) + 1


cdef inline int tiled_cells(int rows, int cols) noexcept nogil:
    return (rows * cols + TILE_CELLS - 1) // TILE_CELLS * TILE_CELLS


cdef inline void geometry_start(
    MapGeometry *geometry, uint16_t *places, int rows, int cols, int taps
) noexcept nogil:
    """A hexagonal grid's seven taps are those of a 3x3 square without the first and the last."""
    cdef int row, col, cell, tap, square
    geometry.cells, geometry.taps, geometry.places = rows * cols, taps, places
    for tap in range(taps):
        square = tap + (MAX_TAPS - taps) // 2
        geometry.steps[tap] = (square // 3 - 1) * (cols + 1) + square % 3 - 1
    for row in range(rows):
        for col in range(cols):
            places[row * cols + col] = (row + 1) * (cols + 1) + col + 1
    for cell in range(rows * cols, tiled_cells(rows, cols)):
        places[cell] = places[cell - 1]


cdef inline size_t bank_bytes(int inputs, int taps) noexcept nogil:
    return sizeof(Bank) + BANK_FILTERS * inputs * taps


cdef inline bint bank_is_sound(const uint8_t *start, int inputs, int taps) noexcept nogil:
    """Whether no activations can overflow a sum. A lane is two inputs of a filter, on all taps."""
    cdef const Bank *bank = <const Bank *>start
    cdef const int8_t *weights = <const int8_t *>(start + sizeof(Bank))
    cdef int16_t positive[4 * BANK_FILTERS]
    cdef int16_t negative[4 * BANK_FILTERS]
    cdef int index, largest = 0
    for index in range(BANK_FILTERS):
        if not (0 <= bank.scales[index] <= MAX_SCALE
                and -MAX_BIAS <= bank.biases[index] <= MAX_BIAS):
            return False
    for _ in range(inputs // 4):
        for index in range(4 * BANK_FILTERS):
            positive[index] = negative[index] = 0
        for _ in range(taps):
            for index in range(4 * BANK_FILTERS):
                positive[index] += max(weights[index], 0)
                negative[index] -= min(weights[index], 0)
            weights += 4 * BANK_FILTERS
        for index in range(2 * BANK_FILTERS):
            largest = max(largest, positive[2 * index] + positive[2 * index + 1],
                          negative[2 * index] + negative[2 * index + 1])
    return largest <= MAX_LANE_SUM


cdef inline void activate(uint8_t **targets, const int32_t *sums, bint residual) noexcept nogil:
    """The clipped ReLU of a tile's sums. On a copy it is vectorised, and a cell may come twice."""
    cdef uint8_t tile[TILE_CELLS * BANK_FILTERS]
    cdef uint8_t kept = 255 if residual else 0
    cdef int index, total
    for index in range(TILE_CELLS):
        memcpy(&tile[index * BANK_FILTERS], targets[index], BANK_FILTERS)
    for index in range(TILE_CELLS * BANK_FILTERS):
        total = (sums[index] >> SCALE_BITS) + (tile[index] & kept)
        tile[index] = min(max(total, 0), <int>MAX_ACTIVATION)
    for index in range(TILE_CELLS):
        memcpy(targets[index], &tile[index * BANK_FILTERS], BANK_FILTERS)


cdef inline const uint8_t *convolve(
    const uint8_t *bank, const MapGeometry *geometry, const uint8_t *source, int inputs,
    uint8_t *target, int filters, bint residual,
) noexcept nogil:
    """Applies the layer at `bank` and returns its end. A residual layer adds to the target."""
    cdef int32_t sums[TILE_CELLS * BANK_FILTERS]
    cdef const uint8_t *sources[TILE_CELLS]
    cdef uint8_t *targets[TILE_CELLS]
    cdef ptrdiff_t offsets[MAX_TAPS]
    cdef int index, place, done, cells = geometry.cells
    for index in range(geometry.taps):
        offsets[index] = geometry.steps[index] * inputs
    if has_vnni():
        vnni_convolve(Convolution(bank, source, target, geometry.places, &offsets[0], cells,
                                  geometry.taps, inputs, filters, residual))
        return bank + filters // BANK_FILTERS * bank_bytes(inputs, geometry.taps)
    for _ in range(filters // BANK_FILTERS):
        done = 0
        while done < cells:
            for index in range(TILE_CELLS):
                place = geometry.places[done + index]
                sources[index], targets[index] = source + place * inputs, target + place * filters
            inner_products(sums, bank, sources, offsets, geometry.taps, inputs)
            activate(targets, sums, residual)
            done += TILE_CELLS
        bank += bank_bytes(inputs, geometry.taps)
        target += BANK_FILTERS
    return bank

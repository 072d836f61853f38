/* The inner products of a convolution, for a tile of cells and a bank of filters at once.
 *
 * Widening a product to 32 bits takes the multiplier as long as the product itself. So the products
 * of all taps are summed in 16 bits and widened once, by the instruction that also applies the
 * filter's scale. `bank_is_sound` shows that no sum overflows, so both builds are exact. */
#ifndef CHALLENGE_INNER_PRODUCT_H
#define CHALLENGE_INNER_PRODUCT_H

#include <stddef.h>

#include "challenge/_core/intrinsics.h"

enum { TILE_CELLS = 4, BANK_FILTERS = 16, SCALE_BITS = 14, VECTOR_FILTERS = HAS_AVX2 ? 8 : 4 };

/* Each filter has 32 bits of a vector: four weights, two partial sums or one sum. */
typedef int32_t Int32s __attribute__((vector_size(4 * VECTOR_FILTERS)));
typedef int16_t Int16s __attribute__((vector_size(4 * VECTOR_FILTERS)));

static inline Int32s int32s_load(const void *from) {
  Int32s vector;
  memcpy(&vector, from, sizeof vector);
  return vector;
}

/* Activations times weights, each two neighbouring products added. */
static inline Int16s multiply_bytes(Int32s activations, Int32s weights) {
#ifdef __AVX2__
  return (Int16s)_mm256_maddubs_epi16((__m256i)activations, (__m256i)weights);
#else
  Int16s a = (Int16s)activations, w = (Int16s)weights;
  return (a & 255) * (((w & 255) ^ 128) - 128) + (a >> 8) * (w >> 8);
#endif
}

/* Each filter's two partial sums, added and scaled. */
static inline Int32s widen(Int16s partial, Int32s scales) {
#ifdef __AVX2__
  return (Int32s)_mm256_madd_epi16((__m256i)partial, (__m256i)(scales | scales << 16));
#else
  Int32s pairs = (Int32s)partial;
  return ((((pairs & 65535) ^ 32768) - 32768) + (pairs >> 16)) * scales;
#endif
}

#define EACH_OF_TILE(cell, half)                                        \
  _Pragma("GCC unroll 8") for (int cell = 0; cell < TILE_CELLS; cell++) \
  _Pragma("GCC unroll 2") for (int half = 0; half < 2; half++)

/* sums[cell][filter] = bias + scale * (the inner product). `bank` is int32 biases[BANK_FILTERS],
 * int32 scales[BANK_FILTERS] and int8 weights[inputs / 4][taps][BANK_FILTERS][4], at any address.
 * Not inlined, as it needs every register. */
static __attribute__((noinline, unused)) void inner_products(
    int32_t *sums, const uint8_t *bank, const uint8_t *const *cells, const ptrdiff_t *offsets,
    int taps, int inputs) {
  enum { ROW = 4 * BANK_FILTERS, VECTOR = sizeof(Int32s) };
  for (int first = 0; first < BANK_FILTERS; first += 2 * VECTOR_FILTERS) {
    const uint8_t *biases = bank + 4 * first, *scales = biases + ROW, *weights = scales + ROW;
    Int32s totals[TILE_CELLS][2];
    EACH_OF_TILE(cell, half) totals[cell][half] = int32s_load(biases + half * VECTOR);
    for (int input = 0; input < inputs; input += 4) {
      Int16s partial[TILE_CELLS][2];
      EACH_OF_TILE(cell, half) partial[cell][half] = (Int16s){0};
      for (int tap = 0; tap < taps; tap++, weights += ROW) EACH_OF_TILE(cell, half) {
        int32_t four;
        memcpy(&four, cells[cell] + (offsets[tap] + input), 4);
        partial[cell][half] +=
            multiply_bytes((Int32s){0} + four, int32s_load(weights + half * VECTOR));
      }
      EACH_OF_TILE(cell, half)
        totals[cell][half] += widen(partial[cell][half], int32s_load(scales + half * VECTOR));
    }
    EACH_OF_TILE(cell, half)
      memcpy(sums + cell * BANK_FILTERS + first + half * VECTOR_FILTERS, &totals[cell][half],
             VECTOR);
  }
}

#undef EACH_OF_TILE

#endif

/* A whole convolution in AVX-512 VNNI, which the AVX2 build uses where the processor has it.
 *
 * One instruction adds four products to each of a bank's sixteen sums, in 32 bits. The numbers are
 * exactly those of convolution.pxd, which has the layout. */
#ifndef CHALLENGE_VNNI_H
#define CHALLENGE_VNNI_H

#include "challenge/_core/network/inner_product.h"

typedef struct {
  const uint8_t *banks, *source;
  uint8_t *target;
  const uint16_t *places;
  const ptrdiff_t *offsets; /* from a cell to each tap, in the source */
  int cells, taps, inputs, filters, residual;
} Convolution;

#if HAS_AVX2 && !defined(CHALLENGE_NO_VNNI)

#define VNNI __attribute__((target("avx512f,avx512vnni")))
#define EACH(index, count) _Pragma("GCC unroll 9") for (int index = 0; index < (count); index++)

/* Nine cells hide the instruction's latency, and waste little on 9x9, 11x11, 13x13 and 19x19. */
enum { VNNI_CELLS = 9, VNNI_ROW = 4 * BANK_FILTERS };

static inline int has_vnni(void) { return __builtin_cpu_supports("avx512vnni"); }

/* The cells from `first` on, for one or two banks from `filter` on. */
static inline __attribute__((always_inline)) VNNI void vnni_tile(
    const Convolution *layer, int first, int filter, int banks, int inputs, int taps) {
  const size_t bank_bytes = VNNI_ROW * (2 + inputs / 4 * taps);
  const uint8_t *start = layer->banks + filter / BANK_FILTERS * bank_bytes;
  const uint8_t *weights = start + 2 * VNNI_ROW, *cells[VNNI_CELLS];
  const int count = layer->cells - first;
  __m512i sums[VNNI_CELLS][2];
  EACH(cell, VNNI_CELLS) {
    cells[cell] = layer->source + layer->places[first + (cell < count ? cell : 0)] * inputs;
    EACH(bank, banks) sums[cell][bank] = _mm512_setzero_si512();
  }
  _Pragma("GCC unroll 1") for (int tap = 0; tap < taps; tap++, weights += VNNI_ROW)
    EACH(group, inputs / 4) {
      ptrdiff_t offset = layer->offsets[tap] + 4 * group;
      __m512i rows[2];
      EACH(bank, banks)
        rows[bank] = _mm512_loadu_si512(weights + bank * bank_bytes + group * taps * VNNI_ROW);
      EACH(cell, VNNI_CELLS) {
        int32_t four;
        memcpy(&four, cells[cell] + offset, 4);
        __m512i activations = _mm512_set1_epi32(four);
        /* With the intrinsic, gcc 12 copies every sum to another register and back. */
        EACH(bank, banks) __asm__("vpdpbusd %2, %1, %0"
                                  : "+v"(sums[cell][bank])
                                  : "v"(activations), "v"(rows[bank]));
      }
    }
  EACH(bank, banks) {
    __m512i biases = _mm512_loadu_si512(start + bank * bank_bytes);
    __m512i scales = _mm512_loadu_si512(start + bank * bank_bytes + VNNI_ROW);
    uint8_t *target = layer->target + filter + bank * BANK_FILTERS;
    EACH(cell, VNNI_CELLS) if (cell < count) {
      __m128i *out = (__m128i *)(target + layer->places[first + cell] * layer->filters);
      __m512i total = _mm512_add_epi32(biases, _mm512_mullo_epi32(sums[cell][bank], scales));
      total = _mm512_srai_epi32(total, SCALE_BITS);
      if (layer->residual)
        total = _mm512_add_epi32(total, _mm512_cvtepu8_epi32(_mm_loadu_si128(out)));
      total = _mm512_max_epi32(total, _mm512_setzero_si512());
      _mm_storeu_si128(out, _mm512_cvtsepi32_epi8(total)); /* which stops at 127 */
    }
  }
}

static inline __attribute__((always_inline)) VNNI void vnni_layer(
    const Convolution *layer, int banks, int inputs, int taps) {
  for (int filter = 0; filter < layer->filters; filter += banks * BANK_FILTERS)
    for (int first = 0; first < layer->cells; first += VNNI_CELLS)
      vnni_tile(layer, first, filter, banks, inputs, taps);
}

/* The shapes that ship get constant strides, as the registers are too few for variable ones. */
static __attribute__((noinline, unused)) VNNI void vnni_convolve(Convolution layer) {
  if (layer.filters % (2 * BANK_FILTERS)) vnni_layer(&layer, 1, layer.inputs, layer.taps);
  else if (layer.inputs != 32) vnni_layer(&layer, 2, layer.inputs, layer.taps);
  else if (layer.taps == 9) vnni_layer(&layer, 2, 32, 9);
  else vnni_layer(&layer, 2, 32, 7);
}

#undef EACH
#undef VNNI

#else

static inline int has_vnni(void) { return 0; }
static inline void vnni_convolve(Convolution layer) { (void)layer; }

#endif
#endif

/* Eight hidden units of the network for 8 x 8, in one Quad. Both builds give the same results.
 *
 * A unit has 32 bits: four weights, or two 16-bit partial sums. The sums wrap, which does no harm as
 * long as the unit's total fits. */
#ifndef CHALLENGE_OTHELLO_PATTERN_LAYER_H
#define CHALLENGE_OTHELLO_PATTERN_LAYER_H

#include "challenge/_core/network/vnni.h"

/* Four bytes times each unit's weights, which lie within 64 of zero, so that nothing saturates. */
static inline Quad layer_products(const uint8_t *bytes, const int8_t *weights) {
#ifdef __AVX2__
  int32_t four;
  memcpy(&four, bytes, 4);
  return (Quad)_mm256_maddubs_epi16(_mm256_set1_epi32(four), (__m256i)quad_load(weights));
#else
  typedef int16_t Signed __attribute__((vector_size(16)));
  typedef uint16_t Unsigned __attribute__((vector_size(16)));
  typedef uint32_t Words __attribute__((vector_size(16)));
  uint32_t four;
  Unsigned halves[2];
  memcpy(&four, bytes, 4);
  memcpy(halves, weights, sizeof halves);
  Unsigned pairs = (Unsigned)((Words){0} + four);
  for (int half = 0; half < 2; half++)
    halves[half] = (pairs & 255) * (Unsigned)((Signed)(halves[half] << 8) >> 8) +
                   (pairs >> 8) * (Unsigned)((Signed)halves[half] >> 8);
  return quad_load(halves);
#endif
}

#if HAS_AVX2 && !defined(CHALLENGE_NO_VNNI)
/* The sums of all 32 units at once, for codes of 3 bytes and a multiple of 4 terms. */
static __attribute__((noinline, unused, target("avx512f,avx512vnni"))) void layer_vnni(
    Quad *sums, const uint8_t *codes, const uint16_t *entries, const int8_t *weights, int terms) {
  __m512i parts[8] = {0}; /* four for each half of the units, to hide the instruction's latency */
  for (int term = 0; term < terms; term += 4, weights += sizeof parts)
    _Pragma("GCC unroll 8") for (int part = 0; part < 8; part++) {
      int32_t four;
      memcpy(&four, codes + 3 * (size_t)entries[term + part / 2], 4);
      __asm__("vpdpbusd %2, %1, %0"
              : "+v"(parts[part])
              : "v"(_mm512_set1_epi32(four)), "vm"(*(const __m512i_u *)(weights + 64 * part)));
    }
  _Pragma("GCC unroll 2") for (int half = 0; half < 2; half++) {
    __m512i total = _mm512_add_epi32(_mm512_add_epi32(parts[half], parts[half + 2]),
                                     _mm512_add_epi32(parts[half + 4], parts[half + 6]));
    _mm512_storeu_si512(sums + 2 * half, total & _mm512_set1_epi32(0xFFFF));
  }
}
#else
#define layer_vnni(...) ((void)0)
#endif

/* Adds each unit's output to its total. `head` has its bias and its weight, in 16 bits each. All
 * but the first `linear` units are rectified. */
static inline Quad layer_add_outputs(Quad totals, Quad sums, const void *head, int linear) {
  typedef int32_t Signed __attribute__((vector_size(32)));
  typedef uint32_t Unsigned __attribute__((vector_size(32)));
  Unsigned pairs = (Unsigned)sums, heads = (Unsigned)quad_load(head);
  Signed units = (Signed)(pairs + ((pairs + heads) << 16)) >> 16;
  units &= ~(units >> 31 & ((Signed){0, 1, 2, 3, 4, 5, 6, 7} >= linear));
  return (Quad)((Unsigned)totals + (Unsigned)(units * ((Signed)heads >> 16)));
}

static inline int32_t layer_total(Quad totals) {
  uint32_t lanes[8], total = 0;
  quad_store(lanes, totals);
  for (int lane = 0; lane < 8; lane++) total += lanes[lane];
  return (int32_t)total;
}

#endif

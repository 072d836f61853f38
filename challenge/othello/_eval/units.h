/* Sixteen 16-bit hidden units in one Quad. Each operation gives the same result in both builds. */
#ifndef CHALLENGE_OTHELLO_UNITS_H
#define CHALLENGE_OTHELLO_UNITS_H

#include "challenge/_core/intrinsics.h"

typedef int16_t Units __attribute__((vector_size(32)));

static inline Quad units_widen(const int8_t *row) {
#ifdef __AVX2__
  return (Quad)_mm256_cvtepi8_epi16(_mm_loadu_si128((const __m128i *)row));
#else
  int8_t bytes __attribute__((vector_size(16)));
  memcpy(&bytes, row, sizeof bytes);
  return (Quad)__builtin_convertvector(bytes, Units);
#endif
}

static inline Quad units_clip(Quad sums, int16_t most) {
#ifdef __AVX2__
  __m256i positive = _mm256_max_epi16((__m256i)sums, _mm256_setzero_si256());
  return (Quad)_mm256_min_epi16(positive, _mm256_set1_epi16(most));
#else
  Units units = (Units)sums;
  for (int unit = 0; unit < 16; unit++)
    units[unit] = units[unit] < 0 ? 0 : units[unit] > most ? most : units[unit];
  return (Quad)units;
#endif
}

static inline int32_t units_dot(Quad units, const int16_t *weights) {
#ifdef __AVX2__
  __m256i pairs = _mm256_madd_epi16((__m256i)units, (__m256i)quad_load(weights));
  __m128i sum = _mm_add_epi32(_mm256_castsi256_si128(pairs), _mm256_extracti128_si256(pairs, 1));
  sum = _mm_add_epi32(sum, _mm_unpackhi_epi64(sum, sum));
  return _mm_cvtsi128_si32(_mm_add_epi32(sum, _mm_srli_epi64(sum, 32)));
#else
  int16_t values[16];
  int32_t sum = 0;
  quad_store(values, units);
  for (int unit = 0; unit < 16; unit++) sum += values[unit] * weights[unit];
  return sum;
#endif
}

#endif

/* The few operations that Cython cannot spell. Each gives the same result in both builds. */
#ifndef CHALLENGE_INTRINSICS_H
#define CHALLENGE_INTRINSICS_H

#include <stdint.h>
#include <string.h>
#ifdef __AVX2__
#include <immintrin.h>
#define HAS_AVX2 1
#else
#define HAS_AVX2 0
#endif

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "saved games and weights are little-endian"
#endif

static inline int bits_count(uint64_t word) {
#if defined(__x86_64__) && !defined(__POPCNT__)
  /* The builtin would be a library call here. */
  word -= word >> 1 & 0x5555555555555555;
  word = (word & 0x3333333333333333) + (word >> 2 & 0x3333333333333333);
  return (int)(((word + (word >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56);
#else
  return __builtin_popcountll(word);
#endif
}

static inline uint64_t bits_select(uint64_t word, int rank) {
#ifdef __AVX2__
  return _pdep_u64((uint64_t)1 << rank, word);
#else
  while (rank--) word &= word - 1;
  return word & -word;
#endif
}

typedef uint64_t Quad __attribute__((vector_size(32)));

static inline Quad quad_of(uint64_t a, uint64_t b, uint64_t c, uint64_t d) {
  return (Quad){a, b, c, d};
}
static inline Quad quad_all(uint64_t word) { return (Quad){word, word, word, word}; }
static inline uint64_t quad_lane(Quad quad, int lane) { return quad[lane]; }
static inline Quad quad_is_zero(Quad quad) {
  /* SSE2 cannot compare 64-bit lanes. */
  return HAS_AVX2 ? (Quad)(quad == 0) : ((quad | -quad) >> 63) - 1;
}

static inline Quad quad_load(const void *from) {
  Quad quad;
  memcpy(&quad, from, sizeof quad);
  return quad;
}
static inline Quad quad_pairs(const uint64_t *low, const uint64_t *high) {
#ifdef __AVX2__
  return (Quad)_mm256_loadu2_m128i((const __m128i *)high, (const __m128i *)low);
#else
  return (Quad){low[0], low[1], high[0], high[1]};
#endif
}
static inline void quad_store(void *to, Quad quad) { memcpy(to, &quad, sizeof quad); }

static inline Quad quad_add_shorts(Quad a, Quad b) {
  typedef uint16_t Shorts __attribute__((vector_size(32)));
  return (Quad)((Shorts)a + (Shorts)b);
}

static inline uint64_t quad_union(Quad quad) {
#ifdef __AVX2__
  __m128i half = _mm256_castsi256_si128((__m256i)quad) | _mm256_extracti128_si256((__m256i)quad, 1);
  return (uint64_t)_mm_cvtsi128_si64(half | _mm_unpackhi_epi64(half, half));
#else
  return quad[0] | quad[1] | quad[2] | quad[3];
#endif
}

static inline int cpu_runs_avx2_build(void) {
#ifdef __x86_64__
  /* Every processor with BMI2 has LZCNT too. */
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
         __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
#else
  return 0;
#endif
}

#endif

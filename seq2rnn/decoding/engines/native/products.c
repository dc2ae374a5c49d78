// The one loop that is written for each kind of processor. The whole kernel is compiled once for
// each kind, and all give the same sums.
//
// multiply: sums[PANEL] = x[inputs] · panel. No factor is -128.
#include <string.h>

#include "kernel.h"

static inline int32_t group_at(const int8_t *x) {
    int32_t group;
    memcpy(&group, x, GROUP);
    return group;
}

#if defined(__AVX512VNNI__)
#include <immintrin.h>

// The instruction takes unsigned inputs, so each gets 128 more, and the sums start that much lower.
void multiply(const int8_t *x, const int8_t *panel, const int32_t *totals, size_t inputs, int32_t *sums) {
    __m512i sum[4];
    for (int j = 0; j < 4; j++)
        sum[j] = _mm512_mullo_epi32(_mm512_loadu_si512(totals + 16 * j), _mm512_set1_epi32(-128));
    for (size_t i = 0; i < inputs; i += GROUP, panel += PANEL * GROUP) {
        __m512i raised = _mm512_set1_epi32(group_at(x + i)) ^ _mm512_set1_epi8(-128);
        for (int j = 0; j < 4; j++)
            sum[j] = _mm512_dpbusd_epi32(sum[j], raised, _mm512_loadu_si512(panel + 64 * j));
    }
    for (int j = 0; j < 4; j++) _mm512_storeu_si512(sums + 16 * j, sum[j]);
}

#elif defined(__AVX2__)
#include <immintrin.h>

// The instruction takes unsigned inputs, so their signs move to the weights. It cannot saturate.
void multiply(const int8_t *x, const int8_t *panel, const int32_t *totals, size_t inputs, int32_t *sums) {
    __m256i sum[8] = {0};
    for (size_t i = 0; i < inputs; i += GROUP, panel += PANEL * GROUP) {
        __m256i group = _mm256_set1_epi32(group_at(x + i)), sizes = _mm256_abs_epi8(group);
        for (int j = 0; j < 8; j++) {
            __m256i weights = _mm256_loadu_si256((const __m256i *)panel + j);
            __m256i pairs = _mm256_maddubs_epi16(sizes, _mm256_sign_epi8(weights, group));
            sum[j] = _mm256_add_epi32(sum[j], _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
        }
    }
    for (int j = 0; j < 8; j++) _mm256_storeu_si256((__m256i *)sums + j, sum[j]);
}

#elif defined(__ARM_FEATURE_DOTPROD)
#include <arm_neon.h>

void multiply(const int8_t *x, const int8_t *panel, const int32_t *totals, size_t inputs, int32_t *sums) {
    int32x4_t sum[16] = {0};
    for (size_t i = 0; i < inputs; i += GROUP, panel += PANEL * GROUP) {
        int8x16_t group = vreinterpretq_s8_s32(vdupq_n_s32(group_at(x + i)));
        for (int j = 0; j < 16; j++) sum[j] = vdotq_s32(sum[j], group, vld1q_s8(panel + 16 * j));
    }
    for (int j = 0; j < 16; j++) vst1q_s32(sums + 4 * j, sum[j]);
}

#else

void multiply(const int8_t *x, const int8_t *panel, const int32_t *totals, size_t inputs, int32_t *sums) {
    int32_t sum[PANEL] = {0};
    for (size_t i = 0; i < inputs; i += GROUP, panel += PANEL * GROUP)
        for (int j = 0; j < PANEL; j++)
            for (int k = 0; k < GROUP; k++) sum[j] += x[i + k] * panel[GROUP * j + k];
    memcpy(sums, sum, sizeof sum);
}

#endif

#if defined(__aarch64__) && defined(__linux__)
#include <sys/auxv.h>
#endif

// Whether this processor can run the kernel that was compiled for a kind. The portable one is asked.
bool seq2rnn_supports(const char *kind) {
#if defined(__x86_64__)
    if (!strcmp(kind, "avx2")) return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    if (!strcmp(kind, "vnni"))
        return __builtin_cpu_supports("avx512vnni") && __builtin_cpu_supports("avx512bw");
#elif defined(__aarch64__) && defined(__linux__)
    if (!strcmp(kind, "dotprod")) return getauxval(AT_HWCAP) & HWCAP_ASIMDDP;
#elif defined(__aarch64__) && defined(__APPLE__)
    if (!strcmp(kind, "dotprod")) return true;
#endif
    return !strcmp(kind, "portable");
}

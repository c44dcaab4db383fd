/* The AVX-512 intrinsics that the core uses, lane by lane, so that its 16-lane code can be tested
 * on a processor without them. Shuffles and unpacks work within each quarter of a vector. */
#ifdef TIER_AVX512
#include <immintrin.h>
#include <math.h>

#define COUNT_LANES(v) (int)(sizeof(v) / sizeof((v)[0]))
#define EACH(first, second, formula)               \
    ({                                             \
        __typeof__(first) a_ = first, b_ = second; \
        __typeof__((first) + 0) result_ = a_;      \
        for (int i = 0; i < COUNT_LANES(a_); i++)  \
            result_[i] = formula;                  \
        (void)b_, result_;                         \
    })
#define SIGN_BITS(vector)                              \
    ({                                                 \
        unsigned bits_ = 0;                            \
        for (int i = 0; i < COUNT_LANES(vector); i++)  \
            bits_ |= (unsigned)((vector)[i] < 0) << i; \
        bits_;                                         \
    })
#define FIELD(choices, index) ((choices) >> 2 * (index) & 3)

#undef _mm512_roundscale_ps
#undef _mm512_roundscale_pd
#undef _mm512_shuffle_ps
#undef _mm512_shuffle_f32x4
#undef _mm512_insertf32x4

#define _mm512_min_ps(a, b) EACH(a, b, a_[i] < b_[i] ? a_[i] : b_[i])
#define _mm512_max_ps(a, b) EACH(a, b, a_[i] > b_[i] ? a_[i] : b_[i])
#define _mm512_sqrt_ps(a) EACH(a, a, __builtin_sqrt(a_[i]))
#define _mm512_floor_ps(a) EACH(a, a, __builtin_floor(a_[i]))
#define _mm512_roundscale_ps(a, to_nearest) EACH(a, a, __builtin_rint(a_[i]))
#define _mm512_rsqrt14_ps(a) EACH(a, a, (1 - 0x1p-14) / __builtin_sqrt(a_[i]))
#define _mm512_min_pd _mm512_min_ps
#define _mm512_max_pd _mm512_max_ps
#define _mm512_sqrt_pd _mm512_sqrt_ps
#define _mm512_floor_pd _mm512_floor_ps
#define _mm512_roundscale_pd _mm512_roundscale_ps
#define _mm512_movepi32_mask(a) SIGN_BITS((__v16si)(a))
#define _mm512_movepi64_mask(a) SIGN_BITS((__v8di)(a))
#define _mm512_unpacklo_ps(a, b) EACH(a, b, (i % 2 ? b_ : a_)[i / 4 * 4 + i % 4 / 2])
#define _mm512_unpackhi_ps(a, b) EACH(a, b, (i % 2 ? b_ : a_)[i / 4 * 4 + i % 4 / 2 + 2])
#define _mm512_shuffle_ps(a, b, choices) \
    EACH(a, b, (i % 4 < 2 ? a_ : b_)[i / 4 * 4 + FIELD(choices, i % 4)])
#define _mm512_shuffle_f32x4(a, b, choices) \
    EACH(a, b, (i < 8 ? a_ : b_)[4 * FIELD(choices, i / 4) + i % 4])
#define _mm512_insertf32x4(a, quad, place) EACH(a, a, i / 4 == (place) ? (quad)[i % 4] : a_[i])
#define _mm512_castps128_ps512(quad) EACH((__m512){0}, a_, i < 4 ? (quad)[i] : NAN)
#endif

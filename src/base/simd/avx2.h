/* See simd.h. */
#include "base/simd/bit_positions.h"

#include <immintrin.h>

typedef vi vm;

INLINE vf vmin(vf a, vf b)
{
    return _mm256_min_ps(a, b);
}
INLINE vf vmax(vf a, vf b)
{
    return _mm256_max_ps(a, b);
}
INLINE vf vmin_positive(vf a, vf b)
{
    return (vf)_mm256_min_epi32((__m256i)a, (__m256i)b);
}
INLINE vf vmax_positive(vf a, vf b)
{
    return (vf)_mm256_max_epi32((__m256i)a, (__m256i)b);
}
INLINE vf vleast(vf a, vf b)
{
    return _mm256_min_ps(b, a);
}
INLINE vf vgreatest(vf a, vf b)
{
    return _mm256_max_ps(b, a);
}
INLINE vf vround_down(vf a)
{
    return _mm256_floor_ps(a);
}
INLINE vf vsqrt(vf a)
{
    return _mm256_sqrt_ps(a);
}
INLINE vf vfma(vf a, vf b, vf c)
{
    return _mm256_fmadd_ps(a, b, c);
}

INLINE vm vless(vf a, vf b)
{
    return (vm)_mm256_cmp_ps(a, b, _CMP_LT_OQ);
}
INLINE vm vless_equal(vf a, vf b)
{
    return (vm)_mm256_cmp_ps(a, b, _CMP_LE_OQ);
}
INLINE vm vless_i(vi a, vi b)
{
    return a < b;
}
INLINE vm vsame(vu a, vu b)
{
    return a == b;
}
INLINE vf vselect(vm mask, vf yes, vf no)
{
    return _mm256_blendv_ps(no, yes, (vf)mask);
}
INLINE unsigned vbits(vm mask)
{
    return (unsigned)_mm256_movemask_ps((vf)mask);
}

INLINE size_t vcompress(uint32_t *out, vm mask, vu values)
{
    unsigned bits = vbits(mask);
    __m256i order = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)(lr_bit_positions + bits)));
    _mm256_storeu_si256((void *)out, _mm256_permutevar8x32_epi32((__m256i)values, order));
    return (size_t)__builtin_popcount(bits);
}

INLINE vf vgather(const void *items, vu index)
{
    return _mm256_i32gather_ps(items, (__m256i)index, 4);
}

INLINE vf vpermute(vf values, vu lane)
{
    return _mm256_permutevar8x32_ps(values, (__m256i)lane);
}

INLINE float vlowest(vf a)
{
    __m128 half = _mm_min_ps(_mm256_castps256_ps128(a), _mm256_extractf128_ps(a, 1));
    half = _mm_min_ps(half, _mm_movehl_ps(half, half));
    return _mm_cvtss_f32(_mm_min_ss(half, _mm_movehdup_ps(half)));
}

/* Transposes the 4x4 block in each 128-bit part. */
INLINE void vtranspose(const vf in[4], vf out[4])
{
    vf a = _mm256_unpacklo_ps(in[0], in[1]), b = _mm256_unpackhi_ps(in[0], in[1]);
    vf c = _mm256_unpacklo_ps(in[2], in[3]), d = _mm256_unpackhi_ps(in[2], in[3]);
    out[0] = _mm256_shuffle_ps(a, c, 0x44);
    out[1] = _mm256_shuffle_ps(a, c, 0xee);
    out[2] = _mm256_shuffle_ps(b, d, 0x44);
    out[3] = _mm256_shuffle_ps(b, d, 0xee);
}

INLINE void vload_rows4(const void *rows, size_t stride, const uint32_t *index, vf fields[4])
{
    const float *base = rows;
    vf parts[4];
    UNROLLED for (int i = 0; i < 4; i++) parts[i] =
        _mm256_loadu2_m128(base + stride * index[i + 4], base + stride * index[i]);
    vtranspose(parts, fields);
}

INLINE void vstore_rows4(void *rows, size_t stride, const uint32_t *index, const vf fields[4])
{
    float *base = rows;
    vf parts[4];
    vtranspose(fields, parts);
    UNROLLED for (int i = 0; i < 4; i++)
        _mm256_storeu2_m128(base + stride * index[i + 4], base + stride * index[i], parts[i]);
}

#include "base/simd/row_halves.h"

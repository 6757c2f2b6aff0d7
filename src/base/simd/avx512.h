/* See simd.h. */
#include <immintrin.h>

typedef __mmask16 vm;

INLINE vf vmin(vf a, vf b)
{
    return _mm512_min_ps(a, b);
}
INLINE vf vmax(vf a, vf b)
{
    return _mm512_max_ps(a, b);
}
INLINE vf vmin_positive(vf a, vf b)
{
    return (vf)_mm512_min_epi32((__m512i)a, (__m512i)b);
}
INLINE vf vmax_positive(vf a, vf b)
{
    return (vf)_mm512_max_epi32((__m512i)a, (__m512i)b);
}
INLINE vf vleast(vf a, vf b)
{
    return _mm512_min_ps(b, a);
}
INLINE vf vgreatest(vf a, vf b)
{
    return _mm512_max_ps(b, a);
}
INLINE vf vround_down(vf a)
{
    return _mm512_roundscale_ps(a, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC);
}
INLINE vf vsqrt(vf a)
{
    return _mm512_sqrt_ps(a);
}
INLINE vf vfma(vf a, vf b, vf c)
{
    return _mm512_fmadd_ps(a, b, c);
}

INLINE vm vless(vf a, vf b)
{
    return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ);
}
INLINE vm vless_equal(vf a, vf b)
{
    return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ);
}
INLINE vm vless_i(vi a, vi b)
{
    return _mm512_cmplt_epi32_mask((__m512i)a, (__m512i)b);
}
INLINE vm vsame(vu a, vu b)
{
    return _mm512_cmpeq_epi32_mask((__m512i)a, (__m512i)b);
}
INLINE vf vselect(vm mask, vf yes, vf no)
{
    return _mm512_mask_blend_ps(mask, no, yes);
}
INLINE unsigned vbits(vm mask)
{
    return mask;
}

INLINE size_t vcompress(uint32_t *out, vm mask, vu values)
{
    /* Compressing straight to memory is microcoded on some CPUs. */
    _mm512_storeu_si512(out, _mm512_mask_compress_epi32((__m512i)values, mask, (__m512i)values));
    return (size_t)__builtin_popcount(mask);
}

INLINE vf vgather(const void *items, vu index)
{
    return _mm512_i32gather_ps((__m512i)index, items, 4);
}
INLINE vf vpermute(vf values, vu lane)
{
    return _mm512_permutexvar_ps((__m512i)lane, values);
}

INLINE float vlowest(vf a)
{
    return _mm512_reduce_min_ps(a);
}

/* Transposes the 4x4 block in each 128-bit part. */
INLINE void vtranspose(const vf in[4], vf out[4])
{
    vf a = _mm512_unpacklo_ps(in[0], in[1]), b = _mm512_unpackhi_ps(in[0], in[1]);
    vf c = _mm512_unpacklo_ps(in[2], in[3]), d = _mm512_unpackhi_ps(in[2], in[3]);
    out[0] = _mm512_shuffle_ps(a, c, 0x44);
    out[1] = _mm512_shuffle_ps(a, c, 0xee);
    out[2] = _mm512_shuffle_ps(b, d, 0x44);
    out[3] = _mm512_shuffle_ps(b, d, 0xee);
}

INLINE void vload_rows4(const void *rows, size_t stride, const uint32_t *index, vf fields[4])
{
    const float *base = rows;
    vf parts[4];
    UNROLLED for (int i = 0; i < 4; i++)
    {
        vf part = _mm512_castps128_ps512(_mm_loadu_ps(base + stride * index[i]));
        part = _mm512_insertf32x4(part, _mm_loadu_ps(base + stride * index[i + 4]), 1);
        part = _mm512_insertf32x4(part, _mm_loadu_ps(base + stride * index[i + 8]), 2);
        parts[i] = _mm512_insertf32x4(part, _mm_loadu_ps(base + stride * index[i + 12]), 3);
    }
    vtranspose(parts, fields);
}

INLINE void vstore_rows4(void *rows, size_t stride, const uint32_t *index, const vf fields[4])
{
    float *base = rows;
    vf parts[4];
    vtranspose(fields, parts);
    UNROLLED for (int i = 0; i < 4; i++)
    {
        _mm_storeu_ps(base + stride * index[i], _mm512_castps512_ps128(parts[i]));
        _mm_storeu_ps(base + stride * index[i + 4], _mm512_extractf32x4_ps(parts[i], 1));
        _mm_storeu_ps(base + stride * index[i + 8], _mm512_extractf32x4_ps(parts[i], 2));
        _mm_storeu_ps(base + stride * index[i + 12], _mm512_extractf32x4_ps(parts[i], 3));
    }
}

INLINE void vload_rows8(const void *rows, size_t stride, const uint32_t *index, vf fields[8])
{
    const float *base = rows;
    vf pairs[8], blocks[8];
    UNROLLED for (int i = 0; i < 8; i++)
    {
        const uint32_t *first = index + (i < 4 ? i : i + 4);
        vf low = _mm512_castps256_ps512(_mm256_loadu_ps(base + stride * first[0]));
        pairs[i] = _mm512_insertf32x8(low, _mm256_loadu_ps(base + stride * first[4]), 1);
    }
    vtranspose(pairs, blocks);
    vtranspose(pairs + 4, blocks + 4);
    UNROLLED for (int i = 0; i < 4; i++)
    {
        fields[i] = _mm512_shuffle_f32x4(blocks[i], blocks[i + 4], 0x88);
        fields[i + 4] = _mm512_shuffle_f32x4(blocks[i], blocks[i + 4], 0xdd);
    }
}

INLINE void vstore_rows8(void *rows, size_t stride, const uint32_t *index, const vf fields[8])
{
    const __m512i early = _mm512_setr_epi64(0, 1, 8, 9, 2, 3, 10, 11);
    const __m512i late = _mm512_setr_epi64(4, 5, 12, 13, 6, 7, 14, 15);
    float *base = rows;
    vf pairs[8], blocks[8];
    UNROLLED for (int i = 0; i < 4; i++)
    {
        blocks[i] = (vf)_mm512_permutex2var_pd((__m512d)fields[i], early, (__m512d)fields[i + 4]);
        blocks[i + 4] =
            (vf)_mm512_permutex2var_pd((__m512d)fields[i], late, (__m512d)fields[i + 4]);
    }
    vtranspose(blocks, pairs);
    vtranspose(blocks + 4, pairs + 4);
    UNROLLED for (int i = 0; i < 8; i++)
    {
        const uint32_t *first = index + (i < 4 ? i : i + 4);
        _mm256_storeu_ps(base + stride * first[0], _mm512_castps512_ps256(pairs[i]));
        _mm256_storeu_ps(base + stride * first[4], _mm512_extractf32x8_ps(pairs[i], 1));
    }
}

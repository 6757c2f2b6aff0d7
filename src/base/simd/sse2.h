/* See simd.h. */
#include <emmintrin.h>

typedef vi vm;

INLINE vf vmin(vf a, vf b)
{
    return _mm_min_ps(a, b);
}
INLINE vf vmax(vf a, vf b)
{
    return _mm_max_ps(a, b);
}
INLINE vf vmin_positive(vf a, vf b)
{
    return vmin(a, b);
}
INLINE vf vmax_positive(vf a, vf b)
{
    return vmax(a, b);
}
INLINE vf vleast(vf a, vf b)
{
    return _mm_min_ps(b, a);
}
INLINE vf vgreatest(vf a, vf b)
{
    return _mm_max_ps(b, a);
}
INLINE vf vround_down(vf a)
{
    vf whole = _mm_cvtepi32_ps(_mm_cvttps_epi32(a));
    whole -= (vf)((a < whole) & (vi)_mm_set1_ps(1));
    vi has_fraction = (vf)((vu)a & 0x7fffffffU) < 0x1p23F;
    return (vf)((has_fraction & (vi)whole) | (~has_fraction & (vi)a));
}
INLINE vf vsqrt(vf a)
{
    return _mm_sqrt_ps(a);
}
INLINE vf vfma(vf a, vf b, vf c)
{
    return a * b + c;
}
INLINE unsigned vbits(vm mask)
{
    return (unsigned)_mm_movemask_ps((vf)mask);
}

INLINE float vlowest(vf a)
{
    a = _mm_min_ps(a, _mm_movehl_ps(a, a));
    return _mm_cvtss_f32(_mm_min_ss(a, _mm_shuffle_ps(a, a, 1)));
}

INLINE void vtranspose(const vf in[4], vf out[4])
{
    vf a = _mm_unpacklo_ps(in[0], in[1]), b = _mm_unpackhi_ps(in[0], in[1]);
    vf c = _mm_unpacklo_ps(in[2], in[3]), d = _mm_unpackhi_ps(in[2], in[3]);
    out[0] = _mm_movelh_ps(a, c);
    out[1] = _mm_movehl_ps(c, a);
    out[2] = _mm_movelh_ps(b, d);
    out[3] = _mm_movehl_ps(d, b);
}

#include "base/simd/four_lanes.h"

/* See simd.h. */
#include <arm_neon.h>

typedef vi vm;

INLINE vf vmin(vf a, vf b)
{
    return vminnmq_f32(a, b);
}
INLINE vf vmax(vf a, vf b)
{
    return vmaxnmq_f32(a, b);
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
    return vbslq_f32(vcltq_f32(b, a), b, a);
}
INLINE vf vgreatest(vf a, vf b)
{
    return vbslq_f32(vcltq_f32(a, b), b, a);
}
INLINE vf vround_down(vf a)
{
    return vrndmq_f32(a);
}
INLINE vf vsqrt(vf a)
{
    return vsqrtq_f32(a);
}
INLINE vf vfma(vf a, vf b, vf c)
{
    return vfmaq_f32(c, a, b);
}
INLINE unsigned vbits(vm mask)
{
    return vaddvq_u32((vu)mask & (vu){1, 2, 4, 8});
}
INLINE float vlowest(vf a)
{
    return vminnmvq_f32(a);
}

INLINE void vtranspose(const vf in[4], vf out[4])
{
    vf a = vzip1q_f32(in[0], in[2]), b = vzip2q_f32(in[0], in[2]);
    vf c = vzip1q_f32(in[1], in[3]), d = vzip2q_f32(in[1], in[3]);
    out[0] = vzip1q_f32(a, c);
    out[1] = vzip2q_f32(a, c);
    out[2] = vzip1q_f32(b, d);
    out[3] = vzip2q_f32(b, d);
}

#include "base/simd/four_lanes.h"

/* What SSE2 and NEON share: all that needs no intrinsic of its own. */

INLINE vm vless(vf a, vf b)
{
    return a < b;
}
INLINE vm vless_equal(vf a, vf b)
{
    return a <= b;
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
    return (vf)((mask & (vi)yes) | (~mask & (vi)no));
}

INLINE size_t vcompress(uint32_t *out, vm mask, vu values)
{
    unsigned bits = vbits(mask);
    size_t count = 0;
    UNROLLED for (int i = 0; i < 4; i++)
    {
        out[count] = values[i];
        count += bits >> i & 1;
    }
    return count;
}

INLINE vf vgather(const void *items, vu index)
{
    vu gathered = {0};
    UNROLLED for (int i = 0; i < 4; i++)
    {
        uint32_t item;
        memcpy(&item, (const uint32_t *)items + index[i], sizeof item);
        gathered[i] = item;
    }
    return (vf)gathered;
}

INLINE vf vpermute(vf values, vu lane)
{
    return (vf){values[lane[0] % 4], values[lane[1] % 4], values[lane[2] % 4], values[lane[3] % 4]};
}

INLINE void vload_rows4(const void *rows, size_t stride, const uint32_t *index, vf fields[4])
{
    vf parts[4];
    UNROLLED for (int i = 0; i < 4; i++)
        memcpy(&parts[i], (const float *)rows + stride * index[i], sizeof(vf));
    vtranspose(parts, fields);
}

INLINE void vstore_rows4(void *rows, size_t stride, const uint32_t *index, const vf fields[4])
{
    vf parts[4];
    vtranspose(fields, parts);
    UNROLLED for (int i = 0; i < 4; i++)
        memcpy((float *)rows + stride * index[i], &parts[i], sizeof(vf));
}

#include "base/simd/row_halves.h"

/* The vector vocabulary. Intrinsics stay in simd/, which has one file for each instruction set;
 * -DLR_ISA picks it, and the default is the baseline.
 *
 * vf, vu and vi hold LANES floats or integers and take C's operators. A vm holds one truth value a
 * lane and takes &, |, ^ and ~. Each file in simd/ gives the same few primitives:
 *
 *   vmin, vmax          with a NaN operand, either operand may come back
 *   vmin_positive       as vmin, but of two negative numbers either may come back, so it can
 *                       compare integers, which is quicker; vmax_positive too
 *   vleast(a, b)        b where b < a, else a, so that only a NaN in a comes back; vgreatest too
 *   vround_down         exact for every float
 *   vsqrt               exact: CPUs' estimates differ by maker, and pictures must not
 *   vfma(a, b, c)       a * b + c, fused where the hardware can
 *   vless, vless_equal  false for NaN; vless_i and vsame compare integers
 *   vselect(m, a, b)    a where m holds, else b
 *   vbits(m)            a bit for each lane
 *   vcompress           stores the chosen lanes side by side, and may write all LANES places
 *   vgather             32-bit items by index
 *   vpermute            lanes by index, modulo LANES
 *   vlowest             the least of all lanes
 *   vload_rows4/8, vstore_rows4/8   move records of 4 or 8 floats, found by index, to or from one
 *                       vector a field. They shuffle plain loads, which beats hardware gathers. */
#ifndef LR_BASE_SIMD_H
#define LR_BASE_SIMD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")

#ifndef LR_ISA
#define LR_ISA baseline
#endif
#define LANES_baseline 4
#define LANES_avx2 8
#define LANES_avx512 16
#define LR_JOIN_TOKENS(a, b) a##b
#define LR_JOIN(a, b) LR_JOIN_TOKENS(a, b)
#define LANES LR_JOIN(LANES_, LR_ISA)

typedef float vf __attribute__((vector_size(4 * LANES)));
typedef uint32_t vu __attribute__((vector_size(4 * LANES)));
typedef int32_t vi __attribute__((vector_size(4 * LANES)));

#if LANES == 16
#include "base/simd/avx512.h"
#elif LANES == 8
#include "base/simd/avx2.h"
#elif defined(__SSE2__)
#include "base/simd/sse2.h"
#else
#include "base/simd/neon.h"
#endif

INLINE vf vsplat(float value)
{
    return value - (vf){0};
}

INLINE vu vsplat_u(uint32_t value)
{
    return value + (vu){0};
}

INLINE vf vload(const void *values)
{
    vf loaded;
    memcpy(&loaded, values, sizeof loaded);
    return loaded;
}

INLINE vu vload_u(const void *values)
{
    return (vu)vload(values);
}

INLINE void vstore(void *values, vf vector)
{
    memcpy(values, &vector, sizeof vector);
}

INLINE void vstore_u(void *values, vu vector)
{
    vstore(values, (vf)vector);
}

/* 0, 1, 2... */
INLINE vu vlane_numbers(void)
{
    static const uint32_t numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return vload_u(numbers);
}

/* Both are for values that fit a signed integer. */
INLINE vf vto_float(vu value)
{
    return __builtin_convertvector((vi)value, vf);
}

INLINE vu vtruncate(vf value)
{
    return (vu) __builtin_convertvector(value, vi);
}

INLINE vu vselect_u(vm mask, vu yes, vu no)
{
    return (vu)vselect(mask, (vf)yes, (vf)no);
}

INLINE vm vis(vu value, uint32_t wanted)
{
    return vsame(value, vsplat_u(wanted));
}

INLINE vm vhas(vu value, uint32_t bit)
{
    return vis(value & bit, bit);
}

INLINE vm vpositive(vf value)
{
    return vless(vsplat(0), value);
}

INLINE vm vnegative(vf value)
{
    return vless(value, vsplat(0));
}

INLINE vm vall_lanes(void)
{
    return vis(vsplat_u(0), 0);
}

INLINE vm vno_lanes(void)
{
    return vis(vsplat_u(0), 1);
}

INLINE bool vany(vm mask)
{
    return vbits(mask) != 0;
}

/* Lanes 0 to count - 1. */
INLINE vm vfirst_lanes(size_t count)
{
    return vless_i((vi)vlane_numbers(), (vi)vsplat_u((uint32_t)count));
}

INLINE vf vabs(vf value)
{
    return (vf)((vu)value & 0x7fffffffU);
}

/* Negated where `sign` has its sign bit set. */
INLINE vf vflip_sign(vf value, vf sign)
{
    return (vf)((vu)value ^ ((vu)sign & 0x80000000U));
}

/* Zero where the mask does not hold. */
INLINE vf vkeep(vm mask, vf value)
{
    return vselect(mask, value, vsplat(0));
}

INLINE float vhighest(vf value)
{
    return -vlowest(-value);
}

#endif

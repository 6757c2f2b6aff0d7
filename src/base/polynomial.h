/* Polynomials of vectors. */
#ifndef LR_BASE_POLYNOMIAL_H
#define LR_BASE_POLYNOMIAL_H

#include "base/simd.h"

#define POLYNOMIAL(x, ...)                                                                         \
    vhorner(x, (const float[]){__VA_ARGS__}, sizeof((const float[]){__VA_ARGS__}) / sizeof(float))

/* Coefficients from the constant up. */
INLINE vf vhorner(vf x, const float *coefficients, size_t count)
{
    vf sum = vsplat(coefficients[count - 1]);
    UNROLLED for (size_t i = 2; i <= count; i++) sum =
        vfma(sum, x, vsplat(coefficients[count - i]));
    return sum;
}

INLINE vf vlerp(vf a, vf b, vf t)
{
    return vfma(b - a, t, a);
}

#endif

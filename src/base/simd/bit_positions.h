/* The table for AVX2's vcompress. There is one for all files, so that it stays in the cache. */
#ifndef LR_BASE_SIMD_BIT_POSITIONS_H
#define LR_BASE_SIMD_BIT_POSITIONS_H

#include <stdint.h>

/* Entry m lists, a byte each, the positions of the bits that are set in m. */
extern const uint64_t lr_bit_positions[256];

#endif

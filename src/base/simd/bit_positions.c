#include "base/simd/bit_positions.h"

#define BITS_BELOW(m, i) __builtin_popcount((m) & ((1U << (i)) - 1))
#define PLACED(m, i) ((m) >> (i)&1 ? (uint64_t)(i) << 8 * BITS_BELOW(m, i) : 0)
#define ENTRY(m)                                                                                   \
    (PLACED(m, 1) | PLACED(m, 2) | PLACED(m, 3) | PLACED(m, 4) | PLACED(m, 5) | PLACED(m, 6) |     \
     PLACED(m, 7))
#define ENTRIES4(m) ENTRY(m), ENTRY((m) + 1), ENTRY((m) + 2), ENTRY((m) + 3)
#define ENTRIES16(m) ENTRIES4(m), ENTRIES4((m) + 4), ENTRIES4((m) + 8), ENTRIES4((m) + 12)
#define ENTRIES64(m) ENTRIES16(m), ENTRIES16((m) + 16), ENTRIES16((m) + 32), ENTRIES16((m) + 48)

const uint64_t lr_bit_positions[256] = {ENTRIES64(0), ENTRIES64(64), ENTRIES64(128),
                                        ENTRIES64(192)};

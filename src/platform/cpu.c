#include "platform/cpu.h"

#ifdef __x86_64__
#include <cpuid.h>
#include <stdatomic.h>
#include <stdbool.h>

/* The registers that the operating system saves, as bits of XCR0. */
enum { SAVES_YMM = 0x06, SAVES_ZMM = 0xE6 };

static bool has_all(unsigned bits, unsigned wanted)
{
    return (bits & wanted) == wanted;
}

/* __builtin_cpu_supports would need a runtime library that not every linker here brings. */
static lr_cpu_level ask_cpu(void)
{
    unsigned a, b, c, d, saved;
    if (!__get_cpuid(1, &a, &b, &c, &d) || !has_all(c, bit_OSXSAVE | bit_FMA | bit_POPCNT))
        return LR_CPU_BASELINE;
    __asm__("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
    if (!__get_cpuid_count(7, 0, &a, &b, &c, &d) || !has_all(saved, SAVES_YMM) ||
        !has_all(b, bit_AVX2 | bit_BMI | bit_BMI2))
        return LR_CPU_BASELINE;
    if (!has_all(saved, SAVES_ZMM) ||
        !has_all(b, bit_AVX512F | bit_AVX512DQ | bit_AVX512BW | bit_AVX512VL))
        return LR_CPU_AVX2;
    return LR_CPU_AVX512;
}

/* Asked once: in a virtual machine, each cpuid traps to the host. */
lr_cpu_level lr_cpu_best_level(void)
{
    static atomic_int level = -1;
    if (level < 0)
        level = (int)ask_cpu();
    return (lr_cpu_level)level;
}
#else
lr_cpu_level lr_cpu_best_level(void)
{
    return LR_CPU_BASELINE;
}
#endif

#include "base/error.h"
#include "render/options.h"

#include <string.h>

enum { MOST_KERNELS = 3 };

/* Those that this CPU can run, the best last. */
static size_t list_kernels(const lr_kernel *kernels[MOST_KERNELS])
{
    size_t count = 0;
    kernels[count++] = &lr_kernel_baseline;
#ifdef __x86_64__
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
        !__builtin_cpu_supports("bmi2"))
        return count;
    kernels[count++] = &lr_kernel_avx2;
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl"))
        kernels[count++] = &lr_kernel_avx512;
#endif
    return count;
}

const lr_kernel *lr_choose_kernel(const char *name, lr_error *error)
{
    const char *source = name ? "isa" : "LUARAY_ISA";
    if (!name)
        name = getenv(source);
    const lr_kernel *kernels[MOST_KERNELS];
    size_t count = list_kernels(kernels);
    if (!name || !*name)
        return kernels[count - 1];
    for (size_t i = 0; i < count; i++)
        if (!strcmp(name, kernels[i]->name))
            return kernels[i];
    if (!strcmp(name, "avx2") || !strcmp(name, "avx512"))
        lr_fail(error, LR_ERROR_UNAVAILABLE, "%s is %s, but the best that this CPU has is %s",
                source, name, kernels[count - 1]->name);
    else
        lr_fail(error, LR_ERROR_ARGUMENT, "%s must be baseline, avx2 or avx512, got '%s'", source,
                name);
    return NULL;
}

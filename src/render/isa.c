#include "base/error.h"
#include "platform/cpu.h"
#include "render/options.h"

#include <string.h>

/* By lr_cpu_level. */
static const lr_kernel *const kernels[] = {&lr_kernel_baseline,
#ifdef __x86_64__
                                           &lr_kernel_avx2, &lr_kernel_avx512
#endif
};

const lr_kernel *lr_choose_kernel(const char *name, lr_error *error)
{
    const char *source = name ? "isa" : "LUARAY_ISA";
    if (!name)
        name = getenv(source);
    size_t count = sizeof kernels / sizeof *kernels, level = (size_t)lr_cpu_best_level();
    if (level < count)
        count = level + 1;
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

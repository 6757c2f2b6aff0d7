#include "platform/cpu.h"

#include "luaray.h"
#include "platform/posix/cgroup.h"

#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

static int available(void)
{
#ifdef __linux__
    cpu_set_t allowed[8]; /* one set holds 1,024 CPUs, and the call fails if there are more */
    if (sched_getaffinity(0, sizeof allowed, allowed))
        return 1;
    int count = CPU_COUNT_S(sizeof allowed, allowed);
    static atomic_int quota; /* read once, since that takes longer than a small render */
    if (!quota)
        quota = lr_cgroup_cpu_quota("/proc/self/cgroup", "/sys/fs/cgroup");
    return quota < count ? quota : count;
#else
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 1 ? (int)count : 1;
#endif
}

int lr_cpu_count(void)
{
    int count = available();
    return count < LR_MAX_THREADS ? count : LR_MAX_THREADS;
}

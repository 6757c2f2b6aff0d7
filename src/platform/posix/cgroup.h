/* The CPU quota of a Linux control group, as containers and batch systems set it. */
#ifndef LR_PLATFORM_POSIX_CGROUP_H
#define LR_PLATFORM_POSIX_CGROUP_H

/* The tightest quota on the process's group and its ancestors, in CPUs rounded up, or INT_MAX.
 * `membership` is a file like /proc/self/cgroup, and `mount` a folder like /sys/fs/cgroup. */
int lr_cgroup_cpu_quota(const char *membership, const char *mount);

#endif

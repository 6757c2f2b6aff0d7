#include "platform/posix/cgroup.h"

#include "platform/files.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Leaves `text` empty if the file cannot be read. */
static void read_text(const char *path, char *text, size_t capacity)
{
    int file;
    lr_file_info info;
    size_t count = 0;
    if (lr_file_open(path, &file, &info) == 0) {
        lr_file_read(file, text, capacity - 1, &count);
        lr_file_close(file);
    }
    text[count] = '\0';
}

/* The file's first or second number, or 0. */
static long long read_number(const char *folder, const char *name, int position)
{
    char path[LR_PATH_MAX + 32], text[64], *rest;
    snprintf(path, sizeof path, "%s/%s", folder, name);
    read_text(path, text, sizeof text);
    long long first = strtoll(text, &rest, 10);
    return position == 0 ? first : strtoll(rest, NULL, 10);
}

/* "No limit" is "max" in version 2, and -1 in version 1. */
static int quota_in(const char *folder, int version)
{
    long long quota = read_number(folder, version == 2 ? "cpu.max" : "cpu.cfs_quota_us", 0);
    if (quota <= 0)
        return INT_MAX;
    long long period = version == 2 ? read_number(folder, "cpu.max", 1)
                                    : read_number(folder, "cpu.cfs_period_us", 0);
    if (period <= 0 || quota / period >= INT_MAX)
        return INT_MAX;
    return (int)((quota - 1) / period + 1);
}

/* A container may see its own group at the mount's root, under a path that leads nowhere. Walking
 * all the way up covers that too. */
static int tightest_quota(const char *mount, const char *group, int version)
{
    char folder[LR_PATH_MAX];
    snprintf(folder, sizeof folder, "%s%s%s", mount, version == 2 ? "" : "/cpu", group);
    int tightest = INT_MAX;
    for (;;) {
        int quota = quota_in(folder, version);
        tightest = quota < tightest ? quota : tightest;
        char *slash = strrchr(folder, '/');
        if (!slash || slash < folder + strlen(mount))
            return tightest;
        *slash = '\0';
    }
}

static bool lists_cpu(char *controllers)
{
    for (char *name; (name = strsep(&controllers, ","));)
        if (strcmp(name, "cpu") == 0)
            return true;
    return false;
}

/* Each line is "number:controllers:path". Version 2 has one line, with no controllers. */
int lr_cgroup_cpu_quota(const char *membership, const char *mount)
{
    char text[8192], *rest = text;
    read_text(membership, text, sizeof text);
    int tightest = INT_MAX;
    for (char *line; (line = strsep(&rest, "\n"));) {
        strsep(&line, ":");
        char *controllers = strsep(&line, ":");
        if (!line)
            continue;
        int version = *controllers ? 1 : 2;
        if (version == 2 || lists_cpu(controllers)) {
            int quota = tightest_quota(mount, line, version);
            tightest = quota < tightest ? quota : tightest;
        }
    }
    return tightest;
}

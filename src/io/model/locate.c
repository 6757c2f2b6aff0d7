#include "io/model/locate.h"

#include "io/file.h"

#include <dirent.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

/* Respells `entry`, the last part of `path`, the way its folder has it. */
static bool match_case(char *path, char *entry)
{
    char first = *entry;
    *entry = '\0';
    DIR *folder = opendir(entry == path ? "." : path);
    *entry = first;
    if (!folder)
        return false;
    const struct dirent *candidate;
    do {
        candidate = readdir(folder);
    } while (candidate && !lr_equal_ignoring_case(candidate->d_name, entry));
    if (candidate)
        memcpy(entry, candidate->d_name, strlen(entry) + 1);
    closedir(folder);
    return candidate != NULL;
}

static bool look_in(const char *referrer, const char *subfolder, const char *name, lr_path *found)
{
    const char *slash = strrchr(referrer, '/');
    int folder_length = slash && *name != '/' ? (int)(slash + 1 - referrer) : 0;
    char *path = found->text;
    if (snprintf(path, PATH_MAX, "%.*s%s%s", folder_length, referrer, subfolder, name) >= PATH_MAX)
        return false;
    for (char *entry = path + folder_length; *entry;) {
        entry += strspn(entry, "/");
        char *end = entry + strcspn(entry, "/"), separator = *end;
        *end = '\0';
        if (access(path, F_OK) != 0 && !match_case(path, entry))
            return false;
        *end = separator;
        entry = end;
    }
    return is_file(path);
}

bool lr_locate(const char *referrer, const char *name, lr_path *found)
{
    lr_path slashed;
    if (snprintf(slashed.text, PATH_MAX, "%s", name) >= PATH_MAX)
        return false;
    for (char *at = slashed.text; (at = strchr(at, '\\'));)
        *at = '/';
    const char *tail = slashed.text;
    while (!look_in(referrer, "", tail, found)) {
        const char *slash = strchr(tail, '/');
        if (!slash)
            return look_in(referrer, "textures/", tail, found) ||
                   look_in(referrer, "../textures/", tail, found);
        tail = slash + strspn(slash, "/");
    }
    return true;
}

#include "io/model/locate.h"

#include "io/file.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    lr_path name;
    bool found;
} entry_search;

static bool compare_entry(void *context, const char *name)
{
    entry_search *search = context;
    search->found = lr_equal_ignoring_case(name, search->name.text);
    if (search->found)
        memcpy(search->name.text, name, strlen(name));
    return !search->found;
}

/* Respells `entry`, the last part of `path`, the way its folder has it. */
static bool match_case(char *path, char *entry)
{
    entry_search search = {0};
    size_t size = strlen(entry) + 1;
    memcpy(search.name.text, entry, size);
    *entry = '\0';
    lr_folder_list(entry == path ? "." : path, compare_entry, &search);
    memcpy(entry, search.name.text, size);
    return search.found;
}

static bool look_in(const char *referrer, const char *subfolder, const char *name, lr_path *found)
{
    int folder_length =
        lr_path_is_absolute(name) ? 0 : (int)(lr_path_base_name(referrer) - referrer);
    lr_file_info info;
    char *path = found->text;
    if (snprintf(path, LR_PATH_MAX, "%.*s%s%s", folder_length, referrer, subfolder, name) >=
        LR_PATH_MAX)
        return false;
    for (char *entry = path + folder_length; *entry;) {
        entry += strspn(entry, "/");
        char *end = entry + strcspn(entry, "/"), separator = *end;
        *end = '\0';
        if (lr_file_stat(path, &info) != 0 && !match_case(path, entry))
            return false;
        *end = separator;
        entry = end;
    }
    return lr_file_stat(path, &info) == 0 && info.kind == LR_FILE_REGULAR;
}

bool lr_locate(const char *referrer, const char *name, lr_path *found)
{
    lr_path slashed;
    if (snprintf(slashed.text, LR_PATH_MAX, "%s", name) >= LR_PATH_MAX)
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

#include "scene/bulk.h"

#include "base/hash.h"

#include <string.h>

void *lr_bulk_array(size_t count, lr_error *error)
{
    float *array = lr_alloc_raw(count + LR_ROW_SLACK, sizeof *array, error);
    if (array)
        memset(array + count, 0, LR_ROW_SLACK * sizeof *array);
    return array;
}

void *lr_bulk_copy(const void *values, size_t count, bool *ok, lr_error *error)
{
    if (!values || !*ok)
        return NULL;
    void *copy = lr_bulk_array(count, error);
    *ok = copy != NULL;
    return copy ? memcpy(copy, values, count * sizeof(float)) : NULL;
}

void lr_bulk_add_key(lr_bulk *bulk, const void *values, size_t count)
{
    lr_key_add(&bulk->key, values ? values : "", values ? count * sizeof(float) : 0);
}

void lr_bulk_release_trees(lr_bulk *bulk)
{
    lr_cache_put(&bulk->tree, NULL);
    lr_cache_put(&bulk->deformed_tree, NULL);
    lr_cache_put(&bulk->merged, NULL);
}

#include "scene/object_list.h"

#include "base/hash.h"

#include <assert.h>
#include <string.h>

typedef struct lr_slot_chain {
    uint32_t first, last;
} chain;

static void free_index(lr_slot_index *index)
{
    lr_index_map_free(&index->chain_of_key);
    free(index->chains.items);
    free(index->next.items);
    *index = (lr_slot_index){0};
}

static void close_up(lr_object_list *list)
{
    size_t kept = 0;
    for (size_t i = 0; i < list->slots.count; i++)
        if (list->slots.items[i])
            list->slots.items[kept++] = list->slots.items[i];
    list->slots.count = kept;
    free(list->hole_sums);
    list->hole_sums = NULL;
    list->holes = list->summed = 0;
    free_index(&list->by_address);
    free_index(&list->by_name);
}

void lr_list_free(lr_object_list *list)
{
    list->slots.count = 0;
    close_up(list);
    free(list->slots.items);
    *list = (lr_object_list){0};
}

size_t lr_list_slot(const lr_object_list *list, size_t index)
{
    size_t slot = 0;
    for (size_t step = list->summed; step && slot < list->summed; step /= 2) {
        size_t objects = step - list->hole_sums[slot + step - 1];
        if (objects <= index) {
            index -= objects;
            slot += step;
        }
    }
    return slot + index;
}

size_t lr_list_index(const lr_object_list *list, size_t slot)
{
    size_t index = slot;
    for (size_t end = slot < list->summed ? slot : list->summed; end; end &= end - 1)
        index -= list->hole_sums[end - 1];
    return index;
}

void lr_list_remove(lr_object_list *list, size_t slot)
{
    list->slots.items[slot] = NULL;
    if (!list->holes++) {
        for (list->summed = 2; list->summed < 2 * list->slots.count;)
            list->summed *= 2;
        list->hole_sums = lr_alloc(list->summed, sizeof *list->hole_sums, NULL);
    }
    if (!list->hole_sums || slot >= list->summed || 2 * list->holes > list->slots.count) {
        close_up(list);
        return;
    }
    for (size_t end = slot + 1; end <= list->summed; end += end & -end)
        list->hole_sums[end - 1]++;
}

static uint64_t name_key(const char *name)
{
    return lr_key_of_bytes(name, strlen(name)).low;
}

/* Brings the index up to date, as far as memory allows. */
static void extend(const lr_object_list *list, lr_slot_index *index)
{
    while (index->next.count < list->slots.count && lr_array_reserve(&index->next, 1, NULL) &&
           lr_array_reserve(&index->chains, 1, NULL)) {
        uint32_t slot = (uint32_t)index->next.count;
        const lr_object *object = list->slots.items[slot];
        const char *name = object ? lr_object_definition(object)->name : NULL;
        if (index == &list->by_name ? name != NULL : object != NULL) {
            uint64_t key = index == &list->by_name ? name_key(name) : (uintptr_t)object;
            uint32_t number = lr_index_map_find(&index->chain_of_key, key);
            if (number != LR_NO_INDEX) {
                chain *known = &index->chains.items[number];
                *(known->first == LR_NO_INDEX ? &known->first : &index->next.items[known->last]) =
                    slot;
                known->last = slot;
            } else if (lr_index_map_add(&index->chain_of_key, key, (uint32_t)index->chains.count,
                                        NULL)) {
                index->chains.items[index->chains.count++] = (chain){slot, slot};
            } else {
                return;
            }
        }
        index->next.items[index->next.count++] = LR_NO_INDEX;
    }
}

static bool matches(const lr_object *candidate, const lr_object *object, const char *name)
{
    if (!candidate || object)
        return candidate && candidate == object;
    const char *own = lr_object_definition(candidate)->name;
    return own && strcmp(own, name) == 0;
}

/* By `object`, or else by `name`. */
static size_t search(lr_object_list *list, const lr_object *object, const char *name)
{
    lr_slot_index *index = object ? &list->by_address : &list->by_name;
    extend(list, index);
    uint32_t number =
        lr_index_map_find(&index->chain_of_key, object ? (uintptr_t)object : name_key(name));
    if (number != LR_NO_INDEX) {
        assert(index->chains.items && index->next.items && list->slots.items);
        uint32_t *first = &index->chains.items[number].first;
        while (*first != LR_NO_INDEX && !list->slots.items[*first])
            *first = index->next.items[*first];
        for (uint32_t slot = *first; slot != LR_NO_INDEX; slot = index->next.items[slot])
            if (matches(list->slots.items[slot], object, name))
                return slot;
    }
    for (size_t slot = index->next.count; slot < list->slots.count; slot++)
        if (matches(list->slots.items[slot], object, name))
            return slot;
    return SIZE_MAX;
}

size_t lr_list_find_object(lr_object_list *list, const lr_object *object)
{
    return search(list, object, "");
}

size_t lr_list_find_name(lr_object_list *list, const char *name, uint64_t renames)
{
    if (list->renames != renames)
        free_index(&list->by_name);
    list->renames = renames;
    return search(list, NULL, name);
}

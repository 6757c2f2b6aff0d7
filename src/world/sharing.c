#include "world/sharing.h"

#include "scene/material.h"
#include "scene/objects/class.h"
#include "world/material_table.h"
#include "world/traits.h"

enum {
    SMALL_SCENE = 200000, /* placements */
    /* A repeated group is shared if it has this many items, or all its copies have that many. */
    LARGE_GROUP = 4096,
    MANY_ITEMS = 100000
};

typedef struct lr_container {
    size_t visits;
    size_t items; /* that it expands to, where a shared group inside is one; 0 until known */
    int level;    /* the longest chain of shared groups, itself included */
    bool is_pinned, is_shared;
} container;

static container *find(const lr_sharing *plan, const lr_object *object)
{
    uint32_t number = lr_index_map_find(&plan->numbers, (uintptr_t)object);
    return number == LR_NO_INDEX ? NULL : &plan->containers.items[number];
}

static lr_object *const *members_of(const lr_object *object, size_t *count)
{
    const lr_object_def *def = lr_object_definition(object);
    const lr_object_class *kind = lr_class_of(def->kind);
    *count = 0;
    return kind->members ? kind->members(def, count) : NULL;
}

/* Instances that hold no group are left out, since there may be millions of them. */
static bool count_visits(lr_sharing *plan, const lr_object *object, lr_error *error)
{
    const lr_object_def *def = lr_object_definition(object);
    if (def->kind != LR_GROUP)
        return def->kind != LR_INSTANCE || count_visits(plan, def->instance, error);
    container *known = find(plan, object);
    if (known) {
        known->visits++;
        return true;
    }
    if (!lr_index_map_add(&plan->numbers, (uintptr_t)object, (uint32_t)plan->containers.count,
                          error) ||
        !lr_array_push(&plan->containers, (container){.visits = 1}, error))
        return false;
    size_t count;
    lr_object *const *members = members_of(object, &count);
    for (size_t i = 0; i < count; i++)
        if (!count_visits(plan, members[i], error))
            return false;
    return true;
}

/* Lights, and formulas that follow their shape, need to know each place that they are in. */
static bool pins(const lr_sharing *plan, const lr_material *material)
{
    if (!material)
        return false;
    lr_material_def def = lr_material_definition(material);
    return lr_material_has_formula(&def) ||
           (!plan->shares_glow && lr_material_traits(&def, 0) & LR_TRAIT_EMITS);
}

static bool is_pinned(const lr_sharing *plan, const lr_object_def *def)
{
    const lr_object_class *kind = lr_class_of(def->kind);
    bool pinned = kind->role == LR_ROLE_LIGHT || pins(plan, def->material) ||
                  (kind->unit_shape && kind->unit_shape(def).is_endless);
    for (size_t i = 0; def->kind == LR_MESH && i < def->mesh->def.material_count; i++)
        pinned = pinned || pins(plan, def->mesh->def.materials[i]);
    return pinned;
}

/* Adds what the object brings to the container that holds it. */
static void add_member(const lr_sharing *plan, const lr_object *object, container *outer)
{
    const lr_object_def *def = lr_object_definition(object);
    container *known = def->kind == LR_GROUP ? find(plan, object) : NULL;
    container own = known ? *known : (container){0};
    if (!own.items) {
        own.items = 1;
        own.is_pinned = is_pinned(plan, def);
        size_t count;
        lr_object *const *members = members_of(object, &count);
        for (size_t i = 0; i < count; i++)
            add_member(plan, members[i], &own);
        own.is_shared = own.visits > 1 && !own.is_pinned && own.level < LR_MAX_LEVELS &&
                        (own.items >= LARGE_GROUP || own.visits * (own.items - 2) >= MANY_ITEMS) &&
                        own.items > 2;
        own.level += own.is_shared;
    }
    if (known)
        *known = own;
    outer->items += own.is_shared ? 1 : own.items;
    outer->level = own.level > outer->level ? own.level : outer->level;
    outer->is_pinned |= own.is_pinned;
}

bool lr_plan_sharing(lr_sharing *plan, const lr_scene *scene, size_t first, size_t end,
                     size_t placements, lr_error *error)
{
    if (placements <= SMALL_SCENE)
        return true;
    plan->shares_glow = placements > LR_MAX_ITEMS;
    for (size_t i = first; i < end; i++)
        if (!count_visits(plan, lr_scene_object(scene, i), error))
            return false;
    container top = {0};
    for (size_t i = first; i < end && plan->containers.count; i++)
        add_member(plan, lr_scene_object(scene, i), &top);
    return lr_check_items(top.items, error);
}

bool lr_is_shared(const lr_sharing *plan, const lr_object *group, const lr_material *inherited)
{
    const container *known = plan->containers.count ? find(plan, group) : NULL;
    return known && known->is_shared && !pins(plan, inherited);
}

void lr_sharing_free(lr_sharing *plan)
{
    lr_index_map_free(&plan->numbers);
    free(plan->containers.items);
}

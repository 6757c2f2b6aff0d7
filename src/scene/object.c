#include "base/memory.h"
#include "scene/check.h"
#include "scene/graph.h"
#include "scene/nesting.h"
#include "scene/objects/class.h"

#include <string.h>

struct lr_object {
    lr_handle handle;
    lr_object_def def;
    void *extras;   /* one block for the transforms and the name; NULL if there are none */
    lr_node node[]; /* one for a group, a solid or an instance, and otherwise none */
};

static const lr_graph_rules object_rules = {"a group or instance", "groups and instances",
                                            LR_MAX_NESTING};

static bool is_container(lr_object_kind kind)
{
    return lr_class_of(kind) && lr_class_of(kind)->members;
}

/* Whether the definition's `group` is in use. */
static bool has_list(lr_object_kind kind)
{
    return is_container(kind) && kind != LR_INSTANCE;
}

size_t lr_object_placements(const lr_object *object)
{
    return is_container(object->def.kind) ? (size_t)object->node->size : 1;
}

/* The one handle, apart from the material, that a definition holds. */
static void *geometry_of(const lr_object_def *def)
{
    const lr_object_class *kind = lr_class_of(def->kind);
    if (kind && kind->bulk)
        return kind->bulk(def);
    return def->kind == LR_INSTANCE ? def->instance : NULL;
}

static void release_members(const lr_object_def *def)
{
    for (size_t i = 0; i < def->group.count; i++)
        lr_release(def->group.members[i]);
    free((void *)def->group.members);
}

static void clear_object(void *self)
{
    lr_object *object = self;
    if (is_container(object->def.kind))
        lr_node_unlink(object->node);
    if (has_list(object->def.kind))
        release_members(&object->def);
    lr_release(geometry_of(&object->def));
    lr_release(object->def.material);
    free(object->extras);
}

/* Copies what `def` has of transforms and name into one block, and points it there. */
static bool copy_extras(lr_object_def *def, void **extras, lr_error *error)
{
    size_t transforms = (size_t)(def->transform != NULL) + (def->transform2 != NULL);
    size_t name_size = def->name ? strlen(def->name) + 1 : 0;
    if (!def->transform && !def->transform2 && !def->name)
        return true;
    lr_transform *next = lr_alloc_raw(transforms * sizeof *next + name_size, 1, error);
    if (!next)
        return false;
    *extras = next;
    if (def->transform)
        def->transform = memcpy(next++, def->transform, sizeof *next);
    if (def->transform2)
        def->transform2 = memcpy(next++, def->transform2, sizeof *next);
    if (def->name)
        def->name = memcpy(next, def->name, name_size);
    return true;
}

static bool link_children(lr_object *object, lr_object *const *children, size_t count,
                          lr_error *error)
{
    size_t nested = 0;
    for (size_t i = 0; i < count; i++)
        nested += is_container(children[i]->def.kind);
    lr_link *links = nested ? lr_alloc(nested, sizeof *links, error) : NULL;
    if (nested && !links)
        return false;
    for (size_t i = 0, linked = 0; linked < nested; i++)
        if (is_container(children[i]->def.kind))
            links[linked++].child = children[i]->node;
    return lr_node_relink(object->node, links, nested, count - nested, &object_rules, error);
}

/* Makes `def` point to a list of the group's own, and drops the list that it had. */
static bool replace_members(lr_object *group, lr_object_def *def, lr_error *error)
{
    const lr_object_def *old = &group->def;
    size_t count = def->group.count;
    if (old->group.members && def->group.members == old->group.members && count == old->group.count)
        return true;
    lr_object **members = lr_duplicate(def->group.members, count, sizeof(lr_object *), error);
    if (!members || !link_children(group, members, count, error)) {
        free(members);
        return false;
    }
    for (size_t i = 0; i < count; i++)
        lr_retain(members[i]);
    release_members(old);
    def->group.members = members;
    return true;
}

static bool replace_children(lr_object *object, lr_object_def *def, lr_error *error)
{
    if (has_list(def->kind))
        return replace_members(object, def, error);
    if (def->kind == LR_INSTANCE && def->instance != object->def.instance)
        return link_children(object, &def->instance, 1, error);
    return true;
}

bool lr_object_update(lr_object *object, const lr_object_def *def, lr_error *error)
{
    if (def->kind != object->def.kind)
        return lr_refuse(error, "the kind of an object cannot change");
    lr_object_def kept = *def;
    void *extras = NULL;
    if (!lr_object_def_check(def, error) || !copy_extras(&kept, &extras, error))
        return false;
    /* First, since it may be borrowed from a member that is about to go. */
    lr_retain(kept.material);
    if (!replace_children(object, &kept, error)) {
        lr_release(kept.material);
        free(extras);
        return false;
    }
    lr_retain(geometry_of(&kept));
    lr_release(geometry_of(&object->def));
    lr_release(object->def.material);
    free(object->extras);
    object->def = kept;
    object->extras = extras;
    return true;
}

lr_object *lr_object_create(const lr_object_def *def, lr_error *error)
{
    size_t size = sizeof(lr_object) + (is_container(def->kind) ? sizeof(lr_node) : 0);
    lr_object *object = lr_handle_create(size, clear_object, error);
    if (!object)
        return NULL;
    object->def.kind = def->kind;
    if (lr_object_update(object, def, error))
        return object;
    lr_release(object);
    return NULL;
}

const lr_object_def *lr_object_definition(const lr_object *object)
{
    return &object->def;
}

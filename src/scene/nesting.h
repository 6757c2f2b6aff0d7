/* How large a scene is once its groups and instances are expanded. */
#ifndef LR_SCENE_NESTING_H
#define LR_SCENE_NESTING_H

#include "base/index_map.h"

/* The number of objects, groups and instances included, that a full walk from here meets. It is
 * known without walking, and no object is ever past LR_MAX_PLACEMENTS or LR_MAX_NESTING. */
size_t lr_object_placements(const lr_object *object);
/* The same for a scene. That can be past the limit, if a group grew after it was added. */
bool lr_scene_measure(const lr_scene *scene, size_t *placements, lr_error *error);

/* For a walk that is at `entry`, and looks each material up in a map by its address. A million
 * objects are far apart in memory, so this starts fetching those a little further on. */
void lr_prefetch_entries(const lr_scene *scene, size_t entry, const lr_index_map *materials);

/* The most objects that a render can hold, once groups that are not shared are expanded. */
enum { LR_MAX_ITEMS = 20000000 };
enum { LR_MAX_LEVELS = 4 }; /* of shared groups inside each other */
bool lr_check_items(size_t items, lr_error *error);

/* What an object takes from those around it. An instance's material and id bind all inside it. */
typedef struct {
    uint32_t parent; /* its number in the walk; LR_NO_INDEX at the top */
    uint32_t entry;  /* the place in the scene that it descends from */
    const lr_material *material;
    int32_t id;
    bool material_binds, id_binds, hidden, shadowless;
} lr_inherited;

static inline lr_inherited lr_inherited_at_top(size_t entry)
{
    return (lr_inherited){
        .parent = LR_NO_INDEX, .entry = (uint32_t)entry, .id = (int32_t)entry + 1};
}

static inline void lr_inherit(lr_inherited *from, const lr_object_def *def)
{
    if (def->material && !from->material_binds) {
        from->material = def->material;
        from->material_binds = def->kind == LR_INSTANCE;
    }
    if (def->id && !from->id_binds) {
        from->id = def->id;
        from->id_binds = def->kind == LR_INSTANCE;
    }
    from->hidden |= def->hidden;
    from->shadowless |= def->shadowless;
}

#endif

/* Which groups a pose holds once, however often they are placed. Expanding a group is faster to
 * trace, so only scenes that would grow large share any. */
#ifndef LR_WORLD_SHARING_H
#define LR_WORLD_SHARING_H

#include "base/index_map.h"
#include "base/memory.h"
#include "scene/nesting.h"

/* Starts as {0}, which shares nothing. */
typedef struct {
    lr_index_map numbers; /* a group's or instance's address, to its place in `containers` */
    LR_ARRAY(struct lr_container) containers;
    bool shares_glow; /* the scene is too large for all that glows to be a light of its own */
} lr_sharing;

/* For the scene's objects from `first` up to `end`, which expand to `placements`. */
bool lr_plan_sharing(lr_sharing *plan, const lr_scene *scene, size_t first, size_t end,
                     size_t placements, lr_error *error);
/* `inherited` is the material that the container passes to its members, if any. */
bool lr_is_shared(const lr_sharing *plan, const lr_object *group, const lr_material *inherited);
void lr_sharing_free(lr_sharing *plan);

#endif

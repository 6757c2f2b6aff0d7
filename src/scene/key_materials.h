/* The materials' and the background's part of a scene's key. */
#ifndef LR_SCENE_KEY_MATERIALS_H
#define LR_SCENE_KEY_MATERIALS_H

#include "base/index_map.h"
#include "base/memory.h"
#include "scene/description.h"
#include "scene/key_records.h"

typedef struct {
    lr_description description; /* first, since its add_texture is given its address */
    lr_key key;                 /* of the materials so far */
    uint32_t material_count;
    LR_ARRAY(v1_detail) details;
    LR_ARRAY(v1_texture) textures;
    LR_ARRAY(lr_key) bitmaps;
    lr_index_map seen;
    lr_error *error;
    bool failed;
} lr_material_key;

lr_material_key lr_material_key_start(lr_error *error);
/* Adds a run of materials once for each `owner`, and gives the number of the first. */
uint32_t lr_material_key_add(lr_material_key *self, const void *owner,
                             const lr_material *const *materials, size_t count);
/* Adds the scene's background, completes `key`, and frees all else. False if anything failed. */
bool lr_material_key_finish(lr_material_key *self, const lr_scene_def *scene);

#endif

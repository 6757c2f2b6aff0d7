/* The key that films and checkpoints store to name their scene. It is made from definitions alone,
 * so the renderer's own tables are free to change. */
#ifndef LR_SCENE_KEY_H
#define LR_SCENE_KEY_H

#include "luaray.h"

/* Folds one pose of a shot into a key. Only the first brings materials and the background. */
bool lr_key_add_pose(lr_key *key, const lr_scene *scene, const lr_camera *camera, bool is_first,
                     lr_error *error);

#endif

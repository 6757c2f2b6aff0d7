/* Scenes, and ray queries about them. Part of luaray.h. */
#ifndef LUARAY_SCENE_H
#define LUARAY_SCENE_H

#include "background.h"
#include "camera.h"

typedef struct {
    lr_background background;
    lr_vec3 ambient; /* Phong mode only */
} lr_scene_def;

lr_scene_def lr_scene_defaults(void);
/* `def` may be NULL. */
lr_scene *lr_scene_create(const lr_scene_def *def, lr_error *error);
bool lr_scene_update(lr_scene *scene, const lr_scene_def *def, lr_error *error);
const lr_scene_def *lr_scene_definition(const lr_scene *scene);
bool lr_scene_add(lr_scene *scene, lr_object *object, lr_error *error);
/* Later objects move down. An index past the end does nothing. */
void lr_scene_remove(lr_scene *scene, size_t index);
void lr_scene_clear(lr_scene *scene);
size_t lr_scene_count(const lr_scene *scene);
/* Borrowed; NULL past the end. */
lr_object *lr_scene_object(const lr_scene *scene, size_t index);
bool lr_scene_bounds(const lr_scene *scene, lr_bounds *bounds, lr_error *error);

/* The same shot through another camera, at no cost. All shots made from one share the trees that
 * the first job on any of them builds. No pose can be added to either afterwards. */
lr_shot *lr_shot_with_camera(lr_shot *shot, const lr_camera *camera, lr_error *error);

typedef struct {
    double distance;
    lr_vec3 point, normal; /* the normal faces the ray */
    size_t object;         /* its place in the scene */
    size_t element;        /* the sphere or triangle within it */
    bool front_face;
} lr_hit;

/* A probe answers ray queries about a scene as it was when the probe was made, with the shutter
 * just open. One thread at a time may use it. */
lr_probe *lr_probe_create(const lr_scene *scene, lr_error *error);
/* Takes in the objects that were added to the scene since. Nothing else of it may have changed. */
bool lr_probe_extend(lr_probe *probe, const lr_scene *scene, lr_error *error);
/* Whether its answers can depend on an image's pixels, as they were when it took the image in. */
bool lr_probe_reads_images(const lr_probe *probe);
/* The nearest surface between two distances. `direction` need not be a unit vector; a ray that is
 * not finite, or has no direction, misses. */
bool lr_probe_hit(lr_probe *probe, lr_vec3 origin, lr_vec3 direction, double min, double max,
                  lr_hit *hit);

#endif

/* Model files, as one shape or with their structure. Part of luaray.h. */
#ifndef LUARAY_MODEL_H
#define LUARAY_MODEL_H

#include "camera.h"

typedef enum { LR_UP_Y, LR_UP_Z } lr_up_axis;

typedef struct {
    lr_choice smooth;
    double fit; /* if not 0, the longest side; the model then stands on the origin */
    lr_warnings warnings;
    lr_up_axis up; /* of the file; applied before `fit` */
    double radius; /* of a point cloud's spheres; 0: to suit their spacing */
    lr_interrupt interrupt;
} lr_model_options;

/* Whether this build reads glTF 2.0. */
bool lr_has_gltf(void);

/* Wherever model options are taken, NULL means these. Any number of threads may load at once. */
lr_model_options lr_model_defaults(void);
/* One mesh of all the faces of an OBJ, PLY, STL, glTF, GLB, FBX, DAE, 3DS or 3MF file. */
lr_mesh *lr_model_load(const char *path, const lr_model_options *options, lr_error *error);
/* An object of that mesh or, for a file of points alone, of spheres. */
lr_object *lr_model_load_object(const char *path, const lr_model_options *options, lr_error *error);

/* ---- With the structure kept ---- */

/* A handle that one thread at a time may use. */
typedef struct lr_scene_file lr_scene_file;

typedef struct {
    const char *name; /* may be NULL */
    lr_camera camera;
    double aspect; /* the width over the height that the file asks for, or 0 */
    bool moves;    /* in some animation */
} lr_file_camera;

typedef struct {
    const char *name; /* may be NULL */
    double duration;  /* in seconds */
} lr_file_animation;

/* All of it is borrowed from the file. Shapes, lights and cameras are placed in the scene's space.
 */
typedef struct {
    lr_scene *scene; /* the root, then the lights */
    lr_object *root; /* a group of all the shapes */
    lr_object *const *lights;
    lr_material *const *materials;
    const lr_file_camera *cameras;
    const lr_file_animation *animations;
    size_t light_count, material_count, camera_count, animation_count;
    size_t primitive_count; /* triangles and points in memory; instances add none */
} lr_scene_file_info;

/* At most one is set. */
typedef struct {
    lr_object *object; /* a shape or a light */
    const lr_file_camera *camera;
    lr_material *material;
} lr_found;

/* The file starts in its rest pose. */
lr_scene_file *lr_scene_file_load(const char *path, const lr_model_options *options,
                                  lr_error *error);
const lr_scene_file_info *lr_scene_file_describe(const lr_scene_file *file);
/* What the first node of this name holds; or else a material; or else a mesh, camera or light that
 * has the name itself. */
lr_found lr_scene_file_find(const lr_scene_file *file, const char *name);
/* Plays `count` animations at once; none gives the rest pose. It sets the transforms, vertices and
 * aims of what any animation moves, and keeps all other edits. A failure can leave some moved. */
bool lr_scene_file_pose(lr_scene_file *file, double time, const size_t *animations, size_t count,
                        lr_error *error);

#endif

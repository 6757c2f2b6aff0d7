/* The inside of an lr_scene_file, for the parts that fill it and move it. */
#ifndef LR_IO_MODEL_SCENE_FILE_H
#define LR_IO_MODEL_SCENE_FILE_H

#include "io/model/contents.h"

/* What a placement of a node became. */
typedef struct {
    lr_object *shape; /* its own, which has its transform; or else a group of those below it */
    lr_object *light;
    uint32_t camera;
    bool has_own_shape;
    lr_object *deforming; /* the mesh, in `shape`, whose vertices an animation can move */
} lr_file_node;

struct lr_scene_file {
    lr_handle handle;
    lr_scene_file_info info;
    LR_ARRAY(lr_object *) objects; /* a reference to each that was made; all else borrows */
    LR_ARRAY(lr_object *) lights;
    LR_ARRAY(lr_material *) materials; /* retained */
    LR_ARRAY(lr_file_camera) cameras;
    LR_ARRAY(lr_file_animation) animations;
    /* Only for a format that has nodes. */
    lr_doc doc;
    lr_doc_pose pose;
    lr_file_node *nodes; /* for each shown placement */
    lr_vec3 center;      /* of the model at rest, if it has cameras or lights */
};

/* Makes an object that the file owns. */
static inline lr_object *lr_file_add_object(lr_scene_file *file, const lr_object_def *def,
                                            lr_error *error)
{
    lr_object *object =
        lr_array_reserve(&file->objects, 1, error) ? lr_object_create(def, error) : NULL;
    if (object)
        file->objects.items[file->objects.count++] = object;
    return object;
}

static inline lr_object *lr_file_add_group(lr_scene_file *file, const char *name,
                                           lr_object *const *members, size_t count, lr_error *error)
{
    lr_object_def def = lr_object_defaults(LR_GROUP);
    def.name = name;
    def.group.members = members;
    def.group.count = count;
    return lr_file_add_object(file, &def, error);
}

static inline const lr_doc_node *lr_file_source(const lr_scene_file *file, size_t placement)
{
    return &file->doc.nodes.items[file->doc.placements.items[placement].node];
}

/* parts.c: the root of an OBJ, PLY or STL, with a shape for each named part. */
bool lr_file_build_parts(lr_scene_file *file, lr_model_contents *contents, lr_error *error);

/* shapes.c: the root and the shapes of the nodes, and moving one placement's to the pose. */
bool lr_file_build_shapes(lr_scene_file *file, const lr_model_options *options, lr_error *error);
bool lr_file_move_shape(lr_scene_file *file, size_t placement, lr_error *error);

/* aimed.c: the same for cameras and lights. */
bool lr_file_build_aimed(lr_scene_file *file, const lr_warnings *warnings, lr_error *error);
bool lr_file_move_aimed(lr_scene_file *file, size_t placement, lr_error *error);

#endif

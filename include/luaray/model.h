/* Model files. Part of luaray.h. */
#ifndef LUARAY_MODEL_H
#define LUARAY_MODEL_H

#include "base.h"

typedef enum { LR_UP_Y, LR_UP_Z } lr_up_axis;

typedef struct {
    lr_choice smooth;
    double fit; /* if not 0, the longest side; the model then stands on the origin */
    lr_warnings warnings;
    lr_up_axis up; /* of the file; applied before `fit` */
    double radius; /* of a point cloud's spheres; 0: to suit their spacing */
    lr_interrupt interrupt;
} lr_model_options;

lr_model_options lr_model_defaults(void);
/* OBJ, or through Assimp glTF, GLB, PLY, STL and FBX. `options` may be NULL. */
lr_mesh *lr_model_load(const char *path, const lr_model_options *options, lr_error *error);

#endif

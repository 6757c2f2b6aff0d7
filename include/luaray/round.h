/* Bulk geometry that is round about an axis: capsules, and turned meshes. Part of luaray.h. */
#ifndef LUARAY_ROUND_H
#define LUARAY_ROUND_H

#include "base.h"

/* Round-ended rods. A handle that never changes, and keeps its tree between renders. */
typedef struct lr_capsules lr_capsules;

typedef struct {
    size_t count;
    const float *from, *to, *radii;               /* the centres of the two ends, and the radius */
    size_t from_stride, to_stride, radius_stride; /* in floats: 3, 3 and 1; 0 shares one value */
    const float *colors; /* optional, 3 each: replace the material's colour */
} lr_capsules_def;

lr_capsules_def lr_capsules_defaults(void);
lr_capsules *lr_capsules_create(const lr_capsules_def *def, lr_error *error);
const lr_capsules_def *lr_capsules_definition(const lr_capsules *capsules);

#define LR_MAX_LATHE_SEGMENTS 65536

/* A profile turned about y. The faces look outward whichever way it runs. A bend of more than 40
 * degrees, or a repeated point, is an edge; the rest is shaded smooth. */
typedef struct {
    size_t count;
    const float *profile; /* 2 each: radius and y */
    int segments;         /* round the axis */
} lr_lathe_def;

lr_lathe_def lr_lathe_defaults(void);
lr_mesh *lr_lathe_create(const lr_lathe_def *def, lr_error *error);

#endif

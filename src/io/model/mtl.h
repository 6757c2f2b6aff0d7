/* One material of an MTL file, as the file puts it. */
#ifndef LR_IO_MODEL_MTL_H
#define LR_IO_MODEL_MTL_H

#include "io/model/assets.h"

typedef enum {
    LR_MTL_KA,
    LR_MTL_KD,
    LR_MTL_KS,
    LR_MTL_KE,
    LR_MTL_TF,
    LR_MTL_NS,
    LR_MTL_NI,
    LR_MTL_D,
    LR_MTL_TR,
    LR_MTL_PR,
    LR_MTL_PM,
    LR_MTL_PS,
    LR_MTL_PC,
    LR_MTL_PCR,
    LR_MTL_ILLUM,
    LR_MTL_NORM,
    LR_MTL_BUMP,
    LR_MTL_DISP,
    LR_MTL_REFL,
    LR_MTL_PROPERTY_COUNT
} lr_mtl_property;

typedef struct {
    bool given;
    lr_vec3 value; /* a single number is in all three */
    lr_map map;
    double gain;          /* multiplies the map */
    double bump_strength; /* -bm */
} lr_mtl_entry;

/* Starts as {0}. */
typedef struct {
    lr_mtl_entry entries[LR_MTL_PROPERTY_COUNT];
    const char *name;
    bool from_blender; /* the file's opening comment says so */
} lr_mtl;

/* The nearest of our materials. */
lr_material *lr_mtl_convert(const lr_mtl *mtl, lr_assets *assets, lr_error *error);

#endif

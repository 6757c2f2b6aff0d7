/* A surface that glows and reflects nothing. */
#include "kernel/shading/bsdf.h"

const bsdf_class emissive_bsdf = {0};

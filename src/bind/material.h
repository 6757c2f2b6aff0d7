/* Materials. */
#ifndef LRB_MATERIAL_H
#define LRB_MATERIAL_H

#include "bind/class.h"

extern const lrb_class lrb_material_class;

#endif

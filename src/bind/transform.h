/* Immutable affine transforms. */
#ifndef LRB_TRANSFORM_H
#define LRB_TRANSFORM_H

#include "bind/class.h"

extern const lrb_class lrb_transform_class; /* its memory is an lr_transform */
extern const lrb_kind lrb_transform_kind;   /* lr_transform */

#endif

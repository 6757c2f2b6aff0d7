/* The kind of field that takes a picture, as a path or an image. */
#ifndef LRB_SOURCE_H
#define LRB_SOURCE_H

#include "bind/class.h"

extern const lrb_kind lrb_source_kind; /* lr_source */

#endif

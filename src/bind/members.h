/* The kind of field that holds a list of shapes. */
#ifndef LRB_MEMBERS_H
#define LRB_MEMBERS_H

#include "bind/class.h"

extern const lrb_kind lrb_members_kind; /* lr_object_def.group */

#endif

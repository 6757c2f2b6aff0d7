/* Fields of bulk geometry, each stored in an lrb_array. They take a list of values, a flat list of
 * numbers, a string of float32, or a list read from another such field. */
#ifndef LRB_BULK_H
#define LRB_BULK_H

#include "bind/fields.h"
#include "bind/list.h"

extern const lrb_kind lrb_points_kind, lrb_colors_kind, lrb_uvs_kind;
extern const lrb_kind lrb_radii_kind; /* also one number for all */
extern const lrb_kind lrb_faces_kind; /* index lists or flat triples, from 1 */

/* The `get` of these fields: a view of the core's own array, or nil. */
void lrb_get_array(lua_State *L, const lrb_field *field);

/* Checks that an optional array has an entry for each of `count` things called `noun`. */
bool lrb_match_count(const lrb_array *array, const char *name, size_t count, const char *noun,
                     lr_error *error);

#endif

/* Read-only lists: a group's shapes, a model's materials, and bulk geometry. */
#ifndef LRB_LIST_H
#define LRB_LIST_H

#include "bind/userdata.h"

typedef enum {
    LRB_OBJECTS,   /* the user value is a table of shapes; the storage is scratch */
    LRB_MATERIALS, /* lr_material * */
    LRB_NUMBERS,   /* 1 float each */
    LRB_PAIRS,     /* 2 floats each */
    LRB_VECTORS,   /* 3 floats each */
    LRB_TRIANGLES, /* 3 uint32_t each, from 0 */
    LRB_POLYGONS   /* uint32_t: each one's number of corners, then those; never shown to scripts */
} lrb_layout;

typedef struct {
    const void *items;
    size_t count;
    size_t stride; /* in floats; 0 shares one item */
    lrb_layout layout;
    void *owner; /* the core's handle that holds the items; NULL if they come from the script */
} lrb_array;

typedef struct {
    lrb_box box; /* retains the array's owner */
    lrb_array array;
    lr_vec3 origin;  /* added to vectors as they are read: a mesh that is far from zero has one */
    void *storage[]; /* the items, if they have no owner */
} lrb_list;

extern const lrb_class lrb_list_class;

/* Pushes a list whose items are `bytes` of its own storage. */
lrb_list *lrb_new_list(lua_State *L, lrb_layout layout, size_t count, size_t bytes);

#endif

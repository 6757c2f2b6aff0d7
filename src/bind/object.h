/* What shapes and lights share: all are an lr_object to the core. */
#ifndef LRB_OBJECT_H
#define LRB_OBJECT_H

#include "bind/bind.h"
#include "bind/kinds.h"
#include "bind/material.h"

/* An lr_object_def and the transforms that it points to. Larger definitions start with one. */
typedef struct {
    lr_object_def core;
    lr_transform transform, transform2;
    bool has_transform, has_transform2;
} lrb_object_def;

#define LRB_OBJECT_FIELD(name, kind, member) LRB_FIELD(name, kind, lrb_object_def, core.member)

/* clang-format off */
#define LRB_OBJECT_FIELDS                                                                          \
    {LRB_OBJECT_FIELD("name", string, name)},                                                      \
    {LRB_FIELD("transform", transform, lrb_object_def, transform),                                 \
     .flag = offsetof(lrb_object_def, has_transform)},                                             \
    {LRB_FIELD("transform2", transform, lrb_object_def, transform2),                               \
     .flag = offsetof(lrb_object_def, has_transform2)}

#define LRB_SHAPE_FIELDS                                                                           \
    {LRB_OBJECT_FIELD("material", handle, material), .holds = &lrb_material_class},                \
    LRB_OBJECT_FIELDS,                                                                             \
    {LRB_OBJECT_FIELD("id", integer, id), .min = 1, .max = LR_MAX_ID},                             \
    {LRB_OBJECT_FIELD("backdrop", boolean, backdrop)}, \
    {LRB_OBJECT_FIELD("hidden", boolean, hidden)}, \
    {LRB_OBJECT_FIELD("casts_shadow", negated, shadowless)}
/* clang-format on */

extern const lrb_class lrb_shape_class, lrb_light_class; /* the two families */
extern const lrb_class lrb_mesh_class;
extern const lrb_record lrb_object_record;

void lrb_object_defaults(int kind, void *definition);
void lrb_object_load(const lrb_box *box, void *definition);
bool lrb_object_commit(lrb_box *box, void *definition, const lrb_edit *edit, lr_error *error);

/* lrb_identify, for a shape or a light. */
void lrb_identify_object(lua_State *L, lr_object *object);
/* Returns min and max, or nil, to Lua. */
int lrb_return_bounds(lua_State *L, lr_bounds bounds);

#endif

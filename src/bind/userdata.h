/* Our kinds of userdata: their metatables, and the boxes that own handles of the core.
 *
 * Any Lua call that allocates can run a finalizer, which can close or edit any object. So a
 * function makes its Lua values first, and takes handles out of their boxes last. */
#ifndef LRB_USERDATA_H
#define LRB_USERDATA_H

#include "bind/arguments.h"

typedef struct lrb_class lrb_class;
typedef struct lrb_field lrb_field;
typedef struct lrb_record lrb_record;

struct lrb_class {
    const char *name;                      /* as messages call it: "sphere", "material.metal" */
    const lrb_class *base;                 /* optional: the family, which lends its methods */
    const luaL_Reg *methods, *metamethods; /* optional */
    const lrb_field *fields;               /* optional; see fields.h */
    const lrb_record *record;              /* makes the fields editable */
    const char *const *positional;         /* optional: the fields of the short form, then NULL */
    int kind;                              /* the core's lr_*_kind */
    int slots; /* user values, besides those in which fields keep objects alive */
    /* Of a family: the class that a handle belongs to. */
    const lrb_class *(*class_of)(const void *handle);
    lua_CFunction item; /* optional: object[number] */
    bool boxed;         /* the memory starts with an lrb_box */
    bool replaceable;   /* its handle can outlive it and get another userdata; see identity.h */
    bool closable;      /* has :close() and supports <close> */
};

typedef struct {
    void *handle;   /* of the core, or NULL; released with the box */
    size_t charged; /* its bytes, as far as the collector has been told */
    bool closed;
} lrb_box;

/* Makes the protected metatable, whose __index and __newindex refuse unknown names. */
void lrb_register(lua_State *L, const lrb_class *type);
void lrb_add_functions(lua_State *L, int table, const luaL_Reg *functions);
void lrb_push_methods(lua_State *L, const lrb_class *type);
/* Pushes a zeroed userdata with `slots` user values. */
void *lrb_new(lua_State *L, const lrb_class *type, size_t size, int slots);
/* Pushes an empty box, to be filled once it is safe from errors. */
lrb_box *lrb_new_box(lua_State *L, const lrb_class *type);
void lrb_close(lua_State *L, lrb_box *box);

/* NULL for a value that is not ours. */
const lrb_class *lrb_class_of(lua_State *L, int index);
/* The memory of a value of this class or family, closed or not; else NULL. */
void *lrb_test(lua_State *L, int index, const lrb_class *type);
/* The same, but raises for other values and for closed ones. */
void *lrb_check(lua_State *L, int index, const lrb_class *type, const char *function,
                const char *field);
void *lrb_check_handle(lua_State *L, int index, const lrb_class *type, const char *function,
                       const char *field);
/* Argument 1 of a method such as "scene:add"; explains scene.add(x). */
void *lrb_self(lua_State *L, const lrb_class *type, const char *function);

/* The default __index, for classes that try something quicker first. */
int lrb_index(lua_State *L);

#endif

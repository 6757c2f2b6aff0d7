/* The tables that describe a type of userdata: its class, its fields, and how those reach the core.
 * metatable.c and constructor.c turn them into Lua objects. */
#ifndef LRB_CLASS_H
#define LRB_CLASS_H

#include "bind/lua_api.h"
#include "luaray.h"

enum { LRB_MAX_FIELDS = 48, LRB_MAX_DEFINITION = 2048 };

typedef struct lrb_class lrb_class;
typedef struct lrb_field lrb_field;

/* The start of every userdata that owns a handle of the core. */
typedef struct {
    void *handle;   /* may be NULL; released when the box is closed or collected */
    size_t charged; /* the handle's size in bytes, as reported to the collector by lrb_charge */
    bool closed;
    bool adopted; /* made by lrb_identify, for a handle that already existed */
} lrb_box;

/* A Lua value, at a stack index, that is being assigned to a field. */
typedef struct {
    const char *function; /* for error messages */
    const lrb_field *field;
    int index;
} lrb_given;

/* The type of a field: how a Lua value converts to and from a struct member. */
typedef struct {
    size_t size; /* of the member */
    /* Optional. Does the part of the conversion that allocates or runs Lua code, and leaves its
     * result at the same stack index for `store`. */
    void (*prepare)(lua_State *L, const lrb_given *given);
    void (*store)(lua_State *L, const lrb_given *given, void *member);
    /* Not needed by fields with `choices` or `holds`. If `keeps` is set, it is called with the kept
     * value or nil on top of the stack, which is the result unless it pushes another. */
    void (*push)(lua_State *L, const void *member);
    bool keeps;   /* the object keeps an assigned userdata alive, in a user value */
    bool is_list; /* as a first argument it takes the whole list part: group{a, b, c} */
} lrb_kind;

/* A list of fields ends with {0}. */
struct lrb_field {
    const char *name;
    const lrb_kind *kind;       /* NULL: read-only */
    size_t offset;              /* in the definition */
    size_t flag;                /* if not 0, the offset of a bool that says whether it is set */
    bool required;              /* the others go back to their defaults when given nil */
    int min, max;               /* for lrb_integer_kind */
    const char *const *choices; /* for lrb_choice_kind: a name for each value, then NULL */
    const lrb_class *holds;     /* for lrb_handle_kind: the class or family of the value */
    /* Optional: pushes the field of the open object at index 1, in place of the kind's `push`. */
    void (*get)(lua_State *L, const lrb_field *field);
};

#define LRB_FIELD(name_, kind_, definition, member)                                                \
    .name = (name_), .kind = &lrb_##kind_##_kind, .offset = offsetof(definition, member)

/* The assignments of one call. */
typedef struct {
    const char *function;
    const lrb_field *fields;
    int count;
    lrb_given given[LRB_MAX_FIELDS];
} lrb_edit;

/* Converts between an object and its definition, the struct that its fields are members of. */
typedef struct {
    size_t size; /* of the userdata; 0: just the box */
    void (*defaults)(int kind, void *definition);
    void (*load)(const lrb_box *box, void *definition);
    /* Fills an empty box, or updates a full one. */
    bool (*commit)(lrb_box *box, void *definition, const lrb_edit *edit, lr_error *error);
    size_t (*weigh)(const lrb_box *box); /* optional: the handle's size in bytes, if it is large */
} lrb_record;

/* Room for any definition. */
typedef union {
    max_align_t alignment;
    unsigned char bytes[LRB_MAX_DEFINITION];
} lrb_definition;

#define LRB_CHECK_DEFINITION(type)                                                                 \
    _Static_assert(sizeof(type) <= LRB_MAX_DEFINITION, "raise LRB_MAX_DEFINITION")

/* A family, such as "material", is a class that is only the base of others. */
struct lrb_class {
    const char *name;                      /* as messages call it: "sphere", "material.metal" */
    const lrb_class *base;                 /* optional: the family, whose methods it inherits */
    const luaL_Reg *methods, *metamethods; /* optional */
    const lrb_field *fields;               /* optional */
    const lrb_record *record;              /* makes the fields editable */
    /* The fields that can be given without their names, then NULL. By default, the required ones.
     */
    const char *const *positional;
    int kind;  /* the core's lr_*_kind */
    int slots; /* user values, besides those in which fields keep objects alive */
    /* Of a family: the `kind` of a handle, which selects the class of a new userdata for it. */
    int (*kind_of)(const void *handle);
    lua_CFunction item; /* optional: object[number] */
    bool boxed;         /* the memory starts with an lrb_box */
    bool replaceable;   /* its handle can outlive it and get another userdata; see identity.h */
    bool closable;      /* has :close() and supports <close> */
};

/* Pops a table, and records it as the metatable of a class. */
void lrb_set_class_metatable(lua_State *L, const lrb_class *type);
/* NULL for a value that is not ours. */
const lrb_class *lrb_class_of(lua_State *L, int index);
/* The memory of a value of this class or family, closed or not; else NULL. */
void *lrb_test(lua_State *L, int index, const lrb_class *type);
/* The registered class of a family that has this kind, or NULL. Never allocates. */
const lrb_class *lrb_class_of_kind(lua_State *L, const lrb_class *family, int kind);

/* Both give NULL if there is no such field. The second takes the name from the stack. */
const lrb_field *lrb_field_named(const lrb_field *fields, const char *name);
const lrb_field *lrb_find_field(lua_State *L, int index, const lrb_field *fields);
/* The user value in which a field keeps its object alive. For NULL, one past the last. */
int lrb_field_slot(const lrb_class *type, const lrb_field *field);

#endif

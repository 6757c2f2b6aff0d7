/* Fields, described once for constructors, reading, assignment and tables of options.
 *
 * An edit goes in two phases. The first gathers and prepares the given values; it may run any Lua
 * code. The second runs none: it loads the core's definition, stores the values in that copy, and
 * commits it. So handles cannot go stale in between, and a refused value changes nothing. */
#ifndef LRB_FIELDS_H
#define LRB_FIELDS_H

#include "bind/userdata.h"

enum { LRB_MAX_FIELDS = 32, LRB_MAX_DEFINITION = 1024 };

/* A Lua value on its way into a field. */
typedef struct {
    const char *function;
    const lrb_field *field;
    int index;
} lrb_given;

typedef struct {
    size_t size; /* of the member that it is stored in */
    /* Optional, first phase: replaces the value with one that `store` can take as it is. */
    void (*prepare)(lua_State *L, const lrb_given *given);
    void (*store)(lua_State *L, const lrb_given *given, void *member);
    /* Fields with `choices` or `holds` need none. If the kind `keeps`, the kept value or nil is on
     * top, and is the result unless this pushes another. */
    void (*push)(lua_State *L, const void *member);
    bool keeps; /* a boxed value is kept alive in a user value */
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
    const lrb_class *holds;     /* for lrb_handle_kind: the family */
    /* Optional: pushes the field of the open object at index 1, in place of the kind's `push`. */
    void (*get)(lua_State *L, const lrb_field *field);
};

#define LRB_FIELD(name_, kind_, definition, member)                                                \
    .name = (name_), .kind = &lrb_##kind_##_kind, .offset = offsetof(definition, member)

typedef struct {
    const char *function;
    const lrb_field *fields;
    int count;
    lrb_given given[LRB_MAX_FIELDS];
} lrb_edit;

/* How a class's fields reach the core. Definitions fit in LRB_MAX_DEFINITION bytes. */
struct lrb_record {
    size_t size; /* of the userdata; 0: just the box */
    void (*defaults)(int kind, void *definition);
    void (*load)(const lrb_box *box, void *definition);
    /* Fills an empty box, or updates a full one. */
    bool (*commit)(lrb_box *box, void *definition, const lrb_edit *edit, lr_error *error);
    size_t (*weigh)(const lrb_box *box); /* optional: the native bytes, if they are many */
};

/* Room for any definition. */
typedef union {
    max_align_t alignment;
    unsigned char bytes[LRB_MAX_DEFINITION];
} lrb_definition;

#define LRB_CHECK_DEFINITION(type)                                                                 \
    _Static_assert(sizeof(type) <= LRB_MAX_DEFINITION, "raise LRB_MAX_DEFINITION")

/* The field that the key at `index` names, or NULL. */
const lrb_field *lrb_find_field(lua_State *L, int index, const lrb_field *fields);
void lrb_push_field_names(lua_State *L, const lrb_field *fields);

void lrb_begin_edit(lua_State *L, lrb_edit *edit, const char *function, const lrb_field *fields);
/* The first phase, for a table of fields or nil. The values stay on the stack. */
void lrb_gather(lua_State *L, lrb_edit *edit, int index);
/* Stores them in a definition that holds its defaults. */
void lrb_store(lua_State *L, const lrb_edit *edit, void *definition);
/* All of the above, for options that make no object. */
void lrb_read_options(lua_State *L, int index, const char *function, const lrb_field *fields,
                      void *options);
/* Whether the edit gives this field a value; assigning nil does not count. */
bool lrb_edit_sets(const lrb_edit *edit, const char *name);

/* Pushes an empty object with room for what its fields keep. */
lrb_box *lrb_new_record(lua_State *L, const lrb_class *type);
/* Commits a definition, with the edit already stored in it, to the object at `self`. */
void lrb_commit(lua_State *L, int self, const lrb_class *type, const lrb_edit *edit,
                void *definition);

/* Registers a class, and puts its constructor in a table under the last word of its name. */
void lrb_add_constructor(lua_State *L, int table, const lrb_class *type);
/* The same for a family, in a new table of `rt` under the family's name. */
void lrb_add_family(lua_State *L, int rt, const lrb_class *types, size_t count);
/* Pushes a new object made from all the arguments. */
int lrb_construct(lua_State *L, const lrb_class *type);

/* For the metamethods: the object is at index 1, and an assigned value at 3. */
void lrb_push_field(lua_State *L, const lrb_class *type, const lrb_field *field);
void lrb_assign_field(lua_State *L, const lrb_class *type, const lrb_field *field);
/* object:set{...} assigns several fields at once. */
void lrb_push_set_method(lua_State *L, const lrb_class *type);

#endif

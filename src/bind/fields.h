/* Assigning and reading the fields of objects, and reading tables of options.
 *
 * An edit has two phases. The first gathers and prepares the given values, and may run any Lua
 * code. The second runs none: it loads the core's definition, stores the values in that copy, and
 * commits it. So handles cannot go stale in between, and a refused value changes nothing. */
#ifndef LRB_FIELDS_H
#define LRB_FIELDS_H

#include "bind/userdata.h"

/* Reads a table of options, or nil, into a struct that holds their defaults. */
void lrb_read_options(lua_State *L, int index, const char *function, const lrb_field *fields,
                      void *options);

/* ---- The first phase. The values stay on the stack. ---- */

void lrb_begin_edit(lua_State *L, lrb_edit *edit, const char *function, const lrb_field *fields);
/* Gathers and prepares a table of fields, or nil. */
void lrb_gather(lua_State *L, lrb_edit *edit, int index);
/* Its steps, for callers with other arguments too: add the value at an absolute index; add a
 * table's entries, but for the first `list_length` of its list part; prepare them all. */
void lrb_give(lua_State *L, lrb_edit *edit, const lrb_field *field, int index);
void lrb_gather_named(lua_State *L, lrb_edit *edit, int table, lua_Unsigned list_length);
void lrb_prepare(lua_State *L, const lrb_edit *edit);

/* Raises if a required field has not been given. */
void lrb_check_required(lua_State *L, const lrb_edit *edit);
/* Whether the edit gives a field a value; assigning nil does not count. */
bool lrb_edit_sets(const lrb_edit *edit, const char *name);

/* ---- The second phase ---- */

void lrb_store(lua_State *L, const lrb_edit *edit, void *definition);
/* Commits a definition, with the edit already stored in it, to the object at `self`. */
void lrb_commit(lua_State *L, int self, const lrb_class *type, const lrb_edit *edit,
                void *definition);

/* ---- For metatables: the object is at index 1, and an assigned value at 3 ---- */

void lrb_push_field(lua_State *L, const lrb_class *type, const lrb_field *field);
void lrb_assign_field(lua_State *L, const lrb_class *type, const lrb_field *field);
void lrb_push_field_names(lua_State *L, const lrb_field *fields);
/* object:set{...} assigns several fields at once. */
void lrb_push_set_method(lua_State *L, const lrb_class *type);

#endif

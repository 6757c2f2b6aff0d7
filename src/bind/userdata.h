/* Creating our userdata, and checking arguments that should be one.
 *
 * Any Lua call that allocates can run a finalizer, which can close or edit any object. So a
 * function makes its Lua values first, and takes handles out of their boxes last. */
#ifndef LRB_USERDATA_H
#define LRB_USERDATA_H

#include "bind/arguments.h"
#include "bind/class.h"
#include "bind/state.h"

/* Pushes a zeroed userdata with `slots` user values. */
void *lrb_new(lua_State *L, const lrb_class *type, size_t size, int slots);
/* Pushes an empty box. Acquire its handle afterwards, so that an error cannot leak it. */
lrb_box *lrb_new_box(lua_State *L, const lrb_class *type);
/* The same for a class with fields, which has user values for the objects that they keep alive. */
lrb_box *lrb_new_record(lua_State *L, const lrb_class *type);
bool lrb_is_closed(const lrb_class *type, const void *memory);

/* The memory of a value of this class or family. Raises for other values and for closed ones. */
void *lrb_check(lua_State *L, int index, const lrb_class *type, const char *function,
                const char *field);
void *lrb_check_handle(lua_State *L, int index, const lrb_class *type, const char *function,
                       const char *field);
/* The same for argument 1 of a method such as "scene:add". Its error explains scene.add(x). */
void *lrb_self(lua_State *L, const lrb_class *type, const char *function);
_Noreturn void lrb_raise_bad_self(lua_State *L, const lrb_class *type, const char *function);

#endif

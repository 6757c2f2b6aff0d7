/* Raising errors at the line of the user's script, and formatting their messages. */
#ifndef LRB_ERRORS_H
#define LRB_ERRORS_H

#include "bind/lua_api.h"
#include "luaray.h"

/* The names of our embedded chunks start with this; errors skip their frames. */
#define LRB_CHUNK_PREFIX "=luaray/"

/* A short text that needs no allocation: lrb_raise(L, "got %s", lrb_show(L, 1).text). */
typedef struct {
    char text[96];
} lrb_text;

__attribute__((format(printf, 1, 2))) lrb_text lrb_format(const char *format, ...);
/* A value as a message shows it: 1.5, 'text', nil, a table, a sphere. */
lrb_text lrb_show(lua_State *L, int index);
lrb_text lrb_with_article(const char *noun);

/* Fills in an lr_error as the core does, and returns false. */
__attribute__((format(printf, 2, 3))) bool lrb_refuse(lr_error *error, const char *format, ...);

/* Raises the string on top of the stack. */
_Noreturn void lrb_raise_top(lua_State *L);
__attribute__((format(printf, 2, 3))) _Noreturn void lrb_raise(lua_State *L, const char *format,
                                                               ...);
/* "FUNCTION: the core's message" */
_Noreturn void lrb_raise_error(lua_State *L, const char *function, const lr_error *error);
/* "FUNCTION: FIELD must be EXPECTED, got VALUE" */
_Noreturn void lrb_raise_expected(lua_State *L, int index, const char *function, const char *field,
                                  const char *expected);
/* "FUNCTION: unknown NOUN 'raduis' (did you mean 'radius'?)", for the value at `index` and the
 * list of known names on top of the stack. With nothing close, it lists them all. */
_Noreturn void lrb_raise_unknown(lua_State *L, int index, const char *function, const char *noun);

/* Pushes the entry of the list at `names` that `name` is most likely a typo for, or nil. */
void lrb_push_suggestion(lua_State *L, const char *name, int names);

#endif

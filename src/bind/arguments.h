/* Reading plain Lua values strictly: no strings for numbers, no NaN or infinity.
 *
 * `function` and `field` name the value in errors. None of these runs a metamethod or the
 * collector, unless it raises. */
#ifndef LRB_ARGUMENTS_H
#define LRB_ARGUMENTS_H

#include "bind/errors.h"

double lrb_check_number(lua_State *L, int index, const char *function, const char *field);
/* Whole floats count: 400 / 2 is fine, 281.25 is not. */
lua_Integer lrb_check_integer(lua_State *L, int index, const char *function, const char *field);
int lrb_check_range(lua_State *L, int index, const char *function, const char *field, int min,
                    int max);
bool lrb_check_boolean(lua_State *L, int index, const char *function, const char *field);
/* Refuses a zero byte, which would cut the string short. */
const char *lrb_check_string(lua_State *L, int index, const char *function, const char *field);
/* A list of names that ends with NULL. */
#define LRB_NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})
/* The position of a string in such a list. */
int lrb_check_choice(lua_State *L, int index, const char *function, const char *field,
                     const char *const *choices);
void lrb_check_table(lua_State *L, int index, const char *function, const char *field);
/* The length of a table that is meant as a list; refuses one that has only named fields. */
size_t lrb_check_list(lua_State *L, int index, const char *function, const char *field,
                      const char *expected);
/* Refuses more than `count` arguments, and pads fewer with nil. */
void lrb_limit_arguments(lua_State *L, const char *function, int count);

/* A table of exactly `count` finite numbers. */
bool lrb_to_numbers(lua_State *L, int index, double *numbers, int count);
void lrb_check_numbers(lua_State *L, int index, const char *function, const char *field,
                       const char *expected, double *numbers, int count);

/* Pushes a table of numbers. */
void lrb_push_numbers(lua_State *L, const double *numbers, int count);

#endif

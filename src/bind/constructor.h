/* Constructors. Each takes its arguments in all of these forms:
 *
 *     metal(albedo, fuzz)          metal{albedo = a, fuzz = f}
 *     metal(albedo, {fuzz = f})    metal{albedo, fuzz = f}        metal{r, g, b, fuzz = f} */
#ifndef LRB_CONSTRUCTOR_H
#define LRB_CONSTRUCTOR_H

#include "bind/fields.h"

/* Registers a class, and puts its constructor in a table under the last word of its name. */
void lrb_add_constructor(lua_State *L, int table, const lrb_class *type);
/* The same for a family, in a new table of `rt` under the family's name. */
void lrb_add_family(lua_State *L, int rt, const lrb_class *types, size_t count);
/* Pushes a new object made from all the arguments. */
int lrb_construct(lua_State *L, const lrb_class *type);

#endif

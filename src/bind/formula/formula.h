/* Turning a Lua function, or a grid, into an lr_formula. A field that takes one does this:
 *
 *     prepare:  lrb_record_formula(L, given, flags);
 *     store:    lr_formula *formula = lrb_to_formula(L, given->index);   NULL for other values
 *     push:     lrb_push_formula_source(L, formula);                     with .keeps = true
 */
#ifndef LRB_FORMULA_FORMULA_H
#define LRB_FORMULA_FORMULA_H

#include "bind/class.h"
#include "luaray/formula.h"

enum {
    LRB_ON_SURFACE = 1, /* the function gets `at` after `p` */
    LRB_GIVES_COLOR = 2 /* it may give a colour, which makes three outputs, instead of a number */
};

/* If the given value is a function or a grid, calls it with stand-ins, replaces it with a box that
 * owns the formula, and gives true. It runs Lua code, and raises at the script's line. */
bool lrb_record_formula(lua_State *L, const lrb_given *given, int flags);
/* The formula of such a box, borrowed; else NULL. */
lr_formula *lrb_to_formula(lua_State *L, int index);
/* Pushes the function or grid that the box on top of the stack was recorded from. If the top is no
 * such box, pushes a function that works out `formula`. */
void lrb_push_formula_source(lua_State *L, lr_formula *formula);

/* A field's lr_formula *: from the point to a number, and nothing else. */
extern const lrb_kind lrb_formula_kind;

/* Registers the stand-ins and their operators, which rt.math and grids build on. */
void lrb_open_formula(lua_State *L, int rt);

#endif

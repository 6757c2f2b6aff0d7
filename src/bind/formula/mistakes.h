/* Telling a script what went wrong in a formula, and what to write instead. */
#ifndef LRB_FORMULA_MISTAKES_H
#define LRB_FORMULA_MISTAKES_H

#include "bind/class.h"
#include "luaray/formula.h"

/* A message handler that adds advice to Lua's own errors about recorded values. */
int lrb_explain_mistake(lua_State *L);
/* Raises if the function at `source` gave nothing, a truth value, or a colour as three results.
 * Its first three results are on the stack from `result` on. */
void lrb_check_result(lua_State *L, int source, int result, const lrb_given *given,
                      bool may_give_color);
/* Lua answers `x == 0` itself, with false, so that mistake cannot raise. What it leaves behind is a
 * result such as that of % or floor which nothing uses. */
void lrb_warn_of_unused_steps(lua_State *L, int recording, const lr_term outputs[3]);

#endif

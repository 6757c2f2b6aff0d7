/* Recorded values: the stand-ins that a function is called with, and all that it computes from
 * them. The functions here treat them and plain values alike, since a plain value is a constant
 * term. */
#ifndef LRB_FORMULA_RECORDED_H
#define LRB_FORMULA_RECORDED_H

#include "bind/userdata.h"
#include "luaray/formula.h"

/* A box with an lr_recorder, closed when the function returns. See LRB_STEPS_SLOT. */
extern const lrb_class lrb_recording_class;
/* The family. The memory is an lr_term3, and the user value its recording. */
extern const lrb_class lrb_recorded_class;
enum { LRB_RECORDED_NUMBER, LRB_RECORDED_VECTOR };

/* A recording's table from the nodes of whole-valued results to a warning for each. */
enum { LRB_STEPS_SLOT = 1 };

/* A number has the same term three times. */
typedef struct {
    lr_term3 terms;
    bool is_vector;
} lrb_value;

/* One call of an operator or function. Starts with just L and `function`. */
typedef struct {
    lua_State *L;
    const char *function;
    int recording; /* where on the stack; 0 while every argument has been plain */
    lr_recorder *recorder;
} lrb_call;

/* Whether the value is a recorded one, or a list of three that holds one. */
bool lrb_is_recorded(lua_State *L, int index);

/* A number, a vec3, {x, y, z} or "#rrggbb". The first recorded one pushes its recording. */
lrb_value lrb_check_value(lrb_call *call, int index, const char *name);
lr_term lrb_check_term(lrb_call *call, int index, const char *name);
lr_term3 lrb_check_term3(lrb_call *call, int index, const char *name);

/* Each pushes a plain value if the terms are constants, raises the recorder's error if it has one,
 * and gives 1. */
int lrb_push_value(lrb_call *call, lrb_value value);
int lrb_push_term(lrb_call *call, lr_term term);
int lrb_push_term3(lrb_call *call, lr_term3 terms);

/* A function that works on each component of its arguments. */
typedef struct {
    const char *name, *arguments[3]; /* for messages; NULL past the last */
    lr_term (*binary)(lr_recorder *, lr_term, lr_term);
    lr_term (*ternary)(lr_recorder *, lr_term, lr_term, lr_term);
    lr_function unary; /* if it has neither of those */
    bool is_stepped;   /* a script is likely to compare its result with == */
} lrb_operator;

lrb_value lrb_operate(lrb_call *call, const lrb_operator *op, const lrb_value arguments[3]);
/* Applies it to the Lua arguments, and returns the result. */
int lrb_call_operator(lua_State *L, const lrb_operator *op);
/* Pushes a Lua function that does so. */
void lrb_push_operator(lua_State *L, const lrb_operator *op);

#endif

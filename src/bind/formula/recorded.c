#include "bind/formula/recorded.h"

#include "bind/color.h"
#include "bind/vec3.h"

const lrb_class lrb_recording_class = {"recording", .slots = 1, .boxed = true};
const lrb_class lrb_recorded_class = {.name = "recorded value"};

/* The size rules out a plain vec3 at once, which keeps its operators quick. */
static bool is_stand_in(lua_State *L, int index, int type)
{
    return type == LUA_TUSERDATA && lua_rawlen(L, index) == sizeof(lr_term3) &&
           lrb_test(L, index, &lrb_recorded_class);
}

bool lrb_is_recorded(lua_State *L, int index)
{
    int type = lua_type(L, index);
    if (type != LUA_TTABLE)
        return is_stand_in(L, index, type);
    bool found = false;
    for (int i = 1; i <= 3 && !found; i++) {
        found = is_stand_in(L, -1, lua_rawgeti(L, index, i));
        lua_pop(L, 1);
    }
    return found;
}

/* Leaves the recording of the call's first recorded argument on the stack. */
static void join_recording(lrb_call *call, int index, const char *name)
{
    lua_State *L = call->L;
    lua_getiuservalue(L, index, 1);
    const lrb_box *box = lrb_test(L, -1, &lrb_recording_class);
    if (!box || !box->handle || (call->recording && box->handle != call->recorder))
        lrb_raise(L,
                  "%s: %s was recorded for another formula, and means nothing outside that "
                  "function: compute it again from this function's own arguments",
                  call->function, name);
    if (call->recording) {
        lua_pop(L, 1);
        return;
    }
    call->recording = lua_gettop(L);
    call->recorder = box->handle;
}

static lr_term check_entry(lrb_call *call, int table, int position, const char *name)
{
    lua_State *L = call->L;
    int recording = call->recording;
    lua_rawgeti(L, table, position);
    int entry = lua_gettop(L);
    lr_term term = lua_type(L, entry) == LUA_TNUMBER
                       ? lr_constant(lua_tonumber(L, entry))
                       : lrb_check_term(call, entry, lrb_format("%s[%d]", name, position).text);
    if (call->recording == recording) /* else the recording lies above it */
        lua_pop(L, 1);
    return term;
}

lrb_value lrb_check_value(lrb_call *call, int index, const char *name)
{
    lua_State *L = call->L;
    int type = lua_type(L, index);
    if (type == LUA_TNUMBER) {
        lr_term number = lr_constant(lua_tonumber(L, index));
        return (lrb_value){{number, number, number}, false};
    }
    if (is_stand_in(L, index, type)) {
        join_recording(call, index, name);
        return (lrb_value){*(const lr_term3 *)lua_touserdata(L, index),
                           lrb_class_of(L, index)->kind == LRB_RECORDED_VECTOR};
    }
    lrb_value vector = {.is_vector = true};
    const lr_vec3 *plain = lrb_test(L, index, &lrb_vec3_class);
    lr_vec3 color;
    if (plain) {
        vector.terms = lr_constant3(*plain);
    } else if (type == LUA_TSTRING && lrb_to_color(L, index, &color)) {
        vector.terms = lr_constant3(color);
    } else if (type == LUA_TTABLE && lua_rawlen(L, index) == 3) {
        vector.terms.x = check_entry(call, index, 1, name);
        vector.terms.y = check_entry(call, index, 2, name);
        vector.terms.z = check_entry(call, index, 3, name);
    } else {
        lrb_raise_expected(L, index, call->function, name, "a number, a vector or a colour");
    }
    return vector;
}

lr_term lrb_check_term(lrb_call *call, int index, const char *name)
{
    const lrb_class *type = lrb_class_of(call->L, index);
    if (lua_type(call->L, index) != LUA_TNUMBER &&
        !(type && type->base == &lrb_recorded_class && type->kind == LRB_RECORDED_NUMBER))
        lrb_raise_expected(call->L, index, call->function, name, "a number");
    return lrb_check_value(call, index, name).terms.x;
}

lr_term3 lrb_check_term3(lrb_call *call, int index, const char *name)
{
    lrb_value value = lrb_check_value(call, index, name);
    if (!value.is_vector)
        lrb_raise_expected(call->L, index, call->function, name, "a vec3 or {x, y, z}");
    return value.terms;
}

int lrb_push_value(lrb_call *call, lrb_value value)
{
    lua_State *L = call->L;
    lr_term3 terms = value.terms;
    lr_error error;
    if (call->recorder && !lr_recorder_check(call->recorder, &error))
        lrb_raise_error(L, call->function, &error);
    if (call->recording && (terms.x.node || terms.y.node || terms.z.node)) {
        int kind = value.is_vector ? LRB_RECORDED_VECTOR : LRB_RECORDED_NUMBER;
        const lrb_class *type = lrb_class_of_kind(L, &lrb_recorded_class, kind);
        *(lr_term3 *)lrb_new(L, type, sizeof terms, 1) = terms;
        lua_pushvalue(L, call->recording);
        lua_setiuservalue(L, -2, 1);
    } else if (value.is_vector) {
        lrb_push_vec3(L, (lr_vec3){terms.x.value, terms.y.value, terms.z.value});
    } else {
        lua_pushnumber(L, terms.x.value);
    }
    return 1;
}

int lrb_push_term(lrb_call *call, lr_term term)
{
    return lrb_push_value(call, (lrb_value){{term, term, term}, false});
}

int lrb_push_term3(lrb_call *call, lr_term3 terms)
{
    return lrb_push_value(call, (lrb_value){terms, true});
}

/* ---- Operators ---- */

static lr_term operate_once(lr_recorder *recorder, const lrb_operator *op, lr_term a, lr_term b,
                            lr_term c)
{
    if (op->ternary)
        return op->ternary(recorder, a, b, c);
    return op->binary ? op->binary(recorder, a, b) : lr_term_apply(recorder, op->unary, a);
}

/* Of the nearest Lua function: an overloaded operator is one C call further from it. */
static void push_position(lua_State *L)
{
    luaL_where(L, 1);
    if (lua_rawlen(L, -1) == 0) {
        lua_pop(L, 1);
        luaL_where(L, 2);
    }
}

static void note_step(const lrb_call *call, const char *name, lr_term step)
{
    lua_State *L = call->L;
    if (lua_getiuservalue(L, call->recording, LRB_STEPS_SLOT) == LUA_TTABLE) {
        push_position(L);
        lua_pushfstring(L, "the formula does not use this result of %s", name);
        lua_concat(L, 2);
        lua_rawseti(L, -2, step.node);
    }
    lua_pop(L, 1);
}

lrb_value lrb_operate(lrb_call *call, const lrb_operator *op, const lrb_value arguments[3])
{
    const lr_term3 *a = &arguments[0].terms, *b = &arguments[1].terms, *c = &arguments[2].terms;
    lr_term x = operate_once(call->recorder, op, a->x, b->x, c->x);
    if (!arguments[0].is_vector && !arguments[1].is_vector && !arguments[2].is_vector) {
        if (op->is_stepped && x.node)
            note_step(call, op->name, x);
        return (lrb_value){{x, x, x}, false};
    }
    lr_term y = operate_once(call->recorder, op, a->y, b->y, c->y);
    return (lrb_value){{x, y, operate_once(call->recorder, op, a->z, b->z, c->z)}, true};
}

int lrb_call_operator(lua_State *L, const lrb_operator *op)
{
    lrb_call call = {.L = L, .function = op->name};
    lrb_value arguments[3] = {0};
    int count = 1 + (op->arguments[1] != NULL) + (op->arguments[2] != NULL);
    lrb_limit_arguments(L, op->name, count);
    for (int i = 0; i < count; i++)
        arguments[i] = lrb_check_value(&call, i + 1, op->arguments[i]);
    return lrb_push_value(&call, lrb_operate(&call, op, arguments));
}

static int call_upvalue_operator(lua_State *L)
{
    return lrb_call_operator(L, lua_touserdata(L, lua_upvalueindex(1)));
}

void lrb_push_operator(lua_State *L, const lrb_operator *op)
{
    lua_pushlightuserdata(L, (void *)op);
    lua_pushcclosure(L, call_upvalue_operator, 1);
}

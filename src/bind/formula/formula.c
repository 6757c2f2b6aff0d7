#include "bind/formula/formula.h"

#include "bind/formula/mistakes.h"
#include "bind/formula/operators.h"
#include "bind/formula/recorded.h"
#include "bind/metatable.h"

/* Scripts never see one: it reads back as the function in its user value. */
static const lrb_class formula_class = {"formula", .slots = 1, .boxed = true};

/* ---- `at` ---- */

static void get_input(lua_State *L, const lrb_field *field)
{
    lua_getiuservalue(L, 1, 1);
    lrb_call call = {L, "at", lua_gettop(L), NULL};
    const lrb_box *recording = lrb_test(L, -1, &lrb_recording_class);
    if (!recording || !recording->handle)
        lrb_raise(L, "`at` was kept from another formula, and means nothing outside that function: "
                     "use this function's own second argument");
    call.recorder = recording->handle;
    if (field->offset < LR_INPUT_U)
        lrb_push_term3(&call, lr_term3_input(call.recorder, field->offset));
    else
        lrb_push_term(&call, lr_term_input(call.recorder, field->offset));
}

static const lrb_field at_fields[] = {
    {"world", .offset = LR_INPUT_WORLD, .get = get_input},
    {"normal", .offset = LR_INPUT_NORMAL, .get = get_input},
    {"view", .offset = LR_INPUT_VIEW, .get = get_input},
    {"u", .offset = LR_INPUT_U, .get = get_input},
    {"v", .offset = LR_INPUT_V, .get = get_input},
    {0},
};

static const lrb_class at_class = {"at", .fields = at_fields};

/* ---- Recording ---- */

enum { SOURCE = 1, RECORDING, REQUEST };

typedef struct {
    const lrb_given *given;
    int flags;
    lrb_box *formula;
} request;

/* Runs protected, so that the recording is closed whatever the script's function does. */
static int record(lua_State *L)
{
    const request *wanted = lua_touserdata(L, REQUEST);
    const lrb_box *recording = lrb_test(L, RECORDING, &lrb_recording_class);
    if (!lua_islightuserdata(L, REQUEST) || !recording || !recording->handle)
        return 0; /* the debug library can call it */
    const char *function = wanted->given->function, *field = wanted->given->field->name;
    lrb_call call = {L, function, RECORDING, recording->handle};
    lua_pushvalue(L, SOURCE);
    lrb_push_term3(&call, lr_term3_input(call.recorder, LR_INPUT_POINT));
    /* A grid and the functions of rt.math take the point alone. */
    bool with_at =
        wanted->flags & LRB_ON_SURFACE && lua_isfunction(L, SOURCE) && !lua_iscfunction(L, SOURCE);
    if (with_at) {
        lrb_new(L, &at_class, 0, 1);
        lua_pushvalue(L, RECORDING);
        lua_setiuservalue(L, -2, 1);
    }
    lua_call(L, 1 + with_at, 3);
    int result = lua_gettop(L) - 2;
    lrb_check_result(L, SOURCE, result, wanted->given, wanted->flags & LRB_GIVES_COLOR);
    lrb_text name = lrb_format("the result of %s's function", field);
    lrb_value value = lrb_check_value(&call, result, name.text);
    if (value.is_vector && !(wanted->flags & LRB_GIVES_COLOR))
        lrb_raise_expected(L, result, function, name.text, "a number");
    const lr_term outputs[3] = {value.terms.x, value.terms.y, value.terms.z};
    lr_error error;
    wanted->formula->handle =
        lr_formula_create(call.recorder, outputs, value.is_vector ? 3 : 1, &error);
    if (!wanted->formula->handle)
        lrb_raise_error(L, function, &error);
    lrb_warn_of_unused_steps(L, RECORDING, outputs);
    return 0;
}

/* A function, or an object of ours that acts as one, such as a grid. */
static bool is_callable(lua_State *L, int index)
{
    if (!lrb_class_of(L, index) || luaL_getmetafield(L, index, "__call") == LUA_TNIL)
        return lua_isfunction(L, index);
    lua_pop(L, 1);
    return true;
}

bool lrb_record_formula(lua_State *L, const lrb_given *given, int flags)
{
    if (!is_callable(L, given->index))
        return false;
    luaL_checkstack(L, 8, given->function);
    request wanted = {given, flags, lrb_new_box(L, &formula_class)};
    int formula = lua_gettop(L);
    lua_pushvalue(L, given->index);
    lua_setiuservalue(L, formula, 1);
    lrb_box *recording = lrb_new_box(L, &lrb_recording_class);
    lua_newtable(L);
    lua_setiuservalue(L, -2, LRB_STEPS_SLOT);
    lr_error error;
    recording->handle = lr_recorder_create(&error);
    if (!recording->handle)
        lrb_raise_error(L, given->function, &error);

    lua_pushcfunction(L, lrb_explain_mistake);
    lua_pushcfunction(L, record);
    lua_pushvalue(L, given->index);
    lua_pushvalue(L, formula + 1);
    lua_pushlightuserdata(L, &wanted);
    int status = lua_pcall(L, 3, 0, formula + 2);
    lrb_close(L, recording);
    if (status != LUA_OK)
        lua_error(L);
    lua_settop(L, formula);
    lua_replace(L, given->index);
    lrb_charge(L, wanted.formula, lr_formula_bytes(wanted.formula->handle));
    return true;
}

lr_formula *lrb_to_formula(lua_State *L, int index)
{
    const lrb_box *box = lrb_test(L, index, &formula_class);
    return box ? box->handle : NULL;
}

/* ---- Reading back ---- */

/* f(p, at), for the formula in its upvalue. */
static int call_formula(lua_State *L)
{
    lrb_call call = {.L = L, .function = "formula"};
    lua_settop(L, 2);
    const lr_formula *formula =
        lrb_check_handle(L, lua_upvalueindex(1), &formula_class, call.function, "self");
    lr_term inputs[LR_INPUT_COUNT] = {{0}}, outputs[3];
    *(lr_term3 *)inputs = lrb_check_term3(&call, 1, "p");
    for (const lrb_field *field = at_fields; field->name; field++) {
        bool is_vector = field->offset < LR_INPUT_U;
        if (!(lr_formula_inputs(formula) >> field->offset & (is_vector ? 7 : 1)))
            continue;
        lua_getfield(L, 2, field->name);
        if (is_vector)
            *(lr_term3 *)&inputs[field->offset] =
                lrb_check_term3(&call, lua_gettop(L), field->name);
        else
            inputs[field->offset] = lrb_check_term(&call, lua_gettop(L), field->name);
    }
    lr_error error;
    if (!lr_formula_call(call.recorder, formula, inputs, outputs, &error))
        lrb_raise_error(L, call.function, &error);
    if (lr_formula_output_count(formula) == 1)
        return lrb_push_term(&call, outputs[0]);
    return lrb_push_term3(&call, (lr_term3){outputs[0], outputs[1], outputs[2]});
}

void lrb_push_formula_source(lua_State *L, lr_formula *formula)
{
    if (!formula) {
        lua_pushnil(L);
    } else if (lrb_to_formula(L, -1) == formula) {
        lua_getiuservalue(L, -1, 1);
    } else {
        lrb_box *box = lrb_new_box(L, &formula_class);
        box->handle = lr_retain(formula);
        lua_pushcclosure(L, call_formula, 1);
    }
}

/* ---- The kind of field ---- */

static void prepare_formula(lua_State *L, const lrb_given *given)
{
    if (!lrb_record_formula(L, given, 0))
        lrb_raise_expected(L, given->index, given->function, given->field->name,
                           "a function of p, or a grid");
}

static void store_formula(lua_State *L, const lrb_given *given, void *member)
{
    *(lr_formula **)member = lrb_to_formula(L, given->index);
}

static void push_formula(lua_State *L, const void *member)
{
    lrb_push_formula_source(L, *(lr_formula *const *)member);
}

const lrb_kind lrb_formula_kind = {sizeof(lr_formula *), prepare_formula, store_formula,
                                   push_formula, .keeps = true};

void lrb_open_formula(lua_State *L, int rt)
{
    lrb_register(L, &formula_class);
    lrb_register(L, &at_class);
    lrb_open_operators(L, rt);
}

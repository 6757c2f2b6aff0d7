#include "bind/texture.h"

#include "base/vec3.h"
#include "bind/bind.h"
#include "bind/formula/formula.h"
#include "bind/identity.h"
#include "bind/image.h"
#include "bind/kinds.h"
#include "bind/metatable.h"
#include "bind/source.h"

#include <string.h>

/* ---- Parameters: a value, a texture, or a function ---- */

/* The formula texture that stands in for a function. Scripts never see one: it reads back as the
 * function, whose recording is its user value. */
static const lrb_class function_class = {"function", .slots = 1, .boxed = true};

static void prepare_function(lua_State *L, const lrb_given *given, int flags)
{
    if (!lrb_record_formula(L, given, flags))
        return;
    lrb_box *box = lrb_new_box(L, &function_class);
    lr_texture_def def = lr_texture_defaults(LR_TEXTURE_FORMULA);
    def.formula = lrb_to_formula(L, given->index);
    lr_error error;
    box->handle = lr_texture_create(&def, &error);
    if (!box->handle)
        lrb_raise_error(L, given->function, &error);
    lua_pushvalue(L, given->index);
    lua_setiuservalue(L, -2, 1);
    lua_replace(L, given->index);
}

static void prepare_param(lua_State *L, const lrb_given *given)
{
    prepare_function(L, given, LRB_ON_SURFACE | LRB_GIVES_COLOR);
}

/* NULL if the value is neither a texture nor a prepared function. */
static lr_texture *to_texture(lua_State *L, const lrb_given *given)
{
    const lrb_box *function = lrb_test(L, given->index, &function_class);
    if (function)
        return function->handle;
    if (!lrb_test(L, given->index, &lrb_texture_class))
        return NULL;
    return lrb_check_handle(L, given->index, &lrb_texture_class, given->function,
                            given->field->name);
}

static void push_texture(lua_State *L, lr_texture *texture)
{
    lrb_identify(L, &lrb_texture_class, texture);
    if (!lrb_test(L, -1, &function_class))
        return;
    lua_getiuservalue(L, -1, 1);
    lrb_push_formula_source(L, lr_texture_definition(texture)->formula);
}

static bool store_texture(lua_State *L, const lrb_given *given, lr_param *param)
{
    lr_texture *texture = to_texture(L, given);
    if (texture)
        *param = (lr_param){.value = vec3_splat(1), .texture = texture};
    return texture != NULL;
}

static void store_color_param(lua_State *L, const lrb_given *given, void *member)
{
    lr_param *param = member;
    if (store_texture(L, given, param))
        return;
    *param = (lr_param){0};
    lrb_color_kind.store(L, given, &param->value);
}

static void store_scalar_param(lua_State *L, const lrb_given *given, void *member)
{
    lr_param *param = member;
    if (store_texture(L, given, param))
        return;
    if (lua_type(L, given->index) != LUA_TNUMBER)
        lrb_raise_expected(L, given->index, given->function, given->field->name,
                           "a number, a texture or a function");
    double number = lrb_check_number(L, given->index, given->function, given->field->name);
    *param = (lr_param){.value = vec3_splat(number)};
}

static void push_color_param(lua_State *L, const void *member)
{
    const lr_param *param = member;
    if (param->texture)
        push_texture(L, param->texture);
    else
        lrb_push_vec3(L, param->value);
}

static void push_scalar_param(lua_State *L, const void *member)
{
    const lr_param *param = member;
    if (param->texture)
        push_texture(L, param->texture);
    else
        lua_pushnumber(L, param->value.x);
}

const lrb_kind lrb_color_param_kind = {sizeof(lr_param), prepare_param, store_color_param,
                                       push_color_param, .keeps = true};
const lrb_kind lrb_scalar_param_kind = {sizeof(lr_param), prepare_param, store_scalar_param,
                                        push_scalar_param, .keeps = true};

/* ---- A texture or a function, with no value ---- */

static void store_map(lua_State *L, const lrb_given *given, void *member)
{
    lr_texture *texture = to_texture(L, given);
    if (!texture)
        lrb_raise_expected(L, given->index, given->function, given->field->name,
                           "a texture or a function");
    *(lr_texture **)member = texture;
}

static void push_map(lua_State *L, const void *member)
{
    push_texture(L, *(lr_texture *const *)member);
}

const lrb_kind lrb_map_kind = {sizeof(lr_texture *), prepare_param, store_map, push_map,
                               .keeps = true};

/* ---- A fog's density ---- */

typedef struct {
    double value;
    lr_texture *map;
} density;

_Static_assert(offsetof(lr_material_def, density_map) ==
                   offsetof(lr_material_def, density) + offsetof(density, map),
               "one field sets both");

static void prepare_density(lua_State *L, const lrb_given *given)
{
    prepare_function(L, given, 0);
}

static void store_density(lua_State *L, const lrb_given *given, void *member)
{
    lr_param param;
    store_scalar_param(L, given, &param);
    memcpy(member, &(density){param.value.x, param.texture}, sizeof(density));
}

static void push_density(lua_State *L, const void *member)
{
    density given;
    memcpy(&given, member, sizeof given);
    push_scalar_param(L, &(lr_param){.value.x = given.value, .texture = given.map});
}

const lrb_kind lrb_density_kind = {sizeof(density), prepare_density, store_density, push_density,
                                   .keeps = true};

/* ---- A formula texture's function ---- */

static void prepare_paint(lua_State *L, const lrb_given *given)
{
    if (!lrb_record_formula(L, given, LRB_ON_SURFACE | LRB_GIVES_COLOR))
        lrb_raise_expected(L, given->index, given->function, given->field->name,
                           "a function of p and at, or a grid");
}

static void store_paint(lua_State *L, const lrb_given *given, void *member)
{
    lrb_formula_kind.store(L, given, member);
}

static void push_paint(lua_State *L, const void *member)
{
    lrb_formula_kind.push(L, member);
}

static const lrb_kind lrb_paint_kind = {sizeof(lr_formula *), prepare_paint, store_paint,
                                        push_paint, .keeps = true};

/* ---- Wrapping: one mode, or {along u, along v} ---- */

static const char *const wrap_names[] = {
    [LR_WRAP_REPEAT] = "repeat", [LR_WRAP_CLAMP] = "clamp", [LR_WRAP_MIRROR] = "mirror", NULL};

static void store_wrap(lua_State *L, const lrb_given *given, void *member)
{
    lr_wrap *wrap = member;
    if (lua_type(L, given->index) == LUA_TSTRING) {
        wrap[0] = wrap[1] = lrb_check_choice(L, given->index, given->function, "wrap", wrap_names);
        return;
    }
    if (!lua_istable(L, given->index) || lua_rawlen(L, given->index) != 2)
        lrb_raise_expected(L, given->index, given->function, "wrap", "a name or a pair of names");
    for (int axis = 0; axis < 2; axis++) {
        lua_rawgeti(L, given->index, axis + 1);
        wrap[axis] = lrb_check_choice(L, -1, given->function, "wrap", wrap_names);
        lua_pop(L, 1);
    }
}

static void push_wrap(lua_State *L, const void *member)
{
    const lr_wrap *wrap = member;
    if (wrap[0] == wrap[1]) {
        lua_pushstring(L, wrap_names[wrap[0]]);
        return;
    }
    lua_createtable(L, 2, 0);
    for (int axis = 0; axis < 2; axis++) {
        lua_pushstring(L, wrap_names[wrap[axis]]);
        lua_rawseti(L, -2, axis + 1);
    }
}

static const lrb_kind lrb_wrap_kind = {2 * sizeof(lr_wrap), .store = store_wrap, .push = push_wrap};

/* ---- The textures ---- */

/* The core's definition, and the members that scripts see in another form. */
typedef struct {
    lr_texture_def core;
    lr_wrap wrap[2];
    int uv_set; /* from 1 */
} texture_def;

static texture_def from_core(lr_texture_def core)
{
    lr_wrap wrap_v = core.image.has_wrap_v ? core.image.wrap_v : core.image.wrap;
    return (texture_def){core, {core.image.wrap, wrap_v}, core.image.uv_set + 1};
}

static void texture_defaults(int kind, void *definition)
{
    *(texture_def *)definition = from_core(lr_texture_defaults(kind));
}

static void texture_load(const lrb_box *box, void *definition)
{
    *(texture_def *)definition = from_core(*lr_texture_definition(box->handle));
}

static bool texture_commit(lrb_box *box, void *definition, const lrb_edit *edit, lr_error *error)
{
    (void)edit;
    texture_def *def = definition;
    def->core.image.wrap = def->wrap[0];
    def->core.image.has_wrap_v = def->wrap[1] != def->wrap[0];
    def->core.image.wrap_v = def->core.image.has_wrap_v ? def->wrap[1] : LR_WRAP_REPEAT;
    def->core.image.uv_set = def->uv_set - 1;
    if (box->handle)
        return lr_texture_update(box->handle, &def->core, error);
    box->handle = lr_texture_create(&def->core, error);
    return box->handle != NULL;
}

LRB_CHECK_DEFINITION(texture_def);
static const lrb_record record = {
    .defaults = texture_defaults, .load = texture_load, .commit = texture_commit};

#define FIELD(name, kind, member) LRB_FIELD(name, kind, texture_def, core.member)

static const lrb_field checker_fields[] = {
    {FIELD("even", color_param, checker.even)},
    {FIELD("odd", color_param, checker.odd)},
    {FIELD("size", number, checker.size)},
    {FIELD("uv", boolean, checker.uv)},
    {0},
};

static const lrb_field image_fields[] = {
    {FIELD("source", source, image.source), .required = true},
    {FIELD("srgb", automatic, image.srgb)},
    {LRB_FIELD("wrap", wrap, texture_def, wrap)},
    {FIELD("filter", choice, image.filter), .choices = LRB_NAMES("linear", "nearest")},
    {FIELD("scale", pair, image.scale)},
    {FIELD("rotation", number, image.rotation)},
    {FIELD("offset", pair, image.offset)},
    {LRB_FIELD("uv_set", integer, texture_def, uv_set), .min = 1, .max = 2},
    {0},
};

static const lrb_field noise_fields[] = {
    {FIELD("scale", number, noise.scale)},
    {FIELD("octaves", integer, noise.octaves), .min = 1, .max = LR_MAX_OCTAVES},
    {FIELD("seed", seed, noise.seed)},
    {FIELD("low", color_param, noise.low)},
    {FIELD("high", color_param, noise.high)},
    {0},
};

static const lrb_field formula_fields[] = {
    {FIELD("formula", paint, formula), .required = true},
    {0},
};

#define TEXTURE(name, kind_, fields_)                                                              \
    "texture." name, .base = &lrb_texture_class, .fields = (fields_), .record = &record,           \
                     .kind = (kind_), .replaceable = true, .boxed = true

static const lrb_class classes[] = {
    {TEXTURE("checker", LR_TEXTURE_CHECKER, checker_fields)},
    {TEXTURE("image", LR_TEXTURE_IMAGE, image_fields)},
    {TEXTURE("noise", LR_TEXTURE_NOISE, noise_fields)},
    {TEXTURE("marble", LR_TEXTURE_MARBLE, noise_fields)},
    {TEXTURE("formula", LR_TEXTURE_FORMULA, formula_fields)},
};

static int kind_of(const void *handle)
{
    return (int)lr_texture_definition(handle)->kind;
}

const lrb_class lrb_texture_class = {"texture", .kind_of = kind_of, .boxed = true};

static void bake_texel(lua_State *L, lr_image *image, int x, int y)
{
    const lr_image_info *info = lr_image_describe(image);
    lua_pushvalue(L, 3);
    lua_pushnumber(L, (x + 0.5) / info->width);
    lua_pushnumber(L, (info->height - y - 0.5) / info->height);
    lua_call(L, 2, 1);
    float rgba[4] = {[3] = 1};
    vec3_to_floats(lrb_check_color(L, -1, "texture.bake", "the function's result"), rgba);
    lua_pop(L, 1);
    lr_error error;
    if (!lr_image_set(image, x, y, rgba, &error))
        lrb_raise_error(L, "texture.bake", &error);
}

static int texture_bake(lua_State *L)
{
    lrb_limit_arguments(L, "texture.bake", 3);
    if (!lua_isfunction(L, 3))
        lrb_raise_expected(L, 3, "texture.bake", "the third argument", "a function of u and v");
    lr_image *image = lrb_push_black_image(L, "texture.bake");
    const lr_image_info *info = lr_image_describe(image);
    for (int y = 0; y < info->height; y++) {
        for (int x = 0; x < info->width; x++)
            bake_texel(L, image, x, y);
    }
    lua_replace(L, 1);
    lua_settop(L, 1);
    return lrb_construct(L, lrb_class_of_kind(L, &lrb_texture_class, LR_TEXTURE_IMAGE));
}

void lrb_open_texture(lua_State *L, int rt)
{
    lrb_register(L, &function_class);
    lrb_add_family(L, rt, classes, sizeof classes / sizeof *classes);
    lua_getfield(L, rt, "texture");
    lua_pushcfunction(L, texture_bake);
    lua_setfield(L, -2, "bake");
    lua_pop(L, 1);
}

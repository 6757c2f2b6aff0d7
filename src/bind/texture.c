/* Textures, and the kinds of field that take one. */
#include "base/vec3.h"
#include "bind/bind.h"
#include "bind/identity.h"
#include "bind/kinds.h"
#include "bind/state.h"

/* ---- Parameters: a value or a texture ---- */

static bool store_texture(lua_State *L, const lrb_given *given, lr_param *param)
{
    if (!lrb_test(L, given->index, &lrb_texture_class))
        return false;
    lr_texture *texture =
        lrb_check_handle(L, given->index, &lrb_texture_class, given->function, given->field->name);
    *param = (lr_param){.value = vec3_splat(1), .texture = texture};
    return true;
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
                           "a number or a texture");
    double number = lrb_check_number(L, given->index, given->function, given->field->name);
    *param = (lr_param){.value = vec3_splat(number)};
}

static void push_color_param(lua_State *L, const void *member)
{
    const lr_param *param = member;
    if (param->texture)
        lrb_identify(L, &lrb_texture_class, param->texture);
    else
        lrb_push_vec3(L, param->value);
}

static void push_scalar_param(lua_State *L, const void *member)
{
    const lr_param *param = member;
    if (param->texture)
        lrb_identify(L, &lrb_texture_class, param->texture);
    else
        lua_pushnumber(L, param->value.x);
}

const lrb_kind lrb_color_param_kind = {sizeof(lr_param), .store = store_color_param,
                                       .push = push_color_param, .keeps = true};
const lrb_kind lrb_scalar_param_kind = {sizeof(lr_param), .store = store_scalar_param,
                                        .push = push_scalar_param, .keeps = true};

/* ---- Sources: a path or an image ---- */

/* A loaded file. Scripts never see one: it reads back as the path in its user value. */
static const lrb_class bitmap_class = {"bitmap", .slots = 1, .boxed = true};

static void prepare_source(lua_State *L, const lrb_given *given)
{
    if (lua_type(L, given->index) != LUA_TSTRING)
        return;
    const char *path = lrb_check_string(L, given->index, given->function, given->field->name);
    lrb_box *box = lrb_new_box(L, &bitmap_class);
    lr_error error;
    box->handle = lr_bitmap_load(path, &error);
    if (!box->handle)
        lrb_raise_error(L, given->function, &error);
    lua_pushvalue(L, given->index);
    lua_setiuservalue(L, -2, 1);
    lua_replace(L, given->index);
    lrb_charge(L, box, lr_bitmap_bytes(box->handle));
}

static void store_source(lua_State *L, const lrb_given *given, void *member)
{
    const lrb_box *bitmap = lrb_test(L, given->index, &bitmap_class);
    if (bitmap) {
        *(lr_source *)member = (lr_source){.bitmap = bitmap->handle};
        return;
    }
    const char *name = given->field->name;
    if (!lrb_test(L, given->index, &lrb_image_class))
        lrb_raise_expected(L, given->index, given->function, name, "a path or an image");
    *(lr_source *)member = (lr_source){
        .image = lrb_check_handle(L, given->index, &lrb_image_class, given->function, name)};
}

static void push_source(lua_State *L, const void *member)
{
    if (lrb_test(L, -1, &bitmap_class))
        lua_getiuservalue(L, -1, 1);
    else
        lrb_identify(L, &lrb_image_class, ((const lr_source *)member)->image);
}

const lrb_kind lrb_source_kind = {sizeof(lr_source), prepare_source, store_source, push_source,
                                  .keeps = true};

/* ---- Pairs: {u, v}, or one number for both ---- */

static void store_pair(lua_State *L, const lrb_given *given, void *member)
{
    double *pair = member;
    if (lua_type(L, given->index) == LUA_TNUMBER)
        pair[0] = pair[1] = lrb_check_number(L, given->index, given->function, given->field->name);
    else
        lrb_check_numbers(L, given->index, given->function, given->field->name,
                          "a number or {u, v}", pair, 2);
}

static void push_pair(lua_State *L, const void *member)
{
    const double *pair = member;
    if (pair[0] == pair[1])
        lua_pushnumber(L, pair[0]);
    else
        lrb_push_numbers(L, pair, 2);
}

static const lrb_kind lrb_pair_kind = {2 * sizeof(double), .store = store_pair, .push = push_pair};

/* ---- The textures ---- */

static void texture_defaults(int kind, void *definition)
{
    *(lr_texture_def *)definition = lr_texture_defaults(kind);
}

static void texture_load(const lrb_box *box, void *definition)
{
    *(lr_texture_def *)definition = *lr_texture_definition(box->handle);
}

static bool texture_commit(lrb_box *box, void *definition, const lrb_edit *edit, lr_error *error)
{
    (void)edit;
    if (box->handle)
        return lr_texture_update(box->handle, definition, error);
    box->handle = lr_texture_create(definition, error);
    return box->handle != NULL;
}

LRB_CHECK_DEFINITION(lr_texture_def);
static const lrb_record record = {
    .defaults = texture_defaults, .load = texture_load, .commit = texture_commit};

#define FIELD(name, kind, member) LRB_FIELD(name, kind, lr_texture_def, member)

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
    {FIELD("wrap", choice, image.wrap), .choices = LRB_NAMES("repeat", "clamp", "mirror")},
    {FIELD("scale", pair, image.scale)},
    {FIELD("offset", pair, image.offset)},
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

#define TEXTURE(name, kind_, fields_)                                                              \
    "texture." name, .base = &lrb_texture_class, .fields = (fields_), .record = &record,           \
                     .kind = (kind_), .replaceable = true, .boxed = true

/* In the order of lr_texture_kind. */
static const lrb_class classes[] = {
    {TEXTURE("checker", LR_TEXTURE_CHECKER, checker_fields)},
    {TEXTURE("image", LR_TEXTURE_IMAGE, image_fields), .positional = LRB_NAMES("source")},
    {TEXTURE("noise", LR_TEXTURE_NOISE, noise_fields)},
    {TEXTURE("marble", LR_TEXTURE_MARBLE, noise_fields)},
};

static const lrb_class *class_of(const void *handle)
{
    return &classes[lr_texture_definition(handle)->kind];
}

const lrb_class lrb_texture_class = {"texture", .class_of = class_of, .boxed = true};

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
    return lrb_construct(L, &classes[LR_TEXTURE_IMAGE]);
}

void lrb_open_texture(lua_State *L, int rt)
{
    lrb_register(L, &bitmap_class);
    lrb_add_family(L, rt, classes, sizeof classes / sizeof *classes);
    lua_getfield(L, rt, "texture");
    lua_pushcfunction(L, texture_bake);
    lua_setfield(L, -2, "bake");
    lua_pop(L, 1);
}

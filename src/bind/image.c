/* Images: pixels, passes, and what is made from them. */
#include "bind/image.h"
#include "base/vec3.h"
#include "bind/bind.h"
#include "bind/interrupt.h"
#include "bind/kinds.h"
#include "bind/state.h"
#include "image/passes.h"
#include "luaray_lua.h"

#include <limits.h>

enum { SLOT_PASSES = 1 };

lr_pass lrb_check_pass(lua_State *L, int index, const char *function)
{
    const char *names[LR_PASS_LIMIT] = {0};
    lr_pass passes[LR_PASS_LIMIT];
    int count = 0;
    for (lr_pass pass = 0; pass < LR_PASS_LIMIT; pass++)
        if (pass != LR_PASS_COLOR) {
            names[count] = lr_pass_name(pass);
            passes[count++] = pass;
        }
    return passes[lrb_check_choice(L, index, function, "pass", names)];
}

static lr_image *self(lua_State *L, const char *function)
{
    return ((lrb_box *)lrb_self(L, &lrb_image_class, function))->handle;
}

lr_image *luaray_to_image(lua_State *L, int index)
{
    const lrb_box *box = lua_checkstack(L, 2) ? lrb_test(L, index, &lrb_image_class) : NULL;
    return box ? box->handle : NULL;
}

/* ---- Making images ---- */

static size_t bytes_of(const lr_image *image)
{
    const lr_image_info *info = lr_image_describe(image);
    size_t bytes = (size_t)info->width * (size_t)info->height * (size_t)info->channels * 4;
    for (lr_pass pass = 0; pass < LR_PASS_LIMIT; pass++) {
        const lr_image *layer = lr_image_pass(image, pass);
        bytes += layer && layer != image ? bytes_of(layer) : 0;
    }
    return bytes;
}

void lrb_fill_image(lua_State *L, lrb_box *box, lr_image *image, const char *function,
                    const lr_error *error)
{
    if (!image)
        lrb_raise_error(L, function, error);
    box->handle = image;
    lrb_charge(L, box, bytes_of(image));
}

lr_image *lrb_push_black_image(lua_State *L, const char *function)
{
    int width = lrb_check_range(L, 1, function, "width", 1, LR_MAX_IMAGE_SIDE);
    int height = lrb_check_range(L, 2, function, "height", 1, LR_MAX_IMAGE_SIDE);
    lrb_box *box = lrb_new_box(L, &lrb_image_class);
    lr_error error;
    lrb_fill_image(L, box, lr_image_create(width, height, &error), function, &error);
    return box->handle;
}

static int image_new(lua_State *L)
{
    lrb_limit_arguments(L, "image", 2);
    lrb_push_black_image(L, "image");
    return 1;
}

static int image_visualize(lua_State *L)
{
    self(L, "image:visualize");
    lrb_box *box = lrb_new_box(L, &lrb_image_class);
    lr_error error;
    lr_image *picture = lr_image_visualize(self(L, "image:visualize"), &error);
    lrb_fill_image(L, box, picture, "image:visualize", &error);
    return 1;
}

static int image_denoise(lua_State *L)
{
    static const lrb_field option_fields[] = {
        {LRB_FIELD("threads", integer, lr_render_options, threads), .min = 1,
         .max = LR_MAX_THREADS},
        {0}};
    const char *function = "image:denoise";
    self(L, function);
    lrb_limit_arguments(L, function, 2);
    lr_render_options options = lr_render_defaults(); /* for its default number of threads */
    lrb_read_options(L, 2, function, option_fields, &options);
    lr_error error;
    if (!lr_render_resolve(&options, &error))
        lrb_raise_error(L, function, &error);
    lrb_box *box = lrb_new_box(L, &lrb_image_class);
    lr_denoiser *denoiser = lrb_denoiser(L, function);
    const lr_image *noisy = self(L, function);
    lrb_watch watch;
    lrb_begin_watch(L, &watch);
    lr_image *clean = lr_image_denoise(noisy, denoiser, options.threads, &error);
    lrb_end_watch(&watch);
    lrb_fill_image(L, box, clean, function, &error);
    return 1;
}

/* From 0, for an optional argument that counts from 1. */
static int check_offset(lua_State *L, int index, const char *field)
{
    return lua_isnil(L, index)
               ? 0
               : lrb_check_range(L, index, "image:over", field, -INT_MAX, INT_MAX) - 1;
}

static int image_over(lua_State *L)
{
    const char *function = "image:over";
    self(L, function);
    lrb_limit_arguments(L, function, 4);
    int x = check_offset(L, 3, "x"), y = check_offset(L, 4, "y");
    lrb_box *box = lrb_new_box(L, &lrb_image_class);
    const lr_image *below = lrb_check_handle(L, 2, &lrb_image_class, function, "below");
    lr_error error;
    lrb_fill_image(L, box, lr_image_over(self(L, function), below, x, y, &error), function, &error);
    return 1;
}

static int image_merge(lua_State *L)
{
    enum { MOST_SLICES = LR_MAX_SAMPLES };
    lrb_limit_arguments(L, "merge", 1);
    size_t count = lrb_check_list(L, 1, "merge", "images", "a list of images");
    if (count == 0 || count > MOST_SLICES)
        lrb_raise(L, "merge: there must be from 1 to %d images, got %zu", MOST_SLICES, count);
    lr_image **slices = lua_newuserdatauv(L, count * sizeof(lr_image *), 0);
    lrb_box *box = lrb_new_box(L, &lrb_image_class);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, 1, (lua_Integer)i + 1);
        slices[i] = lrb_check_handle(L, -1, &lrb_image_class, "merge",
                                     lrb_format("images[%zu]", i + 1).text);
        lua_pop(L, 1);
    }
    lr_error error;
    lrb_fill_image(L, box, lr_image_merge(slices, count, &error), "merge", &error);
    return 1;
}

static void set_number(lua_State *L, const char *name, double number)
{
    lua_pushnumber(L, number);
    lua_setfield(L, -2, name);
}

static int image_compare(lua_State *L)
{
    lrb_limit_arguments(L, "compare", 2);
    const lr_image *a = lrb_check_handle(L, 1, &lrb_image_class, "compare", "argument 1");
    const lr_image *b = lrb_check_handle(L, 2, &lrb_image_class, "compare", "argument 2");
    lr_difference difference;
    lr_error error;
    if (!lr_image_compare(a, b, &difference, &error))
        lrb_raise_error(L, "compare", &error);
    lua_createtable(L, 0, 2);
    set_number(L, "rmse", difference.rmse);
    set_number(L, "max", difference.max);
    return 1;
}

/* ---- Pixels ---- */

static int image_get(lua_State *L)
{
    const lr_image *image = self(L, "image:get");
    const lr_image_info *info = lr_image_describe(image);
    size_t x = (size_t)lrb_check_range(L, 2, "image:get", "x", 1, info->width) - 1;
    size_t y = (size_t)lrb_check_range(L, 3, "image:get", "y", 1, info->height) - 1;
    const float *pixel =
        lr_image_pixels(image) + (y * (size_t)info->width + x) * (size_t)info->channels;
    if (info->channels > 1) {
        for (int i = 0; i < 4; i++)
            lua_pushnumber(L, i < info->channels ? pixel[i] : 1);
        return 4;
    }
    lua_Integer whole;
    if (lr_passes[info->content].holds_integers && floorf(pixel[0]) == pixel[0] &&
        lua_numbertointeger((double)pixel[0], &whole))
        lua_pushinteger(L, whole);
    else
        lua_pushnumber(L, pixel[0]);
    return 1;
}

static float check_channel(lua_State *L, int index, const char *field)
{
    return (float)lrb_check_number(L, index, "image:set", field);
}

/* set(x, y, r, g, b [, a]), set(x, y, colour [, a]), or for one channel set(x, y, value) */
static int image_set(lua_State *L)
{
    lr_image *image = self(L, "image:set");
    const lr_image_info *info = lr_image_describe(image);
    int x = lrb_check_range(L, 2, "image:set", "x", 1, info->width) - 1;
    int y = lrb_check_range(L, 3, "image:set", "y", 1, info->height) - 1;
    float values[4] = {[3] = 1};
    int last = 4;
    if (info->channels == 1) {
        values[0] = check_channel(L, 4, "value");
    } else if (lua_type(L, 4) != LUA_TNUMBER || lua_gettop(L) == 4) {
        vec3_to_floats(lrb_check_color(L, 4, "image:set", "color"), values);
        last = 5;
    } else {
        values[0] = check_channel(L, 4, "r");
        values[1] = check_channel(L, 5, "g");
        values[2] = check_channel(L, 6, "b");
        last = 7;
    }
    lrb_limit_arguments(L, "image:set", last);
    if (info->channels > 1 && !lua_isnil(L, last))
        values[3] = check_channel(L, last, "a");
    lr_error error;
    if (!lr_image_set(image, x, y, values, &error))
        lrb_raise_error(L, "image:set", &error);
    lrb_state_of(L)->pixel_edits++; /* it may be a normal map, which scene:hit reads */
    return 0;
}

/* ---- Fields ---- */

static const void *info_member(lua_State *L, const lrb_field *field)
{
    return (const char *)lr_image_describe(self(L, "image")) + field->offset;
}

static void get_integer(lua_State *L, const lrb_field *field)
{
    lua_pushinteger(L, *(const int *)info_member(L, field));
}

static void get_boolean(lua_State *L, const lrb_field *field)
{
    lua_pushboolean(L, *(const bool *)info_member(L, field));
}

static void get_content(lua_State *L, const lrb_field *field)
{
    lua_pushstring(L, lr_pass_name(*(const lr_pass *)info_member(L, field)));
}

static void get_stats(lua_State *L, const lrb_field *field)
{
    lr_stats stats = *(const lr_stats *)info_member(L, field);
    lua_createtable(L, 0, 5);
    set_number(L, "build_seconds", stats.build_seconds);
    set_number(L, "render_seconds", stats.render_seconds);
    lua_pushinteger(L, (lua_Integer)stats.rays);
    lua_setfield(L, -2, "rays");
    lua_pushinteger(L, stats.threads);
    lua_setfield(L, -2, "threads");
    lua_pushstring(L, stats.isa);
    lua_setfield(L, -2, "isa");
}

/* A pass that was not rendered is nil; a name that is no pass is a mistake. */
static int passes_index(lua_State *L)
{
    if (lua_type(L, 2) == LUA_TSTRING)
        lrb_check_pass(L, 2, "image.passes");
    return 0;
}

static void push_passes_table(lua_State *L)
{
    if (lua_getiuservalue(L, 1, SLOT_PASSES) == LUA_TTABLE)
        return;
    lua_newtable(L);
    lua_createtable(L, 0, 1);
    lua_pushcfunction(L, passes_index);
    lua_setfield(L, -2, "__index");
    lua_setmetatable(L, -2);
    lua_pushvalue(L, -1);
    lua_setiuservalue(L, 1, SLOT_PASSES);
}

static void get_passes(lua_State *L, const lrb_field *field)
{
    (void)field;
    push_passes_table(L);
    int passes = lua_gettop(L);
    for (lr_pass pass = 0; pass < LR_PASS_LIMIT; pass++) {
        if (!lr_image_pass(self(L, "image"), pass))
            continue;
        lua_pushstring(L, lr_pass_name(pass));
        lua_pushvalue(L, -1);
        lua_rawget(L, passes);
        if (!luaray_to_image(L, -1)) { /* not made yet, or closed since */
            lua_pop(L, 1);
            lrb_box *box = lrb_new_box(L, &lrb_image_class);
            lrb_fill_image(L, box, lr_retain(lr_image_pass(self(L, "image"), pass)), "image", NULL);
            lua_rawset(L, passes);
        }
        lua_settop(L, passes);
    }
}

#define INFO(name, getter) #name, .offset = offsetof(lr_image_info, name), .get = (getter)

static const lrb_field fields[] = {
    {INFO(width, get_integer)},        {INFO(height, get_integer)},   {INFO(samples, get_integer)},
    {INFO(first_sample, get_integer)}, {INFO(content, get_content)},  {INFO(stats, get_stats)},
    {INFO(denoised, get_boolean)},     {"passes", .get = get_passes}, {0},
};

static const luaL_Reg methods[] = {
    {"get", image_get},         {"set", image_set},   {"visualize", image_visualize},
    {"denoise", image_denoise}, {"over", image_over}, {NULL, NULL},
};

const lrb_class lrb_image_class = {"image",          .methods = methods,
                                   .fields = fields, .slots = SLOT_PASSES,
                                   .boxed = true,    .closable = true};

void lrb_open_image(lua_State *L, int rt, int native)
{
    static const luaL_Reg functions[] = {
        {"image", image_new},
        {"compare", image_compare},
        {"merge", image_merge},
        {NULL, NULL},
    };
    lrb_register(L, &lrb_image_class);
    lrb_add_functions(L, rt, functions);
    lrb_push_methods(L, &lrb_image_class);
    lua_setfield(L, native, "image_methods");
}

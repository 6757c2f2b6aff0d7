#include "bind/image_files.h"

#include "bind/bind.h"
#include "bind/image.h"
#include "bind/interrupt.h"
#include "bind/kinds.h"

#include <string.h>

#define FIELD(name, kind) LRB_FIELD(#name, kind, lr_save_options, name)

static const lrb_field save_fields[] = {
    {FIELD(exposure, number)},
    {FIELD(tonemap, choice), .choices = LRB_NAMES("none", "aces", "reinhard", "neutral")},
    {FIELD(transfer, choice), .choices = LRB_NAMES("srgb", "gamma2", "linear")},
    {FIELD(quality, integer), .min = 1, .max = 100},
    {FIELD(background, color), .flag = offsetof(lr_save_options, has_background)},
    {0},
};

lr_save_options lrb_check_save_options(lua_State *L, int index, const char *function)
{
    lr_save_options options = lr_save_defaults();
    lrb_limit_arguments(L, function, index);
    lrb_read_options(L, index, function, save_fields, &options);
    return options;
}

static const lr_image *self(lua_State *L, const char *function)
{
    return ((lrb_box *)lrb_self(L, &lrb_image_class, function))->handle;
}

static int load_image(lua_State *L)
{
    lrb_limit_arguments(L, "load_image", 1);
    const char *path = lrb_check_string(L, 1, "load_image", "path");
    lrb_box *box = lrb_new_box(L, &lrb_image_class);
    lr_error error;
    lrb_watch watch;
    lrb_begin_watch(L, &watch);
    lr_image *image = lr_image_load(path, &error);
    lrb_end_watch(&watch);
    lrb_fill_image(L, box, image, "load_image", &error);
    return 1;
}

static int image_save(lua_State *L)
{
    self(L, "image:save");
    const char *path = lrb_check_string(L, 2, "image:save", "path");
    lr_save_options options = lrb_check_save_options(L, 3, "image:save");
    lr_error error;
    const lr_image *image = self(L, "image:save");
    lrb_watch watch;
    lrb_begin_watch(L, &watch);
    bool saved = lr_image_save(image, path, &options, &error);
    lrb_end_watch(&watch);
    if (!saved)
        lrb_raise_error(L, "image:save", &error);
    lua_settop(L, 1);
    return 1;
}

/* check_save(path, options) raises as image:save would, so that a long job can fail early. */
static int check_save(lua_State *L)
{
    const char *path = lrb_check_string(L, 1, "save", "path");
    lr_save_options options = lrb_check_save_options(L, 2, "save");
    lr_error error;
    unsigned char rgba[4];
    lr_image *pixel = lr_image_check_path(path, &error) ? lr_image_create(1, 1, &error) : NULL;
    bool ok = pixel && lr_image_to_rgba8(pixel, &options, rgba, &error);
    lr_release(pixel);
    if (!ok)
        lrb_raise_error(L, "save", &error);
    return 0;
}

static int push_buffer(lua_State *L)
{
    const lr_buffer *buffer = lua_touserdata(L, 1);
    lua_pushlstring(L, (const char *)buffer->bytes, buffer->size);
    return 1;
}

static int image_encode(lua_State *L)
{
    self(L, "image:encode");
    const char *format = lrb_check_string(L, 2, "image:encode", "format");
    lr_save_options options = lrb_check_save_options(L, 3, "image:encode");
    lr_buffer file;
    lr_error error;
    const lr_image *image = self(L, "image:encode");
    lrb_watch watch;
    lrb_begin_watch(L, &watch);
    bool encoded = lr_image_encode(image, format, &options, &file, &error);
    lrb_end_watch(&watch);
    if (!encoded)
        lrb_raise_error(L, "image:encode", &error);
    lua_pushcfunction(L, push_buffer);
    lua_pushlightuserdata(L, &file);
    int status = lua_pcall(L, 1, 1, 0);
    lr_buffer_free(&file);
    return status == LUA_OK ? 1 : lua_error(L);
}

/* A pass of one channel is repeated in all three. */
static void copy_rgb32f(const lr_image *image, size_t pixels, char *bytes)
{
    size_t channels = (size_t)lr_image_describe(image)->channels, step = channels > 1;
    const float *pixel = lr_image_pixels(image);
    for (size_t i = 0; i < pixels; i++, pixel += channels) {
        float rgb[3] = {pixel[0], pixel[step], pixel[2 * step]};
        memcpy(bytes + i * sizeof rgb, rgb, sizeof rgb);
    }
}

static int image_bytes(lua_State *L)
{
    enum { RGBA8, RGB32F };
    const lr_image_info *info = lr_image_describe(self(L, "image:bytes"));
    size_t pixels = (size_t)info->width * (size_t)info->height;
    int layout = lrb_check_choice(L, 2, "image:bytes", "layout", LRB_NAMES("rgba8", "rgb32f"));
    lr_save_options options = lrb_check_save_options(L, 3, "image:bytes");
    size_t size = pixels * (layout == RGBA8 ? 4 : 3 * sizeof(float));
    luaL_Buffer buffer;
    char *bytes = luaL_buffinitsize(L, &buffer, size);
    const lr_image *image = self(L, "image:bytes");
    lr_error error;
    if (layout == RGB32F)
        copy_rgb32f(image, pixels, bytes);
    else if (!lr_image_to_rgba8(image, &options, (unsigned char *)bytes, &error))
        lrb_raise_error(L, "image:bytes", &error);
    luaL_pushresultsize(&buffer, size);
    return 1;
}

void lrb_open_image_files(lua_State *L, int rt, int native)
{
    static const luaL_Reg functions[] = {{"load_image", load_image}, {NULL, NULL}};
    static const luaL_Reg methods[] = {
        {"save", image_save}, {"encode", image_encode}, {"bytes", image_bytes}, {NULL, NULL}};
    lrb_add_functions(L, rt, functions);
    lrb_push_methods(L, &lrb_image_class);
    luaL_setfuncs(L, methods, 0);
    lua_pop(L, 1);
    lua_pushcfunction(L, check_save);
    lua_setfield(L, native, "check_save");
}

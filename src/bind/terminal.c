/* What lua/luaray/terminal.lua needs to be quick, and its line to the terminal. */
#include "bind/bind.h"
#include "bind/image.h"
#include "platform/terminal_query.h"
#include "view/sixel.h"

/* The first of `side` pixels that falls in one of `parts` equal parts. */
static size_t start_of(int part, int parts, int side)
{
    return (size_t)part * (size_t)side / (size_t)parts;
}

static void average(const lr_image *image, int x, int y, int width, int height, float mean[4])
{
    const lr_image_info *info = lr_image_describe(image);
    size_t left = start_of(x, width, info->width), right = start_of(x + 1, width, info->width);
    size_t top = start_of(y, height, info->height), bottom = start_of(y + 1, height, info->height);
    double sum[4] = {0};
    for (size_t row = top; row < bottom; row++) {
        const float *pixels = lr_image_pixels(image) + 4 * row * (size_t)info->width;
        for (size_t i = 4 * left; i < 4 * right; i++)
            sum[i % 4] += pixels[i];
    }
    for (int channel = 0; channel < 4; channel++)
        mean[channel] = (float)(sum[channel] / (double)((right - left) * (bottom - top)));
}

/* shrink(width, height, picture) -> a smaller picture, averaged in linear light */
static int terminal_shrink(lua_State *L)
{
    lr_image *small = lrb_push_black_image(L, "show");
    const lr_image *image = lrb_check_handle(L, 3, &lrb_image_class, "show", "image");
    const lr_image_info *from = lr_image_describe(image), *to = lr_image_describe(small);
    luaL_argcheck(L, from->channels == 4 && to->width <= from->width && to->height <= from->height,
                  3, "not a larger picture");
    for (int y = 0; y < to->height; y++) {
        for (int x = 0; x < to->width; x++) {
            float mean[4];
            average(image, x, y, to->width, to->height, mean);
            lr_image_set(small, x, y, mean, &(lr_error){0}); /* what is not finite stays black */
        }
    }
    return 1;
}

/* base64(bytes) -> text */
static int terminal_base64(lua_State *L)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    size_t size;
    const unsigned char *bytes = (const unsigned char *)luaL_checklstring(L, 1, &size);
    luaL_Buffer text;
    luaL_buffinit(L, &text);
    for (size_t i = 0; i < size; i += 3) {
        uint32_t group = 0;
        for (size_t k = 0; k < 3; k++)
            group = group << 8 | (i + k < size ? bytes[i + k] : 0);
        for (size_t k = 0; k < 4; k++)
            luaL_addchar(&text, i + k <= size ? digits[group >> (18 - 6 * k) & 63] : '=');
    }
    luaL_pushresult(&text);
    return 1;
}

static int push_text(lua_State *L)
{
    const lr_buffer *text = lua_touserdata(L, 1);
    lua_pushlstring(L, (const char *)text->bytes, text->size);
    return 1;
}

/* sixel(width, height, rgb) -> an escape sequence */
static int terminal_sixel(lua_State *L)
{
    int width = lrb_check_range(L, 1, "show", "width", 1, LR_MAX_IMAGE_SIDE);
    int height = lrb_check_range(L, 2, "show", "height", 1, LR_MAX_IMAGE_SIDE);
    size_t size;
    const unsigned char *rgb = (const unsigned char *)luaL_checklstring(L, 3, &size);
    luaL_argcheck(L, size == 3 * (size_t)width * (size_t)height, 3, "not of that size");
    lr_buffer text;
    lr_error error;
    if (!lr_sixel_encode(rgb, width, height, &text, &error))
        lrb_raise_error(L, "show", &error);
    lua_pushcfunction(L, push_text);
    lua_pushlightuserdata(L, &text);
    int status = lua_pcall(L, 1, 1, 0); /* so that running out of memory leaks nothing */
    lr_buffer_free(&text);
    return status == LUA_OK ? 1 : lua_error(L);
}

/* ask_terminal(query, last) -> its reply up to the character `last`, or "" */
static int terminal_ask(lua_State *L)
{
    char reply[256];
    const char *query = luaL_checkstring(L, 1), *last = luaL_checkstring(L, 2);
    lua_pushlstring(L, reply, lr_terminal_ask(query, last[0], reply, sizeof reply));
    return 1;
}

void lrb_open_terminal(lua_State *L, int native)
{
    static const luaL_Reg functions[] = {
        {"shrink", terminal_shrink},
        {"base64", terminal_base64},
        {"sixel", terminal_sixel},
        {"ask_terminal", terminal_ask},
        {NULL, NULL},
    };
    lrb_add_functions(L, native, functions);
}

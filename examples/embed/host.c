/* A Lua host with luaray linked in. It runs a script that returns an image, and reads the pixels
 * where they are:
 *
 *   cc host.c $(pkg-config --cflags --libs luaray lua5.4) -o host && ./host scene.lua
 */
#include <luaray_lua.h>

#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>
#include <stdio.h>

static void print_center(const lr_image *image)
{
    const lr_image_info *info = lr_image_describe(image);
    size_t center = (size_t)(info->height / 2) * info->width + info->width / 2;
    const float *pixel = lr_image_pixels(image) + center * info->channels;

    printf("%d x %d, center:", info->width, info->height);
    for (int channel = 0; channel < info->channels; channel++)
        printf(" %.6f", pixel[channel]);
    printf("\n");
}

/* Any call into Lua can raise an error, so all of them are made under one lua_pcall. */
static int run_script(lua_State *L)
{
    const char *path = lua_touserdata(L, 1);
    luaL_openlibs(L);
    luaL_requiref(L, "luaray", luaopen_luaray, 0);

    if (luaL_loadfile(L, path) != LUA_OK)
        return lua_error(L);
    lua_call(L, 0, 1);

    /* Borrowed: it stays valid while the value is on the stack, or for longer with lr_retain. */
    const lr_image *image = luaray_to_image(L, -1);
    if (!image)
        return luaL_error(L, "%s must return an image", path);
    print_center(image);
    return 0;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fprintf(stderr, "usage: %s SCRIPT.lua\n", argv[0]);
        return 2;
    }
    lua_State *L = luaL_newstate();
    if (!L) {
        fprintf(stderr, "not enough memory\n");
        return 1;
    }
    lua_pushcfunction(L, run_script);
    lua_pushlightuserdata(L, argv[1]);
    int status = lua_pcall(L, 1, 0, 0);
    if (status != LUA_OK)
        fprintf(stderr, "%s\n", lua_isstring(L, -1) ? lua_tostring(L, -1) : "the script failed");
    lua_close(L);
    return status == LUA_OK ? 0 : 1;
}

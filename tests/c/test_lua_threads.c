/* The module inside a host: states on threads, closing in mid-render, and failing allocations. */
#include "luaray_lua.h"

#include <lauxlib.h>
#include <lualib.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define SCENE                                                                                      \
    "local scene = rt.scene() "                                                                    \
    "scene:add(rt.sphere({0, 0, -2}, 1, rt.material.metal({0.9, 0.5, 0.1}, 0.3))) "

static int open_module(lua_State *L)
{
    luaL_requiref(L, "rt", luaopen_luaray, true);
    return 0;
}

static bool run(lua_State *L, const char *script)
{
    lua_pushcfunction(L, open_module);
    return lua_pcall(L, 0, 0, 0) == LUA_OK && luaL_loadstring(L, script) == LUA_OK &&
           lua_pcall(L, 0, LUA_MULTRET, 0) == LUA_OK;
}

/* Renders in a state of its own, which it closes with a second render under way. */
static void *render_in_new_state(void *unused)
{
    (void)unused;
    lua_State *L = luaL_newstate();
    luaL_openlibs(L);
    bool ok = run(L, SCENE "endless = rt.start(scene, nil, {samples = 1 << 24, threads = 2}) "
                           "return rt.render(scene, rt.camera(), "
                           "  {width = 32, samples = 8, threads = 2, progress = false})");
    if (!ok)
        fprintf(stderr, "%s\n", lua_tostring(L, -1));
    lr_image *image = lr_retain(luaray_to_image(L, -1));
    lua_close(L);
    return image;
}

static void states_on_threads_render_the_same_picture(void **state)
{
    (void)state;
    enum { THREADS = 4 };
    lr_image *expected = render_in_new_state(NULL);
    assert_non_null(expected);
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, render_in_new_state, NULL), 0);
    for (int i = 0; i < THREADS; i++) {
        void *image = NULL;
        pthread_join(threads[i], &image);
        assert_non_null(image);
        assert_memory_equal(lr_image_pixels(image), lr_image_pixels(expected),
                            sizeof(float[18][32][4]));
        lr_release(image);
    }
    lr_release(expected);
}

static void a_host_needs_no_standard_library(void **state)
{
    (void)state;
    lua_State *L = luaL_newstate();
    assert_true(run(L, SCENE "local closed = rt.image(1, 1) closed:close() "
                             "return rt.render(scene, nil, {width = 8, samples = 1}), "
                             "  closed, scene, 1"));
    assert_int_equal(lr_image_describe(luaray_to_image(L, 1))->width, 8);
    for (int index = 2; index <= 5; index++)
        assert_null(luaray_to_image(L, index));
    lua_close(L);
}

/* Refuses every request once it has granted `*budget` of them. */
static void *allocate_within(void *budget, void *block, size_t old_size, size_t size)
{
    long *left = budget;
    if (size == 0) {
        free(block);
        return NULL;
    }
    bool grows = !block || size > old_size;
    return grows && --*left < 0 ? NULL : realloc(block, size);
}

/* Leaks are for LeakSanitizer to find. */
static void lua_running_out_of_memory_is_an_error(void **state)
{
    (void)state;
    static const char script[] =
        SCENE "local map = rt.texture.bake(2, 2, function(u, v) return {u, v, 0} end) "
              "local mesh = rt.mesh{vertices = {0,0,0, 1,0,0, 1,1,0, 0,1,0}, faces = {{1,2,3,4}}, "
              "  material = rt.material.pbr{color = map}} "
              "scene:add(mesh, rt.group{rt.spheres{centers = mesh.vertices, radii = 1}}) "
              "mesh:close() "
              "local _ = scene[2].material.color.source, scene:hit({0, 0, 5}, {0, 0, -1}) "
              "local image = rt.render(scene, nil, {width = 4, samples = 1, threads = 1, "
              "  passes = {'id'}, progress = function(_, job) job:image() end}) "
              "return image:encode('png'), image.passes.id:bytes('rgb32f'), image.stats";
    bool ok = false;
    for (long granted = 0; !ok; granted++) {
        long budget = LONG_MAX;
        lua_State *L = lua_newstate(allocate_within, &budget);
        assert_true(run(L, ""));
        assert_int_equal(luaL_loadstring(L, script), LUA_OK);
        budget = granted;
        ok = lua_pcall(L, 0, 0, 0) == LUA_OK;
        budget = LONG_MAX;
        if (!ok)
            assert_non_null(strstr(lua_tostring(L, -1), "not enough memory"));
        lua_close(L);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(states_on_threads_render_the_same_picture),
        cmocka_unit_test(a_host_needs_no_standard_library),
        cmocka_unit_test(lua_running_out_of_memory_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

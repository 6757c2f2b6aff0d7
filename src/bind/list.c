#include "bind/list.h"

#include "base/vec3.h"
#include "bind/bind.h"
#include "bind/identity.h"
#include "bind/material.h"
#include "bind/vec3.h"

lrb_list *lrb_new_list(lua_State *L, lrb_layout layout, size_t count, size_t bytes)
{
    lrb_list *list = lrb_new(L, &lrb_list_class, sizeof *list + bytes, 1);
    list->array = (lrb_array){.items = list->storage, .count = count, .layout = layout};
    return list;
}

static void push_triangle(lua_State *L, const uint32_t *corners)
{
    uint32_t copy[3] = {corners[0], corners[1], corners[2]};
    lua_createtable(L, 3, 0);
    for (int i = 0; i < 3; i++) {
        lua_pushinteger(L, (lua_Integer)copy[i] + 1);
        lua_rawseti(L, -2, i + 1);
    }
}

/* Pushes nil past either end. */
static void push_item(lua_State *L, lua_Integer position)
{
    const lrb_list *list = lrb_self(L, &lrb_list_class, "list");
    const lrb_array *array = &list->array;
    size_t i = (size_t)position - 1;
    if (i >= array->count) {
        lua_pushnil(L);
        return;
    }
    const float *floats = (const float *)array->items + i * array->stride;
    if (array->layout == LRB_OBJECTS) {
        lua_getiuservalue(L, 1, 1);
        lua_rawgeti(L, -1, position);
        lua_remove(L, -2);
    } else if (array->layout == LRB_MATERIALS) {
        lua_pushnil(L);
        lrb_identify(L, &lrb_material_class, ((lr_material *const *)array->items)[i]);
    } else if (array->layout == LRB_NUMBERS) {
        lua_pushnumber(L, floats[0]);
    } else if (array->layout == LRB_PAIRS) {
        lrb_push_numbers(L, (double[]){floats[0], floats[1]}, 2);
    } else if (array->layout == LRB_VECTORS) {
        lrb_push_vec3(L, vec3_add(vec3_from_floats(floats), list->origin));
    } else {
        push_triangle(L, (const uint32_t *)array->items + 3 * i);
    }
}

static int list_item(lua_State *L)
{
    push_item(L, lua_tointeger(L, 2));
    return 1;
}

static int list_len(lua_State *L)
{
    const lrb_list *list = lrb_self(L, &lrb_list_class, "list");
    lua_pushinteger(L, (lua_Integer)list->array.count);
    return 1;
}

static int list_next(lua_State *L)
{
    lua_Integer position = (lua_Integer)((lua_Unsigned)lua_tointeger(L, 2) + 1);
    lua_pushinteger(L, position);
    push_item(L, position);
    return lua_isnil(L, -1) ? 1 : 2;
}

static int list_pairs(lua_State *L)
{
    lrb_self(L, &lrb_list_class, "list");
    lua_pushcfunction(L, list_next);
    lua_pushvalue(L, 1);
    return 2;
}

static int list_newindex(lua_State *L)
{
    lrb_raise(L, "list: it is read-only (assign a whole new list to the field instead)");
}

static const luaL_Reg metamethods[] = {
    {"__len", list_len},
    {"__pairs", list_pairs},
    {"__newindex", list_newindex},
    {NULL, NULL},
};

const lrb_class lrb_list_class = {"list", .metamethods = metamethods, .item = list_item,
                                  .boxed = true};

void lrb_open_list(lua_State *L)
{
    lrb_register(L, &lrb_list_class);
}

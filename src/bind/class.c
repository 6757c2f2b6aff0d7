#include "bind/class.h"

#include <string.h>

/* The registry maps a class to its metatable, and a family to a table of its classes by kind. A
 * metatable holds its class under this key, which no script can make. */
static const char class_key = 0;

static void add_to_family(lua_State *L, const lrb_class *type)
{
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, type->base) == LUA_TNIL) {
        lua_pop(L, 1);
        lua_newtable(L);
        lua_pushvalue(L, -1);
        lua_rawsetp(L, LUA_REGISTRYINDEX, type->base);
    }
    lua_pushlightuserdata(L, (void *)type);
    lua_rawseti(L, -2, type->kind);
    lua_pop(L, 1);
}

void lrb_set_class_metatable(lua_State *L, const lrb_class *type)
{
    lua_pushlightuserdata(L, (void *)type);
    lua_rawsetp(L, -2, &class_key);
    lua_rawsetp(L, LUA_REGISTRYINDEX, type);
    if (type->base)
        add_to_family(L, type);
}

const lrb_class *lrb_class_of(lua_State *L, int index)
{
    if (lua_type(L, index) != LUA_TUSERDATA || !lua_getmetatable(L, index))
        return NULL;
    lua_rawgetp(L, -1, &class_key);
    const lrb_class *type = lua_touserdata(L, -1);
    lua_pop(L, 2);
    return type;
}

void *lrb_test(lua_State *L, int index, const lrb_class *type)
{
    const lrb_class *actual = lrb_class_of(L, index);
    return actual && (actual == type || actual->base == type) ? lua_touserdata(L, index) : NULL;
}

const lrb_class *lrb_class_of_kind(lua_State *L, const lrb_class *family, int kind)
{
    lua_rawgetp(L, LUA_REGISTRYINDEX, family);
    lua_rawgeti(L, -1, kind);
    const lrb_class *type = lua_touserdata(L, -1);
    lua_pop(L, 2);
    return type;
}

const lrb_field *lrb_field_named(const lrb_field *fields, const char *name)
{
    for (const lrb_field *field = fields; field && field->name; field++) {
        if (field->name[0] == name[0] && strcmp(field->name, name) == 0)
            return field;
    }
    return NULL;
}

const lrb_field *lrb_find_field(lua_State *L, int index, const lrb_field *fields)
{
    if (lua_type(L, index) != LUA_TSTRING)
        return NULL;
    size_t length;
    const lrb_field *field = lrb_field_named(fields, lua_tolstring(L, index, &length));
    return field && strlen(field->name) == length ? field : NULL;
}

int lrb_field_slot(const lrb_class *type, const lrb_field *field)
{
    int slot = type->slots + 1;
    for (const lrb_field *other = type->fields; other != field && other->name; other++)
        slot += other->kind && other->kind->keeps;
    return slot;
}

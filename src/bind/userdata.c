#include "bind/userdata.h"

#include <string.h>

void *lrb_new(lua_State *L, const lrb_class *type, size_t size, int slots)
{
    void *memory = memset(lua_newuserdatauv(L, size, slots), 0, size);
    lua_rawgetp(L, LUA_REGISTRYINDEX, type);
    lua_setmetatable(L, -2);
    if (type->boxed &&
        lua_gc(L, LUA_GCISRUNNING) != 1) /* the collector is stopped inside a finalizer */
        lrb_close_before_unload(L, -1, type->name);
    return memory;
}

lrb_box *lrb_new_box(lua_State *L, const lrb_class *type)
{
    return lrb_new(L, type, sizeof(lrb_box), type->slots);
}

lrb_box *lrb_new_record(lua_State *L, const lrb_class *type)
{
    size_t size = type->record && type->record->size ? type->record->size : sizeof(lrb_box);
    return lrb_new(L, type, size, lrb_field_slot(type, NULL) - 1);
}

bool lrb_is_closed(const lrb_class *type, const void *memory)
{
    return type->boxed && ((const lrb_box *)memory)->closed;
}

void *lrb_check(lua_State *L, int index, const lrb_class *type, const char *function,
                const char *field)
{
    void *memory = lrb_test(L, index, type);
    if (!memory)
        lrb_raise_expected(L, index, function, field, lrb_with_article(type->name).text);
    if (lrb_is_closed(type, memory))
        lrb_raise(L, "%s: %s is a closed %s", function, field, lrb_class_of(L, index)->name);
    return memory;
}

void *lrb_check_handle(lua_State *L, int index, const lrb_class *type, const char *function,
                       const char *field)
{
    return ((lrb_box *)lrb_check(L, index, type, function, field))->handle;
}

void lrb_raise_bad_self(lua_State *L, const lrb_class *type, const char *function)
{
    const char *colon = strchr(function, ':');
    if (!colon)
        lrb_raise_expected(L, 1, function, "self", lrb_with_article(type->name).text);
    lrb_raise(L, "%s: self must be %s, got %s (call it with a colon: %s(...), not %.*s.%s(...))",
              function, lrb_with_article(type->name).text, lrb_show(L, 1).text, function,
              (int)(colon - function), function, colon + 1);
}

void *lrb_self(lua_State *L, const lrb_class *type, const char *function)
{
    void *memory = lrb_test(L, 1, type);
    if (!memory)
        lrb_raise_bad_self(L, type, function);
    if (lrb_is_closed(type, memory))
        lrb_raise(L, "%s: the %s is closed", function, lrb_class_of(L, 1)->name);
    return memory;
}

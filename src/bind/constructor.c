#include "bind/constructor.h"

#include "bind/metatable.h"

#include <string.h>

/* The field that an unnamed argument stands for, counted from 0, or NULL past the last. */
static const lrb_field *positional_field(const lrb_class *type, int position)
{
    if (type->positional) {
        const char *const *name = type->positional;
        while (*name && position-- > 0)
            name++;
        return *name ? lrb_field_named(type->fields, *name) : NULL;
    }
    for (const lrb_field *field = type->fields; field->name; field++) {
        if (field->required && position-- == 0)
            return field;
    }
    return NULL;
}

/* The arguments are `count` values of the stack, from `first` on. */
static void gather_positional(lua_State *L, lrb_edit *edit, const lrb_class *type, int first,
                              int count)
{
    for (int position = 0; position < count; position++) {
        int index = first + position;
        if (lua_isnil(L, index))
            continue;
        const lrb_field *field = positional_field(type, position);
        if (field)
            lrb_give(L, edit, field, index);
        else if (position == 0)
            lrb_raise_expected(L, index, type->name, "the argument", "a table of named fields");
        else
            lrb_raise(L, "%s: too many arguments (%s is extra)", type->name,
                      lrb_show(L, index).text);
    }
}

static int entry_type(lua_State *L, int table, lua_Integer position)
{
    int type = lua_rawgeti(L, table, position);
    lua_pop(L, 1);
    return type;
}

/* Whether the list part of the table at index 1 is one argument, as in metal{0.7, 0.6, 0.5} and
 * group{a, b}. Two numbers count as one too: metal{0.7, 0.6} is more likely a colour that lacks its
 * blue than a grey and a fuzz, and should be refused. */
static bool list_is_one_argument(lua_State *L, const lrb_class *type)
{
    const lrb_field *first = positional_field(type, 0);
    return !first || first->kind->is_list ||
           (entry_type(L, 1, 1) == LUA_TNUMBER && entry_type(L, 1, 2) == LUA_TNUMBER);
}

/* f{a, b, name = c}, with the table at index 1. */
static void gather_table(lua_State *L, lrb_edit *edit, const lrb_class *type)
{
    enum { MAX_ENTRIES = 8 }; /* more than any class takes; the next is refused as a field */
    lua_Unsigned length = lua_rawlen(L, 1);
    if (length > 0 && list_is_one_argument(L, type)) {
        gather_positional(L, edit, type, 1, 1);
    } else {
        length = length < MAX_ENTRIES ? length : MAX_ENTRIES;
        int first = lua_gettop(L) + 1;
        for (int i = 1; i <= (int)length; i++)
            lua_rawgeti(L, 1, i);
        gather_positional(L, edit, type, first, (int)length);
    }
    lrb_gather_named(L, edit, 1, length);
}

static void gather_arguments(lua_State *L, lrb_edit *edit, const lrb_class *type, int count)
{
    if (count == 1 && lua_istable(L, 1)) {
        gather_table(L, edit, type);
    } else {
        bool ends_with_fields = count > 1 && lua_istable(L, count) && lua_rawlen(L, count) == 0 &&
                                positional_field(type, 0);
        gather_positional(L, edit, type, 1, count - ends_with_fields);
        if (ends_with_fields)
            lrb_gather_named(L, edit, count, 0);
    }
    lrb_check_required(L, edit);
    lrb_prepare(L, edit);
}

int lrb_construct(lua_State *L, const lrb_class *type)
{
    lrb_edit edit;
    int count = lua_gettop(L);
    while (count > 1 && lua_isnil(L, count))
        count--;
    lrb_begin_edit(L, &edit, type->name, type->fields);
    gather_arguments(L, &edit, type, count);
    lrb_new_record(L, type);

    lrb_definition definition;
    type->record->defaults(type->kind, &definition);
    lrb_store(L, &edit, &definition);
    lrb_commit(L, lua_gettop(L), type, &edit, &definition);
    return 1;
}

static int construct(lua_State *L)
{
    return lrb_construct(L, lua_touserdata(L, lua_upvalueindex(1)));
}

void lrb_add_constructor(lua_State *L, int table, const lrb_class *type)
{
    const char *dot = strchr(type->name, '.');
    lrb_register(L, type);
    lua_pushlightuserdata(L, (void *)type);
    lua_pushcclosure(L, construct, 1);
    lua_setfield(L, table, dot ? dot + 1 : type->name);
}

void lrb_add_family(lua_State *L, int rt, const lrb_class *types, size_t count)
{
    lua_newtable(L);
    for (size_t i = 0; i < count; i++)
        lrb_add_constructor(L, lua_gettop(L), &types[i]);
    lua_setfield(L, rt, types->base->name);
}

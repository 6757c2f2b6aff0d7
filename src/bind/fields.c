#include "bind/fields.h"

#include "bind/identity.h"
#include "bind/state.h"

#include <string.h>

static const lrb_field *field_named(const lrb_field *fields, const char *name)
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
    const lrb_field *field = field_named(fields, lua_tolstring(L, index, &length));
    return field && strlen(field->name) == length ? field : NULL;
}

static void push_names(lua_State *L, const lrb_field *fields, bool with_read_only)
{
    lua_newtable(L);
    lua_Integer count = 0;
    for (const lrb_field *field = fields; field && field->name; field++) {
        if (field->kind || with_read_only) {
            lua_pushstring(L, field->name);
            lua_rawseti(L, -2, ++count);
        }
    }
}

void lrb_push_field_names(lua_State *L, const lrb_field *fields)
{
    push_names(L, fields, true);
}

/* ---- The first phase ---- */

void lrb_begin_edit(lua_State *L, lrb_edit *edit, const char *function, const lrb_field *fields)
{
    luaL_checkstack(L, LRB_MAX_FIELDS + LUA_MINSTACK, function);
    edit->function = function;
    edit->fields = fields;
    edit->count = 0;
}

static bool is_given(const lrb_edit *edit, const lrb_field *field)
{
    for (int i = 0; i < edit->count; i++) {
        if (edit->given[i].field == field)
            return true;
    }
    return false;
}

bool lrb_edit_sets(const lrb_edit *edit, const char *name)
{
    return is_given(edit, field_named(edit->fields, name));
}

static void give(lua_State *L, lrb_edit *edit, const lrb_field *field, int index)
{
    if (is_given(edit, field))
        lrb_raise(L, "%s: %s is given twice", edit->function, field->name);
    edit->given[edit->count++] = (lrb_given){edit->function, field, index};
}

static bool is_in_list(lua_State *L, int key, lua_Unsigned length)
{
    return lua_isinteger(L, key) && (lua_Unsigned)lua_tointeger(L, key) - 1 < length;
}

/* Tables may inherit fields through __index. */
static void gather_inherited(lua_State *L, lrb_edit *edit, int table)
{
    for (const lrb_field *field = edit->fields; field->name; field++) {
        if (!field->kind || is_given(edit, field))
            continue;
        if (lua_getfield(L, table, field->name) == LUA_TNIL)
            lua_pop(L, 1);
        else
            give(L, edit, field, lua_gettop(L));
    }
}

/* Skips the first `list_length` entries of the list part. */
static void gather_named(lua_State *L, lrb_edit *edit, int table, lua_Unsigned list_length)
{
    lua_pushnil(L);
    while (lua_next(L, table)) {
        if (is_in_list(L, -2, list_length)) {
            lua_pop(L, 1);
            continue;
        }
        const lrb_field *field = lrb_find_field(L, -2, edit->fields);
        if (!field) {
            push_names(L, edit->fields, false);
            lrb_raise_unknown(L, lua_gettop(L) - 2, edit->function, "field");
        }
        if (!field->kind)
            lrb_raise(L, "%s: field '%s' is read-only", edit->function, field->name);
        lua_insert(L, -2);
        give(L, edit, field, lua_gettop(L) - 1);
    }
    if (list_length == 0 && lua_getmetatable(L, table)) {
        lua_pop(L, 1);
        gather_inherited(L, edit, table);
    }
}

static void prepare(lua_State *L, const lrb_edit *edit)
{
    for (const lrb_given *given = edit->given; given < edit->given + edit->count; given++) {
        if (given->field->kind->prepare)
            given->field->kind->prepare(L, given);
    }
}

void lrb_gather(lua_State *L, lrb_edit *edit, int index)
{
    if (lua_isnoneornil(L, index))
        return;
    lrb_check_table(L, index, edit->function, "options");
    gather_named(L, edit, index, 0);
    prepare(L, edit);
}

static void gather_positional(lua_State *L, lrb_edit *edit, const lrb_class *type, int count)
{
    const char *const *names = type->positional;
    for (int index = 1; index <= count; index++) {
        const char *name = names && *names ? *names++ : NULL;
        if (lua_isnil(L, index))
            continue;
        if (name)
            give(L, edit, field_named(type->fields, name), index);
        else if (index == 1)
            lrb_raise_expected(L, 1, type->name, "the argument", "a table of named fields");
        else
            lrb_raise(L, "%s: too many arguments (%s is extra)", type->name,
                      lrb_show(L, index).text);
    }
}

/* f(a, b), f{a =, b =}, or f{x, y, z, b =} whose list part is the first argument. */
static void gather_arguments(lua_State *L, lrb_edit *edit, const lrb_class *type, int count)
{
    bool one_table = count == 1 && lua_istable(L, 1);
    lua_Unsigned list_length = one_table ? lua_rawlen(L, 1) : 0;
    if (!one_table || list_length > 0)
        gather_positional(L, edit, type, count);
    if (one_table)
        gather_named(L, edit, 1, list_length);
    for (const lrb_field *field = type->fields; field->name; field++) {
        if (field->required && !is_given(edit, field))
            lrb_raise(L, "%s: field '%s' is missing", type->name, field->name);
    }
    prepare(L, edit);
}

/* ---- The second phase ---- */

static void *member_at(void *definition, size_t offset)
{
    return (char *)definition + offset;
}

void lrb_store(lua_State *L, const lrb_edit *edit, void *definition)
{
    for (const lrb_given *given = edit->given; given < edit->given + edit->count; given++) {
        const lrb_field *field = given->field;
        field->kind->store(L, given, member_at(definition, field->offset));
        if (field->flag)
            *(bool *)member_at(definition, field->flag) = true;
    }
}

void lrb_read_options(lua_State *L, int index, const char *function, const lrb_field *fields,
                      void *options)
{
    lrb_edit edit;
    lrb_begin_edit(L, &edit, function, fields);
    lrb_gather(L, &edit, index);
    lrb_store(L, &edit, options);
}

/* The keeping fields before `end`, or all of them if it is NULL. */
static int count_keepers(const lrb_field *fields, const lrb_field *end)
{
    int count = 0;
    for (const lrb_field *field = fields; field != end && field->name; field++)
        count += field->kind && field->kind->keeps;
    return count;
}

static int slot_of(const lrb_class *type, const lrb_field *field)
{
    return type->slots + count_keepers(type->fields, field) + 1;
}

lrb_box *lrb_new_record(lua_State *L, const lrb_class *type)
{
    size_t size = type->record && type->record->size ? type->record->size : sizeof(lrb_box);
    return lrb_new(L, type, size, type->slots + count_keepers(type->fields, NULL));
}

static void keep(lua_State *L, int self, const lrb_class *type, const lrb_given *given)
{
    const lrb_class *kept = lrb_class_of(L, given->index);
    if (kept && kept->boxed)
        lua_pushvalue(L, given->index);
    else
        lua_pushnil(L);
    /* The field may be from another list of the same names, such as load_model's. */
    lua_setiuservalue(L, self, slot_of(type, field_named(type->fields, given->field->name)));
    if (kept && kept->boxed && type->replaceable)
        lrb_remember(L, given->index);
}

void lrb_commit(lua_State *L, int self, const lrb_class *type, const lrb_edit *edit,
                void *definition)
{
    lrb_box *box = lua_touserdata(L, self);
    if (box->handle)
        lrb_state_of(L)->edits++;
    lr_error error;
    if (!type->record->commit(box, definition, edit, &error))
        lrb_raise_error(L, edit->function, &error);
    for (const lrb_given *given = edit->given; given < edit->given + edit->count; given++) {
        if (given->field->kind->keeps)
            keep(L, self, type, given);
    }
    if (type->record->weigh)
        lrb_charge(L, box, type->record->weigh(box));
}

/* ---- Constructing, reading and assigning ---- */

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

void lrb_push_field(lua_State *L, const lrb_class *type, const lrb_field *field)
{
    lrb_definition definition;
    type->record->load(lua_touserdata(L, 1), &definition);
    if (field->flag && !*(bool *)member_at(&definition, field->flag)) {
        lua_pushnil(L);
        return;
    }
    if (field->kind->keeps)
        lua_getiuservalue(L, 1, slot_of(type, field));
    const void *member = member_at(&definition, field->offset);
    if (field->choices)
        lua_pushstring(L, field->choices[*(const int *)member]);
    else if (field->holds)
        lrb_identify(L, field->holds, *(void *const *)member);
    else
        field->kind->push(L, member);
}

static void update(lua_State *L, const lrb_class *type, const lrb_edit *edit)
{
    lrb_definition definition;
    type->record->load(lrb_self(L, type, edit->function), &definition);
    lrb_store(L, edit, &definition);
    lrb_commit(L, 1, type, edit, &definition);
}

static void reset_field(lua_State *L, const lrb_class *type, const lrb_edit *edit,
                        const lrb_field *field)
{
    lrb_definition definition, defaults;
    type->record->load(lrb_self(L, type, type->name), &definition);
    type->record->defaults(type->kind, &defaults);
    memcpy(member_at(&definition, field->offset), member_at(&defaults, field->offset),
           field->kind->size);
    if (field->flag)
        *(bool *)member_at(&definition, field->flag) = *(bool *)member_at(&defaults, field->flag);
    lrb_commit(L, 1, type, edit, &definition);
    if (field->kind->keeps) {
        lua_pushnil(L);
        lua_setiuservalue(L, 1, slot_of(type, field));
    }
}

void lrb_assign_field(lua_State *L, const lrb_class *type, const lrb_field *field)
{
    lrb_edit edit;
    lrb_begin_edit(L, &edit, type->name, type->fields);
    if (lua_isnil(L, 3) && !field->required) {
        reset_field(L, type, &edit, field);
        return;
    }
    give(L, &edit, field, 3);
    prepare(L, &edit);
    update(L, type, &edit);
}

static int set_fields(lua_State *L)
{
    const lrb_class *type = lua_touserdata(L, lua_upvalueindex(1));
    lrb_text function = lrb_format("%s:set", type->name);
    lrb_self(L, type, function.text);
    lrb_limit_arguments(L, function.text, 2);
    lrb_check_table(L, 2, function.text, "fields");
    lrb_edit edit;
    lrb_begin_edit(L, &edit, function.text, type->fields);
    lrb_gather(L, &edit, 2);
    update(L, type, &edit);
    lua_settop(L, 1);
    return 1;
}

void lrb_push_set_method(lua_State *L, const lrb_class *type)
{
    lua_pushlightuserdata(L, (void *)type);
    lua_pushcclosure(L, set_fields, 1);
}

#include "bind/fields.h"

#include "bind/identity.h"
#include "bind/interrupt.h"

#include <string.h>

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
    return is_given(edit, lrb_field_named(edit->fields, name));
}

void lrb_check_required(lua_State *L, const lrb_edit *edit)
{
    for (const lrb_field *field = edit->fields; field->name; field++) {
        if (field->required && !is_given(edit, field))
            lrb_raise(L, "%s: field '%s' is missing", edit->function, field->name);
    }
}

void lrb_give(lua_State *L, lrb_edit *edit, const lrb_field *field, int index)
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
            lrb_give(L, edit, field, lua_gettop(L));
    }
}

void lrb_gather_named(lua_State *L, lrb_edit *edit, int table, lua_Unsigned list_length)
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
        lrb_give(L, edit, field, lua_gettop(L) - 1);
    }
    if (list_length == 0 && lua_getmetatable(L, table)) {
        lua_pop(L, 1);
        gather_inherited(L, edit, table);
    }
}

void lrb_prepare(lua_State *L, const lrb_edit *edit)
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
    lrb_gather_named(L, edit, index, 0);
    lrb_prepare(L, edit);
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

/* Keeps an assigned object alive for as long as the object at `self` refers to it. */
static void keep(lua_State *L, int self, const lrb_class *type, const lrb_given *given)
{
    const lrb_class *kept = lrb_class_of(L, given->index);
    if (kept && kept->boxed)
        lua_pushvalue(L, given->index);
    else
        lua_pushnil(L);
    /* The field may be from another list of the same names, such as load_model's. */
    lua_setiuservalue(L, self,
                      lrb_field_slot(type, lrb_field_named(type->fields, given->field->name)));
    bool replaceable = type->replaceable || ((const lrb_box *)lua_touserdata(L, self))->adopted;
    if (kept && kept->boxed && replaceable)
        lrb_remember(L, given->index);
}

void lrb_commit(lua_State *L, int self, const lrb_class *type, const lrb_edit *edit,
                void *definition)
{
    lrb_box *box = lua_touserdata(L, self);
    if (box->handle) {
        lrb_state *state = lrb_state_of(L);
        state->edits++;
        for (const lrb_given *given = edit->given; given < edit->given + edit->count; given++)
            state->renames += strcmp(given->field->name, "name") == 0;
    }
    lr_error error;
    lrb_watch watch;
    lrb_begin_watch(L, &watch);
    bool done = type->record->commit(box, definition, edit, &error);
    lrb_end_watch(&watch);
    if (!done)
        lrb_raise_error(L, edit->function, &error);
    for (const lrb_given *given = edit->given; given < edit->given + edit->count; given++) {
        if (given->field->kind->keeps)
            keep(L, self, type, given);
    }
    if (type->record->weigh)
        lrb_charge(L, box, type->record->weigh(box));
}

/* ---- Reading and assigning ---- */

void lrb_push_field(lua_State *L, const lrb_class *type, const lrb_field *field)
{
    lrb_definition definition;
    type->record->load(lua_touserdata(L, 1), &definition);
    if (field->flag && !*(bool *)member_at(&definition, field->flag)) {
        lua_pushnil(L);
        return;
    }
    if (field->kind->keeps)
        lua_getiuservalue(L, 1, lrb_field_slot(type, field));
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
        lua_setiuservalue(L, 1, lrb_field_slot(type, field));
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
    lrb_give(L, &edit, field, 3);
    lrb_prepare(L, &edit);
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

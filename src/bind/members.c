#include "bind/members.h"

#include "bind/list.h"
#include "bind/object.h"

typedef struct {
    lr_object *const *members;
    size_t count;
} group_members;

_Static_assert(sizeof(group_members) == sizeof((lr_object_def){0}.group), "mirrors the core's");

static void prepare_members(lua_State *L, const lrb_given *given)
{
    const lrb_list *list = lrb_test(L, given->index, &lrb_list_class);
    if (list && list->array.layout == LRB_OBJECTS)
        return;
    size_t count =
        lrb_check_list(L, given->index, given->function, given->field->name, "a list of shapes");
    lua_newtable(L);
    for (size_t i = 1; i <= count; i++) {
        if (lua_rawgeti(L, given->index, (lua_Integer)i) == LUA_TNIL)
            lrb_raise_expected(L, -1, given->function, lrb_format("shapes[%zu]", i).text,
                               "a shape");
        lua_rawseti(L, -2, (lua_Integer)i);
    }
    lrb_new_list(L, LRB_OBJECTS, count, count * sizeof(lr_object *));
    lua_insert(L, -2);
    lua_setiuservalue(L, -2, 1);
    lua_replace(L, given->index);
}

static void store_members(lua_State *L, const lrb_given *given, void *member)
{
    lrb_list *list = lrb_check(L, given->index, &lrb_list_class, given->function, "shapes");
    lr_object **handles = (lr_object **)list->storage;
    lua_getiuservalue(L, given->index, 1);
    for (size_t i = 0; i < list->array.count; i++) {
        lua_rawgeti(L, -1, (lua_Integer)i + 1);
        const lrb_box *box = lrb_test(L, -1, &lrb_shape_class);
        if (!box || box->closed)
            box = lrb_check(L, -1, &lrb_shape_class, given->function,
                            lrb_format("shapes[%zu]", i + 1).text);
        handles[i] = box->handle;
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
    *(group_members *)member = (group_members){handles, list->array.count};
}

/* A group that a model file created has no list until one is asked for. */
static void push_members(lua_State *L, const void *member)
{
    if (!lua_isnil(L, -1))
        return;
    size_t count = ((const group_members *)member)->count;
    lrb_list *list = lrb_new_list(L, LRB_OBJECTS, 0, count * sizeof(lr_object *));
    lua_newtable(L);
    for (size_t i = 0; i < count; i++) {
        /* Read afresh each time, since a finalizer may have edited the group. */
        const lrb_box *box = lrb_self(L, &lrb_shape_class, "group");
        const lr_object_def *def = lr_object_definition(box->handle);
        if (i >= def->group.count)
            break;
        lua_pushnil(L);
        lrb_identify_object(L, def->group.members[i]);
        lua_rawseti(L, -2, (lua_Integer)++list->array.count);
    }
    lua_setiuservalue(L, -2, 1);
}

const lrb_kind lrb_members_kind = {sizeof(group_members), prepare_members, store_members,
                                   push_members,          .keeps = true,   .is_list = true};

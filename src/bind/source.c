#include "bind/source.h"

#include "bind/bind.h"
#include "bind/identity.h"
#include "bind/image.h"
#include "bind/interrupt.h"

/* A loaded file. Scripts never see one: it reads back as the path in its user value. */
static const lrb_class bitmap_class = {"bitmap", .slots = 1, .boxed = true};

/* Of a weak table of those by path, so that textures of one file share its texels. */
static const char loaded_key = 0;

static void prepare_source(lua_State *L, const lrb_given *given)
{
    if (lua_type(L, given->index) != LUA_TSTRING)
        return;
    const char *path = lrb_check_string(L, given->index, given->function, given->field->name);
    lua_rawgetp(L, LUA_REGISTRYINDEX, &loaded_key);
    int loaded = lua_gettop(L);
    lua_getfield(L, loaded, path);
    const lrb_box *earlier = lua_touserdata(L, -1);
    lrb_box *box = lrb_new_box(L, &bitmap_class);
    lr_error error;
    lrb_watch watch;
    lrb_begin_watch(L, &watch);
    box->handle = lr_bitmap_reload(path, earlier ? earlier->handle : NULL, &error);
    lrb_end_watch(&watch);
    if (!box->handle)
        lrb_raise_error(L, given->function, &error);
    bool is_new = !earlier || earlier->handle != box->handle;
    if (is_new) {
        lua_pushvalue(L, given->index);
        lua_setiuservalue(L, -2, 1);
        lua_pushvalue(L, -1);
        lua_setfield(L, loaded, path);
    } else {
        lrb_close(L, box);
        lua_pop(L, 1);
    }
    lua_replace(L, given->index);
    lua_settop(L, loaded - 1);
    if (is_new)
        lrb_charge(L, box, lr_bitmap_bytes(box->handle));
}

static void store_source(lua_State *L, const lrb_given *given, void *member)
{
    const lrb_box *bitmap = lrb_test(L, given->index, &bitmap_class);
    if (bitmap) {
        *(lr_source *)member = (lr_source){.bitmap = bitmap->handle};
        return;
    }
    const char *name = given->field->name;
    if (!lrb_test(L, given->index, &lrb_image_class))
        lrb_raise_expected(L, given->index, given->function, name, "a path or an image");
    *(lr_source *)member = (lr_source){
        .image = lrb_check_handle(L, given->index, &lrb_image_class, given->function, name)};
}

static void push_source(lua_State *L, const void *member)
{
    if (lrb_test(L, -1, &bitmap_class))
        lua_getiuservalue(L, -1, 1);
    else
        lrb_identify(L, &lrb_image_class, ((const lr_source *)member)->image);
}

const lrb_kind lrb_source_kind = {sizeof(lr_source), prepare_source, store_source, push_source,
                                  .keeps = true};

void lrb_open_source(lua_State *L)
{
    lrb_register(L, &bitmap_class);
    lrb_push_weak_table(L, "v");
    lua_rawsetp(L, LUA_REGISTRYINDEX, &loaded_key);
}

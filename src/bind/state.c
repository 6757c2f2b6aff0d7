#include "bind/state.h"

#include "bind/arguments.h"

#include <stdio.h>

enum { SLOT_HANDLER = 1, SLOT_WARNED, SLOT_LATE_BOXES, SLOT_NATIVE, SLOT_COUNT = SLOT_NATIVE };
enum { KILOBYTE = 1024, GARBAGE_ALLOWANCE = 32 << 20 };

static const char state_key = 0;

static void push_slot(lua_State *L, int slot)
{
    lua_rawgetp(L, LUA_REGISTRYINDEX, &state_key);
    lua_getiuservalue(L, -1, slot);
    lua_remove(L, -2);
}

/* Pops the value. */
static void set_slot(lua_State *L, int slot)
{
    lua_rawgetp(L, LUA_REGISTRYINDEX, &state_key);
    lua_insert(L, -2);
    lua_setiuservalue(L, -2, slot);
    lua_pop(L, 1);
}

lrb_state *lrb_state_of(lua_State *L)
{
    lua_rawgetp(L, LUA_REGISTRYINDEX, &state_key);
    lrb_state *state = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return state;
}

void lrb_push_native(lua_State *L)
{
    push_slot(L, SLOT_NATIVE);
}

/* This runs full collections, because a step of the generational collector, which lua5.4 uses,
 * never frees an old image. To bound their cost, the next one waits until native memory has grown
 * by at least the size of the Lua heap. */
void lrb_charge(lua_State *L, lrb_box *box, size_t bytes)
{
    lrb_state *state = lrb_state_of(L);
    state->native_bytes = state->native_bytes - box->charged + bytes;
    box->charged = bytes;
    if (state->native_bytes <= state->next_collection || lua_gc(L, LUA_GCISRUNNING) != 1)
        return;
    lua_gc(L, LUA_GCCOLLECT);
    size_t heap = (size_t)lua_gc(L, LUA_GCCOUNT) * KILOBYTE;
    state->next_collection = state->native_bytes / 2 * 3 + heap + GARBAGE_ALLOWANCE;
}

void lrb_close(lua_State *L, lrb_box *box)
{
    lr_release(box->handle);
    if (box->charged)
        lrb_state_of(L)->native_bytes -= box->charged;
    *box = (lrb_box){.closed = true};
}

static void refuse_if_closing(lua_State *L, const char *function)
{
    if (lrb_state_of(L)->box.closed)
        lrb_raise(L, "%s: the Lua state is closing", function);
}

/* lua_close does not finalize objects that finalizers create. Unless state_gc closed them, their
 * handles would leak, and a job's threads would outlive the module. */
void lrb_close_before_unload(lua_State *L, int index, const char *function)
{
    index = lua_absindex(L, index);
    refuse_if_closing(L, function);
    push_slot(L, SLOT_LATE_BOXES);
    lua_pushvalue(L, index);
    lua_pushboolean(L, true);
    lua_rawset(L, -3);
    lua_pop(L, 1);
}

static int state_gc(lua_State *L)
{
    lua_getiuservalue(L, 1, SLOT_LATE_BOXES);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1))
        lrb_close(L, lua_touserdata(L, -2));
    lrb_close(L, lua_touserdata(L, 1));
    return 0;
}

lr_denoiser *lrb_denoiser(lua_State *L, const char *function)
{
    refuse_if_closing(L, function);
    lrb_box *box = &lrb_state_of(L)->box;
    lr_error error;
    if (!box->handle)
        box->handle = lr_denoiser_create(&error);
    if (!box->handle)
        lrb_raise_error(L, function, &error);
    return box->handle;
}

static int deliver_warning(lua_State *L)
{
    const char *message = lua_pushstring(L, lua_touserdata(L, 1));
    push_slot(L, SLOT_HANDLER);
    if (!lua_isnil(L, -1)) {
        lua_insert(L, -2);
        lua_call(L, 1, 0);
        return 0;
    }
    push_slot(L, SLOT_WARNED);
    if (lua_getfield(L, -1, message) == LUA_TNIL) {
        fprintf(stderr, "luaray: warning: %s\n", message);
        lua_pushboolean(L, true);
        lua_setfield(L, -3, message);
    }
    return 0;
}

bool lrb_warn(lua_State *L, const char *message)
{
    lua_pushcfunction(L, deliver_warning);
    lua_pushlightuserdata(L, (void *)message);
    return lua_pcall(L, 1, 0, 0) == LUA_OK;
}

static int on_warning(lua_State *L)
{
    lrb_limit_arguments(L, "on_warning", 1);
    if (!lua_isnil(L, 1) && !lua_isfunction(L, 1))
        lrb_raise_expected(L, 1, "on_warning", "the handler", "a function or nil");
    push_slot(L, SLOT_HANDLER);
    lua_insert(L, 1);
    set_slot(L, SLOT_HANDLER);
    return 1;
}

void lrb_push_weak_table(lua_State *L, const char *mode)
{
    lua_newtable(L);
    lua_newtable(L);
    lua_pushstring(L, mode);
    lua_setfield(L, -2, "__mode");
    lua_setmetatable(L, -2);
}

static void create_state(lua_State *L)
{
    lrb_state *state = lua_newuserdatauv(L, sizeof *state, SLOT_COUNT);
    *state = (lrb_state){.next_collection = GARBAGE_ALLOWANCE};
    lua_newtable(L);
    lua_setiuservalue(L, -2, SLOT_WARNED);
    lrb_push_weak_table(L, "k");
    lua_setiuservalue(L, -2, SLOT_LATE_BOXES);
    lua_newtable(L);
    lua_pushcfunction(L, state_gc);
    lua_setfield(L, -2, "__gc");
    lua_setmetatable(L, -2);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &state_key);
}

void lrb_open_state(lua_State *L, int rt, int native)
{
    if (!lrb_state_of(L)) /* the module can be loaded twice */
        create_state(L);
    lua_pushvalue(L, native);
    set_slot(L, SLOT_NATIVE);
    lua_pushcfunction(L, on_warning);
    lua_setfield(L, rt, "on_warning");
}

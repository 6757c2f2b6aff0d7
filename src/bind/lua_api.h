/* Lua's headers, for every file of the binding.
 *
 * `require` resolves all of a module's symbols before it calls anything. What Lua 5.1 to 5.3 and
 * LuaJIT lack is therefore weak, so that luaopen_luaray gets to say which Lua it needs. Each of
 * these shares an object file of liblua.a with a strong reference, so static hosts still link. */
#ifndef LRB_LUA_API_H
#define LRB_LUA_API_H

#include <lauxlib.h>
#include <lua.h>

#if LUA_VERSION_NUM != 504 && LUA_VERSION_NUM != 505
#error "luaray needs the headers of Lua 5.4 or 5.5"
#endif

/* Lua 5.5 keeps this macro to itself. `number` is whole already. */
#ifndef lua_numbertointeger
#define lua_numbertointeger(number, integer)                                                       \
    ((number) >= -0x1p63 && (number) < 0x1p63 && (*(integer) = (lua_Integer)(number), 1))
#endif

#ifdef __ELF__
#pragma weak lua_absindex
#pragma weak lua_callk
#pragma weak lua_compare
#pragma weak lua_copy
#pragma weak lua_getglobal
#pragma weak lua_geti
#pragma weak lua_getiuservalue
#pragma weak lua_isinteger
#pragma weak lua_len
#pragma weak lua_newuserdatauv
#pragma weak lua_pcallk
#pragma weak lua_rawgetp
#pragma weak lua_rawlen
#pragma weak lua_rawsetp
#pragma weak lua_rotate
#pragma weak lua_seti
#pragma weak lua_setiuservalue
#pragma weak lua_stringtonumber
#pragma weak lua_toclose
#pragma weak lua_tointegerx
#pragma weak lua_tonumberx
#pragma weak lua_version
#pragma weak luaL_buffinitsize
#pragma weak luaL_checkversion_
#pragma weak luaL_fileresult
#pragma weak luaL_getsubtable
#pragma weak luaL_len
#pragma weak luaL_loadbufferx
#pragma weak luaL_prepbuffsize
#pragma weak luaL_pushresultsize
#pragma weak luaL_setfuncs
#pragma weak luaL_setmetatable
#pragma weak luaL_testudata
#pragma weak luaL_tolstring
#define LRB_HOST_HAS(function) ((function) != NULL)
#else
#define LRB_HOST_HAS(function) 1
#endif

#endif

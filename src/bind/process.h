#ifndef LRB_PROCESS_H
#define LRB_PROCESS_H

#include "bind/lua_api.h"

/* Adds `run` to the table at the absolute index `native`. */
void lrb_open_process(lua_State *L, int native);

#endif

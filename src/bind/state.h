/* What the module keeps for each Lua state: there are no C globals. */
#ifndef LRB_STATE_H
#define LRB_STATE_H

#include "bind/class.h"

typedef struct {
    lrb_box box;            /* holds the denoiser, once one is needed */
    uint64_t edits;         /* how often a field of a scene, or of what one can hold, has changed */
    uint64_t pixel_edits;   /* how often an image has */
    uint64_t renames;       /* how often a name has */
    size_t native_bytes;    /* charged to open boxes */
    size_t next_collection; /* in native bytes */
} lrb_state;

void lrb_open_state(lua_State *L, int rt, int native);
lrb_state *lrb_state_of(lua_State *L);
void lrb_push_native(lua_State *L);
void lrb_push_weak_table(lua_State *L, const char *mode);

/* Tells the collector how much native memory a box holds. May collect, so call it last. */
void lrb_charge(lua_State *L, lrb_box *box, size_t bytes);
/* Releases the handle of a box, for good. */
void lrb_close(lua_State *L, lrb_box *box);
/* Makes sure that the box at `index` is closed before the module's code is unloaded. */
void lrb_close_before_unload(lua_State *L, int index, const char *function);
/* Borrowed. */
lr_denoiser *lrb_denoiser(lua_State *L, const char *function);

/* Passes a warning on without raising. If that fails, returns false and pushes the error. */
bool lrb_warn(lua_State *L, const char *message);

#endif

/* A render in the background, and waiting for it on the calling thread. */
#ifndef LRB_JOB_H
#define LRB_JOB_H

#include "bind/userdata.h"

void lrb_open_job(lua_State *L);

/* Pushes a job that has not started. `progress` is the index of a function, or 0. */
lrb_box *lrb_new_job(lua_State *L, int progress);
/* Starts it, and releases the shot whether or not that works. */
void lrb_start_job(lua_State *L, lrb_box *box, lr_shot *shot, const lr_render_options *options,
                   const char *function);
/* Waits for the job on top of the stack, closes it and pushes its image. With `announce_stop`, the
 * progress function is called with nil if it is not going to see 1. */
void lrb_finish_job(lua_State *L, bool announce_stop, const char *function);

#endif

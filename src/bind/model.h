/* rt.load_model and rt.load_scene. */
#ifndef LRB_MODEL_H
#define LRB_MODEL_H

#include "bind/kinds.h"

/* The options of both, for a struct with an lr_model_options named `options`. */
/* clang-format off */
#define LRB_MODEL_FIELDS(definition)                                                               \
    {LRB_FIELD("smooth", automatic, definition, options.smooth)},                                  \
    {LRB_FIELD("fit", positive, definition, options.fit)},                                         \
    {LRB_FIELD("up", choice, definition, options.up), .choices = LRB_NAMES("y", "z")},             \
    {LRB_FIELD("radius", positive, definition, options.radius)}
/* clang-format on */

typedef void *lrb_model_loader(const char *path, const lr_model_options *options, lr_error *error);

/* Fills an empty box with what `load` returns. Passes on its warnings, and raises its error. */
void lrb_load_into(lua_State *L, lrb_box *box, const char *function, lrb_model_loader *load,
                   const char *path, lr_model_options options);

void lrb_open_model(lua_State *L, int rt);
void lrb_open_scene_file(lua_State *L, int rt);

#endif

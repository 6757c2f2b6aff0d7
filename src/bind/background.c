#include "bind/background.h"

#include "bind/bind.h"
#include "bind/kinds.h"
#include "bind/source.h"
#include "scene/background.h"

typedef struct {
    lrb_box box; /* retains the source */
    lr_background background;
} background_box;

const lr_background *lrb_background_of(const lrb_box *box)
{
    return &((const background_box *)box)->background;
}

static void background_defaults(int kind, void *definition)
{
    *(lr_background *)definition = lr_background_defaults(kind);
}

static void background_load(const lrb_box *box, void *definition)
{
    *(lr_background *)definition = *lrb_background_of(box);
}

static bool background_commit(lrb_box *box, void *definition, const lrb_edit *edit, lr_error *error)
{
    (void)edit;
    const lr_background *background = definition;
    if (!lr_background_check(background, error))
        return false;
    void *retained = lr_retain(lr_background_handle(background));
    lr_release(box->handle);
    box->handle = retained;
    ((background_box *)box)->background = *background;
    return true;
}

LRB_CHECK_DEFINITION(lr_background);
static const lrb_record record = {.size = sizeof(background_box),
                                  .defaults = background_defaults,
                                  .load = background_load,
                                  .commit = background_commit};

#define FIELD(name, kind) LRB_FIELD(#name, kind, lr_background, name)

static const lrb_field gradient_fields[] = {
    {FIELD(bottom, color)},
    {FIELD(top, color)},
    {0},
};

static const lrb_field image_fields[] = {
    {FIELD(source, source), .required = true},
    {FIELD(rotation, number)},
    {FIELD(strength, number)},
    {0},
};

static const lrb_field sky_fields[] = {
    {FIELD(elevation, number)},
    {FIELD(azimuth, number)},
    {FIELD(turbidity, number)},
    {FIELD(strength, number)},
    {0},
};

const lrb_class lrb_background_class = {"background", .boxed = true};

#define BACKGROUND(name, kind_)                                                                    \
    "background." #name, .base = &lrb_background_class, .fields = name##_fields,                   \
                         .record = &record, .kind = (kind_), .boxed = true

static const lrb_class classes[] = {
    {BACKGROUND(gradient, LR_BACKGROUND_GRADIENT)},
    {BACKGROUND(image, LR_BACKGROUND_IMAGE)},
    {BACKGROUND(sky, LR_BACKGROUND_SKY)},
};

void lrb_push_default_background(lua_State *L)
{
    const lrb_class *type = lrb_class_of_kind(L, &lrb_background_class, LR_BACKGROUND_GRADIENT);
    background_box *sky = (background_box *)lrb_new_record(L, type);
    background_defaults(LR_BACKGROUND_GRADIENT, &sky->background);
}

void lrb_open_background(lua_State *L, int rt)
{
    lrb_add_family(L, rt, classes, sizeof classes / sizeof *classes);
}

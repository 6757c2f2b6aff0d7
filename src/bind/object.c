#include "bind/object.h"

void lrb_object_defaults(int kind, void *definition)
{
    *(lrb_object_def *)definition = (lrb_object_def){.core = lr_object_defaults(kind)};
}

void lrb_object_load(const lrb_box *box, void *definition)
{
    lrb_object_def *def = definition;
    def->core = *lr_object_definition(box->handle);
    def->has_transform = def->core.transform != NULL;
    def->has_transform2 = def->core.transform2 != NULL;
    if (def->core.transform)
        def->transform = *def->core.transform;
    if (def->core.transform2)
        def->transform2 = *def->core.transform2;
}

bool lrb_object_commit(lrb_box *box, void *definition, const lrb_edit *edit, lr_error *error)
{
    (void)edit;
    lrb_object_def *def = definition;
    def->core.transform = def->has_transform ? &def->transform : NULL;
    def->core.transform2 = def->has_transform2 ? &def->transform2 : NULL;
    if (box->handle)
        return lr_object_update(box->handle, &def->core, error);
    box->handle = lr_object_create(&def->core, error);
    return box->handle != NULL;
}

LRB_CHECK_DEFINITION(lrb_object_def);
const lrb_record lrb_object_record = {
    .defaults = lrb_object_defaults, .load = lrb_object_load, .commit = lrb_object_commit};

#include "base/interrupt.h"

#include "base/error.h"

static _Thread_local lr_watch current;

lr_watch lr_get_watch(void)
{
    return current;
}

void lr_set_watch(lr_watch watch)
{
    current = watch;
}

bool lr_keep_going(lr_error *error)
{
    return !current.interrupted || !current.interrupted(current.context) ||
           lr_fail(error, LR_ERROR_CANCELLED, "interrupted!");
}

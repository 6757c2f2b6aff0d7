#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void lr_set_error(lr_error *error, lr_status status, const char *format, ...)
{
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    error->status = status;
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void lr_prefix_error(lr_error *error, const char *format, ...)
{
    if (!error)
        return;
    lr_error cause = *error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    size_t used = strlen(error->message);
    int room = (int)(sizeof error->message - used - 1);
    snprintf(error->message + used, sizeof error->message - used, "%.*s", room, cause.message);
}

void lr_warn(const lr_warnings *warnings, const char *format, ...)
{
    if (!warnings || !warnings->report)
        return;
    lr_error warning;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(warning.message, sizeof warning.message, format, arguments);
    va_end(arguments);
    warnings->report(warnings->user, warning.message);
}

/* Filling in an lr_error. Each returns false, so that a caller can `return lr_fail(...)`. */
#ifndef LR_BASE_ERROR_H
#define LR_BASE_ERROR_H

#include "luaray.h"

__attribute__((format(printf, 3, 4))) void lr_set_error(lr_error *error, lr_status status,
                                                        const char *format, ...);
/* Puts context, such as "file.obj:12: ", before the message that is already there. */
__attribute__((format(printf, 2, 3))) void lr_prefix_error(lr_error *error, const char *format,
                                                           ...);
__attribute__((format(printf, 2, 3))) void lr_warn(const lr_warnings *warnings, const char *format,
                                                   ...);

/* A function, so that ignoring the value is no warning. */
static inline bool lr_failure(void)
{
    return false;
}

/* Macros, so that static analysis sees the false. */
#define lr_fail(...) (lr_set_error(__VA_ARGS__), lr_failure())
#define lr_fail_within(...) (lr_prefix_error(__VA_ARGS__), lr_failure())
#define lr_fail_memory(error) lr_fail(error, LR_ERROR_MEMORY, "not enough memory")
#define lr_fail_cancelled(error) lr_fail(error, LR_ERROR_CANCELLED, "cancelled")

#endif

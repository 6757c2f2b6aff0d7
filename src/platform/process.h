/* This process, and programs that it runs. No shell is involved, and arguments are UTF-8.
 * A function that returns an int gives 0 or an errno value. */
#ifndef LR_PLATFORM_PROCESS_H
#define LR_PLATFORM_PROCESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Changes in the child of a fork. */
uint64_t lr_process_id(void);

/* Whether the host has a handler for Ctrl-C. */
bool lr_sigint_is_caught(void);

/* A running program. What it prints is kept until lr_child_free, so it never blocks on writing. */
typedef struct lr_child lr_child;

/* At the end of an argument, this names the program's standard output, as a file that can seek. */
#define LR_CHILD_STDOUT_PATH "/dev/stdout"

/* Looks for argv[0] on PATH. `argv` ends with NULL. */
int lr_child_start(char *const *argv, lr_child **child);
/* Writes to its input, but returns soon: *count may be less than `size`, or 0. */
int lr_child_write(lr_child *child, const void *bytes, size_t size, size_t *count);
/* Ends its input, and waits a tenth of a second at most. Once it has exited, returns true with the
 * status as a shell gives it. */
bool lr_child_wait(lr_child *child, int *status);

typedef enum { LR_CHILD_STDOUT, LR_CHILD_STDERR } lr_child_stream;

/* After it has exited: a descriptor for lr_file_read that the child owns, and the size to read. */
int lr_child_output(lr_child *child, lr_child_stream stream, int *file, size_t *size);
/* Kills it if it still runs. Accepts NULL. */
void lr_child_free(lr_child *child);

#endif

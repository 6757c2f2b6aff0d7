/* Finds the files that a model names, though it was saved on another machine. */
#ifndef LR_IO_MODEL_LOCATE_H
#define LR_IO_MODEL_LOCATE_H

#include "platform/files.h"

typedef struct {
    char text[LR_PATH_MAX];
} lr_path;

/* Looks for `name` from the folder of the file `referrer`: as written, with backslashes as slashes
 * and in any letter case; then without its leading folders; then in "textures" there or above. */
bool lr_locate(const char *referrer, const char *name, lr_path *found);

#endif

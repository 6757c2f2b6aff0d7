/* Loads models that a test writes into a folder of its own. */
#ifndef LR_TESTS_MODEL_SUPPORT_H
#define LR_TESTS_MODEL_SUPPORT_H

#include "scene/bulk.h"
#include "scene_support.h"

/* The outcome of the last load. The mesh lasts until the next one. */
typedef struct {
    lr_mesh *mesh;
    lr_error error;
    char warnings[8192]; /* one a line */
    int warning_count;
} model_outcome;

extern model_outcome loaded;

/* cmocka's group fixtures. */
int model_folder_setup(void **state);
int model_folder_teardown(void **state);

/* Both return the file's path, which lasts until the next call. */
const char *put_bytes(const char *name, const void *bytes, size_t size);
const char *put_text(const char *name, const char *text);
/* A PNG of two texels side by side, given as 0xRRGGBBAA. */
void put_png(const char *name, uint32_t left, uint32_t right);

/* `options` may be NULL. try_model gives NULL where load_model fails the test. */
const lr_mesh_def *try_model(const char *path, const lr_model_options *options);
const lr_mesh_def *load_model(const char *path, const lr_model_options *options);
lr_material_def material_of_triangle(size_t triangle);

#endif

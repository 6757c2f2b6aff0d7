/* The model readers take paths, so their fuzzers keep each input in a scratch folder. */
#ifndef LR_TESTS_FUZZ_MODEL_FILE_H
#define LR_TESTS_FUZZ_MODEL_FILE_H

#include "luaray.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char folder[] = "/tmp/luaray-fuzz-XXXXXX";

typedef struct {
    char text[64];
} scratch_path;

static inline scratch_path path_of(const char *name)
{
    scratch_path path;
    snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    return path;
}

static inline void put_file(const char *name, const void *bytes, size_t size)
{
    scratch_path path = path_of(name);
    FILE *file = fopen(path.text, "wb");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
        abort();
}

static inline void remove_folder(void)
{
    static const char *const names[] = {"model.obj", "model.ply",   "model.stl",
                                        "basic.mtl", "corners.png", ""};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        scratch_path path = path_of(names[i]);
        remove(path.text);
    }
}

/* The names are those that the seeds in tests/data refer to. */
static inline void make_folder(void)
{
    static const char library[] = "newmtl red\nKd 1 0 0\nmap_Kd corners.png\nnewmtl green\n";
    if (!mkdtemp(folder) || atexit(remove_folder) != 0)
        abort();
    put_file("basic.mtl", library, sizeof library - 1);
    lr_image *image = lr_image_create(2, 2, NULL);
    scratch_path path = path_of("corners.png");
    if (!image || !lr_image_save(image, path.text, NULL, NULL))
        abort();
    lr_release(image);
}

/* Whether the model loads. If not, the message must name it. */
static inline bool load_scratch_model(const char *name, const lr_model_options *options)
{
    lr_error error = {0};
    scratch_path path = path_of(name);
    lr_mesh *mesh = lr_model_load(path.text, options, &error);
    if (mesh ? !(lr_mesh_area(mesh, NULL) >= 0) : !strstr(error.message, path.text))
        abort();
    lr_release(mesh);
    return mesh != NULL;
}

/* Any bytes give a model or an error, under options that vary with their size. */
static inline int fuzz_model(const char *name, const uint8_t *bytes, size_t size)
{
    lr_model_options options = lr_model_defaults();
    options.smooth = (lr_choice)(size % 3);
    options.fit = (double)(size % 2);
    options.up = size % 5 ? LR_UP_Y : LR_UP_Z;
    put_file(name, bytes, size);
    load_scratch_model(name, &options);
    return 0;
}

#endif

#include "model_support.h"

#include <ftw.h>
#include <stdio.h>

model_outcome loaded;
static char folder[] = "/tmp/luaray-models-XXXXXX";

int model_folder_setup(void **state)
{
    (void)state;
    return mkdtemp(folder) ? 0 : -1;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

int model_folder_teardown(void **state)
{
    (void)state;
    lr_release(loaded.mesh);
    return nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

const char *put_bytes(const char *name, const void *bytes, size_t size)
{
    static char path[256];
    lr_error error;
    snprintf(path, sizeof path, "%s/%s", folder, name);
    assert_true(lr_write_file(path, bytes, size, &error));
    return path;
}

const char *put_text(const char *name, const char *text)
{
    return put_bytes(name, text, strlen(text));
}

void put_png(const char *name, uint32_t left, uint32_t right)
{
    lr_error error;
    lr_image *image = lr_image_create(2, 1, &error);
    for (int x = 0; x < 2; x++) {
        uint32_t texel = x ? right : left;
        float pixel[4] = {[3] = (float)(texel & 0xff) / 255};
        for (int c = 0; c < 3; c++)
            pixel[c] = (float)lr_srgb_to_linear((texel >> (24 - 8 * c) & 0xff) / 255.0) * pixel[3];
        assert_true(lr_image_set(image, x, 0, pixel, &error));
    }
    lr_buffer file;
    assert_true(lr_image_encode(image, "png", NULL, &file, &error));
    put_bytes(name, file.bytes, file.size);
    lr_buffer_free(&file);
    lr_release(image);
}

static void note_warning(void *user, const char *message)
{
    (void)user;
    size_t used = strlen(loaded.warnings);
    snprintf(loaded.warnings + used, sizeof loaded.warnings - used, "%s\n", message);
    loaded.warning_count++;
}

const lr_mesh_def *try_model(const char *path, const lr_model_options *options)
{
    lr_model_options chosen = options ? *options : lr_model_defaults();
    chosen.warnings.report = note_warning;
    lr_release(loaded.mesh);
    loaded = (model_outcome){0};
    loaded.mesh = lr_model_load(path, &chosen, &loaded.error);
    return loaded.mesh ? lr_mesh_definition(loaded.mesh) : NULL;
}

const lr_mesh_def *load_model(const char *path, const lr_model_options *options)
{
    const lr_mesh_def *def = try_model(path, options);
    if (!def)
        fail_msg("%s", loaded.error.message);
    return def;
}

lr_material_def material_of_triangle(size_t triangle)
{
    const lr_mesh_def *def = &loaded.mesh->def;
    uint32_t number = def->triangle_materials ? def->triangle_materials[triangle] : 0;
    assert_true(number < def->material_count && def->materials[number]);
    return lr_material_definition(def->materials[number]);
}

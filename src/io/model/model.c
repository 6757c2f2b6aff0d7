#include "io/file.h"
#include "io/model/formats.h"
#include "scene/check.h"

lr_model_options lr_model_defaults(void)
{
    return (lr_model_options){.smooth = LR_AUTO};
}

static bool find_format(const char *path, lr_model_format *format, lr_error *error)
{
    static const struct {
        const char *extension;
        lr_model_format format;
    } formats[] = {{"obj", LR_MODEL_OBJ}, {"gltf", LR_MODEL_GLTF}, {"glb", LR_MODEL_GLTF},
                   {"fbx", LR_MODEL_FBX}, {"ply", LR_MODEL_PLY},   {"stl", LR_MODEL_STL}};
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
        if (lr_equal_ignoring_case(lr_path_extension(path), formats[i].extension)) {
            *format = formats[i].format;
            return true;
        }
    return lr_refuse(error, "%s: unknown model format; use .obj, .gltf, .glb, .ply, .stl or .fbx",
                     path);
}

static bool read_model(const char *path, const lr_model_options *options, lr_builder *builder,
                       lr_error *error)
{
    lr_assets assets = {.model_path = path, .warnings = options->warnings};
    lr_lines lines;
    lr_model_format format;
    /* Opened whatever the format, so that a missing or fake file gets the same message. */
    bool ok =
        lr_lines_open(&lines, path, error) && find_format(path, &format, error) &&
        (format == LR_MODEL_OBJ ? lr_obj_read(&lines, &assets, builder, error)
                                : lr_assimp_read(format, options->smooth, &assets, builder, error));
    lr_lines_close(&lines);
    lr_assets_free(&assets);
    return ok;
}

lr_mesh *lr_model_load(const char *path, const lr_model_options *options, lr_error *error)
{
    lr_model_options chosen = options ? *options : lr_model_defaults();
    if (!lr_check_choice("smooth", (int)chosen.smooth, LR_ON, error) ||
        (chosen.fit != 0 && !lr_check_positive("fit", chosen.fit, error)))
        return NULL;
    lr_builder builder = {0};
    lr_mesh *mesh = NULL;
    if (read_model(path, &chosen, &builder, error)) {
        mesh = lr_builder_finish(&builder, &chosen, error);
        if (!mesh)
            lr_prefix_error(error, "%s: ", path);
    }
    lr_builder_free(&builder);
    return mesh;
}

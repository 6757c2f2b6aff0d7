/* Any bytes as a glTF or GLB give a mesh and a scene that can be posed, or an error. */
#include "model_file.h"

/* Bytes changed at random seldom stay JSON, so this mostly exchanges one number for another. */
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed)
{
    for (size_t i = 0; seed % 4 && i < size; i++) {
        size_t at = (seed / 64 + i) % size;
        if (at > 0 && bytes[at] >= '0' && bytes[at] <= '9' && strchr(" :[,.", bytes[at - 1])) {
            bytes[at] = (uint8_t)('0' + seed / 4 % 10);
            return size;
        }
    }
    return LLVMFuzzerMutate(bytes, size, room);
}

static void use_scene(const char *path, const lr_model_options *options)
{
    lr_error error = {0};
    lr_scene_file *file = lr_scene_file_load(path, options, &error);
    if (!file && !strstr(error.message, path))
        abort();
    if (!file)
        return;
    const lr_scene_file_info *info = lr_scene_file_describe(file);
    for (size_t i = 0; i < info->animation_count; i++)
        lr_scene_file_pose(file, info->animations[i].duration / 3, &i, 1, &error);
    lr_scene_file_find(file, "Hoist");
    lr_bounds bounds;
    lr_scene_bounds(info->scene, &bounds, &error);
    lr_release(file);
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc, (void)argv;
    make_folder();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    lr_model_options options = lr_model_defaults();
    options.smooth = (lr_choice)(size % 3);
    options.fit = (double)(size % 2);
    scratch_path path = path_of("model.glb");
    put_file("model.glb", bytes, size);
    lr_error error;
    lr_release(lr_model_load_object(path.text, &options, &error));
    use_scene(path.text, &options);
    remove(path.text);
    return 0;
}

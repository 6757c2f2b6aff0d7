/* Any bytes as an OBJ file give a mesh or an error. */
#include "model_file.h"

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
    put_file("model.obj", bytes, size);
    load_scratch_model(&options);
    return 0;
}

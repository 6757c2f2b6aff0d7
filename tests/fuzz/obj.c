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
    return fuzz_model("model.obj", bytes, size);
}

/* No bytes as an MTL file keep a model from loading. */
#include "model_file.h"

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc, (void)argv;
    static const char model[] = "mtllib basic.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
                                "usemtl a\nf 1 2 3\nusemtl b\nf 1 2 3\nusemtl red\nf 1 2 3\n";
    make_folder();
    put_file("model.obj", model, sizeof model - 1);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    put_file("basic.mtl", bytes, size);
    if (!load_scratch_model("model.obj", NULL))
        abort();
    return 0;
}

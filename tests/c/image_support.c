#include "image_support.h"

#include "base/hash.h"
#include "io/codec.h"

#include <ftw.h>
#include <stdio.h>
#include <unistd.h>

float next_fraction(uint64_t *state)
{
    *state += 0x9e3779b97f4a7c15U;
    return (float)(lr_mix64(*state) >> 40) / (1 << 24);
}

lr_image *noise_image(int width, int height, lr_pass content, uint64_t seed)
{
    lr_image *image = lr_image_allocate(width, height, content, NULL);
    assert_non_null(image);
    for (size_t i = 0; i < lr_image_value_count(image); i++)
        image->pixels[i] = content == LR_PASS_COLOR && i % 4 == 3 ? 1 : next_fraction(&seed);
    return image;
}

lr_image *noise_slice(int width, int height, int first_sample, int samples)
{
    lr_image *slice = noise_image(width, height, LR_PASS_COLOR, (uint64_t)first_sample);
    slice->info.first_sample = first_sample;
    slice->info.samples = samples;
    slice->render_key = (lr_key){12, 34};
    for (lr_pass pass = 0; pass < LR_PASS_COUNT; pass++) {
        bool is_averaged = lr_pass_channels(pass) == 3;
        uint64_t seed = 1000 * (pass + 1) + (is_averaged ? first_sample : 0);
        slice->passes[pass] = noise_image(width, height, pass, seed);
    }
    slice->sample_counts = lr_alloc(lr_image_pixel_count(slice), sizeof(uint32_t), NULL);
    assert_non_null(slice->sample_counts);
    for (size_t i = 0; i < lr_image_pixel_count(slice); i++) {
        slice->sample_counts[i] = (uint32_t)samples;
        slice->passes[LR_PASS_ID]->pixels[i] = (float)(LR_MAX_ID - i);
        slice->passes[LR_PASS_ELEMENT]->pixels[i] = (float)i;
    }
    return slice;
}

void assert_same_image(const lr_image *a, const lr_image *b)
{
    assert_int_equal(a->info.content, b->info.content);
    assert_int_equal(a->info.width, b->info.width);
    assert_int_equal(a->info.height, b->info.height);
    assert_memory_equal(a->pixels, b->pixels, lr_image_value_count(a) * sizeof(float));
    for (int pass = 0; pass < LR_PASS_COUNT; pass++) {
        assert_int_equal(!a->passes[pass], !b->passes[pass]);
        if (a->passes[pass] && b->passes[pass])
            assert_same_image(a->passes[pass], b->passes[pass]);
    }
}

lr_image *through_format(const lr_image *image, const char *format)
{
    lr_error error;
    lr_buffer file = {0};
    lr_image *loaded = lr_image_encode(image, format, NULL, &file, &error)
                           ? lr_image_decode(file.bytes, file.size, &error)
                           : NULL;
    lr_buffer_free(&file);
    if (!loaded)
        fail_msg("%s: %s", format, error.message);
    return loaded;
}

typedef struct {
    char *origin;
    char path[32];
} scratch_folder;

int enter_scratch_folder(void **state)
{
    scratch_folder *folder = malloc(sizeof *folder);
    if (!folder)
        return -1;
    *folder = (scratch_folder){getcwd(NULL, 0), "/tmp/luaray-XXXXXX"};
    *state = folder;
    return mkdtemp(folder->path) ? chdir(folder->path) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

int leave_scratch_folder(void **state)
{
    scratch_folder *folder = *state;
    int failed = chdir(folder->origin) | nftw(folder->path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(folder->origin);
    free(folder);
    return failed;
}

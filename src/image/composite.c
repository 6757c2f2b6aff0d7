/* Putting one picture over another. */
#include "base/error.h"
#include "image/image.h"

#include <string.h>

static bool check_picture(const lr_image *image, lr_error *error)
{
    return image->info.content == LR_PASS_COLOR ||
           lr_fail(error, LR_ERROR_ARGUMENT,
                   "the %s pass is data, and has no alpha; :visualize() makes a picture of it",
                   lr_pass_name(image->info.content));
}

static void blend(const float *top, float *below)
{
    /* An opaque pixel hides even an infinity. */
    float showing = top[3] > 0 ? 1 - top[3] : 1;
    for (int c = 0; c < 4; c++)
        below[c] = showing > 0 ? top[c] + showing * below[c] : top[c];
}

lr_image *lr_image_over(const lr_image *top, const lr_image *below, int x, int y, lr_error *error)
{
    if (!check_picture(top, error) || !check_picture(below, error))
        return NULL;
    int width = below->info.width, height = below->info.height;
    lr_image *result = lr_image_allocate(width, height, LR_PASS_COLOR, error);
    if (!result)
        return NULL;
    memcpy(result->pixels, below->pixels, lr_image_value_count(below) * sizeof(float));
    for (int64_t row = y > 0 ? y : 0; row < height && row - y < top->info.height; row++)
        for (int64_t column = x > 0 ? x : 0; column < width && column - x < top->info.width;
             column++)
            blend(top->pixels + 4 * ((row - y) * top->info.width + column - x),
                  result->pixels + 4 * (row * width + column));
    return result;
}

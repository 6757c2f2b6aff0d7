/* Pictures of passes. A miss is black in all of them. */
#include "base/hash.h"
#include "image/image.h"

#include <math.h>
#include <string.h>

static bool is_surface_depth(float depth)
{
    return depth > 0 && isfinite(depth);
}

/* White for the nearest surface, dark grey for the farthest. Shades follow inverse depth, or a
 * floor that runs to the horizon would leave all objects the same white. */
static void paint_depth(const lr_image *pass, float *rgba)
{
    const double farthest_shade = 0.15;
    size_t count = lr_image_pixel_count(pass);
    double lowest = INFINITY, highest = 0;
    for (size_t i = 0; i < count; i++) {
        if (is_surface_depth(pass->pixels[i])) {
            lowest = fmin(lowest, 1 / (double)pass->pixels[i]);
            highest = fmax(highest, 1 / (double)pass->pixels[i]);
        }
    }
    for (size_t i = 0; i < count; i++, rgba += 4) {
        if (!is_surface_depth(pass->pixels[i]))
            continue;
        double inverse = 1 / (double)pass->pixels[i];
        double nearness = highest > lowest ? (inverse - lowest) / (highest - lowest) : 1;
        double shade = farthest_shade + (1 - farthest_shade) * nearness;
        rgba[0] = rgba[1] = rgba[2] = (float)(shade * shade); /* even steps to the eye */
    }
}

static void paint_normals(const lr_image *pass, float *rgba)
{
    const float *normal = pass->pixels;
    for (size_t i = 0; i < lr_image_pixel_count(pass); i++, normal += 3, rgba += 4) {
        if (normal[0] == 0 && normal[1] == 0 && normal[2] == 0)
            continue;
        for (int c = 0; c < 3; c++)
            rgba[c] = 0.5F * (normal[c] + 1);
    }
}

/* A colour depends on the label alone, so an object keeps it from frame to frame. */
static void paint_labels(const lr_image *pass, float *rgba)
{
    for (size_t i = 0; i < lr_image_pixel_count(pass); i++, rgba += 4) {
        if (pass->pixels[i] == 0)
            continue;
        uint32_t label;
        memcpy(&label, &pass->pixels[i], sizeof label);
        uint64_t random = lr_mix64(label);
        for (int c = 0; c < 3; c++, random >>= 16) {
            float shade = 0.2F + 0.8F * (float)(random & UINT16_MAX) / UINT16_MAX;
            rgba[c] = shade * shade;
        }
    }
}

static void paint_colors(const lr_image *image, float *rgba)
{
    size_t channels = (size_t)image->info.channels;
    for (size_t i = 0; i < lr_image_pixel_count(image); i++)
        memcpy(rgba + 4 * i, image->pixels + channels * i, channels * sizeof *rgba);
}

lr_image *lr_image_visualize(const lr_image *image, lr_error *error)
{
    lr_image *picture = lr_image_create(image->info.width, image->info.height, error);
    if (!picture)
        return NULL;
    switch (image->info.content) {
    case LR_PASS_DEPTH:
        paint_depth(image, picture->pixels);
        break;
    case LR_PASS_NORMAL:
        paint_normals(image, picture->pixels);
        break;
    case LR_PASS_ID:
    case LR_PASS_ELEMENT:
        paint_labels(image, picture->pixels);
        break;
    case LR_PASS_ALBEDO:
    case LR_PASS_COLOR:
        paint_colors(image, picture->pixels);
        break;
    }
    return picture;
}

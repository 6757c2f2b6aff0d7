#include "io/model/assets.h"

#include "base/error.h"
#include "base/interrupt.h"
#include "base/vec3.h"
#include "image/image.h"
#include "io/model/locate.h"

#include <stdarg.h>
#include <stdio.h>

enum { MAX_WARNINGS = 20, NORMAL_MAP_SAMPLES = 4096 };

void lr_assets_free(lr_assets *assets)
{
    for (size_t i = 0; i < assets->bitmaps.count; i++)
        lr_release(assets->bitmaps.items[i]);
    for (size_t i = 0; i < assets->textures.count; i++)
        lr_release(assets->textures.items[i]);
    free(assets->bitmaps.items);
    free(assets->textures.items);
    lr_names_free(&assets->bitmap_names);
}

void lr_assets_warn(lr_assets *assets, const char *format, ...)
{
    if (assets->warning_count++ == MAX_WARNINGS)
        lr_warn(&assets->warnings, "%s: further warnings are left out", assets->model_path);
    if (assets->warning_count > MAX_WARNINGS)
        return;
    lr_error warning;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(warning.message, sizeof warning.message, format, arguments);
    va_end(arguments);
    lr_warn(&assets->warnings, "%s", warning.message);
}

bool lr_assets_tolerate(lr_assets *assets, const lr_error *cause, lr_error *error)
{
    if (cause->status == LR_ERROR_MEMORY)
        return lr_fail_memory(error);
    if (cause->status == LR_ERROR_CANCELLED)
        return lr_fail(error, cause->status, "%s", cause->message);
    lr_assets_warn(assets, "%s", cause->message);
    return true;
}

/* The place for the bitmap of this name. If `fresh`, it is new and still holds NULL. */
static lr_bitmap **slot_for(lr_assets *assets, const char *name, bool *fresh, lr_error *error)
{
    uint32_t number;
    if (!lr_keep_going(error) || !lr_array_reserve(&assets->bitmaps, 1, error) ||
        !lr_names_add(&assets->bitmap_names, name, &number, error))
        return NULL;
    *fresh = number == assets->bitmaps.count;
    if (*fresh)
        assets->bitmaps.items[assets->bitmaps.count++] = NULL;
    return &assets->bitmaps.items[number];
}

bool lr_assets_load(lr_assets *assets, const char *referrer, const char *name, lr_bitmap **bitmap,
                    lr_error *error)
{
    lr_path path;
    lr_file_info info;
    bool found = (lr_locate(referrer, name, &path) ||
                  (referrer != assets->model_path && lr_locate(assets->model_path, name, &path))) &&
                 lr_file_stat(path.text, &info) == 0;
    char identity[1024];
    if (found)
        snprintf(identity, sizeof identity, "file %llu %llu", (unsigned long long)info.device,
                 (unsigned long long)info.index);
    else
        snprintf(identity, sizeof identity, "missing %s", name);
    bool fresh;
    lr_bitmap **slot = slot_for(assets, identity, &fresh, error);
    if (!slot)
        return false;
    lr_error cause;
    if (fresh && found)
        *slot = lr_bitmap_load(path.text, &cause);
    else if (fresh)
        lr_set_error(&cause, LR_ERROR_FILE, "%s: cannot find the texture '%s'", referrer, name);
    *bitmap = *slot;
    return *slot || !fresh || lr_assets_tolerate(assets, &cause, error);
}

bool lr_assets_decode(lr_assets *assets, const char *name, const void *bytes, size_t size,
                      lr_bitmap **bitmap, lr_error *error)
{
    char identity[64];
    snprintf(identity, sizeof identity, "embedded %p", bytes);
    bool fresh;
    lr_bitmap **slot = slot_for(assets, identity, &fresh, error);
    if (!slot)
        return false;
    lr_error cause;
    if (fresh)
        *slot = lr_bitmap_decode(bytes, size, &cause);
    *bitmap = *slot;
    if (*slot || !fresh)
        return true;
    lr_prefix_error(&cause, "%s: embedded texture '%s': ", assets->model_path, name);
    return lr_assets_tolerate(assets, &cause, error);
}

static size_t texel_count(const lr_bitmap *bitmap)
{
    return (size_t)bitmap->width * (size_t)bitmap->height;
}

/* As stored, with 1 as the largest whole number. */
static double texel_value(const lr_bitmap *bitmap, size_t texel, size_t channel)
{
    size_t i = 4 * texel + channel;
    if (bitmap->format == LR_TEXELS_U8)
        return ((const uint8_t *)bitmap->texels)[i] / 255.0;
    if (bitmap->format == LR_TEXELS_U16)
        return ((const uint16_t *)bitmap->texels)[i] / 65535.0;
    return ((const float *)bitmap->texels)[i];
}

bool lr_assets_apply(lr_assets *assets, const lr_map *map, lr_param *param, lr_error *error)
{
    if (!map->bitmap)
        return true;
    lr_texture_def def = lr_texture_defaults(LR_TEXTURE_IMAGE);
    def.image.source.bitmap = map->bitmap;
    def.image.wrap = map->wrap;
    for (int axis = 0; axis < 2; axis++) {
        def.image.scale[axis] = lr_clamp(map->scale[axis], -LR_MAX_MAGNITUDE, LR_MAX_MAGNITUDE);
        def.image.offset[axis] = lr_clamp(map->offset[axis], -LR_MAX_MAGNITUDE, LR_MAX_MAGNITUDE);
    }
    if (!lr_array_reserve(&assets->textures, 1, error))
        return false;
    param->texture = lr_texture_create(&def, error);
    param->channel = map->channel;
    assets->textures.items[assets->textures.count++] = param->texture;
    return param->texture != NULL;
}

bool lr_assets_apply_normals(lr_assets *assets, const lr_map *map, lr_material_def *def,
                             lr_error *error)
{
    lr_param normals = {0};
    bool ok = lr_assets_apply(assets, map, &normals, error);
    def->normal_map = normals.texture;
    return ok;
}

bool lr_assets_apply_bump(lr_assets *assets, const lr_map *map, double strength,
                          lr_material_def *def, lr_error *error)
{
    if (!map->bitmap)
        return true;
    bool holds_normals = lr_bitmap_holds_normals(map->bitmap);
    if (holds_normals ? def->normal_map : def->bump.texture)
        return true;
    strength = lr_clamp(strength, -1000, 1000);
    if (holds_normals) {
        def->normal_scale = strength;
        return lr_assets_apply_normals(assets, map, def, error);
    }
    def->bump.value = vec3_splat(1);
    def->bump_distance *= strength;
    return lr_assets_apply(assets, map, &def->bump, error);
}

bool lr_bitmap_has_alpha(const lr_bitmap *bitmap)
{
    for (size_t i = 0; i < texel_count(bitmap); i++)
        if (texel_value(bitmap, i, 3) < 1)
            return true;
    return false;
}

bool lr_bitmap_holds_normals(const lr_bitmap *bitmap)
{
    /* Normals are unit vectors that point out of the surface, and so bluer than any grey. The
     * unused parts of an atlas are often black. */
    size_t step = texel_count(bitmap) / NORMAL_MAP_SAMPLES | 1, seen = 0, plausible = 0;
    for (size_t i = 0; i < texel_count(bitmap); i += step) {
        lr_vec3 color = {texel_value(bitmap, i, 0), texel_value(bitmap, i, 1),
                         texel_value(bitmap, i, 2)};
        lr_vec3 normal = vec3_sub(vec3_scale(color, 2), vec3_splat(1));
        seen += vec3_max_abs(color) > 0;
        plausible += fabs(vec3_length(normal) - 1) < 0.3 && normal.z > 0 &&
                     color.z > (color.x + color.y) / 2 + 0.05;
    }
    return 4 * plausible > 3 * seen;
}

void lr_map_as_opacity(lr_map *opacity, const lr_map *color)
{
    if (!opacity->bitmap || opacity->channel != LR_CHANNEL_RGB)
        return;
    if (lr_bitmap_has_alpha(opacity->bitmap))
        opacity->channel = LR_CHANNEL_ALPHA;
    else if (opacity->bitmap == color->bitmap)
        opacity->bitmap = NULL;
}

double lr_clamp(double value, double low, double high)
{
    return value >= low ? fmin(value, high) : low;
}

lr_vec3 lr_clamp_color(lr_vec3 color, double high)
{
    return (lr_vec3){lr_clamp(color.x, 0, high), lr_clamp(color.y, 0, high),
                     lr_clamp(color.z, 0, high)};
}

lr_vec3 lr_tint_of(lr_vec3 color, const lr_map *map)
{
    return map->bitmap && vec3_max_abs(color) == 0 ? vec3_splat(1) : color;
}

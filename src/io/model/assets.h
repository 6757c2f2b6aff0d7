/* What the materials of one model share while it loads: bitmaps, textures and warnings. */
#ifndef LR_IO_MODEL_ASSETS_H
#define LR_IO_MODEL_ASSETS_H

#include "io/model/names.h"

/* Starts as zeros but for the first two. All handles that it gives out are borrowed from it. */
typedef struct {
    const char *model_path;
    lr_warnings warnings;
    size_t warning_count;
    lr_names bitmap_names;
    LR_ARRAY(lr_bitmap *) bitmaps; /* by name; NULL for one that could not be had */
    LR_ARRAY(lr_texture *) textures;
} lr_assets;

/* An image as a material uses it. */
typedef struct {
    lr_bitmap *bitmap; /* NULL: no map */
    double scale[2], offset[2];
    lr_wrap wrap;
    lr_channel channel;
} lr_map;

#define LR_PLAIN_MAP ((lr_map){.scale = {1, 1}})

void lr_assets_free(lr_assets *assets);
/* Reports the first few warnings, since a damaged file could give thousands. */
__attribute__((format(printf, 2, 3))) void lr_assets_warn(lr_assets *assets, const char *format,
                                                          ...);
/* Makes a warning of a failure and returns true, unless memory ran out or it was cancelled. */
bool lr_assets_tolerate(lr_assets *assets, const lr_error *cause, lr_error *error);

/* These read each bitmap once. One that is missing or damaged gives a warning and NULL. */
bool lr_assets_load(lr_assets *assets, const char *referrer, const char *name, lr_bitmap **bitmap,
                    lr_error *error);
bool lr_assets_decode(lr_assets *assets, const char *name, const void *bytes, size_t size,
                      lr_bitmap **bitmap, lr_error *error);

/* Gives the parameter the map as its texture, if there is a map. */
bool lr_assets_apply(lr_assets *assets, const lr_map *map, lr_param *param, lr_error *error);
bool lr_assets_apply_normals(lr_assets *assets, const lr_map *map, lr_material_def *def,
                             lr_error *error);

/* A "bump" map of either sort: it becomes the normal map or the heights, by what it holds, unless
 * the material has that already. `strength` is 1 unless the file says otherwise. */
bool lr_assets_apply_bump(lr_assets *assets, const lr_map *map, double strength,
                          lr_material_def *def, lr_error *error);

/* Whether any texel is less than opaque. */
bool lr_bitmap_has_alpha(const lr_bitmap *bitmap);
/* Files name normal maps and height maps alike as "bump"; only the texels tell them apart. */
bool lr_bitmap_holds_normals(const lr_bitmap *bitmap);
/* Picks the channel of an opacity map, or drops one that is only the opaque colour map again. */
void lr_map_as_opacity(lr_map *opacity, const lr_map *color);

/* Brings a file's value into range; NaN becomes `low`. */
double lr_clamp(double value, double low, double high);
lr_vec3 lr_clamp_color(lr_vec3 color, double high);
/* What a colour multiplies its map by. Several exporters write black to mean "see the map". */
lr_vec3 lr_tint_of(lr_vec3 color, const lr_map *map);

#endif

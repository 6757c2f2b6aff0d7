/* Textures, and the parameters that take them. Part of luaray.h. */
#ifndef LUARAY_TEXTURE_H
#define LUARAY_TEXTURE_H

#include "formula.h"

typedef enum {
    LR_CHANNEL_RGB, /* a scalar parameter takes the mean of the three */
    LR_CHANNEL_RED,
    LR_CHANNEL_GREEN,
    LR_CHANNEL_BLUE,
    LR_CHANNEL_ALPHA
} lr_channel;

/* A colour or scalar parameter: `value` (x alone for a scalar), times `texture` if there is one. */
typedef struct {
    lr_vec3 value;
    lr_texture *texture;
    lr_channel channel;
} lr_param;

/* Give one of the two. An image is read afresh by each render. */
typedef struct {
    lr_bitmap *bitmap;
    lr_image *image;
} lr_source;

typedef enum { LR_WRAP_REPEAT, LR_WRAP_CLAMP, LR_WRAP_MIRROR } lr_wrap;
typedef enum { LR_FILTER_LINEAR, LR_FILTER_NEAREST } lr_filter;

typedef enum {
    LR_TEXTURE_CHECKER,
    LR_TEXTURE_IMAGE,
    LR_TEXTURE_NOISE,
    LR_TEXTURE_MARBLE,
    LR_TEXTURE_FORMULA
} lr_texture_kind;

typedef struct {
    lr_texture_kind kind;
    struct {
        lr_param even, odd;
        double size; /* a cell's side */
        bool uv;     /* cells in the shape's uv, not in space */
    } checker;
    struct {
        lr_source source;
        lr_choice srgb; /* auto: 8- and 16-bit bitmaps are sRGB as colour, linear as data */
        lr_wrap wrap;
        double scale[2], offset[2]; /* looked up at uv * scale + offset; (0, 0) is bottom left */
        double rotation; /* turns uv * scale counter-clockwise, before the offset is added */
        bool has_wrap_v; /* `wrap` then holds along u alone */
        lr_wrap wrap_v;
        lr_filter filter;
        int uv_set; /* 0, or 1 for a mesh's uvs2 */
    } image;
    struct {
        double scale; /* features per unit length */
        int octaves;
        int64_t seed;
        lr_param low, high; /* the colours that the pattern runs between */
    } noise;                /* and marble */
    lr_formula *formula;    /* gives a number or a colour; a NaN or a negative value counts as 0 */
} lr_texture_def;

lr_texture_def lr_texture_defaults(lr_texture_kind kind);
lr_texture *lr_texture_create(const lr_texture_def *def, lr_error *error);
bool lr_texture_update(lr_texture *texture, const lr_texture_def *def, lr_error *error);
const lr_texture_def *lr_texture_definition(const lr_texture *texture);

#endif

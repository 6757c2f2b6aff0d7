/* A texture spelled out as terms, so that a formula which samples it stands alone: it can be
 * bounded and differentiated, and runs on plain numbers too. This must agree with the kernel's
 * lookups. */
#include "scene/texture_terms.h"

#include "base/hash.h"
#include "base/vec3.h"
#include "formula/derive.h"
#include "image/image.h"

typedef struct {
    lr_recorder *recorder;
    const lr_term *inputs;
    bool as_color;
} lookup;

typedef struct {
    lr_term rgba[4];
} texel;

static texel look_up(const lookup *at, const lr_texture *texture);

static lr_term scaled(lr_recorder *r, lr_term x, double factor, double offset)
{
    return lr_term_add(r, lr_term_mul(r, x, lr_constant(factor)), lr_constant(offset));
}

static texel opaque(lr_term3 color)
{
    return (texel){{color.x, color.y, color.z, lr_constant(1)}};
}

static lr_term3 color_of(const lookup *at, const lr_param *param)
{
    if (!param->texture)
        return lr_constant3(param->value);
    texel found = look_up(at, param->texture);
    double factors[3] = {param->value.x, param->value.y, param->value.z};
    lr_term color[3];
    for (int i = 0; i < 3; i++) {
        int channel = param->channel == LR_CHANNEL_RGB ? i : (int)param->channel - LR_CHANNEL_RED;
        color[i] = scaled(at->recorder, found.rgba[channel], factors[i], 0);
    }
    return (lr_term3){color[0], color[1], color[2]};
}

static texel blend(const lookup *at, const lr_param *first, const lr_param *second, lr_term part)
{
    lr_term3 from = color_of(at, first), to = color_of(at, second);
    return opaque(lr_term3_mix(at->recorder, from, to, part));
}

static texel checker(const lookup *at, const lr_texture_def *def)
{
    lr_recorder *r = at->recorder;
    const lr_term *place = at->inputs + (def->checker.uv ? LR_INPUT_U : LR_INPUT_WORLD);
    lr_term sum = lr_constant(0);
    for (int axis = 0; axis < (def->checker.uv ? 2 : 3); axis++) {
        lr_term cell = scaled(r, place[axis], 1 / def->checker.size, 1e-9);
        sum = lr_term_add(r, sum, lr_term_apply(r, LR_FLOOR, cell));
    }
    return blend(at, &def->checker.even, &def->checker.odd, lr_term_mod(r, sum, lr_constant(2)));
}

static lr_term fractal_noise(const lookup *at, const lr_texture_def *def, double scale)
{
    lr_recorder *r = at->recorder;
    lr_term sum = lr_constant(0);
    for (int i = 0; i < def->noise.octaves; i++) {
        lr_term point[3], noise;
        for (int axis = 0; axis < 3; axis++)
            point[axis] = scaled(r, at->inputs[LR_INPUT_WORLD + axis], ldexp(scale, i), 0);
        uint32_t seed = (uint32_t)lr_mix64((uint64_t)def->noise.seed) + (uint32_t)i * 0x9e3779b9U;
        lr_record(r, (lr_operation){.op = LR_OP_TEXTURE_NOISE, .variant = seed}, point, &noise);
        sum = lr_term_add(r, sum, scaled(r, noise, ldexp(1, -i), 0));
    }
    return sum;
}

static texel noise_or_marble(const lookup *at, const lr_texture_def *def)
{
    lr_recorder *r = at->recorder;
    double scale = def->noise.scale;
    lr_term wave = fractal_noise(at, def, def->kind == LR_TEXTURE_MARBLE ? scale / 4 : scale);
    if (def->kind == LR_TEXTURE_MARBLE) {
        lr_term swirl = scaled(r, lr_term_apply(r, LR_ABS, wave), 10, 0);
        lr_term band = scaled(r, at->inputs[LR_INPUT_WORLD + 2], scale, 0);
        wave = lr_term_apply(r, LR_SIN, lr_term_add(r, band, swirl));
    }
    lr_term part = lr_term_clamp(r, scaled(r, wave, 0.5, 0.5), lr_constant(0), lr_constant(1));
    return blend(at, &def->noise.low, &def->noise.high, part);
}

/* The two texels on either side of a coordinate, and the weight of the second. */
typedef struct {
    lr_term texels[2], part;
} neighbours;

static neighbours neighbours_of(lr_recorder *r, lr_term coordinate, int size, lr_wrap wrap,
                                bool nearest)
{
    lr_term place = scaled(r, coordinate, size, nearest ? 0 : -0.5);
    lr_term first = lr_term_apply(r, LR_FLOOR, place);
    neighbours found = {.part = lr_term_apply(r, LR_FRACT, place)};
    for (int i = 0; i < 2; i++) {
        lr_term index = scaled(r, first, 1, i); /* the lookup itself clamps */
        if (wrap == LR_WRAP_REPEAT) {
            index = lr_term_mod(r, index, lr_constant(size));
        } else if (wrap == LR_WRAP_MIRROR) {
            index = lr_term_mod(r, index, lr_constant(2 * size));
            index = lr_term_min(r, index, scaled(r, index, -1, 2 * size - 1));
        }
        found.texels[i] = index;
    }
    return found;
}

static texel mix_texels(lr_recorder *r, texel a, texel b, lr_term part)
{
    for (int i = 0; i < 4; i++)
        a.rgba[i] = lr_term_mix(r, a.rgba[i], b.rgba[i], part);
    return a;
}

static texel filter_bitmap(const lookup *at, const lr_texture_def *def, const lr_bitmap *bitmap)
{
    lr_recorder *r = at->recorder;
    const double *scale = def->image.scale, *offset = def->image.offset;
    double sine = sin(lr_radians(def->image.rotation)),
           cosine = cos(lr_radians(def->image.rotation));
    /* Rows are stored from the top. */
    lr_transform to_image = {{{cosine * scale[0], -sine * scale[1], 0, offset[0]},
                              {-sine * scale[0], -cosine * scale[1], 0, 1 - offset[1]}}};
    lr_term3 place = lr_term3_transform(
        r, &to_image, (lr_term3){at->inputs[LR_INPUT_U], at->inputs[LR_INPUT_V], lr_constant(0)});
    bool nearest = def->image.filter == LR_FILTER_NEAREST;
    lr_wrap wrap_v = def->image.has_wrap_v ? def->image.wrap_v : def->image.wrap;
    neighbours x = neighbours_of(r, place.x, bitmap->width, def->image.wrap, nearest);
    neighbours y = neighbours_of(r, place.y, bitmap->height, wrap_v, nearest);
    bool srgb = bitmap->format != LR_TEXELS_F32 &&
                (def->image.srgb == LR_AUTO ? at->as_color : def->image.srgb == LR_ON);
    texel corners[4];
    for (int i = 0; i < (nearest ? 1 : 4); i++)
        lr_record(r, (lr_operation){LR_OP_TEXEL, srgb, bitmap},
                  (lr_term[]){x.texels[i & 1], y.texels[i >> 1], lr_constant(0)}, corners[i].rgba);
    if (nearest)
        return corners[0];
    texel above = mix_texels(r, corners[0], corners[1], x.part);
    texel below = mix_texels(r, corners[2], corners[3], x.part);
    return mix_texels(r, above, below, y.part);
}

static texel failed(const lookup *at, const lr_error *error)
{
    lr_term nothing = lr_recorder_fail(at->recorder, error->status, error->message);
    return opaque((lr_term3){nothing, nothing, nothing});
}

static texel image(const lookup *at, const lr_texture_def *def)
{
    lr_error error = {0};
    const lr_source *source = &def->image.source;
    lr_bitmap *bitmap =
        source->image ? lr_image_freeze(source->image, &error) : lr_retain(source->bitmap);
    if (!bitmap)
        return failed(at, &error);
    texel found = filter_bitmap(at, def, bitmap);
    lr_release(bitmap);
    return found;
}

static texel formula(const lookup *at, const lr_texture_def *def)
{
    lr_error error;
    lr_term found[3];
    if (!lr_formula_call(at->recorder, def->formula, at->inputs, found, &error))
        return failed(at, &error);
    if (lr_formula_output_count(def->formula) == 1)
        found[1] = found[2] = found[0];
    return opaque((lr_term3){found[0], found[1], found[2]});
}

static texel look_up(const lookup *at, const lr_texture *texture)
{
    const lr_texture_def *def = lr_texture_definition(texture);
    switch (def->kind) {
    case LR_TEXTURE_CHECKER:
        return checker(at, def);
    case LR_TEXTURE_NOISE:
    case LR_TEXTURE_MARBLE:
        return noise_or_marble(at, def);
    case LR_TEXTURE_FORMULA:
        return formula(at, def);
    case LR_TEXTURE_IMAGE:
        break;
    }
    return image(at, def);
}

lr_term3 lr_term3_texture(lr_recorder *recorder, const lr_texture *texture,
                          const lr_term inputs[LR_INPUT_COUNT], bool as_color)
{
    texel found = look_up(&(lookup){recorder, inputs, as_color}, texture);
    return (lr_term3){found.rgba[0], found.rgba[1], found.rgba[2]};
}

lr_formula *lr_scalar_formula(const lr_param *param, bool is_solid, lr_error *error)
{
    lr_recorder *r = lr_recorder_create(error);
    if (!r)
        return NULL;
    r->max_operations = 4 * LR_MAX_OPERATIONS; /* its parts were each within the limit */
    lr_term inputs[LR_INPUT_COUNT] = {{0}};
    for (int i = 0; i < (is_solid ? 3 : LR_INPUT_COUNT); i++)
        inputs[i] = lr_term_input(r, i);
    if (is_solid) {
        for (int axis = 0; axis < 3; axis++)
            inputs[LR_INPUT_WORLD + axis] = inputs[LR_INPUT_POINT + axis];
        inputs[LR_INPUT_U] = inputs[LR_INPUT_POINT];
        inputs[LR_INPUT_V] = inputs[LR_INPUT_POINT + 1];
    }
    lr_term3 color = color_of(&(lookup){r, inputs, false}, param);
    bool is_grey = color.x.node && color.x.node == color.y.node && color.x.node == color.z.node;
    lr_term value = is_grey ? color.x : lr_term3_mean(r, color);
    lr_formula *made = lr_formula_create(r, &value, 1, error);
    lr_release(r);
    return made;
}

/* Both slopes share one recording, so that what they have in common is worked out once. */
lr_formula *lr_bump_formula(const lr_formula *heights, lr_error *error)
{
    lr_formula *slope = lr_formula_slope(heights, error), *made = NULL;
    lr_recorder *r = slope ? lr_recorder_create(error) : NULL;
    lr_term inputs[LR_SLOPE_INPUT_COUNT] = {{0}}, rises[2];
    bool recorded = r != NULL;
    if (r)
        r->max_operations = SIZE_MAX; /* a fixed multiple of the heights' */
    for (int i = 0; recorded && i < LR_INPUT_COUNT; i++)
        inputs[i] = lr_term_input(r, i);
    for (uint32_t tangent = 0; recorded && tangent < 2; tangent++) {
        for (uint32_t i = 0; i < LR_BUMP_RATES; i++) {
            lr_operation rate = {LR_OP_INPUT, LR_INPUT_COUNT + tangent * LR_BUMP_RATES + i, NULL};
            lr_record(r, rate, (lr_term[3]){{0}},
                      &inputs[LR_RATE_OF(i < 6 ? i : LR_INPUT_U + i - 6)]);
        }
        lr_term found[2] = {{0}};
        recorded = lr_formula_call(r, slope, inputs, found, error);
        rises[tangent] = found[1];
    }
    if (recorded)
        made = lr_formula_finish(r, rises, 2, error);
    lr_release(r);
    lr_release(slope);
    return made;
}

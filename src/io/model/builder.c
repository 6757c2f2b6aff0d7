#include "io/model/builder.h"

#include "io/model/assets.h"
#include "scene/check.h"

#include <string.h>

const char *lr_attribute_name(lr_attribute attribute)
{
    if (attribute == LR_POSITION)
        return "vertex";
    return attribute == LR_UV ? "texture coordinate" : "normal";
}

bool lr_check_model_size(const char *things, size_t count, lr_error *error)
{
    return count <= LR_MAX_PRIMITIVES ||
           lr_fail(error, LR_ERROR_LIMIT, "too many %s: the limit is %d", things,
                   LR_MAX_PRIMITIVES);
}

/* At a surveyor's coordinates a float's steps are half a metre. So an axis on which the first
 * position is this far out gets an origin there, and keeps it while all the others are nearer to it
 * than to zero. */
enum { FAR_FROM_ZERO = 16384 };

static double relative_to_origin(lr_builder *builder, size_t axis, double coordinate)
{
    double *origin = &builder->origin[axis];
    if (builder->counts[LR_POSITION] == 0 && fabs(coordinate) >= FAR_FROM_ZERO)
        *origin = round(coordinate);
    if (fabs(coordinate - *origin) > fabs(coordinate)) {
        float *positions = builder->values[LR_POSITION].items;
        for (size_t i = 0; i < builder->counts[LR_POSITION]; i++)
            positions[3 * i + axis] = (float)(positions[3 * i + axis] + *origin);
        *origin = 0;
    }
    return coordinate - *origin;
}

bool lr_builder_add(lr_builder *builder, lr_attribute attribute, const double *values,
                    lr_error *error)
{
    lr_floats *array = &builder->values[attribute];
    size_t width = attribute == LR_UV ? 2 : 3;
    if (!lr_check_model_size("vertices", builder->counts[attribute] + 1, error) ||
        !lr_array_reserve(array, width, error))
        return false;
    bool usable = true;
    for (size_t i = 0; i < width; i++) {
        if (fabs(values[i]) <= LR_MAX_MAGNITUDE)
            continue;
        if (attribute == LR_POSITION)
            return lr_check_number("a vertex's position", values[i], error);
        usable = false;
    }
    for (size_t i = 0; i < width; i++) {
        double value = usable ? values[i] : 0;
        array->items[array->count++] =
            (float)(attribute == LR_POSITION ? relative_to_origin(builder, i, value) : value);
    }
    builder->counts[attribute]++;
    return true;
}

bool lr_builder_pad_colors(lr_builder *builder, lr_error *error)
{
    while (builder->colors.count < builder->values[LR_POSITION].count)
        if (!lr_array_push(&builder->colors, -1, error))
            return false;
    return true;
}

bool lr_builder_add_color(lr_builder *builder, lr_vec3 color, lr_error *error)
{
    if (!lr_builder_pad_colors(builder, error))
        return false;
    vec3_to_floats(lr_clamp_color(color, LR_MAX_MAGNITUDE),
                   builder->colors.items + builder->colors.count - 3);
    return true;
}

void lr_builder_decode_colors(lr_builder *builder)
{
    float *colors = builder->colors.items, of_byte[256];
    double white = 1;
    for (size_t i = 0; i < builder->colors.count; i++)
        white = colors[i] >= 2 ? 255 : white;
    for (int byte = 0; builder->colors.count > 0 && byte < 256; byte++)
        of_byte[byte] = (float)lr_srgb_to_linear(byte / 255.0);
    for (size_t i = 0; i < builder->colors.count; i++) {
        if (colors[i] <= 0)
            continue;
        /* Nearly all are bytes, which the table spares a call of pow. */
        double encoded = fmin(colors[i] / white, 1);
        int byte = (int)(255 * encoded + 0.5);
        bool is_byte = fabs(255 * encoded - byte) < 1e-4;
        colors[i] = is_byte ? of_byte[byte] : (float)lr_srgb_to_linear(encoded);
    }
}

/* Makes an optional array `length` long, with room for `extra` more. */
static bool catch_up(lr_indices *array, size_t length, uint32_t filler, size_t extra,
                     lr_error *error)
{
    if (!lr_array_reserve(array, length - array->count + extra, error))
        return false;
    while (array->count < length)
        array->items[array->count++] = filler;
    return true;
}

/* Which of the corners make up the triangles; valid until the next call. */
static const uint32_t *split_face(lr_builder *builder, const lr_corner *corners, size_t count,
                                  lr_error *error)
{
    static const uint32_t whole[3] = {0, 1, 2};
    if (count == 3)
        return whole;
    if (!lr_array_reserve(&builder->polygon, 4 * count, error))
        return NULL;
    uint32_t *positions = builder->polygon.items, *order = positions + count;
    for (size_t i = 0; i < count; i++)
        positions[i] = corners[i].index[LR_POSITION];
    return lr_triangulate(builder->values[LR_POSITION].items, positions, count, order, error)
               ? order
               : NULL;
}

static bool extend_smoothing_run(lr_builder *builder, size_t first, size_t end, lr_error *error)
{
    size_t count = builder->smoothing_runs.count;
    lr_smoothing_run *runs = builder->smoothing_runs.items;
    lr_smoothing_run run = {builder->smoothing_group, (uint32_t)first, (uint32_t)end};
    if (!count || runs[count - 1].group != run.group || runs[count - 1].end != run.first)
        return lr_array_push(&builder->smoothing_runs, run, error);
    runs[count - 1].end = run.end;
    return true;
}

bool lr_builder_add_face(lr_builder *builder, const lr_corner *corners, size_t count,
                         uint32_t material, lr_error *error)
{
    size_t before = builder->indices[LR_POSITION].count, added = 3 * (count - 2);
    size_t triangles = (before + added) / 3;
    if (!lr_check_model_size("triangles", triangles, error))
        return false;
    const uint32_t *order = split_face(builder, corners, count, error);
    if (!order)
        return false;
    if (builder->smoothing_group && !extend_smoothing_run(builder, before / 3, triangles, error))
        return false;
    for (int attribute = 0; attribute < LR_ATTRIBUTE_COUNT; attribute++) {
        lr_indices *array = &builder->indices[attribute];
        bool needed = array->count > 0;
        for (size_t i = 0; !needed && i < count; i++)
            needed = corners[i].index[attribute] != LR_NO_INDEX;
        if (needed && !catch_up(array, before, LR_NO_INDEX, added, error))
            return false;
        for (size_t i = 0; needed && i < added; i++)
            array->items[array->count++] = corners[order[i]].index[attribute];
    }
    lr_indices *materials = &builder->triangle_materials;
    return (material == 0 && materials->count == 0) ||
           (catch_up(materials, before / 3, 0, 0, error) &&
            catch_up(materials, triangles, material, 0, error));
}

bool lr_builder_begin_part(lr_builder *builder, const char *name, lr_error *error)
{
    if (!lr_array_reserve(&builder->parts, 1, error))
        return false;
    lr_part part = {lr_duplicate(name, strlen(name) + 1, 1, error),
                    builder->indices[LR_POSITION].count / 3};
    if (part.name)
        builder->parts.items[builder->parts.count++] = part;
    return part.name != NULL;
}

void lr_builder_drop_parts(lr_builder *builder)
{
    while (builder->parts.count > 0)
        free(builder->parts.items[--builder->parts.count].name);
}

static void turn_z_to_y(lr_floats *vectors)
{
    for (size_t i = 0; i < vectors->count; i += 3) {
        float *vector = vectors->items + i, y = vector[1];
        vector[1] = vector[2];
        vector[2] = 0 - y; /* never negative zero */
    }
}

static bool fit(lr_builder *builder, double side, lr_error *error)
{
    const lr_indices *corners = &builder->indices[LR_POSITION];
    float *positions = builder->values[LR_POSITION].items;
    lr_bounds bounds = bounds_empty();
    for (size_t i = 0; i < (corners->count ? corners->count : builder->counts[LR_POSITION]); i++) {
        size_t vertex = corners->count ? corners->items[i] : i;
        bounds = bounds_with_point(bounds, vec3_from_floats(positions + 3 * vertex));
    }
    double longest = vec3_max_abs(vec3_sub(bounds.max, bounds.min));
    if (longest == 0)
        return lr_refuse(error, "cannot fit a model whose %s are all one point",
                         corners->count ? "faces" : "vertices");
    lr_vec3 center = bounds_center(bounds);
    const double foot[3] = {center.x, bounds.min.y, center.z};
    /* Only a stray vertex, which no face uses, can need the clamp. */
    for (size_t i = 0; i < builder->values[LR_POSITION].count; i++)
        positions[i] = (float)lr_clamp((positions[i] - foot[i % 3]) * (side / longest),
                                       -LR_MAX_MAGNITUDE, LR_MAX_MAGNITUDE);
    builder->origin[0] = builder->origin[1] = builder->origin[2] = 0;
    return true;
}

bool lr_builder_place(lr_builder *builder, const lr_model_options *options, lr_error *error)
{
    if (options->up == LR_UP_Z) {
        turn_z_to_y(&builder->values[LR_POSITION]);
        turn_z_to_y(&builder->values[LR_NORMAL]);
        double y = builder->origin[1];
        builder->origin[1] = builder->origin[2];
        builder->origin[2] = 0 - y;
    }
    return options->fit == 0 || fit(builder, options->fit, error);
}

void lr_builder_free(lr_builder *builder)
{
    for (int attribute = 0; attribute < LR_ATTRIBUTE_COUNT; attribute++) {
        free(builder->values[attribute].items);
        free(builder->indices[attribute].items);
    }
    for (size_t i = 0; i < builder->materials.count; i++)
        lr_release(builder->materials.items[i]);
    free(builder->materials.items);
    free(builder->colors.items);
    free(builder->triangle_materials.items);
    free(builder->polygon.items);
    free(builder->smoothing_runs.items);
    lr_builder_drop_parts(builder);
    free(builder->parts.items);
}

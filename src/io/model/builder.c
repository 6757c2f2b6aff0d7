#include "io/model/builder.h"

#include "io/model/assets.h"
#include "scene/bulk.h"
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
    for (size_t i = 0; i < width; i++)
        array->items[array->count++] = usable ? (float)values[i] : 0;
    builder->counts[attribute]++;
    return true;
}

static bool pad_colors(lr_builder *builder, lr_error *error)
{
    while (builder->colors.count < builder->values[LR_POSITION].count)
        if (!lr_array_push(&builder->colors, -1, error))
            return false;
    return true;
}

bool lr_builder_add_color(lr_builder *builder, lr_vec3 color, lr_error *error)
{
    if (!pad_colors(builder, error))
        return false;
    vec3_to_floats(lr_clamp_color(color, LR_MAX_MAGNITUDE),
                   builder->colors.items + builder->colors.count - 3);
    return true;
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

/* Vertex colours replace the material's, so a vertex without one must repeat it. */
static void fill_colors(const lr_mesh_def *def, float *colors)
{
    for (size_t i = 0; i < 3 * def->triangle_count; i++) {
        float *color = colors + 3 * (size_t)def->indices[i];
        if (*color >= 0)
            continue;
        uint32_t number = def->triangle_materials ? def->triangle_materials[i / 3] : 0;
        const lr_material *material = def->materials ? def->materials[number] : NULL;
        lr_material_def look =
            material ? lr_material_definition(material) : lr_material_defaults(LR_LAMBERTIAN);
        vec3_to_floats(look.color.value, color);
    }
    for (size_t i = 0; i < 3 * def->vertex_count; i++)
        colors[i] = colors[i] > 0 ? colors[i] : 0;
}

static bool fit_vertices(const lr_mesh_def *def, float *vertices, double side, lr_error *error)
{
    lr_bounds bounds = lr_mesh_def_bounds(def, NULL);
    double longest = vec3_max_abs(vec3_sub(bounds.max, bounds.min));
    if (longest == 0)
        return lr_refuse(error, "cannot fit a model whose faces are all one point");
    lr_vec3 center = bounds_center(bounds);
    const double foot[3] = {center.x, bounds.min.y, center.z};
    /* Only a stray vertex, which no face uses, can need the clamp. */
    for (size_t i = 0; i < 3 * def->vertex_count; i++)
        vertices[i] = (float)lr_clamp((vertices[i] - foot[i % 3]) * (side / longest),
                                      -LR_MAX_MAGNITUDE, LR_MAX_MAGNITUDE);
    return true;
}

/* Takes the items of an array of 4-byte values, cut down to `count` and the kernel's slack. */
static void *take_items(void *array_items, size_t count, bool *ok, lr_error *error)
{
    float *items;
    memcpy(&items, array_items, sizeof items);
    if (!*ok || count == 0)
        return NULL;
    items = realloc(items, (count + LR_ROW_SLACK) * sizeof *items);
    if (!items) {
        *ok = lr_fail_memory(error);
        return NULL;
    }
    memset(items + count, 0, LR_ROW_SLACK * sizeof *items);
    memset(array_items, 0, sizeof items);
    return items;
}

#define take_array(array, ok, error) take_items(&(array)->items, (array)->count, ok, error)

/* Drops values that no face uses, and indices that only repeat those of the positions. */
static void drop_redundant(lr_builder *builder, lr_attribute attribute)
{
    lr_indices *own = &builder->indices[attribute];
    if (own->count == 0)
        builder->values[attribute].count = 0;
    else if (builder->counts[attribute] == builder->counts[LR_POSITION] &&
             memcmp(own->items, builder->indices[LR_POSITION].items,
                    own->count * sizeof *own->items) == 0)
        own->count = 0;
}

static void take_materials(lr_builder *builder, lr_mesh_def *def)
{
    bool any = false;
    for (size_t i = 0; i < builder->materials.count; i++)
        any |= builder->materials.items[i] != NULL;
    if (!any) {
        builder->triangle_materials.count = 0;
        return;
    }
    def->materials = builder->materials.items;
    def->material_count = builder->materials.count;
    memset(&builder->materials, 0, sizeof builder->materials);
}

lr_mesh *lr_builder_finish(lr_builder *builder, const lr_model_options *options, lr_error *error)
{
    lr_mesh_def def = lr_mesh_defaults();
    def.smooth = options->smooth;
    def.vertex_count = builder->counts[LR_POSITION];
    def.uv_count = builder->counts[LR_UV];
    def.normal_count = builder->counts[LR_NORMAL];
    def.triangle_count = builder->indices[LR_POSITION].count / 3;
    if (def.triangle_count == 0) {
        lr_fail(error, LR_ERROR_FORMAT, "the model has no faces%s",
                def.vertex_count ? ", only points, lines or curves" : "");
        return NULL;
    }
    drop_redundant(builder, LR_UV);
    drop_redundant(builder, LR_NORMAL);
    take_materials(builder, &def);
    bool ok = builder->colors.count == 0 || pad_colors(builder, error);
    float *vertices = take_array(&builder->values[LR_POSITION], &ok, error);
    float *colors = take_array(&builder->colors, &ok, error);
    def.vertices = vertices;
    def.colors = colors;
    def.uvs = take_array(&builder->values[LR_UV], &ok, error);
    def.normals = take_array(&builder->values[LR_NORMAL], &ok, error);
    def.indices = take_array(&builder->indices[LR_POSITION], &ok, error);
    def.uv_indices = take_array(&builder->indices[LR_UV], &ok, error);
    def.normal_indices = take_array(&builder->indices[LR_NORMAL], &ok, error);
    def.triangle_materials = take_array(&builder->triangle_materials, &ok, error);
    if (!ok || (options->fit > 0 && !fit_vertices(&def, vertices, options->fit, error))) {
        lr_mesh_def_free(&def);
        return NULL;
    }
    if (colors)
        fill_colors(&def, colors);
    return lr_mesh_adopt(&def, error);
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
}

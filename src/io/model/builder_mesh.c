/* From a builder's arrays to a mesh. */
#include "io/model/builder.h"
#include "io/model/smoothing_groups.h"
#include "scene/bulk.h"
#include "scene/check.h"

#include <string.h>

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

/* Twice the area of some triangles, in space and in uv. */
typedef struct {
    double space, uv;
} areas;

static void add_areas(const lr_builder *builder, size_t triangle, areas *sum)
{
    lr_vec3 points[3], uvs[3];
    for (size_t i = 0; i < 3; i++) {
        size_t vertex = builder->indices[LR_POSITION].items[3 * triangle + i];
        size_t uv = builder->indices[LR_UV].items[3 * triangle + i];
        if (uv == LR_NO_INDEX)
            return;
        const float *pair = builder->values[LR_UV].items + 2 * uv;
        points[i] = vec3_from_floats(builder->values[LR_POSITION].items + 3 * vertex);
        uvs[i] = (lr_vec3){pair[0], pair[1], 0};
    }
    sum->space +=
        vec3_length(vec3_cross(vec3_sub(points[1], points[0]), vec3_sub(points[2], points[0])));
    sum->uv += fabs(vec3_cross(vec3_sub(uvs[1], uvs[0]), vec3_sub(uvs[2], uvs[0])).z);
}

static bool scale_bump(lr_material *material, areas sum, lr_error *error)
{
    lr_material_def def = lr_material_definition(material);
    if (!def.bump.texture)
        return true;
    const double *repeats = lr_texture_definition(def.bump.texture)->image.scale;
    double width = sqrt(sum.space / (sum.uv * fabs(repeats[0] * repeats[1])));
    if (!(width >= LR_MIN_MAGNITUDE && width * fabs(def.bump_distance) <= LR_MAX_MAGNITUDE))
        return true;
    def.bump_distance *= width;
    return lr_material_update(material, &def, error);
}

/* Multiplies each bump distance by the width that one repeat of its map has on the model, so that
 * bumps look alike in any unit and at any `fit`. */
static bool scale_bumps(lr_builder *builder, lr_error *error)
{
    const lr_indices *numbers = &builder->triangle_materials;
    areas *sums = lr_alloc(builder->materials.count, sizeof *sums, error);
    bool ok = sums != NULL;
    for (size_t i = 0; ok && i < builder->indices[LR_UV].count / 3; i++)
        add_areas(builder, i, &sums[numbers->count ? numbers->items[i] : 0]);
    for (size_t i = 0; ok && i < builder->materials.count; i++)
        ok =
            !builder->materials.items[i] || scale_bump(builder->materials.items[i], sums[i], error);
    free(sums);
    return ok;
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
    def.triangle_count = builder->indices[LR_POSITION].count / 3;
    if (def.triangle_count == 0) {
        lr_fail(error, LR_ERROR_FORMAT, "the model has no faces%s",
                def.vertex_count ? ", only points, lines or curves" : "");
        return NULL;
    }
    if (!lr_builder_place(builder, options, error) ||
        (options->smooth == LR_AUTO && !lr_smooth_groups(builder, error)) ||
        (builder->bump_in_uv_units && !scale_bumps(builder, error)))
        return NULL;
    def.origin = (lr_vec3){builder->origin[0], builder->origin[1], builder->origin[2]};
    def.uv_count = builder->counts[LR_UV];
    def.normal_count = builder->counts[LR_NORMAL];
    drop_redundant(builder, LR_UV);
    drop_redundant(builder, LR_NORMAL);
    take_materials(builder, &def);
    bool ok = builder->colors.count == 0 || lr_builder_pad_colors(builder, error);
    float *colors = take_array(&builder->colors, &ok, error);
    def.vertices = take_array(&builder->values[LR_POSITION], &ok, error);
    def.colors = colors;
    def.uvs = take_array(&builder->values[LR_UV], &ok, error);
    def.normals = take_array(&builder->values[LR_NORMAL], &ok, error);
    def.indices = take_array(&builder->indices[LR_POSITION], &ok, error);
    def.uv_indices = take_array(&builder->indices[LR_UV], &ok, error);
    def.normal_indices = take_array(&builder->indices[LR_NORMAL], &ok, error);
    def.triangle_materials = take_array(&builder->triangle_materials, &ok, error);
    if (!ok) {
        lr_mesh_def_free(&def);
        return NULL;
    }
    if (colors)
        fill_colors(&def, colors);
    return lr_mesh_adopt(&def, error);
}

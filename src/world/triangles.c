#include "world/triangles.h"

#include "base/transform.h"

#include <assert.h>
#include <string.h>

/* The unit cube, in faces of four corners. The first, moved to z = 0, is the unit square. */
#define FACE(x, y, z, ux, uy, uz, vx, vy, vz)                                                      \
    x, y, z, (x) + (ux), (y) + (uy), (z) + (uz), (x) + (vx), (y) + (vy), (z) + (vz),               \
        (x) + (ux) + (vx), (y) + (uy) + (vy), (z) + (uz) + (vz)
#define FACE_UVS 0, 0, 1, 0, 0, 1, 1, 1
#define FACE_INDICES(first) first, (first) + 1, (first) + 3, first, (first) + 3, (first) + 2

static const float SQUARE[12 + LR_ROW_SLACK] = {FACE(0, 0, 0, 1, 0, 0, 0, 1, 0)};
static const float CUBE[72 + LR_ROW_SLACK] = {
    FACE(0, 0, 1, 1, 0, 0, 0, 1, 0),  FACE(1, 0, 1, 0, 0, -1, 0, 1, 0),
    FACE(1, 0, 0, -1, 0, 0, 0, 1, 0), FACE(0, 0, 0, 0, 0, 1, 0, 1, 0),
    FACE(0, 1, 1, 1, 0, 0, 0, 0, -1), FACE(0, 0, 0, 1, 0, 0, 0, 0, 1)};
static const float CUBE_UVS[48 + LR_ROW_SLACK] = {FACE_UVS, FACE_UVS, FACE_UVS,
                                                  FACE_UVS, FACE_UVS, FACE_UVS};
static const uint32_t CUBE_INDICES[36 + LR_ROW_SLACK] = {FACE_INDICES(0),  FACE_INDICES(4),
                                                         FACE_INDICES(8),  FACE_INDICES(12),
                                                         FACE_INDICES(16), FACE_INDICES(20)};

lr_geometry lr_item_triangles(const lr_builder *self, uint32_t item)
{
    const lr_item *source = lr_builder_item(self, item);
    if (source->kind != LR_MESH) {
        bool is_box = source->kind == LR_BOX;
        return (lr_geometry){.kind = LR_GEOMETRY_TRIANGLES,
                             .count = is_box ? 12 : 2,
                             .bounds = {{0, 0, 0}, {1, 1, is_box}},
                             .vertex_count = is_box ? 24 : 4,
                             .vertices = is_box ? CUBE : SQUARE,
                             .uvs = CUBE_UVS,
                             .indices = CUBE_INDICES};
    }
    const lr_mesh *mesh = (const lr_mesh *)lr_builder_bulk(self, source);
    return (lr_geometry){.kind = LR_GEOMETRY_TRIANGLES,
                         .count = mesh->def.triangle_count,
                         .bounds = mesh->bulk.bounds,
                         .materials = mesh->def.triangle_materials,
                         .colors = mesh->def.colors,
                         .vertex_count = mesh->def.vertex_count,
                         .vertices = mesh->def.vertices,
                         .normals = mesh->shading_normals,
                         .uvs = mesh->def.uvs,
                         .uvs2 = mesh->def.uvs2,
                         .tangents = mesh->def.tangents,
                         .alphas = mesh->def.alphas,
                         .indices = mesh->def.indices,
                         .normal_indices = mesh->shading_normal_indices,
                         .uv_indices = mesh->def.uv_indices};
}

unsigned lr_triangle_layout(const lr_geometry *triangles)
{
    return (triangles->colors ? 1U : 0) | (triangles->uvs2 ? 2U : 0) |
           (triangles->tangents ? 4U : 0) | (triangles->alphas ? 8U : 0);
}

/* An attribute that may have indices of its own. */
typedef struct {
    size_t count; /* of its values so far */
    bool is_present, is_indexed;
    float *values;
    uint32_t *indices;
} attribute;

typedef struct {
    size_t vertex_count;
    float *vertices, *colors, *uvs2, *tangents, *alphas;
    uint32_t *indices;
    attribute normals, uvs;
} merging;

static size_t value_count(const lr_geometry *part, const float *values, const uint32_t *indices)
{
    size_t count = values && !indices ? part->vertex_count : 0;
    for (size_t i = 0; values && indices && i < 3 * part->count; i++)
        count = indices[i] != LR_NO_INDEX && indices[i] >= count ? indices[i] + 1 : count;
    return count;
}

static void measure(attribute *self, const lr_geometry *part, const float *values,
                    const uint32_t *indices)
{
    self->count += value_count(part, values, indices);
    self->is_present |= values != NULL;
    self->is_indexed |= values && indices;
}

/* Where no part has indices, a part without the attribute leaves zeros, which mean none. */
static bool allocate(lr_builder *self, lr_merged *merged, const merging *all, attribute *one,
                     size_t width)
{
    size_t count = one->is_indexed ? one->count : all->vertex_count;
    one->count = 0;
    return (!one->is_present || (one->values = lr_merged_array(self, merged, width * count))) &&
           (!one->is_indexed ||
            (one->indices = lr_merged_array(self, merged, 3 * merged->geometry.count)));
}

/* A mirror reverses the winding, which must be undone to keep the same side in front. */
static void copy_indices(uint32_t *to, const uint32_t *from, size_t triangles, size_t offset,
                         bool mirrored)
{
    for (size_t i = 0; i < 3 * triangles; i += 3)
        for (size_t corner = 0; corner < 3; corner++) {
            uint32_t index =
                from ? from[i + (mirrored && corner ? 3 - corner : corner)] : LR_NO_INDEX;
            to[i + corner] = index == LR_NO_INDEX ? index : index + (uint32_t)offset;
        }
}

/* Gives the place of the part's values, and their count. */
static float *add_attribute(attribute *self, const merging *all, const lr_geometry *part,
                            size_t first, const float *values, const uint32_t *indices,
                            size_t width, bool mirrored, size_t *count)
{
    size_t offset = self->is_indexed ? self->count : all->vertex_count;
    *count = value_count(part, values, indices);
    self->count += *count;
    if (self->is_indexed)
        copy_indices(self->indices + 3 * first,
                     !values   ? NULL
                     : indices ? indices
                               : part->indices,
                     part->count, offset, mirrored);
    assert(!values || self->values);
    return values ? memcpy(self->values + width * offset, values, width * *count * sizeof *values)
                  : NULL;
}

static void copy_per_vertex(float *to, const float *from, size_t first, size_t count, size_t width)
{
    assert(!from || to);
    if (from)
        memcpy(to + width * first, from, width * count * sizeof *to);
}

static void turn_directions(float *values, size_t count, size_t width, const lr_transform *turn)
{
    assert(values || !count);
    for (float *value = values; count--; value += width) {
        lr_vec3 turned = lr_transform_vector(turn, vec3_from_floats(value));
        double length = vec3_length(turned);
        vec3_to_floats(vec3_scale(turned, length > 0 ? 1 / length : 0), value);
    }
}

/* The inverse transpose, but for a positive factor. */
static lr_transform for_normals(const lr_transform *to_world, bool mirrored)
{
    lr_vec3 x = lr_transform_column(to_world, 0), y = lr_transform_column(to_world, 1),
            z = lr_transform_column(to_world, 2);
    double sign = mirrored ? -1 : 1;
    return lr_transform_from_columns(vec3_scale(vec3_cross(y, z), sign),
                                     vec3_scale(vec3_cross(z, x), sign),
                                     vec3_scale(vec3_cross(x, y), sign), vec3_splat(0));
}

static void add_part(merging *all, const lr_geometry *part, size_t first,
                     const lr_transform *to_world)
{
    bool mirrored = lr_transform_determinant(to_world) < 0;
    size_t start = all->vertex_count, count = part->vertex_count, normal_count, unused;
    for (size_t i = 0; i < count; i++)
        vec3_to_floats(lr_transform_point(to_world, vec3_from_floats(part->vertices + 3 * i)),
                       all->vertices + 3 * (start + i));
    copy_indices(all->indices + 3 * first, part->indices, part->count, start, mirrored);
    copy_per_vertex(all->colors, part->colors, start, count, 3);
    copy_per_vertex(all->uvs2, part->uvs2, start, count, 2);
    copy_per_vertex(all->tangents, part->tangents, start, count, 4);
    copy_per_vertex(all->alphas, part->alphas, start, count, 1);
    add_attribute(&all->uvs, all, part, first, part->uvs, part->uv_indices, 2, mirrored, &unused);
    float *normals = add_attribute(&all->normals, all, part, first, part->normals,
                                   part->normal_indices, 3, mirrored, &normal_count);
    lr_transform turn = for_normals(to_world, mirrored);
    turn_directions(normals, normal_count, 3, &turn);
    if (part->tangents)
        turn_directions(all->tangents + 4 * start, count, 4, to_world);
    for (size_t i = start; part->tangents && mirrored && i < start + count; i++)
        all->tangents[4 * i + 3] *= -1;
    all->vertex_count += count;
}

bool lr_merge_triangles(lr_builder *self, const lr_merge_list *list, lr_merged *merged)
{
    const lr_owner *owners = list->owners.items, *end = owners + list->owners.count;
    merging all = {0};
    lr_geometry part = {0};
    for (const lr_owner *owner = owners; owner < end; owner++) {
        part = lr_item_triangles(self, owner->item);
        all.vertex_count += part.vertex_count;
        measure(&all.normals, &part, part.normals, part.normal_indices);
        measure(&all.uvs, &part, part.uvs, part.uv_indices);
    }
    size_t count = all.vertex_count;
    if (!(all.vertices = lr_merged_array(self, merged, 3 * count)) ||
        !(all.indices = lr_merged_array(self, merged, 3 * list->count)) ||
        (part.colors && !(all.colors = lr_merged_array(self, merged, 3 * count))) ||
        (part.uvs2 && !(all.uvs2 = lr_merged_array(self, merged, 2 * count))) ||
        (part.tangents && !(all.tangents = lr_merged_array(self, merged, 4 * count))) ||
        (part.alphas && !(all.alphas = lr_merged_array(self, merged, count))) ||
        !allocate(self, merged, &all, &all.normals, 3) ||
        !allocate(self, merged, &all, &all.uvs, 2))
        return false;
    all.vertex_count = 0;
    for (const lr_owner *owner = owners; owner < end; owner++) {
        if (!lr_builder_goes_on(self))
            return false;
        lr_transform to_world = lr_item_to_world(self->shot, owner->item, 0);
        part = lr_item_triangles(self, owner->item);
        add_part(&all, &part, owner->first, &to_world);
    }
    merged->geometry = (lr_geometry){.kind = LR_GEOMETRY_TRIANGLES,
                                     .count = list->count,
                                     .colors = all.colors,
                                     .vertex_count = count,
                                     .vertices = all.vertices,
                                     .normals = all.normals.values,
                                     .uvs = all.uvs.values,
                                     .uvs2 = all.uvs2,
                                     .tangents = all.tangents,
                                     .alphas = all.alphas,
                                     .indices = all.indices,
                                     .normal_indices = all.normals.indices,
                                     .uv_indices = all.uvs.indices};
    return true;
}

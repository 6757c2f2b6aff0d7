/* Where each shape but the spheres goes. Quads and boxes become triangles, whose edges are
 * watertight; those that stand still are merged into one geometry in world space. */
#include "world/shapes.h"

#include "base/transform.h"
#include "world/geometry.h"
#include "world/implicit.h"

#include <string.h>

/* A face of a unit shape: a corner and two sides, with the front along u x v. */
typedef struct {
    lr_vec3 corner, u, v;
} face;

static const face SQUARE[] = {{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}};
static const face CUBE[] = {{{0, 0, 1}, {1, 0, 0}, {0, 1, 0}},  {{1, 0, 1}, {0, 0, -1}, {0, 1, 0}},
                            {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}}, {{0, 0, 0}, {0, 0, 1}, {0, 1, 0}},
                            {{0, 1, 1}, {1, 0, 0}, {0, 0, -1}}, {{0, 0, 0}, {1, 0, 0}, {0, 0, 1}}};

static void append_face(lr_merged *into, const face *side, const lr_transform *to_world)
{
    static const uint32_t windings[2][6] = {{0, 1, 3, 0, 3, 2}, {0, 3, 1, 0, 2, 3}};
    const uint32_t *corners = windings[lr_transform_determinant(to_world) < 0];
    for (int i = 0; i < 6; i++)
        into->indices.items[into->indices.count++] = (uint32_t)(into->uvs.count / 2) + corners[i];
    for (int i = 0; i < 4; i++) {
        int u = i & 1, v = i >> 1;
        lr_vec3 unit =
            vec3_add(side->corner, vec3_add(vec3_scale(side->u, u), vec3_scale(side->v, v)));
        vec3_to_floats(lr_transform_point(to_world, unit),
                       into->vertices.items + into->vertices.count);
        into->vertices.count += 3;
        into->uvs.items[into->uvs.count++] = (float)u;
        into->uvs.items[into->uvs.count++] = (float)v;
    }
}

static bool merge_faces(lr_builder *self, lr_merged *into, uint32_t item, lr_transform to_world)
{
    bool is_box = lr_builder_item(self, item)->kind == LR_BOX;
    size_t count = is_box ? 6 : 1;
    if (!lr_check_fits(self, &to_world) || !lr_merge_item(self, into, item, 2 * count) ||
        !lr_array_reserve(&into->indices, 6 * count, self->error) ||
        !lr_array_reserve(&into->vertices, 12 * count, self->error) ||
        !lr_array_reserve(&into->uvs, 8 * count, self->error))
        return false;
    for (size_t i = 0; i < count; i++)
        append_face(into, is_box ? &CUBE[i] : SQUARE, &to_world);
    return true;
}

static bool make_unit_faces(lr_builder *self, uint32_t item, uint32_t *geometry)
{
    lr_merged own = {0};
    bool made = merge_faces(self, &own, item, lr_identity()) && lr_add_merged(self, &own, geometry);
    lr_merged_free(&own);
    return made;
}

static bool make_unit_shape(lr_builder *self, uint32_t item, uint32_t *geometry)
{
    static const lr_geometry_kind kinds[] = {
#define X(KIND, name, placement) [LR_##KIND] = LR_GEOMETRY_##KIND,
        LR_UNIT_SHAPES(X)
#undef X
    };
    const lr_item *source = lr_builder_item(self, item);
    lr_geometry unit = {.kind = kinds[source->kind],
                        .count = 1,
                        .bounds = source->unit_shape.bounds,
                        .is_tested_first = source->unit_shape.is_endless};
    memcpy(unit.parameters, source->unit_shape.parameters, sizeof unit.parameters);
    return lr_add_geometry(self, unit, NULL, geometry);
}

static lr_mesh *mesh_of(const lr_builder *self, uint32_t item)
{
    return (lr_mesh *)self->shot->poses[0].bulks.items[lr_builder_item(self, item)->bulk];
}

static bool make_mesh(lr_builder *self, uint32_t item, uint32_t *geometry)
{
    lr_mesh *mesh = mesh_of(self, item);
    lr_geometry triangles = {.kind = LR_GEOMETRY_TRIANGLES,
                             .count = mesh->def.triangle_count,
                             .materials = mesh->def.triangle_materials,
                             .colors = mesh->def.colors,
                             .vertices = mesh->def.vertices,
                             .normals = mesh->shading_normals,
                             .uvs = mesh->def.uvs,
                             .uvs2 = mesh->def.uvs2,
                             .tangents = mesh->def.tangents,
                             .alphas = mesh->def.alphas,
                             .indices = mesh->def.indices,
                             .normal_indices = mesh->shading_normal_indices,
                             .uv_indices = mesh->def.uv_indices};
    return lr_add_geometry(self, triangles, &mesh->bulk, geometry);
}

/* ---- The placements that scene/kinds.h names ---- */

static bool lr_place_nothing(lr_builder *self, uint32_t item, lr_merged *loose)
{
    (void)self, (void)item, (void)loose;
    return true;
}

static bool lr_place_faces(lr_builder *self, uint32_t item, lr_merged *loose)
{
    if (lr_item_motion(self->shot, item).moves)
        return lr_place_shared(self, item, lr_builder_item(self, item)->kind, make_unit_faces);
    return merge_faces(self, loose, item, lr_item_to_world(self->shot, item, 0));
}

static bool lr_place_unit_shape(lr_builder *self, uint32_t item, lr_merged *loose)
{
    (void)loose;
    const lr_item *source = lr_builder_item(self, item);
    lr_key key = {source->kind, 0};
    lr_key_add_value(&key, source->unit_shape.parameters);
    return lr_place_shared(self, item, key.low, make_unit_shape);
}

static bool lr_place_mesh(lr_builder *self, uint32_t item, lr_merged *loose)
{
    (void)loose;
    return !mesh_of(self, item)->def.triangle_count ||
           lr_place_shared(self, item, mesh_of(self, item)->bulk.key.low, make_mesh);
}

static bool place(lr_builder *self, uint32_t item, lr_merged *loose)
{
    static bool (*const placements[])(lr_builder *, uint32_t, lr_merged *) = {
#define X(KIND, name, placement) [LR_##KIND] = lr_place_##placement,
        LR_OBJECT_KINDS(X)
#undef X
    };
    return placements[lr_builder_item(self, item)->kind](self, item, loose);
}

bool lr_place_shapes(lr_builder *self)
{
    lr_merged loose = {0};
    bool placed = true;
    for (uint32_t i = 0; placed && i < self->shot->poses[0].items.count; i++)
        placed = place(self, i, &loose);
    placed = placed && lr_place_merged(self, &loose);
    lr_merged_free(&loose);
    return placed;
}

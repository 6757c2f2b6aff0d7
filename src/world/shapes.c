/* Where each shape but the spheres goes. Quads and boxes become triangles, whose edges are
 * watertight; those that stand still are gathered into one geometry in world space. */
#include "base/transform.h"
#include "world/assembly.h"

/* A face of a unit shape: a corner and two sides, with the front along u x v. */
typedef struct {
    lr_vec3 corner, u, v;
} face;

static const face SQUARE[] = {{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}};
static const face CUBE[] = {{{0, 0, 1}, {1, 0, 0}, {0, 1, 0}},  {{1, 0, 1}, {0, 0, -1}, {0, 1, 0}},
                            {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}}, {{0, 0, 0}, {0, 0, 1}, {0, 1, 0}},
                            {{0, 1, 1}, {1, 0, 0}, {0, 0, -1}}, {{0, 0, 0}, {1, 0, 0}, {0, 0, 1}}};

static void append_face(lr_gathering *into, const face *side, const lr_transform *frame)
{
    static const uint32_t windings[2][6] = {{0, 1, 3, 0, 3, 2}, {0, 3, 1, 0, 2, 3}};
    const uint32_t *corners = windings[lr_transform_determinant(frame) < 0];
    for (int i = 0; i < 6; i++)
        into->indices.items[into->indices.count++] = (uint32_t)(into->uvs.count / 2) + corners[i];
    for (int i = 0; i < 4; i++) {
        int u = i & 1, v = i >> 1;
        lr_vec3 unit =
            vec3_add(side->corner, vec3_add(vec3_scale(side->u, u), vec3_scale(side->v, v)));
        vec3_to_floats(lr_transform_point(frame, unit),
                       into->vertices.items + into->vertices.count);
        into->vertices.count += 3;
        into->uvs.items[into->uvs.count++] = (float)u;
        into->uvs.items[into->uvs.count++] = (float)v;
    }
}

static bool gather_faces(lr_assembly *self, lr_gathering *into, uint32_t item, lr_transform frame)
{
    bool is_box = lr_assembly_item(self, item)->kind == LR_BOX;
    size_t count = is_box ? 6 : 1;
    if (!lr_check_frame(self, &frame) || !lr_gather_item(self, into, item, 2 * count) ||
        !lr_array_reserve(&into->indices, 6 * count, self->error) ||
        !lr_array_reserve(&into->vertices, 12 * count, self->error) ||
        !lr_array_reserve(&into->uvs, 8 * count, self->error))
        return false;
    for (size_t i = 0; i < count; i++)
        append_face(into, is_box ? &CUBE[i] : SQUARE, &frame);
    return true;
}

static bool make_unit_faces(lr_assembly *self, uint32_t item, uint32_t *geometry)
{
    lr_gathering own = {0};
    bool made =
        gather_faces(self, &own, item, lr_identity()) && lr_add_gathering(self, &own, geometry);
    lr_gathering_free(&own);
    return made;
}

static bool make_unit_round(lr_assembly *self, uint32_t item, uint32_t *geometry)
{
    uint32_t kind = lr_assembly_item(self, item)->kind;
    lr_geometry unit = {.kind = LR_GEOMETRY_DISK, .count = 1, .bounds = {{-1, 0, -1}, {1, 0, 1}}};
    if (kind == LR_PLANE)
        unit.kind = LR_GEOMETRY_PLANE;
    if (kind == LR_CYLINDER) {
        unit.kind = LR_GEOMETRY_CYLINDER;
        unit.bounds.max.y = 1;
    }
    return lr_add_geometry(self, unit, NULL, geometry);
}

static lr_mesh *mesh_of(const lr_assembly *self, uint32_t item)
{
    return (lr_mesh *)self->shot->poses[0].bulks.items[lr_assembly_item(self, item)->bulk];
}

static bool make_mesh(lr_assembly *self, uint32_t item, uint32_t *geometry)
{
    lr_mesh *mesh = mesh_of(self, item);
    lr_geometry triangles = {.kind = LR_GEOMETRY_TRIANGLES,
                             .count = mesh->def.triangle_count,
                             .materials = mesh->def.triangle_materials,
                             .colors = mesh->def.colors,
                             .vertices = mesh->def.vertices,
                             .normals = mesh->shading_normals,
                             .uvs = mesh->def.uvs,
                             .indices = mesh->def.indices,
                             .normal_indices = mesh->shading_normal_indices,
                             .uv_indices = mesh->def.uv_indices};
    return lr_add_geometry(self, triangles, &mesh->bulk, geometry);
}

static bool place(lr_assembly *self, uint32_t item, lr_gathering *loose)
{
    uint32_t kind = lr_assembly_item(self, item)->kind;
    switch (kind) {
    case LR_QUAD:
    case LR_BOX:
        if (lr_item_motion(self->shot, item).moves)
            return lr_place_shared(self, item, kind, make_unit_faces);
        return gather_faces(self, loose, item, lr_item_frame(self->shot, item, 0));
    case LR_PLANE:
    case LR_DISK:
    case LR_CYLINDER:
        return lr_place_shared(self, item, kind, make_unit_round);
    case LR_MESH:
        return !mesh_of(self, item)->def.triangle_count ||
               lr_place_shared(self, item, mesh_of(self, item)->bulk.key.low, make_mesh);
    default:
        return true;
    }
}

bool lr_place_shapes(lr_assembly *self)
{
    lr_gathering loose = {0};
    bool placed = true;
    for (uint32_t i = 0; placed && i < self->shot->poses[0].items.count; i++)
        placed = place(self, i, &loose);
    placed = placed && lr_place_gathering(self, &loose);
    lr_gathering_free(&loose);
    return placed;
}

#include "world/pane.h"
#include "base/transform.h"
#include "scene/bulk.h"
#include "scene/material.h"

/* Thickness over width. Ignoring the sideways shift in such a pane moves a shadow by less. */
static const double MAX_THICKNESS = 0.06;
/* The rest of a pane's area is its edges. */
static const double MIN_FACE_SHARE = 0.88;
enum { MAX_TRIANGLES = 256 };

typedef struct {
    lr_vec3 center, normal;
    double area;
} facet;

static bool is_glass(const lr_material *material)
{
    if (!material || lr_material_kind_of(material) != LR_PBR)
        return material && lr_material_kind_of(material) == LR_DIELECTRIC;
    return lr_material_definition(material).transmission.value.x > 0;
}

static bool is_thin_box(const lr_object_def *def)
{
    lr_vec3 size = vec3_sub(def->box.max, def->box.min);
    double sides[3] = {size.x, size.y, size.z};
    for (int i = 0; def->transform && i < 3; i++)
        sides[i] *= vec3_length(lr_transform_column(def->transform, i));
    for (int i = 0; i < 3; i++)
        if (sides[i] <= MAX_THICKNESS * fmin(sides[(i + 1) % 3], sides[(i + 2) % 3]))
            return true;
    return false;
}

/* Has no area if the triangle's shading normals bend it into a lens. */
static facet facet_of(const lr_mesh *mesh, size_t triangle, double *area)
{
    lr_vec3 a = lr_mesh_corner(&mesh->def, 3 * triangle),
            b = lr_mesh_corner(&mesh->def, 3 * triangle + 1),
            c = lr_mesh_corner(&mesh->def, 3 * triangle + 2);
    lr_vec3 across = vec3_cross(vec3_sub(b, a), vec3_sub(c, a));
    facet made = {vec3_scale(vec3_add(a, vec3_add(b, c)), 1.0 / 3), vec3_normalize(across),
                  vec3_length(across) / 2};
    *area += made.area;
    const uint32_t *indices =
        mesh->shading_normal_indices ? mesh->shading_normal_indices : mesh->def.indices;
    for (size_t i = 3 * triangle; mesh->shading_normals && i < 3 * triangle + 3; i++) {
        if (indices[i] == LR_NO_INDEX)
            continue;
        lr_vec3 normal = vec3_from_floats(mesh->shading_normals + 3 * (size_t)indices[i]);
        if (fabs(vec3_dot(normal, made.normal)) < 0.9999 * vec3_length(normal))
            made.area = 0;
    }
    return made;
}

static bool has_face_behind(const facet *front, const facet *all, size_t count)
{
    for (const facet *back = all; back < all + count; back++) {
        double thickness = vec3_dot(vec3_sub(front->center, back->center), front->normal);
        if (back->area > 0 && vec3_dot(front->normal, back->normal) < -0.99999 && thickness > 0 &&
            thickness <= MAX_THICKNESS * sqrt(2 * front->area))
            return true;
    }
    return false;
}

static bool is_thin_mesh(const lr_mesh *mesh, bool own_materials)
{
    const lr_mesh_def *def = &mesh->def;
    facet facets[MAX_TRIANGLES];
    size_t count = 0;
    double area = 0, paired = 0;
    const lr_material *last = NULL;
    bool counts = !own_materials;
    for (size_t i = 0; i < def->triangle_count; i++) {
        const lr_material *material =
            own_materials ? def->materials[def->triangle_materials ? def->triangle_materials[i] : 0]
                          : NULL;
        if (material != last)
            counts = is_glass(last = material);
        if (counts && count == MAX_TRIANGLES)
            return false;
        if (counts)
            facets[count++] = facet_of(mesh, i, &area);
    }
    for (size_t i = 0; i < count; i++)
        paired += has_face_behind(&facets[i], facets, count) ? facets[i].area : 0;
    return paired > MIN_FACE_SHARE * area;
}

bool lr_is_pane(const lr_object_def *def, const lr_material *material)
{
    if (def->kind == LR_BOX)
        return is_thin_box(def) && is_glass(material);
    if (def->kind != LR_MESH)
        return false;
    if (material)
        return is_glass(material) && is_thin_mesh(def->mesh, false);
    for (size_t i = 0; i < def->mesh->def.material_count; i++)
        if (is_glass(def->mesh->def.materials[i]))
            return is_thin_mesh(def->mesh, true);
    return false;
}

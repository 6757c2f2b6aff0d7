/* Vertex normals for the corners of a mesh that lack one. */
#include "base/interrupt.h"
#include "scene/bulk.h"

#include <string.h>

/* Weights each face by its angle at the vertex (Thürmer and Wüthrich, 1998), so that the result
 * does not depend on how polygons were split. */
static bool compute_normals(const lr_mesh_def *def, float *normals, lr_error *error)
{
    memset(normals, 0, 3 * def->vertex_count * sizeof *normals);
    for (size_t first = 0; first < 3 * def->triangle_count; first += 3) {
        if (first % 65536 == 0 && !lr_keep_going(error))
            return false;
        lr_vec3 edges[3];
        for (size_t i = 0; i < 3; i++)
            edges[i] =
                vec3_sub(lr_mesh_corner(def, first + (i + 1) % 3), lr_mesh_corner(def, first + i));
        lr_vec3 across = vec3_cross(edges[0], edges[1]);
        double length = vec3_length(across);
        for (size_t i = 0; length > 0 && i < 3; i++) {
            double angle = atan2(length, -vec3_dot(edges[i], edges[(i + 2) % 3]));
            float *sum = normals + 3 * (size_t)def->indices[first + i];
            vec3_to_floats(vec3_add(vec3_from_floats(sum), vec3_scale(across, angle / length)),
                           sum);
        }
    }
    return true;
}

/* The index of the normal given for a corner; LR_NO_INDEX if there is none, or it is zero. */
static uint32_t given_normal(const lr_mesh_def *def, size_t corner)
{
    uint32_t index = def->normal_indices ? def->normal_indices[corner] : def->indices[corner];
    if (index == LR_NO_INDEX ||
        vec3_equal(vec3_from_floats(def->normals + 3 * (size_t)index), vec3_splat(0)))
        return LR_NO_INDEX;
    return index;
}

static bool lacks_normals(const lr_mesh_def *def)
{
    for (size_t corner = 0; corner < 3 * def->triangle_count; corner++)
        if (!def->normals || given_normal(def, corner) == LR_NO_INDEX)
            return true;
    return false;
}

bool lr_mesh_smooth(lr_mesh *mesh, lr_error *error)
{
    const lr_mesh_def *def = &mesh->def;
    if (!lacks_normals(def))
        return true;
    /* The computed normals come first, and any given ones after them. */
    float *normals = lr_bulk_array(3 * (def->vertex_count + def->normal_count), error);
    if (!normals)
        return false;
    mesh->shading_normals = normals;
    if (!compute_normals(def, normals, error))
        return false;
    if (!def->normals)
        return true;
    memcpy(normals + 3 * def->vertex_count, def->normals, 3 * def->normal_count * sizeof *normals);
    uint32_t *indices = lr_bulk_array(3 * def->triangle_count, error);
    if (!indices)
        return false;
    mesh->shading_normal_indices = indices;
    for (size_t corner = 0; corner < 3 * def->triangle_count; corner++) {
        uint32_t given = given_normal(def, corner);
        indices[corner] =
            given == LR_NO_INDEX ? def->indices[corner] : (uint32_t)def->vertex_count + given;
    }
    return true;
}

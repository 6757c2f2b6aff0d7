#include "base/transform.h"
#include "scene/bulk.h"
#include "scene/check.h"

lr_mesh_def lr_mesh_defaults(void)
{
    return (lr_mesh_def){.smooth = LR_AUTO};
}

/* `width` indices a triangle, each below `count` or, if `optional`, LR_NO_INDEX. */
static bool check_indices(const lr_mesh_def *def, const uint32_t *indices, size_t width,
                          const char *noun, size_t count, bool optional, lr_error *error)
{
    for (size_t i = 0; indices && i < width * def->triangle_count; i++)
        if (indices[i] >= count && !(optional && indices[i] == LR_NO_INDEX))
            return lr_refuse(error, "triangle %zu uses %s %llu, but there are only %zu",
                             i / width + 1, noun, indices[i] + 1ULL, count);
    return true;
}

static bool check_attribute(const lr_mesh_def *def, const char *name, const float *values,
                            size_t count, size_t width, const uint32_t *indices, lr_error *error)
{
    if (!values)
        return !indices || lr_refuse(error, "%s are missing, though they have indices", name);
    if (!indices && count != def->vertex_count)
        return lr_refuse(error, "%s must have one entry for each of the %zu vertices, got %zu",
                         name, def->vertex_count, count);
    return lr_check_count(name, values, count, error) &&
           lr_check_floats(name, values, count, width, width, -INFINITY, error);
}

static bool check_mesh(const lr_mesh_def *def, lr_error *error)
{
    size_t vertices = def->vertex_count;
    return lr_check_count("vertices", def->vertices, vertices, error) &&
           lr_check_count("faces", def->indices, def->triangle_count, error) &&
           lr_check_choice("smooth", (int)def->smooth, LR_ON, error) &&
           lr_check_floats("vertices", def->vertices, vertices, 3, 3, -INFINITY, error) &&
           (!def->colors || lr_check_floats("colors", def->colors, vertices, 3, 3, 0, error)) &&
           check_attribute(def, "normals", def->normals, def->normal_count, 3, def->normal_indices,
                           error) &&
           check_attribute(def, "uvs", def->uvs, def->uv_count, 2, def->uv_indices, error) &&
           (!def->material_count ||
            lr_check_count("materials", def->materials, def->material_count, error)) &&
           check_indices(def, def->indices, 3, "vertex", vertices, false, error) &&
           check_indices(def, def->normal_indices, 3, "normal", def->normal_count, true, error) &&
           check_indices(def, def->uv_indices, 3, "uv", def->uv_count, true, error) &&
           check_indices(def, def->triangle_materials, 1, "material", def->material_count, false,
                         error);
}

void lr_mesh_def_free(const lr_mesh_def *def)
{
    for (size_t i = 0; def->materials && i < def->material_count; i++)
        lr_release(def->materials[i]);
    const void *arrays[] = {def->vertices,   def->indices,   def->normals,
                            def->uvs,        def->colors,    def->normal_indices,
                            def->uv_indices, def->materials, def->triangle_materials};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        free((void *)arrays[i]);
}

static void clear_mesh(void *self)
{
    lr_mesh *mesh = self;
    lr_bulk_release_trees(&mesh->bulk);
    if (mesh->shading_normals != mesh->def.normals)
        free((void *)mesh->shading_normals);
    if (mesh->shading_normal_indices != mesh->def.normal_indices)
        free((void *)mesh->shading_normal_indices);
    lr_mesh_def_free(&mesh->def);
}

lr_bounds lr_mesh_def_bounds(const lr_mesh_def *def, const lr_transform *transform)
{
    lr_bounds bounds = bounds_empty();
    for (size_t i = 0; i < 3 * def->triangle_count; i++) {
        lr_vec3 point = lr_mesh_corner(def, i);
        bounds =
            bounds_with_point(bounds, transform ? lr_transform_point(transform, point) : point);
    }
    return bounds;
}

static void make_key(lr_mesh *mesh)
{
    const lr_mesh_def *def = &mesh->def;
    size_t corners = 3 * def->triangle_count;
    uint32_t smooth = def->smooth;
    lr_bulk_add_key(&mesh->bulk, &smooth, 1);
    lr_bulk_add_key(&mesh->bulk, def->vertices, 3 * def->vertex_count);
    lr_bulk_add_key(&mesh->bulk, def->indices, corners);
    lr_bulk_add_key(&mesh->bulk, def->normals, 3 * def->normal_count);
    lr_bulk_add_key(&mesh->bulk, def->normal_indices, corners);
    lr_bulk_add_key(&mesh->bulk, def->uvs, 2 * def->uv_count);
    lr_bulk_add_key(&mesh->bulk, def->uv_indices, corners);
    lr_bulk_add_key(&mesh->bulk, def->colors, 3 * def->vertex_count);
    lr_bulk_add_key(&mesh->bulk, def->triangle_materials, def->triangle_count);
}

/* Takes over a definition that has been checked. */
static lr_mesh *finish_mesh(const lr_mesh_def *def, lr_error *error)
{
    lr_mesh *mesh = lr_handle_create(sizeof *mesh, clear_mesh, error);
    if (!mesh) {
        lr_mesh_def_free(def);
        return NULL;
    }
    mesh->def = *def;
    mesh->def.normal_count = def->normals ? def->normal_count : 0;
    mesh->def.uv_count = def->uvs ? def->uv_count : 0;
    if (def->smooth != LR_OFF) {
        mesh->shading_normals = def->normals;
        mesh->shading_normal_indices = def->normal_indices;
    }
    if (def->smooth == LR_ON && !lr_mesh_smooth(mesh, error)) {
        lr_release(mesh);
        return NULL;
    }
    mesh->bulk.bounds = lr_mesh_def_bounds(def, NULL);
    make_key(mesh);
    return mesh;
}

lr_mesh *lr_mesh_adopt(const lr_mesh_def *def, lr_error *error)
{
    if (check_mesh(def, error))
        return finish_mesh(def, error);
    lr_mesh_def_free(def);
    return NULL;
}

lr_mesh *lr_mesh_create(const lr_mesh_def *def, lr_error *error)
{
    if (!check_mesh(def, error))
        return NULL;
    lr_mesh_def copy = *def;
    size_t corners = 3 * def->triangle_count;
    bool ok = true;
    copy.materials = NULL;
    if (def->material_count) {
        copy.materials =
            lr_duplicate(def->materials, def->material_count, sizeof(lr_material *), error);
        if (!copy.materials)
            return NULL;
    }
    for (size_t i = 0; i < def->material_count; i++)
        lr_retain(def->materials[i]);
    copy.vertices = lr_bulk_copy(def->vertices, 3 * def->vertex_count, &ok, error);
    copy.indices = lr_bulk_copy(def->indices, corners, &ok, error);
    copy.normals = lr_bulk_copy(def->normals, 3 * def->normal_count, &ok, error);
    copy.uvs = lr_bulk_copy(def->uvs, 2 * def->uv_count, &ok, error);
    copy.colors = lr_bulk_copy(def->colors, 3 * def->vertex_count, &ok, error);
    copy.normal_indices = lr_bulk_copy(def->normal_indices, corners, &ok, error);
    copy.uv_indices = lr_bulk_copy(def->uv_indices, corners, &ok, error);
    copy.triangle_materials =
        lr_bulk_copy(def->triangle_materials, def->triangle_count, &ok, error);
    if (ok)
        return finish_mesh(&copy, error);
    lr_mesh_def_free(&copy);
    return NULL;
}

const lr_mesh_def *lr_mesh_definition(const lr_mesh *mesh)
{
    return &mesh->def;
}

double lr_mesh_area(const lr_mesh *mesh, const lr_transform *transform)
{
    const lr_mesh_def *def = &mesh->def;
    double doubled = 0;
    for (size_t i = 0; i < 3 * def->triangle_count; i += 3) {
        lr_vec3 a = lr_mesh_corner(def, i);
        lr_vec3 u = vec3_sub(lr_mesh_corner(def, i + 1), a);
        lr_vec3 v = vec3_sub(lr_mesh_corner(def, i + 2), a);
        if (transform) {
            u = lr_transform_vector(transform, u);
            v = lr_transform_vector(transform, v);
        }
        doubled += vec3_length(vec3_cross(u, v));
    }
    return doubled / 2;
}

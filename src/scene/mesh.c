#include "base/transform.h"
#include "scene/bulk.h"
#include "scene/check.h"

#include <string.h>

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

/* An optional array with an entry for each vertex. */
static bool check_values(const lr_mesh_def *def, const char *name, const float *values,
                         size_t width, double low, lr_error *error)
{
    return !values || lr_check_floats(name, values, def->vertex_count, width, width, low, error);
}

/* What lr_mesh_deform replaces. */
static bool check_shape(const lr_mesh_def *def, lr_error *error)
{
    return lr_check_count("vertices", def->vertices, def->vertex_count, error) &&
           check_values(def, "vertices", def->vertices, 3, -INFINITY, error) &&
           check_values(def, "tangents", def->tangents, 4, -INFINITY, error) &&
           check_attribute(def, "normals", def->normals, def->normal_count, 3, def->normal_indices,
                           error);
}

static bool check_mesh(const lr_mesh_def *def, lr_error *error)
{
    return check_shape(def, error) &&
           lr_check_count("faces", def->indices, def->triangle_count, error) &&
           lr_check_choice("smooth", (int)def->smooth, LR_ON, error) &&
           lr_check_point("origin", def->origin, error) &&
           check_values(def, "colors", def->colors, 3, 0, error) &&
           check_values(def, "alphas", def->alphas, 1, 0, error) &&
           check_values(def, "uvs2", def->uvs2, 2, -INFINITY, error) &&
           check_attribute(def, "uvs", def->uvs, def->uv_count, 2, def->uv_indices, error) &&
           (!def->material_count ||
            lr_check_count("materials", def->materials, def->material_count, error)) &&
           check_indices(def, def->indices, 3, "vertex", def->vertex_count, false, error) &&
           check_indices(def, def->normal_indices, 3, "normal", def->normal_count, true, error) &&
           check_indices(def, def->uv_indices, 3, "uv", def->uv_count, true, error) &&
           check_indices(def, def->triangle_materials, 1, "material", def->material_count, false,
                         error);
}

/* ---- The arrays of 4-byte values ---- */

typedef struct {
    size_t items, count; /* offsets in lr_mesh_def */
    size_t width;
} array_layout;

#define ARRAY(items, count, width)                                                                 \
    {                                                                                              \
        offsetof(lr_mesh_def, items), offsetof(lr_mesh_def, count), width                          \
    }

/* Stored checkpoints have keys of the first KEYED_ALWAYS, in this order. */
static const array_layout arrays[] = {
    ARRAY(vertices, vertex_count, 3), ARRAY(indices, triangle_count, 3),
    ARRAY(normals, normal_count, 3),  ARRAY(normal_indices, triangle_count, 3),
    ARRAY(uvs, uv_count, 2),          ARRAY(uv_indices, triangle_count, 3),
    ARRAY(colors, vertex_count, 3),   ARRAY(triangle_materials, triangle_count, 1),
    ARRAY(uvs2, vertex_count, 2),     ARRAY(tangents, vertex_count, 4),
    ARRAY(alphas, vertex_count, 1),
};

enum { ARRAY_COUNT = sizeof arrays / sizeof *arrays, KEYED_ALWAYS = 8 };

static void *items_of(const lr_mesh_def *def, size_t array)
{
    void *items;
    memcpy(&items, (const char *)def + arrays[array].items, sizeof items);
    return items;
}

static size_t length_of(const lr_mesh_def *def, size_t array)
{
    size_t count;
    memcpy(&count, (const char *)def + arrays[array].count, sizeof count);
    return count * arrays[array].width;
}

static bool is_shared(const lr_mesh_def *def, const lr_mesh *base, size_t array)
{
    return base && items_of(def, array) == items_of(&base->def, array);
}

static void free_unshared(const lr_mesh_def *def, const lr_mesh *base)
{
    for (size_t i = 0; def->materials && i < def->material_count; i++)
        lr_release(def->materials[i]);
    free((void *)def->materials);
    for (size_t i = 0; i < ARRAY_COUNT; i++)
        if (!is_shared(def, base, i))
            free(items_of(def, i));
}

void lr_mesh_def_free(const lr_mesh_def *def)
{
    free_unshared(def, NULL);
}

static void make_key(lr_mesh *mesh)
{
    const lr_mesh_def *def = &mesh->def;
    uint32_t smooth = def->smooth;
    lr_bulk_add_key(&mesh->bulk, &smooth, 1);
    for (uint32_t i = 0; i < ARRAY_COUNT; i++) {
        if (i >= KEYED_ALWAYS && !items_of(def, i))
            continue;
        if (i >= KEYED_ALWAYS)
            lr_bulk_add_key(&mesh->bulk, &i, 1);
        lr_bulk_add_key(&mesh->bulk, items_of(def, i), length_of(def, i));
    }
    if (vec3_max_abs(def->origin) > 0)
        lr_bulk_add_key(&mesh->bulk, &def->origin, sizeof def->origin / sizeof(float));
}

/* ---- Making meshes ---- */

static void clear_mesh(void *self)
{
    lr_mesh *mesh = self;
    lr_bulk_release_trees(&mesh->bulk);
    if (mesh->shading_normals != mesh->def.normals)
        free((void *)mesh->shading_normals);
    if (mesh->shading_normal_indices != mesh->def.normal_indices)
        free((void *)mesh->shading_normal_indices);
    free_unshared(&mesh->def, mesh->base);
    lr_release(mesh->base);
}

lr_bounds lr_mesh_def_bounds(const lr_mesh_def *def, const lr_transform *transform)
{
    lr_transform placed = lr_translate(def->origin);
    if (transform)
        placed = lr_compose(transform, &placed);
    lr_bounds bounds = bounds_empty();
    for (size_t i = 0; i < 3 * def->triangle_count; i++)
        bounds = bounds_with_point(bounds, lr_transform_point(&placed, lr_mesh_corner(def, i)));
    return bounds;
}

/* Without the origin. It reads rows of four, into the slack, so that the compiler uses vectors. */
static lr_bounds local_bounds(const lr_mesh_def *def)
{
    float low[4] = {INFINITY, INFINITY, INFINITY}, high[4] = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < 3 * def->triangle_count; i++) {
        const float *row = def->vertices + 3 * (size_t)def->indices[i];
        for (int axis = 0; axis < 4; axis++) {
            low[axis] = low[axis] < row[axis] ? low[axis] : row[axis];
            high[axis] = high[axis] > row[axis] ? high[axis] : row[axis];
        }
    }
    return (lr_bounds){vec3_from_floats(low), vec3_from_floats(high)};
}

/* Takes over a definition that has been checked. `base` may be NULL. */
static lr_mesh *finish_mesh(const lr_mesh_def *def, const lr_mesh *base, lr_error *error)
{
    lr_mesh *mesh = lr_handle_create(sizeof *mesh, clear_mesh, error);
    if (!mesh) {
        free_unshared(def, base);
        return NULL;
    }
    mesh->base = lr_retain((void *)base);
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
    mesh->bulk.bounds = local_bounds(def);
    make_key(mesh);
    return mesh;
}

lr_mesh *lr_mesh_adopt(const lr_mesh_def *def, lr_error *error)
{
    if (check_mesh(def, error))
        return finish_mesh(def, NULL, error);
    lr_mesh_def_free(def);
    return NULL;
}

/* Copies whatever a checked definition does not share with `base`, which may be NULL. */
static lr_mesh *copy_mesh(const lr_mesh_def *def, const lr_mesh *base, lr_error *error)
{
    lr_mesh_def copy = *def;
    copy.materials = NULL;
    if (def->material_count) {
        copy.materials =
            lr_duplicate(def->materials, def->material_count, sizeof(lr_material *), error);
        if (!copy.materials)
            return NULL;
    }
    for (size_t i = 0; i < def->material_count; i++)
        lr_retain(def->materials[i]);
    bool ok = true;
    for (size_t i = 0; i < ARRAY_COUNT; i++) {
        if (is_shared(def, base, i))
            continue;
        void *items = lr_bulk_copy(items_of(def, i), length_of(def, i), &ok, error);
        memcpy((char *)&copy + arrays[i].items, &items, sizeof items);
    }
    if (ok)
        return finish_mesh(&copy, base, error);
    free_unshared(&copy, base);
    return NULL;
}

lr_mesh *lr_mesh_create(const lr_mesh_def *def, lr_error *error)
{
    return check_mesh(def, error) ? copy_mesh(def, NULL, error) : NULL;
}

static const lr_mesh *base_of(const lr_mesh *mesh)
{
    return mesh->base ? mesh->base : mesh;
}

lr_mesh *lr_mesh_deform(const lr_mesh *mesh, const float *vertices, const float *normals,
                        const float *tangents, lr_error *error)
{
    lr_mesh_def def = mesh->def;
    if ((normals && !def.normals) || (tangents && !def.tangents)) {
        lr_refuse(error, "the mesh has no %s to replace",
                  normals && !def.normals ? "normals" : "tangents");
        return NULL;
    }
    def.vertices = vertices;
    def.normals = normals ? normals : def.normals;
    def.tangents = tangents ? tangents : def.tangents;
    return check_shape(&def, error) ? copy_mesh(&def, base_of(mesh), error) : NULL;
}

lr_mesh *lr_mesh_with_materials(const lr_mesh *mesh, lr_material *const *materials, lr_error *error)
{
    lr_mesh_def def = mesh->def;
    def.materials = materials;
    if (def.material_count && !lr_check_count("materials", materials, def.material_count, error))
        return NULL;
    return copy_mesh(&def, base_of(mesh), error);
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

/* A mesh over a rectangle, raised by a formula or a texture. */
#include "base/interrupt.h"
#include "formula/program.h"
#include "luaray/implicit.h"
#include "scene/bulk.h"
#include "scene/check.h"

lr_heightfield_def lr_heightfield_defaults(void)
{
    return (lr_heightfield_def){.min = {-1, 0, -1}, .max = {1, 1, 1}, .resolution = 256};
}

static bool check_definition(const lr_heightfield_def *def, lr_error *error)
{
    if (!def->formula == !def->texture)
        return lr_refuse(error, "height must be either a formula or a texture");
    if (def->formula &&
        (def->formula->output_count != 1 || def->formula->inputs & ~LR_USES_VECTOR(LR_INPUT_POINT)))
        return lr_refuse(error, "height must give one number, from the point alone");
    if (!lr_check_point("min", def->min, error) || !lr_check_point("max", def->max, error) ||
        !lr_check_range("resolution", def->resolution, 1, LR_MAX_HEIGHTFIELD_RESOLUTION, error))
        return false;
    return (def->min.x < def->max.x && def->min.z < def->max.z && def->min.y <= def->max.y) ||
           lr_refuse(error, "min must be below max, got {%g, %g, %g} and {%g, %g, %g}", def->min.x,
                     def->min.y, def->min.z, def->max.x, def->max.y, def->max.z);
}

/* A new reference. An image that covers the field once must not wrap round at its rim. */
static lr_texture *without_wrapping(lr_texture *texture, lr_error *error)
{
    lr_texture_def def = *lr_texture_definition(texture);
    if (def.kind != LR_TEXTURE_IMAGE || def.image.scale[0] != 1 || def.image.scale[1] != 1 ||
        def.image.offset[0] != 0 || def.image.offset[1] != 0 || def.image.rotation != 0)
        return lr_retain(texture);
    def.image.wrap = LR_WRAP_CLAMP;
    def.image.has_wrap_v = false;
    return lr_texture_create(&def, error);
}

static lr_formula *formula_of_texture(const lr_heightfield_def *def, lr_error *error)
{
    lr_texture *texture = without_wrapping(def->texture, error);
    lr_recorder *r = texture ? lr_recorder_create(error) : NULL;
    lr_formula *formula = NULL;
    if (r) {
        lr_term inputs[LR_INPUT_COUNT] = {[LR_INPUT_NORMAL + 1] = lr_constant(1),
                                          [LR_INPUT_VIEW + 1] = lr_constant(1)};
        for (int axis = 0; axis < 3; axis++)
            inputs[LR_INPUT_POINT + axis] = inputs[LR_INPUT_WORLD + axis] =
                lr_term_input(r, LR_INPUT_POINT + axis);
        inputs[LR_INPUT_U] = lr_term_input(r, LR_INPUT_U);
        inputs[LR_INPUT_V] = lr_term_input(r, LR_INPUT_V);
        lr_term height = lr_term3_mean(r, lr_term3_texture(r, texture, inputs, false));
        height = lr_term_mul(r, height,
                             lr_constant(def->max.y > def->min.y ? def->max.y - def->min.y : 1));
        height = lr_term_add(r, height, lr_constant(def->min.y));
        formula = lr_formula_create(r, &height, 1, error);
    }
    lr_release(r);
    lr_release(texture);
    return formula;
}

static bool fill_vertices(const lr_heightfield_def *def, const lr_formula *formula, float *vertices,
                          float *uvs, lr_error *error)
{
    enum { RUN = 256 };
    size_t side = (size_t)def->resolution + 1;
    float x[RUN], y[RUN] = {0}, z[RUN], u[RUN], v[RUN], heights[RUN];
    const float *inputs[LR_INPUT_COUNT] = {x, y, z, [LR_INPUT_U] = u, v};
    for (size_t first = 0; first < side * side; first += RUN) {
        if (!lr_keep_going(error))
            return false;
        size_t count = side * side - first < RUN ? side * side - first : RUN;
        for (size_t i = 0; i < count; i++) {
            size_t column = (first + i) % side, row = (first + i) / side;
            double across = (double)column / def->resolution, down = (double)row / def->resolution;
            x[i] = (float)(def->min.x + across * (def->max.x - def->min.x));
            z[i] = (float)(def->min.z + down * (def->max.z - def->min.z));
            *uvs++ = u[i] = (float)across;
            *uvs++ = v[i] = (float)(1 - down);
        }
        lr_formula_evaluate(formula, inputs, (float *[]){heights}, count);
        for (size_t i = 0; i < count; i++) {
            if (fabsf(heights[i]) > LR_MAX_MAGNITUDE)
                return lr_refuse(error, "height must be within %g, got %g at x = %g, z = %g",
                                 LR_MAX_MAGNITUDE, heights[i], x[i], z[i]);
            *vertices++ = x[i];
            *vertices++ = isnan(heights[i]) ? 0 : heights[i];
            *vertices++ = z[i];
        }
    }
    return true;
}

static lr_vec3 difference(const float *vertices, size_t to, size_t from)
{
    return vec3_sub(vec3_from_floats(vertices + 3 * to), vec3_from_floats(vertices + 3 * from));
}

/* From the neighbouring vertices, not the formula: detail finer than the mesh would only be noise.
 */
static bool fill_faces(size_t cells, const float *vertices, float *normals, uint32_t *indices,
                       lr_error *error)
{
    size_t side = cells + 1;
    for (size_t row = 0; row < side; row++) {
        if (!lr_keep_going(error))
            return false;
        for (size_t column = 0, at = row * side; column < side; column++, at++) {
            lr_vec3 across = difference(vertices, at + (column < cells), at - (column > 0));
            lr_vec3 down = difference(vertices, at + side * (row < cells), at - side * (row > 0));
            lr_vec3 normal = vec3_cross(down, across);
            vec3_to_floats(normal.y > 0 ? vec3_normalize(normal) : vec3_splat(0), normals + 3 * at);
            const size_t corners[6] = {at, at + side, at + 1, at + 1, at + side, at + side + 1};
            for (int i = 0; row < cells && column < cells && i < 6; i++)
                *indices++ = (uint32_t)corners[i];
        }
    }
    return true;
}

lr_mesh *lr_heightfield_create(const lr_heightfield_def *def, lr_error *error)
{
    if (!check_definition(def, error))
        return NULL;
    lr_formula *formula = def->formula ? lr_retain(def->formula) : formula_of_texture(def, error);
    size_t cells = (size_t)def->resolution;
    lr_mesh_def mesh = lr_mesh_defaults();
    mesh.vertex_count = mesh.normal_count = mesh.uv_count = (cells + 1) * (cells + 1);
    mesh.triangle_count = 2 * cells * cells;
    bool ok =
        formula && (mesh.vertices = lr_bulk_array(3 * mesh.vertex_count, error)) &&
        (mesh.normals = lr_bulk_array(3 * mesh.vertex_count, error)) &&
        (mesh.uvs = lr_bulk_array(2 * mesh.vertex_count, error)) &&
        (mesh.indices = lr_bulk_array(3 * mesh.triangle_count, error)) &&
        fill_vertices(def, formula, (float *)mesh.vertices, (float *)mesh.uvs, error) &&
        fill_faces(cells, mesh.vertices, (float *)mesh.normals, (uint32_t *)mesh.indices, error);
    lr_release(formula);
    if (ok)
        return lr_mesh_adopt(&mesh, error);
    lr_mesh_def_free(&mesh);
    return NULL;
}

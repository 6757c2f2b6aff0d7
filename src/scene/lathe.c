/* A mesh made by turning a profile about y. */
#include "base/interrupt.h"
#include "scene/bulk.h"
#include "scene/check.h"

/* A sharper bend in the profile is an edge, and a gentler one is shaded smooth. */
static const double CREASE_DEGREES = 40;

/* A circle of vertices. Its normal is given in the profile's plane, where x is the radius. */
typedef struct {
    lr_vec3 point, normal;
    double along;     /* the profile's length up to here */
    bool starts_band; /* faces join it to the next ring */
} ring;

lr_lathe_def lr_lathe_defaults(void)
{
    return (lr_lathe_def){.segments = 64};
}

/* A radius that is 0 but for rounding, such as sin(pi), is put on the axis. */
static lr_vec3 point_of(const lr_lathe_def *def, size_t i)
{
    double radius = def->profile[2 * i], neighbour = def->profile[2 * (i ? i - 1 : 1)];
    return (lr_vec3){fabs(radius) < 1e-6 * neighbour ? 0 : radius, def->profile[2 * i + 1], 0};
}

static bool check_definition(const lr_lathe_def *def, lr_error *error)
{
    if (def->count < 2 || !def->profile)
        return lr_refuse(error, "profile must have at least 2 points, got %zu", def->count);
    if (!lr_check_range("segments", def->segments, 3, LR_MAX_LATHE_SEGMENTS, error))
        return false;
    if (2.0 * (double)def->count * (def->segments + 1) > LR_MAX_PRIMITIVES)
        return lr_fail(error, LR_ERROR_LIMIT,
                       "%zu points and %d segments make more than the limit of %d triangles",
                       def->count, def->segments, LR_MAX_PRIMITIVES);
    for (size_t i = 0; i < def->count; i++)
        if (point_of(def, i).x < 0)
            return lr_refuse(error, "profile[%zu] must have a radius of at least 0, got %g", i + 1,
                             point_of(def, i).x);
    return lr_check_floats("profile", def->profile, def->count, 2, 2, -INFINITY, error);
}

/* Whether the profile runs downward round what it encloses, so that its faces must be turned. */
static bool is_reversed(const lr_lathe_def *def)
{
    double volume = 0;
    for (size_t i = 0; i + 1 < def->count; i++) {
        lr_vec3 a = point_of(def, i), b = point_of(def, i + 1);
        volume += (a.x * a.x + a.x * b.x + b.x * b.x) * (b.y - a.y);
    }
    return volume < 0;
}

static bool is_gentle(const ring *a, const ring *b)
{
    return vec3_equal(a->point, b->point) &&
           vec3_dot(a->normal, b->normal) > cos(lr_radians(CREASE_DEGREES));
}

static void join_normals(ring *a, ring *b)
{
    a->normal = b->normal = vec3_normalize(vec3_add(a->normal, b->normal));
}

/* Fills in at most two rings for each piece of the profile, and gives their count. */
static size_t list_rings(const lr_lathe_def *def, double side, ring *rings)
{
    size_t count = 0;
    double along = 0;
    bool may_join = false;
    for (size_t i = 0; i + 1 < def->count; i++) {
        lr_vec3 from = point_of(def, i), to = point_of(def, i + 1), step = vec3_sub(to, from);
        double length = vec3_length(step);
        if (length == 0 || (from.x == 0 && to.x == 0)) {
            may_join = false;
            continue;
        }
        ring start = {from, vec3_scale((lr_vec3){step.y, -step.x, 0}, side / length), along, true};
        along += length;
        ring end = {to, start.normal, along, false};
        if (may_join && is_gentle(&rings[count - 1], &start))
            join_normals(&rings[--count], &start);
        rings[count++] = start;
        rings[count++] = end;
        may_join = true;
    }
    if (count && is_gentle(&rings[count - 1], rings))
        join_normals(&rings[count - 1], rings);
    /* Where it meets the axis gently, it is a dome and not a tip. */
    for (ring *at = rings; at < rings + count; at++)
        if (at->point.x == 0 && fabs(at->normal.y) > cos(lr_radians(CREASE_DEGREES / 2)))
            at->normal = (lr_vec3){0, copysign(1, at->normal.y), 0};
    return count;
}

/* u runs as on a sphere. The last column lies exactly on the first, so the seam cannot leak. */
static void fill_ring(const ring *at, size_t first, size_t segments, double length,
                      lr_mesh_def *mesh)
{
    for (size_t i = 0, vertex = first; i <= segments; i++, vertex++) {
        double angle = 2 * LR_PI * (double)(i % segments) / (double)segments;
        lr_vec3 turn = {-cos(angle), 1, sin(angle)}, p = at->point, n = at->normal;
        vec3_to_floats(vec3_mul(turn, (lr_vec3){p.x, p.y, p.x}),
                       (float *)mesh->vertices + 3 * vertex);
        vec3_to_floats(vec3_mul(turn, (lr_vec3){n.x, n.y, n.x}),
                       (float *)mesh->normals + 3 * vertex);
        float *uv = (float *)mesh->uvs + 2 * vertex;
        uv[0] = (float)i / (float)segments;
        uv[1] = (float)(at->along / length);
    }
}

static void add_triangle(lr_mesh_def *mesh, size_t a, size_t b, size_t c, bool reversed)
{
    uint32_t *corners = (uint32_t *)mesh->indices + 3 * mesh->triangle_count++;
    corners[0] = (uint32_t)a;
    corners[1] = (uint32_t)(reversed ? c : b);
    corners[2] = (uint32_t)(reversed ? b : c);
}

static bool fill_mesh(const ring *rings, size_t count, size_t segments, bool reversed,
                      lr_mesh_def *mesh, lr_error *error)
{
    size_t columns = segments + 1, triangles = 0;
    for (size_t i = 0; i < count; i++)
        triangles += rings[i].starts_band ? 2 * segments : 0;
    mesh->vertex_count = mesh->normal_count = mesh->uv_count = count * columns;
    if (!(mesh->vertices = lr_bulk_array(3 * mesh->vertex_count, error)) ||
        !(mesh->normals = lr_bulk_array(3 * mesh->vertex_count, error)) ||
        !(mesh->uvs = lr_bulk_array(2 * mesh->vertex_count, error)) ||
        !(mesh->indices = lr_alloc(3 * triangles + LR_ROW_SLACK, sizeof(uint32_t), error)))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (!lr_keep_going(error))
            return false;
        fill_ring(&rings[i], i * columns, segments, rings[count - 1].along, mesh);
        for (size_t at = i * columns; rings[i].starts_band && at < i * columns + segments; at++) {
            if (rings[i].point.x > 0)
                add_triangle(mesh, at, at + 1, at + columns + 1, reversed);
            if (rings[i + 1].point.x > 0)
                add_triangle(mesh, at, at + columns + 1, at + columns, reversed);
        }
    }
    return true;
}

lr_mesh *lr_lathe_create(const lr_lathe_def *def, lr_error *error)
{
    ring *rings =
        check_definition(def, error) ? lr_alloc(2 * def->count, sizeof *rings, error) : NULL;
    if (!rings)
        return NULL;
    bool reversed = is_reversed(def);
    size_t count = list_rings(def, reversed ? -1 : 1, rings);
    lr_mesh_def mesh = lr_mesh_defaults();
    bool ok = count
                  ? fill_mesh(rings, count, (size_t)def->segments, reversed, &mesh, error)
                  : lr_refuse(error, "profile sweeps no area: its points are {radius, y}, and must "
                                     "differ and leave the axis");
    free(rings);
    if (ok)
        return lr_mesh_adopt(&mesh, error);
    lr_mesh_def_free(&mesh);
    return NULL;
}

#include "kernel/shapes/triangle.h"

enum { CACHED_TRIANGLES = 2048 }; /* a mesh no larger stays in the cache by itself */

/* The indices of one attribute at a triangle's corners. */
typedef struct {
    indices a, b, c;
    vm present;
} corners;

INLINE corners load_corners(const uint32_t *table, const indices *triangle)
{
    vf f[4];
    vload_rows4(table, 3, triangle->at, f);
    vm present =
        ~(vis((vu)f[0], LR_NO_INDEX) | vis((vu)f[1], LR_NO_INDEX) | vis((vu)f[2], LR_NO_INDEX));
    return (corners){spill((vu)vkeep(present, f[0])), spill((vu)vkeep(present, f[1])),
                     spill((vu)vkeep(present, f[2])), present};
}

INLINE vtriangle load_attribute(const float *values, size_t stride, const corners *at)
{
    return (vtriangle){v3_load_rows(values, stride, at->a.at),
                       v3_load_rows(values, stride, at->b.at),
                       v3_load_rows(values, stride, at->c.at)};
}

INLINE v3 interpolate(vtriangle values, v3 weights)
{
    return v3_add_scaled(v3_add_scaled(values.a, v3_sub(values.b, values.a), weights.y),
                         v3_sub(values.c, values.a), weights.z);
}

/* Moves a point that is within `margin` of an edge inward. Without this, rounding or the offset
 * along the normal could carry it through a neighbouring face and out of a closed mesh. */
INLINE void keep_inside(vtriangle t, vf margin, v3 *weights, v3 *point)
{
    v3 sides = {v3_size(v3_sub(t.c, t.b)), v3_size(v3_sub(t.c, t.a)), v3_size(v3_sub(t.b, t.a))};
    v3 least = v3_min(v3_scale(sides, margin), v3_grey(vsplat(0.3F)));
    v3 spare = v3_sub(*weights, least);
    vm outside = ~vpositive(vmin(spare.x, vmin(spare.y, spare.z)));
    if (!vany(outside))
        return;
    spare = v3_max(spare, v3_grey(vsplat(1e-12F)));
    v3 inside = v3_add_scaled(least, spare, (1.F / 3 - v3_mean(least)) / v3_mean(spare));
    *weights = v3_select(outside, inside, *weights);
    *point = v3_select(outside, interpolate(t, inside), *point);
}

/* Most files' normals are unit vectors already, and dividing is slow. */
INLINE v3 as_unit(v3 normal)
{
    vm fits = vless(vabs(v3_dot(normal, normal) - 1), vsplat(1e-4F));
    return vany(~fits) ? v3_select(fits, normal, v3_normalize_any(normal)) : normal;
}

/* How far a point must rise along the face's normal to reach a corner's tangent plane. */
INLINE vf rise_to(v3 corner, v3 corner_normal, const surface *found)
{
    return v3_dot(v3_sub(corner, found->point), corner_normal) *
           v3_dot(corner_normal, found->normal);
}

/* The bulge is that of Hanika, "Hacking the shadow terminator", 2021. */
static void smooth_normal(const surface_query *query, const corners *at, const vtriangle *t,
                          v3 weights, surface *found)
{
    vtriangle n = load_attribute(query->geometry->normals, 3, at);
    n = (vtriangle){as_unit(n.a), as_unit(n.b), as_unit(n.c)};
    found->shading = v3_keep(at->present, v3_normalize(interpolate(n, weights)));
    v3 rises = {rise_to(t->a, n.a, found), rise_to(t->b, n.b, found), rise_to(t->c, n.c, found)};
    rises = v3_flip_sign(rises, -v3_dot(query->ray->direction, found->normal));
    found->bulge = vkeep(at->present, v3_dot(v3_max(rises, v3_zero()), weights));
}

INLINE vpair map_uvs(const float *values, const corners *at, const vtriangle *t, v3 weights,
                     v3 *along_u, v3 *along_v)
{
    vtriangle uvs = load_attribute(values, 2, at);
    uvs.a.z = uvs.b.z = uvs.c.z = vsplat(0); /* the row ran on into the next uv */
    v3 first = v3_sub(t->b, t->a), second = v3_sub(t->c, t->a);
    v3 p = v3_sub(uvs.b, uvs.a), q = v3_sub(uvs.c, uvs.a);
    vf turn = p.x * q.y - p.y * q.x;
    vf scale = vkeep(vless(vsplat(1e-24F), vabs(turn)), 1 / turn);
    *along_u = v3_add_scaled(v3_scale(first, q.y * scale), second, -p.y * scale);
    *along_v = v3_add_scaled(v3_scale(second, p.x * scale), first, -q.x * scale);
    v3 uv = v3_keep(at->present, interpolate(uvs, weights));
    return (vpair){uv.x, uv.y};
}

static void map_tangents(const lr_geometry *mesh, const corners *at, v3 weights, surface *found)
{
    vf a[4];
    vload_rows4(mesh->tangents, 4, at->a.at, a);
    found->tangent = interpolate((vtriangle){v3_from(a), v3_load_rows(mesh->tangents, 4, at->b.at),
                                             v3_load_rows(mesh->tangents, 4, at->c.at)},
                                 weights);
    v3 normal = found->normal;
    if (found->smooth)
        normal = v3_select(vpositive(v3_size(found->shading)), found->shading, normal);
    found->bitangent = v3_flip_sign(v3_cross(normal, found->tangent), a[3]);
}

/* `own` is the indices of the vertices. */
static void map_texture(const lr_geometry *mesh, const indices *triangle, const corners *own,
                        const vtriangle *t, v3 weights, surface *found)
{
    if (mesh->uvs) {
        corners at = mesh->uv_indices ? load_corners(mesh->uv_indices, triangle) : *own;
        found->uv = map_uvs(mesh->uvs, &at, t, weights, &found->along_u, &found->along_v);
    } else {
        found->uv = (vpair){vsplat(0), vsplat(0)};
        found->along_u = found->along_v = v3_zero();
    }
    if (mesh->uvs2)
        found->uv2 = map_uvs(mesh->uvs2, own, t, weights, &found->along_u2, &found->along_v2);
    if (mesh->tangents)
        map_tangents(mesh, own, weights, found);
}

static void triangle_surface(const surface_query *query, surface *found)
{
    const lr_geometry *geometry = query->geometry;
    const vray *ray = query->ray;
    indices triangle = spill(found->primitive);
    corners at = load_corners(geometry->indices, &triangle);
    vtriangle t = load_attribute(geometry->vertices, 3, &at);
    for (size_t i = 0, segments = geometry->segments; i < segments; i++)
        t = move_corners(t, load_attribute(geometry->moves + 3 * i, 3 * segments, &at),
                         segment_progress(query->time, (uint32_t)i, geometry->segments));
    v3 first = v3_sub(t.b, t.a), second = v3_sub(t.c, t.a);
    v3 across = triangle_normal(t), normal = v3_normalize_any(across);
    vf per_area = 1 / (v3_dot(across, normal) + TINY);

    v3 point = v3_add_scaled(ray->origin, ray->direction, ray->tmax), offset = v3_sub(point, t.a);
    point = v3_add_scaled(point, normal, -v3_dot(offset, normal));
    v3 turned = v3_cross(normal, offset), weights;
    weights.y = v3_dot(turned, second) * per_area;
    weights.z = -v3_dot(turned, first) * per_area;
    weights.x = 1 - weights.y - weights.z;
    v3 extent = v3_add(v3_abs(first), v3_abs(second));
    /* On a huge floor, the full margin would carry a point out of a small object's shadow. */
    vf margin = vmin((v3_size(t.a) + v3_largest(extent)) * (48 * ROUNDING),
                     vfma(v3_dot(v3_abs(normal), extent), vsplat(48 * ROUNDING),
                          (v3_size(point) + ray->tmax) * 1e-3F));
    keep_inside(t, vfma(query->slack, vsplat(6), margin) * per_area, &weights, &point);

    found->point = point;
    found->normal = normal;
    found->error = (v3_dot(v3_abs(normal), extent) + v3_size(point)) * (6 * ROUNDING);
    found->smooth = geometry->normals != NULL;
    if (found->smooth) {
        corners own =
            geometry->normal_indices ? load_corners(geometry->normal_indices, &triangle) : at;
        smooth_normal(query, &own, &t, weights, found);
    }
    found->tinted = geometry->colors != NULL;
    if (found->tinted)
        found->tint =
            v3_max(interpolate(load_attribute(geometry->colors, 3, &at), weights), v3_zero());
    if (geometry->alphas)
        found->alpha =
            vclamp(interpolate(load_attribute(geometry->alphas, 1, &at), weights).x, 0, 1);
    if (query->textured)
        map_texture(geometry, &triangle, &at, &t, weights, found);
}

INLINE void prefetch_corners(const float *values, size_t stride, const uint32_t *corner)
{
    UNROLLED for (int i = 0; i < 3; i++) __builtin_prefetch(values + stride * corner[i]);
}

/* The indices come a vector before what they point to. */
static void prefetch(const lr_geometry *shared, const ray_row *rays, const uint32_t *slots,
                     size_t count)
{
    if (shared->count <= CACHED_TRIANGLES)
        return;
    const lr_geometry mesh = *shared;
    const uint32_t *normal_indices = mesh.normal_indices ? mesh.normal_indices : mesh.indices,
                   *uv_indices = mesh.uv_indices ? mesh.uv_indices : mesh.indices;
    if (count > 2 * (size_t)LANES)
        for (size_t i = 2 * (size_t)LANES; i < 3 * (size_t)LANES; i++) {
            size_t first = 3 * (size_t)(rays[slots[i]].hit & HIT_PRIMITIVE);
            __builtin_prefetch(mesh.indices + first);
            __builtin_prefetch(normal_indices + first);
            __builtin_prefetch(uv_indices + first);
        }
    if (count > LANES)
        for (size_t i = LANES; i < 2 * (size_t)LANES; i++) {
            size_t first = 3 * (size_t)(rays[slots[i]].hit & HIT_PRIMITIVE);
            prefetch_corners(mesh.vertices, 3, mesh.indices + first);
            if (mesh.normals)
                prefetch_corners(mesh.normals, 3, normal_indices + first);
            if (mesh.uvs)
                prefetch_corners(mesh.uvs, 2, uv_indices + first);
        }
}

/* The unit triangle lies between the origin, x and z. */
static v3 sample(const vmatrix *to_world, vpair spot, v3 *normal)
{
    (void)to_world;
    vf root = vsqrt(spot.u);
    *normal = (v3){vsplat(0), vsplat(1), vsplat(0)};
    return (v3){root * (1 - spot.v), vsplat(0), root * spot.v};
}

static vf density(const vmatrix *to_world, v3 normal)
{
    (void)to_world, (void)normal;
    return vsplat(2);
}

const shape_class triangle_shape = {.surface = triangle_surface,
                                    .prefetch = prefetch,
                                    .sample = sample,
                                    .density = density,
                                    .is_flat = true};

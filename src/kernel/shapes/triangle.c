#include "kernel/shapes/triangle.h"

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

static void smooth_normal(const lr_geometry *mesh, const indices *triangle, v3 weights,
                          surface *found)
{
    corners at =
        load_corners(mesh->normal_indices ? mesh->normal_indices : mesh->indices, triangle);
    vtriangle n = load_attribute(mesh->normals, 3, &at);
    n = (vtriangle){v3_normalize_any(n.a), v3_normalize_any(n.b), v3_normalize_any(n.c)};
    found->shading = v3_keep(at.present, v3_normalize(interpolate(n, weights)));
}

static void map_texture(const lr_geometry *mesh, const indices *triangle, vtriangle t, v3 weights,
                        surface *found)
{
    v3 first = v3_sub(t.b, t.a), second = v3_sub(t.c, t.a);
    if (!mesh->uvs) {
        found->uv = (vpair){vsplat(0), vsplat(0)};
        found->along_u = found->along_v = v3_zero();
        return;
    }
    corners at = load_corners(mesh->uv_indices ? mesh->uv_indices : mesh->indices, triangle);
    vtriangle uvs = load_attribute(mesh->uvs, 2, &at);
    uvs.a.z = uvs.b.z = uvs.c.z = vsplat(0); /* the row ran on into the next uv */
    v3 uv = v3_keep(at.present, interpolate(uvs, weights));
    v3 p = v3_sub(uvs.b, uvs.a), q = v3_sub(uvs.c, uvs.a);
    vf turn = p.x * q.y - p.y * q.x;
    found->uv = (vpair){uv.x, uv.y};
    found->along_u = v3_flip_sign(v3_add_scaled(v3_scale(first, q.y), second, -p.y), turn);
    found->along_v = v3_flip_sign(v3_add_scaled(v3_scale(second, p.x), first, -q.x), turn);
}

static void triangle_surface(const surface_query *query, surface *found)
{
    const lr_geometry *geometry = query->geometry;
    const vray *ray = query->ray;
    indices triangle = spill(found->primitive);
    corners at = load_corners(geometry->indices, &triangle);
    vtriangle t = load_attribute(geometry->vertices, 3, &at);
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
    vf margin = vfma(v3_size(t.a) + v3_largest(extent), vsplat(48 * ROUNDING), 6 * query->slack);
    keep_inside(t, margin * per_area, &weights, &point);

    found->point = point;
    found->normal = normal;
    found->error = (v3_dot(v3_abs(normal), extent) + v3_size(point)) * (6 * ROUNDING);
    found->smooth = geometry->normals != NULL;
    if (found->smooth)
        smooth_normal(geometry, &triangle, weights, found);
    found->tinted = geometry->colors != NULL;
    if (found->tinted)
        found->tint =
            v3_max(interpolate(load_attribute(geometry->colors, 3, &at), weights), v3_zero());
    if (query->textured)
        map_texture(geometry, &triangle, t, weights, found);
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

const shape_class triangle_shape = {
    .surface = triangle_surface, .sample = sample, .density = density, .is_flat = true};

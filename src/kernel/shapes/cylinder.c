/* The capped cylinder of radius 1 from y = 0 to y = 1. */
#include "kernel/shapes/sphere.h"

/* As the overlap of a tube and a slab, so that its rims cannot leak. */
static vf cylinder_distance(const lr_geometry *geometry, const vray *ray)
{
    (void)geometry;
    v3 o = ray->origin, d = ray->direction;
    vf inverse = 1 / (vfma(d.x, d.x, d.z * d.z) + 1e-30F);
    vf middle = -vfma(o.x, d.x, o.z * d.z) * inverse;
    vf x = vfma(d.x, middle, o.x), z = vfma(d.z, middle, o.z), inside = 1 - vfma(x, x, z * z);
    vf half = vsafe_sqrt(inside * inverse), rise = safe_inverse(d.y);
    vf bottom = -o.y * rise, top = (1 - o.y) * rise;
    vf enter = vmax(middle - half, vmin(bottom, top)),
       leave = vmin(middle + half, vmax(bottom, top));
    return vkeep(vpositive(inside) & vless_equal(enter, leave), first_ahead(enter, leave));
}

static void cylinder_surface(const surface_query *query, surface *found)
{
    /* Points keep clear of the rims, so that an offset from one face cannot cross the other. */
    const float error = 16 * ROUNDING;
    vf margin = vmin(4 * (error + query->slack), vsplat(0.25F));
    v3 p = end_of(query->ray), outward = v3_normalize((v3){p.x, vsplat(0), p.z});
    vf ring = v3_dot(p, outward), above = p.y - 0.5F;
    vm on_cap = vless(vabs(vabs(above) - 0.5F), vabs(ring - 1));
    surface cap;
    disk_shape.surface(query, &cap);
    map_around(outward, found);
    found->point = v3_scale(outward, vselect(on_cap, vmin(ring, 1 - margin), vsplat(1)));
    found->point.y =
        vselect(on_cap, vkeep(vpositive(above), vsplat(1)), vmin(vmax(p.y, margin), 1 - margin));
    found->normal = v3_select(on_cap, v3_flip_sign(cap.normal, above), outward);
    found->error = vsplat(error);
    found->uv = (vpair){vselect(on_cap, cap.uv.u, found->uv.u), vselect(on_cap, cap.uv.v, p.y)};
    found->along_u = v3_select(on_cap, cap.along_u, found->along_u);
    found->along_v = v3_select(on_cap, cap.along_v, cap.normal);
}

/* How often a cylinder's caps are sampled rather than its side. */
INLINE vf cap_chance(const vmatrix *to_world)
{
    vf radius = v3_length(to_world->x);
    return radius / (radius + v3_length(to_world->y));
}

static v3 sample(const vmatrix *to_world, vpair spot, v3 *normal)
{
    v3 rim = polar_direction(vsplat(0), vsplat(1), spot.v), up = {vsplat(0), vsplat(1), vsplat(0)};
    vf caps = cap_chance(to_world), across = 2 * spot.u / caps - 1;
    v3 cap = v3_scale(rim, vsqrt(vabs(across))),
       side = {rim.x, (spot.u - caps) / (1 - caps), rim.z};
    cap.y = vkeep(vpositive(across), vsplat(1));
    vm on_cap = vless(spot.u, caps);
    *normal = v3_select(on_cap, v3_flip_sign(up, across), rim);
    return v3_select(on_cap, cap, side);
}

static vf density(const vmatrix *to_world, v3 normal)
{
    vf caps = cap_chance(to_world);
    return vselect(vless(0.5F * v3_length(normal), vabs(normal.y)), caps, 1 - caps) * (0.5F / PI);
}

const shape_class cylinder_shape = {.distance = cylinder_distance,
                                    .surface = cylinder_surface,
                                    .sample = sample,
                                    .density = density};

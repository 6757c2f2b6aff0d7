/* The capped cone from y = 0 to y = 1. Its parameters are the radii there. */
#include "kernel/shapes/crossing.h"
#include "kernel/shapes/sphere.h"

/* Within the endless double cone: a t^2 + 2 b t + c < 0. Only the half with a positive radius can
 * reach between the caps. */
INLINE span side_span(v3 o, v3 d, float bottom, float slope)
{
    const float flattest = 1e-12F; /* keeps a ray that runs along the side from dividing by 0 */
    vf radius = bottom + slope * o.y, widening = slope * d.y;
    vf a = vfma(d.x, d.x, d.z * d.z) - widening * widening;
    vf b = vfma(o.x, d.x, o.z * d.z) - radius * widening;
    vf c = vfma(o.x, o.x, o.z * o.z) - radius * radius;
    /* b^2 - a c, in a form that stays precise near the tip. */
    vf x = radius * d.x - widening * o.x, z = radius * d.z - widening * o.z;
    vf moment = o.x * d.z - o.z * d.x, discriminant = vfma(x, x, z * z) - moment * moment;
    vm is_flat = vless(vabs(a), vsplat(flattest));
    discriminant -= vkeep(is_flat, flattest * c);
    a = vselect(is_flat, vsplat(flattest), a);

    vf q = -(b + vflip_sign(vsafe_sqrt(discriminant) + 1e-20F, b));
    vf first = vmin(q / a, c / q), last = vmax(q / a, c / q);
    vm is_steep = vnegative(a), widens = vpositive(widening);
    return (span){vselect(is_steep, vselect(widens, last, vsplat(-FAR)), first),
                  vselect(is_steep, vselect(widens, vsplat(FAR), first),
                          vselect(vpositive(discriminant), last, first))};
}

/* As the overlap of the side and a slab, so that the rims cannot leak. */
crossing cross_cone(const vray *ray, float bottom, float top)
{
    v3 o = ray->origin, d = ray->direction;
    /* The quadratic loses the cone from far away, so a far ray is measured from beside it. */
    vf shift = vkeep(vless(vsplat(2), v3_size(o)), -v3_dot(o, d));
    span side = side_span(v3_add_scaled(o, d, shift), d, bottom, top - bottom);
    side = (span){side.enter + shift, side.leave + shift};
    return crossing_of(overlap(side, slab_span(o.y, d.y, 0, 1)));
}

static vf cone_distance(const lr_geometry *geometry, const vray *ray)
{
    return distance_of(cross_cone(ray, geometry->parameters[0], geometry->parameters[1]));
}

static void cone_surface(const surface_query *query, surface *found)
{
    const float bottom = query->geometry->parameters[0], top = query->geometry->parameters[1];
    const float slope = top - bottom, cosine = 1 / sqrtf(1 + slope * slope), error = 24 * ROUNDING;
    /* Points keep clear of the rims and the tip, so that an offset cannot cross another face. */
    vf margin = vmin(4 * (error + query->slack), vsplat(0.25F)), zero = vsplat(0), one = vsplat(1);
    v3 p = end_of(query->ray);
    v3 outward = v3_normalize_any((v3){p.x + vflip_sign(vsplat(1e-20F), p.x), zero, p.z});
    vf ring = v3_dot(p, outward), above = p.y - 0.5F, height = ring - (bottom + slope * p.y);
    vf cap_radius = vselect(vpositive(above), vsplat(top), vsplat(bottom));
    vm on_cap = vless(vabs(vabs(above) - 0.5F), vabs(height) * cosine) & vpositive(cap_radius);

    vf y = vmin(vmax(p.y + height * (slope * cosine * cosine), margin), 1 - margin);
    vf radius = bottom + slope * y;
    v3 up = {zero, one, zero};
    found->point =
        v3_scale(outward, vselect(on_cap, vmin(ring, vmax(cap_radius - margin, zero)), radius));
    found->point.y = vselect(on_cap, vkeep(vpositive(above), one), y);
    found->normal =
        v3_select(on_cap, v3_flip_sign(up, above),
                  (v3){outward.x * cosine, vsplat(-slope * cosine), outward.z * cosine});
    found->error = vsplat(error);
    if (!query->textured)
        return;
    map_around(outward, found);
    vf width = 2 * cap_radius + TINY;
    found->uv = (vpair){vselect(on_cap, 0.5F + p.x / width, found->uv.u),
                        vselect(on_cap, 0.5F - p.z / width, y)};
    found->along_u = v3_select(on_cap, (v3){width, zero, zero}, v3_scale(found->along_u, radius));
    found->along_v =
        v3_select(on_cap, (v3){zero, zero, -width}, v3_add_scaled(up, outward, vsplat(slope)));
}

const shape_class cone_shape = {.distance = cone_distance, .surface = cone_surface};

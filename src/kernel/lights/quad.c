/* Two glowing triangles that make a parallelogram. As one light, they share one even spread of
 * points. As with other shapes, the shadow ray reads the emission. */
#include "kernel/lights/light.h"

/* Within this many diagonals of its centre, a rectangle is sampled by solid angle. */
#define NEAR 1.5F

/* Per solid angle, for a point `gap` away. */
INLINE vf area_pdf(const vmatrix *to_world, v3 gap)
{
    vf squared = v3_dot(gap, gap);
    return usable_pdf(squared *
                      (vsqrt(squared) / vabs(v3_dot(gap, v3_cross(to_world->x, to_world->z)))));
}

/* A rectangle in its own axes, measured from the foot of the viewer. Angles are in turns. */
typedef struct {
    vm is_near; /* and so sampled evenly over its solid angle */
    vf left, bottom, width, height, depth;
    vf solid_angle, left_angle;
} rectangle_view;

/* The solid angle between the foot and a corner, with the sign of x * y. */
INLINE vf corner_angle(vf x, vf y, vf depth)
{
    return vatan2(x * y, depth * v3_length((v3){x, y, depth}));
}

INLINE rectangle_view view_rectangle(const vmatrix *to_world, vm lanes, v3 corner)
{
    v3 diagonal = v3_add(to_world->x, to_world->z);
    v3 center = v3_add_scaled(corner, diagonal, vsplat(0.5F));
    rectangle_view view = {
        .is_near = lanes & vless(v3_dot(center, center), NEAR * NEAR * v3_dot(diagonal, diagonal))};
    if (!vany(view.is_near))
        return view;
    view.width = v3_length(to_world->x);
    view.height = v3_length(to_world->z);
    v3 across = v3_scale(to_world->x, 1 / view.width), up = v3_scale(to_world->z, 1 / view.height);
    view.left = v3_dot(corner, across);
    view.bottom = v3_dot(corner, up);
    view.depth = vabs(v3_dot(corner, v3_cross(across, up)));
    vf right = view.left + view.width, top = view.bottom + view.height;
    view.left_angle =
        corner_angle(view.left, top, view.depth) - corner_angle(view.left, view.bottom, view.depth);
    view.solid_angle = corner_angle(right, top, view.depth) -
                       corner_angle(right, view.bottom, view.depth) - view.left_angle;
    /* Floats cannot tell the angles of a sliver apart. */
    view.is_near &=
        vless(vabs(v3_dot(across, up)), vsplat(1e-4F)) & vless(vsplat(1e-3F), view.solid_angle);
    return view;
}

INLINE vf sine_of(vf opposite, vf adjacent)
{
    return opposite / vsqrt(vfma(opposite, opposite, adjacent * adjacent) + TINY);
}

INLINE vf tangent_of(vf sine)
{
    return sine / vsqrt(vmax(1 - sine * sine, vsplat(1e-12F)));
}

/* Moves points that are even over the area so that they are even over the solid angle (Urena and
 * others, "An area-preserving parametrization for spherical rectangles", 2013). */
INLINE vpair spread_over_solid_angle(const rectangle_view *view, vpair spot)
{
    vf top = view->bottom + view->height;
    vf low = sine_of(view->bottom, view->depth), high = sine_of(top, view->depth);
    vangle swept = vsincos(vfma(spot.u, view->solid_angle, view->left_angle));
    vf rest = high - low * swept.cosine;
    vf x = view->depth * swept.sine /
           vsqrt(vmax(rest * rest - (1 - low * low) * swept.sine * swept.sine, vsplat(1e-20F)));
    vf reach = vsqrt(vfma(x, x, view->depth * view->depth));
    vf y = reach * tangent_of(vlerp(sine_of(view->bottom, reach), sine_of(top, reach), spot.v));
    return (vpair){vclamp((x - view->left) / view->width, 0, 1),
                   vclamp((y - view->bottom) / view->height, 0, 1)};
}

INLINE vf pdf_in(const rectangle_view *view, const vmatrix *to_world, v3 gap)
{
    return vselect(view->is_near, (0.5F / PI) / view->solid_angle, area_pdf(to_world, gap));
}

static light_sample sample(const lr_world *world, const placed_light *light, vm lanes, v3 from,
                           vpair spot)
{
    LOAD_FIELDS(row, lr_light, instance, 4, world->lights.items, light->index.at);
    const vmatrix *to_world = &light->to_world;
    v3 corner = v3_sub(to_world->origin, from);
    rectangle_view view = view_rectangle(to_world, lanes, corner);
    if (vany(view.is_near)) {
        vpair spread = spread_over_solid_angle(&view, spot);
        spot = (vpair){vselect(view.is_near, spread.u, spot.u),
                       vselect(view.is_near, spread.v, spot.v)};
    }
    v3 gap = v3_add_scaled(v3_add_scaled(corner, to_world->x, spot.u), to_world->z, spot.v);
    vu first = INTEGER(row, primitive);
    light_sample found = {.direction = v3_normalize(gap),
                          .pdf = pdf_in(&view, to_world, gap),
                          .instance = INTEGER(row, instance),
                          .primitive =
                              vselect_u(vless(spot.u + spot.v, vsplat(1)), first, first + 1),
                          .distance = v3_length(gap)};
    found.tmax = 1.01F * found.distance;
    found.weight = weight_of_pdf(found.pdf);
    return found;
}

static vf pdf(const lr_world *world, const placed_light *light, vm lanes, v3 from, v3 direction,
              const surface *hit)
{
    (void)world, (void)direction;
    const vmatrix *to_world = &light->to_world;
    rectangle_view view = view_rectangle(to_world, lanes, v3_sub(to_world->origin, from));
    return pdf_in(&view, to_world, v3_sub(hit->point, from));
}

const light_class quad_light = {sample, pdf};

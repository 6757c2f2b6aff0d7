/* A glowing shape that is sampled through a box round it: the unit cube, placed by the light's
 * track. Rays that miss the shape bring nothing, so it need not be convex, nor have a known area.
 *
 * Every direction through the box leaves it by one face, from inside or outside. Those faces are
 * picked by their height over the receiver, which gives the density a closed form. */
#include "kernel/lights/light.h"
#include "kernel/shapes/crossing.h"

/* The receiver in the cube's space. */
typedef struct {
    vmatrix inverse_t;
    v3 point;
    vf heights[6], total; /* of the low faces and then the high; 0 for one that no ray leaves by */
} box_view;

INLINE box_view view_from(const vmatrix *to_world, v3 from)
{
    box_view view = {.inverse_t = inverse_transpose(to_world)};
    view.point = matrix_dots(&view.inverse_t, v3_sub(from, to_world->origin));
    v3_to(view.heights, v3_max(view.point, v3_zero()));
    v3_to(view.heights + 3, v3_max(v3_sub(v3_grey(vsplat(1)), view.point), v3_zero()));
    UNROLLED for (int i = 0; i < 6; i++) view.total += view.heights[i];
    return view;
}

/* In the world's lengths. */
INLINE span span_of(const box_view *view, v3 direction)
{
    static const float min[3] = {0, 0, 0}, max[3] = {1, 1, 1};
    return box_span(view->point, matrix_dots(&view->inverse_t, direction), min, max);
}

/* Per solid angle, for a direction that leaves the box at this distance. */
INLINE vf density(const box_view *view, const vmatrix *to_world, vf distance)
{
    return usable_pdf(distance * distance / vabs(matrix_determinant(to_world)) *
                      (distance / view->total));
}

static light_sample sample(const lr_world *world, const placed_light *placed, vm lanes, v3 from,
                           vpair spot)
{
    (void)lanes;
    LOAD_FIELDS(row, lr_light, instance, 4, world->lights.items, placed->index.at);
    const vmatrix *to_world = &placed->to_world;
    box_view view = view_from(to_world, from);
    v3 point = v3_zero();
    vf rest = spot.u * view.total;
    UNROLLED for (int face = 0; face < 6; face++)
    {
        vf unit[3];
        unit[face % 3] = vsplat(face < 3 ? 0 : 1);
        unit[(face + 1) % 3] = vmin(rest / (view.heights[face] + TINY), vsplat(1));
        unit[(face + 2) % 3] = spot.v;
        point = v3_select(~vnegative(rest) & vpositive(view.heights[face]), v3_from(unit), point);
        rest -= view.heights[face];
    }
    v3 gap = v3_add(matrix_vector(to_world, point), v3_sub(to_world->origin, from));
    v3 direction = v3_normalize(gap);
    vf far = v3_length(gap);
    /* The shape may be anywhere from where the ray enters the box to where it leaves. */
    light_sample found = {.direction = direction,
                          .distance = vmin(vmax(span_of(&view, direction).enter, vsplat(0)), far),
                          .tmax = 1.01F * far,
                          .pdf = density(&view, to_world, far),
                          .instance = INTEGER(row, instance),
                          .primitive = INTEGER(row, primitive)};
    found.weight = weight_of_pdf(found.pdf);
    return found;
}

static vf pdf(const lr_world *world, const placed_light *placed, vm lanes, v3 from, v3 direction,
              const surface *hit)
{
    (void)world, (void)lanes, (void)hit;
    box_view view = view_from(&placed->to_world, from);
    return density(&view, &placed->to_world, vmax(span_of(&view, direction).leave, vsplat(0)));
}

const light_class enclosed_light = {sample, pdf};

/* Round-ended rods. A row is one end, the other, and the radius. */
#include "kernel/shapes/crossing.h"
#include "kernel/shapes/sphere.h"

/* The ray enters and leaves the endless tube; where it does so past an end, that end's ball takes
 * over. */
static vf capsule_distance(const lr_geometry *geometry, const vray *ray, members leaf)
{
    (void)geometry;
    v3 from = field3(leaf, LR_LEAF_SHAPE), to = field3(leaf, LR_LEAF_SHAPE + 3);
    vf radius = field(leaf, LR_LEAF_SHAPE + 6);
    v3 d = ray->direction, gap = v3_sub(from, ray->origin), axis = v3_sub(to, from);
    vf length = v3_length(axis);
    axis = v3_scale(axis, 1 / (length + 1e-30F));

    vf pace = v3_dot(d, axis), start = v3_dot(gap, axis);
    v3 across = v3_add_scaled(d, axis, -pace), to_axis = v3_add_scaled(gap, axis, -start);
    vf inverse = 1 / (v3_dot(across, across) + 1e-12F), middle = v3_dot(to_axis, across) * inverse;
    v3 aside = v3_add_scaled(to_axis, across, -middle);
    vf inside = radius * radius - v3_dot(aside, aside);
    vm hits = vpositive(inside);
    if (!vany(hits))
        return vsplat(0);

    vf half = vsafe_sqrt(inside * inverse), ends[2] = {middle - half, middle + half};
    UNROLLED for (int i = 0; i < 2; i++)
    {
        vf along = vfma(ends[i], pace, -start);
        vm before = vnegative(along), on_ball = before | vless(length, along);
        span ball = ball_span(v3_sub(v3_select(before, from, to), ray->origin), d, radius);
        ends[i] = vselect(on_ball, i ? ball.leave : ball.enter, ends[i]);
        hits &= ~on_ball | vless(ball.enter, ball.leave);
    }
    return vkeep(hits, first_ahead(ends[0], ends[1]));
}

/* u goes round the axis, and v from tip to tip in proportion to the length along the surface. */
static void map_capsule(v3 axis, vf length, vf along, vf radius, surface *found)
{
    vmatrix basis = basis_around(v3_select(vpositive(length), axis, (v3){.y = vsplat(1)}));
    map_around(matrix_dots(&basis, found->normal), found);
    vf whole = vfma(radius, vsplat(PI), length);
    found->uv.v = vfma(found->uv.v, PI * radius, along) / whole;
    found->along_u = v3_scale(matrix_vector(&basis, found->along_u), radius);
    found->along_v = v3_scale(matrix_vector(&basis, found->along_v), whole * (1 / PI));
}

static void capsule_surface(const surface_query *query, surface *found)
{
    const lr_geometry *geometry = query->geometry;
    const vray *ray = query->ray;
    indices capsule = spill(found->primitive);
    vf row[8];
    vload_rows8(geometry->rows, geometry->row_size, capsule.at, row);
    v3 from = v3_from(row), axis = v3_sub(v3_from(row + 3), from);
    vf radius = row[6], length = v3_length(axis);
    axis = v3_scale(axis, 1 / (length + 1e-30F));

    v3 offset = v3_add_scaled(v3_sub(ray->origin, from), ray->direction, ray->tmax);
    vf along = vmin(vmax(v3_dot(offset, axis), vsplat(0)), length);
    found->normal = v3_normalize(v3_add_scaled(offset, axis, -along));
    found->point = v3_add(from, v3_add_scaled(v3_scale(axis, along), found->normal, radius));
    found->error = vfma(radius + length, vsplat(4), v3_size(from)) * (4 * ROUNDING);
    found->tinted = geometry->colors != NULL;
    if (found->tinted)
        found->tint = v3_load_rows(geometry->colors, 3, capsule.at);
    if (query->textured)
        map_capsule(axis, length, along, radius, found);
}

const shape_class capsule_shape = {
    .leaf_distance = capsule_distance, .surface = capsule_surface, .is_curved = true};

/* Upright boxes, for scenes with too many to make twelve triangles of each. A row is the least
 * corner, then the greatest. */
#include "kernel/shapes/shape.h"

static vf box_distance(const lr_geometry *geometry, const vray *ray, members leaf)
{
    (void)geometry;
    v3 d = ray->direction, inverse = {safe_inverse(d.x), safe_inverse(d.y), safe_inverse(d.z)};
    v3 low = v3_mul(v3_sub(field3(leaf, LR_LEAF_SHAPE), ray->origin), inverse);
    v3 high = v3_mul(v3_sub(field3(leaf, LR_LEAF_SHAPE + 3), ray->origin), inverse);
    v3 far = v3_max(low, high);
    vf enter = v3_largest(v3_min(low, high)), leave = vmin(far.x, vmin(far.y, far.z));
    return vkeep(vless_equal(enter, leave), first_ahead(enter, leave));
}

/* The faces have the uvs of those in world/triangles.c. `unit` is the point within the unit cube.
 */
static void map_faces(v3 unit, v3 size, vm on_x, vm on_y, vm is_high, surface *found)
{
    vf zero = vsplat(0);
    vm back_u = (on_x & is_high) | ~(on_x | on_y | is_high), back_v = on_y & is_high;
    vf u = vselect(on_x, unit.z, unit.x), v = vselect(on_y, unit.z, unit.y);
    v3 along_u = v3_select(on_x, (v3){zero, zero, size.z}, (v3){size.x, zero, zero});
    v3 along_v = v3_select(on_y, (v3){zero, zero, size.z}, (v3){zero, size.y, zero});
    found->uv = (vpair){vselect(back_u, 1 - u, u), vselect(back_v, 1 - v, v)};
    found->along_u = v3_select(back_u, v3_negate(along_u), along_u);
    found->along_v = v3_select(back_v, v3_negate(along_v), along_v);
}

static void box_surface(const surface_query *query, surface *found)
{
    const vray *ray = query->ray;
    indices box = spill(found->primitive);
    v3 min = v3_load_rows(query->geometry->rows, query->geometry->row_size, box.at);
    v3 max = v3_load_rows(query->geometry->rows + 3, query->geometry->row_size, box.at);
    v3 d = ray->direction, inverse = {safe_inverse(d.x), safe_inverse(d.y), safe_inverse(d.z)};
    v3 low = v3_mul(v3_sub(min, ray->origin), inverse),
       high = v3_mul(v3_sub(max, ray->origin), inverse);
    /* The face is the last that the ray enters by or, from inside, the first that it leaves by. */
    vm outside = vpositive(v3_largest(v3_min(low, high)));
    v3 order = v3_select(outside, v3_min(low, high), v3_negate(v3_max(low, high)));
    vm on_x = vless(vmax(order.y, order.z), order.x), on_y = ~on_x & vless(order.z, order.y);
    vm on_z = ~(on_x | on_y);
    vm is_high = vnegative(vselect(on_x, d.x, vselect(on_y, d.y, d.z))) ^ ~outside;
    vf side = vselect(is_high, vsplat(1), vsplat(-1));

    v3 size = v3_sub(max, min), point = end_of(ray), face = v3_select(is_high, max, min);
    found->error = vfma(v3_size(point), vsplat(4 * ROUNDING), vsplat(1e-20F));
    /* Away from the edges, the next ray cannot start inside a neighbour. */
    v3 margin = v3_min(v3_grey(vfma(found->error, vsplat(2), 6 * query->slack)),
                       v3_scale(size, vsplat(0.5F)));
    point = v3_max(v3_add(min, margin), v3_min(point, v3_sub(max, margin)));
    found->point = (v3){vselect(on_x, face.x, point.x), vselect(on_y, face.y, point.y),
                        vselect(on_z, face.z, point.z)};
    found->normal = (v3){vkeep(on_x, side), vkeep(on_y, side), vkeep(on_z, side)};
    if (!query->textured)
        return;
    v3 offset = v3_sub(found->point, min);
    v3 unit = {offset.x / (size.x + TINY), offset.y / (size.y + TINY), offset.z / (size.z + TINY)};
    map_faces(unit, size, on_x, on_y, is_high, found);
}

const shape_class box_shape = {
    .leaf_distance = box_distance, .surface = box_surface, .is_flat = true};

/* Bounds on the operations that take a point, over a box. Most are the value at the box's centre,
 * give or take what the pattern's slope allows. */
#ifndef LR_FORMULA_VECTOR_PATTERN_INTERVALS_H
#define LR_FORMULA_VECTOR_PATTERN_INTERVALS_H

#include "formula/vector/interval.h"
#include "formula/vector/patterns.h"

typedef struct {
    vf center[3], radius[3];
    vu nan;
} centered_box;

INLINE centered_box centered(const interval box[3])
{
    centered_box result = {.nan = box[0].nan | box[1].nan | box[2].nan};
    UNROLLED for (int axis = 0; axis < 3; axis++)
    {
        vf center = 0.5F * box[axis].low + 0.5F * box[axis].high;
        result.center[axis] = center;
        /* At this size, every pattern has long reached its limits. */
        result.radius[axis] =
            vmin(vmax(box[axis].high - center, center - box[axis].low), vsplat(1e9F));
    }
    return result;
}

INLINE interval around(vf value, vf slack, float low, float high, vu nan)
{
    slack += 4 * APPROXIMATION;
    return (interval){vmax(value - slack, vsplat(low)), vmin(value + slack, vsplat(high)), nan};
}

INLINE void bound_noise(const lr_operation *operation, const interval box[3], bool of_texture,
                        interval *results)
{
    const noise_limits most = of_texture ? texture_noise_limits : edge_noise_limits;
    centered_box at = centered(box);
    vf found[4], reach = at.radius[0] + at.radius[1] + at.radius[2], change = vsplat(0);
    noise_at(at.center, operation->variant, of_texture, true, found);
    UNROLLED for (int axis = 0; axis < 3; axis++)
    {
        vf bend = most.twist * reach + (most.curvature - most.twist) * at.radius[axis];
        results[axis] = around(found[1 + axis], bend, -most.slope, most.slope, at.nan);
        /* Taylor's theorem, which is the tighter one for small boxes, or the steepest slope. */
        change += (vabs(found[1 + axis]) + 0.5F * bend) * at.radius[axis];
    }
    if (lr_result_count(operation->op) == 1)
        results[0] =
            around(found[0], vmin(change, most.slope * reach), -most.value, most.value, at.nan);
}

static inline interval bound_hash(const interval box[3])
{
    vm varies = ~vis(box[0].nan | box[1].nan | box[2].nan, LR_NAN_NOWHERE);
    for (int axis = 0; axis < 3; axis++)
        varies |= vless(hash_cell(box[axis].low), hash_cell(box[axis].high));
    vf value = hash_at((vf[]){box[0].low, box[1].low, box[2].low});
    return replaced((interval){.low = value, .high = value}, varies, 0, 1);
}

static inline void bound_voronoi(const interval box[3], bool of_gradient, interval *results)
{
    centered_box at = centered(box);
    voronoi_cell cell = voronoi_at(at.center);
    vf reach = vsqrt(at.radius[0] * at.radius[0] + at.radius[1] * at.radius[1] +
                     at.radius[2] * at.radius[2]);
    reach = vselect(vis(at.nan, LR_NAN_NOWHERE), reach, vsplat(2));
    vm changes_cell = vless(cell.next_distance - cell.distance, 2 * reach + APPROXIMATION);
    const vu no_nan = vsplat_u(LR_NAN_NOWHERE);
    if (!of_gradient) {
        results[0] = around(cell.distance, reach, 0, 1, no_nan);
        results[1] = replaced((interval){cell.number, cell.number, no_nan}, changes_cell, 0, 1);
        return;
    }
    vf turn = vselect(changes_cell, vsplat(3), 2 * reach / (cell.distance + FLT_MIN));
    for (int axis = 0; axis < 3; axis++)
        results[axis] = around(voronoi_slope(&cell, axis), turn, -1.001F, 1.001F, no_nan);
}

/* ---- Grids ---- */

/* The value and the three slopes over a block of one or two cells a side. */
static inline void bound_near_cells(const lr_grid *grid, const vu first[3], const vu last[3],
                                    interval bounds[4])
{
    vu offsets[3][3];
    vm has_second_cell[3];
    for (int axis = 0; axis < 3; axis++) {
        has_second_cell[axis] = ~vsame(first[axis], last[axis]);
        offsets[axis][0] = first[axis] * grid_stride(grid, axis);
        offsets[axis][1] = offsets[axis][0] + grid_stride(grid, axis);
        offsets[axis][2] =
            offsets[axis][1] +
            vselect_u(has_second_cell[axis], vsplat_u(grid_stride(grid, axis)), vsplat_u(0));
    }
    for (int j = 0; j < 4; j++)
        bounds[j] = (interval){.low = vsplat(FLT_MAX), .high = vsplat(-FLT_MAX)};
    vf points[27];
    for (int i = 0; i < 27; i++) {
        const int place[3] = {i % 3, i / 3 % 3, i / 9}, strides[3] = {1, 3, 9};
        points[i] = vgather(grid->def.values,
                            offsets[0][place[0]] + offsets[1][place[1]] + offsets[2][place[2]]);
        bounds[0].low = vmin(bounds[0].low, points[i]);
        bounds[0].high = vmax(bounds[0].high, points[i]);
        UNROLLED for (int axis = 0; axis < 3; axis++)
        {
            if (place[axis] == 0)
                continue;
            interval *slope = &bounds[1 + axis];
            vf rise = points[i] - points[i - strides[axis]];
            vm counts = place[axis] == 1 ? vall_lanes() : has_second_cell[axis];
            slope->low = vselect(counts, vmin(slope->low, rise), slope->low);
            slope->high = vselect(counts, vmax(slope->high, rise), slope->high);
        }
    }
}

/* The same from the pyramid, for the lanes whose block is larger. */
static inline void bound_far_cells(const lr_grid *grid, const vu first[3], const vu last[3],
                                   unsigned lanes, interval bounds[4])
{
    for (; lanes; lanes &= lanes - 1) {
        int i = __builtin_ctz(lanes);
        lr_extremes found =
            lr_grid_extremes(grid, (uint32_t[]){first[0][i], first[1][i], first[2][i]},
                             (uint32_t[]){last[0][i], last[1][i], last[2][i]});
        for (int j = 0; j < 4; j++) {
            bounds[j].low[i] = j ? found.low - found.high : found.low;
            bounds[j].high[i] = j ? found.high - found.low : found.high;
        }
    }
}

static inline void bound_grid(const lr_grid *grid, const interval box[3], bool of_gradient,
                              interval *results)
{
    interval held[3], bounds[4];
    vu first[3], last[3];
    vm large = vno_lanes();
    for (int axis = 0; axis < 3; axis++) {
        int end = grid->def.size[axis] - 1;
        vf low = vkeep(vis(box[axis].nan, LR_NAN_NOWHERE), box[axis].low); /* a NaN reads at 0 */
        held[axis] =
            (interval){.low = held_within(low, end), .high = held_within(box[axis].high, end)};
        first[axis] = vtruncate(grid_cell(grid, axis, held[axis].low));
        last[axis] = vtruncate(grid_cell(grid, axis, held[axis].high));
        large |= vless_i((vi)first[axis] + 1, (vi)last[axis]);
    }
    bound_near_cells(grid, first, last, bounds);
    bound_far_cells(grid, first, last, vbits(large), bounds);
    vf slack = APPROXIMATION * magnitude(bounds[0]);
    if (of_gradient) {
        for (int axis = 0; axis < 3; axis++)
            results[axis] = widened(bounds[1 + axis], slack);
        return;
    }
    centered_box at = centered(held);
    vf found[4];
    grid_at(grid, at.center, false, found);
    for (int axis = 0; axis < 3; axis++)
        slack += magnitude(made_finite(bounds[1 + axis])) * at.radius[axis];
    interval hull = widened_by_share(bounds[0], APPROXIMATION);
    results[0] = (interval){.low = vmax(hull.low, found[0] - slack),
                            .high = vmin(hull.high, found[0] + slack)};
}

/* ---- Bitmaps ---- */

static inline void bound_texel(const lr_operation *operation, const interval box[3],
                               interval rgba[4])
{
    const lr_bitmap *bitmap = operation->source;
    vf corners[4][4];
    for (int i = 0; i < 4; i++)
        texel_at(bitmap, i & 1 ? box[0].high : box[0].low, i & 2 ? box[1].high : box[1].low,
                 operation->variant, corners[i]);
    vm large = vless(box[0].low + 1, box[0].high) | vless(box[1].low + 1, box[1].high) |
               ~vis(box[0].nan | box[1].nan, LR_NAN_NOWHERE);
    for (int j = 0; j < 4; j++)
        rgba[j] = replaced(hull_of(corners[0][j], corners[1][j], corners[2][j], corners[3][j],
                                   vsplat_u(LR_NAN_NOWHERE)),
                           large, 0, bitmap->format == LR_TEXELS_F32 ? FLT_MAX : 1 + APPROXIMATION);
}

static inline void bound_pattern(const lr_operation *operation, const interval box[3],
                                 interval results[LR_MAX_RESULTS])
{
    lr_op op = operation->op;
    if (op == LR_OP_NOISE || op == LR_OP_NOISE_GRADIENT)
        bound_noise(operation, box, false, results);
    else if (op == LR_OP_TEXTURE_NOISE || op == LR_OP_TEXTURE_NOISE_GRADIENT)
        bound_noise(operation, box, true, results);
    else if (op == LR_OP_VORONOI || op == LR_OP_VORONOI_GRADIENT)
        bound_voronoi(box, op == LR_OP_VORONOI_GRADIENT, results);
    else if (op == LR_OP_GRID || op == LR_OP_GRID_GRADIENT)
        bound_grid(operation->source, box, op == LR_OP_GRID_GRADIENT, results);
    else if (op == LR_OP_HASH)
        results[0] = bound_hash(box);
    else
        bound_texel(operation, box, results);
}

#endif

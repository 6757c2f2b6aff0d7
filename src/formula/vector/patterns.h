/* The operations that take a point: noise, and lookups in grids and bitmaps. */
#ifndef LR_FORMULA_VECTOR_PATTERNS_H
#define LR_FORMULA_VECTOR_PATTERNS_H

#include "formula/graph.h"
#include "formula/grid.h"
#include "formula/vector/noise.h"
#include "image/image.h"

/* From 0 to `last`, even for a NaN. Where `last` is no float, the next float down is the limit. */
INLINE vf held_within(vf x, int last)
{
    float most = (float)last;
    return vleast(vgreatest(vsplat(0), x),
                  vsplat(last > 1 << 24 ? most * (1 - FLT_EPSILON) : most));
}

/* ---- Grids ---- */

INLINE vf grid_cell(const lr_grid *grid, int axis, vf place)
{
    return vround_down(held_within(place, grid->def.size[axis] - 2));
}

INLINE uint32_t grid_stride(const lr_grid *grid, int axis)
{
    return (uint32_t)((axis > 0 ? grid->def.size[0] : 1) * (axis > 1 ? grid->def.size[1] : 1));
}

/* Gives the value and then, if `with_gradient`, its three derivatives. */
INLINE void grid_at(const lr_grid *grid, const vf place[3], bool with_gradient, vf results[4])
{
    const int parts = with_gradient ? 4 : 1;
    vf within[3], corners[8][4];
    vu first = vsplat_u(0);
    UNROLLED for (int axis = 0; axis < 3; axis++)
    {
        vf cell = grid_cell(grid, axis, place[axis]);
        within[axis] = held_within(place[axis] - cell, 1);
        first += vtruncate(cell) * grid_stride(grid, axis);
    }
    UNROLLED for (uint32_t i = 0; i < 8; i++) corners[i][0] =
        vgather(grid->def.values, first + ((i & 1) + (i >> 1 & 1) * grid_stride(grid, 1) +
                                           (i >> 2) * grid_stride(grid, 2)));
    UNROLLED for (int axis = 0; axis < 3; axis++)
    {
        const int pairs = 4 >> axis;
        UNROLLED for (int i = 0; i < pairs; i++)
        {
            vf rise = corners[2 * i + 1][0] - corners[2 * i][0];
            UNROLLED for (int j = 0; j <= axis; j++) corners[i][j] =
                mixed(corners[2 * i][j], corners[2 * i + 1][j], within[axis]);
            corners[i][1 + axis] = rise;
        }
    }
    UNROLLED for (int j = 0; j < parts; j++) results[j] = corners[0][j];
}

/* ---- Bitmaps ---- */

/* At whole x and y, counted from the top left. */
static inline void texel_at(const lr_bitmap *bitmap, vf x, vf y, bool srgb, vf rgba[4])
{
    vu index = vtruncate(held_within(y, bitmap->height - 1)) * (uint32_t)bitmap->width +
               vtruncate(held_within(x, bitmap->width - 1));
    for (uint32_t i = 0; i < 4; i++) {
        vf level;
        if (bitmap->format == LR_TEXELS_F32)
            level = vgather(bitmap->texels, 4 * index + i);
        else if (bitmap->format == LR_TEXELS_U16)
            level = vto_float((vu)vgather(bitmap->texels, 2 * index + i / 2) >> 16 * (i % 2) &
                              UINT16_MAX) /
                    (float)UINT16_MAX;
        else
            level = vto_float((vu)vgather(bitmap->texels, index) >> 8 * i & UINT8_MAX) /
                    (float)UINT8_MAX;
        if (srgb && i < 3)
            level = vselect(vless_equal(level, vsplat(0.04045F)), level * (1 / 12.92F),
                            exponential(2.4F * logarithm((level + 0.055F) / 1.055F)));
        rgba[i] = level;
    }
}

static inline void pattern_at(const lr_operation *operation, const vf point[3],
                              vf results[LR_MAX_RESULTS])
{
    vf found[4];
    voronoi_cell cell;
    switch (operation->op) {
    case LR_OP_NOISE:
        noise_at(point, operation->variant, false, false, results);
        return;
    case LR_OP_TEXTURE_NOISE:
        noise_at(point, operation->variant, true, false, results);
        return;
    case LR_OP_GRID:
        grid_at(operation->source, point, false, results);
        return;
    case LR_OP_HASH:
        results[0] = hash_at(point);
        return;
    case LR_OP_VORONOI:
        cell = voronoi_at(point);
        results[0] = cell.distance;
        results[1] = cell.number;
        return;
    case LR_OP_TEXEL:
        texel_at(operation->source, point[0], point[1], operation->variant, results);
        return;
    case LR_OP_VORONOI_GRADIENT:
        cell = voronoi_at(point);
        for (int axis = 0; axis < 3; axis++)
            results[axis] = voronoi_slope(&cell, axis);
        return;
    case LR_OP_GRID_GRADIENT:
        grid_at(operation->source, point, true, found);
        break;
    case LR_OP_NOISE_GRADIENT:
        noise_at(point, operation->variant, false, true, found);
        break;
    default:
        noise_at(point, operation->variant, true, true, found);
        break;
    }
    memcpy(results, found + 1, 3 * sizeof *results);
}

#endif

/* Noise, cells, grids and ramps, as terms. */
#include "base/vec3.h"
#include "formula/graph.h"

lr_term lr_term_noise(lr_recorder *recorder, lr_term3 p)
{
    return lr_record3(recorder, LR_OP_NOISE, p.x, p.y, p.z);
}

lr_term lr_term_fbm(lr_recorder *recorder, lr_term3 p, int octaves)
{
    if (octaves < 1 || octaves > LR_MAX_OCTAVES)
        return lr_recorder_fail(recorder, LR_ERROR_ARGUMENT, "octaves must be from 1 to 16");
    /* Noise is 0 at the points of its lattice, so the octaves' lattices are kept apart. */
    const lr_term3 shift = lr_constant3((lr_vec3){0.37, 0.61, 0.23});
    double weight = 1 / (2 - ldexp(2, -octaves));
    lr_term sum = lr_constant(0);
    for (int i = 0; i < octaves; i++) {
        if (i > 0)
            p = lr_term3_add(recorder, lr_term3_scale(recorder, p, lr_constant(2)), shift);
        lr_term noise;
        lr_record(recorder, (lr_operation){.op = LR_OP_NOISE, .variant = (uint32_t)i * 0x9e3779b9U},
                  (lr_term[]){p.x, p.y, p.z}, &noise);
        noise = lr_term_mul(recorder, noise, lr_constant(ldexp(weight, -i)));
        sum = lr_term_add(recorder, sum, noise);
    }
    return sum;
}

lr_term lr_term_hash(lr_recorder *recorder, lr_term3 p)
{
    return lr_record3(recorder, LR_OP_HASH, p.x, p.y, p.z);
}

lr_term lr_term_voronoi(lr_recorder *recorder, lr_term3 p, lr_term *cell)
{
    lr_term results[2];
    lr_record(recorder, (lr_operation){.op = LR_OP_VORONOI}, (lr_term[]){p.x, p.y, p.z}, results);
    *cell = results[1];
    return results[0];
}

lr_term lr_term_grid(lr_recorder *recorder, const lr_grid *grid, lr_term3 p)
{
    const lr_grid_def *def = lr_grid_definition(grid);
    const double mins[3] = {def->min.x, def->min.y, def->min.z};
    const double maxs[3] = {def->max.x, def->max.y, def->max.z};
    lr_term places[3] = {p.x, p.y, p.z}, beyond = lr_constant(-INFINITY), value;
    for (int axis = 0; axis < 3; axis++) {
        double cells = def->size[axis] - 1, scale = cells / (maxs[axis] - mins[axis]);
        /* Rounding must not put a point on a face of the box outside it. */
        double half = cells / 2 + 0x1p-20 * scale * fmax(fabs(mins[axis]), fabs(maxs[axis]));
        lr_term place = lr_term_sub(recorder, places[axis], lr_constant(mins[axis]));
        places[axis] = lr_term_mul(recorder, place, lr_constant(scale));
        place = lr_term_sub(recorder, places[axis], lr_constant(cells / 2));
        place = lr_term_sub(recorder, lr_record1(recorder, LR_OP_ABS, place), lr_constant(half));
        beyond = axis ? lr_term_max(recorder, beyond, place) : place;
    }
    lr_record(recorder, (lr_operation){.op = LR_OP_GRID, .source = grid}, places, &value);
    return lr_term_select(recorder, beyond, lr_constant(0), value);
}

/* ---- Ramps ---- */

static lr_term3 no_color(lr_recorder *recorder, const char *reason)
{
    lr_term nothing = lr_recorder_fail(recorder, LR_ERROR_ARGUMENT, reason);
    return (lr_term3){nothing, nothing, nothing};
}

lr_term3 lr_term3_ramp(lr_recorder *recorder, lr_term t, const lr_ramp_stop *stops, size_t count)
{
    if (count == 0)
        return no_color(recorder, "a ramp needs at least one stop");
    lr_term3 color = stops[0].color;
    for (size_t i = 1; i < count; i++) {
        double from = stops[i - 1].position, span = stops[i].position - from;
        if (!(span >= 0))
            return no_color(recorder, "a ramp's stops must be in rising order");
        lr_term part;
        if (span == 0) {
            part = lr_term_step(recorder, lr_constant(from), t);
        } else {
            part = lr_term_sub(recorder, t, lr_constant(from));
            part = lr_term_mul(recorder, part, lr_constant(1 / span));
            part = lr_term_clamp(recorder, part, lr_constant(0), lr_constant(1));
        }
        color = lr_term3_mix(recorder, color, stops[i].color, part);
    }
    return color;
}

enum { MAP_STOPS = 33 };

/* Even samples, in sRGB, of the maps by van der Walt and Smith, and of Mikhailov's Turbo. */
static const uint32_t colormaps[][MAP_STOPS] = {
    [LR_VIRIDIS] = {0x440154, 0x470d60, 0x48186a, 0x482374, 0x472d7b, 0x453681, 0x424086,
                    0x3f4989, 0x3b528b, 0x375a8d, 0x33638d, 0x2f6a8e, 0x2c728e, 0x297a8e,
                    0x26818e, 0x23898e, 0x21908c, 0x1f988b, 0x1f9f88, 0x21a685, 0x28ae80,
                    0x31b57b, 0x3ebc74, 0x4cc26c, 0x5dc963, 0x6ece58, 0x82d34c, 0x96d83f,
                    0xabdc32, 0xc0df24, 0xd5e21a, 0xeae51a, 0xfde725},
    [LR_MAGMA] = {0x000004, 0x030311, 0x0a0822, 0x130d33, 0x1d1146, 0x28115a, 0x36106a,
                  0x430f76, 0x50127c, 0x5d177f, 0x691c81, 0x762181, 0x822681, 0x8f2a81,
                  0x9c2e7f, 0xa9327d, 0xb63779, 0xc33b75, 0xcf4170, 0xdb486a, 0xe65163,
                  0xee5c5e, 0xf5695c, 0xf9785d, 0xfb8761, 0xfd9668, 0xfea571, 0xfeb47b,
                  0xfec387, 0xfed194, 0xfde0a2, 0xfceeb0, 0xfcfdbf},
    [LR_TURBO] = {0x30123b, 0x392a73, 0x4040a1, 0x4456c7, 0x466be3, 0x467ff6, 0x4293ff,
                  0x37a7fa, 0x29bbec, 0x1dcdd8, 0x18dcc3, 0x1ee8b0, 0x31f299, 0x4cf97e,
                  0x6bfd64, 0x8aff4d, 0xa3fd3c, 0xb8f735, 0xcced34, 0xdee037, 0xedd03a,
                  0xf8c03a, 0xfdae35, 0xfe982c, 0xfb8022, 0xf56817, 0xec520f, 0xe04009,
                  0xd23105, 0xc02302, 0xac1701, 0x950d01, 0x7a0403},
};

static lr_ramp_stop colormap_stop(lr_colormap map, size_t i)
{
    uint32_t hex = colormaps[map][i];
    lr_vec3 color = {lr_srgb_to_linear((hex >> 16) / 255.0),
                     lr_srgb_to_linear((hex >> 8 & 255) / 255.0),
                     lr_srgb_to_linear((hex & 255) / 255.0)};
    return (lr_ramp_stop){(double)i / (MAP_STOPS - 1), lr_constant3(color)};
}

lr_term3 lr_term3_colormap(lr_recorder *recorder, lr_term t, lr_colormap map)
{
    if ((size_t)map >= sizeof colormaps / sizeof *colormaps)
        return no_color(recorder, "unknown colour map");
    /* A plain number needs only the stops on either side. */
    size_t first = t.node ? 0 : (size_t)fmin(fmax(t.value * (MAP_STOPS - 1), 0), MAP_STOPS - 2);
    size_t count = t.node ? MAP_STOPS : 2;
    lr_ramp_stop stops[MAP_STOPS];
    for (size_t i = 0; i < count; i++)
        stops[i] = colormap_stop(map, first + i);
    return lr_term3_ramp(recorder, t, stops, count);
}

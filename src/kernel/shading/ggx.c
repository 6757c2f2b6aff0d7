/* The albedo tables run by roughness and by the root of the cosine, which gives grazing angles more
 * entries. Each render integrates them, in about a millisecond, so the source holds no fitted data.
 */
#include "kernel/shading/ggx.h"

#include <math.h>

enum { REFLECTION_SAMPLES = 512, GLASS_SAMPLES = 256, SHEEN_SAMPLES = 256 };

typedef struct {
    v3 view;
    vf alpha;
} entry;

static entry entry_at(int row, int column, int side)
{
    float roughness = (float)row / (float)(side - 1), root = (float)column / (float)(side - 1);
    vf cosine = vsplat(column ? root * root : 1e-4F);
    return (entry){{vsqrt(1 - cosine * cosine), cosine, vsplat(0)},
                   vsplat(row ? roughness * roughness : 1e-7F)};
}

INLINE v3 lattice_normal(entry at, uint32_t first, uint32_t count)
{
    vu number = vlane_numbers() + first;
    return visible_normal(
        at.view, at.alpha,
        (vpair){(vto_float(number) + 0.5F) / (float)count, fraction_of(number * 0x9e3779b9U)});
}

/* The part of a visible facet's light that gets out at this cosine; none if that is negative. */
INLINE vf unshadowed(entry at, vf cosine)
{
    vf root = masking_root(at.view.y, at.alpha);
    return vkeep(vpositive(cosine),
                 cosine * (at.view.y + root) /
                     (cosine * root + at.view.y * masking_root(cosine, at.alpha)));
}

static float mean_of(vf sums, int count)
{
    float total = 0;
    for (int i = 0; i < LANES; i++)
        total += sums[i];
    return total / (float)count;
}

static void integrate_reflection(entry at, float parts[2])
{
    vf all = vsplat(0), grazing = vsplat(0);
    for (uint32_t i = 0; i < REFLECTION_SAMPLES; i += LANES) {
        v3 half = lattice_normal(at, i, REFLECTION_SAMPLES);
        vf facing = v3_dot(at.view, half), kept = unshadowed(at, 2 * facing * half.y - at.view.y);
        all += kept;
        grazing += kept * schlick_weight(facing);
    }
    parts[0] = mean_of(all - grazing, REFLECTION_SAMPLES);
    parts[1] = mean_of(grazing, REFLECTION_SAMPLES);
}

static float integrate_glass(entry at, vf ratio)
{
    vf all = vsplat(0);
    for (uint32_t i = 0; i < GLASS_SAMPLES; i += LANES) {
        v3 half = lattice_normal(at, i, GLASS_SAMPLES);
        vf facing = v3_dot(at.view, half),
           down = -refracted(v3_negate(at.view), half, facing, ratio).y;
        all += vlerp(unshadowed(at, down), unshadowed(at, 2 * facing * half.y - at.view.y),
                     fresnel(facing, ratio));
    }
    return mean_of(all, GLASS_SAMPLES);
}

static float integrate_sheen(entry at, float roughness)
{
    vf all = vsplat(0);
    for (uint32_t i = 0; i < SHEEN_SAMPLES; i += LANES) {
        /* Sheen lies near the horizon, so the cosine is the square of an even number. */
        vu number = vlane_numbers() + i;
        vf root = (vto_float(number) + 0.5F) / SHEEN_SAMPLES, cosine = root * root;
        v3 toward =
            polar_direction(cosine, vsqrt(1 - cosine * cosine), fraction_of(number * 0x9e3779b9U));
        all += 4 * PI * root *
               sheen_value(sheen_alpha(vsplat(roughness)), v3_normalize(v3_add(toward, at.view)).y,
                           at.view.y, cosine);
    }
    return mean_of(all, SHEEN_SAMPLES);
}

static void fill_sheen_albedo(albedo_tables *tables)
{
    for (int i = 0; i < GGX_TABLE_SIDE; i++)
        for (int j = 0; j < GGX_TABLE_SIDE; j++)
            tables->sheen[i][j][0] = tables->sheen[i][j][1] =
                integrate_sheen(entry_at(i, j, GGX_TABLE_SIDE), (float)i / (GGX_TABLE_SIDE - 1));
}

/* Layers of the glass table run over ratios from 1/3 to 3, and lie closest near 1. */
static float layer_ratio(int layer)
{
    float place = 2 * (float)layer / (GLASS_TABLE_SIDE - 1) - 1,
          contrast = 0.5F * place * fabsf(place);
    return (1 + contrast) / (1 - contrast);
}

INLINE vf layer_of(vf ratio)
{
    vf contrast = (ratio - 1) / (ratio + 1);
    return 0.5F + 0.5F * vflip_sign(vsqrt(2 * vabs(contrast)), contrast);
}

void fill_ggx_albedo(lr_batch *batch)
{
    for (int i = 0; i < GGX_TABLE_SIDE; i++)
        for (int j = 0; j < GGX_TABLE_SIDE; j++)
            integrate_reflection(entry_at(i, j, GGX_TABLE_SIDE), batch->albedo.ggx[i][j]);
    if (batch->world->material_table->traits & LR_TRAIT_EXTENDED)
        fill_sheen_albedo(&batch->albedo);
    if (!(batch->world->material_table->traits & LR_TRAIT_FROSTED))
        return;
    for (int i = 0; i < GLASS_TABLE_SIDE; i++)
        for (int j = 0; j < GLASS_TABLE_SIDE; j++)
            for (int k = 0; k < GLASS_TABLE_SIDE; k++) {
                float *pair = batch->albedo.glass[k][i][j];
                pair[0] = pair[1] =
                    integrate_glass(entry_at(i, j, GLASS_TABLE_SIDE), vsplat(layer_ratio(k)));
                if (k)
                    batch->albedo.glass[k - 1][i][j][1] = pair[0];
            }
}

/* The entry before a place from 0 to 1, and the way to the next. A NaN gives the first. */
INLINE vu entry_before(vf place, uint32_t side, vf *part)
{
    place = vmin(vkeep(vpositive(place), place), vsplat(0.9999F)) * (float)(side - 1);
    vu index = vtruncate(place);
    *part = place - vto_float(index);
    return index;
}

/* Bilinear, in a square of pairs that starts `first` entries into the table. */
static vpair filter_pairs(const float *table, vu first, uint32_t side, vf roughness, vf cosine)
{
    vf a[4], b[4], down, across;
    vu row = entry_before(roughness, side, &down),
       column = entry_before(vsqrt(cosine), side, &across);
    indices at = spill(first + row * side + column);
    vload_rows4(table, 2, at.at, a);
    vload_rows4(table + 2 * (size_t)side, 2, at.at, b);
    return (vpair){vlerp(vlerp(a[0], a[2], across), vlerp(b[0], b[2], across), down),
                   vlerp(vlerp(a[1], a[3], across), vlerp(b[1], b[3], across), down)};
}

vpair reflection_albedo(const lr_batch *batch, vf roughness, vf cosine)
{
    return filter_pairs(batch->albedo.ggx[0][0], vsplat_u(0), GGX_TABLE_SIDE, roughness, cosine);
}

vf glass_albedo(const lr_batch *batch, vf roughness, vf cosine, vf ratio)
{
    if (!(batch->world->material_table->traits & LR_TRAIT_FROSTED))
        return vsplat(1);
    vf part;
    vu first = entry_before(layer_of(ratio), GLASS_TABLE_SIDE, &part) *
               (GLASS_TABLE_SIDE * GLASS_TABLE_SIDE);
    vpair layers =
        filter_pairs(batch->albedo.glass[0][0][0], first, GLASS_TABLE_SIDE, roughness, cosine);
    return vlerp(layers.u, layers.v, part);
}

vf sheen_albedo(const lr_batch *batch, vf roughness, vf cosine)
{
    return filter_pairs(batch->albedo.sheen[0][0], vsplat_u(0), GGX_TABLE_SIDE, roughness, cosine)
        .u;
}

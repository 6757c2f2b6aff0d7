/* Drawing bounces from what has been learnt about the light. */
#ifndef LR_KERNEL_INTEGRATORS_GUIDING_H
#define LR_KERNEL_INTEGRATORS_GUIDING_H

#include "kernel/interaction.h"
#include "kernel/lights/light.h"

typedef struct {
    vu region;
    vm is_guided;
    vf chance; /* of following the guide */
} guide_lookup;

/* The voxel of each point, and the bin of each direction. The renderer learns by these too. */
INLINE vu guide_voxel(const lr_guide *guide, v3 point, v3 normal)
{
    v3 place = v3_mul(v3_sub(point, v3_splat(guide->origin)), v3_splat(guide->scale)),
       size = v3_abs(normal);
    vm x = vless(vmax(size.y, size.z), size.x), y = ~x & vless(size.z, size.y);
    vu voxel = flag_if(x, 2) | flag_if(y, 4) |
               flag_if(vnegative(vselect(x, normal.x, vselect(y, normal.y, normal.z))), 1);
    const vf axes[] = {place.z, place.y, place.x};
    UNROLLED for (int i = 0; i < 3; i++) voxel =
        voxel * LR_GUIDE_VOXELS +
        (vtruncate(vclamp(axes[i], 0, LR_GUIDE_VOXELS - 1)) & (LR_GUIDE_VOXELS - 1));
    return voxel;
}

/* Folds the lower half of the octahedron out over the corners of the square, or back. */
INLINE vpair fold(vpair at, vm lower)
{
    return (vpair){vselect(lower, vflip_sign(1 - vabs(at.v), at.u), at.u),
                   vselect(lower, vflip_sign(1 - vabs(at.u), at.v), at.v)};
}

/* `stretch` gets the solid angle for a unit of the map's area. */
INLINE vu guide_bin(v3 direction, vf *stretch)
{
    vf norm = vabs(direction.x) + vabs(direction.y) + vabs(direction.z), inverse = 1 / norm;
    vpair at = fold((vpair){direction.x * inverse, direction.z * inverse}, vnegative(direction.y));
    const float half = LR_GUIDE_SIDE / 2.F - 1e-4F;
    *stretch = norm * norm * norm;
    return (vtruncate(vfma(at.v, vsplat(half), vsplat(half))) * LR_GUIDE_SIDE +
            vtruncate(vfma(at.u, vsplat(half), vsplat(half)))) &
           (LR_GUIDE_BINS - 1);
}

INLINE vu guide_byte(const lr_guide *guide, vu region, size_t offset, vu index)
{
    vu word = (vu)vgather((const char *)guide->regions + offset,
                          region * (uint32_t)STRIDE_OF(lr_guide_region) + index / 4);
    return word >> (index % 4 * 8) & 255;
}

INLINE guide_lookup look_up_guide(const lr_guide *guide, const interaction *isect)
{
    vu region = (vu)vgather(guide->voxels, guide_voxel(guide, isect->surface.point, isect->facing));
    vu traits = isect->material.traits;
    vm guided = vhas(traits, LR_IS_GUIDED) & ~vhas(traits, LR_TRAIT_ALL_SPECULAR);
    return (guide_lookup){region, guided,
                          vkeep(guided, GATHER(lr_guide_region, chance, guide->regions, region))};
}

INLINE v3 guide_direction(const lr_guide *guide, vu region, vpair random)
{
    vf place = random.u * LR_GUIDE_TICKETS;
    vu ticket = vtruncate(place) & (LR_GUIDE_TICKETS - 1);
    vu bin = guide_byte(guide, region, offsetof(lr_guide_region, tickets), ticket);
    /* Off the bin's edges, so that rounding cannot move the direction to one with no tickets. */
    vpair within = {vclamp(place - vto_float(ticket), 1e-3F, 0.999F),
                    vclamp(random.v, 1e-3F, 0.999F)};
    vpair at = {(vto_float(bin % LR_GUIDE_SIDE) + within.u) * (2.F / LR_GUIDE_SIDE) - 1,
                (vto_float(bin / LR_GUIDE_SIDE) + within.v) * (2.F / LR_GUIDE_SIDE) - 1};
    vf height = 1 - vabs(at.u) - vabs(at.v);
    at = fold(at, vnegative(height));
    return v3_normalize((v3){at.u, height, at.v});
}

/* Samples the mixture of the guide and the BSDF, and gives its density in `pdf`. The sample's own
 * pdf stays the BSDF's, which is what light sampling weighs itself against. */
static inline bsdf_sample sample_guided(const lr_batch *batch, const interaction *isect,
                                        guide_lookup found, sampler random, vf *pdf)
{
    const lr_guide *guide = batch->context->guide;
    vpair spot = draw_pair(batch, random, FOR_DIRECTION);
    vm follows = vless(spot.v, found.chance);
    spot.v = vselect(follows, spot.v, spot.v - found.chance) /
             vselect(follows, found.chance, 1 - found.chance);
    bsdf_randoms numbers = {.direction = spot,
                            .is_given = follows,
                            .given = guide_direction(guide, found.region, spot)};
    bsdf_sample next =
        sample_basic(&isect->material, &isect->incoming, spot, light_group_count(batch->world));
    vf cosine = v3_dot(numbers.given, isect->incoming.normal);
    next.direction = v3_select(follows, numbers.given, next.direction);
    next.pdf = vselect(follows, cosine * (1 / PI), next.pdf);
    if (isect->material.detailed) {
        numbers.choice = draw_one(batch, random, FOR_LOBE);
        sample_detailed(batch, &isect->material, &isect->incoming, &numbers, &next);
    }
    vf stretch;
    vu count = guide_byte(guide, found.region, offsetof(lr_guide_region, counts),
                          guide_bin(next.direction, &stretch));
    vf own = vto_float(count) * (LR_GUIDE_BINS / (4.F * LR_GUIDE_TICKETS)) / stretch;
    vm sharp = ~vpositive(next.pdf);
    *pdf = vkeep(~sharp, vlerp(next.pdf, vkeep(~next.crosses, own), found.chance));
    vf scale = vselect(sharp, 1 / (1 - found.chance), next.pdf / *pdf);
    next.weight = v3_keep(~follows | (vpositive(cosine) & ~sharp), v3_scale(next.weight, scale));
    return next;
}

#endif

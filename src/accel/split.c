#include "accel/split.h"

#include "base/hash.h"

#include <math.h>

/* A cluster of several times SAMPLE_SIZE boxes is judged by a sample of them. */
enum { MAX_BINS = 32, SAMPLE_SIZE = 16384 };
/* Past this depth clusters are halved, which bounds the depth whatever the boxes are. */
enum { HALVING_DEPTH = LR_BVH_MAX_DEPTH - LR_LINK_FIRST_BITS - 1 };

/* Slices of a cluster's centres, along all three axes at once. */
typedef struct {
    int count;
    vf start, scale;
} binning;

lr_cluster lr_cluster_of(const lr_box *boxes, size_t first, size_t count)
{
    lr_extent bounds = lr_empty_extent(), centers = lr_empty_extent();
    for (size_t i = first; i < first + count; i++) {
        lr_extent box = lr_extent_of(&boxes[i]);
        vf center = box.min + box.max;
        bounds = lr_joined(bounds, box);
        centers = lr_joined(centers, (lr_extent){center, center});
    }
    return (lr_cluster){first, count, bounds, centers};
}

static void split_at(const lr_box *boxes, const lr_cluster *whole, size_t count,
                     lr_cluster halves[2])
{
    halves[0] = lr_cluster_of(boxes, whole->first, count);
    halves[1] = lr_cluster_of(boxes, whole->first + count, whole->count - count);
}

static binning binning_for(const lr_cluster *cluster)
{
    int count = cluster->count / 4 + 4 < MAX_BINS ? (int)(cluster->count / 4 + 4) : MAX_BINS;
    vf span = cluster->centers.max - cluster->centers.min;
    vf scale = vkeep(vless(vsplat(1e-30F), span), 0.999F * (float)count / span);
    return (binning){count, cluster->centers.min, scale};
}

static inline vu bins_of(binning bins, lr_extent box)
{
    return vtruncate((box.min + box.max - bins.start) * bins.scale);
}

/* The cheapest plane: boxes whose bin along `axis` is below `bin` go left. False if none divides.
 */
static bool find_plane(const lr_box *boxes, size_t count, binning bins, int *axis, uint32_t *bin)
{
    lr_extent extents[3][MAX_BINS];
    uint32_t counts[3][MAX_BINS] = {0};
    for (int b = 0; b < bins.count; b++)
        extents[0][b] = extents[1][b] = extents[2][b] = lr_empty_extent();
    size_t stride = count < 4 * SAMPLE_SIZE ? 1 : count / SAMPLE_SIZE;
    for (size_t i = 0; i + stride <= count; i += stride) {
        lr_extent box = lr_extent_of(&boxes[stride > 1 ? i + lr_mix64(i) % stride : i]);
        vu at = bins_of(bins, box);
        UNROLLED for (int a = 0; a < 3; a++)
        {
            extents[a][at[a]] = lr_joined(extents[a][at[a]], box);
            counts[a][at[a]]++;
        }
    }
    float best = INFINITY;
    for (int a = 0; a < 3; a++) {
        float right_cost[MAX_BINS];
        lr_extent side = lr_empty_extent();
        uint32_t held = 0;
        for (int b = bins.count - 1; b > 0; b--) {
            side = lr_joined(side, extents[a][b]);
            held += counts[a][b];
            right_cost[b] = held ? lr_extent_area(side) * (float)held : INFINITY;
        }
        side = lr_empty_extent();
        held = 0;
        for (int b = 1; b < bins.count; b++) {
            side = lr_joined(side, extents[a][b - 1]);
            held += counts[a][b - 1];
            float cost = lr_extent_area(side) * (float)held + right_cost[b];
            if (held && cost < best) {
                best = cost;
                *axis = a;
                *bin = (uint32_t)b;
            }
        }
    }
    return best < INFINITY;
}

void lr_split(lr_box *boxes, const lr_cluster *whole, int depth, lr_cluster halves[2])
{
    lr_box *run = boxes + whole->first;
    binning bins = binning_for(whole);
    int axis = 0;
    uint32_t bin = 0;
    if (whole->count == 2 || depth >= HALVING_DEPTH ||
        !find_plane(run, whole->count, bins, &axis, &bin)) {
        split_at(boxes, whole, whole->count / 2, halves);
        return;
    }
    /* Always swapping costs less than a branch that cannot be predicted. */
    size_t left = 0;
    for (size_t i = 0; i < whole->count; i++) {
        lr_box box = run[i];
        vm below = vless_i((vi)bins_of(bins, lr_extent_of(&box)), (vi)vsplat_u(bin));
        run[i] = run[left];
        run[left] = box;
        left += vbits(below) >> axis & 1;
    }
    split_at(boxes, whole, left, halves);
}

/* Filtering bitmaps, whose texels stay as the file stored them and are decoded here. */
#ifndef LR_KERNEL_SHADING_BITMAP_H
#define LR_KERNEL_SHADING_BITMAP_H

#include "kernel/record.h"
#include "kernel/sampler.h"

typedef struct {
    v3 color;
    vf alpha;
} texel;

/* A lookup in each lane, and each in a bitmap of its own. */
typedef struct {
    vpair place; /* from (0, 0) at the top left to (1, 1) */
    vf width, height;
    vu flags;    /* see lr_flat_image */
    vu bitmap;   /* in the table */
    vm srgb;     /* never for floats */
    vm by_alpha; /* a texel's colour counts by its alpha, so that clear ones leave no fringe */
} bitmap_lookup;

/* Other lanes than `lanes` come back finite. */
texel filter_bitmaps(lr_bitmap *const *bitmaps, const bitmap_lookup *lookup, vm lanes)
    PER_ISA(filter_bitmaps);
/* One bitmap for all lanes: bilinear, with (0, 0) at the bottom left. */
texel filter_bitmap(const lr_bitmap *bitmap, vpair uv, lr_wrap across, lr_wrap up, bool srgb)
    PER_ISA(filter_bitmap);

INLINE texel choose_texel(vm mask, texel yes, texel no)
{
    return (texel){v3_select(mask, yes.color, no.color), vselect(mask, yes.alpha, no.alpha)};
}

#endif

#include "kernel/camera.h"

#include "base/hash.h"
#include "kernel/track.h"

typedef struct {
    _Alignas(64) uint32_t pixels[SLOTS]; /* x, and above it y */
    uint32_t numbers[SLOTS], seeds[SLOTS];
} sample_table;

typedef struct {
    vmatrix to_world;
    vf half_height, focus, lens_radius;
} vview;

static size_t list_samples(const lr_context *context, const lr_run *runs, size_t count,
                           camera_aim aim, sample_table *table)
{
    size_t slot = 0;
    for (const lr_run *run = runs; run < runs + count; slot += run++->count) {
        uint32_t pixel = run->y << 16 | run->x;
        uint32_t seed = aim == AIM_RANDOM ? (uint32_t)lr_mix64(context->seed + pixel) : 0;
        for (uint32_t i = 0; i < run->count; i += LANES) {
            vstore_u(table->pixels + slot + i, vsplat_u(pixel));
            vstore_u(table->numbers + slot + i, vlane_numbers() + (run->first_sample + i));
            vstore_u(table->seeds + slot + i, vsplat_u(seed));
        }
    }
    pad_slots(table->pixels, slot);
    pad_slots(table->numbers, slot);
    return slot;
}

static vview fixed_view(const lr_flat_view *view)
{
    return (vview){splat_matrix(&view->to_world), vsplat(view->half_height), vsplat(view->focus),
                   vsplat(view->lens_radius)};
}

static vview moving_view(const lr_world *world, vf time)
{
    _Static_assert(offsetof(lr_flat_view, to_world) == 0, "load_matrices reads it");
    const size_t stride = STRIDE_OF(lr_flat_view);
    const lr_flat_view *views = world->views.items;
    vmoment now = moment_in(vsplat_u((uint32_t)world->views.count - 1), time);
    vmatrix early = load_matrices(views, stride, now.index);
    vmatrix late = load_matrices(views + 1, stride, now.index);
    LOAD_FIELDS(from, lr_flat_view, half_height, 4, views, spill(now.index).at);
    LOAD_FIELDS(to, lr_flat_view, half_height, 4, views + 1, spill(now.index).at);
    return (vview){blend_matrices(&early, &late, now.part),
                   vlerp(NUMBER(from, half_height), NUMBER(to, half_height), now.part),
                   vlerp(NUMBER(from, focus), NUMBER(to, focus), now.part),
                   vlerp(NUMBER(from, lens_radius), NUMBER(to, lens_radius), now.part)};
}

/* `at` is in pixels from the image's centre, with v up; `lens` is in the camera's own space. */
INLINE vray ray_through(const lr_context *context, const vview *view, vpair at, v3 lens)
{
    lr_projection projection = context->world->shot->projection;
    vf pitch = view->half_height * (2 / (float)context->height);
    v3 target = {at.u * pitch, at.v * pitch, -view->focus};
    v3 toward = v3_sub(target, lens);
    if (projection == LR_ORTHOGRAPHIC) {
        toward = (v3){-lens.x, -lens.y, target.z};
        lens = (v3){lens.x + target.x, lens.y + target.y, lens.z};
    } else if (projection == LR_PANORAMA) {
        vangle around = vsincos(at.u / (float)context->width);
        vangle up = vsincos(at.v / (float)(2 * context->height));
        toward = (v3){up.cosine * around.sine, up.sine, -up.cosine * around.cosine};
        lens = v3_zero();
    }
    return new_ray(matrix_point(&view->to_world, lens),
                   v3_normalize(matrix_vector(&view->to_world, toward)));
}

/* Roberts' R2 sequence, which starts at the centre. */
INLINE vpair even_offset(vu number)
{
    return (vpair){fraction_of(number * 0xc13fa9a9U + 0x80000000U),
                   fraction_of(number * 0x91e10da6U + 0x80000000U)};
}

INLINE v3 lens_point(vpair spot, vf radius)
{
    vangle around = vsincos(spot.v);
    radius *= vsqrt(spot.u);
    return (v3){radius * around.cosine, radius * around.sine, vsplat(0)};
}

static bool has_lens(const lr_world *world)
{
    for (size_t i = 0; i < world->views.count; i++)
        if (world->views.items[i].lens_radius > 0)
            return true;
    return false;
}

static void clear_results(lr_batch *batch, size_t count)
{
    vf black_and_opaque = vkeep(vis(vlane_numbers() & 3, 3), vsplat(1));
    for (size_t i = 0; i < count; i += LANES / 4)
        vstore(batch->radiance[i], black_and_opaque);
    if (batch->context->aovs)
        memset(batch->aovs, 0, count * sizeof *batch->aovs);
    if (batch->world->material_table->traits & LR_TRAIT_MEDIUM)
        for (size_t i = 0; i < count; i++)
            batch->bank.media[i] = batch->context->camera_media;
}

void start_paths(lr_batch *batch, const lr_run *runs, size_t count, camera_aim aim)
{
    /* A copy, since the loop's stores could otherwise alias it. */
    const lr_context copy = *batch->context, *context = &copy;
    const lr_world *world = batch->world;
    sample_table table;
    size_t total = list_samples(context, runs, count, aim, &table);
    bool blurs = aim == AIM_RANDOM && has_lens(world);
    vview view = fixed_view(world->views.items);
    batch->bounce = batch->stage = 0;
    for (size_t i = 0; i < total; i += LANES) {
        uint32_t *slots = batch->next.slots + i;
        vstore_u(slots, vlane_numbers() + (uint32_t)i);
        vu pixel = vload_u(table.pixels + i), number = vload_u(table.numbers + i);
        sampler random = {number % LR_POINT_ROWS,
                          remix(remix(vload_u(table.seeds + i) + number / LR_POINT_ROWS))};
        vpair at = aim == AIM_RANDOM ? draw_from(context->points, random, 0, FOR_PIXEL)
                                     : even_offset(number);
        at.u += vto_float(pixel & 0xffff) - 0.5F * (float)context->width;
        at.v = 0.5F * (float)context->height - vto_float(pixel >> 16) - at.v;
        if (world->moves) {
            vf time = aim == AIM_CENTER ? vsplat(0) : draw_one(batch, random, FOR_TIME);
            vstore(batch->times + i, time);
            if (world->views.count > 1)
                view = moving_view(world, time);
        }
        v3 lens =
            blurs ? lens_point(draw_from(context->points, random, 0, FOR_LENS), view.lens_radius)
                  : v3_zero();
        store_rays(batch->bank.rays, slots, ray_through(context, &view, at, lens));
        store_paths(batch, slots, (vpath){.throughput = v3_grey(vsplat(1)), .random = random});
    }
    batch->next.count = total;
    close_list(&batch->next);
    clear_results(batch, total);
}

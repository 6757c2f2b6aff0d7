/* lr_random_scatter: Poisson-disk sampling by dart throwing, largest sphere first. A grid finds the
 * neighbours; it only saves time, and has no effect on where the spheres go. */
#include "luaray/random.h"

#include "base/error.h"
#include "base/interrupt.h"
#include "base/memory.h"
#include "base/vec3.h"

#include <stdio.h>

/* The number of throws allowed grows with each sphere placed, so a hopeless request fails soon. */
#define FIRST_THROWS 2000000
#define THROWS_PER_SPHERE 20

#define CELLS_PER_SPHERE 4

typedef struct {
    double radius;
    uint32_t index;
} pending_sphere;

typedef struct {
    lr_ball ball;
    uint32_t next; /* in the same cell; counted from 1, with 0 for none */
} entry;

typedef struct {
    lr_vec3 origin;
    double side; /* at least the largest diameter, so only adjacent cells can overlap */
    int size[3];
    uint32_t *cells; /* the first entry of each, counted from 1 */
    entry *entries;
    uint32_t count;
} grid;

static lr_vec3 extent_of(const lr_scatter_def *def)
{
    lr_vec3 extent = vec3_sub(def->box.max, def->box.min);
    if (def->on_floor)
        extent.y = 0;
    return extent;
}

static bool grid_create(grid *g, const lr_scatter_def *def, lr_error *error)
{
    lr_vec3 extent = extent_of(def);
    g->origin = def->box.min;
    g->side = 2.001 * def->max_radius + vec3_max_abs(extent) * 1e-9;
    for (;;) {
        lr_vec3 size = {floor(extent.x / g->side) + 1, floor(extent.y / g->side) + 1,
                        floor(extent.z / g->side) + 1};
        double cells = size.x * size.y * size.z;
        if (cells <= CELLS_PER_SPHERE * (double)def->count) {
            g->size[0] = (int)size.x;
            g->size[1] = (int)size.y;
            g->size[2] = (int)size.z;
            g->cells = lr_alloc((size_t)cells, sizeof *g->cells, error);
            g->entries = lr_alloc(def->count, sizeof *g->entries, error);
            return g->cells && g->entries;
        }
        g->side *= 1.1;
    }
}

static int cell_along(const grid *g, int axis, double offset)
{
    double cell = offset / g->side;
    if (cell <= 0)
        return 0;
    return cell < g->size[axis] ? (int)cell : g->size[axis] - 1;
}

static void cell_of(const grid *g, lr_vec3 point, int cell[3])
{
    cell[0] = cell_along(g, 0, point.x - g->origin.x);
    cell[1] = cell_along(g, 1, point.y - g->origin.y);
    cell[2] = cell_along(g, 2, point.z - g->origin.z);
}

static uint32_t *cell_at(const grid *g, int x, int y, int z)
{
    return &g->cells[((size_t)y * g->size[2] + z) * g->size[0] + x];
}

static bool overlaps_any(const grid *g, uint32_t first, const lr_ball *ball)
{
    for (uint32_t i = first; i; i = g->entries[i - 1].next) {
        const lr_ball *other = &g->entries[i - 1].ball;
        lr_vec3 gap = vec3_sub(ball->center, other->center);
        double touching = ball->radius + other->radius;
        if (vec3_dot(gap, gap) < touching * touching)
            return true;
    }
    return false;
}

static bool try_to_place(grid *g, const lr_ball *ball)
{
    int home[3];
    cell_of(g, ball->center, home);
    uint32_t *own = cell_at(g, home[0], home[1], home[2]);
    if (overlaps_any(g, *own, ball)) /* the likeliest cell first */
        return false;

    int low[3];
    int high[3];
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = home[axis] > 0 ? home[axis] - 1 : 0;
        high[axis] = home[axis] + 1 < g->size[axis] ? home[axis] + 1 : home[axis];
    }
    for (int y = low[1]; y <= high[1]; y++)
        for (int z = low[2]; z <= high[2]; z++)
            for (int x = low[0]; x <= high[0]; x++)
                if (cell_at(g, x, y, z) != own && overlaps_any(g, *cell_at(g, x, y, z), ball))
                    return false;

    g->entries[g->count++] = (entry){*ball, *own};
    *own = g->count;
    return true;
}

static lr_vec3 throw_dart(lr_random *rng, const lr_scatter_def *def, double radius)
{
    lr_vec3 center = lr_random_vec3(rng, def->box.min, def->box.max);
    if (def->on_floor)
        center.y = def->box.min.y + radius;
    return center;
}

static int larger_first(const void *first, const void *second)
{
    const pending_sphere *a = first;
    const pending_sphere *b = second;
    if (a->radius != b->radius)
        return a->radius > b->radius ? -1 : 1;
    return a->index < b->index ? -1 : 1;
}

static bool fail_to_fit(size_t count, const char *cause, lr_error *error)
{
    return lr_fail(error, LR_ERROR_ARGUMENT,
                   "%zu spheres do not fit between min and max: %s (lower count or radius)", count,
                   cause);
}

static bool draw_radii(lr_random *rng, const lr_scatter_def *def, pending_sphere *queue,
                       lr_error *error)
{
    lr_vec3 room = vec3_add(extent_of(def), vec3_splat(2 * def->max_radius));
    double volume_left = room.x * room.y * room.z;
    for (uint32_t i = 0; i < def->count; i++) {
        double radius = lr_random_float(rng, def->min_radius, def->max_radius);
        queue[i] = (pending_sphere){radius, i};
        volume_left -= 4 * LR_PI / 3 * radius * radius * radius;
        if (volume_left < 0)
            return fail_to_fit(def->count, "their volume is more than there is", error);
    }
    if (def->min_radius < def->max_radius)
        qsort(queue, def->count, sizeof *queue, larger_first);
    return true;
}

static bool place_all(lr_random *rng, const lr_scatter_def *def, const pending_sphere *queue,
                      grid *g, lr_ball *balls, lr_error *error)
{
    for (size_t throws = 0; g->count < def->count; throws++) {
        if (throws > FIRST_THROWS + THROWS_PER_SPHERE * (size_t)g->count) {
            char cause[64];
            snprintf(cause, sizeof cause, "found room for only %zu", (size_t)g->count);
            return fail_to_fit(def->count, cause, error);
        }
        if (!lr_keep_going(error))
            return false;
        pending_sphere next = queue[g->count];
        lr_ball ball = {throw_dart(rng, def, next.radius), next.radius};
        if (try_to_place(g, &ball))
            balls[next.index] = ball;
    }
    return true;
}

static bool check_definition(const lr_scatter_def *def, lr_error *error)
{
    lr_vec3 extent = extent_of(def);
    if (def->count > LR_MAX_SCATTER)
        return lr_fail(error, LR_ERROR_LIMIT, "count must be at most %d", LR_MAX_SCATTER);
    if (!(def->min_radius >= 1 / LR_MAX_MAGNITUDE && def->max_radius <= LR_MAX_MAGNITUDE &&
          def->min_radius <= def->max_radius))
        return lr_fail(error, LR_ERROR_ARGUMENT,
                       "the radii must be in rising order, from 1e-12 to 1e12");
    if (!(extent.x >= 0 && extent.y >= 0 && extent.z >= 0))
        return lr_fail(error, LR_ERROR_ARGUMENT, "min and max must be in rising order");
    if (!vec3_is_finite(def->box.min) || !vec3_is_finite(def->box.max) ||
        fmax(vec3_max_abs(def->box.min), vec3_max_abs(def->box.max)) > LR_MAX_MAGNITUDE)
        return lr_fail(error, LR_ERROR_ARGUMENT, "min and max must be within 1e12 of the origin");
    return true;
}

lr_scatter_def lr_scatter_defaults(void)
{
    return (lr_scatter_def){.min_radius = 1, .max_radius = 1};
}

bool lr_random_scatter(lr_random *rng, const lr_scatter_def *def, lr_ball *balls, lr_error *error)
{
    if (!check_definition(def, error))
        return false;
    if (def->count == 0)
        return true;
    lr_random advanced = *rng;
    grid g = {0};
    pending_sphere *queue = lr_alloc_raw(def->count, sizeof *queue, error);
    bool ok = queue && draw_radii(&advanced, def, queue, error) && grid_create(&g, def, error) &&
              place_all(&advanced, def, queue, &g, balls, error);
    free(g.entries);
    free(g.cells);
    free(queue);
    if (ok)
        *rng = advanced;
    return ok;
}

#include "accel/presplit.h"

#include "base/error.h"

/* Where a line would meet this many boxes, every sliver is cut. Elsewhere only the large ones are,
 * since pieces make the tree deeper. */
static const float CROWDED = 16;
enum { FEWEST_BOXES = 48, MAX_PIECES = 256, MAX_CUTS = 1 << 19, MAX_BOXES = 1 << 24 };
enum { GRID_BITS = 22, SAMPLES = 4096 };

typedef struct {
    lr_boxes *boxes;
    lr_hulls hulls;
    const lr_axes *axes;
    /* Cuts follow one grid, coarse planes first, so that neighbours' pieces line up. */
    vf grid_origin;
    float grid_scale;
} cutter;

static bool hull_of(const cutter *self, uint32_t id, lr_hull *hull)
{
    if (!self->hulls.hull(self->hulls.context, id, hull))
        return false;
    if (self->axes)
        *hull = lr_turned_hull(self->axes, hull);
    return true;
}

/* More for a primitive that fills less of its box. */
static float cuts_wanted(const lr_hull *hull)
{
    lr_extent box = lr_hull_extent(hull);
    vf a = lr_point_of(hull->corners[0]), size = box.max - box.min;
    vf u = lr_point_of(hull->corners[1]) - a, v = lr_point_of(hull->corners[2]) - a;
    vf shadows = vabs((vf){u[1], u[2], u[0]} * (vf){v[2], v[0], v[1]} -
                      (vf){u[2], u[0], u[1]} * (vf){v[1], v[2], v[0]});
    /* The area that the boxes of ever smaller pieces tend to. */
    float ideal = 0.5F * (shadows[0] + shadows[1] + shadows[2]) +
                  4 * hull->radius * (size[0] + size[1] + size[2]);
    float area = lr_extent_area(box);
    return area > 4 * ideal ? 0.5F * sqrtf(area / (ideal + 1e-6F * area)) - 1 : 0;
}

/* The coarsest plane of the grid that crosses the piece. */
static bool choose_plane(const cutter *self, lr_extent piece, int *axis, float *plane)
{
    vf margin = (piece.max - piece.min) * 0.05F;
    vu low = vtruncate((piece.min + margin - self->grid_origin) * self->grid_scale);
    vu high = vtruncate((piece.max - margin - self->grid_origin) * self->grid_scale);
    vu differ = low ^ high;
    *axis = differ[0] > differ[1] ? 0 : 1;
    *axis = differ[*axis] > differ[2] ? *axis : 2;
    if (!differ[*axis])
        return false;
    int level = 31 - __builtin_clz(differ[*axis]);
    *plane = self->grid_origin[*axis] + (float)(high[*axis] >> level << level) / self->grid_scale;
    return piece.min[*axis] < *plane && *plane < piece.max[*axis];
}

/* In doubles: a piece near zero of a triangle that reaches far must keep its own precision. */
static vf crossing(const float *from, const float *to, int axis, float plane)
{
    double part = ((double)plane - from[axis]) / ((double)to[axis] - from[axis]);
    vf point = {0};
    for (int i = 0; i < 3; i++)
        point[i] = i == axis ? plane : (float)(from[i] + ((double)to[i] - from[i]) * part);
    return point;
}

static bool clip(const lr_hull *hull, lr_extent piece, int axis, float plane, lr_extent sides[2])
{
    sides[0] = sides[1] = lr_empty_extent();
    for (int i = 0; i < 3; i++) {
        const float *from = hull->corners[i], *to = hull->corners[(i + 1) % 3];
        bool above = from[axis] > plane;
        sides[above] = lr_joined(sides[above], (lr_extent){lr_point_of(from), lr_point_of(from)});
        if (above == (to[axis] > plane))
            continue;
        vf point = crossing(from, to, axis, plane);
        for (int side = 0; side < 2; side++)
            sides[side] = lr_joined(sides[side], (lr_extent){point, point});
    }
    for (int side = 0; side < 2; side++) {
        sides[side] =
            (lr_extent){vmax(sides[side].min, piece.min), vmin(sides[side].max, piece.max)};
        if (vany(vless(sides[side].max, sides[side].min)))
            return false;
    }
    return true;
}

/* Puts the first piece at `place`, and appends the others. Pieces leave out the hull's radius. */
static void cut(cutter *self, const lr_hull *hull, lr_extent piece, size_t cuts, lr_box *place)
{
    int axis;
    float plane;
    lr_extent sides[2];
    if (!cuts || !choose_plane(self, piece, &axis, &plane) ||
        !clip(hull, piece, axis, plane, sides)) {
        *place = lr_box_of(lr_grown(piece, hull->radius), place->id);
        return;
    }
    float below = vhighest(sides[0].max - sides[0].min),
          above = vhighest(sides[1].max - sides[1].min);
    size_t cuts_below = (size_t)((float)(cuts - 1) * (below / (below + above)) + 0.5F);
    lr_box *added = &self->boxes->items[self->boxes->count++];
    added->id = place->id;
    cut(self, hull, sides[0], cuts_below, place);
    cut(self, hull, sides[1], cuts - 1 - cuts_below, added);
}

/* The share of the cuts wanted that there is room for, judged by a sample. */
static float granted_share(const cutter *self)
{
    size_t count = self->boxes->count, step = count / SAMPLES | 1;
    double wanted = 0;
    for (size_t i = 0; i < count; i += step) {
        lr_hull hull;
        wanted += hull_of(self, self->boxes->items[i].id, &hull) ? cuts_wanted(&hull) : 0;
    }
    return (float)(1 / fmax(1, wanted * (double)step / MAX_CUTS));
}

bool lr_presplit(lr_boxes *boxes, lr_hulls hulls, const lr_axes *axes, const atomic_bool *cancel,
                 lr_error *error)
{
    size_t count = boxes->count, most = count + 2 * (size_t)MAX_CUTS;
    if (count < FEWEST_BOXES || count > MAX_BOXES)
        return true;
    lr_extent whole = lr_empty_extent();
    double area = 0;
    for (size_t i = 0; i < count; i++) {
        whole = lr_joined(whole, lr_extent_of(&boxes->items[i]));
        area += lr_extent_area(lr_extent_of(&boxes->items[i]));
    }
    float size = vhighest(whole.max - whole.min);
    if (!(size > 1e-20F))
        return true;
    /* A box of n * n times this area gets n cuts at most. */
    float unit = area < CROWDED * lr_extent_area(whole) ? (float)(4 * area / (double)count) : 0;
    cutter self = {boxes, hulls, axes, whole.min, (1 << GRID_BITS) / size};
    float share = granted_share(&self);
    for (size_t i = 0; i < count && boxes->count < most; i++) {
        lr_hull hull;
        if (lr_cancelled(cancel))
            return lr_fail_cancelled(error);
        float own_area = lr_extent_area(lr_extent_of(&boxes->items[i]));
        if (own_area < unit || !hull_of(&self, boxes->items[i].id, &hull))
            continue;
        float wanted = fminf(cuts_wanted(&hull) * share, sqrtf(own_area / unit));
        size_t cuts = wanted < MAX_PIECES ? (size_t)wanted : MAX_PIECES - 1;
        if (!cuts)
            continue;
        if (!lr_array_reserve(boxes, cuts, error))
            return false;
        lr_hull core = hull;
        core.radius = 0;
        cut(&self, &hull, lr_hull_extent(&core), cuts, &boxes->items[i]);
    }
    return true;
}

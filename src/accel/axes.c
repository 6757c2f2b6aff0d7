#include "accel/axes.h"

#include "base/hash.h"
#include "base/vec3.h"

enum { FEWEST_BOXES = 64, SAMPLES = 256, CANDIDATES = 8 };
/* Turning each ray has a cost, so the boxes' area must fall to this share. */
static const double WORTHWHILE = 0.7;
/* Of a point's size. It also covers turning rays that start a few dozen times as far out. */
static const float TURN_ERROR = 64 * FLT_EPSILON;

static vf turned(const lr_axes *axes, vf point, bool as_sizes)
{
    vf sum = {0};
    for (int i = 0; i < 3; i++) {
        vf column = {axes->rows[0][i], axes->rows[1][i], axes->rows[2][i], 0};
        sum += (as_sizes ? vabs(column) : column) * point[i];
    }
    return sum;
}

lr_hull lr_turned_hull(const lr_axes *axes, const lr_hull *hull)
{
    lr_hull result;
    vf size = {0};
    for (int i = 0; i < 3; i++) {
        vf corner = turned(axes, lr_point_of(hull->corners[i]), false);
        memcpy(result.corners[i], &corner, sizeof result.corners[i]);
        size = vmax(size, vabs(corner));
    }
    result.radius = hull->radius + (vhighest(size) + hull->radius) * TURN_ERROR;
    return result;
}

lr_extent lr_turned_extent(const lr_axes *axes, lr_hulls hulls, const lr_box *box)
{
    lr_hull hull;
    if (hulls.hull(hulls.context, box->id, &hull)) {
        hull = lr_turned_hull(axes, &hull);
        return lr_hull_extent(&hull);
    }
    lr_extent own = lr_extent_of(box);
    vf center = turned(axes, (own.min + own.max) * 0.5F, false);
    vf half = turned(axes, (own.max - own.min) * 0.5F, true);
    return lr_grown((lr_extent){center - half, center + half},
                    vhighest(vabs(center) + half) * TURN_ERROR);
}

/* Along its middle-sized edge, which in half a rectangle is the long side, and across its face. */
static bool axes_of(const lr_hull *hull, lr_axes *axes)
{
    lr_vec3 edges[3];
    double lengths[3];
    for (int i = 0; i < 3; i++) {
        edges[i] = vec3_sub(vec3_from_floats(hull->corners[(i + 1) % 3]),
                            vec3_from_floats(hull->corners[i]));
        lengths[i] = vec3_length(edges[i]);
    }
    int middle = 0;
    while (middle < 2 && (lengths[middle] - lengths[(middle + 1) % 3]) *
                                 (lengths[middle] - lengths[(middle + 2) % 3]) >
                             0)
        middle++;
    if (!(lengths[middle] > 0))
        return false;
    lr_vec3 along = vec3_scale(edges[middle], 1 / lengths[middle]);
    lr_vec3 across = vec3_cross(along, edges[(middle + 1) % 3]);
    if (vec3_length(across) <= 1e-6 * lengths[middle])
        across = vec3_cross(along, fabs(along.x) < 0.6 ? (lr_vec3){1, 0, 0} : (lr_vec3){0, 1, 0});
    across = vec3_normalize(across);
    vec3_to_floats(along, axes->rows[0]);
    vec3_to_floats(across, axes->rows[1]);
    vec3_to_floats(vec3_cross(along, across), axes->rows[2]);
    return true;
}

static const lr_box *sample_of(const lr_box *boxes, size_t count, size_t sample)
{
    return &boxes[count <= SAMPLES ? sample % count : lr_mix64(sample + 1) % count];
}

/* Square roots keep one large primitive from deciding for all. `axes` may be NULL. */
static double sampled_area(const lr_box *boxes, size_t count, lr_hulls hulls, const lr_axes *axes)
{
    double sum = 0;
    for (size_t i = 0; i < SAMPLES && i < count; i++) {
        const lr_box *box = sample_of(boxes, count, i);
        sum += sqrtf(lr_extent_area(axes ? lr_turned_extent(axes, hulls, box) : lr_extent_of(box)));
    }
    return sum * sum;
}

bool lr_choose_axes(const lr_box *boxes, size_t count, lr_hulls hulls, lr_axes *axes)
{
    if (count < FEWEST_BOXES)
        return false;
    double least = WORTHWHILE * sampled_area(boxes, count, hulls, NULL);
    bool found = false;
    for (size_t i = 0; i < CANDIDATES; i++) {
        lr_hull hull;
        lr_axes tried;
        if (!hulls.hull(hulls.context, sample_of(boxes, count, 29 * i)->id, &hull) ||
            !axes_of(&hull, &tried))
            continue;
        double area = sampled_area(boxes, count, hulls, &tried);
        if (area < least) {
            least = area;
            *axes = tried;
            found = true;
        }
    }
    return found;
}

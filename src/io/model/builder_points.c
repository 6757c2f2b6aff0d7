/* From a builder that has points alone to a set of spheres. */
#include "base/interrupt.h"
#include "io/model/builder.h"
#include "scene/check.h"

/* The fourth nearest neighbour is one step away on a square grid, and about as far among scattered
 * points of the same density. */
enum { NEIGHBOURS = 4, PROBES = 63 };

/* In steps: neighbours overlap a little, so that a scanned surface looks closed. */
#define RADIUS_IN_STEPS 0.6

bool lr_builder_is_point_cloud(const lr_builder *builder)
{
    /* Points with uvs are a textured model whose faces were cut off. */
    return builder->counts[LR_POSITION] > 0 && builder->indices[LR_POSITION].count == 0 &&
           builder->counts[LR_UV] == 0 && !builder->has_lines;
}

/* The distance from `probe` to its farthest neighbour, or 0 if all points lie on it. */
static double spacing_at(const float *probe, const lr_floats *points)
{
    double nearest[NEIGHBOURS]; /* squared, and ascending */
    int found = 0;
    for (const float *point = points->items; point < points->items + points->count; point += 3) {
        lr_vec3 gap = vec3_sub(vec3_from_floats(point), vec3_from_floats(probe));
        double squared = vec3_dot(gap, gap);
        if ((found == NEIGHBOURS && squared >= nearest[NEIGHBOURS - 1]) || squared == 0)
            continue;
        found += found < NEIGHBOURS;
        int place = found - 1;
        for (; place > 0 && nearest[place - 1] > squared; place--)
            nearest[place] = nearest[place - 1];
        nearest[place] = squared;
    }
    if (found == 0)
        return 0;
    return sqrt(nearest[found == NEIGHBOURS ? NEIGHBOURS - 1 : 0]);
}

static int compare_doubles(const void *a, const void *b)
{
    double first = *(const double *)a, second = *(const double *)b;
    return first < second ? -1 : first > second;
}

/* The median over a few points, so that stray ones do not count. They are picked by the golden
 * ratio, which does not fall in step with a scanner's rows. */
static bool measure_spacing(const lr_floats *points, double *spacing, lr_error *error)
{
    double spacings[PROBES];
    size_t count = points->count / 3;
    for (int i = 0; i < PROBES; i++) {
        if (!lr_keep_going(error))
            return false;
        size_t probe = (size_t)(fmod(0.6180339887498949 * (i + 1), 1) * (double)count);
        spacings[i] = spacing_at(points->items + 3 * probe, points);
    }
    qsort(spacings, PROBES, sizeof *spacings, compare_doubles);
    *spacing = spacings[PROBES / 2] > 0 ? spacings[PROBES / 2] : 1;
    return true;
}

lr_spheres *lr_builder_finish_points(lr_builder *builder, const lr_model_options *options,
                                     lr_vec3 *origin, lr_error *error)
{
    const lr_floats *points = &builder->values[LR_POSITION];
    double spacing = 0;
    if (!lr_builder_place(builder, options, error) ||
        (options->radius == 0 && !measure_spacing(points, &spacing, error)) ||
        (builder->colors.count > 0 && !lr_builder_pad_colors(builder, error)))
        return NULL;
    float plain = (float)lr_material_defaults(LR_LAMBERTIAN).color.value.x;
    for (size_t i = 0; i < builder->colors.count; i++)
        if (builder->colors.items[i] < 0)
            builder->colors.items[i] = plain;
    float radius =
        (float)(options->radius != 0 ? options->radius
                                     : fmin(fmax(RADIUS_IN_STEPS * spacing, 2 * LR_MIN_MAGNITUDE),
                                            LR_MAX_MAGNITUDE / 2));
    lr_spheres_def def = lr_spheres_defaults();
    def.count = builder->counts[LR_POSITION];
    def.centers = points->items;
    def.radii = &radius;
    def.radius_stride = 0;
    def.colors = builder->colors.count ? builder->colors.items : NULL;
    *origin = (lr_vec3){builder->origin[0], builder->origin[1], builder->origin[2]};
    return lr_spheres_create(&def, error);
}

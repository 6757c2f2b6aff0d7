#include "io/model/smoothing_groups.h"

#include "base/interrupt.h"
#include "base/vec3.h"

/* Groups are done one after another, so a vertex needs to remember only its latest. */
typedef struct {
    uint32_t group, normal;
} latest_normal;

static int compare_runs(const void *a, const void *b)
{
    const lr_smoothing_run *first = a, *second = b;
    if (first->group != second->group)
        return first->group < second->group ? -1 : 1;
    return first->first < second->first ? -1 : first->first > second->first;
}

static bool all_have_normals(const lr_builder *builder)
{
    const lr_indices *normals = &builder->indices[LR_NORMAL];
    for (size_t i = 0; i < builder->smoothing_runs.count; i++) {
        const lr_smoothing_run *run = &builder->smoothing_runs.items[i];
        for (size_t corner = 3 * (size_t)run->first; corner < 3 * (size_t)run->end; corner++)
            if (normals->count == 0 || normals->items[corner] == LR_NO_INDEX)
                return false;
    }
    return true;
}

/* Weighs the face by its angle at each vertex, as `smooth = true` does. */
static bool add_triangle(lr_builder *builder, size_t triangle, uint32_t group,
                         latest_normal *latest, lr_error *error)
{
    const uint32_t *vertices = builder->indices[LR_POSITION].items + 3 * triangle;
    uint32_t *normals = builder->indices[LR_NORMAL].items + 3 * triangle;
    lr_vec3 points[3];
    for (size_t i = 0; i < 3; i++)
        points[i] = vec3_from_floats(builder->values[LR_POSITION].items + 3 * (size_t)vertices[i]);
    lr_vec3 across = vec3_cross(vec3_sub(points[1], points[0]), vec3_sub(points[2], points[0]));
    double length = vec3_length(across);
    for (size_t i = 0; i < 3; i++) {
        latest_normal *shared = &latest[vertices[i]];
        if (shared->group != group) {
            *shared = (latest_normal){group, (uint32_t)builder->counts[LR_NORMAL]};
            if (!lr_builder_add(builder, LR_NORMAL, (double[3]){0}, error))
                return false;
        }
        if (normals[i] == LR_NO_INDEX)
            normals[i] = shared->normal;
        if (length == 0)
            continue;
        double angle = atan2(length, vec3_dot(vec3_sub(points[(i + 1) % 3], points[i]),
                                              vec3_sub(points[(i + 2) % 3], points[i])));
        float *sum = builder->values[LR_NORMAL].items + 3 * (size_t)shared->normal;
        vec3_to_floats(vec3_add(vec3_from_floats(sum), vec3_scale(across, angle / length)), sum);
    }
    return true;
}

bool lr_smooth_groups(lr_builder *builder, lr_error *error)
{
    if (all_have_normals(builder))
        return true;
    lr_indices *normals = &builder->indices[LR_NORMAL];
    size_t missing = builder->indices[LR_POSITION].count - normals->count;
    if (!lr_array_reserve(normals, missing, error))
        return false;
    for (; missing > 0; missing--)
        normals->items[normals->count++] = LR_NO_INDEX;

    lr_smoothing_run *runs = builder->smoothing_runs.items;
    qsort(runs, builder->smoothing_runs.count, sizeof *runs, compare_runs);
    size_t first_added = builder->values[LR_NORMAL].count;
    latest_normal *latest = lr_alloc(builder->counts[LR_POSITION], sizeof *latest, error);
    bool ok = latest != NULL;
    for (size_t i = 0; ok && i < builder->smoothing_runs.count; i++)
        for (size_t triangle = runs[i].first; ok && triangle < runs[i].end; triangle++)
            ok = lr_keep_going(error) &&
                 add_triangle(builder, triangle, runs[i].group, latest, error);
    free(latest);
    for (size_t i = first_added; ok && i < builder->values[LR_NORMAL].count; i += 3) {
        float *sum = builder->values[LR_NORMAL].items + i;
        if (vec3_max_abs(vec3_from_floats(sum)) > 0)
            vec3_to_floats(vec3_normalize(vec3_from_floats(sum)), sum);
    }
    return ok;
}

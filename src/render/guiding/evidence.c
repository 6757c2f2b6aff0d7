#include "render/guiding/evidence.h"

#include <math.h>
#include <stdlib.h>

enum { ROOM_POINTS = 1024 };

/* What the bounce from a vertex went on to find. */
static double light_after(const lr_survey_tile *tile, const lr_vertex *vertex)
{
    return tile->radiance[vertex->slot] - vertex->collected;
}

static bool has_escaped(const lr_survey_tile *tile, const lr_vertex *vertex)
{
    return vertex->bounce == tile->last_bounce[vertex->slot];
}

lr_moments lr_moments_of(const lr_survey *survey, double ceiling)
{
    double sum = 0, squares = 0, sky = 0, sky_weight = 0;
    LR_EACH_VERTEX(survey, tile, vertex)
    {
        if (!vertex->bounce && vertex->flags & (LR_VERTEX_RECEIVES | LR_VERTEX_CASTS)) {
            double light = fmin(light_after(tile, vertex), ceiling);
            sum += light;
            squares += light * light;
        }
        if (has_escaped(tile, vertex) && light_after(tile, vertex) > 0) {
            sky += light_after(tile, vertex);
            sky_weight += vertex->weight;
        }
    }
    double paths = (double)survey->path_count, mean = sum / paths;
    return (lr_moments){mean, squares / paths - mean * mean, sky_weight > 0 ? sky / sky_weight : 0};
}

double lr_mean_bounces(const lr_survey *survey)
{
    double bounces = 0;
    LR_EACH_VERTEX(survey, tile, vertex)
    bounces += vertex->pdf > 0;
    return bounces / (double)survey->path_count;
}

static int compare_floats(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

/* Walls stand at right angles, so four times their normals' angles about y agree. */
static double angle_of_walls(const lr_survey *survey)
{
    double cosine = 0, sine = 0;
    LR_EACH_VERTEX(survey, tile, vertex)
    {
        double x = vertex->normal[0], z = vertex->normal[2], real = x * x - z * z,
               imaginary = 2 * x * z;
        cosine += real * real - imaginary * imaginary;
        sine += 2 * real * imaginary;
    }
    return atan2(sine, cosine) / 4;
}

lr_room lr_room_of(const lr_survey *survey)
{
    double angle = angle_of_walls(survey);
    lr_room room = {.axes = {{cos(angle), 0, sin(angle)}, {0, 1, 0}, {-sin(angle), 0, cos(angle)}}};
    size_t total = 0;
    for (size_t i = 0; i < survey->tile_count; i++)
        total += survey->tiles[i].vertices.count;
    float longest = 0;
    for (int axis = 0; axis < 3; axis++) {
        float values[ROOM_POINTS];
        size_t count = 0, seen = 0;
        LR_EACH_VERTEX(survey, tile, vertex)
        if (seen++ % (total / ROOM_POINTS + 1) == 0)
            values[count++] = (float)vec3_dot(vec3_from_floats(vertex->point), room.axes[axis]);
        qsort(values, count, sizeof *values, compare_floats);
        /* The furthest few may be on the ground outside. */
        room.low[axis] = values[count / 50];
        room.size[axis] = values[count - 1 - count / 50] - room.low[axis];
        longest = fmaxf(longest, room.size[axis]);
    }
    float margin = fmaxf(0.04F * longest, 1e-6F);
    for (int axis = 0; axis < 3; axis++) {
        room.low[axis] -= margin;
        room.size[axis] += 2 * margin;
    }
    return room;
}

static double light_of_kind(const lr_survey_tile *tile, const lr_vertex *vertex, double ceiling,
                            bool escaped)
{
    double light = light_after(tile, vertex);
    return vertex->pdf > 0 && light > 0 && has_escaped(tile, vertex) == escaped
               ? fmin(light, ceiling)
               : 0;
}

size_t lr_bright_rays(const lr_survey *survey, const lr_room *room, double ceiling, bool escaped,
                      lr_bright_ray rays[LR_MAX_BRIGHT_RAYS])
{
    double total = 0, passed = 0;
    LR_EACH_VERTEX(survey, tile, vertex)
    total += light_of_kind(tile, vertex, ceiling, escaped);
    double step = total / LR_MAX_BRIGHT_RAYS;
    size_t count = 0;
    LR_EACH_VERTEX(survey, tile, vertex)
    {
        double light = light_of_kind(tile, vertex, ceiling, escaped);
        passed += fmin(light, step);
        if (!(passed > step * (double)count) || count == LR_MAX_BRIGHT_RAYS)
            continue;
        /* A dim ray stands for those that were passed over. */
        double stands_for = fmax(light, step) / total;
        lr_bright_ray *ray = &rays[count++];
        *ray = (lr_bright_ray){
            .pdf = vertex->pdf,
            .weight = (float)(stands_for * sqrt(light / ceiling)),
            .square = (float)(stands_for * total * light / (double)survey->path_count)};
        for (int axis = 0; axis < 3; axis++) {
            ray->origin[axis] = (float)vec3_dot(vec3_from_floats(vertex->point), room->axes[axis]) -
                                room->low[axis];
            ray->direction[axis] =
                (float)vec3_dot(vec3_from_floats(vertex->direction), room->axes[axis]);
        }
    }
    return count;
}

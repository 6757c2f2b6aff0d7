#include "io/model/document/pose.h"

#include "io/model/document/trs.h"

#include <string.h>

bool lr_doc_pose_init(lr_doc_pose *pose, const lr_doc *doc, lr_error *error)
{
    *pose = (lr_doc_pose){.root = lr_identity()};
    pose->trs = lr_alloc(doc->nodes.count, sizeof *pose->trs, error);
    pose->weights = lr_alloc(doc->weights.count, sizeof *pose->weights, error);
    pose->to_world = lr_alloc(doc->placements.count, sizeof *pose->to_world, error);
    pose->joints = lr_alloc(doc->joints.count, sizeof *pose->joints, error);
    if (!pose->trs || !pose->weights || !pose->to_world || !pose->joints)
        return false;
    lr_doc_pose_at(pose, doc, 0, NULL, 0);
    return true;
}

void lr_doc_pose_free(lr_doc_pose *pose)
{
    free(pose->trs);
    free(pose->weights);
    free(pose->to_world);
    free(pose->joints);
}

/* The two keys around a time. Past either end, both are that end. */
typedef struct {
    size_t before, after;
    double seconds, t; /* between them; how far along */
} key_span;

static key_span find_span(const float *times, size_t count, double time)
{
    /* Keys are floats, so 0.1 must count as having reached the key that a file gives as 0.1. */
    float rounded = (float)fmax(-LR_MAX_MAGNITUDE, fmin(time, LR_MAX_MAGNITUDE));
    size_t low = 0, high = count - 1;
    if (rounded < times[low])
        return (key_span){low, low, 0, 0};
    if (rounded >= times[high])
        return (key_span){high, high, 0, 0};
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(times[middle] <= rounded ? &low : &high) = middle;
    }
    double seconds = (double)times[high] - times[low];
    return (key_span){low, high, seconds, fmax(0, (time - times[low]) / seconds)};
}

static double interpolate(const lr_doc_channel *channel, const float *values, key_span span)
{
    size_t width = channel->width;
    double t = channel->interpolation == LR_DOC_STEP ? 0 : span.t;
    if (channel->interpolation != LR_DOC_CUBIC)
        return (1 - t) * values[width * span.before] + t * values[width * span.after];
    /* A Hermite spline. */
    const float *from = values + 3 * width * span.before, *to = values + 3 * width * span.after;
    double blend = t * t * (3 - 2 * t);
    return (1 - blend) * from[width] + blend * to[width] +
           span.seconds * t * (1 - t) * ((1 - t) * from[2 * width] - t * to[0]);
}

static void play_channel(lr_doc_pose *pose, const lr_doc *doc, const lr_doc_channel *channel,
                         double time)
{
    key_span span = find_span(doc->keys.items + channel->times, channel->key_count, time);
    const float *values = doc->keys.items + channel->values;
    double *trs = pose->trs[channel->node];
    if (channel->target == LR_DOC_WEIGHTS) {
        lr_doc_range weights = doc->nodes.items[channel->node].weights;
        for (size_t i = 0; i < channel->width && i < weights.count; i++)
            pose->weights[weights.first + i] = (float)interpolate(channel, values + i, span);
    } else if (channel->target == LR_DOC_ROTATION && channel->interpolation == LR_DOC_LINEAR) {
        lr_slerp(values + 4 * span.before, values + 4 * span.after, span.t, trs + LR_DOC_ROTATION);
    } else {
        for (size_t i = 0; i < channel->width; i++)
            trs[channel->target + i] = interpolate(channel, values + i, span);
    }
}

void lr_doc_pose_at(lr_doc_pose *pose, const lr_doc *doc, double time, const size_t *animations,
                    size_t count)
{
    for (size_t i = 0; i < doc->nodes.count; i++)
        memcpy(pose->trs[i], doc->nodes.items[i].trs, sizeof pose->trs[i]);
    for (size_t i = 0; i < doc->weights.count; i++)
        pose->weights[i] = doc->weights.items[i];
    for (size_t i = 0; i < count; i++) {
        lr_doc_range channels = doc->animations.items[animations[i]].channels;
        for (size_t j = 0; j < channels.count; j++)
            play_channel(pose, doc, &doc->channels.items[channels.first + j], time);
    }
    for (size_t i = 0; i < doc->placements.count; i++) {
        const lr_doc_placement *placement = &doc->placements.items[i];
        const lr_doc_node *node = &doc->nodes.items[placement->node];
        lr_transform local =
            node->has_matrix ? node->matrix : lr_trs_to_transform(pose->trs[placement->node]);
        bool is_root = placement->parent == LR_NO_INDEX;
        pose->to_world[i] =
            lr_compose(is_root ? &pose->root : &pose->to_world[placement->parent], &local);
    }
    for (size_t i = 0; i < doc->joints.count; i++) {
        const lr_doc_joint *joint = &doc->joints.items[i];
        lr_transform t = lr_compose(&pose->to_world[doc->nodes.items[joint->node].placement],
                                    &joint->inverse_bind);
        for (int column = 0; column < 4; column++)
            pose->joints[i].columns[column] =
                (lr_float4){(float)t.m[0][column], (float)t.m[1][column], (float)t.m[2][column], 0};
    }
}

#include "io/model/document/pose.h"

#include "io/model/document/trs.h"

#include <string.h>

/* ---- Nodes ---- */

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
        pose->joints[i] = lr_compose(&pose->to_world[doc->nodes.items[joint->node].placement],
                                     &joint->inverse_bind);
    }
}

/* ---- Vertices ---- */

lr_doc_piece lr_doc_piece_of(const lr_doc *doc, const lr_doc_pose *pose, const lr_doc_node *node,
                             size_t primitive, const lr_transform *transform)
{
    lr_doc_piece piece = {.primitive = &doc->primitives.items[primitive],
                          .weights = pose->weights + node->weights.first,
                          .weight_count = node->weights.count,
                          .transform = *transform};
    if (piece.weight_count > piece.primitive->target_count)
        piece.weight_count = piece.primitive->target_count;
    if (node->skin != LR_NO_INDEX && piece.primitive->influence_count > 0)
        piece.joints = pose->joints + doc->skins.items[node->skin].first;
    return piece;
}

static inline lr_vec3 morph(const lr_doc_piece *piece, lr_doc_array array, size_t width,
                            size_t vertex)
{
    const lr_doc_primitive *primitive = piece->primitive;
    lr_vec3 value = vec3_from_floats(primitive->arrays[array] + width * vertex);
    for (size_t i = 0; primitive->offsets[array] && i < piece->weight_count; i++)
        if (piece->weights[i] != 0) {
            const float *offset =
                primitive->offsets[array] + 3 * (i * primitive->vertex_count + vertex);
            value = vec3_add(value, vec3_scale(vec3_from_floats(offset), piece->weights[i]));
        }
    return value;
}

/* Linear blend skinning. */
static inline lr_transform transform_of(const lr_doc_piece *piece, size_t vertex)
{
    if (!piece->joints)
        return piece->transform;
    const lr_doc_primitive *primitive = piece->primitive;
    lr_transform sum = {0};
    size_t first = primitive->influence_count * vertex;
    for (size_t i = first; i < first + primitive->influence_count; i++) {
        double weight = primitive->weights[i];
        if (weight == 0)
            continue;
        const lr_transform *joint = &piece->joints[primitive->joints[i]];
        for (int row = 0; row < 3; row++)
            for (int column = 0; column < 4; column++)
                sum.m[row][column] += weight * joint->m[row][column];
    }
    return sum;
}

lr_vec3 lr_doc_piece_position(const lr_doc_piece *piece, size_t vertex)
{
    lr_transform transform = transform_of(piece, vertex);
    return lr_transform_point(&transform, morph(piece, LR_DOC_POSITIONS, 3, vertex));
}

bool lr_doc_piece_is_mirrored(const lr_doc_piece *piece)
{
    lr_transform transform = transform_of(piece, 0);
    return lr_transform_determinant(&transform) < 0;
}

/* Zero, which means "none" to a mesh, if the direction has no length. */
static void write_direction(lr_vec3 direction, double sign, float *result)
{
    double length = vec3_length(direction);
    bool usable = length > 0 && isfinite(length);
    vec3_to_floats(usable ? vec3_scale(direction, sign / length) : vec3_splat(0), result);
}

void lr_doc_piece_write(const lr_doc_piece *piece, float *const arrays[LR_DOC_POSED_ARRAYS])
{
    const lr_doc_primitive *primitive = piece->primitive;
    float *written[LR_DOC_POSED_ARRAYS];
    for (int i = 0; i < LR_DOC_POSED_ARRAYS; i++) {
        written[i] = primitive->arrays[i] ? arrays[i] : NULL;
        if (arrays[i] && !written[i])
            memset(arrays[i], 0, lr_doc_widths[i] * primitive->vertex_count * sizeof(float));
    }
    double sign = lr_doc_piece_is_mirrored(piece) ? -1 : 1;
    for (size_t i = 0; written[LR_DOC_POSITIONS] && i < primitive->vertex_count; i++) {
        lr_transform transform = transform_of(piece, i);
        vec3_to_floats(lr_transform_point(&transform, morph(piece, LR_DOC_POSITIONS, 3, i)),
                       written[LR_DOC_POSITIONS] + 3 * i);
        if (written[LR_DOC_NORMALS]) {
            lr_transform cofactors = lr_cofactors(&transform);
            write_direction(lr_transform_vector(&cofactors, morph(piece, LR_DOC_NORMALS, 3, i)),
                            sign, written[LR_DOC_NORMALS] + 3 * i);
        }
        if (written[LR_DOC_TANGENTS]) {
            float *tangent = written[LR_DOC_TANGENTS] + 4 * i;
            write_direction(lr_transform_vector(&transform, morph(piece, LR_DOC_TANGENTS, 4, i)), 1,
                            tangent);
            tangent[3] = (float)(primitive->arrays[LR_DOC_TANGENTS][4 * i + 3] < 0 ? -sign : sign);
        }
    }
}

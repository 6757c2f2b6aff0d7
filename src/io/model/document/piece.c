#include "io/model/document/piece.h"

#include "base/transform.h"

#include <string.h>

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

static inline lr_float4 load3(const float *values)
{
    return (lr_float4){values[0], values[1], values[2], 0};
}

static inline lr_float4 cross(lr_float4 a, lr_float4 b)
{
    return (lr_float4){a[1], a[2], a[0], 0} * (lr_float4){b[2], b[0], b[1], 0} -
           (lr_float4){a[2], a[0], a[1], 0} * (lr_float4){b[1], b[2], b[0], 0};
}

static inline float dot(lr_float4 a, lr_float4 b)
{
    lr_float4 product = a * b;
    return product[0] + product[1] + product[2];
}

static inline lr_float4 combine(const lr_float4 *columns, lr_float4 v)
{
    return columns[0] * v[0] + columns[1] * v[1] + columns[2] * v[2];
}

static inline lr_float4 morph(const lr_doc_piece *piece, lr_doc_array array, size_t vertex)
{
    const lr_doc_primitive *primitive = piece->primitive;
    lr_float4 value = load3(primitive->arrays[array] + lr_doc_widths[array] * vertex);
    for (size_t i = 0; primitive->offsets[array] && i < piece->weight_count; i++)
        if (piece->weights[i] != 0)
            value += load3(primitive->offsets[array] + 3 * (i * primitive->vertex_count + vertex)) *
                     piece->weights[i];
    return value;
}

/* Linear blend skinning. */
static inline lr_joint_matrix blend_joints(const lr_doc_piece *piece, size_t vertex)
{
    const lr_doc_primitive *primitive = piece->primitive;
    lr_float4 x = {0}, y = {0}, z = {0}, origin = {0};
    size_t first = primitive->influence_count * vertex;
    for (size_t i = first; i < first + primitive->influence_count; i++) {
        float weight = primitive->weights[i];
        if (weight == 0)
            continue;
        const lr_float4 *columns = piece->joints[primitive->joints[i]].columns;
        x += columns[0] * weight;
        y += columns[1] * weight;
        z += columns[2] * weight;
        origin += columns[3] * weight;
    }
    return (lr_joint_matrix){{x, y, z, origin}};
}

lr_vec3 lr_doc_piece_position(const lr_doc_piece *piece, size_t vertex)
{
    lr_float4 p = morph(piece, LR_DOC_POSITIONS, vertex);
    if (!piece->joints) /* in double precision, for a node that is far from zero */
        return lr_transform_point(&piece->transform, (lr_vec3){p[0], p[1], p[2]});
    lr_joint_matrix matrix = blend_joints(piece, vertex);
    p = combine(matrix.columns, p) + matrix.columns[3];
    return (lr_vec3){p[0], p[1], p[2]};
}

bool lr_doc_piece_is_mirrored(const lr_doc_piece *piece)
{
    if (!piece->joints)
        return lr_transform_determinant(&piece->transform) < 0;
    lr_joint_matrix matrix = blend_joints(piece, 0);
    return dot(cross(matrix.columns[0], matrix.columns[1]), matrix.columns[2]) < 0;
}

/* What a transform does to directions, at a size whose square a float can hold. */
static lr_joint_matrix turn_of(const lr_transform *transform)
{
    double size = 1 / LR_MAX_MAGNITUDE;
    for (int i = 0; i < 3; i++)
        size = fmax(size, vec3_max_abs(lr_transform_column(transform, i)));
    lr_joint_matrix matrix = {0};
    for (int i = 0; i < 3; i++)
        for (int row = 0; row < 3; row++)
            matrix.columns[i][row] = (float)(transform->m[row][i] / size);
    return matrix;
}

/* Zero, which means "none" to a mesh, if the direction has no length. */
static inline void write_direction(lr_float4 direction, float sign, float *result)
{
    float squared = dot(direction, direction);
    direction = isnormal(squared) ? direction * (sign / sqrtf(squared)) : (lr_float4){0};
    memcpy(result, &direction, 3 * sizeof *result);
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
    float sign = lr_doc_piece_is_mirrored(piece) ? -1 : 1;
    const lr_joint_matrix turn = turn_of(&piece->transform);
    for (size_t i = 0; written[LR_DOC_POSITIONS] && i < primitive->vertex_count; i++) {
        const lr_joint_matrix matrix = piece->joints ? blend_joints(piece, i) : turn;
        const lr_float4 *c = matrix.columns;
        if (piece->joints) {
            lr_float4 position = combine(c, morph(piece, LR_DOC_POSITIONS, i)) + c[3];
            memcpy(written[LR_DOC_POSITIONS] + 3 * i, &position, 3 * sizeof(float));
        } else {
            vec3_to_floats(lr_doc_piece_position(piece, i), written[LR_DOC_POSITIONS] + 3 * i);
        }
        if (written[LR_DOC_NORMALS]) {
            /* The inverse transpose but for its length, which exists even if the matrix is flat. */
            const lr_float4 cofactors[3] = {cross(c[1], c[2]), cross(c[2], c[0]),
                                            cross(c[0], c[1])};
            write_direction(combine(cofactors, morph(piece, LR_DOC_NORMALS, i)), sign,
                            written[LR_DOC_NORMALS] + 3 * i);
        }
        if (written[LR_DOC_TANGENTS]) {
            float *tangent = written[LR_DOC_TANGENTS] + 4 * i;
            write_direction(combine(c, morph(piece, LR_DOC_TANGENTS, i)), 1, tangent);
            tangent[3] = primitive->arrays[LR_DOC_TANGENTS][4 * i + 3] < 0 ? -sign : sign;
        }
    }
}

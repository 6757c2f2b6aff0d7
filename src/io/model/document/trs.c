#include "io/model/document/trs.h"

#include "io/model/document/document.h"

/* As a share of its width, how thick a flattened shape stays. */
static const double FLAT_THICKNESS = 1e-5;
/* What a shape that is scaled to a line or a point is scaled by instead. */
static const double HIDDEN_SCALE = 1e-9;

lr_transform lr_trs_to_transform(const double *trs)
{
    const double *t = trs + LR_DOC_TRANSLATION, *q = trs + LR_DOC_ROTATION, *s = trs + LR_DOC_SCALE;
    double x = q[0], y = q[1], z = q[2], w = q[3], norm = x * x + y * y + z * z + w * w;
    double k = norm > 0 ? 2 / norm : 0;
    lr_vec3 columns[3] = {{1 - k * (y * y + z * z), k * (x * y + z * w), k * (x * z - y * w)},
                          {k * (x * y - z * w), 1 - k * (x * x + z * z), k * (y * z + x * w)},
                          {k * (x * z + y * w), k * (y * z - x * w), 1 - k * (x * x + y * y)}};
    return lr_transform_from_columns(vec3_scale(columns[0], s[0]), vec3_scale(columns[1], s[1]),
                                     vec3_scale(columns[2], s[2]), (lr_vec3){t[0], t[1], t[2]});
}

void lr_trs_from_transform(const lr_transform *transform, double *trs)
{
    double r[3][3], sign = lr_transform_determinant(transform) < 0 ? -1 : 1;
    for (int column = 0; column < 3; column++) {
        double scale = sign * vec3_length(lr_transform_column(transform, column));
        trs[LR_DOC_TRANSLATION + column] = transform->m[column][3];
        trs[LR_DOC_SCALE + column] = scale;
        for (int row = 0; row < 3; row++)
            r[row][column] = scale != 0 ? transform->m[row][column] / scale : row == column;
    }
    /* Each row is the quaternion times one of its own parts. The largest is the most exact. */
    const double multiples[4][4] = {
        {1 + r[0][0] - r[1][1] - r[2][2], r[0][1] + r[1][0], r[0][2] + r[2][0], r[2][1] - r[1][2]},
        {r[0][1] + r[1][0], 1 - r[0][0] + r[1][1] - r[2][2], r[1][2] + r[2][1], r[0][2] - r[2][0]},
        {r[0][2] + r[2][0], r[1][2] + r[2][1], 1 - r[0][0] - r[1][1] + r[2][2], r[1][0] - r[0][1]},
        {r[2][1] - r[1][2], r[0][2] - r[2][0], r[1][0] - r[0][1], 1 + r[0][0] + r[1][1] + r[2][2]}};
    int best = 0;
    for (int i = 1; i < 4; i++)
        best = multiples[i][i] > multiples[best][best] ? i : best;
    for (int i = 0; i < 4; i++)
        trs[LR_DOC_ROTATION + i] = multiples[best][i] / (2 * sqrt(multiples[best][best]));
}

void lr_slerp(const float *a, const float *b, double t, double *result)
{
    double cosine = 0;
    for (int i = 0; i < 4; i++)
        cosine += (double)a[i] * b[i];
    double from = 1 - t, to = t;
    if (fabs(cosine) < 1 - 1e-6) {
        double angle = acos(fabs(cosine));
        from = sin(from * angle) / sin(angle);
        to = sin(to * angle) / sin(angle);
    }
    for (int i = 0; i < 4; i++)
        result[i] = from * a[i] + copysign(to, cosine) * b[i];
}

/* The inverse transpose times the determinant. It exists even for a transform that flattens. */
static lr_transform cofactors_of(const lr_transform *transform)
{
    lr_vec3 x = lr_transform_column(transform, 0), y = lr_transform_column(transform, 1);
    lr_vec3 z = lr_transform_column(transform, 2);
    lr_vec3 a = vec3_cross(y, z), b = vec3_cross(z, x), c = vec3_cross(x, y);
    return (lr_transform){{{a.x, b.x, c.x, 0}, {a.y, b.y, c.y, 0}, {a.z, b.z, c.z, 0}}};
}

static double size_of(const lr_transform *transform)
{
    double sum = 0;
    for (int column = 0; column < 3; column++)
        sum += pow(vec3_length(lr_transform_column(transform, column)), 2);
    return sqrt(sum);
}

static bool has_inverse(const lr_transform *transform)
{
    lr_transform inverse;
    return lr_invert(transform, &inverse) && size_of(&inverse) < 2 / HIDDEN_SCALE;
}

lr_transform lr_make_invertible(const lr_transform *transform)
{
    if (has_inverse(transform))
        return *transform;
    /* The cofactors of a flat transform take the axis that it loses to the normal of what is left.
     */
    lr_transform cofactors = cofactors_of(transform), mended = *transform;
    double area = size_of(&cofactors);
    for (int row = 0; area > 0 && row < 3; row++)
        for (int column = 0; column < 3; column++)
            mended.m[row][column] +=
                cofactors.m[row][column] * (FLAT_THICKNESS * size_of(transform) / area);
    if (has_inverse(&mended))
        return mended;
    lr_transform shrunk = lr_scale(vec3_splat(HIDDEN_SCALE));
    lr_transform placed = lr_translate(lr_transform_column(transform, 3));
    return lr_compose(&placed, &shrunk);
}

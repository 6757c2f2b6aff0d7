#include "base/transform.h"

lr_transform lr_transform_from_columns(lr_vec3 x, lr_vec3 y, lr_vec3 z, lr_vec3 origin)
{
    return (lr_transform){
        {{x.x, y.x, z.x, origin.x}, {x.y, y.y, z.y, origin.y}, {x.z, y.z, z.z, origin.z}}};
}

lr_transform lr_identity(void)
{
    return lr_scale(vec3_splat(1));
}

lr_transform lr_translate(lr_vec3 offset)
{
    return (lr_transform){{{1, 0, 0, offset.x}, {0, 1, 0, offset.y}, {0, 0, 1, offset.z}}};
}

lr_transform lr_scale(lr_vec3 factors)
{
    return (lr_transform){{{factors.x, 0, 0, 0}, {0, factors.y, 0, 0}, {0, 0, factors.z, 0}}};
}

/* Rodrigues' formula about a unit axis. */
static lr_transform rotation(lr_vec3 a, double cosine, double sine)
{
    lr_vec3 k = vec3_scale(a, 1 - cosine), s = vec3_scale(a, sine);
    return (lr_transform){{{k.x * a.x + cosine, k.x * a.y - s.z, k.x * a.z + s.y, 0},
                           {k.y * a.x + s.z, k.y * a.y + cosine, k.y * a.z - s.x, 0},
                           {k.z * a.x - s.y, k.z * a.y + s.x, k.z * a.z + cosine, 0}}};
}

lr_transform lr_rotate(lr_vec3 axis, double degrees)
{
    double angle = lr_radians(fmod(degrees, 360));
    double cosine = cos(angle), sine = sin(angle);
    /* Quarter turns are exact, so that what was axis-aligned stays so. */
    if (fmod(degrees, 90) == 0) {
        cosine = round(cosine);
        sine = round(sine);
    }
    double largest = vec3_max_abs(axis);
    axis = (lr_vec3){axis.x / largest, axis.y / largest, axis.z / largest};
    return rotation(vec3_normalize(axis), cosine, sine);
}

lr_transform lr_transform_with_up(lr_vec3 up, lr_vec3 origin)
{
    lr_vec3 across = fabs(up.x) < 0.9 ? (lr_vec3){1, 0, 0} : (lr_vec3){0, 0, -up.x};
    lr_vec3 z = vec3_normalize(vec3_cross(across, up));
    return lr_transform_from_columns(vec3_cross(up, z), up, z, origin);
}

lr_vec3 lr_transform_vector(const lr_transform *transform, lr_vec3 v)
{
    const double(*m)[4] = transform->m;
    return (lr_vec3){m[0][0] * v.x + m[0][1] * v.y + m[0][2] * v.z,
                     m[1][0] * v.x + m[1][1] * v.y + m[1][2] * v.z,
                     m[2][0] * v.x + m[2][1] * v.y + m[2][2] * v.z};
}

lr_vec3 lr_transform_point(const lr_transform *transform, lr_vec3 point)
{
    return vec3_add(lr_transform_vector(transform, point), lr_transform_column(transform, 3));
}

lr_transform lr_compose(const lr_transform *a, const lr_transform *b)
{
    return lr_transform_from_columns(lr_transform_vector(a, lr_transform_column(b, 0)),
                                     lr_transform_vector(a, lr_transform_column(b, 1)),
                                     lr_transform_vector(a, lr_transform_column(b, 2)),
                                     lr_transform_point(a, lr_transform_column(b, 3)));
}

lr_bounds lr_transform_bounds(const lr_transform *transform, lr_bounds bounds)
{
    if (bounds_is_empty(bounds))
        return bounds;
    lr_bounds moved = bounds_empty();
    for (int corner = 0; corner < 8; corner++) {
        lr_vec3 point = {corner & 1 ? bounds.max.x : bounds.min.x,
                         corner & 2 ? bounds.max.y : bounds.min.y,
                         corner & 4 ? bounds.max.z : bounds.min.z};
        moved = bounds_with_point(moved, lr_transform_point(transform, point));
    }
    return moved;
}

double lr_transform_determinant(const lr_transform *transform)
{
    lr_vec3 across =
        vec3_cross(lr_transform_column(transform, 1), lr_transform_column(transform, 2));
    return vec3_dot(lr_transform_column(transform, 0), across);
}

bool lr_invert(const lr_transform *transform, lr_transform *inverse)
{
    lr_vec3 axes[3], origin = lr_transform_column(transform, 3);
    double volume = 1, determinant = lr_transform_determinant(transform);
    for (int i = 0; i < 3; i++) {
        axes[i] = lr_transform_column(transform, i);
        volume *= vec3_length(axes[i]);
    }
    /* Below this share of a right-angled box, the determinant is rounding error. */
    if (!(fabs(determinant) > 1e-14 * volume))
        return false;
    for (int i = 0; i < 3; i++) {
        lr_vec3 row = vec3_scale(vec3_cross(axes[(i + 1) % 3], axes[(i + 2) % 3]), 1 / determinant);
        if (!vec3_is_finite(row))
            return false;
        inverse->m[i][0] = row.x;
        inverse->m[i][1] = row.y;
        inverse->m[i][2] = row.z;
        inverse->m[i][3] = -vec3_dot(row, origin);
    }
    return true;
}

bool lr_transform_equal(const lr_transform *a, const lr_transform *b)
{
    for (int column = 0; column < 4; column++)
        if (!vec3_equal(lr_transform_column(a, column), lr_transform_column(b, column)))
            return false;
    return true;
}

double lr_transform_uniform_scale(const lr_transform *transform)
{
    lr_vec3 first = lr_transform_column(transform, 0);
    double squared = vec3_dot(first, first);
    for (int i = 0; i < 3; i++)
        for (int j = i; j < 3; j++) {
            double product =
                vec3_dot(lr_transform_column(transform, i), lr_transform_column(transform, j));
            if (fabs(product - (i == j ? squared : 0)) > 1e-6 * squared)
                return 0;
        }
    return sqrt(squared);
}

static lr_transform transposed(const lr_transform *transform)
{
    lr_transform result = {0};
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            result.m[i][j] = transform->m[j][i];
    return result;
}

static lr_transform mixed(const lr_transform *a, const lr_transform *b, double t)
{
    lr_transform result;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 4; j++)
            result.m[i][j] = a->m[i][j] + (b->m[i][j] - a->m[i][j]) * t;
    return result;
}

/* The rotation R in transform = R * stretch, by Gram-Schmidt. For rotate * scale that is the
 * rotation the user wrote; a mirror stays in the stretch. */
static lr_transform rotation_of(const lr_transform *transform)
{
    lr_vec3 x = vec3_normalize(lr_transform_column(transform, 0));
    lr_vec3 z = vec3_normalize(vec3_cross(x, lr_transform_column(transform, 1)));
    return lr_transform_from_columns(x, vec3_cross(z, x), z, vec3_splat(0));
}

/* The angle of the rotation that takes `from` to `to`, with its unit axis. */
static double turn_between(const lr_transform *from, const lr_transform *to, lr_vec3 *axis)
{
    lr_transform back = transposed(from), turn = lr_compose(to, &back);
    double(*m)[4] = turn.m;
    lr_vec3 skew = {m[2][1] - m[1][2], m[0][2] - m[2][0], m[1][0] - m[0][1]};
    double sine = vec3_length(skew) / 2, cosine = (m[0][0] + m[1][1] + m[2][2] - 1) / 2;
    *axis = (lr_vec3){0, 1, 0};
    if (sine > 1e-9) {
        *axis = vec3_normalize(skew);
    } else if (cosine < 0) {
        /* A half turn has no skew part; each column of turn + identity lies along the axis. */
        int longest = m[0][0] > m[1][1] ? 0 : 1;
        longest = m[2][2] > m[longest][longest] ? 2 : longest;
        m[longest][longest] += 1;
        *axis = vec3_normalize(lr_transform_column(&turn, longest));
    }
    return atan2(sine, cosine);
}

double lr_transform_turn(const lr_transform *a, const lr_transform *b)
{
    lr_transform from = rotation_of(a), to = rotation_of(b);
    lr_vec3 axis;
    return turn_between(&from, &to, &axis);
}

lr_transform lr_transform_blend(const lr_transform *a, const lr_transform *b, double t)
{
    if (t <= 0 || lr_transform_equal(a, b))
        return *a;
    if (t >= 1)
        return *b;
    lr_transform from = rotation_of(a), to = rotation_of(b);
    lr_vec3 axis;
    double angle = t * turn_between(&from, &to, &axis);
    lr_transform undo_from = transposed(&from), undo_to = transposed(&to);
    lr_transform stretch_a = lr_compose(&undo_from, a), stretch_b = lr_compose(&undo_to, b);
    lr_transform stretch = mixed(&stretch_a, &stretch_b, t);
    lr_transform turn = rotation(axis, cos(angle), sin(angle));
    lr_transform turned = lr_compose(&turn, &from), result = lr_compose(&turned, &stretch);
    for (int i = 0; i < 3; i++)
        result.m[i][3] = a->m[i][3] + (b->m[i][3] - a->m[i][3]) * t;
    return result;
}

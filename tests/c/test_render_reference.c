/* The kernel against a plain path tracer in double precision that shares no code with it. */
#include "render_support.h"

enum { WIDTH = 32, HEIGHT = 16, BLOCK = 8, REFERENCE_SAMPLES = 1000, DEPTH = 50 };

static lr_vec3 random_direction(uint64_t *seed)
{
    for (;;) {
        lr_vec3 point = draw_vec3(seed, -1, 1);
        if (vec3_length(point) < 1)
            return vec3_normalize(point);
    }
}

static const ball *nearest(const ball *field, lr_vec3 origin, lr_vec3 direction, double *distance)
{
    const ball *found = NULL;
    *distance = INFINITY;
    for (const ball *next = field; next < field + FIELD_SIZE; next++) {
        lr_vec3 gap = vec3_sub(next->center, origin);
        double b = vec3_dot(gap, direction);
        double discriminant = b * b - vec3_dot(gap, gap) + next->radius * next->radius;
        if (discriminant < 0)
            continue;
        double t = b - sqrt(discriminant) > 1e-7 ? b - sqrt(discriminant) : b + sqrt(discriminant);
        if (t > 1e-7 && t < *distance) {
            *distance = t;
            found = next;
        }
    }
    return found;
}

static lr_vec3 through_glass(lr_vec3 d, lr_vec3 n, double ratio, uint64_t *seed)
{
    double cosine = -vec3_dot(d, n), r0 = pow((1 - ratio) / (1 + ratio), 2);
    if (ratio * sqrt(1 - cosine * cosine) > 1 ||
        draw(seed, 0, 1) < r0 + (1 - r0) * pow(1 - cosine, 5))
        return vec3_add(d, vec3_scale(n, 2 * cosine));
    lr_vec3 across = vec3_scale(vec3_add(d, vec3_scale(n, cosine)), ratio);
    return vec3_sub(across, vec3_scale(n, sqrt(1 - vec3_dot(across, across))));
}

static lr_vec3 radiance(const ball *field, lr_vec3 origin, lr_vec3 d, uint64_t *seed)
{
    lr_vec3 weight = {1, 1, 1};
    for (int depth = 0; depth < DEPTH; depth++) {
        double distance;
        d = vec3_normalize(d);
        const ball *hit = nearest(field, origin, d, &distance);
        if (!hit)
            return vec3_mul(weight,
                            vec3_lerp(vec3_splat(1), (lr_vec3){0.5, 0.7, 1}, (d.y + 1) / 2));
        origin = vec3_add(origin, vec3_scale(d, distance));
        lr_vec3 n = vec3_scale(vec3_sub(origin, hit->center), 1 / hit->radius);
        bool front = vec3_dot(d, n) < 0;
        n = vec3_scale(n, front ? 1 : -1);
        weight = vec3_mul(weight, hit->color);
        if (hit->kind == LR_DIELECTRIC) {
            d = through_glass(d, n, front ? 1 / hit->parameter : hit->parameter, seed);
            continue;
        }
        lr_vec3 mirror = vec3_sub(d, vec3_scale(n, 2 * vec3_dot(d, n))),
                random = random_direction(seed);
        d = hit->kind == LR_METAL ? vec3_add(mirror, vec3_scale(random, hit->parameter))
                                  : vec3_add(n, random);
        if (vec3_dot(d, n) <= 0)
            break;
    }
    return vec3_splat(0);
}

static double reference_block(const ball *field, int left, int top)
{
    lr_camera camera = field_camera(1);
    lr_vec3 back = vec3_normalize(camera.lookfrom);
    lr_vec3 right = vec3_normalize(vec3_cross((lr_vec3){0, 1, 0}, back)),
            up = vec3_cross(back, right);
    double pitch = 2 * camera.focus_dist * tan(lr_radians(camera.vfov / 2)) / HEIGHT;
    double lens = camera.focus_dist * tan(lr_radians(camera.defocus_angle / 2)), sum = 0;
    const int count = BLOCK * BLOCK * REFERENCE_SAMPLES;
    uint64_t seed = (uint64_t)left << 32 | (uint64_t)top;
    for (int i = 0; i < count; i++) {
        int column = i % BLOCK, row = i / BLOCK % BLOCK;
        double x = (left + column + draw(&seed, 0, 1) - WIDTH / 2.0) * pitch;
        double y = (HEIGHT / 2.0 - top - row - draw(&seed, 0, 1)) * pitch;
        double radius = lens * sqrt(draw(&seed, 0, 1)), angle = draw(&seed, 0, 2 * LR_PI);
        lr_vec3 on_lens =
            vec3_add(vec3_scale(right, radius * cos(angle)), vec3_scale(up, radius * sin(angle)));
        lr_vec3 target = vec3_sub(vec3_add(vec3_scale(right, x), vec3_scale(up, y)),
                                  vec3_scale(back, camera.focus_dist));
        lr_vec3 color =
            radiance(field, vec3_add(camera.lookfrom, on_lens), vec3_sub(target, on_lens), &seed);
        sum += (color.x + color.y + color.z) / 3;
    }
    return sum / count;
}

enum { COLUMNS = WIDTH / BLOCK, BLOCKS = COLUMNS * HEIGHT / BLOCK };

static void compare(const ball *field, const double expected[BLOCKS], const char *isa, double scale)
{
    lr_scene *scene = scene_of(field, FIELD_SIZE, scale);
    lr_camera camera = field_camera(scale);
    lr_render_options options = lr_render_defaults();
    options.width = WIDTH;
    options.height = HEIGHT;
    options.samples = 512;
    options.isa = isa;
    lr_image *image = render(scene, &camera, &options);
    assert_string_equal(lr_image_describe(image)->stats.isa, isa);
    double total = 0;
    for (int i = 0; i < BLOCKS; i++) {
        double mean = block_mean(image, i % COLUMNS * BLOCK, i / COLUMNS * BLOCK, BLOCK, BLOCK);
        expect_near(mean / expected[i], 1, 0.015);
        total += expected[i] / BLOCKS;
    }
    expect_near(block_mean(image, 0, 0, WIDTH, HEIGHT) / total, 1, 0.003);
    lr_release(image);
    lr_release(scene);
}

static void agrees_at_any_scale_on_each_instruction_set(void **state)
{
    (void)state;
    ball field[FIELD_SIZE];
    make_field(field);
    double expected[BLOCKS];
    for (int i = 0; i < BLOCKS; i++)
        expected[i] = reference_block(field, i % COLUMNS * BLOCK, i / COLUMNS * BLOCK);
    isa_list isas = usable_isas();
    for (const char **isa = isas.names; *isa; isa++)
        for (int power = -3; power <= 3; power += 3)
            compare(field, expected, *isa, pow(10, power));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_at_any_scale_on_each_instruction_set)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

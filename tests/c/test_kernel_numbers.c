/* The kernel's elementary functions against libm, and the evenness of its random numbers. */
#include "scene_support.h"

#include "kernel/sampler.h"
#include "render/points.h"

static void functions_match_libm(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 20000; i++) {
        double x = (float)draw(&seed, -3, 3), y = (float)draw(&seed, -3, 3);
        vf a = vsplat((float)x), b = vsplat((float)y);
        expect_near(vsincos(a).sine[0], sin(2 * LR_PI * x), 2e-6);
        expect_near(vsincos(a).cosine[0], cos(2 * LR_PI * x), 2e-6);
        expect_near(vatan2(b, a)[0], atan2(y, x) / (2 * LR_PI), 2e-7);
        expect_near(vexp(8 * a)[0] / exp(8 * x), 1, 3e-6);
        expect_near(vlog(vabs(a * b))[0], log(fabs(x * y)), 2e-6);
        expect_near(vfloor(a)[0], floor(x), 0);
    }
    expect_near(vexp(vsplat(-1e30F))[0], 0, 0);
    expect_near(vatan2(vsplat(0), vsplat(0))[0], 0, 0);
}

static lr_point_column *points;

static vpair draw_sample(uint32_t pixel, uint32_t number, uint32_t bounce)
{
    sampler from = {vsplat_u(number), vsplat_u((uint32_t)lr_mix64(pixel))};
    return draw_from(points, from, bounce * MAX_CROSSINGS, FOR_DIRECTION);
}

static void rows_do_not_depend_on_their_count(void **state)
{
    (void)state;
    lr_point_column *few = lr_spread_points(1, 100, NULL);
    for (int i = 0; i < LR_POINT_COLUMNS; i++)
        assert_memory_equal(few[i].rows, points[i].rows, 100 * sizeof *few->rows);
    free(few);
}

/* Any aligned run of 64 samples puts one point in each box of area 1/64, whatever its shape. */
static void runs_of_samples_are_nets(void **state)
{
    (void)state;
    for (uint32_t pixel = 0; pixel < 50; pixel++)
        for (int columns = 1; columns <= 64; columns *= 2) {
            int rows = 64 / columns;
            uint64_t filled = 0;
            for (uint32_t i = 0; i < 64; i++) {
                vpair point = draw_sample(pixel, 64 * pixel + i, pixel % 4);
                filled |= 1ULL << ((int)(point.u[0] * (float)columns) * rows +
                                   (int)(point.v[0] * (float)rows));
            }
            assert_true(filled == UINT64_MAX);
        }
}

static void check_independence(uint32_t first, uint32_t second)
{
    enum { CELLS = 256, EACH = 200 };
    double counts[CELLS] = {0}, chi_square = 0;
    for (uint32_t pixel = 0; pixel < CELLS * EACH; pixel++) {
        vpair a = draw_sample(pixel, 5, first), b = draw_sample(pixel, 5, second);
        counts[(int)(4 * a.u[0]) << 6 | (int)(4 * a.v[0]) << 4 | (int)(4 * b.u[0]) << 2 |
               (int)(4 * b.v[0])]++;
    }
    for (int i = 0; i < CELLS; i++)
        chi_square += pow(counts[i] - EACH, 2) / EACH;
    expect_near(chi_square, CELLS - 1, 4 * sqrt(2.0 * CELLS));
}

/* Over pixels, one sample's numbers in two bounces are uniform and independent. */
static void bounces_are_independent(void **state)
{
    (void)state;
    for (uint32_t first = 0; first < 8; first++)
        for (uint32_t second = 0; second < first; second++)
            check_independence(first, second);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(functions_match_libm), cmocka_unit_test(rows_do_not_depend_on_their_count),
        cmocka_unit_test(runs_of_samples_are_nets), cmocka_unit_test(bounces_are_independent)};
    points = lr_spread_points(1, LR_POINT_ROWS, NULL);
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    free(points);
    return failed;
}

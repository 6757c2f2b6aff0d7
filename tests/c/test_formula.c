/* Random formulas, on each instruction set: values against doubles, bounds against values, and
 * derivatives against differences. */
#include "scene_support.h"

#include "formula/derive.h"
#include "render/options.h"

#include <float.h>

enum { POINTS = 75, POOL = 24 }; /* no multiple of any vector's lanes */

static const lr_kernel *kernels[3];
static size_t kernel_count;
static lr_grid *grid;
static lr_texture *textures[3];

static size_t pick(uint64_t *seed, size_t count)
{
    return (size_t)draw(seed, 0, (double)count) % count;
}

static lr_term sample_texture(lr_recorder *r, const lr_texture *texture, lr_term3 p)
{
    lr_term inputs[LR_INPUT_COUNT] = {p.x, p.y, p.z, [LR_INPUT_U] = p.x, p.y};
    return lr_term3_texture(r, texture, inputs, true).y;
}

static lr_term random_step(lr_recorder *r, uint64_t *seed, lr_term3 p)
{
    static lr_term (*const binary[])(lr_recorder *, lr_term, lr_term) = {
        lr_term_add, lr_term_sub, lr_term_mul, lr_term_div,  lr_term_mod,
        lr_term_pow, lr_term_min, lr_term_max, lr_term_step, lr_term_atan2};
    static lr_term (*const ternary[])(lr_recorder *, lr_term, lr_term, lr_term) = {
        lr_term_select, lr_term_mix, lr_term_clamp, lr_term_smoothstep, lr_term_smooth_min};
    lr_term cell, distance;
    switch (pick(seed, 20)) {
    case 0:
        return lr_term_fbm(r, p, 1 + (int)pick(seed, 3));
    case 1:
        distance = lr_term_voronoi(r, p, &cell);
        return pick(seed, 2) ? distance : cell;
    case 2:
        return pick(seed, 3) ? lr_term_grid(r, grid, p) : lr_term_hash(r, p);
    case 3:
        return sample_texture(r, textures[pick(seed, 3)], p);
    case 4:
        return lr_term_pow(r, p.x, lr_constant((double)pick(seed, 9) - 3));
    case 5:
    case 6:
    case 7:
        return ternary[pick(seed, sizeof ternary / sizeof *ternary)](r, p.x, p.y, p.z);
    case 8:
    case 9:
    case 10:
    case 11:
    case 12:
        return lr_term_apply(r, (lr_function)pick(seed, LR_ACOS + 1), p.x);
    default:
        return binary[pick(seed, sizeof binary / sizeof *binary)](r, p.x, p.y);
    }
}

/* On constants it needs no formula: it is the same steps in doubles. */
static lr_term random_term(lr_recorder *r, uint64_t seed, lr_term3 p)
{
    lr_term pool[POOL] = {p.x, p.y, p.z};
    size_t count = 3, steps = 1 + pick(&seed, 6);
    for (; count < 3 + steps; count++) {
        lr_term from[3] = {pool[count - 1]};
        for (int i = 1; i < 3; i++)
            from[i] = pick(&seed, 4) ? pool[pick(&seed, count - 1)]
                                     : lr_constant((float)draw(&seed, -3, 3));
        size_t first = pick(&seed, 3) == 0;
        pool[count] = random_step(r, &seed, (lr_term3){from[first], from[1 - first], from[2]});
    }
    return pool[count - 1];
}

static lr_formula *random_formula(uint64_t seed)
{
    lr_error error;
    lr_recorder *r = lr_recorder_create(&error);
    lr_term result = random_term(r, seed, lr_term3_input(r, LR_INPUT_POINT));
    lr_formula *formula = lr_formula_create(r, &result, 1, &error);
    assert_non_null(formula);
    lr_release(r);
    return formula;
}

static double in_doubles(uint64_t seed, lr_vec3 point)
{
    lr_error error;
    lr_recorder *r = lr_recorder_create(&error);
    double value = random_term(r, seed, lr_constant3(point)).value;
    lr_release(r);
    return value;
}

typedef struct {
    float at[LR_SLOPE_INPUT_COUNT][POINTS];
} columns;

static void evaluate(const lr_kernel *kernel, const lr_formula *formula, const columns *in,
                     columns *out)
{
    const float *inputs[LR_SLOPE_INPUT_COUNT];
    for (int i = 0; i < LR_SLOPE_INPUT_COUNT; i++)
        inputs[i] = in->at[i];
    kernel->evaluate_formula(formula, inputs,
                             (float *[]){out->at[0], out->at[1], out->at[2], out->at[3]}, POINTS);
}

static void draw_points(uint64_t *seed, columns *points)
{
    for (int axis = 0; axis < 3; axis++)
        for (int i = 0; i < POINTS; i++) {
            points->at[axis][i] = (float)draw(seed, -2.5, 2.5);
            points->at[LR_RATE_OF(axis)][i] = (float)draw(seed, -1, 1);
        }
}

static bool agree(double found, double expected, double tolerance)
{
    if (isnan(expected) || fabs(expected) > FLT_MAX)
        return isnan(expected) ? isnan(found) : found == copysign(INFINITY, expected);
    return fabs(found - expected) <= tolerance * (1 + fabs(expected));
}

/* Floats and doubles part ways near jumps and poles, and where a formula magnifies rounding, so a
 * few points may differ. A wrong operation would make hundreds of formulas differ at most points.
 */
static void values_are_those_of_doubles(void **state)
{
    (void)state;
    enum { FORMULAS = 1000 };
    int differing[3] = {0};
    for (uint64_t seed = 1; seed <= FORMULAS; seed++) {
        lr_formula *formula = random_formula(seed);
        columns points = {0}, found;
        double expected[POINTS];
        draw_points(&(uint64_t){~seed}, &points);
        for (int i = 0; i < POINTS; i++)
            expected[i] =
                in_doubles(seed, (lr_vec3){points.at[0][i], points.at[1][i], points.at[2][i]});
        for (size_t k = 0; k < kernel_count; k++) {
            evaluate(kernels[k], formula, &points, &found);
            int wrong = 0;
            for (int i = 0; i < POINTS; i++)
                wrong += !agree(found.at[0][i], expected[i], 1e-4);
            differing[k] += wrong > POINTS / 10;
        }
        lr_release(formula);
    }
    for (size_t k = 0; k < kernel_count; k++)
        assert_in_range(differing[k], 0, FORMULAS / 100);
}

static void check_function(lr_function function, double (*reference)(double), double low,
                           double high)
{
    lr_error error;
    lr_recorder *r = lr_recorder_create(&error);
    lr_term result = lr_term_apply(r, function, lr_term_input(r, LR_INPUT_POINT));
    lr_formula *formula = lr_formula_create(r, &result, 1, &error);
    columns points = {{{0, 1, -1, INFINITY, -INFINITY, NAN}}}, found;
    for (uint64_t seed = 1, round = 0; round < 40 * kernel_count; round++) {
        for (int i = 6; i < POINTS; i++)
            points.at[0][i] = (float)draw(&seed, low, high);
        evaluate(kernels[round % kernel_count], formula, &points, &found);
        for (int i = 0; i < POINTS; i++)
            if (!agree(found.at[0][i], reference(points.at[0][i]), 4e-7))
                fail_msg("function %d of %.9g: %.9g", function, points.at[0][i], found.at[0][i]);
    }
    lr_release(formula);
    lr_release(r);
}

static void functions_match_libm(void **state)
{
    (void)state;
    check_function(LR_SIN, sin, -4000, 4000);
    check_function(LR_COS, cos, -4000, 4000);
    check_function(LR_TAN, tan, -1.5, 1.5);
    check_function(LR_ASIN, asin, -1.1, 1.1);
    check_function(LR_ACOS, acos, -1.1, 1.1);
    check_function(LR_EXP, exp, -100, 100);
    check_function(LR_LOG, log, -0.1, 3);
    check_function(LR_LOG, log, 0, 1e30);
    check_function(LR_FLOOR, floor, -3e7, 3e7);
    check_function(LR_FLOOR, floor, -1e12, 1e12);
}

static void check_bounds(const lr_kernel *kernel, const lr_formula *formula, uint64_t number)
{
    columns low = {0}, high, bounds, points, found;
    uint32_t nan[2][POINTS];
    uint64_t seed = ~number;
    draw_points(&seed, &low);
    points = high = low;
    lr_intervals inputs[LR_SLOPE_INPUT_COUNT];
    for (int j = 0; j < LR_SLOPE_INPUT_COUNT; j++) {
        inputs[j] = (lr_intervals){low.at[j], high.at[j], NULL};
        for (int i = 0; j < 3 && i < POINTS; i++)
            high.at[j][i] += (float)(draw(&seed, 0, 4) * pow(0.3, i % 8));
    }
    kernel->bound_formula(formula, inputs,
                          (lr_intervals[]){{bounds.at[0], bounds.at[1], nan[0]},
                                           {bounds.at[2], bounds.at[3], nan[1]}},
                          POINTS);
    for (int round = 0; round < 12; round++) {
        for (int j = 0; j < 3; j++)
            for (int i = 0; i < POINTS; i++) {
                double inside =
                    low.at[j][i] + draw(&seed, -0.3, 1.3) * (high.at[j][i] - low.at[j][i]);
                points.at[j][i] = fminf(fmaxf((float)inside, low.at[j][i]), high.at[j][i]);
            }
        evaluate(kernel, formula, &points, &found);
        for (size_t j = 0; j < formula->output_count; j++)
            for (int i = 0; i < POINTS; i++) {
                float value = found.at[j][i], least = bounds.at[2 * j][i],
                      most = bounds.at[2 * j + 1][i];
                bool overflowed = fmaxf(-least, most) > 1e30F;
                if (isnan(value)
                        ? nan[j][i] != LR_NAN_NOWHERE || overflowed
                        : nan[j][i] != LR_NAN_EVERYWHERE &&
                              (isinf(value) ? overflowed
                                            : least - 1e-30F <= value && value <= most + 1e-30F))
                    continue;
                fail_msg("%s, formula %d, output %zu: %.9g is outside %.9g to %.9g (NaNs: %u)",
                         kernel->name, (int)number, j, value, least, most, nan[j][i]);
            }
    }
}

static void bounds_hold_every_value(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= 1000; seed++) {
        lr_error error;
        lr_formula *formula = random_formula(seed), *slope = lr_formula_slope(formula, &error);
        for (size_t k = 0; k < kernel_count; k++) {
            check_bounds(kernels[k], formula, seed);
            check_bounds(kernels[k], slope, seed);
        }
        lr_release(formula);
        lr_release(slope);
    }
}

static void derivatives_match_differences(void **state)
{
    (void)state;
    enum { FORMULAS = 600 };
    int differing = 0;
    for (uint64_t seed = 1; seed <= FORMULAS; seed++) {
        lr_error error;
        lr_formula *formula = random_formula(seed), *slope = lr_formula_slope(formula, &error);
        lr_formula *gradient = lr_formula_gradient(formula, &error);
        columns points = {0}, rates, partials;
        draw_points(&(uint64_t){~seed}, &points);
        evaluate(kernels[seed % kernel_count], slope, &points, &rates);
        evaluate(kernels[seed % kernel_count], gradient, &points, &partials);
        int wrong = 0;
        for (int i = 0; i < 20; i++) {
            lr_vec3 p = {points.at[0][i], points.at[1][i], points.at[2][i]};
            lr_vec3 way = {points.at[LR_RATE_OF(0)][i], points.at[LR_RATE_OF(1)][i],
                           points.at[LR_RATE_OF(2)][i]};
            const double step = 1e-4;
            double rate = (in_doubles(seed, vec3_add(p, vec3_scale(way, step))) -
                           in_doubles(seed, vec3_sub(p, vec3_scale(way, step)))) /
                          (2 * step);
            lr_vec3 steepest = {partials.at[1][i], partials.at[2][i], partials.at[3][i]};
            wrong +=
                isfinite(rate) && !isnan(rates.at[1][i]) &&
                !(agree(rates.at[1][i], rate, 0.02) && agree(vec3_dot(steepest, way), rate, 0.02));
        }
        differing += wrong > 4;
        lr_release(formula);
        lr_release(slope);
        lr_release(gradient);
    }
    assert_in_range(differing, 0, FORMULAS / 50);
}

/* All the values are alive at once, so the registers do not fit the stack. */
static void large_formulas_run(void **state)
{
    (void)state;
    enum { TERMS = 3000 };
    static lr_term terms[TERMS];
    lr_error error;
    lr_recorder *r = lr_recorder_create(&error);
    lr_term x = lr_term_input(r, LR_INPUT_POINT), least = lr_constant(INFINITY);
    for (int i = 0; i < TERMS; i++)
        terms[i] = lr_term_apply(r, LR_ABS, lr_term_sub(r, x, lr_constant(i)));
    for (int i = 0; i < TERMS; i++)
        least = lr_term_min(r, least, terms[i]);
    lr_formula *formula = lr_formula_create(r, &least, 1, &error);
    assert_non_null(formula->spare);
    columns points = {{{1234.25F, 5000}}}, found;
    void *taken = lr_take_registers(formula); /* as if by another thread */
    for (size_t k = 0; k < kernel_count; k++) {
        evaluate(kernels[k], formula, &points, &found);
        expect_near(found.at[0][0], 0.25, 0);
        expect_near(found.at[0][1], 2001, 0);
    }
    lr_return_registers(formula, taken);
    lr_release(formula);
    lr_release(r);
}

static void equal_parts_are_shared_and_unused_ones_dropped(void **state)
{
    (void)state;
    lr_error error;
    lr_formula *formulas[2];
    for (int wasteful = 0; wasteful < 2; wasteful++) {
        lr_recorder *r = lr_recorder_create(&error);
        lr_term3 p = lr_term3_input(r, LR_INPUT_POINT);
        if (wasteful)
            lr_term_noise(r, p);
        lr_term wave = lr_term_apply(r, LR_SIN, p.x);
        lr_term again =
            wasteful ? lr_term_apply(r, LR_SIN, lr_term_mul(r, lr_constant(1), p.x)) : wave;
        lr_term sum = lr_term_add(r, wave, again);
        formulas[wasteful] = lr_formula_create(r, &sum, 1, &error);
        lr_release(r);
    }
    assert_int_equal(formulas[1]->instruction_count, 3);
    assert_int_equal(formulas[1]->register_count, 1);
    assert_int_equal(lr_formula_inputs(formulas[1]), 1);
    /* Checkpoints hold keys, so this one never changes. */
    for (int i = 0; i < 2; i++) {
        assert_int_equal(lr_formula_key(formulas[i]).low, 0x6f102b238953aaf9);
        lr_release(formulas[i]);
    }
}

static void make_sources(void)
{
    lr_error error;
    uint64_t seed = 7;
    static float values[9 * 14 * 11];
    for (size_t i = 0; i < sizeof values / sizeof *values; i++)
        values[i] = (float)draw(&seed, -1, 2);
    grid = lr_grid_create(&(lr_grid_def){{9, 14, 11}, values, {-2, -1.5, -2}, {2, 2, 1}}, &error);
    lr_texture_def def = lr_texture_defaults(LR_TEXTURE_IMAGE);
    def.image.source.image = lr_image_create(5, 3, &error);
    for (int i = 0; i < 15; i++)
        lr_image_set(def.image.source.image, i % 5, i / 5, (float[]){0, values[i] + 1, 0, 1},
                     &error);
    textures[0] = lr_texture_create(&def, &error);
    lr_release(def.image.source.image);
    def = lr_texture_defaults(LR_TEXTURE_NOISE);
    textures[1] = lr_texture_create(&def, &error);
    def = lr_texture_defaults(LR_TEXTURE_CHECKER);
    textures[2] = lr_texture_create(&def, &error);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(functions_match_libm),
        cmocka_unit_test(values_are_those_of_doubles),
        cmocka_unit_test(bounds_hold_every_value),
        cmocka_unit_test(derivatives_match_differences),
        cmocka_unit_test(large_formulas_run),
        cmocka_unit_test(equal_parts_are_shared_and_unused_ones_dropped)};
    const char *const names[] = {"baseline", "avx2", "avx512"};
    for (int i = 0; i < 3; i++)
        if ((kernels[kernel_count] = lr_choose_kernel(names[i], &(lr_error){0})))
            kernel_count++;
    make_sources();
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    lr_release(grid);
    for (int i = 0; i < 3; i++)
        lr_release(textures[i]);
    return failed;
}

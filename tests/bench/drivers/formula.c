/* The gyroid's formula as scalar C, and in the kernel's interpreter, on the same points.
 * Usage: formula ROUNDS. Prints the nanoseconds a point of each. */
#include "luaray.h"
#include "render/options.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

enum { POINTS = 4096 };

static float x[POINTS], y[POINTS], z[POINTS], scalar[POINTS], interpreted[POINTS];

static float beyond(float coordinate)
{
    float distance = fabsf(coordinate) - 0.8F;
    return distance > 0 ? distance * distance : 0;
}

__attribute__((noinline)) static void run_scalar(void)
{
    for (int i = 0; i < POINTS; i++) {
        float a = 8 * x[i], b = 8 * y[i], c = 8 * z[i];
        float sheet =
            fabsf(sinf(a) * cosf(b) + sinf(b) * cosf(c) + sinf(c) * cosf(a)) * 0.07F - 0.02F;
        float box = sqrtf(beyond(x[i]) + beyond(y[i]) + beyond(z[i])) - 0.1F;
        scalar[i] = sheet > box ? sheet : box;
    }
}

static lr_formula *record_gyroid(lr_error *error)
{
    lr_recorder *r = lr_recorder_create(error);
    if (!r)
        return NULL;
    lr_term sheet = lr_constant(0), box = lr_constant(0);
    for (int axis = 0; axis < 3; axis++) {
        lr_term own = lr_term_input(r, axis), next = lr_term_input(r, (axis + 1) % 3);
        lr_term sine = lr_term_apply(r, LR_SIN, lr_term_mul(r, own, lr_constant(8)));
        lr_term cosine = lr_term_apply(r, LR_COS, lr_term_mul(r, next, lr_constant(8)));
        sheet = lr_term_add(r, sheet, lr_term_mul(r, sine, cosine));
        lr_term out = lr_term_sub(r, lr_term_apply(r, LR_ABS, own), lr_constant(0.8));
        out = lr_term_max(r, out, lr_constant(0));
        box = lr_term_add(r, box, lr_term_mul(r, out, out));
    }
    sheet = lr_term_mul(r, lr_term_apply(r, LR_ABS, sheet), lr_constant(0.07));
    sheet = lr_term_sub(r, sheet, lr_constant(0.02));
    box = lr_term_sub(r, lr_term_apply(r, LR_SQRT, box), lr_constant(0.1));
    lr_term result = lr_term_max(r, sheet, box);
    lr_formula *formula = lr_formula_create(r, &result, 1, error);
    lr_release(r);
    return formula;
}

int main(int argc, char **argv)
{
    lr_error error;
    const lr_kernel *kernel = lr_choose_kernel(NULL, &error);
    lr_formula *formula = kernel ? record_gyroid(&error) : NULL;
    if (!formula) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    for (int i = 0; i < POINTS; i++) { /* along rays, which suits the scalar code's branches */
        float along = (float)(i % 64) / 36 - 0.9F, ray = (float)(i - i % 64) / POINTS;
        x[i] = along, y[i] = 0.6F * along + ray - 0.5F, z[i] = 0.9F - 1.7F * ray;
    }
    long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : 1;
    clock_t start = clock();
    for (long i = 0; i < rounds; i++)
        run_scalar();
    clock_t middle = clock();
    for (long i = 0; i < rounds; i++)
        kernel->evaluate_formula(formula, (const float *[]){x, y, z}, (float *[]){interpreted},
                                 POINTS);
    double scale = 1e9 / CLOCKS_PER_SEC / POINTS / (double)rounds, worst = 0;
    double scalar_ns = (double)(middle - start) * scale,
           kernel_ns = (double)(clock() - middle) * scale;
    for (int i = 0; i < POINTS; i++)
        worst = fmax(worst, fabsf(scalar[i] - interpreted[i]));
    printf("scalar=%f kernel=%f difference=%.9f\n", scalar_ns, kernel_ns, worst);
    lr_release(formula);
    return 0;
}

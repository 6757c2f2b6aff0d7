/* Formulas: arithmetic that is recorded once, and then run in the kernel. Part of luaray.h.
 *
 *     lr_recorder *recorder = lr_recorder_create(&error);
 *     lr_term3 p = lr_term3_input(recorder, LR_INPUT_POINT);
 *     lr_term ball = lr_term_sub(recorder, lr_term3_length(recorder, p), lr_constant(1));
 *     lr_formula *formula = lr_formula_create(recorder, &ball, 1, &error);
 *
 * The lr_term calls report nothing: the recorder keeps its first error for lr_formula_create. On
 * constants alone they just compute the result, and the recorder may then be NULL. */
#ifndef LUARAY_FORMULA_H
#define LUARAY_FORMULA_H

#include "base.h"

#define LR_MAX_OPERATIONS 65536
#define LR_MAX_GRID_POINTS (1 << 28)

/* All are handles. A recorder is editable; the others never change. */
typedef struct lr_recorder lr_recorder;
typedef struct lr_formula lr_formula;
typedef struct lr_grid lr_grid;

/* ---- Grids: numbers at the lattice points of a box ---- */

typedef struct {
    int size[3];         /* at least 2 each */
    const float *values; /* finite; x runs fastest, then y */
    lr_vec3 min, max;    /* the first point and the last */
} lr_grid_def;

lr_grid_def lr_grid_defaults(void);
lr_grid *lr_grid_create(const lr_grid_def *def, lr_error *error);
/* From a .npy file whose shape is (nz, ny, nx). */
lr_grid *lr_grid_load(const char *path, lr_vec3 min, lr_vec3 max, lr_error *error);
const lr_grid_def *lr_grid_definition(const lr_grid *grid);

/* ---- Terms ---- */

/* A constant, or a value that belongs to one recorder. */
typedef struct {
    double value;  /* of a constant */
    uint32_t node; /* 0 for a constant */
} lr_term;

typedef struct {
    lr_term x, y, z;
} lr_term3;

/* A vector is three inputs in a row. Shapes, volumes and backgrounds are given only the point. */
typedef enum {
    LR_INPUT_POINT = 0, /* in the shape's own space; for a background, the unit direction */
    LR_INPUT_WORLD = 3,
    LR_INPUT_NORMAL = 6,
    LR_INPUT_VIEW = 9, /* the unit vector back along the ray */
    LR_INPUT_U = 12,
    LR_INPUT_V = 13
} lr_formula_input;

#define LR_INPUT_COUNT 14

/* Of one argument: as in C, with angles in radians. */
typedef enum {
    LR_NEGATE,
    LR_ABS,
    LR_FLOOR,
    LR_FRACT,
    LR_SIGN,
    LR_SQRT,
    LR_EXP,
    LR_LOG,
    LR_SIN,
    LR_COS,
    LR_TAN,
    LR_ASIN,
    LR_ACOS
} lr_function;

lr_recorder *lr_recorder_create(lr_error *error);
/* False, with the first error, once any call on the recorder has failed. */
bool lr_recorder_check(const lr_recorder *recorder, lr_error *error);

static inline lr_term lr_constant(double value)
{
    lr_term term = {value, 0};
    return term;
}

lr_term lr_term_input(lr_recorder *recorder, lr_formula_input input);
lr_term lr_term_apply(lr_recorder *recorder, lr_function function, lr_term x);
lr_term lr_term_add(lr_recorder *recorder, lr_term a, lr_term b);
lr_term lr_term_sub(lr_recorder *recorder, lr_term a, lr_term b);
lr_term lr_term_mul(lr_recorder *recorder, lr_term a, lr_term b);
lr_term lr_term_div(lr_recorder *recorder, lr_term a, lr_term b);
/* With the sign of b, as in Lua. */
lr_term lr_term_mod(lr_recorder *recorder, lr_term a, lr_term b);
lr_term lr_term_pow(lr_recorder *recorder, lr_term base, lr_term exponent);
lr_term lr_term_atan2(lr_recorder *recorder, lr_term y, lr_term x);
/* Both give a if either is a NaN. */
lr_term lr_term_min(lr_recorder *recorder, lr_term a, lr_term b);
lr_term lr_term_max(lr_recorder *recorder, lr_term a, lr_term b);
/* a where x > 0, else b. */
lr_term lr_term_select(lr_recorder *recorder, lr_term x, lr_term a, lr_term b);
/* These four are as in GLSL. */
lr_term lr_term_clamp(lr_recorder *recorder, lr_term x, lr_term low, lr_term high);
lr_term lr_term_mix(lr_recorder *recorder, lr_term a, lr_term b, lr_term t);
lr_term lr_term_step(lr_recorder *recorder, lr_term edge, lr_term x);
lr_term lr_term_smoothstep(lr_recorder *recorder, lr_term from, lr_term to, lr_term x);

lr_term3 lr_constant3(lr_vec3 vector);
lr_term3 lr_term3_input(lr_recorder *recorder, lr_formula_input first);
lr_term3 lr_term3_add(lr_recorder *recorder, lr_term3 a, lr_term3 b);
lr_term3 lr_term3_sub(lr_recorder *recorder, lr_term3 a, lr_term3 b);
lr_term3 lr_term3_scale(lr_recorder *recorder, lr_term3 a, lr_term factor);
lr_term3 lr_term3_mix(lr_recorder *recorder, lr_term3 a, lr_term3 b, lr_term t);
lr_term3 lr_term3_cross(lr_recorder *recorder, lr_term3 a, lr_term3 b);
lr_term3 lr_term3_transform(lr_recorder *recorder, const lr_transform *transform, lr_term3 point);
lr_term lr_term3_dot(lr_recorder *recorder, lr_term3 a, lr_term3 b);
lr_term lr_term3_length(lr_recorder *recorder, lr_term3 a);
lr_term lr_term3_mean(lr_recorder *recorder, lr_term3 a);

/* ---- Patterns ---- */

/* Perlin's noise, and a sum of 1 to LR_MAX_OCTAVES octaves of it. Both run from -1 to 1. */
lr_term lr_term_noise(lr_recorder *recorder, lr_term3 p);
lr_term lr_term_fbm(lr_recorder *recorder, lr_term3 p, int octaves);
/* From 0 to 1. The point is first rounded to 1/1024, so that rounding errors do not change it. */
lr_term lr_term_hash(lr_recorder *recorder, lr_term3 p);
/* The distance, up to 1, to the nearest of one random point in each unit cell. `cell` gets that
 * point's number from 0 to 1. */
lr_term lr_term_voronoi(lr_recorder *recorder, lr_term3 p, lr_term *cell);
/* Trilinear, and 0 outside the box. */
lr_term lr_term_grid(lr_recorder *recorder, const lr_grid *grid, lr_term3 p);

typedef struct {
    double position; /* not below that of the stop before */
    lr_term3 color;
} lr_ramp_stop;

typedef enum { LR_VIRIDIS, LR_MAGMA, LR_TURBO } lr_colormap;

/* Linear between at least one stop, and constant beyond them. */
lr_term3 lr_term3_ramp(lr_recorder *recorder, lr_term t, const lr_ramp_stop *stops, size_t count);
lr_term3 lr_term3_colormap(lr_recorder *recorder, lr_term t, lr_colormap map);
/* The texture, as it is now, at the given inputs. `as_color` decodes 8- and 16-bit files as sRGB.
 * This one needs a recorder even for constants. */
lr_term3 lr_term3_texture(lr_recorder *recorder, const lr_texture *texture,
                          const lr_term inputs[LR_INPUT_COUNT], bool as_color);

/* ---- Signed distances ---- */

/* The lesser, with the crease rounded where the two differ by less than `width`. */
lr_term lr_term_smooth_min(lr_recorder *recorder, lr_term a, lr_term b, lr_term width);
lr_term lr_term_box(lr_recorder *recorder, lr_term3 p, lr_term3 half_size);
lr_term lr_term_capsule(lr_recorder *recorder, lr_term3 p, lr_term3 from, lr_term3 to,
                        lr_term radius);
/* Around the y axis. `thickness` is the tube's radius. */
lr_term lr_term_torus(lr_recorder *recorder, lr_term3 p, lr_term radius, lr_term thickness);

/* ---- Formulas ---- */

/* `count` is 1 for a number, or 3 for a colour. The recorder can go on being used. */
lr_formula *lr_formula_create(lr_recorder *recorder, const lr_term *outputs, size_t count,
                              lr_error *error);
size_t lr_formula_output_count(const lr_formula *formula);
size_t lr_formula_bytes(const lr_formula *formula);
/* Bit i is set if the result depends on input i. */
uint32_t lr_formula_inputs(const lr_formula *formula);
/* Of all that the result depends on. */
lr_key lr_formula_key(const lr_formula *formula);
/* Applies the formula to terms, which may be constants. Only the inputs that it uses are read. */
bool lr_formula_call(lr_recorder *recorder, const lr_formula *formula, const lr_term *inputs,
                     lr_term *outputs, lr_error *error);

/* Runs the formula at `count` places, in floats as the kernel does. inputs[i] is an array for each
 * input that it uses, and outputs[i] one for each output. */
void lr_formula_evaluate(const lr_formula *formula, const float *const *inputs,
                         float *const *outputs, size_t count);

/* What is known of a value over a box of inputs. */
typedef struct {
    float *low, *high; /* hold each value that is not a NaN, unless a step on the way overflows */
    uint32_t *nan;     /* optional, and for outputs only */
} lr_intervals;

enum { LR_NAN_NOWHERE = 0, LR_NAN_MAYBE = 1, LR_NAN_EVERYWHERE = 3 };

/* Bounds the formula over `count` boxes, by interval arithmetic. */
void lr_formula_bound(const lr_formula *formula, const lr_intervals *inputs,
                      const lr_intervals *outputs, size_t count);

#endif

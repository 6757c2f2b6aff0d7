/* Shared by the tests of the scene description and of model files. */
#ifndef LR_TESTS_SCENE_SUPPORT_H
#define LR_TESTS_SCENE_SUPPORT_H

#include "base/hash.h"
#include "base/transform.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>
#include <string.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))

#define expect_near(value, expected, tolerance)                                                    \
    expect_near_at(value, expected, tolerance, __FILE__, __LINE__)
#define expect_vec3(value, x, y, z, tolerance)                                                     \
    expect_vec3_at(value, (lr_vec3){x, y, z}, tolerance, __FILE__, __LINE__)
#define expect_text(text, part) expect_text_at(text, part, __FILE__, __LINE__)
/* `call` must fail, and leave `part` in the message of the variable `error`. */
#define expect_refusal(call, part)                                                                 \
    do {                                                                                           \
        assert_false(call);                                                                        \
        expect_text(error.message, part);                                                          \
    } while (0)

static inline void expect_near_at(double value, double expected, double tolerance, const char *file,
                                  int line)
{
    if (fabs(value - expected) <= tolerance)
        return;
    print_error("%.12g is not within %g of %.12g\n", value, tolerance, expected);
    _fail(file, line);
}

static inline void expect_vec3_at(lr_vec3 value, lr_vec3 expected, double tolerance,
                                  const char *file, int line)
{
    expect_near_at(value.x, expected.x, tolerance, file, line);
    expect_near_at(value.y, expected.y, tolerance, file, line);
    expect_near_at(value.z, expected.z, tolerance, file, line);
}

static inline void expect_text_at(const char *text, const char *part, const char *file, int line)
{
    if (strstr(text, part))
        return;
    print_error("\"%s\" lacks \"%s\"\n", text, part);
    _fail(file, line);
}

static inline double draw(uint64_t *seed, double low, double high)
{
    *seed += 0x9e3779b97f4a7c15U;
    return low + (high - low) * (double)(lr_mix64(*seed) >> 11) * 0x1p-53;
}

static inline lr_vec3 draw_vec3(uint64_t *seed, double low, double high)
{
    double x = draw(seed, low, high), y = draw(seed, low, high);
    return (lr_vec3){x, y, draw(seed, low, high)};
}

/* An uneven scale, a rotation and a move. */
static inline lr_transform draw_transform(uint64_t *seed)
{
    lr_transform scale = lr_scale(draw_vec3(seed, 0.5, 2));
    lr_vec3 axis = draw_vec3(seed, -1, 1);
    lr_transform turn = lr_rotate(axis, draw(seed, 0, 360));
    lr_transform move = lr_translate(draw_vec3(seed, -3, 3)), linear = lr_compose(&turn, &scale);
    return lr_compose(&move, &linear);
}

static inline lr_object *new_object(lr_object_def def)
{
    lr_error error;
    lr_object *object = lr_object_create(&def, &error);
    if (!object)
        fail_msg("%s", error.message);
    return object;
}

static inline lr_object_def group_def(lr_object *const *members, size_t count)
{
    lr_object_def def = lr_object_defaults(LR_GROUP);
    def.group.members = members;
    def.group.count = count;
    return def;
}

#endif

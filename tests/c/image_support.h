/* What the tests of images and their files share. */
#ifndef LR_TESTS_IMAGE_SUPPORT_H
#define LR_TESTS_IMAGE_SUPPORT_H

#include "image/image.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

/* Asserts that a call failed, and left `text` in a variable called `error`. */
#define assert_refused(call, text)                                                                 \
    do {                                                                                           \
        error = (lr_error){0};                                                                     \
        assert_false(call);                                                                        \
        assert_int_not_equal(error.status, LR_OK);                                                 \
        if (!strstr(error.message, text))                                                          \
            fail_msg("expected \"%s\" in \"%s\"", text, error.message);                            \
    } while (0)

/* From 0 up to 1, the same for the same state. */
float next_fraction(uint64_t *state);

/* Values from 0 up to 1; a picture is opaque. */
lr_image *noise_image(int width, int height, lr_pass content, uint64_t seed);
/* As the renderer would leave it: noise with every pass, and `samples` behind each pixel. */
lr_image *noise_slice(int width, int height, int first_sample, int samples);

/* Of content, size and the bits of every value, in the passes too. */
void assert_same_image(const lr_image *a, const lr_image *b);
/* The image as it comes back from a file's bytes. */
lr_image *through_format(const lr_image *image, const char *format);

/* A test's setup and teardown: it runs in a new, empty folder. */
int enter_scratch_folder(void **state);
int leave_scratch_folder(void **state);
#define scratch_test(test)                                                                         \
    cmocka_unit_test_setup_teardown(test, enter_scratch_folder, leave_scratch_folder)

#endif

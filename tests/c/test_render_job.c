/* Jobs: the same bytes however the work is shared, stopped or resumed. */
#include "render_support.h"

#include "render/round.h"

#include <stdio.h>
#include <unistd.h>

typedef struct {
    lr_scene *scene;
    lr_camera camera;
    lr_render_options options;
    char checkpoint[32];
} fixture;

static int set_up(void **state)
{
    static fixture made;
    ball field[FIELD_SIZE];
    make_field(field);
    made = (fixture){scene_of(field, FIELD_SIZE, 1), field_camera(1), lr_render_defaults(),
                     "/tmp/luaray-XXXXXX"};
    made.options.width = 37;
    made.options.height = 23;
    close(mkstemp(made.checkpoint));
    *state = &made;
    return remove(made.checkpoint);
}

static int tear_down(void **state)
{
    fixture *made = *state;
    remove(made->checkpoint);
    lr_release(made->scene);
    return 0;
}

static lr_image *render_fixture(const fixture *from)
{
    return render(from->scene, &from->camera, &from->options);
}

static void expect_render(const fixture *from, const lr_image *expected)
{
    lr_image *image = render_fixture(from);
    assert_true(same_pixels(image, expected));
    lr_release(image);
}

static lr_job *start(const fixture *from)
{
    lr_shot *shot = lr_shot_create(from->scene, &from->camera, NULL);
    lr_job *job = lr_job_start(shot, &from->options, NULL);
    lr_release(shot);
    assert_non_null(job);
    return job;
}

static void threads_do_not_change_the_bytes(void **state)
{
    fixture *self = *state;
    const struct {
        int width, height, samples;
        double noise;
    } cases[] = {{37, 23, 1, 0}, {37, 23, 13, 0}, {3, 1, 2999, 0}, {19, 11, 211, 0.05}};
    isa_list isas = usable_isas();
    for (const char **isa = isas.names; *isa; isa++)
        for (size_t i = 0; i < LENGTH(cases); i++) {
            lr_render_options *options = &self->options;
            options->width = cases[i].width;
            options->height = cases[i].height;
            options->samples = cases[i].samples;
            options->noise = cases[i].noise;
            options->isa = *isa;
            options->threads = 1;
            lr_image *alone = render_fixture(self);
            for (options->threads = 2; options->threads <= 7; options->threads += 5)
                expect_render(self, alone);
            lr_release(alone);
        }
}

static void a_progressive_render_ends_with_the_same_bytes(void **state)
{
    fixture *self = *state;
    lr_image *plain = render_fixture(self);
    self->options.progressive = true;
    expect_render(self, plain);
    self->options.seed = 1;
    lr_image *reseeded = render_fixture(self);
    assert_false(same_pixels(plain, reseeded));
    lr_release(reseeded);
    lr_release(plain);
}

static void slices_merge_into_the_whole(void **state)
{
    fixture *self = *state;
    lr_image *whole = render_fixture(self), *slices[2];
    self->options.samples = 21;
    slices[0] = render_fixture(self);
    self->options.first_sample = 21;
    self->options.samples = 43;
    slices[1] = render_fixture(self);
    lr_image *merged = lr_image_merge(slices, 2, NULL);
    lr_difference difference;
    assert_true(lr_image_compare(whole, merged, &difference, NULL));
    expect_near(difference.max, 0, 1e-6);
    lr_release(merged);
    lr_release(slices[0]);
    lr_release(slices[1]);
    lr_release(whole);
}

static void a_time_limit_leaves_every_pixel_sampled(void **state)
{
    fixture *self = *state;
    self->options.samples = LR_MAX_SAMPLES;
    self->options.time_limit = 1e-9;
    lr_image *limited = render_fixture(self);
    self->options.samples = 1;
    self->options.time_limit = 0;
    expect_render(self, limited);
    lr_release(limited);
}

static void resuming_gives_the_bytes_of_an_undisturbed_run(void **state)
{
    fixture *self = *state;
    self->options.samples = 600;
    for (int adaptive = 0; adaptive < 2; adaptive++) {
        self->options.noise = adaptive * 0.02;
        self->options.checkpoint = NULL;
        lr_image *undisturbed = render_fixture(self);
        self->options.checkpoint = self->checkpoint;
        for (int stop = 1; stop <= 2; stop++) {
            lr_job *job = start(self);
            while (lr_job_progress(job) < 0.2 * stop && !lr_job_wait(job, 1e-4))
                continue;
            lr_job_cancel(job);
            assert_true(lr_job_wait(job, -1));
            lr_release(job);
        }
        expect_render(self, undisturbed);
        lr_release(undisturbed);
        assert_int_equal(remove(self->checkpoint), 0);
    }
}

static void a_checkpoint_of_other_work_is_refused(void **state)
{
    fixture *self = *state;
    lr_error error;
    self->options.checkpoint = self->checkpoint;
    lr_image *first = render_fixture(self);
    self->options.first_sample = 1;
    expect_refusal(lr_render(self->scene, &self->camera, &self->options, &error), "first_sample");
    self->options.first_sample = 0;
    lr_scene_remove(self->scene, FIELD_SIZE - 1);
    expect_refusal(lr_render(self->scene, &self->camera, &self->options, &error),
                   "different scene");
    lr_buffer film;
    assert_true(lr_image_encode(first, "film", NULL, &film, NULL));
    assert_true(lr_write_file(self->checkpoint, film.bytes, film.size, NULL));
    lr_buffer_free(&film);
    expect_refusal(lr_render(self->scene, &self->camera, &self->options, &error), "no checkpoint");
    lr_release(first);
}

static void a_running_job_shows_its_picture_and_can_be_dropped(void **state)
{
    fixture *self = *state;
    self->options.samples = LR_MAX_SAMPLES;
    self->options.progressive = true;
    lr_job *job = start(self);
    lr_scene_clear(self->scene);
    while (lr_job_progress(job) * LR_MAX_SAMPLES < 8)
        assert_false(lr_job_wait(job, 1e-3));
    lr_image *so_far = lr_job_image(job, NULL);
    lr_release(job);
    /* The ground is there, although the scene was cleared: the bare sky is brighter than 0.7. */
    expect_near(block_mean(so_far, 0, 15, 37, 8), 0.3, 0.2);
    lr_release(so_far);
}

static void a_small_image_has_units_for_many_threads(void **state)
{
    fixture *self = *state;
    self->options.width = self->options.height = 8;
    lr_film film;
    assert_true(lr_film_create(&film, &self->options, (lr_key){0}, NULL));
    assert_true(lr_plan_round(&film, (lr_sample_span){0, 4096}, 4096, false).units >= 256);
    free(film.header);
}

#define job_test(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        job_test(threads_do_not_change_the_bytes),
        job_test(a_progressive_render_ends_with_the_same_bytes),
        job_test(slices_merge_into_the_whole),
        job_test(a_time_limit_leaves_every_pixel_sampled),
        job_test(resuming_gives_the_bytes_of_an_undisturbed_run),
        job_test(a_checkpoint_of_other_work_is_refused),
        job_test(a_running_job_shows_its_picture_and_can_be_dropped),
        job_test(a_small_image_has_units_for_many_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

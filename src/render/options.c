#include "render/options.h"

#include "base/error.h"
#include "base/hash.h"
#include "image/image.h"

/* Every option, in the order of lr_render_options: X(name, default, what it decides).
 *
 *   V1_IMAGE, V1_SLICE  hashed in the fixed order of version 1 of the key; add no more of these
 *   IMAGE               the value that the samples converge to, or the samples themselves
 *   SPEED               only how the work is done, so no key holds it */
#define RENDER_OPTIONS(X)                                                                          \
    X(width, 400, V1_IMAGE)                                                                        \
    X(height, 0, V1_IMAGE)                                                                         \
    X(samples, 64, V1_SLICE)                                                                       \
    X(first_sample, 0, V1_SLICE)                                                                   \
    X(max_depth, 50, V1_IMAGE)                                                                     \
    X(seed, 0, V1_IMAGE)                                                                           \
    X(threads, 0, SPEED)                                                                           \
    X(isa, NULL, SPEED)                                                                            \
    X(mode, LR_MODE_PATH, V1_IMAGE)                                                                \
    X(time_limit, 0, V1_SLICE)                                                                     \
    X(noise, 0, V1_SLICE)                                                                          \
    X(clamp, 0, V1_IMAGE)                                                                          \
    X(transparent, false, V1_IMAGE)                                                                \
    X(progressive, false, SPEED)                                                                   \
    X(passes, 0, V1_SLICE)                                                                         \
    X(denoiser, NULL, V1_SLICE)                                                                    \
    X(checkpoint, NULL, SPEED)                                                                     \
    X(checkpoint_seconds, 10, SPEED)                                                               \
    X(caustics, true, IMAGE)                                                                       \
    X(guiding, LR_AUTO, IMAGE)

/* The defaults are given by position, so an option that the list lacks does not compile. */
#pragma GCC diagnostic error "-Wmissing-field-initializers"

lr_render_options lr_render_defaults(void)
{
#define X(name, usual, role) usual,
    const lr_render_options defaults = {RENDER_OPTIONS(X)};
#undef X
    return defaults;
}

static bool check_count(const char *name, long long value, long long least, long long most,
                        lr_error *error)
{
    if (value < least)
        return lr_fail(error, LR_ERROR_ARGUMENT, "%s must be at least %lld, got %lld", name, least,
                       value);
    return value <= most || lr_fail(error, LR_ERROR_LIMIT, "%s is past the limit of %lld, got %lld",
                                    name, most, value);
}

static bool check_amount(const char *name, double value, lr_error *error)
{
    return (value >= 0 && value <= LR_MAX_MAGNITUDE) ||
           lr_fail(error, LR_ERROR_ARGUMENT, "%s must be between 0 and 1e12, got %g", name, value);
}

static bool resolve_threads(lr_render_options *options, lr_error *error)
{
    if (options->threads)
        return check_count("threads", options->threads, 1, LR_MAX_THREADS, error);
    const char *setting = getenv("LUARAY_THREADS");
    if (!setting || !*setting) {
        options->threads = lr_cpu_count();
        return true;
    }
    char *end;
    long long count = strtoll(setting, &end, 10);
    if (*end)
        return lr_fail(error, LR_ERROR_ARGUMENT, "LUARAY_THREADS must be a whole number, got '%s'",
                       setting);
    options->threads = (int)count;
    return check_count("LUARAY_THREADS", count, 1, LR_MAX_THREADS, error);
}

static long long height_of(const lr_render_options *options)
{
    if (options->height)
        return options->height;
    return options->width > 1 ? options->width * 9LL / 16 : 1;
}

bool lr_render_resolve(lr_render_options *options, lr_error *error)
{
    lr_render_options o = *options;
    o.height = (int)height_of(&o);
    if (!(lr_image_check_size(o.width, o.height, error) &&
          check_count("samples", o.samples, 1, LR_MAX_SAMPLES, error) &&
          check_count("first_sample", o.first_sample, 0, LR_MAX_SAMPLES, error) &&
          check_count("first_sample + samples", o.first_sample + o.samples, 1, LR_MAX_SAMPLES,
                      error) &&
          check_count("max_depth", o.max_depth, 1, LR_MAX_DEPTH, error) &&
          check_amount("time_limit", o.time_limit, error) &&
          check_amount("noise", o.noise, error) && check_amount("clamp", o.clamp, error) &&
          check_amount("checkpoint_seconds", o.checkpoint_seconds, error) &&
          resolve_threads(&o, error)))
        return false;
    if ((unsigned)o.mode > LR_MODE_PHONG || (unsigned)o.guiding > LR_ON ||
        o.passes >> LR_PASS_LIMIT || lr_wants_pass(&o, LR_PASS_COLOR))
        return lr_fail(error, LR_ERROR_ARGUMENT, "guiding, mode or passes holds an unknown value");
    const lr_kernel *kernel = lr_choose_kernel(o.isa, error);
    if (!kernel)
        return false;
    o.isa = kernel->name;
    *options = o;
    return true;
}

lr_key lr_render_key(const lr_shot *shot, const lr_render_options *o)
{
    const int64_t settings[] = {o->width, height_of(o), o->max_depth,
                                o->seed,  o->mode,      o->transparent};
    lr_key key = shot->key;
    lr_key_add_value(&key, settings);
    lr_key_add_value(&key, o->clamp);

    lr_description later = {0};
#define IMAGE(name, usual) lr_describe_number(&later, #name, o->name, usual);
#define V1_IMAGE(name, usual)
#define V1_SLICE(name, usual)
#define SPEED(name, usual)
#define X(name, usual, role) role(name, usual)
    RENDER_OPTIONS(X)
#undef X
    lr_key_add_description(&key, &later);
    return key;
}

lr_key lr_shot_key(const lr_shot *shot, const lr_render_options *options)
{
    lr_render_options o = options ? *options : lr_render_defaults();
    const double settings[] = {o.samples, o.first_sample, o.time_limit,
                               o.noise,   o.passes,       o.denoiser != NULL};
    lr_key key = lr_render_key(shot, &o);
    lr_key_add_value(&key, settings);
    lr_key_add_value(&key, LR_VERSION);
    return key;
}

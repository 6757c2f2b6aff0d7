#include "io/denoise.h"

#include "base/error.h"
#include "image/image.h"

#ifndef LR_HAVE_OIDN

static bool fail_unavailable(lr_error *error)
{
    return lr_fail(error, LR_ERROR_UNAVAILABLE,
                   "this luaray was built without Open Image Denoise 2: `make setup` installs it "
                   "(conda-forge's openimagedenoise) where micromamba or conda exists, or build "
                   "again with `make OIDN_PREFIX=DIR`");
}

bool lr_has_denoise(void)
{
    return false;
}

lr_denoiser *lr_denoiser_create(lr_error *error)
{
    fail_unavailable(error);
    return NULL;
}

bool lr_denoise(lr_denoiser *denoiser, lr_image *picture, const lr_image *albedo,
                const lr_image *normal, const atomic_bool *cancel, lr_error *error)
{
    (void)denoiser, (void)picture, (void)albedo, (void)normal, (void)cancel;
    return fail_unavailable(error);
}

#else

#include <OpenImageDenoise/oidn.h>
#include <pthread.h>
#include <string.h>

struct lr_denoiser {
    lr_handle handle;
    pthread_mutex_t lock; /* held while the filter points at one caller's images */
    OIDNDevice device;
    OIDNFilter filter; /* keeps its network for as long as the size stays the same */
};

bool lr_has_denoise(void)
{
    return true;
}

/* Most of the library's calls return nothing, and leave the thread's first error to be asked for.
 * A NULL device has the reason why none could be made. */
static bool check_device(OIDNDevice device, lr_error *error)
{
    const char *message = NULL;
    switch (oidnGetDeviceError(device, &message)) {
    case OIDN_ERROR_NONE:
        return device || lr_fail(error, LR_ERROR_UNAVAILABLE, "Open Image Denoise has no device");
    case OIDN_ERROR_CANCELLED:
        return lr_fail_cancelled(error);
    case OIDN_ERROR_OUT_OF_MEMORY:
        return lr_fail_memory(error);
    default:
        return lr_fail(error, LR_ERROR_UNAVAILABLE, "Open Image Denoise failed: %s",
                       message ? message : "no reason given");
    }
}

static void clear_denoiser(void *self)
{
    lr_denoiser *denoiser = self;
    if (denoiser->filter)
        oidnReleaseFilter(denoiser->filter);
    if (denoiser->device)
        oidnReleaseDevice(denoiser->device);
    pthread_mutex_destroy(&denoiser->lock);
}

static bool start(lr_denoiser *denoiser, lr_error *error)
{
    denoiser->device = oidnNewDevice(OIDN_DEVICE_TYPE_CPU);
    if (!denoiser->device)
        return check_device(NULL, error);
    oidnSetDeviceBool(denoiser->device, "setAffinity", false);
    oidnCommitDevice(denoiser->device);
    if (!check_device(denoiser->device, error))
        return false;
    denoiser->filter = oidnNewFilter(denoiser->device, "RT");
    if (denoiser->filter)
        oidnSetFilterBool(denoiser->filter, "hdr", true);
    return check_device(denoiser->device, error);
}

lr_denoiser *lr_denoiser_create(lr_error *error)
{
    lr_denoiser *denoiser = lr_handle_create(sizeof *denoiser, clear_denoiser, error);
    if (!denoiser)
        return NULL;
    pthread_mutex_init(&denoiser->lock, NULL);
    if (!start(denoiser, error)) {
        lr_release(denoiser);
        return NULL;
    }
    return denoiser;
}

static bool should_continue(void *cancel, double fraction)
{
    (void)fraction;
    return !cancel || !atomic_load((const atomic_bool *)cancel);
}

static void set_image(OIDNFilter filter, const char *role, const lr_image *image)
{
    oidnSetSharedFilterImage(filter, role, image->pixels, OIDN_FORMAT_FLOAT3,
                             (size_t)image->info.width, (size_t)image->info.height, 0,
                             (size_t)image->info.channels * sizeof(float), 0);
}

static bool is_guide_for(const lr_image *guide, const lr_image *picture)
{
    return guide && guide->info.channels == 3 && guide->info.width == picture->info.width &&
           guide->info.height == picture->info.height;
}

static void take_colors(lr_image *picture, const lr_image *clean)
{
    for (size_t i = 0; i < lr_image_pixel_count(picture); i++) {
        /* Colour that bled into an empty pixel would glow once the picture is composited. */
        if (picture->pixels[4 * i + 3] > 0)
            memcpy(picture->pixels + 4 * i, clean->pixels + 4 * i, 3 * sizeof(float));
    }
    picture->info.denoised = true;
    lr_release(picture->frozen);
    picture->frozen = NULL;
}

bool lr_denoise(lr_denoiser *denoiser, lr_image *picture, const lr_image *albedo,
                const lr_image *normal, const atomic_bool *cancel, lr_error *error)
{
    if (picture->info.content != LR_PASS_COLOR || !is_guide_for(albedo, picture) ||
        !is_guide_for(normal, picture))
        return lr_fail(error, LR_ERROR_ARGUMENT,
                       "denoising needs a picture, with albedo and normal passes of its size");
    lr_image *clean =
        lr_image_allocate(picture->info.width, picture->info.height, LR_PASS_COLOR, error);
    if (!clean)
        return false;

    pthread_mutex_lock(&denoiser->lock);
    OIDNFilter filter = denoiser->filter;
    set_image(filter, "color", picture);
    set_image(filter, "albedo", albedo);
    set_image(filter, "normal", normal);
    set_image(filter, "output", clean);
    oidnSetFilterProgressMonitorFunction(filter, should_continue, (void *)cancel);
    oidnCommitFilter(filter);
    oidnExecuteFilter(filter);
    bool done = check_device(denoiser->device, error);
    pthread_mutex_unlock(&denoiser->lock);

    if (done)
        take_colors(picture, clean);
    lr_release(clean);
    return done;
}

#endif

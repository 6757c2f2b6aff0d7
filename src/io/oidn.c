#include "io/oidn.h"

#include "base/error.h"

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

bool lr_oidn_run(lr_denoiser *denoiser, const lr_oidn_task *task, lr_effort effort, lr_error *error)
{
    (void)denoiser, (void)task, (void)effort;
    return fail_unavailable(error);
}

#else

#include "base/interrupt.h"
#include "base/memory.h"
#include "platform/library.h"
#include "platform/process.h"

#include <OpenImageDenoise/oidn.h>

#ifndef LR_OIDN_LIBRARY
#define LR_OIDN_LIBRARY                                                                            \
    LR_LIBRARY_NAME("libOpenImageDenoise.so.2", "libOpenImageDenoise.2.dylib",                     \
                    "OpenImageDenoise.dll")
#endif

/* clang-format off */
#define OIDN_FUNCTIONS(X) \
    X(oidnNewDevice) X(oidnSetDeviceBool) X(oidnSetDeviceInt) \
    X(oidnCommitDevice) X(oidnGetDeviceError) X(oidnReleaseDevice) \
    X(oidnNewFilter) X(oidnSetFilterBool) X(oidnSetFilterInt) \
    X(oidnSetSharedFilterImage) X(oidnUnsetFilterImage) X(oidnSetFilterProgressMonitorFunction) \
    X(oidnCommitFilter) X(oidnExecuteFilter) X(oidnReleaseFilter)
/* clang-format on */

typedef struct {
    OIDN_FUNCTIONS(LR_FUNCTION_POINTER)
} oidn_functions;

/* Past this the library works in tiles, which overlap so that no seam shows. Left alone, it takes
 * over a gigabyte for 1080p. */
enum { WORKING_MEGABYTES = 200 };

/* What belongs to one process. A fork copies none of the device's threads, so a child leaves its
 * parent's session alone, and starts another. */
typedef struct {
    uint64_t process;
    pthread_mutex_t lock; /* held while the filter points at one caller's images */
    int threads;
    OIDNDevice device;
    OIDNFilter filter; /* keeps its network for as long as the size stays the same */
} session;

struct lr_denoiser {
    lr_handle handle;
    oidn_functions call;
    _Atomic(session *) session;
};

bool lr_has_denoise(void)
{
    return true;
}

/* Most of the library's calls return nothing, and leave the thread's first error to be asked for.
 * A NULL device has the reason why none could be made. */
static bool check_device(const oidn_functions *call, OIDNDevice device, lr_error *error)
{
    const char *message = NULL;
    switch (call->oidnGetDeviceError(device, &message)) {
    case OIDN_ERROR_NONE:
        return device || lr_fail(error, LR_ERROR_UNAVAILABLE, "Open Image Denoise has no device");
    case OIDN_ERROR_CANCELLED:
        return lr_keep_going(error) && lr_fail_cancelled(error);
    case OIDN_ERROR_OUT_OF_MEMORY:
        return lr_fail_memory(error);
    default:
        return lr_fail(error, LR_ERROR_UNAVAILABLE, "Open Image Denoise failed: %s",
                       message ? message : "no reason given");
    }
}

static void stop_device(const oidn_functions *call, session *own)
{
    if (own->filter)
        call->oidnReleaseFilter(own->filter);
    if (own->device)
        call->oidnReleaseDevice(own->device);
    own->filter = NULL;
    own->device = NULL;
}

static bool start_device(const oidn_functions *call, session *own, int threads, lr_error *error)
{
    if (own->filter && own->threads == threads)
        return true;
    stop_device(call, own);
    own->threads = threads;
    own->device = call->oidnNewDevice(OIDN_DEVICE_TYPE_CPU);
    if (!own->device)
        return check_device(call, NULL, error);
    call->oidnSetDeviceBool(own->device, "setAffinity", false);
    call->oidnSetDeviceInt(own->device, "numThreads", threads);
    call->oidnCommitDevice(own->device);
    if (!check_device(call, own->device, error))
        return false;
    own->filter = call->oidnNewFilter(own->device, "RT");
    if (own->filter) {
        call->oidnSetFilterBool(own->filter, "hdr", true);
        call->oidnSetFilterInt(own->filter, "maxMemoryMB", WORKING_MEGABYTES);
    }
    return check_device(call, own->device, error);
}

static session *session_of(lr_denoiser *denoiser, lr_error *error)
{
    session *found = denoiser->session;
    if (found && found->process == lr_process_id())
        return found;
    session *fresh = lr_alloc(1, sizeof *fresh, error);
    if (!fresh)
        return NULL;
    *fresh = (session){.process = lr_process_id(), .lock = PTHREAD_MUTEX_INITIALIZER};
    if (atomic_compare_exchange_strong(&denoiser->session, &found, fresh))
        return fresh;
    free(fresh);
    return found;
}

static void clear_denoiser(void *self)
{
    lr_denoiser *denoiser = self;
    session *own = denoiser->session;
    if (own && own->process == lr_process_id()) {
        stop_device(&denoiser->call, own);
        pthread_mutex_destroy(&own->lock);
    }
    free(own);
}

/* Also makes sure that there is a device to be had, so that a render learns of it at the start. */
static bool load_library(oidn_functions *call, lr_error *error)
{
#define SYMBOL(function) LR_SYMBOL(oidn_functions, function)
    static const lr_symbol symbols[] = {OIDN_FUNCTIONS(SYMBOL)};
    lr_library_failure failure;
    if (!lr_library_load(LR_OIDN_LIBRARY, symbols, sizeof symbols / sizeof *symbols, call,
                         &failure))
        return lr_fail(error, LR_ERROR_UNAVAILABLE, "cannot load Open Image Denoise: %s",
                       failure.text);
    OIDNDevice device = call->oidnNewDevice(OIDN_DEVICE_TYPE_CPU);
    if (!device)
        return check_device(call, NULL, error);
    call->oidnReleaseDevice(device);
    return true;
}

lr_denoiser *lr_denoiser_create(lr_error *error)
{
    lr_denoiser *denoiser = lr_handle_create(sizeof *denoiser, clear_denoiser, error);
    if (denoiser && !load_library(&denoiser->call, error)) {
        lr_release(denoiser);
        return NULL;
    }
    return denoiser;
}

typedef struct {
    const atomic_bool *cancel;
    lr_watch watch;
} stop_signals;

/* Called on the library's threads. */
static bool should_continue(void *user, double fraction)
{
    (void)fraction;
    const stop_signals *stop = user;
    return !lr_cancelled(stop->cancel) &&
           !(stop->watch.interrupted && stop->watch.interrupted(stop->watch.context));
}

static void set_image(const oidn_functions *call, OIDNFilter filter, const lr_oidn_task *task,
                      const char *role, const float *pixels, int channels, int stride)
{
    if (!pixels) {
        call->oidnUnsetFilterImage(filter, role);
        return;
    }
    call->oidnSetSharedFilterImage(
        filter, role, (void *)pixels, channels == 1 ? OIDN_FORMAT_FLOAT : OIDN_FORMAT_FLOAT3,
        (size_t)task->width, (size_t)task->height, 0, (size_t)stride * sizeof(float), 0);
}

static bool run_filter(const oidn_functions *call, const session *own, const lr_oidn_task *task,
                       const atomic_bool *cancel, lr_error *error)
{
    stop_signals stop = {cancel, lr_get_watch()};
    set_image(call, own->filter, task, "color", task->noisy, task->channels, 4);
    set_image(call, own->filter, task, "albedo", task->albedo, 3, 3);
    set_image(call, own->filter, task, "normal", task->albedo ? task->normal : NULL, 3, 3);
    set_image(call, own->filter, task, "output", task->clean, task->channels, task->channels);
    call->oidnSetFilterProgressMonitorFunction(own->filter, should_continue, &stop);
    call->oidnCommitFilter(own->filter);
    call->oidnExecuteFilter(own->filter);
    return check_device(call, own->device, error);
}

bool lr_oidn_run(lr_denoiser *denoiser, const lr_oidn_task *task, lr_effort effort, lr_error *error)
{
    session *own = session_of(denoiser, error);
    if (!own)
        return false;
    pthread_mutex_lock(&own->lock);
    bool done = start_device(&denoiser->call, own, effort.threads, error) &&
                run_filter(&denoiser->call, own, task, effort.cancel, error);
    pthread_mutex_unlock(&own->lock);
    return done;
}

#endif

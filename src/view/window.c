#include "view/window.h"

#include "base/error.h"
#include "base/memory.h"
#include "luaray/viewer.h"

#define ALTERNATIVE "; rt.preview() shows a render in the terminal instead"

#ifdef LR_HAVE_SDL2

#include "platform/library.h"

#define SDL_MAIN_HANDLED
#define SDL_DISABLE_IMMINTRIN_H
#include <SDL2/SDL.h>
#include <math.h>
#include <string.h>

#define SDL_FUNCTIONS(X)                                                                           \
    X(SDL_SetHint)                                                                                 \
    X(SDL_InitSubSystem)                                                                           \
    X(SDL_QuitSubSystem)                                                                           \
    X(SDL_GetError)                                                                                \
    X(SDL_GetCurrentVideoDriver)                                                                   \
    X(SDL_GetDisplayUsableBounds)                                                                  \
    X(SDL_CreateWindow)                                                                            \
    X(SDL_DestroyWindow)                                                                           \
    X(SDL_GetWindowSize)                                                                           \
    X(SDL_SetWindowTitle)                                                                          \
    X(SDL_GetWindowSurface)                                                                        \
    X(SDL_ConvertPixels)                                                                           \
    X(SDL_UpdateWindowSurface)                                                                     \
    X(SDL_StopTextInput)                                                                           \
    X(SDL_PollEvent)                                                                               \
    X(SDL_GetModState)

typedef struct {
    SDL_FUNCTIONS(LR_FUNCTION_POINTER)
} sdl_functions;

struct lr_window {
    sdl_functions sdl;
    bool has_video;
    SDL_Window *handle;
};

bool lr_has_viewer(void)
{
    return true;
}

static bool load_sdl(sdl_functions *sdl, lr_error *error)
{
#define SYMBOL(function) LR_SYMBOL(sdl_functions, function)
    static const lr_symbol symbols[] = {SDL_FUNCTIONS(SYMBOL)};
    lr_library_failure failure;
    return lr_library_load(LR_LIBRARY_NAME("libSDL2-2.0.so.0", "libSDL2-2.0.0.dylib", "SDL2.dll"),
                           symbols, sizeof symbols / sizeof *symbols, sdl, &failure) ||
           lr_fail(error, LR_ERROR_UNAVAILABLE, "a window needs SDL2 (%s)" ALTERNATIVE,
                   failure.text);
}

static bool start_video(lr_window *window, lr_error *error)
{
    const sdl_functions *sdl = &window->sdl;
    sdl->SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    sdl->SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    sdl->SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    /* The user comes from an editor, so the click that brings the window forward should count. */
    sdl->SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    window->has_video = sdl->SDL_InitSubSystem(SDL_INIT_VIDEO) == 0;
    if (!window->has_video)
        return lr_fail(error, LR_ERROR_UNAVAILABLE, "there is no display (%s)" ALTERNATIVE,
                       sdl->SDL_GetError());
    /* With no display, SDL falls back on a driver whose windows nobody can see or close. */
    const char *driver = sdl->SDL_GetCurrentVideoDriver();
    bool invisible = strcmp(driver, "offscreen") == 0 || strcmp(driver, "dummy") == 0;
    const char *chosen = getenv("SDL_VIDEODRIVER");
    if (invisible && !(chosen && *chosen))
        return lr_fail(error, LR_ERROR_UNAVAILABLE, "there is no display" ALTERNATIVE);
    /* X11 can show pixels directly, and starting OpenGL would delay the first picture. */
    if (strcmp(driver, "x11") == 0)
        sdl->SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    return true;
}

static bool create(lr_window *window, const char *title, int width, int height, lr_error *error)
{
    const sdl_functions *sdl = &window->sdl;
    SDL_Rect screen;
    double scale = 1;
    if (sdl->SDL_GetDisplayUsableBounds(0, &screen) == 0)
        scale = fmin(1, fmin((double)screen.w / width, (double)screen.h / height));
    window->handle = sdl->SDL_CreateWindow(title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                           (int)ceil(width * scale), (int)ceil(height * scale),
                                           SDL_WINDOW_RESIZABLE);
    if (!window->handle || !sdl->SDL_GetWindowSurface(window->handle))
        return lr_fail(error, LR_ERROR_UNAVAILABLE, "cannot open a window (%s)" ALTERNATIVE,
                       sdl->SDL_GetError());
    sdl->SDL_StopTextInput(); /* or an input method would take the letters */
    return true;
}

lr_window *lr_window_open(const char *title, int width, int height, lr_error *error)
{
    lr_window *window = lr_alloc(1, sizeof *window, error);
    if (window && load_sdl(&window->sdl, error) && start_video(window, error) &&
        create(window, title, width, height, error))
        return window;
    lr_window_close(window);
    return NULL;
}

void lr_window_close(lr_window *window)
{
    if (window && window->handle)
        window->sdl.SDL_DestroyWindow(window->handle);
    if (window && window->has_video)
        window->sdl.SDL_QuitSubSystem(SDL_INIT_VIDEO);
    free(window);
}

/* 0 for a key that has no use here. */
static int key_of(SDL_Keycode code)
{
    switch (code) {
    case SDLK_HOME:
        return LR_KEY_HOME;
    case SDLK_KP_PLUS:
        return '+';
    case SDLK_KP_MINUS:
        return '-';
    case SDLK_KP_0:
        return '0';
    case SDLK_F1:
        return 'h';
    default:
        return code < LR_KEY_HOME ? (int)code : 0;
    }
}

static bool translate(lr_window *window, const SDL_Event *event, lr_input *input)
{
    switch (event->type) {
    case SDL_QUIT:
        *input = (lr_input){.kind = LR_INPUT_CLOSE};
        return true;
    case SDL_WINDOWEVENT:
        *input = (lr_input){.kind = LR_INPUT_REDRAW};
        return event->window.event == SDL_WINDOWEVENT_EXPOSED ||
               event->window.event == SDL_WINDOWEVENT_SIZE_CHANGED;
    case SDL_KEYDOWN:
        *input = (lr_input){.kind = LR_INPUT_KEY, .key = key_of(event->key.keysym.sym)};
        return input->key && !event->key.repeat;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        *input = (lr_input){.kind = event->button.state ? LR_INPUT_PRESS : LR_INPUT_RELEASE,
                            .x = event->button.x,
                            .y = event->button.y,
                            .clicks = event->button.clicks,
                            .left_button = event->button.button == SDL_BUTTON_LEFT,
                            .shift = window->sdl.SDL_GetModState() & KMOD_SHIFT,
                            .control = window->sdl.SDL_GetModState() & KMOD_CTRL};
        return true;
    case SDL_MOUSEMOTION:
        *input = (lr_input){.kind = LR_INPUT_MOTION, .x = event->motion.x, .y = event->motion.y};
        return true;
    case SDL_MOUSEWHEEL:
        *input = (lr_input){.kind = LR_INPUT_WHEEL, .notches = event->wheel.y};
        return input->notches != 0;
    default:
        return false;
    }
}

/* Not SDL_WaitEventTimeout: on X11, its wake-up message can arrive after the window has been
 * destroyed, and Xlib then ends the process. */
bool lr_window_poll(lr_window *window, lr_input *input)
{
    SDL_Event event;
    while (window->sdl.SDL_PollEvent(&event)) {
        if (translate(window, &event, input))
            return true;
    }
    return false;
}

void lr_window_size(lr_window *window, int *width, int *height)
{
    window->sdl.SDL_GetWindowSize(window->handle, width, height);
}

void lr_window_set_title(lr_window *window, const char *title)
{
    window->sdl.SDL_SetWindowTitle(window->handle, title);
}

void lr_window_show(lr_window *window, const uint32_t *pixels, int width, int height)
{
    SDL_Surface *surface = window->sdl.SDL_GetWindowSurface(window->handle);
    if (!surface)
        return;
    window->sdl.SDL_ConvertPixels(SDL_min(width, surface->w), SDL_min(height, surface->h),
                                  SDL_PIXELFORMAT_RGB888, pixels, width * (int)sizeof *pixels,
                                  surface->format->format, surface->pixels, surface->pitch);
    window->sdl.SDL_UpdateWindowSurface(window->handle);
}

#else /* No window opens, so the calls that take one are never reached. */

#pragma GCC diagnostic ignored "-Wunused-parameter"

bool lr_has_viewer(void)
{
    return false;
}

lr_window *lr_window_open(const char *title, int width, int height, lr_error *error)
{
    lr_set_error(error, LR_ERROR_UNAVAILABLE,
                 "luaray was built without SDL2 (libsdl2-dev), which a window needs" ALTERNATIVE);
    return NULL;
}

void lr_window_close(lr_window *window)
{
}

bool lr_window_poll(lr_window *window, lr_input *input)
{
    return false;
}

void lr_window_size(lr_window *window, int *width, int *height)
{
    *width = *height = 1;
}

void lr_window_set_title(lr_window *window, const char *title)
{
}

void lr_window_show(lr_window *window, const uint32_t *pixels, int width, int height)
{
}

#endif

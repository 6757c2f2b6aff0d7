/* Preloaded beside a sanitizer's runtime, so that ffmpeg and Lua's other children get neither. */
#include <stdlib.h>

__attribute__((constructor)) static void end_preload(void)
{
    unsetenv("LD_PRELOAD");
}

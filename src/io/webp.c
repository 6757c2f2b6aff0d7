/* Reading WebP through libwebp, if the build has it. */
#include "io/codec.h"

#ifdef LR_HAVE_WEBP

#include "base/interrupt.h"

#include <webp/decode.h>

static bool check_status(VP8StatusCode status, lr_error *error)
{
    if (status == VP8_STATUS_OUT_OF_MEMORY)
        return lr_fail_memory(error);
    if (status == VP8_STATUS_UNSUPPORTED_FEATURE)
        return lr_fail(error, LR_ERROR_FORMAT, "animated WebP files are not supported");
    return status == VP8_STATUS_OK ||
           lr_fail(error, LR_ERROR_FORMAT, "the file is not WebP, or is damaged or truncated");
}

/* In steps, between which Ctrl-C is heard. */
static bool decode(const unsigned char *bytes, size_t size, WebPDecoderConfig *config,
                   lr_error *error)
{
    WebPIDecoder *decoder = WebPIDecode(NULL, 0, config);
    if (!decoder)
        return lr_fail_memory(error);
    VP8StatusCode status = VP8_STATUS_SUSPENDED;
    bool goes_on = true;
    for (size_t fed = 0; goes_on && status == VP8_STATUS_SUSPENDED && fed < size;) {
        fed += size / 64 + 1;
        status = WebPIUpdate(decoder, bytes, fed < size ? fed : size);
        goes_on = lr_keep_going(error);
    }
    WebPIDelete(decoder);
    return goes_on && check_status(status, error);
}

lr_bitmap *lr_webp_decode(const unsigned char *bytes, size_t size, lr_error *error)
{
    WebPDecoderConfig config;
    if (!WebPInitDecoderConfig(&config)) {
        lr_fail(error, LR_ERROR_UNAVAILABLE,
                "libwebp is not the version that luaray was built for");
        return NULL;
    }
    if (!check_status(WebPGetFeatures(bytes, size, &config.input), error) ||
        (config.input.has_animation && !check_status(VP8_STATUS_UNSUPPORTED_FEATURE, error)) ||
        !lr_image_check_size(config.input.width, config.input.height, error))
        return NULL;
    int width = config.input.width, height = config.input.height;
    size_t count = (size_t)width * (size_t)height;
    uint8_t *texels = lr_alloc_raw(count, 4, error);
    if (!texels)
        return NULL;
    config.output.colorspace = MODE_RGBA;
    config.output.is_external_memory = 1;
    config.output.u.RGBA = (WebPRGBABuffer){.rgba = texels, .stride = 4 * width, .size = 4 * count};
    if (decode(bytes, size, &config, error))
        return lr_bitmap_adopt(width, height, LR_TEXELS_U8, texels, error);
    free(texels);
    return NULL;
}

#else

lr_bitmap *lr_webp_decode(const unsigned char *bytes, size_t size, lr_error *error)
{
    (void)bytes, (void)size;
    lr_fail(error, LR_ERROR_UNAVAILABLE,
            "this luaray was built without WebP: install libwebp-dev (`make setup` does) and build "
            "again");
    return NULL;
}

#endif

/* A picture is sent in bands six pixels high. Each band is painted once for each of its colours,
 * with a character for each column whose six low bits say which pixels have that colour. */
#include "view/sixel.h"

#include "base/memory.h"
#include "view/palette.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { BAND_HEIGHT = 6, NO_PIXELS = '?', SHORTEST_RUN = 4, LONGEST_COMMAND = 40 };

typedef struct {
    LR_ARRAY(char) text;
    lr_error *error;
} writer;

__attribute__((format(printf, 2, 3))) static bool put(writer *out, const char *format, ...)
{
    if (!lr_array_reserve(&out->text, LONGEST_COMMAND, out->error))
        return false;
    va_list arguments;
    va_start(arguments, format);
    out->text.count +=
        (size_t)vsnprintf(out->text.items + out->text.count, LONGEST_COMMAND, format, arguments);
    va_end(arguments);
    return true;
}

static bool put_palette(writer *out, const lr_color_palette *palette)
{
    for (int i = 0; i < palette->count; i++) {
        int percent[3];
        for (int channel = 0; channel < 3; channel++)
            percent[channel] = (palette->colors[i][channel] * 100 + 127) / 255;
        if (!put(out, "#%d;2;%d;%d;%d", i, percent[0], percent[1], percent[2]))
            return false;
    }
    return true;
}

static bool put_columns(writer *out, const unsigned char *columns, size_t count)
{
    for (size_t x = 0, run; x < count; x += run) {
        for (run = 1; x + run < count && columns[x + run] == columns[x];)
            run++;
        if (run < SHORTEST_RUN)
            run = 1;
        else if (!put(out, "!%d", (int)run))
            return false;
        if (!lr_array_push(&out->text, (char)(NO_PIXELS + columns[x]), out->error))
            return false;
    }
    return true;
}

/* `layers` is scratch, with a row of columns for each colour. */
static bool put_band(writer *out, const unsigned char *indices, size_t width, int rows,
                     unsigned char *layers)
{
    size_t ends[LR_PALETTE_SIZE] = {0};
    memset(layers, 0, LR_PALETTE_SIZE * width);
    for (size_t x = 0; x < width; x++) {
        for (int row = 0; row < rows; row++) {
            size_t color = indices[(size_t)row * width + x];
            layers[color * width + x] |= (unsigned char)(1 << row);
            ends[color] = x + 1;
        }
    }
    for (size_t color = 0; color < LR_PALETTE_SIZE; color++) {
        if (ends[color] &&
            !(put(out, "#%d", (int)color) &&
              put_columns(out, layers + color * width, ends[color]) && put(out, "$")))
            return false;
    }
    return true;
}

bool lr_sixel_encode(const unsigned char *rgb, int width, int height, lr_buffer *text,
                     lr_error *error)
{
    writer out = {.error = error};
    lr_color_palette palette;
    unsigned char *indices = lr_alloc((size_t)width, (size_t)height, error);
    unsigned char *layers = lr_alloc((size_t)width, LR_PALETTE_SIZE, error);
    bool ok = indices && layers &&
              lr_quantize_colors(rgb, width, height, &palette, indices, error) &&
              put(&out, "\033P0;1;0q\"1;1;%d;%d", width, height) && put_palette(&out, &palette);
    for (int top = 0; ok && top < height; top += BAND_HEIGHT) {
        int rows = height - top < BAND_HEIGHT ? height - top : BAND_HEIGHT;
        ok = (top == 0 || put(&out, "-")) &&
             put_band(&out, indices + (size_t)top * (size_t)width, (size_t)width, rows, layers);
    }
    ok = ok && put(&out, "\033\\");
    free(layers);
    free(indices);
    if (ok)
        *text = (lr_buffer){(unsigned char *)out.text.items, out.text.count};
    else
        free(out.text.items);
    return ok;
}

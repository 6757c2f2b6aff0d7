#include "view/canvas.h"

#include <string.h>

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb/stb_easy_font.h>
#pragma GCC diagnostic pop

enum { CHECKER_SIDE = 12, CHECKER_DARK = 0x99, CHECKER_LIGHT = 0xcc, BLANK = 0x303030 };
/* In the font's own pixels, which are doubled on a canvas that is wide enough. */
enum { LINE_HEIGHT = 12, MARGIN = 5, SECOND_COLUMN = 130, WIDE_ENOUGH = 700 };

void lr_canvas_free(lr_canvas *canvas)
{
    free(canvas->pixels.items);
    free(canvas->rgba.items);
}

static uint32_t over_checker(const unsigned char *rgba, int x, int y)
{
    if (rgba[3] == 255)
        return (uint32_t)rgba[0] << 16 | (uint32_t)rgba[1] << 8 | rgba[2];
    uint32_t grey = (x / CHECKER_SIDE + y / CHECKER_SIDE) % 2 ? CHECKER_DARK : CHECKER_LIGHT;
    uint32_t pixel = 0, alpha = rgba[3];
    for (int channel = 0; channel < 3; channel++)
        pixel = pixel << 8 | (rgba[channel] * alpha + grey * (255 - alpha) + 127) / 255;
    return pixel;
}

static void stretch(lr_canvas *canvas, const lr_image_info *source)
{
    size_t width = (size_t)canvas->width, previous_row = 0;
    uint32_t step = (uint32_t)(((uint64_t)source->width << 16) / width);
    for (int y = 0; y < canvas->height; y++) {
        size_t row = (size_t)y * (size_t)source->height / (size_t)canvas->height;
        uint32_t *to = canvas->pixels.items + (size_t)y * width;
        if (row == previous_row && y % CHECKER_SIDE != 0) {
            memcpy(to, to - width, width * sizeof *to);
            continue;
        }
        previous_row = row;
        const unsigned char *from = canvas->rgba.items + 4 * row * (size_t)source->width;
        uint32_t column = step / 2; /* with 16 bits of fraction */
        for (int x = 0; x < canvas->width; x++, column += step)
            to[x] = over_checker(from + 4 * (size_t)(column >> 16), x, y);
    }
}

bool lr_canvas_draw_picture(lr_canvas *canvas, int width, int height, const lr_image *picture,
                            const lr_save_options *display, lr_error *error)
{
    size_t count = (size_t)width * (size_t)height;
    if (!lr_array_reserve(&canvas->pixels, count, error))
        return false;
    canvas->width = width;
    canvas->height = height;
    if (!picture) {
        for (size_t i = 0; i < count; i++)
            canvas->pixels.items[i] = BLANK;
        return true;
    }
    const lr_image_info *info = lr_image_describe(picture);
    if (!lr_array_reserve(&canvas->rgba, 4 * (size_t)info->width * (size_t)info->height, error) ||
        !lr_image_to_rgba8(picture, display, canvas->rgba.items, error))
        return false;
    stretch(canvas, info);
    return true;
}

/* ---- Text ---- */

typedef struct {
    int left, top, right, bottom;
} rectangle;

/* Paints a colour, or with `translucent` lets a quarter of what was there show through. */
static void fill(lr_canvas *canvas, rectangle area, uint32_t color, bool translucent)
{
    for (int y = area.top > 0 ? area.top : 0; y < area.bottom && y < canvas->height; y++) {
        uint32_t *row = canvas->pixels.items + (size_t)y * (size_t)canvas->width;
        for (int x = area.left; x < area.right && x < canvas->width; x++)
            row[x] = translucent ? (row[x] >> 2 & 0x3f3f3f) + 3 * (color >> 2 & 0x3f3f3f) : color;
    }
}

static char printable(char letter)
{
    return letter >= ' ' && letter <= '~' ? letter : '?';
}

static int advance_of(char letter)
{
    return stb_easy_font_width((char[]){printable(letter), '\0'});
}

/* The font gives a letter as rectangles, each of four corners. */
static void draw_letter(lr_canvas *canvas, int x, int y, int zoom, char letter)
{
    struct {
        float x, y, z;
        unsigned char color[4];
    } corners[16][4];
    int count =
        stb_easy_font_print(0, 0, (char[]){printable(letter), '\0'}, NULL, corners, sizeof corners);
    for (int i = 0; i < count; i++) {
        rectangle stroke = {x + zoom * (int)corners[i][0].x, y + zoom * (int)corners[i][0].y,
                            x + zoom * (int)corners[i][2].x, y + zoom * (int)corners[i][2].y};
        fill(canvas, stroke, 0xffffff, false);
    }
}

static int word_width(const char *text)
{
    int width = 0;
    for (size_t i = strcspn(text, " \t\n"); i-- > 0;)
        width += advance_of(text[i]);
    return width;
}

/* Lays the text out below `top`, draws it if asked to, and gives its number of lines. */
static int lay_out(lr_canvas *canvas, const char *text, int top, int zoom, bool draw)
{
    int room = canvas->width / zoom - 2 * MARGIN, x = 0, line = 0;
    for (const char *next = text; *next; next++) {
        if ((*next & 0xc0) == 0x80) /* the rest of a UTF-8 character */
            continue;
        int word = *next == ' ' ? word_width(next + 1) : 0;
        bool ends_line = *next == '\n' || (word <= room && word && x + word >= room - MARGIN);
        if (ends_line || (x > 0 && x + advance_of(*next) > room)) {
            x = 0;
            line++;
        }
        if (*next == '\t') {
            x = x < SECOND_COLUMN ? SECOND_COLUMN : x + MARGIN;
        } else if (!ends_line) {
            if (draw)
                draw_letter(canvas, zoom * (MARGIN + x),
                            top + zoom * (MARGIN + 1 + line * LINE_HEIGHT), zoom, *next);
            x += advance_of(*next);
        }
    }
    return line + 1;
}

void lr_canvas_draw_panel(lr_canvas *canvas, lr_panel_place place, uint32_t color, const char *text)
{
    if (!*text)
        return;
    int zoom = canvas->width >= WIDE_ENOUGH ? 2 : 1;
    int height = zoom * (lay_out(canvas, text, 0, zoom, false) * LINE_HEIGHT + 2 * MARGIN - 2);
    int top = place == LR_PANEL_TOP ? 0 : canvas->height - height;
    fill(canvas, (rectangle){0, top, canvas->width, top + height}, color, true);
    lay_out(canvas, text, top, zoom, true);
}

#include "bind/color.h"

#include "base/vec3.h"
#include "bind/bind.h"
#include "bind/vec3.h"

#include <stdlib.h>
#include <string.h>

static lr_vec3 from_srgb(const double rgb[3])
{
    return (lr_vec3){lr_srgb_to_linear(rgb[0]), lr_srgb_to_linear(rgb[1]),
                     lr_srgb_to_linear(rgb[2])};
}

/* "#rrggbb" or "#rgb" */
static bool parse_hex(const char *text, size_t length, lr_vec3 *color)
{
    if ((length != 4 && length != 7) || text[0] != '#' ||
        strspn(text + 1, "0123456789abcdefABCDEF") != length - 1)
        return false;
    unsigned long digits = strtoul(text + 1, NULL, 16);
    int bits = length == 7 ? 8 : 4;
    unsigned long white = (1UL << bits) - 1;
    double rgb[3];
    for (int i = 0; i < 3; i++)
        rgb[i] = (double)(digits >> (2 - i) * bits & white) / (double)white;
    *color = from_srgb(rgb);
    return true;
}

bool lrb_to_color(lua_State *L, int index, lr_vec3 *color)
{
    if (lua_type(L, index) == LUA_TSTRING) {
        size_t length;
        const char *text = lua_tolstring(L, index, &length);
        return parse_hex(text, length, color);
    }
    if (lua_type(L, index) == LUA_TNUMBER)
        *color = vec3_splat(lua_tonumber(L, index));
    else if (!lrb_to_vec3(L, index, color))
        return false;
    return vec3_is_finite(*color) && color->x >= 0 && color->y >= 0 && color->z >= 0;
}

lr_vec3 lrb_check_color(lua_State *L, int index, const char *function, const char *field)
{
    lr_vec3 color;
    if (lrb_to_color(L, index, &color))
        return color;
    if (lua_type(L, index) == LUA_TNUMBER) {
        lrb_check_number(L, index, function, field);
        lrb_raise_expected(L, index, function, field, "at least 0");
    }
    if (!lrb_test(L, index, &lrb_vec3_class) &&
        !(lua_istable(L, index) && lua_rawlen(L, index) == 3))
        lrb_raise_expected(L, index, function, field,
                           "a colour ({r, g, b}, a grey number or \"#rrggbb\")");
    color = lrb_check_vec3(L, index, function, field);
    lrb_raise(L, "%s: %s must not be negative, got {%g, %g, %g}", function, field, color.x, color.y,
              color.z);
}

static int color_new(lua_State *L)
{
    if (lua_gettop(L) == 3) { /* rt.color(r, g, b) */
        lua_createtable(L, 3, 0);
        lua_insert(L, 1);
        for (int i = 3; i >= 1; i--)
            lua_rawseti(L, 1, i);
    }
    lrb_limit_arguments(L, "color", 1);
    lrb_push_vec3(L, lrb_check_color(L, 1, "color", "color"));
    return 1;
}

static double check_fraction(lua_State *L, int index, const char *field)
{
    double number = lrb_check_number(L, index, "hsv", field);
    if (number < 0 || number > 1)
        lrb_raise_expected(L, index, "hsv", field, "from 0 to 1");
    return number;
}

/* As in a colour picker: the hue is in degrees, and the three describe an sRGB colour. */
static int color_from_hsv(lua_State *L)
{
    lrb_limit_arguments(L, "hsv", 3);
    double sixths = fmod(lrb_check_number(L, 1, "hsv", "hue"), 360) / 60;
    double saturation = check_fraction(L, 2, "saturation");
    double value = check_fraction(L, 3, "value");
    double rgb[3];
    for (int i = 0; i < 3; i++) {
        /* A channel is full within 60 degrees of its own hue, and falls to its least at 120. */
        double distance = fabs(remainder(sixths - 2 * i, 6));
        rgb[i] = value * (1 - saturation * fmin(fmax(distance - 1, 0), 1));
    }
    lrb_push_vec3(L, from_srgb(rgb));
    return 1;
}

void lrb_open_color(lua_State *L, int rt)
{
    lua_pushcfunction(L, color_new);
    lua_setfield(L, rt, "color");
    lua_pushcfunction(L, color_from_hsv);
    lua_setfield(L, rt, "hsv");
}

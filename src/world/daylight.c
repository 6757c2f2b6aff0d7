#include "world/daylight.h"

#include "base/vec3.h"
#include "image/image.h"
#include "world/atmosphere.h"

enum { COLUMNS = 48, HALF_ROWS = 48, ROWS = 2 * HALF_ROWS + 1 };

static const double EYE_HEIGHT = 0.05;    /* in kilometres */
static const double SUN_RADIUS = 4.65e-3; /* in radians */
static const double SUN_KELVIN = 5900;    /* the black body nearest to it in colour */
/* Exposure and white balance, as factors on sunlight of luminance 1 in space. They give a white
 * floor a radiance of 1 under the default sky. */
static const lr_vec3 EXPOSURE = {4.42, 4.96, 5.36};

/* Takes each band of sunlight to linear sRGB. */
typedef struct {
    lr_vec3 bands[LR_BANDS];
} band_colors;

static double lobe(double wavelength, double peak, double below, double above)
{
    double t = (wavelength - peak) / (wavelength < peak ? below : above);
    return exp(-t * t / 2);
}

/* The CIE 1931 observer, as fitted by Wyman, Sloan and Shirley (2013). */
static lr_vec3 xyz_of(double nm)
{
    return (lr_vec3){1.056 * lobe(nm, 599.8, 37.9, 31.0) + 0.362 * lobe(nm, 442.0, 16.0, 26.7) -
                         0.065 * lobe(nm, 501.1, 20.4, 26.2),
                     0.821 * lobe(nm, 568.8, 46.9, 40.5) + 0.286 * lobe(nm, 530.9, 16.3, 31.1),
                     1.217 * lobe(nm, 437.0, 11.8, 36.0) + 0.681 * lobe(nm, 459.0, 26.0, 13.8)};
}

static band_colors colors_of_sunlight(void)
{
    enum { STEP = 5 };
    static const lr_vec3 to_rgb[] = {
        {3.2406, -1.5372, -0.4986}, {-0.9689, 1.8758, 0.0415}, {0.0557, -0.2040, 1.0570}};
    band_colors colors = {0};
    double luminance = 0;
    for (int i = 0; i < LR_BANDS * LR_BAND_WIDTH; i += STEP) {
        double nm = LR_FIRST_WAVELENGTH + i + STEP / 2.0;
        double planck = pow(nm, -5) / expm1(1.4388e7 / (nm * SUN_KELVIN));
        lr_vec3 xyz = vec3_scale(xyz_of(nm), planck), *band = &colors.bands[i / LR_BAND_WIDTH];
        *band = vec3_add(*band, (lr_vec3){vec3_dot(to_rgb[0], xyz), vec3_dot(to_rgb[1], xyz),
                                          vec3_dot(to_rgb[2], xyz)});
        luminance += xyz.y;
    }
    for (int i = 0; i < LR_BANDS; i++)
        colors.bands[i] = vec3_mul(colors.bands[i], vec3_scale(EXPOSURE, 1 / luminance));
    return colors;
}

static lr_vec3 color_of(const band_colors *colors, const lr_spectrum *light)
{
    lr_vec3 sum = {0};
    for (int i = 0; i < LR_BANDS; i++)
        sum = vec3_add(sum, vec3_scale(colors->bands[i], light->bands[i]));
    return vec3_max(sum, vec3_splat(0));
}

/* The rows run downward, so the sky's light on the ground is known before the ground is seen. */
static void fill_table(const lr_atmosphere *air, const band_colors *colors, double sun_elevation,
                       float (*texels)[4])
{
    lr_spectrum on_ground = {0};
    for (int row = 0; row < ROWS; row++) {
        double root = 1 - (double)row / HALF_ROWS, elevation = LR_PI / 2 * root * fabs(root);
        double sines = sin(elevation) * sin(sun_elevation);
        double cosines = cos(elevation) * cos(sun_elevation);
        /* The row's solid angle, times its cosine on the ground. */
        double ring = root > 0 ? LR_PI * LR_PI * root / HALF_ROWS * sin(2 * elevation) : 0;
        lr_sight sight;
        lr_look(air, EYE_HEIGHT, sin(elevation), &sight);
        for (int column = 0; column < COLUMNS; column++, texels++) {
            double across = (double)column / (COLUMNS - 1);
            lr_spectrum light = lr_skylight(air, &sight, sin(sun_elevation),
                                            sines + cosines * cos(LR_PI * across * across));
            lr_spectrum_add_product(&light, &on_ground, &sight.ground, 1);
            lr_spectrum_add(&on_ground, &light, ring * 2 * across / COLUMNS);
            vec3_to_floats(color_of(colors, &light), *texels);
            (*texels)[3] = 1;
        }
    }
}

static bool add_sun(lr_builder *self, const lr_atmosphere *air, const band_colors *colors)
{
    const lr_sky *sky = &self->shot->sky;
    double horizon = asin(lr_horizon(EYE_HEIGHT)), azimuth = 2 * LR_PI * sky->turns;
    double risen = fmin((sky->elevation - horizon) / (2 * SUN_RADIUS) + 0.5, 1);
    if (risen <= 0)
        return true;
    lr_spectrum light = lr_sunlight(air, EYE_HEIGHT, sin(fmax(sky->elevation, horizon)));
    lr_sun sun = {.spread = (float)(1 - cos(SUN_RADIUS)), .is_in_sky = true};
    vec3_to_floats((lr_vec3){cos(sky->elevation) * sin(azimuth), sin(sky->elevation),
                             -cos(sky->elevation) * cos(azimuth)},
                   sun.toward);
    vec3_to_floats(vec3_scale(color_of(colors, &light), risen * sky->strength), sun.irradiance);
    return lr_array_push(&self->world->suns, sun, self->error);
}

bool lr_add_daylight(lr_builder *self)
{
    lr_atmosphere *air = lr_atmosphere_create(self->shot->sky.turbidity, self->error);
    float(*texels)[4] =
        air ? lr_alloc_raw((size_t)ROWS * COLUMNS, sizeof *texels, self->error) : NULL;
    band_colors colors = colors_of_sunlight();
    if (texels) {
        fill_table(air, &colors, self->shot->sky.elevation, texels);
        self->world->daylight = lr_bitmap_adopt(COLUMNS, ROWS, LR_TEXELS_F32, texels, self->error);
    }
    bool added = self->world->daylight && add_sun(self, air, &colors);
    free(air);
    return added;
}

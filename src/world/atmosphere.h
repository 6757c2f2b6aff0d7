/* Sunlight in the Earth's air: scattering by molecules and haze, and absorption by ozone. The first
 * scattering is integrated along each line of sight; all later ones count as isotropic (Hillaire,
 * "A scalable and production ready sky and atmosphere rendering technique", 2020).
 *
 * Lengths are in kilometres, and light is a share of the sun's irradiance in space. A cosine is
 * that of the angle from straight up, unless it is named otherwise. */
#ifndef LR_WORLD_ATMOSPHERE_H
#define LR_WORLD_ATMOSPHERE_H

#include "luaray.h"

/* Bands of wavelengths, in nanometres. */
enum { LR_BANDS = 12, LR_FIRST_WAVELENGTH = 400, LR_BAND_WIDTH = 25 };
enum { LR_SIGHT_STEPS = 24 };

typedef struct {
    float bands[LR_BANDS];
} lr_spectrum;

typedef struct lr_atmosphere lr_atmosphere;

/* A line of sight, with all that does not depend on where the sun is. */
typedef struct {
    double height;
    struct {
        double distance, height;
        lr_spectrum molecules, haze; /* what each scatters here, as seen from the start */
    } steps[LR_SIGHT_STEPS];
    double length;
    lr_spectrum ground; /* the radiance at the start per irradiance of the ground; 0 if it misses */
} lr_sight;

/* Give it back with free(). */
lr_atmosphere *lr_atmosphere_create(double turbidity, lr_error *error);
/* The cosine at which the ground ends. */
double lr_horizon(double height);
/* What reaches a height from a sun that is above the horizon there. */
lr_spectrum lr_sunlight(const lr_atmosphere *air, double height, double cosine);
void lr_look(const lr_atmosphere *air, double height, double cosine, lr_sight *sight);
/* The radiance along a sight that is at `to_sun_cosine` from the sun. It leaves out the sky's light
 * on the ground. */
lr_spectrum lr_skylight(const lr_atmosphere *air, const lr_sight *sight, double sun_cosine,
                        double to_sun_cosine);

static inline void lr_spectrum_add(lr_spectrum *sum, const lr_spectrum *term, double factor)
{
    for (int i = 0; i < LR_BANDS; i++)
        sum->bands[i] += (float)factor * term->bands[i];
}

/* sum += factor * a * b */
static inline void lr_spectrum_add_product(lr_spectrum *sum, const lr_spectrum *a,
                                           const lr_spectrum *b, double factor)
{
    for (int i = 0; i < LR_BANDS; i++)
        sum->bands[i] += (float)factor * a->bands[i] * b->bands[i];
}

#endif

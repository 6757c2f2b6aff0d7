#include "world/atmosphere.h"

#include "base/memory.h"
#include "base/vec3.h"

static const double EARTH_RADIUS = 6360, TOP = 70, GROUND_ALBEDO = 0.3;
/* Each thins by a factor e over this height. Ozone is a layer, densest in its middle. */
static const double MOLECULE_HEIGHT = 8, HAZE_HEIGHT = 1.2, OZONE_MIDDLE = 25, OZONE_REACH = 15;
static const double HAZE_ALBEDO = 0.9, HAZE_ANISOTROPY = 0.7;

enum { DIRECT_ROWS = 24, DIRECT_COLUMNS = 48, DIFFUSE_ROWS = 8, DIFFUSE_COLUMNS = 25 };

struct lr_atmosphere {
    lr_spectrum molecules, haze, ozone; /* extinction per length, where each is densest */
    /* By height and the sun's cosine: sunlight, and the mean radiance of all scattered light. */
    lr_spectrum direct[DIRECT_ROWS * DIRECT_COLUMNS], diffuse[DIFFUSE_ROWS * DIFFUSE_COLUMNS];
};

typedef struct {
    double molecules, haze, ozone;
} mixture;

static mixture density_at(double height)
{
    return (mixture){exp(-height / MOLECULE_HEIGHT), exp(-height / HAZE_HEIGHT),
                     fmax(0, 1 - fabs(height - OZONE_MIDDLE) / OZONE_REACH)};
}

static lr_spectrum extinction(const lr_atmosphere *air, mixture amount)
{
    lr_spectrum sum = {0};
    lr_spectrum_add(&sum, &air->molecules, amount.molecules);
    lr_spectrum_add(&sum, &air->haze, amount.haze);
    lr_spectrum_add(&sum, &air->ozone, amount.ozone);
    return sum;
}

/* ---- Lines through a spherical shell ---- */

double lr_horizon(double height)
{
    return -sqrt(height * (height + 2 * EARTH_RADIUS)) / (height + EARTH_RADIUS);
}

static double height_along(double height, double cosine, double distance)
{
    double radius = EARTH_RADIUS + height;
    return fmax(0,
                sqrt(radius * radius + distance * (distance + 2 * radius * cosine)) - EARTH_RADIUS);
}

/* To the top of the air, or else to the ground. */
static double distance_to_end(double height, double cosine, bool to_ground)
{
    double radius = EARTH_RADIUS + height, end = EARTH_RADIUS + (to_ground ? 0 : TOP);
    double half_chord = sqrt(fmax(0, end * end - radius * radius * (1 - cosine * cosine)));
    return fmax(0, -radius * cosine + (to_ground ? -half_chord : half_chord));
}

static double square(double x)
{
    return x * x;
}

/* Steps grow along a line, as the air thins. Gives the middle of one. */
static double step_along(double length, int step, int steps, double *width)
{
    *width = length * (2 * step + 1) / square(steps);
    return length * square((double)step / steps) + *width / 2;
}

lr_spectrum lr_sunlight(const lr_atmosphere *air, double height, double cosine)
{
    enum { STEPS = 32 };
    double length = distance_to_end(height, cosine, false), width;
    mixture column = {0};
    for (int i = 0; i < STEPS; i++) {
        mixture here =
            density_at(height_along(height, cosine, step_along(length, i, STEPS, &width)));
        column.molecules += width * here.molecules;
        column.haze += width * here.haze;
        column.ozone += width * here.ozone;
    }
    lr_spectrum light = extinction(air, column);
    for (int i = 0; i < LR_BANDS; i++)
        light.bands[i] = light.bands[i] < 30 ? expf(-light.bands[i]) : 0;
    return light;
}

void lr_look(const lr_atmosphere *air, double height, double cosine, lr_sight *sight)
{
    bool hits_ground = cosine < lr_horizon(height);
    *sight = (lr_sight){.height = height, .length = distance_to_end(height, cosine, hits_ground)};
    lr_spectrum through;
    for (int i = 0; i < LR_BANDS; i++)
        through.bands[i] = 1;
    for (int step = 0; step < LR_SIGHT_STEPS; step++) {
        double width, distance = step_along(sight->length, step, LR_SIGHT_STEPS, &width);
        sight->steps[step].distance = distance;
        sight->steps[step].height = height_along(height, cosine, distance);
        mixture here = density_at(sight->steps[step].height);
        lr_spectrum total = extinction(air, here), seen;
        for (int i = 0; i < LR_BANDS; i++) {
            float stopped = -expm1f(-(float)width * total.bands[i]) * through.bands[i];
            seen.bands[i] = stopped / total.bands[i];
            through.bands[i] -= stopped;
        }
        lr_spectrum_add_product(&sight->steps[step].molecules, &seen, &air->molecules,
                                here.molecules);
        lr_spectrum_add_product(&sight->steps[step].haze, &seen, &air->haze,
                                here.haze * HAZE_ALBEDO);
    }
    lr_spectrum_add(&sight->ground, &through, hits_ground ? GROUND_ALBEDO / LR_PI : 0);
}

/* ---- The tables. Both are finest near the ground and near the horizon. ---- */

static double row_height(int row, int rows)
{
    return TOP * square((double)row / (rows - 1));
}

/* `across` is from 0 to 1. */
static lr_spectrum interpolate(const lr_spectrum *table, int rows, int columns, double height,
                               double across)
{
    double y = sqrt(height / TOP) * (rows - 1), x = across * (columns - 1);
    int row = y < rows - 2 ? (int)y : rows - 2, column = x < columns - 2 ? (int)x : columns - 2;
    const lr_spectrum *low = &table[row * columns + column], *high = low + columns;
    y -= row;
    x -= column;
    lr_spectrum sum = {0};
    lr_spectrum_add(&sum, low, (1 - y) * (1 - x));
    lr_spectrum_add(&sum, low + 1, (1 - y) * x);
    lr_spectrum_add(&sum, high, y * (1 - x));
    lr_spectrum_add(&sum, high + 1, y * x);
    return sum;
}

static lr_spectrum direct_light(const lr_atmosphere *air, double height, double sun_cosine)
{
    double horizon = lr_horizon(height);
    if (sun_cosine <= horizon)
        return (lr_spectrum){0};
    return interpolate(air->direct, DIRECT_ROWS, DIRECT_COLUMNS, height,
                       sqrt((sun_cosine - horizon) / (1 - horizon)));
}

static lr_spectrum diffuse_light(const lr_atmosphere *air, double height, double sun_cosine)
{
    return interpolate(air->diffuse, DIFFUSE_ROWS, DIFFUSE_COLUMNS, height,
                       0.5 + copysign(sqrt(fmin(fabs(sun_cosine), 1)), sun_cosine) / 2);
}

/* ---- Scattering ---- */

/* The phase functions, per solid angle. */
typedef struct {
    double molecules, haze;
} phases;

/* The sun's cosine at a place on a sight. */
static double sun_cosine_at(const lr_sight *sight, double distance, double height,
                            double sun_cosine, double to_sun_cosine)
{
    return ((EARTH_RADIUS + sight->height) * sun_cosine + distance * to_sun_cosine) /
           (EARTH_RADIUS + height);
}

/* With no `phase`, only sunlight that scatters once counts, and it goes every way alike. */
static lr_spectrum gather(const lr_atmosphere *air, const lr_sight *sight, double sun_cosine,
                          double to_sun_cosine, const phases *phase)
{
    const double isotropic = 1 / (4 * LR_PI);
    lr_spectrum sum = {0};
    for (int i = 0; i < LR_SIGHT_STEPS; i++) {
        const lr_spectrum *molecules = &sight->steps[i].molecules, *haze = &sight->steps[i].haze;
        double height = sight->steps[i].height;
        double cosine =
            sun_cosine_at(sight, sight->steps[i].distance, height, sun_cosine, to_sun_cosine);
        lr_spectrum light = direct_light(air, height, cosine);
        lr_spectrum_add_product(&sum, &light, molecules, phase ? phase->molecules : isotropic);
        lr_spectrum_add_product(&sum, &light, haze, phase ? phase->haze : isotropic);
        if (!phase)
            continue;
        light = diffuse_light(air, height, cosine);
        lr_spectrum_add_product(&sum, &light, molecules, 1);
        lr_spectrum_add_product(&sum, &light, haze, 1);
    }
    double cosine = sun_cosine_at(sight, sight->length, 0, sun_cosine, to_sun_cosine);
    lr_spectrum light = direct_light(air, 0, cosine);
    lr_spectrum_add_product(&sum, &light, &sight->ground, fmax(cosine, 0));
    return sum;
}

lr_spectrum lr_skylight(const lr_atmosphere *air, const lr_sight *sight, double sun_cosine,
                        double to_sun_cosine)
{
    /* Rayleigh's, and that of Cornette and Shanks. */
    const double g = HAZE_ANISOTROPY;
    phases phase = {.molecules = 3 / (16 * LR_PI) * (1 + square(to_sun_cosine))};
    double base = 1 + g * g - 2 * g * to_sun_cosine;
    phase.haze = phase.molecules * 2 * (1 - g * g) / (2 + g * g) / (base * sqrt(base));
    return gather(air, sight, sun_cosine, to_sun_cosine, &phase);
}

static void fill_direct_row(lr_atmosphere *air, int row)
{
    double height = row_height(row, DIRECT_ROWS), horizon = lr_horizon(height);
    for (int i = 0; i < DIRECT_COLUMNS; i++)
        air->direct[row * DIRECT_COLUMNS + i] = lr_sunlight(
            air, height, horizon + (1 - horizon) * square((double)i / (DIRECT_COLUMNS - 1)));
}

/* If a share of the light at a point comes back to it, all orders make a geometric series. */
static void fill_diffuse_row(lr_atmosphere *air, int row)
{
    enum { TILTS = 12, TURNS = 2 };
    lr_spectrum *cells = &air->diffuse[(size_t)row * DIFFUSE_COLUMNS], returned = {0};
    for (int tilt = 0; tilt < TILTS; tilt++) {
        /* Most of the light comes from near the horizon. */
        double root = (2 * tilt + 1.0) / TILTS - 1, cosine = root * fabs(root);
        double share = 2 * fabs(root) / TILTS;
        lr_sight sight;
        lr_look(air, row_height(row, DIFFUSE_ROWS), cosine, &sight);
        for (int i = 0; i < LR_SIGHT_STEPS; i++) {
            lr_spectrum_add(&returned, &sight.steps[i].molecules, share);
            lr_spectrum_add(&returned, &sight.steps[i].haze, share);
        }
        lr_spectrum_add(&returned, &sight.ground, LR_PI * share);
        for (int i = 0; i < DIFFUSE_COLUMNS; i++) {
            double sun_root = 2.0 * i / (DIFFUSE_COLUMNS - 1) - 1, sun = sun_root * fabs(sun_root);
            double sines = sqrt((1 - cosine * cosine) * (1 - sun * sun));
            for (int turn = 0; turn < TURNS; turn++) {
                double to_sun = cosine * sun + sines * cos(LR_PI * (turn + 0.5) / TURNS);
                lr_spectrum once = gather(air, &sight, sun, to_sun, NULL);
                lr_spectrum_add(&cells[i], &once, share / TURNS);
            }
        }
    }
    for (int i = 0; i < DIFFUSE_COLUMNS; i++)
        for (int band = 0; band < LR_BANDS; band++)
            cells[i].bands[band] /= 1 - returned.bands[band];
}

lr_atmosphere *lr_atmosphere_create(double turbidity, lr_error *error)
{
    lr_atmosphere *air = lr_alloc(1, sizeof *air, error);
    if (!air)
        return NULL;
    /* Optical depths straight up, at 550 nm. The haze's is fitted so that at a turbidity of 2.5 the
     * sun dims as in Mitsuba's and Cycles' skies, and at 10 it is nine times the molecules', as the
     * word means. Ozone is a fit to the Chappuis band, at 300 Dobson units. */
    const double molecule_depth = 0.098, haze_depth = 0.0147 * pow(turbidity - 1, 1.86);
    for (int i = 0; i < LR_BANDS; i++) {
        double wavelength = LR_FIRST_WAVELENGTH + (i + 0.5) * LR_BAND_WIDTH,
               ratio = 550 / wavelength;
        air->molecules.bands[i] = (float)(molecule_depth * pow(ratio, 4.05) / MOLECULE_HEIGHT);
        air->haze.bands[i] = (float)(haze_depth * pow(ratio, 1.3) / HAZE_HEIGHT);
        air->ozone.bands[i] =
            (float)(0.039 * exp(-square((wavelength - 592) / 53) / 2) / OZONE_REACH);
    }
    for (int row = 0; row < DIRECT_ROWS; row++)
        fill_direct_row(air, row);
    for (int row = 0; row < DIFFUSE_ROWS; row++)
        fill_diffuse_row(air, row);
    return air;
}

#include "render/guiding/portals.h"

#include <math.h>
#include <string.h>

enum { SIDE = LR_PORTAL_SIDE, CELLS = LR_PORTAL_CELLS, TICKETS = LR_PORTAL_TICKETS };
/* Planes tried along each axis, and the halvings of that step round the best. */
enum { STEPS = 16, REFINEMENTS = 4 };
/* What a cell gives to each of its four neighbours, so that a window's edges are not left out. */
static const float BLUR = 0.05F;
/* As a share of the room's depth. */
static const float CLEARANCE = 0.01F;

/* Rays cross it in the direction of `sign` along `axis`. */
typedef struct {
    int axis;
    float sign, offset;
} plane;

typedef struct {
    const lr_room *room;
    lr_bright_ray *rays;
    size_t count;
    float strength;
    /* The rest is about the plane last tried. */
    float cells[CELLS], total;
} fitter;

/* The cell that a ray crosses, or -1. `stretch` turns a cell's chance into the ray's pdf. */
static inline int cell_of(const lr_room *room, plane at, const lr_bright_ray *ray, float *stretch)
{
    int a = (at.axis + 1) % 3, b = (at.axis + 2) % 3;
    float distance = at.sign * (at.offset - ray->origin[at.axis]),
          cosine = at.sign * ray->direction[at.axis];
    if (!(cosine > 1e-3F && distance > CLEARANCE * room->size[at.axis]))
        return -1;
    float t = distance / cosine, per_a = SIDE / room->size[a], per_b = SIDE / room->size[b];
    float column = (ray->origin[a] + t * ray->direction[a]) * per_a,
          row = (ray->origin[b] + t * ray->direction[b]) * per_b;
    if (!(column >= 0 && column < SIDE && row >= 0 && row < SIDE))
        return -1;
    *stretch = t * t / cosine * per_a * per_b;
    return (int)column * SIDE + (int)row;
}

static void fill_cells(fitter *self, plane at)
{
    memset(self->cells, 0, sizeof self->cells);
    self->total = 0;
    for (const lr_bright_ray *ray = self->rays; ray < self->rays + self->count; ray++) {
        float stretch;
        int cell = cell_of(self->room, at, ray, &stretch);
        if (cell >= 0) {
            self->cells[cell] += ray->weight;
            self->total += ray->weight;
        }
    }
}

static inline float blurred(const float *cells, int cell)
{
    float around = (cell >= SIDE ? cells[cell - SIDE] : 0) +
                   (cell < CELLS - SIDE ? cells[cell + SIDE] : 0) +
                   (cell % SIDE ? cells[cell - 1] : 0) + ((cell + 1) % SIDE ? cells[cell + 1] : 0);
    return (1 - 4 * BLUR) * cells[cell] + BLUR * around;
}

/* The share of a ray's square that would be left. It is judged by the other rays alone, or every
 * firefly would look like a window. */
static inline float share_left(const fitter *self, plane at, const lr_bright_ray *ray)
{
    float stretch;
    int cell = cell_of(self->room, at, ray, &stretch);
    if (cell < 0)
        return 1;
    float others = fmaxf(blurred(self->cells, cell) - (1 - 4 * BLUR) * ray->weight, 0);
    return ray->pdf / (ray->pdf + self->strength * others / self->total * stretch);
}

typedef struct {
    plane at;
    float saving;
} candidate;

static void try_plane(fitter *self, plane at, candidate *best)
{
    fill_cells(self, at);
    float saving = 0;
    for (const lr_bright_ray *ray = self->rays; ray < self->rays + self->count; ray++)
        saving += ray->square * (1 - share_left(self, at, ray));
    if (saving > best->saving)
        *best = (candidate){at, saving};
}

static candidate best_plane(fitter *self)
{
    candidate best = {0};
    for (int side = 0; side < 6; side++) {
        plane at = {side / 2, side % 2 ? -1 : 1, 0};
        candidate own = {0};
        float step = self->room->size[at.axis] / STEPS;
        for (int i = 0; i < STEPS; i++) {
            at.offset = ((float)i + 0.5F) * step;
            try_plane(self, at, &own);
        }
        for (int i = 0; i < REFINEMENTS && own.saving > best.saving / 2; i++) {
            float middle = own.at.offset;
            step /= 2;
            try_plane(self, (plane){at.axis, at.sign, middle - step}, &own);
            try_plane(self, (plane){at.axis, at.sign, middle + step}, &own);
        }
        if (own.saving > best.saving)
            best = own;
    }
    return best;
}

/* Turns weights into the chances that their tickets give. */
static void deal_tickets(float weights[SIDE], uint32_t tickets[TICKETS])
{
    double total = 0, sum = 0;
    for (int i = 0; i < SIDE; i++)
        total += weights[i];
    size_t dealt = 0;
    for (uint32_t i = 0; i < SIDE; i++) {
        sum += weights[i];
        size_t due = total > 0 ? (size_t)fmin(sum / total * TICKETS + 0.5, TICKETS) : TICKETS;
        weights[i] = (float)(due - dealt) / TICKETS;
        while (dealt < due)
            tickets[dealt++] = i;
    }
}

static void place_portal(const lr_room *room, plane at, lr_portal *portal)
{
    lr_vec3 corner = vec3_scale(room->axes[at.axis], at.offset);
    for (int axis = 0; axis < 3; axis++)
        corner = vec3_add(corner, vec3_scale(room->axes[axis], room->low[axis]));
    int a = (at.axis + 1) % 3, b = (at.axis + 2) % 3;
    vec3_to_floats(corner, portal->corner);
    vec3_to_floats(vec3_scale(room->axes[a], room->size[a] / SIDE), portal->across);
    vec3_to_floats(vec3_scale(room->axes[b], room->size[b] / SIDE), portal->down);
    vec3_to_floats(vec3_scale(room->axes[at.axis], at.sign), portal->normal);
    portal->clearance = CLEARANCE * room->size[at.axis];
}

/* Finds the centre and radius, and turns each cell's chance into a density. */
static void measure_portal(lr_portal *portal)
{
    lr_vec3 across = vec3_from_floats(portal->across), down = vec3_from_floats(portal->down),
            mean = {0, 0, 0};
    double square = 0, area = vec3_length(across) * vec3_length(down);
    for (int column = 0; column < SIDE; column++)
        for (int row = 0; row < SIDE; row++) {
            float *cell = &portal->density[column * SIDE + row];
            lr_vec3 at = vec3_add(vec3_scale(across, column + 0.5), vec3_scale(down, row + 0.5));
            mean = vec3_add(mean, vec3_scale(at, *cell));
            square += *cell * vec3_dot(at, at);
            *cell = (float)(*cell / area);
        }
    vec3_to_floats(vec3_add(vec3_from_floats(portal->corner), mean), portal->center);
    portal->radius = (float)sqrt(fmax(square - vec3_dot(mean, mean), area));
}

static void add_portal(const fitter *self, candidate found, lr_portals *portals)
{
    uint32_t index = portals->count++;
    lr_portal *portal = &portals->items[index];
    float columns[SIDE] = {0};
    for (int cell = 0; cell < CELLS; cell++)
        columns[cell / SIDE] += portal->density[cell] = blurred(self->cells, cell);
    deal_tickets(columns, portals->columns[index]);
    for (size_t column = 0; column < SIDE; column++) {
        float *rows = portal->density + column * SIDE;
        deal_tickets(rows, portals->rows[index][column]);
        for (int row = 0; row < SIDE; row++)
            rows[row] *= columns[column];
    }
    place_portal(self->room, found.at, portal);
    measure_portal(portal);
    portal->share = found.saving;
}

double lr_fit_portals(const lr_room *room, lr_bright_ray *rays, size_t count, float strength,
                      double variance, lr_portals *portals)
{
    fitter self = {.room = room, .rays = rays, .count = count, .strength = strength};
    float saved = 0;
    while (portals->count < LR_MAX_PORTALS) {
        /* Each further portal thins out the samples of the first. */
        double least = portals->count ? 0.2 * saved : 0.1 * variance;
        candidate found = best_plane(&self);
        if (!(found.saving > least && isfinite(found.saving)))
            break;
        fill_cells(&self, found.at);
        add_portal(&self, found, portals);
        saved += found.saving;
        for (lr_bright_ray *ray = rays; ray < rays + count; ray++) {
            float left = share_left(&self, found.at, ray);
            ray->square *= left;
            ray->weight *= left;
            ray->pdf /= left;
        }
    }
    for (uint32_t i = 0; i < portals->count; i++)
        portals->items[i].share /= saved;
    return saved;
}

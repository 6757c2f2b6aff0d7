/* What the kernel and render/guiding share: the places that a scene's light comes through.
 *
 * A portal is a plane with a grid of cells, and a chance for each. Every point in front of it aims
 * at the same cells, so a few paths are enough to learn it (Rath and others, "Focal path guiding
 * for light transport simulation", 2023, with planes in place of their octree). */
#ifndef LR_KERNEL_GUIDE_H
#define LR_KERNEL_GUIDE_H

#include <stdint.h>

enum {
    LR_MAX_PORTALS = 3,
    LR_PORTAL_SIDE = 32, /* in cells */
    LR_PORTAL_CELLS = LR_PORTAL_SIDE * LR_PORTAL_SIDE,
    LR_PORTAL_TICKETS = 256
};

/* The share of bounces that aim at the foci, where all are in view. */
#define LR_FOCUS_CHANCE 0.25F

typedef struct {
    float corner[3], across[3], down[3]; /* the last two are a cell's edges, at right angles */
    float normal[3];                     /* the way that paths cross it */
    float center[3], radius;             /* of its chances */
    float clearance;                     /* nearer the plane than this, a point does not aim */
    float share;                         /* among the portals */
    float density[LR_PORTAL_CELLS];      /* chance for a unit of area, by column and row */
} lr_portal;

/* A cell is drawn by picking a ticket that names its column, and then one that names its row. */
typedef struct {
    uint32_t count;
    lr_portal items[LR_MAX_PORTALS];
    uint32_t columns[LR_MAX_PORTALS][LR_PORTAL_TICKETS];
    uint32_t rows[LR_MAX_PORTALS][LR_PORTAL_SIDE][LR_PORTAL_TICKETS];
} lr_portals;

typedef struct {
    lr_portals windows; /* where the sky shows: shadow rays aim there */
    float sky;          /* its mean radiance there */
    lr_portals foci;    /* where bounces find light, such as a sunlit patch or a door ajar */
} lr_guide;

#endif

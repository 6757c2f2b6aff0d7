/* How much light that lands at a place adds to the picture, from a survey. */
#ifndef LR_RENDER_CAUSTICS_IMPORTANCE_H
#define LR_RENDER_CAUSTICS_IMPORTANCE_H

#include "render/survey.h"

typedef struct {
    float direct, indirect, nearby; /* sums of the survey's weights */
} lr_importance_cell;

typedef struct {
    lr_vec3 view_center; /* of the surfaces in view; the caller sets this and the radius */
    double view_radius;
    double search_radius; /* while this is the larger, only nearness to the view counts */
    lr_vec3 eye;
    double angle, least_size, path_count; /* cells grow with distance, as in lr_photon_grid */
    double seen;                          /* the sum of all direct weights */
    lr_index_map places;
    LR_ARRAY(lr_importance_cell) cells;
} lr_importance;

/* For a photon of flux 1: what it adds to the picture, mostly as seen directly, and how much it is
 * worth sending. */
typedef struct {
    double brightness, worth;
    bool is_in_view;
} lr_photon_value;

/* `grid` gives the view, in which `pixels_across` cells span the picture's height. */
bool lr_importance_build(lr_importance *self, const lr_survey *survey, const lr_photon_grid *grid,
                         double pixels_across, lr_error *error);
lr_photon_value lr_importance_at(const lr_importance *self, const float point[3]);
void lr_importance_free(lr_importance *self);

#endif

/* Paths traced to learn about the scene, and not for the picture. They depend on the scene, the
 * seed and the picture's size alone, so every slice of a render learns the same. */
#ifndef LR_RENDER_SURVEY_H
#define LR_RENDER_SURVEY_H

#include "render/job.h"

enum { LR_SURVEY_TILE = 32 };

/* One tile of paths. A vertex's slot is its path's place in `radiance`. */
typedef struct {
    lr_vertices vertices;
    size_t path_count;
    float radiance[LR_SURVEY_TILE * LR_SURVEY_TILE]; /* the mean of the channels */
    uint32_t last_bounce[LR_SURVEY_TILE * LR_SURVEY_TILE];
} lr_survey_tile;

typedef struct {
    lr_survey_tile *tiles;
    size_t tile_count, path_count;
} lr_survey;

/* Traces about `paths` paths, spread over the view. Free the survey even if this fails. */
bool lr_survey_scene(lr_job *job, const lr_guide *guide, size_t paths, uint64_t seed,
                     lr_survey *survey, lr_error *error);
void lr_survey_free(lr_survey *survey);

/* For each vertex `v` of each tile `tile`. */
// NOLINTBEGIN(bugprone-macro-parentheses): they are declared
#define LR_EACH_VERTEX(survey, tile, v)                                                            \
    for (const lr_survey_tile *tile = (survey)->tiles;                                             \
         tile < (survey)->tiles + (survey)->tile_count; tile++)                                    \
        for (const lr_vertex *v = tile->vertices.items;                                            \
             v && v < tile->vertices.items + tile->vertices.count; v++)
// NOLINTEND(bugprone-macro-parentheses)

#endif

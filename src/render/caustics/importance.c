#include "render/caustics/importance.h"
#include "base/hash.h"

enum { CELLS_ACROSS = 16 };
/* Noise in light that bounces again is spread over many pixels, so it matters less. A place that no
 * path reached counts as this share of one path. */
static const double INDIRECT = 0.05, UNSEEN = 0.02;

static uint64_t place_of(const lr_importance *self, const float point[3], double *size)
{
    lr_vec3 from_eye = vec3_sub(vec3_from_floats(point), self->eye);
    int level;
    frexp(fmax(vec3_length(from_eye) * self->angle, self->least_size), &level);
    *size = ldexp(1, level);
    double axes[] = {from_eye.x, from_eye.y, from_eye.z};
    uint64_t key = (uint32_t)level;
    for (int i = 0; i < 3; i++)
        key = lr_mix64(key + (uint64_t)(int64_t)floor(axes[i] / *size + 0.37));
    return key;
}

/* NULL if memory runs out. */
static lr_importance_cell *cell_at(lr_importance *self, const float point[3], double *size,
                                   lr_error *error)
{
    uint64_t place = place_of(self, point, size);
    uint32_t index = lr_index_map_find(&self->places, place);
    if (index != LR_NO_INDEX)
        return &self->cells.items[index];
    index = (uint32_t)self->cells.count;
    bool added = lr_array_push(&self->cells, (lr_importance_cell){0}, error) &&
                 lr_index_map_add(&self->places, place, index, error);
    return added ? &self->cells.items[index] : NULL;
}

/* A path also speaks for a place a little to its side, which may be in view though none hit it. */
static bool add_vertex(lr_importance *self, const lr_vertex *vertex, uint64_t random,
                       lr_error *error)
{
    double size;
    lr_importance_cell *cell = cell_at(self, vertex->point, &size, error);
    if (!cell)
        return false;
    if (!(vertex->flags & LR_VERTEX_IS_FIRST)) {
        cell->indirect += vertex->weight;
        return true;
    }
    cell->direct += vertex->weight;
    self->seen += vertex->weight;
    lr_vec3 normal = vec3_from_floats(vertex->normal);
    lr_vec3 step = {(int16_t)random, (int16_t)(random >> 16), (int16_t)(random >> 32)};
    float aside[3];
    step = vec3_scale(vec3_normalize(vec3_cross(normal, step)), 0.7 * size);
    vec3_to_floats(vec3_add(vec3_from_floats(vertex->point), step), aside);
    cell = cell_at(self, aside, &size, error);
    if (cell)
        cell->nearby += 0.2F * vertex->weight;
    return cell != NULL;
}

bool lr_importance_build(lr_importance *self, const lr_survey *survey, const lr_photon_grid *grid,
                         double pixels_across, lr_error *error)
{
    double scale = pixels_across / CELLS_ACROSS;
    uint64_t count = 0;
    *self = (lr_importance){.view_center = self->view_center,
                            .view_radius = self->view_radius,
                            .eye = vec3_from_floats(grid->eye),
                            .angle = grid->angle * scale,
                            .least_size = grid->least_size * scale,
                            .path_count = (double)survey->path_count};
    LR_EACH_VERTEX(survey, tile, vertex)

    if (vertex->flags & LR_VERTEX_RECEIVES && !add_vertex(self, vertex, lr_mix64(++count), error))
        return false;
    return true;
}

lr_photon_value lr_importance_at(const lr_importance *self, const float point[3])
{
    double size;
    uint32_t index = lr_index_map_find(&self->places, place_of(self, point, &size));
    lr_importance_cell cell =
        index == LR_NO_INDEX ? (lr_importance_cell){0} : self->cells.items[index];
    /* Falls away from what is in view, which leads photons there even if none has hit it yet. */
    double away = vec3_length(vec3_sub(vec3_from_floats(point), self->view_center)) /
                  fmax(self->view_radius, self->search_radius);
    double fade = 1 / (1 + away * away),
           unseen = UNSEEN * fade * fade * fade * self->seen / self->path_count;
    if (self->search_radius > self->view_radius)
        return (lr_photon_value){1, fade * fade, false};
    double per_area = 1 / (self->path_count * size * size);
    /* A photon adds noise by its flux over the area of a pixel, which goes as that of a cell. */
    return (lr_photon_value){
        (cell.direct + INDIRECT * cell.indirect) * per_area / LR_PI,
        sqrt((cell.direct + INDIRECT * cell.indirect + cell.nearby + unseen) * per_area) / size,
        cell.direct > 0};
}

void lr_importance_free(lr_importance *self)
{
    lr_index_map_free(&self->places);
    free(self->cells.items);
}

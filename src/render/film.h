/* The running sums of a render, pixel by pixel. */
#ifndef LR_RENDER_FILM_H
#define LR_RENDER_FILM_H

#include "kernel/kernel.h"

/* Version 2 adds the denoiser's guides, and is written only if there are any. */
enum { LR_CHECKPOINT_VERSION = 2 };

/* A checkpoint stores this and the arrays below as they lie in memory; see docs/formats.md. */
typedef struct {
    uint64_t version;
    lr_key render_key;
    double noise;
    uint32_t first_sample, aov_pairs;
} lr_checkpoint_header;

typedef struct {
    int width, height;
    size_t pixels;
    size_t size; /* in bytes, of the one block that starts with the header */
    lr_checkpoint_header *header;
    double (*colors)[4];
    double *squares;              /* adaptive only: of brightness */
    size_t aov_count, pass_count; /* any after the passes are the denoiser's two guides */
    double (*aovs)[3];            /* optional: aov_count for each pixel */
    uint32_t *counts;
    uint32_t *targets; /* adaptive only: the counts to reach before looking again */
} lr_film;

/* The options are resolved. The film is given back with free(film->header). */
bool lr_film_create(lr_film *film, const lr_render_options *options, lr_key render_key,
                    lr_error *error);
/* Ignores a run that does not start where its pixel's samples end. Gives the samples added. */
uint32_t lr_film_add(lr_film *film, const lr_run *run, const lr_sums *sums);
/* Writes the counts and the means so far to a picture of its size, and to the AOVs that it has. */
void lr_film_develop(const lr_film *film, lr_image *image);
void lr_film_develop_guides(const lr_film *film, lr_image *normal, lr_image *albedo);
/* Takes up the work in a checkpoint, and tells whether there was one. */
bool lr_film_resume(lr_film *film, const char *path, bool *found, lr_error *error);

#endif

/* The running sums of a render, pixel by pixel. */
#ifndef LR_RENDER_TALLY_H
#define LR_RENDER_TALLY_H

#include "kernel/kernel.h"

enum { LR_TALLY_VERSION = 1 };

/* A checkpoint stores this and the arrays below as they lie in memory; see docs/formats.md. */
typedef struct {
    uint64_t version;
    lr_key render_key;
    double noise;
    uint32_t first_sample, has_guides;
} lr_tally_header;

typedef struct {
    int width, height;
    size_t pixels;
    size_t size; /* in bytes, of the one block that starts with the header */
    lr_tally_header *header;
    double (*colors)[4];
    double *squares;     /* adaptive only: of brightness */
    double (*guides)[6]; /* optional: normal and albedo */
    uint32_t *counts;
    uint32_t *targets; /* adaptive only: the counts to reach before looking again */
} lr_tally;

/* The options are resolved. The tally is given back with free(tally->header). */
bool lr_tally_create(lr_tally *tally, const lr_render_options *options, lr_key render_key,
                     lr_error *error);
/* Ignores a run that does not start where its pixel's samples end. Gives the samples added. */
uint32_t lr_tally_add(lr_tally *tally, const lr_run *run, const lr_sums *sums);
/* The means so far, with whichever of the normal and albedo passes are in `passes`. */
lr_image *lr_tally_image(const lr_tally *tally, unsigned passes, lr_error *error);
/* Takes up the work in a checkpoint, and tells whether there was one. */
bool lr_tally_resume(lr_tally *tally, const char *path, bool *found, lr_error *error);

/* adaptive.c: raises the targets of pixels that are still noisy, up to `cap`. */
bool lr_tally_raise_targets(lr_tally *tally, uint32_t cap, lr_error *error);

#endif

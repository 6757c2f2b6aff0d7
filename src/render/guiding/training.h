/* Path guiding. A survey suggests windows, and then foci; each is kept only if another survey shows
 * that it cuts the noise. The guide depends on the scene, the seed and the picture's size alone, so
 * slices and resumed renders agree with a whole one. */
#ifndef LR_RENDER_GUIDING_TRAINING_H
#define LR_RENDER_GUIDING_TRAINING_H

#include "render/job.h"

/* Sets the guide that a sample needs, and lowers `end` to the first sample that needs another.
 * Gives up at `deadline`, and `end` is then `sample`. */
bool lr_guiding_prepare(lr_job *job, uint32_t sample, uint32_t *end, double deadline,
                        lr_error *error);
void lr_guiding_free(lr_training *training);

#endif

/* Caustics by progressive photon mapping (Knaus and Zwicker, "Progressive photon mapping: a
 * probabilistic approach", 2011). Sample numbers are cut into passes, and each pass has a map of
 * its own that depends on its number alone. So slices and resumed renders agree with a whole one.
 */
#ifndef LR_RENDER_CAUSTICS_PASSES_H
#define LR_RENDER_CAUSTICS_PASSES_H

#include "render/job.h"

/* Leaves job->photons NULL if the scene has no caustics. */
bool lr_caustics_start(lr_job *job, lr_error *error);
/* Makes the map that a sample needs, and lowers `end` to the first sample that needs another. Gives
 * up at `deadline`, and `end` is then `sample`. */
bool lr_caustics_prepare(lr_job *job, uint32_t sample, uint32_t *end, double deadline,
                         lr_error *error);
/* The photons for one sample number, as so many samples' time; 0 for NULL. */
double lr_caustics_cost(const lr_photon_passes *photons);
void lr_caustics_free(lr_photon_passes *photons);

#endif

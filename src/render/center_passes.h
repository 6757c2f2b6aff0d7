/* The passes that are taken at each pixel's centre, since a mean of them would be meaningless. */
#ifndef LR_RENDER_CENTER_PASSES_H
#define LR_RENDER_CENTER_PASSES_H

#include "render/job.h"

/* Makes an image that holds those that are wanted, all zero. `*holder` starts NULL, and stays so if
 * there are none. */
bool lr_blank_center_passes(const lr_render_options *options, lr_image **holder, lr_error *error);
/* Replaces job->center_passes by the traced ones. */
bool lr_job_center_passes(lr_job *job, lr_error *error);

#endif

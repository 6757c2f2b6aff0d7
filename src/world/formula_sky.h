/* Finds the bright parts of a background that is a formula. */
#ifndef LR_WORLD_FORMULA_SKY_H
#define LR_WORLD_FORMULA_SKY_H

#include "base/threads.h"

enum { LR_FORMULA_SKY_COLUMNS = 1024, LR_FORMULA_SKY_ROWS = 512 };

/* Gives the brightness of each cell of an equirectangular grid, with rows from the top, to be
 * freed. None is 0. A sky that is even enough to be left to bounces gives NULL, and no error. */
bool lr_survey_formula_sky(const lr_formula *formula, lr_effort effort, float **cells,
                           lr_error *error);

#endif

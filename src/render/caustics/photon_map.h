/* Summing photons into the cells that the kernel looks up. */
#ifndef LR_RENDER_CAUSTICS_PHOTON_MAP_H
#define LR_RENDER_CAUSTICS_PHOTON_MAP_H

#include "base/threads.h"
#include "kernel/photons.h"

/* Leaves each shard empty, and ready for lookups. */
bool lr_photon_map_clear(lr_photon_shard shards[LR_SHARDS], lr_error *error);
/* Adds the bins in order, so that the sums do not depend on the threads, and empties them. */
bool lr_photon_map_add(lr_photon_shard shards[LR_SHARDS], lr_photon_bins *bins, size_t count,
                       int threads, lr_error *error);
void lr_photon_map_free(lr_photon_shard shards[LR_SHARDS]);

#endif

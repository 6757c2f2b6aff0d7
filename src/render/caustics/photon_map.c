#include "render/caustics/photon_map.h"
#include "base/hash.h"

#include <string.h>

enum { FIRST_SIZE = 64, LOOK_AHEAD = 8 };

bool lr_photon_map_clear(lr_photon_shard shards[LR_SHARDS], lr_error *error)
{
    for (lr_photon_shard *shard = shards; shard < shards + LR_SHARDS; shard++) {
        if (shard->cells)
            memset(shard->cells, 0, (shard->mask + 1) * sizeof *shard->cells);
        else
            *shard = (lr_photon_shard){lr_alloc(FIRST_SIZE, sizeof *shard->cells, error),
                                       FIRST_SIZE - 1, 0};
        if (!shard->cells)
            return false;
        shard->count = 0;
    }
    return true;
}

static bool grow(lr_photon_shard *shard, lr_error *error)
{
    size_t size = shard->mask + 1;
    lr_photon_shard larger = {lr_alloc(2 * size, sizeof *shard->cells, error), 2 * shard->mask + 1,
                              shard->count};
    if (!larger.cells)
        return false;
    for (const lr_photon_cell *cell = shard->cells; cell < shard->cells + size; cell++)
        if (cell->check)
            *lr_photon_cell_at(&larger, cell->hash, cell->check) = *cell;
    free(shard->cells);
    *shard = larger;
    return true;
}

static float brightness(const lr_photon_cell *cell)
{
    return cell->irradiance[0] + cell->irradiance[1] + cell->irradiance[2];
}

static void add_photon(lr_photon_shard *shard, const lr_photon_cell *photon)
{
    lr_photon_cell *cell = lr_photon_cell_at(shard, photon->hash, photon->check);
    shard->count += !cell->check;
    cell->hash = photon->hash;
    cell->check = photon->check;
    cell->count++;
    for (int i = 0; i < 3; i++)
        cell->irradiance[i] += photon->irradiance[i];
    float chance = (float)(lr_mix64((uint64_t)photon->check << 32 | cell->count) >> 40) * 0x1p-24F;
    cell->direction =
        chance * brightness(cell) <= brightness(photon) ? photon->direction : cell->direction;
}

typedef struct {
    lr_photon_shard *shards;
    lr_photon_bins *bins;
    size_t count;
} task;

static bool fill_shard(void *context, size_t index, lr_error *error)
{
    const task *self = context;
    lr_photon_shard shard = self->shards[index];
    bool healthy = true;
    for (lr_photon_bins *bins = self->bins; bins < self->bins + self->count; bins++) {
        const lr_photon_cell *photons = bins->shards[index].items;
        size_t count = bins->shards[index].count;
        for (size_t i = 0; healthy && i < count; i++) {
            if (i + LOOK_AHEAD < count)
                __builtin_prefetch(&shard.cells[photons[i + LOOK_AHEAD].hash & shard.mask]);
            add_photon(&shard, &photons[i]);
            healthy = shard.count <= shard.mask / 2 || grow(&shard, error);
        }
        bins->shards[index].count = 0;
    }
    self->shards[index] = shard;
    return healthy;
}

bool lr_photon_map_add(lr_photon_shard shards[LR_SHARDS], lr_photon_bins *bins, size_t count,
                       int threads, lr_error *error)
{
    return lr_parallel_for(LR_SHARDS, count > 1 ? threads : 1, fill_shard,
                           &(task){shards, bins, count}, error);
}

void lr_photon_map_free(lr_photon_shard shards[LR_SHARDS])
{
    for (size_t i = 0; i < LR_SHARDS; i++)
        free(shards[i].cells);
}

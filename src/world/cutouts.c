#include "world/cutouts.h"

#include "image/image.h"

enum { MAX_CELLS = 256 }; /* along each side */

static unsigned texel_coverage(const lr_bitmap *bitmap, size_t texel, uint32_t channel)
{
    size_t first = 4 * texel + (channel == LR_CHANNEL_RGB ? 0 : channel - LR_CHANNEL_RED);
    unsigned cover = 0;
    for (size_t i = first; i < first + (channel == LR_CHANNEL_RGB ? 3 : 1); i++) {
        bool is_zero, is_full;
        if (bitmap->format == LR_TEXELS_U8) {
            uint8_t code = ((const uint8_t *)bitmap->texels)[i];
            is_zero = code == 0, is_full = code == UINT8_MAX;
        } else if (bitmap->format == LR_TEXELS_U16) {
            uint16_t code = ((const uint16_t *)bitmap->texels)[i];
            is_zero = code == 0, is_full = code == UINT16_MAX;
        } else {
            float value = ((const float *)bitmap->texels)[i];
            is_zero = value == 0, is_full = value >= 1;
        }
        cover |= (is_full ? 0 : LR_COVER_CLEAR) | (is_zero ? 0 : LR_COVER_SOLID);
    }
    return cover;
}

/* The texels that are blended within a cell. They reach one past either edge. */
static void span_of(int cell, int cells, int size, int *first, int *last)
{
    *first = (int)floor((double)cell * size / cells - 0.5);
    *last = (int)ceil((double)(cell + 1) * size / cells - 0.5);
}

static int wrapped(int texel, int size)
{
    return texel < 0 ? size - 1 : texel == size ? 0 : texel;
}

static const uint8_t *map_cells(lr_builder *self, const lr_bitmap *bitmap, uint32_t channel,
                                int columns, int rows)
{
    uint8_t *cells = lr_builder_alloc(self, (size_t)columns * (size_t)rows, 1);
    for (int i = 0; cells && i < columns * rows; i++) {
        int left, right, top, bottom;
        span_of(i % columns, columns, bitmap->width, &left, &right);
        span_of(i / columns, rows, bitmap->height, &top, &bottom);
        unsigned cover = 0;
        for (int y = top; y <= bottom && cover != LR_COVER_MIXED; y++) {
            size_t row = (size_t)wrapped(y, bitmap->height) * (size_t)bitmap->width;
            for (int x = left; x <= right; x++)
                cover |= texel_coverage(bitmap, row + (size_t)wrapped(x, bitmap->width), channel);
        }
        cells[i] = (uint8_t)cover;
        if (i % columns == 0 && !lr_builder_goes_on(self))
            return NULL;
    }
    return cells;
}

static const lr_flat_image *opacity_image(const lr_material_table *table,
                                          const lr_flat_material *material)
{
    if (!(material->traits & LR_TRAIT_PASSABLE) || material->traits & LR_TRAIT_MEDIUM)
        return NULL;
    uint32_t texture = table->details.items[material->detail].maps[LR_MAP_opacity].texture;
    const lr_flat_image *image =
        texture == LR_NO_INDEX ? NULL : &table->maps.textures.items[texture].image;
    return image && image->width > 0 && !(image->flags & LR_IMAGE_SECOND_UVS) ? image : NULL;
}

/* `mapped` leads from a bitmap and channel to the first material that has their cells. */
static bool add_cutout(lr_builder *self, lr_cutout *all, uint32_t index, lr_index_map *mapped)
{
    const lr_material_table *table = self->world->material_table;
    const lr_flat_material *material = &table->materials.items[index];
    const lr_material_detail *detail = &table->details.items[material->detail];
    const lr_flat_image *image = opacity_image(table, material);
    const lr_bitmap *bitmap = table->maps.bitmaps.items[image->bitmap];
    uint32_t channel = detail->maps[LR_MAP_opacity].channel;
    lr_cutout *made = &all[index];
    *made = (lr_cutout){
        .across = {image->across[0], image->across[1], image->across[2]},
        .down = {image->down[0], image->down[1], image->down[2]},
        .columns = fminf(2 * image->width, MAX_CELLS),
        .rows = fminf(2 * image->height, MAX_CELLS),
        .repeats_across = (image->flags & LR_IMAGE_WRAP) == LR_WRAP_REPEAT,
        .repeats_down = (image->flags >> LR_IMAGE_WRAP_BITS & LR_IMAGE_WRAP) == LR_WRAP_REPEAT,
        .can_be_solid =
            detail->opacity >= 1 && detail->opacity_cutoff < 1 &&
            !(material->traits & (LR_TRAIT_THIN | LR_TRAIT_PANE | LR_TRAIT_SHADOWLESS))};
    uint64_t key = (uint64_t)image->bitmap << 32 | channel;
    uint32_t first = lr_index_map_find(mapped, key);
    made->cells = first != LR_NO_INDEX
                      ? all[first].cells
                      : map_cells(self, bitmap, channel, (int)made->columns, (int)made->rows);
    return made->cells &&
           (first != LR_NO_INDEX || lr_index_map_add(mapped, key, index, self->error));
}

bool lr_map_cutouts(lr_builder *self)
{
    const lr_material_table *table = self->world->material_table;
    lr_index_map mapped = {0};
    lr_cutout *all = NULL;
    bool done = true;
    for (uint32_t i = 0; done && i < table->materials.count; i++) {
        if (!opacity_image(table, &table->materials.items[i]))
            continue;
        all = all ? all : lr_builder_alloc(self, table->materials.count, sizeof *all);
        done = all && add_cutout(self, all, i, &mapped);
    }
    lr_index_map_free(&mapped);
    self->world->cutouts = all;
    return done;
}

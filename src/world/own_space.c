#include "world/own_space.h"

#include "base/hash.h"
#include "base/transform.h"
#include "formula/program.h"
#include "world/geometry.h"

/* Finer grids bound more tightly, but take longer to fill and to cross. */
enum { CELLS_EACH = 1 << 17, CELLS_IN_ALL = 1 << 21, OPERATIONS_EACH = 1 << 24 };

static bool bound_fog(const lr_object_def *def, lr_bounds *bounds, lr_error *error)
{
    const lr_object_class *kind = lr_class_of(def->kind);
    lr_bounder bounder = {.bounds = bounds_empty()};
    lr_transform identity = lr_identity();
    if (kind->bound)
        kind->bound(&bounder, def, &identity);
    *bounds = bounder.bounds;
    bool has_no_parts = kind->bulk && bounds_is_empty(*bounds);
    return has_no_parts || isfinite(vec3_length(vec3_sub(bounds->max, bounds->min))) ||
           lr_refuse(error,
                     "a volume whose density varies needs a shape of finite size, such as a box");
}

bool lr_claim_materials(lr_material_table *table, const lr_object_def *def, lr_item *item,
                        uint32_t index, lr_error *error)
{
    if (!(table->traits & LR_TRAIT_FORMULA))
        return true;
    lr_material_claim claim = {
        .item = index, .first = (uint32_t)table->materials.count, .count = item->material_count};
    uint32_t traits = 0;
    for (uint32_t i = 0; i < claim.count; i++)
        traits |= table->materials.items[item->material + i].traits;
    if (!(traits & LR_TRAIT_FORMULA))
        return true;
    if ((traits & LR_TRAIT_VARYING_FOG && !bound_fog(def, &claim.bounds, error)) ||
        !lr_array_reserve(&table->materials, claim.count, error) ||
        !lr_array_push(&table->claims, claim, error))
        return false;
    for (uint32_t i = 0; i < claim.count; i++)
        table->materials.items[table->materials.count++] =
            table->materials.items[item->material + i];
    item->material = claim.first;
    return true;
}

static bool add_track(lr_builder *self, uint32_t item, lr_track *track)
{
    lr_world *world = self->world;
    int segments = lr_motion_segments(self->shot, lr_item_motion(self->shot, item));
    *track = (lr_track){(uint32_t)world->matrices.count, (uint32_t)segments};
    for (int i = 0; i <= segments; i++) {
        lr_transform to_world =
            lr_own_space_to_world(self->shot, item, i ? (double)i / segments : 0);
        lr_transform identity = lr_identity();
        if (!segments && lr_transform_equal(&to_world, &identity))
            track->first = 0;
        else if (!lr_array_push(&world->matrices, lr_matrix_of(&to_world), self->error))
            return false;
    }
    return true;
}

typedef struct {
    lr_own_space *spaces;
    lr_index_map grids; /* the first material with each, by the key of its density and box */
    double cells;       /* for each */
} fog_list;

static const lr_formula *density_of(const lr_material_table *table, uint32_t material)
{
    uint32_t detail = table->materials.items[material].detail;
    uint32_t texture = table->details.items[detail].maps[LR_MAP_DENSITY].texture;
    return texture == LR_NO_INDEX ? NULL : table->maps.textures.items[texture].formula;
}

static bool add_grid(lr_builder *self, fog_list *fogs, uint32_t material, lr_bounds box)
{
    const lr_formula *density = density_of(self->world->material_table, material);
    if (!density || bounds_is_empty(box))
        return true;
    lr_key key = lr_formula_key(density);
    lr_key_add_value(&key, box);
    uint32_t first = lr_index_map_find(&fogs->grids, key.low);
    lr_own_space *space = &fogs->spaces[material];
    if (first != LR_NO_INDEX) {
        space->grid = fogs->spaces[first].grid;
        space->grid_number = fogs->spaces[first].grid_number;
        return true;
    }
    double cells = fmin(fogs->cells, OPERATIONS_EACH / (1.0 + (double)density->instruction_count));
    space->grid = lr_bound_density(self, density, box, cells);
    space->grid_number = (uint32_t)fogs->grids.count + 1;
    return space->grid && lr_index_map_add(&fogs->grids, key.low, material, self->error);
}

static bool add_claim(lr_builder *self, fog_list *fogs, const lr_material_claim *claim)
{
    lr_track track;
    if (!add_track(self, claim->item, &track))
        return false;
    for (uint32_t material = claim->first; material < claim->first + claim->count; material++) {
        fogs->spaces[material].track = track;
        if (!add_grid(self, fogs, material, claim->bounds))
            return false;
    }
    return true;
}

bool lr_add_own_spaces(lr_builder *self)
{
    const lr_material_table *table = self->world->material_table;
    if (!(table->traits & LR_TRAIT_FORMULA))
        return true;
    size_t varying = 1;
    for (size_t i = 0; i < table->materials.count; i++)
        varying += (table->materials.items[i].traits & LR_TRAIT_VARYING_FOG) != 0;
    fog_list fogs = {.spaces = lr_builder_alloc(self, table->materials.count, sizeof *fogs.spaces),
                     .cells = fmin(CELLS_EACH, CELLS_IN_ALL / (double)varying)};
    self->world->spaces = fogs.spaces;
    bool added = fogs.spaces != NULL;
    for (size_t i = 0; added && i < table->claims.count; i++)
        added = add_claim(self, &fogs, &table->claims.items[i]);
    lr_index_map_free(&fogs.grids);
    return added;
}

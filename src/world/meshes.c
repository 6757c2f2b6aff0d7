/* Those that stand still are merged, since a ray that walks one tree is much faster than one that
 * enters many. The rules look at the scene alone, never at what earlier renders have kept. */
#include "world/meshes.h"

#include "base/transform.h"
#include "world/shapes.h"
#include "world/triangles.h"

#include <assert.h>
#include <string.h>

enum {
    /* A mesh this large, or with this many times more triangles than all others, keeps its tree. */
    LARGEST_MERGED_MESH = 1 << 20,
    DOMINANCE = 8,
    MAX_MERGED = 1 << 22, /* triangles of meshes, which merging copies */
    MAX_COPIED = 1 << 18, /* of those, from meshes that are placed more than once */
    /* Past these counts, upright boxes are primitives of their own, and other boxes instances. */
    MAX_BOXES_AS_TRIANGLES = 512,
    MAX_TURNED_BOXES = 1 << 16
};
/* Farther from the origin than this many times its size, a merged mesh would lose its detail. */
static const double FARTHEST_MERGED = 1024;

typedef struct {
    lr_builder *builder;
    lr_index_map numbers; /* a mesh's key, to its place in `uses` */
    LR_ARRAY(size_t) uses;
    size_t box_count, triangle_count; /* of all that stand still */
    size_t merged, copied;
    lr_merge_list triangles[LR_TRIANGLE_LAYOUTS], boxes;
} placing;

static lr_mesh *mesh_in(const lr_pose *pose, uint32_t item)
{
    return (lr_mesh *)pose->bulks.items[pose->items.items[item].bulk];
}

static bool has_same_faces(const lr_mesh_def *a, const lr_mesh_def *b)
{
    return a->vertex_count == b->vertex_count &&
           (a->indices == b->indices ||
            memcmp(a->indices, b->indices, 3 * a->triangle_count * sizeof *a->indices) == 0);
}

/* Whether its vertices move while the shutter is open. */
static bool deforms(const lr_shot *shot, uint32_t item)
{
    const lr_mesh *first = mesh_in(shot->poses, item);
    bool differs = false;
    for (int i = 1; i < shot->pose_count; i++) {
        const lr_mesh *later = mesh_in(&shot->poses[i], item);
        if (lr_key_equal(first->bulk.key, later->bulk.key))
            continue;
        if (!has_same_faces(&first->def, &later->def))
            return false;
        differs = true;
    }
    return differs;
}

static bool add_moves(lr_builder *self, uint32_t item, lr_geometry *triangles)
{
    size_t segments = (size_t)self->shot->pose_count - 1, count = 3 * triangles->vertex_count;
    float *moves = lr_builder_alloc(self, count * segments + LR_ROW_SLACK, sizeof *moves);
    for (size_t segment = 0; moves && segment < segments; segment++) {
        const lr_mesh *from = mesh_in(&self->shot->poses[segment], item),
                      *to = mesh_in(&self->shot->poses[segment + 1], item);
        for (size_t i = 0; i < count; i++)
            moves[i / 3 * 3 * segments + 3 * segment + i % 3] =
                to->def.vertices[i] - from->def.vertices[i];
        triangles->bounds = bounds_union(triangles->bounds, to->bulk.bounds);
    }
    triangles->moves = moves;
    triangles->segments = (uint32_t)segments;
    return moves != NULL;
}

static bool make_triangles(lr_builder *self, uint32_t item, uint32_t *geometry)
{
    lr_geometry triangles = lr_item_triangles(self, item);
    if (lr_builder_item(self, item)->kind != LR_MESH)
        return lr_add_geometry(self, triangles, NULL, geometry);
    lr_mesh *mesh = mesh_in(self->shot->poses, item);
    if (deforms(self->shot, item) && !add_moves(self, item, &triangles))
        return false;
    return lr_add_derived_geometry(self, triangles, triangles.segments ? NULL : &mesh->bulk,
                                   mesh->base ? &mesh->base->bulk : &mesh->bulk, geometry);
}

bool lr_place_faces(lr_builder *self, uint32_t item)
{
    return lr_place_shared(self, item, lr_builder_item(self, item)->kind, make_triangles);
}

bool lr_place_mesh(lr_builder *self, uint32_t item)
{
    lr_key key = {0};
    for (int i = 0; i < self->shot->pose_count; i++)
        lr_key_add_value(&key, mesh_in(&self->shot->poses[i], item)->bulk.key);
    return !mesh_in(self->shot->poses, item)->def.triangle_count ||
           lr_place_shared(self, item, key.low, make_triangles);
}

/* ---- Upright boxes ---- */

static bool is_upright(const lr_transform *to_world)
{
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            if (i == j ? !(to_world->m[i][j] > 0) : to_world->m[i][j] != 0)
                return false;
    return true;
}

static void write_box(const lr_transform *to_world, float row[LR_BOX_ROW])
{
    for (int i = 0; i < 3; i++) {
        row[i] = (float)to_world->m[i][3];
        row[3 + i] = (float)(to_world->m[i][3] + to_world->m[i][i]);
    }
}

static bool merge_boxes(lr_builder *self, const lr_merge_list *list, lr_merged *merged)
{
    float *rows = lr_merged_array(self, merged, LR_BOX_ROW * list->count);
    for (size_t i = 0; rows && i < list->count; i++) {
        lr_transform to_world = lr_item_to_world(self->shot, list->owners.items[i].item, 0);
        write_box(&to_world, rows + LR_BOX_ROW * i);
    }
    merged->geometry.kind = LR_GEOMETRY_BOXES;
    merged->geometry.rows = rows;
    merged->geometry.row_size = LR_BOX_ROW;
    return rows != NULL;
}

/* ---- The choice ---- */

static bool can_merge(const lr_builder *self, uint32_t item)
{
    if (lr_item_motion(self->shot, item).moves)
        return false;
    if (lr_builder_item(self, item)->kind != LR_MESH)
        return true;
    const lr_mesh *mesh = mesh_in(self->shot->poses, item);
    bool is_deformed = mesh->base && mesh->def.vertices != mesh->base->def.vertices;
    return !is_deformed && mesh->def.triangle_count < LARGEST_MERGED_MESH &&
           mesh->def.vertex_count <= 4 * mesh->def.triangle_count + 64 &&
           !deforms(self->shot, item);
}

static bool count_item(placing *self, uint32_t item)
{
    const lr_item *source = lr_builder_item(self->builder, item);
    self->box_count += source->kind == LR_BOX;
    if (source->kind != LR_MESH || !can_merge(self->builder, item)) {
        self->triangle_count += source->kind == LR_MESH ? 0 : 2;
        return true;
    }
    const lr_mesh *mesh = mesh_in(self->builder->shot->poses, item);
    uint32_t number = lr_index_map_find(&self->numbers, mesh->bulk.key.low);
    self->triangle_count += mesh->def.triangle_count;
    if (number != LR_NO_INDEX) {
        assert(self->uses.items);
        self->uses.items[number]++;
        return true;
    }
    return lr_index_map_add(&self->numbers, mesh->bulk.key.low, (uint32_t)self->uses.count,
                            self->builder->error) &&
           lr_array_push(&self->uses, 1, self->builder->error);
}

static bool keeps_detail(const lr_mesh *mesh, const lr_transform *to_world)
{
    lr_bounds placed = lr_transform_bounds(to_world, mesh->bulk.bounds);
    lr_transform corners =
        lr_transform_from_columns(placed.min, placed.max, placed.min, placed.max);
    return lr_transform_fits(&corners) &&
           vec3_max_abs(lr_transform_column(to_world, 3)) <=
               FARTHEST_MERGED * vec3_max_abs(vec3_sub(placed.max, placed.min));
}

/* Takes the mesh out of the budgets, if it is to be merged. */
static bool admit_mesh(placing *self, const lr_mesh *mesh, const lr_transform *to_world)
{
    size_t count = mesh->def.triangle_count;
    size_t uses = self->uses.items[lr_index_map_find(&self->numbers, mesh->bulk.key.low)];
    /* A small mesh costs little to merge, and even a floor beside it is worth having one tree. */
    bool dominates = count >= DOMINANCE * (self->triangle_count - count) &&
                     (count > MAX_COPIED / 8 || count == self->triangle_count);
    if (dominates || self->merged + count > MAX_MERGED || !keeps_detail(mesh, to_world) ||
        (uses > 1 && (uses * count > MAX_COPIED || self->copied + count > MAX_COPIED)))
        return false;
    self->merged += count;
    self->copied += uses > 1 ? count : 0;
    return true;
}

static bool merge_item(placing *self, uint32_t item)
{
    lr_builder *builder = self->builder;
    const lr_item *source = lr_builder_item(builder, item);
    lr_mesh *mesh = source->kind == LR_MESH ? mesh_in(builder->shot->poses, item) : NULL;
    if (source->kind == LR_AREA_LIGHT && builder->shot->is_for_queries)
        return builder->is_placed[item] = true; /* it blocks nothing */
    if ((mesh && !mesh->def.triangle_count) || !can_merge(builder, item))
        return true;
    lr_transform to_world = lr_item_to_world(builder->shot, item, 0);
    if (!lr_check_fits(builder, &to_world))
        return false;
    /* Lights are sampled by the triangle. */
    uint32_t traits = builder->world->material_table->materials.items[source->material].traits;
    if (source->kind == LR_BOX && self->box_count > MAX_BOXES_AS_TRIANGLES &&
        !(traits & LR_TRAIT_EMITS) && is_upright(&to_world)) {
        float row[LR_BOX_ROW];
        write_box(&to_world, row);
        lr_key_add_part(&self->boxes.key, row, sizeof row);
        return lr_merge_item(builder, &self->boxes, item, 1, NULL);
    }
    if (mesh ? !admit_mesh(self, mesh, &to_world)
             : source->kind == LR_BOX && self->triangles->owners.count > MAX_TURNED_BOXES)
        return true;
    lr_geometry part = lr_item_triangles(builder, item);
    lr_merge_list *list = &self->triangles[lr_triangle_layout(&part)];
    lr_key_add_value(&list->key, to_world);
    lr_key_add_value(&list->key, part.count);
    return lr_merge_item(builder, list, item, part.count, mesh ? &mesh->bulk : NULL);
}

static bool for_each(placing *self, bool (*step)(placing *, uint32_t item))
{
    lr_builder *builder = self->builder;
    for (uint32_t i = lr_first_item(builder); i != LR_NO_INDEX; i = lr_next_item(builder, i)) {
        lr_object_kind kind = lr_builder_item(builder, i)->kind;
        if ((kind == LR_MESH || kind == LR_QUAD || kind == LR_BOX || kind == LR_AREA_LIGHT) &&
            !(lr_builder_goes_on(builder) && step(self, i)))
            return false;
    }
    return true;
}

bool lr_merge_meshes(lr_builder *builder)
{
    placing self = {.builder = builder};
    lr_scene_cache *cache = builder->cache;
    bool placed = for_each(&self, count_item) && for_each(&self, merge_item);
    for (size_t i = 0; i < LR_TRIANGLE_LAYOUTS; i++) {
        placed = placed && lr_place_merged(builder, &self.triangles[i], lr_merge_triangles,
                                           cache ? &cache->triangles : NULL);
        free(self.triangles[i].owners.items);
    }
    placed =
        placed && lr_place_merged(builder, &self.boxes, merge_boxes, cache ? &cache->boxes : NULL);
    free(self.boxes.owners.items);
    free(self.uses.items);
    lr_index_map_free(&self.numbers);
    return placed;
}

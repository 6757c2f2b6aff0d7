/* Where each sphere goes. Most are merged into one geometry in world space; giants stand alone;
 * those that turn or stretch, and sets that are large or transformed, become instances. */
#include "world/spheres.h"

#include "base/transform.h"
#include "world/merge.h"

#include <string.h>

enum { MAX_GIANTS = 8 };
/* A sphere is a giant if its radius is this many times its distance from the camera. */
static const double GIANT_RATIO = 8;
/* A set with this many times more spheres than all others together keeps its own tree. Several
 * sets of like size are merged, since they tend to overlap and each tree would be walked. */
enum { DOMINANCE = 8, MAX_MERGED = 1 << 25 };

/* One sphere's centre at the ends of the shot's segments. */
typedef struct {
    lr_vec3 centers[LR_MAX_POSES];
    double radius;
    bool moves;
} sphere_path;

typedef struct {
    lr_builder *builder;
    lr_merge_list loose;
    int giants;
} placing;

static const lr_spheres_def *set_of(const lr_pose *pose, uint32_t item)
{
    return &((const lr_spheres *)pose->bulks.items[pose->items.items[item].bulk])->def;
}

static bool is_unturned(const lr_transform *to_world)
{
    const double(*m)[4] = to_world->m;
    return m[0][0] > 0 && m[1][1] > 0 && m[2][2] > 0 && m[0][1] == 0 && m[0][2] == 0 &&
           m[1][2] == 0;
}

/* False if the sphere needs a transform of its own. */
static bool trace_single(const lr_builder *self, uint32_t index, sphere_path *path)
{
    const lr_item *item = lr_builder_item(self, index);
    if (self->shot->pose_count == 1 && item->parent == LR_NO_INDEX && !item->transform &&
        !item->transform2) {
        lr_vec3 origin = item->scope ? vec3_splat(0) : self->shot->origin;
        path->centers[0] = vec3_sub(item->sphere.center, origin);
        path->centers[1] = vec3_sub(item->sphere.center2, origin);
        path->radius = item->sphere.radius;
        path->moves = !vec3_equal(item->sphere.center, item->sphere.center2);
        return true;
    }
    lr_motion motion = lr_item_motion(self->shot, index);
    int segments = motion.moves ? lr_shot_segments(self->shot) : 0;
    bool textured =
        self->shot->material_table.materials.items[item->material].traits & LR_TRAIT_TEXTURED;
    path->moves = motion.moves;
    path->radius = 0;
    for (int i = 0; i <= segments; i++) {
        lr_transform to_world = lr_item_to_world(self->shot, index, i ? (double)i / segments : 0);
        double radius = copysign(lr_transform_uniform_scale(&to_world), item->sphere.radius);
        if (!lr_transform_fits(&to_world) || radius == 0 || (textured && !is_unturned(&to_world)) ||
            (i && fabs(radius / path->radius - 1) > 1e-6))
            return false;
        path->centers[i] = lr_transform_column(&to_world, 3);
        path->radius = radius;
    }
    return motion.turn < 1e-6;
}

static bool set_moves(const lr_builder *self, uint32_t item)
{
    const lr_pose *poses = self->shot->poses;
    const lr_bulk *first = poses[0].bulks.items[lr_builder_item(self, item)->bulk];
    for (int i = 1; i < self->shot->pose_count; i++)
        if (!lr_key_equal(first->key, poses[i].bulks.items[poses[i].items.items[item].bulk]->key))
            return true;
    return set_of(poses, item)->centers2 != NULL;
}

static void trace_member(const lr_builder *self, uint32_t item, size_t member, sphere_path *path)
{
    int segments = path->moves ? lr_shot_segments(self->shot) : 0;
    for (int i = 0; i <= segments; i++) {
        const lr_spheres_def *set = set_of(&self->shot->poses[i % self->shot->pose_count], item);
        lr_vec3 center = vec3_from_floats(set->centers + 4 * member);
        if (i && set->centers2)
            center = vec3_lerp(center, vec3_from_floats(set->centers2 + 3 * member),
                               (double)i / segments);
        path->centers[i] = center;
    }
    path->radius = set_of(self->shot->poses, item)->centers[4 * member + 3];
}

static lr_vec3 away_to_camera(const lr_builder *self, const sphere_path *path)
{
    const lr_matrix *camera = &self->world->views.items->to_world;
    lr_vec3 eye = {camera->rows[0][3], camera->rows[1][3], camera->rows[2][3]};
    return vec3_sub(self->shot->is_for_queries ? vec3_splat(0) : eye, path->centers[0]);
}

static bool is_giant(const lr_builder *self, const sphere_path *path)
{
    double radius = fabs(path->radius);
    return !path->moves && !self->scope &&
           radius > GIANT_RATIO * fabs(vec3_length(away_to_camera(self, path)) - radius);
}

/* The arrays of a merged geometry. Motion and colours take no memory until some sphere has them. */
typedef struct {
    lr_builder *builder;
    lr_merged *merged;
    float *spheres, *moves, *colors;
} merging;

static bool write_sphere(merging *self, size_t index, const sphere_path *path, const float *color)
{
    size_t count = self->merged->geometry.count;
    size_t segments = (size_t)lr_shot_segments(self->builder->shot);
    vec3_to_floats(path->centers[0], self->spheres + 4 * index);
    self->spheres[4 * index + 3] = (float)path->radius;
    if (path->moves && !self->moves &&
        !(self->moves = lr_merged_array(self->builder, self->merged, 3 * segments * count)))
        return false;
    for (size_t i = 0; path->moves && i < segments; i++)
        vec3_to_floats(vec3_sub(path->centers[i + 1], path->centers[i]),
                       self->moves + 3 * (segments * index + i));
    if (color && !self->colors) {
        if (!(self->colors = lr_merged_array(self->builder, self->merged, 3 * count)))
            return false;
        for (size_t i = 0; i < count; i++)
            self->colors[3 * i] = -1;
    }
    if (color)
        memcpy(self->colors + 3 * index, color, 3 * sizeof *color);
    return true;
}

static bool is_placed_as_giant(const lr_world *world, uint32_t item, size_t member)
{
    for (size_t i = 0; i < world->instances.count; i++) {
        const lr_instance *instance = &world->instances.items[i];
        const lr_geometry *geometry = &world->geometries.items[instance->geometry];
        if (instance->item == item && geometry->kind == LR_GEOMETRY_GIANT &&
            geometry->element == member)
            return true;
    }
    return false;
}

static bool write_item(merging *self, lr_owner owner)
{
    lr_builder *builder = self->builder;
    sphere_path path;
    if (lr_builder_item(builder, owner.item)->kind == LR_SPHERE) {
        trace_single(builder, owner.item, &path);
        return write_sphere(self, owner.first, &path, NULL);
    }
    const lr_spheres_def *set = set_of(builder->shot->poses, owner.item);
    path.moves = set_moves(builder, owner.item);
    for (size_t i = 0; i < set->count; i++) {
        trace_member(builder, owner.item, i, &path);
        /* A giant leaves a point in its place, which keeps the numbers of the others. */
        if (is_giant(builder, &path) && is_placed_as_giant(builder->world, owner.item, i))
            path.radius = 0;
        if (!write_sphere(self, owner.first + i, &path, set->colors ? set->colors + 3 * i : NULL))
            return false;
    }
    return true;
}

static bool fill_spheres(lr_builder *builder, const lr_merge_list *list, lr_merged *merged)
{
    merging self = {builder, merged, lr_merged_array(builder, merged, 4 * list->count), NULL, NULL};
    if (!self.spheres)
        return false;
    for (size_t i = 0; i < list->owners.count; i++)
        if (!lr_builder_goes_on(builder) || !write_item(&self, list->owners.items[i]))
            return false;
    merged->geometry.kind = LR_GEOMETRY_SPHERES;
    merged->geometry.spheres = self.spheres;
    merged->geometry.moves = self.moves;
    merged->geometry.colors = self.colors;
    merged->geometry.segments = self.moves ? (uint32_t)lr_shot_segments(builder->shot) : 0;
    return true;
}

static void add_set_keys(const lr_builder *self, uint32_t item, lr_key *key)
{
    const lr_pose *poses = self->shot->poses;
    for (const lr_pose *pose = poses; pose < poses + self->shot->pose_count; pose++)
        lr_key_add_value(key, pose->bulks.items[pose->items.items[item].bulk]->key);
}

static bool merge_set(lr_builder *self, lr_merge_list *list, uint32_t item)
{
    add_set_keys(self, item, &list->key);
    return lr_merge_item(self, list, item, set_of(self->shot->poses, item)->count,
                         lr_builder_bulk(self, lr_builder_item(self, item)));
}

static bool make_set(lr_builder *self, uint32_t item, uint32_t *geometry)
{
    if (set_moves(self, item)) {
        lr_merge_list own = {0};
        return merge_set(self, &own, item) && lr_add_merged(self, &own, fill_spheres, geometry);
    }
    lr_spheres *set = (lr_spheres *)lr_builder_bulk(self, lr_builder_item(self, item));
    lr_geometry spheres = {.kind = LR_GEOMETRY_SPHERES,
                           .count = set->def.count,
                           .spheres = set->def.centers,
                           .colors = set->def.colors};
    return lr_add_geometry(self, spheres, &set->bulk, geometry);
}

static bool place_set(lr_builder *self, uint32_t item)
{
    lr_key key = {0};
    add_set_keys(self, item, &key);
    return lr_place_shared(self, item, key.low, make_set);
}

static bool make_unit_sphere(lr_builder *self, uint32_t item, uint32_t *geometry)
{
    static const float rows[2][4] = {{0, 0, 0, 1}, {0, 0, 0, -1}};
    lr_geometry unit = {.kind = LR_GEOMETRY_SPHERES,
                        .count = 1,
                        .bounds = {{-1, -1, -1}, {1, 1, 1}},
                        .spheres = rows[lr_builder_item(self, item)->sphere.radius < 0]};
    return lr_add_geometry(self, unit, NULL, geometry);
}

static bool place_giant(placing *self, uint32_t item, size_t member, const sphere_path *path,
                        const float *color)
{
    lr_builder *builder = self->builder;
    lr_vec3 up = vec3_normalize(away_to_camera(builder, path));
    lr_geometry giant = {.kind = LR_GEOMETRY_GIANT,
                         .is_tested_first = true,
                         .count = 1,
                         .bounds = bounds_around(path->centers[0], vec3_splat(fabs(path->radius))),
                         .colors = color,
                         .radius = (float)path->radius,
                         .element = (uint32_t)member};
    vec3_to_floats(vec3_add(path->centers[0], vec3_scale(up, fabs(path->radius))), giant.anchor);
    vec3_to_floats(up, giant.up);
    self->giants++;
    builder->is_placed[item] = true;
    uint32_t geometry;
    return lr_add_geometry(builder, giant, NULL, &geometry) &&
           lr_add_instance(builder, geometry, item, (lr_track){0});
}

static bool place_single(placing *self, uint32_t item)
{
    lr_builder *builder = self->builder;
    sphere_path path;
    if (!trace_single(builder, item, &path))
        return true;
    if (self->giants < MAX_GIANTS && is_giant(builder, &path))
        return place_giant(self, item, 0, &path, NULL);
    size_t centers = path.moves ? (size_t)lr_shot_segments(builder->shot) + 1 : 1;
    lr_key_add(&self->loose.key, path.centers, centers * sizeof *path.centers);
    lr_key_add_part(&self->loose.key, &path.radius, sizeof path.radius);
    return lr_merge_item(builder, &self->loose, item, 1, NULL);
}

/* For a set in world space. Only its largest members are looked at, to spare a pass over all. */
static bool place_giant_members(placing *self, uint32_t item)
{
    lr_builder *builder = self->builder;
    const lr_spheres *set = (lr_spheres *)lr_builder_bulk(builder, lr_builder_item(builder, item));
    sphere_path path = {.moves = set_moves(builder, item)};
    for (size_t i = 0; i < set->large_count && self->giants < MAX_GIANTS; i++) {
        size_t member = set->large[i];
        trace_member(builder, item, member, &path);
        if (!is_giant(builder, &path))
            continue;
        lr_key_add_value(&self->loose.key, member);
        if (!place_giant(self, item, member, &path,
                         set->def.colors ? set->def.colors + 3 * member : NULL))
            return false;
    }
    return true;
}

static bool is_in_world_space(const lr_builder *self, uint32_t item)
{
    lr_transform to_world = lr_item_to_world(self->shot, item, 0), identity = lr_identity();
    return lr_transform_equal(&to_world, &identity) && !lr_item_motion(self->shot, item).moves;
}

/* How many spheres could be merged. */
static size_t count_loose(const lr_builder *self)
{
    const lr_pose *pose = self->shot->poses;
    size_t count = 0;
    for (uint32_t i = lr_first_item(self); i != LR_NO_INDEX; i = lr_next_item(self, i))
        if (pose->items.items[i].kind == LR_SPHERE)
            count++;
        else if (pose->items.items[i].kind == LR_SPHERES && is_in_world_space(self, i))
            count += set_of(pose, i)->count;
    return count;
}

/* `total` is the spheres that could be merged. */
static bool place_members(placing *self, uint32_t item, size_t total)
{
    lr_builder *builder = self->builder;
    size_t count = set_of(builder->shot->poses, item)->count;
    if (total > MAX_MERGED || !is_in_world_space(builder, item))
        return true;
    int giants = self->giants;
    if (!place_giant_members(self, item))
        return false;
    bool dominates = self->giants == giants && count >= DOMINANCE * (total - count);
    return dominates || merge_set(builder, &self->loose, item);
}

bool lr_place_spheres(lr_builder *self, uint32_t item)
{
    const lr_item *source = lr_builder_item(self, item);
    if (source->kind == LR_SPHERE)
        return lr_place_shared(self, item, source->sphere.radius < 0 ? LR_SPHERES : LR_SPHERE,
                               make_unit_sphere);
    return source->kind != LR_SPHERES || !set_of(self->shot->poses, item)->count ||
           place_set(self, item);
}

bool lr_merge_spheres(lr_builder *builder)
{
    placing self = {.builder = builder};
    size_t total = count_loose(builder);
    bool placed = true;
    for (uint32_t i = lr_first_item(builder); placed && i != LR_NO_INDEX;
         i = lr_next_item(builder, i)) {
        lr_object_kind kind = lr_builder_item(builder, i)->kind;
        if (kind == LR_SPHERE)
            placed = lr_builder_goes_on(builder) && place_single(&self, i);
        else if (kind == LR_SPHERES && set_of(builder->shot->poses, i)->count)
            placed = place_members(&self, i, total);
    }
    placed = placed && lr_place_merged(builder, &self.loose, fill_spheres,
                                       builder->cache ? &builder->cache->spheres : NULL);
    free(self.loose.owners.items);
    return placed;
}

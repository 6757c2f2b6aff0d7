/* Where each sphere goes. Most are merged into one geometry in world space; giants stand alone;
 * those that turn or stretch, and sets that are large or transformed, become instances. */
#include "world/spheres.h"

#include "base/hash.h"
#include "base/transform.h"
#include "world/geometry.h"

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
        path->centers[0] = item->sphere.center;
        path->centers[1] = item->sphere.center2;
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

static bool fill_to(lr_floats *array, size_t count, float value, lr_error *error)
{
    if (!lr_array_reserve(array, count - array->count, error))
        return false;
    while (array->count < count)
        array->items[array->count++] = value;
    return true;
}

/* Motion and colours take no memory until some sphere has them. */
static bool append(lr_builder *self, lr_merged *into, const sphere_path *path, const float *color)
{
    size_t index = into->spheres.count / 4, segments = (size_t)lr_shot_segments(self->shot);
    if (!fill_to(&into->spheres, 4 * (index + 1), (float)path->radius, self->error))
        return false;
    vec3_to_floats(path->centers[0], into->spheres.items + 4 * index);
    if ((path->moves || into->moves.count) &&
        !fill_to(&into->moves, 3 * segments * (index + 1), 0, self->error))
        return false;
    for (size_t i = 0; path->moves && i < segments; i++)
        vec3_to_floats(vec3_sub(path->centers[i + 1], path->centers[i]),
                       into->moves.items + 3 * (segments * index + i));
    if ((color || into->colors.count) && !fill_to(&into->colors, 3 * (index + 1), -1, self->error))
        return false;
    for (size_t i = 0; color && i < 3; i++)
        into->colors.items[3 * index + i] = color[i];
    return true;
}

static bool merge_set(lr_builder *self, lr_merged *into, uint32_t item)
{
    const lr_spheres_def *set = set_of(self->shot->poses, item);
    sphere_path path = {.moves = set_moves(self, item)};
    if (!lr_merge_item(self, into, item, set->count))
        return false;
    for (size_t i = 0; i < set->count; i++) {
        trace_member(self, item, i, &path);
        if (!append(self, into, &path, set->colors ? set->colors + 3 * i : NULL))
            return false;
    }
    return true;
}

static bool make_set(lr_builder *self, uint32_t item, uint32_t *geometry)
{
    if (set_moves(self, item)) {
        lr_merged own = {0};
        bool made = merge_set(self, &own, item) && lr_add_merged(self, &own, geometry);
        lr_merged_free(&own);
        return made;
    }
    lr_spheres *set =
        (lr_spheres *)self->shot->poses[0].bulks.items[lr_builder_item(self, item)->bulk];
    lr_geometry spheres = {.kind = LR_GEOMETRY_SPHERES,
                           .count = set->def.count,
                           .spheres = set->def.centers,
                           .colors = set->def.colors};
    return lr_add_geometry(self, spheres, &set->bulk, geometry);
}

static bool place_set(lr_builder *self, uint32_t item)
{
    lr_key key = {0};
    for (const lr_pose *pose = self->shot->poses; pose < self->shot->poses + self->shot->pose_count;
         pose++)
        lr_key_add_value(&key, pose->bulks.items[pose->items.items[item].bulk]->key);
    return lr_place_shared(self, item, key.low, make_set);
}

static bool make_unit_sphere(lr_builder *self, uint32_t item, uint32_t *geometry)
{
    static const float rows[2][4] = {{0, 0, 0, 1}, {0, 0, 0, -1}};
    lr_geometry unit = {.kind = LR_GEOMETRY_SPHERES,
                        .count = 1,
                        .spheres = rows[lr_builder_item(self, item)->sphere.radius < 0]};
    return lr_add_geometry(self, unit, NULL, geometry);
}

static lr_vec3 away_to_camera(const lr_builder *self, const sphere_path *path)
{
    const lr_transform *camera = &self->shot->poses[0].views[0].to_world;
    return vec3_sub(lr_transform_column(camera, 3), path->centers[0]);
}

static bool is_giant(const lr_builder *self, const sphere_path *path)
{
    double radius = fabs(path->radius);
    return !path->moves &&
           radius > GIANT_RATIO * fabs(vec3_length(away_to_camera(self, path)) - radius);
}

static bool place_giant(lr_builder *self, uint32_t item, const sphere_path *path)
{
    lr_vec3 up = vec3_normalize(away_to_camera(self, path));
    lr_geometry giant = {.kind = LR_GEOMETRY_GIANT,
                         .is_tested_first = true,
                         .count = 1,
                         .bounds = bounds_around(path->centers[0], vec3_splat(fabs(path->radius))),
                         .radius = (float)path->radius};
    vec3_to_floats(vec3_add(path->centers[0], vec3_scale(up, fabs(path->radius))), giant.anchor);
    vec3_to_floats(up, giant.up);
    uint32_t geometry;
    return lr_add_geometry(self, giant, NULL, &geometry) &&
           lr_add_instance(self, geometry, item, (lr_track){0});
}

static bool place_single(lr_builder *self, uint32_t item, lr_merged *loose, int *giants)
{
    sphere_path path;
    if (!trace_single(self, item, &path)) {
        uint64_t key = lr_builder_item(self, item)->sphere.radius < 0 ? LR_SPHERES : LR_SPHERE;
        return lr_place_shared(self, item, key, make_unit_sphere);
    }
    if (*giants < MAX_GIANTS && is_giant(self, &path)) {
        ++*giants;
        return place_giant(self, item, &path);
    }
    return lr_merge_item(self, loose, item, 1) && append(self, loose, &path, NULL);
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
    for (uint32_t i = 0; i < pose->items.count; i++)
        if (pose->items.items[i].kind == LR_SPHERE)
            count++;
        else if (pose->items.items[i].kind == LR_SPHERES && is_in_world_space(self, i))
            count += set_of(pose, i)->count;
    return count;
}

static bool place_each(lr_builder *self, lr_merged *loose)
{
    const lr_pose *pose = self->shot->poses;
    size_t total = count_loose(self);
    int giants = 0;
    for (uint32_t i = 0; i < pose->items.count; i++) {
        uint32_t kind = pose->items.items[i].kind;
        if (kind == LR_SPHERE && !place_single(self, i, loose, &giants))
            return false;
        size_t count = kind == LR_SPHERES ? set_of(pose, i)->count : 0;
        if (!count)
            continue;
        bool merges = total <= MAX_MERGED && is_in_world_space(self, i) &&
                      count < DOMINANCE * (total - count);
        if (!(merges ? merge_set(self, loose, i) : place_set(self, i)))
            return false;
    }
    return true;
}

bool lr_place_spheres(lr_builder *self)
{
    lr_merged loose = {0};
    bool placed = place_each(self, &loose) && lr_place_merged(self, &loose);
    lr_merged_free(&loose);
    return placed;
}

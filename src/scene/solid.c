#include "scene/solid.h"

#include "base/index_map.h"

/* ---- Freezing ---- */

/* What to call a kind of object that encloses no exact volume; NULL for one that does. */
static const char *unfit_name(lr_object_kind kind)
{
    static const char *const names[] = {
        [LR_MESH] = "a mesh",
        [LR_QUAD] = "a quad",
        [LR_DISK] = "a disk",
        [LR_SPHERES] = "a set of spheres",
        [LR_CAPSULES] = "a set of capsules",
        [LR_GROUP] = "a group (use a union)",
    };
    if (lr_class_of(kind)->role == LR_ROLE_LIGHT)
        return "a light";
    return kind < sizeof names / sizeof *names ? names[kind] : NULL;
}

bool lr_check_operand(const lr_object *object, size_t index, lr_error *error)
{
    const lr_object_def *def = lr_object_definition(object);
    const char *name = def->name;
    while (def->kind == LR_INSTANCE)
        def = lr_object_definition(def->instance);
    name = name ? name : def->name;
    return !unfit_name(def->kind) ||
           lr_refuse(
               error,
               "shapes[%zu]%s%.60s%s is %s, but a solid is made of spheres, boxes, cylinders, "
               "cones, tori, planes, implicit shapes and other solids",
               index + 1, name ? " (\"" : "", name ? name : "", name ? "\")" : "",
               unfit_name(def->kind));
}

typedef struct {
    lr_solid *solid;
    lr_index_map materials; /* by address */
    lr_error *error;
} freezer;

static void clear_solid(void *self)
{
    lr_solid *solid = self;
    for (size_t i = 0; i < solid->nodes.count; i++)
        lr_release(solid->nodes.items[i].implicit);
    free(solid->nodes.items);
    free((void *)solid->materials.items);
}

static bool list_material(freezer *self, const lr_material *material, uint32_t *index)
{
    uint64_t key = (uintptr_t)material + 1;
    *index = lr_index_map_find(&self->materials, key);
    if (*index != LR_NO_INDEX)
        return true;
    *index = (uint32_t)self->solid->materials.count;
    return lr_array_push(&self->solid->materials, material, self->error) &&
           lr_index_map_add(&self->materials, key, *index, self->error);
}

static lr_transform ball_form(lr_vec3 center, double radius)
{
    return lr_round_form((lr_vec3){0, 1, 0}, center, fabs(radius), fabs(radius));
}

static void describe_shape(const lr_object_def *def, lr_solid_node *node)
{
    const lr_object_class *kind = lr_class_of(def->kind);
    node->form[0] = node->form[1] = kind->form ? kind->form(def) : lr_identity();
    if (def->kind == LR_SPHERE) {
        node->unit.bounds = bounds_around(vec3_splat(0), vec3_splat(1));
        node->form[0] = ball_form(def->sphere.center, def->sphere.radius);
        node->form[1] =
            def->sphere.moves ? ball_form(def->sphere.center2, def->sphere.radius) : node->form[0];
    } else if (def->kind == LR_BOX) {
        node->unit.bounds.max = vec3_splat(1);
    } else if (def->kind == LR_IMPLICIT) {
        node->unit.bounds = kind->bulk(def)->bounds;
        node->implicit = lr_retain(def->implicit);
    } else {
        node->unit = kind->unit_shape(def);
    }
}

static bool add_node(freezer *self, const lr_object_def *def, lr_inherited from, bool is_subtracted)
{
    lr_solid *solid = self->solid;
    uint32_t index = (uint32_t)solid->nodes.count;
    if (index > LR_MAX_SOLID_PARTS)
        return lr_fail(self->error, LR_ERROR_LIMIT, "a solid is limited to %d parts",
                       LR_MAX_SOLID_PARTS);
    lr_solid_node blank = {.kind = def->kind, .parent = from.parent, .end = index + 1};
    if (!lr_array_push(&solid->nodes, blank, self->error))
        return false;
    lr_solid_node *node = &solid->nodes.items[index];
    node->is_subtracted = is_subtracted;
    node->is_cavity = index && solid->nodes.items[from.parent].is_cavity != is_subtracted;
    node->transform[0] = index && def->transform ? *def->transform : lr_identity();
    node->transform[1] = index && def->transform2 ? *def->transform2 : node->transform[0];
    if (!lr_is_operation(node)) {
        describe_shape(def, node);
        return list_material(self, from.material, &node->material);
    }
    size_t count;
    lr_object *const *members = lr_class_of(def->kind)->members(def, &count);
    from.parent = index;
    for (size_t i = 0; i < count; i++) {
        const lr_object_def *member = lr_object_definition(members[i]);
        lr_inherited inner = from;
        lr_inherit(&inner, member);
        /* An instance may have been given another shape since the solid was checked. */
        if (!lr_check_operand(members[i], i, self->error) ||
            !add_node(self, member, inner, def->kind == LR_DIFFERENCE && i > 0))
            return false;
    }
    solid->nodes.items[index].end = (uint32_t)solid->nodes.count;
    return true;
}

static void add_node_key(lr_key *key, const lr_solid_node *node)
{
    const uint32_t links[] = {node->kind, node->parent, node->material};
    lr_key_add_value(key, links);
    lr_key_add_value(key, node->transform);
    lr_key_add_value(key, node->form);
    lr_key_add_value(key, node->unit.parameters);
    if (node->implicit)
        lr_key_add_value(key, ((const lr_bulk *)node->implicit)->key);
}

lr_solid *lr_solid_freeze(const lr_object_def *def, lr_inherited from, lr_error *error)
{
    freezer self = {lr_handle_create(sizeof(lr_solid), clear_solid, error), {0}, error};
    from.parent = LR_NO_INDEX;
    bool frozen = self.solid && add_node(&self, def, from, false);
    lr_index_map_free(&self.materials);
    if (!frozen) {
        lr_release(self.solid);
        return NULL;
    }
    for (size_t i = 0; i < self.solid->nodes.count; i++)
        add_node_key(&self.solid->bulk.key, &self.solid->nodes.items[i]);
    return self.solid;
}

/* ---- Motion within the solid ---- */

/* A node's form or its transform, as the shutter opens and as it shuts. */
static const lr_transform *sweep_of(const lr_solid *solid, uint32_t node, bool is_form)
{
    return is_form ? solid->nodes.items[node].form : solid->nodes.items[node].transform;
}

static double step_turn(const lr_transform *from, const lr_transform *to, bool *moves)
{
    if (lr_transform_equal(from, to))
        return 0;
    *moves = true;
    return lr_transform_turn(from, to);
}

static double turn_of(const lr_solid_poses *poses, uint32_t node, bool is_form, bool *moves)
{
    double within = 0, between = 0;
    for (int i = 0; i < poses->count; i++) {
        const lr_transform *now = sweep_of(poses->at[i], node, is_form);
        within = fmax(within, step_turn(now, now + 1, moves));
        if (i)
            between += step_turn(sweep_of(poses->at[i - 1], node, is_form), now, moves);
    }
    return within + between;
}

int lr_solid_segments(const lr_solid_poses *poses, uint32_t node)
{
    const double turn_per_segment = lr_radians(3), most = 8;
    bool moves = false;
    double turn = turn_of(poses, node, true, &moves);
    for (; node; node = poses->at[0]->nodes.items[node].parent)
        turn += turn_of(poses, node, false, &moves);
    int straight = poses->count > 1 ? poses->count - 1 : 1;
    double each =
        fmin(ceil(turn / turn_per_segment / straight), floor(most * LR_MAX_POSES / straight));
    return moves ? straight * (int)fmax(1, each) : 0;
}

static lr_transform blend_at(const lr_solid_poses *poses, uint32_t node, bool is_form, double time)
{
    double place = time * (poses->count - 1), whole = floor(place);
    const lr_transform *early = sweep_of(poses->at[(int)whole], node, is_form);
    lr_transform from = lr_transform_blend(early, early + 1, time);
    if (place == whole)
        return from;
    const lr_transform *late = sweep_of(poses->at[(int)whole + 1], node, is_form);
    lr_transform to = lr_transform_blend(late, late + 1, time);
    return lr_transform_blend(&from, &to, place - whole);
}

lr_transform lr_solid_placement(const lr_solid_poses *poses, uint32_t node, double time)
{
    lr_transform placement = blend_at(poses, node, true, time);
    for (; node; node = poses->at[0]->nodes.items[node].parent) {
        lr_transform outer = blend_at(poses, node, false, time);
        placement = lr_compose(&outer, &placement);
    }
    return placement;
}

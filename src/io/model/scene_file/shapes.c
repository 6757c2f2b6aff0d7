/* The shapes of a file's nodes.
 *
 * Each shape carries its node's whole transform, and the groups above it carry none. So a shape's
 * bounds are in the scene's space, and a skeleton may be deeper than groups can nest. */
#include "base/interrupt.h"
#include "io/model/document/assemble.h"
#include "io/model/document/trs.h"
#include "io/model/scene_file/scene_file.h"
#include "scene/check.h"

/* Leaves room for instances below, and for the user's own groups above. */
enum { MAX_GROUP_DEPTH = LR_MAX_NESTING - 16 };

/* What a mesh of the document becomes. Either may be NULL. */
typedef struct {
    lr_mesh *mesh;
    lr_spheres *points;
    lr_vec3 points_origin;
} geometry;

typedef struct {
    lr_scene_file *file;
    const lr_model_options *options;
    lr_error *error;
    geometry *shared;              /* for each mesh, once a node has shown it as it is stored */
    bool *keep_source;             /* for each mesh: poses will need its primitives */
    LR_ARRAY(lr_object *) members; /* of the groups that are being collected */
} shape_builder;

static bool is_skinned(const lr_doc_node *node)
{
    return node->skin != LR_NO_INDEX;
}

static bool deforms(const lr_scene_file *file, size_t placement)
{
    const lr_doc *doc = &file->doc;
    const lr_doc_node *node = lr_file_source(file, placement);
    if (node->morphs || !is_skinned(node))
        return node->morphs;
    lr_doc_range joints = doc->skins.items[node->skin];
    bool moves = doc->placements.items[placement].moves;
    for (size_t i = joints.first; i < joints.first + joints.count; i++)
        moves |= doc->placements.items[doc->nodes.items[doc->joints.items[i].node].placement].moves;
    return moves;
}

/* A skinned mesh is posed in the scene's space, and any other in its node's. */
static bool list_pieces(const lr_scene_file *file, size_t placement, bool points,
                        lr_doc_pieces *pieces, lr_error *error)
{
    const lr_doc_node *node = lr_file_source(file, placement);
    lr_transform transform = is_skinned(node) ? file->pose.to_world[placement] : lr_identity();
    pieces->count = 0;
    return lr_doc_add_pieces(pieces, &file->doc, &file->pose, node, &transform, points, error);
}

static bool set_transform(lr_object *object, const lr_transform *transform, const char *name,
                          lr_error *error)
{
    lr_object_def def = *lr_object_definition(object);
    lr_transform usable = lr_make_invertible(transform), identity = lr_identity();
    if (!name && lr_transform_equal(def.transform ? def.transform : &identity, &usable))
        return true;
    def.transform = lr_transform_equal(&usable, &identity) ? NULL : &usable;
    def.name = name ? name : def.name;
    return lr_object_update(object, &def, error);
}

/* ---- One node ---- */

static bool make_geometry(shape_builder *self, size_t placement, geometry *made)
{
    const lr_scene_file *file = self->file;
    lr_doc_pieces pieces = {0};
    bool ok = list_pieces(file, placement, false, &pieces, self->error);
    if (ok && pieces.count) {
        made->mesh =
            lr_doc_make_mesh(&file->doc, &pieces, vec3_splat(0), self->options, self->error);
        ok = made->mesh != NULL;
    }
    ok = ok && list_pieces(file, placement, true, &pieces, self->error);
    if (ok && pieces.count) {
        double scale = cbrt(fabs(lr_transform_determinant(&file->pose.to_world[placement])));
        if (scale == 0 || is_skinned(lr_file_source(file, placement)))
            scale = 1;
        made->points = lr_doc_make_points(&pieces, self->options->radius / scale,
                                          &made->points_origin, self->error);
        ok = made->points != NULL;
    }
    free(pieces.items);
    return ok;
}

static lr_object *add_points(shape_builder *self, const geometry *made)
{
    lr_object_def def = lr_object_defaults(LR_SPHERES);
    lr_transform offset = lr_translate(made->points_origin);
    def.spheres = made->points;
    def.transform = vec3_max_abs(made->points_origin) > 0 ? &offset : NULL;
    lr_object *points = lr_file_add_object(self->file, &def, self->error);
    return points && def.transform ? lr_file_add_group(self->file, NULL, &points, 1, self->error)
                                   : points;
}

/* A new shape of the geometry, with no transform. `mesh` receives the part that is a mesh. */
static lr_object *add_shape(shape_builder *self, const geometry *made, lr_object **mesh)
{
    lr_object_def def = lr_object_defaults(LR_MESH);
    def.mesh = made->mesh;
    *mesh = made->mesh ? lr_file_add_object(self->file, &def, self->error) : NULL;
    lr_object *both[] = {*mesh, made->points ? add_points(self, made) : NULL};
    if ((made->mesh && !both[0]) || (made->points && !both[1]))
        return NULL;
    if (both[0] && both[1])
        return lr_file_add_group(self->file, NULL, both, 2, self->error);
    return both[0] ? both[0] : both[1];
}

static lr_object *add_instances(shape_builder *self, lr_object *shape, lr_doc_range range)
{
    lr_object **instances = lr_alloc_raw(range.count, sizeof *instances, self->error);
    bool ok = instances != NULL;
    for (size_t i = 0; ok && i < range.count; i++) {
        lr_object_def def = lr_object_defaults(LR_INSTANCE);
        lr_transform transform =
            lr_make_invertible(&self->file->doc.instances.items[range.first + i]);
        def.instance = shape;
        def.transform = &transform;
        instances[i] = lr_file_add_object(self->file, &def, self->error);
        ok = instances[i] && lr_keep_going(self->error);
    }
    lr_object *group =
        ok ? lr_file_add_group(self->file, NULL, instances, range.count, self->error) : NULL;
    free(instances);
    return group;
}

static bool is_as_stored(const lr_doc *doc, const lr_doc_node *node)
{
    bool plain = !is_skinned(node) && !node->morphs;
    for (size_t i = 0; plain && i < node->weights.count; i++)
        plain = doc->weights.items[node->weights.first + i] == 0;
    return plain;
}

static bool build_node(shape_builder *self, size_t placement)
{
    lr_scene_file *file = self->file;
    const lr_doc_node *source = lr_file_source(file, placement);
    if (source->mesh == LR_NO_INDEX || file->doc.meshes.items[source->mesh].count == 0)
        return true;
    geometry own = {0};
    geometry *made = is_as_stored(&file->doc, source) ? &self->shared[source->mesh] : &own;
    lr_object *mesh = NULL, *shape = NULL;
    if (made->mesh || made->points || make_geometry(self, placement, made))
        shape = add_shape(self, made, &mesh);
    lr_release(own.mesh);
    lr_release(own.points);
    if (shape && source->instances.count)
        shape = add_instances(self, shape, source->instances);
    lr_file_node *node = &file->nodes[placement];
    node->shape = shape;
    node->has_own_shape = true;
    node->deforming = deforms(file, placement) ? mesh : NULL;
    self->keep_source[source->mesh] |= node->deforming != NULL;
    lr_transform transform = is_skinned(source) ? lr_identity() : file->pose.to_world[placement];
    return shape && set_transform(shape, &transform, source->name, self->error) &&
           lr_array_push(&self->members, shape, self->error) && lr_keep_going(self->error);
}

/* ---- The tree ---- */

/* A named node with no shape of its own, whose members start at `first`. */
typedef struct {
    size_t placement, first;
} open_group;

static bool close_group(shape_builder *self, open_group group)
{
    size_t count = self->members.count - group.first;
    if (count == 0)
        return true;
    lr_object *object =
        lr_file_add_group(self->file, lr_file_source(self->file, group.placement)->name,
                          self->members.items + group.first, count, self->error);
    self->file->nodes[group.placement].shape = object;
    self->members.count = group.first;
    return object && lr_array_push(&self->members, object, self->error);
}

static bool build_tree(shape_builder *self)
{
    lr_scene_file *file = self->file;
    const lr_doc_placement *placements = file->doc.placements.items;
    open_group open[MAX_GROUP_DEPTH];
    size_t depth = 0;
    for (size_t i = 0; i < file->doc.shown_count; i++) {
        while (depth > 0 && placements[open[depth - 1].placement].depth >= placements[i].depth)
            if (!close_group(self, open[--depth]))
                return false;
        if (!build_node(self, i))
            return lr_fail_within(self->error, "nodes[%u]: ", placements[i].node);
        if (!file->nodes[i].shape && lr_file_source(file, i)->name && depth < MAX_GROUP_DEPTH)
            open[depth++] = (open_group){i, self->members.count};
    }
    while (depth > 0)
        if (!close_group(self, open[--depth]))
            return false;
    file->info.root =
        lr_file_add_group(file, NULL, self->members.items, self->members.count, self->error);
    return file->info.root != NULL;
}

bool lr_file_build_shapes(lr_scene_file *file, const lr_model_options *options, lr_error *error)
{
    lr_doc *doc = &file->doc;
    shape_builder self = {.file = file, .options = options, .error = error};
    self.shared = lr_alloc(doc->meshes.count, sizeof *self.shared, error);
    self.keep_source = lr_alloc(doc->meshes.count, sizeof *self.keep_source, error);
    bool ok = self.shared && self.keep_source && build_tree(&self);
    for (size_t i = 0; self.shared && i < doc->meshes.count; i++) {
        lr_release(self.shared[i].mesh);
        lr_release(self.shared[i].points);
        for (size_t j = 0; ok && !self.keep_source[i] && j < doc->meshes.items[i].count; j++)
            lr_doc_free_primitive(&doc->primitives.items[doc->meshes.items[i].first + j]);
    }
    free(self.shared);
    free(self.keep_source);
    free(self.members.items);
    return ok;
}

/* ---- Posing ---- */

static bool deform(const lr_scene_file *file, size_t placement, lr_error *error)
{
    lr_object *object = file->nodes[placement].deforming;
    lr_object_def def = *lr_object_definition(object);
    lr_doc_pieces pieces = {0};
    def.mesh = list_pieces(file, placement, false, &pieces, error)
                   ? lr_doc_deform_mesh(def.mesh, &pieces, error)
                   : NULL;
    bool ok = def.mesh && lr_object_update(object, &def, error);
    lr_release(def.mesh);
    free(pieces.items);
    return ok;
}

bool lr_file_move_shape(lr_scene_file *file, size_t placement, lr_error *error)
{
    const lr_file_node *node = &file->nodes[placement];
    bool moves = node->has_own_shape && file->doc.placements.items[placement].moves &&
                 !is_skinned(lr_file_source(file, placement));
    return (!moves || set_transform(node->shape, &file->pose.to_world[placement], NULL, error)) &&
           (!node->deforming || deform(file, placement, error));
}

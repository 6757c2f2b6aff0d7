#include "io/model/document/flatten.h"

#include "base/interrupt.h"
#include "base/transform.h"
#include "io/model/assets.h"
#include "io/model/builder.h"
#include "io/model/document/assemble.h"
#include "scene/check.h"

/* A model this many times its size from zero gets an origin of its own. */
static const double FAR_IN_SIZES = 1000;

static const lr_doc_node *node_at(const lr_doc *doc, size_t placement)
{
    return &doc->nodes.items[doc->placements.items[placement].node];
}

static size_t copies_of(const lr_doc_node *node)
{
    if (node->mesh == LR_NO_INDEX)
        return 0;
    return node->instances.count ? node->instances.count : 1;
}

/* Stops growing long before it could wrap round. */
static void add_product(size_t *sum, size_t a, size_t b)
{
    *sum = (size_t)fmin((double)*sum + (double)a * (double)b, 1e15);
}

lr_doc_totals lr_doc_count(const lr_doc *doc)
{
    lr_doc_totals totals = {0};
    for (size_t i = 0; i < doc->shown_count; i++) {
        const lr_doc_node *node = node_at(doc, i);
        size_t copies = copies_of(node);
        add_product(&totals.meshes, copies, 1);
        for (size_t j = 0; copies && j < doc->meshes.items[node->mesh].count; j++) {
            const lr_doc_primitive *primitive =
                &doc->primitives.items[doc->meshes.items[node->mesh].first + j];
            add_product(&totals.triangles, copies, primitive->triangle_count);
            add_product(primitive->triangle_count ? &totals.vertices : &totals.points, copies,
                        primitive->vertex_count);
        }
    }
    return totals;
}

/* Appends the pieces of one copy of a placement's mesh. */
static bool add_copy(lr_doc_pieces *pieces, const lr_doc *doc, const lr_doc_pose *pose,
                     size_t placement, size_t copy, bool points, lr_error *error)
{
    const lr_doc_node *node = node_at(doc, placement);
    lr_transform transform = pose->to_world[placement];
    if (node->instances.count)
        transform = lr_compose(&transform, &doc->instances.items[node->instances.first + copy]);
    return lr_keep_going(error) &&
           lr_doc_add_pieces(pieces, doc, pose, node, &transform, points, error);
}

/* ---- Size and place ---- */

static bool contains(lr_bounds outer, lr_bounds inner)
{
    lr_bounds both = bounds_union(outer, inner);
    return vec3_equal(both.min, outer.min) && vec3_equal(both.max, outer.max);
}

static void grow_bounds(lr_bounds *bounds, const lr_doc_piece *piece)
{
    /* This spares most copies in a forest of instances. */
    if (!piece->joints && piece->weight_count == 0 &&
        contains(*bounds, lr_transform_bounds(&piece->transform, piece->primitive->bounds)))
        return;
    for (size_t i = 0; i < piece->primitive->vertex_count; i++)
        *bounds = bounds_with_point(*bounds, lr_doc_piece_position(piece, i));
}

bool lr_doc_bounds(const lr_doc *doc, const lr_doc_pose *pose, lr_bounds *bounds, lr_error *error)
{
    lr_doc_pieces pieces = {0};
    bool ok = true, points = doc->triangle_count == 0;
    *bounds = bounds_empty();
    for (size_t i = 0; ok && i < doc->shown_count; i++)
        for (size_t copy = 0; ok && copy < copies_of(node_at(doc, i)); copy++) {
            pieces.count = 0;
            ok = add_copy(&pieces, doc, pose, i, copy, points, error);
            for (size_t j = 0; j < pieces.count; j++)
                grow_bounds(bounds, &pieces.items[j]);
        }
    free(pieces.items);
    return ok;
}

static void move_root(const lr_doc *doc, lr_doc_pose *pose, lr_transform change)
{
    pose->root = lr_compose(&change, &pose->root);
    lr_doc_pose_at(pose, doc, 0, NULL, 0);
}

static bool scale_absorption(lr_doc *doc, double scale, lr_error *error)
{
    for (size_t i = 0; i < doc->materials.count; i++) {
        lr_material *material = doc->materials.items[i];
        if (!material)
            continue;
        lr_material_def def = lr_material_definition(material);
        def.absorption.value =
            lr_clamp_color(vec3_scale(def.absorption.value, 1 / scale), LR_MAX_MAGNITUDE);
        if (vec3_max_abs(def.absorption.value) > 0 && !lr_material_update(material, &def, error))
            return false;
    }
    return true;
}

bool lr_doc_stand(lr_doc *doc, lr_doc_pose *pose, const lr_model_options *options, lr_error *error)
{
    if (options->up == LR_UP_Z)
        move_root(doc, pose, (lr_transform){{{1, 0, 0, 0}, {0, 0, 1, 0}, {0, -1, 0, 0}}});
    lr_bounds bounds = bounds_empty();
    if (options->fit > 0 && !lr_doc_bounds(doc, pose, &bounds, error))
        return false;
    if (bounds_is_empty(bounds))
        return true;
    double longest = vec3_max_abs(vec3_sub(bounds.max, bounds.min));
    if (longest == 0)
        return lr_refuse(error, "cannot fit a model whose faces are all one point");
    if (!lr_check_number("the model's size", longest, error))
        return false;
    lr_vec3 center = bounds_center(bounds);
    move_root(doc, pose, lr_translate((lr_vec3){-center.x, -bounds.min.y, -center.z}));
    move_root(doc, pose, lr_scale(vec3_splat(options->fit / longest)));
    return scale_absorption(doc, options->fit / longest, error);
}

/* ---- One shape ---- */

static bool list_pieces(lr_doc_pieces *pieces, const lr_doc *doc, const lr_doc_pose *pose,
                        bool points, lr_error *error)
{
    for (size_t i = 0; i < doc->shown_count; i++)
        for (size_t copy = 0; copy < copies_of(node_at(doc, i)); copy++)
            if (!add_copy(pieces, doc, pose, i, copy, points, error))
                return false;
    return true;
}

lr_mesh *lr_doc_flatten(const lr_doc *doc, lr_doc_pose *pose, const lr_model_options *options,
                        lr_error *error)
{
    /* A small file can place a mesh very many times, so this comes before any copying. */
    lr_doc_totals totals = lr_doc_count(doc);
    lr_bounds bounds;
    if (!lr_check_model_size("vertices", totals.vertices, error) ||
        !lr_check_model_size("triangles", totals.triangles, error) ||
        !lr_doc_bounds(doc, pose, &bounds, error))
        return NULL;
    lr_vec3 origin = bounds_center(bounds);
    if (vec3_max_abs(origin) > FAR_IN_SIZES * vec3_max_abs(vec3_sub(bounds.max, bounds.min)))
        move_root(doc, pose, lr_translate(vec3_scale(origin, -1)));
    else
        origin = vec3_splat(0);
    lr_doc_pieces pieces = {0};
    lr_mesh *mesh = list_pieces(&pieces, doc, pose, false, error)
                        ? lr_doc_make_mesh(doc, &pieces, origin, options, error)
                        : NULL;
    free(pieces.items);
    return mesh;
}

lr_spheres *lr_doc_flatten_points(const lr_doc *doc, const lr_doc_pose *pose, double radius,
                                  lr_vec3 *origin, lr_error *error)
{
    lr_doc_pieces pieces = {0};
    lr_spheres *spheres = lr_check_model_size("points", lr_doc_count(doc).points, error) &&
                                  list_pieces(&pieces, doc, pose, true, error)
                              ? lr_doc_make_points(&pieces, radius, origin, error)
                              : NULL;
    free(pieces.items);
    return spheres;
}

/* Chooses a file's reader, and makes one shape of what it reads. */
#include "base/interrupt.h"
#include "base/threads.h"
#include "io/file.h"
#include "io/model/assimp/assimp.h"
#include "io/model/contents.h"
#include "io/model/document/flatten.h"
#include "io/model/gltf/gltf.h"
#include "io/model/readers.h"
#include "scene/check.h"

lr_model_options lr_model_defaults(void)
{
    return (lr_model_options){.smooth = LR_AUTO};
}

static bool check_options(const lr_model_options *options, lr_error *error)
{
    return lr_check_choice("smooth", (int)options->smooth, LR_ON, error) &&
           lr_check_choice("up", (int)options->up, LR_UP_Z, error) &&
           (options->fit == 0 || lr_check_positive("fit", options->fit, error)) &&
           (options->radius == 0 || lr_check_positive("radius", options->radius, error));
}

/* ---- Reading ---- */

static bool has_extension(const char *path, const char *extension)
{
    return lr_equal_ignoring_case(lr_path_extension(path), extension);
}

static bool read_document(lr_assets *assets, bool structured, lr_doc *doc, lr_error *error)
{
    static const char *const assimp_extensions[] = {[LR_ASSIMP_FBX] = "fbx",
                                                    [LR_ASSIMP_DAE] = "dae",
                                                    [LR_ASSIMP_3DS] = "3ds",
                                                    [LR_ASSIMP_3MF] = "3mf"};
    const char *path = assets->model_path;
    if (has_extension(path, "gltf") || has_extension(path, "glb")) {
        bool version_one = false;
        if (lr_gltf_read(assets, structured, doc, &version_one, error))
            return true;
        return version_one && (lr_assimp_read(LR_ASSIMP_GLTF1, assets, structured, doc, error) ||
                               lr_fail_within(error, "glTF 1.0: "));
    }
    for (size_t i = 0; i < sizeof assimp_extensions / sizeof *assimp_extensions; i++)
        if (has_extension(path, assimp_extensions[i]))
            return lr_assimp_read((lr_assimp_format)i, assets, structured, doc, error);
    return lr_refuse(error, "unknown model format; use .obj, .gltf, .glb, .ply, .stl, .fbx, .dae, "
                            ".3ds or .3mf");
}

static bool stand_document(lr_assets *assets, bool structured, lr_model_contents *contents,
                           lr_error *error)
{
    lr_doc *doc = &contents->doc;
    lr_doc_totals totals = lr_doc_count(doc);
    if (totals.meshes > LR_DOC_MAX_INSTANCES)
        return lr_fail(error, LR_ERROR_LIMIT, "too many instances: the limit is %d",
                       LR_DOC_MAX_INSTANCES);
    if (doc->has_lines && totals.triangles + totals.points > 0)
        lr_assets_warn(assets, "%s: its lines are left out", assets->model_path);
    if (!structured && totals.triangles > 0 && totals.points > 0)
        lr_assets_warn(assets, "%s: its points are left out; load it as a scene to have them",
                       assets->model_path);
    return lr_doc_pose_init(&contents->pose, doc, error) &&
           lr_doc_stand(doc, &contents->pose, &contents->options, error);
}

static bool read_format(lr_lines *lines, lr_assets *assets, bool structured,
                        lr_model_contents *contents, lr_error *error)
{
    const char *path = assets->model_path;
    if (has_extension(path, "obj"))
        return lr_obj_read(lines, assets, &contents->builder, error);
    if (has_extension(path, "ply"))
        return lr_ply_read(assets, &contents->builder, error);
    if (has_extension(path, "stl"))
        return lr_stl_read(contents->options.smooth, assets, &contents->builder, error);
    contents->has_nodes = true;
    return (read_document(assets, structured, &contents->doc, error) &&
            stand_document(assets, structured, contents, error)) ||
           lr_fail_within(error, "%s: ", path);
}

static bool read_contents(const char *path, bool structured, lr_model_contents *contents,
                          lr_error *error)
{
    lr_assets assets = {.model_path = path, .warnings = contents->options.warnings};
    lr_lines lines;
    lr_error problem;
    /* Opened whatever the format, so that a missing or fake file gets the same message. But a 3MF
     * really is an archive. */
    bool ok = (lr_lines_open(&lines, path, &problem) ||
               (has_extension(path, "3mf") && problem.status == LR_ERROR_FORMAT) ||
               lr_fail(error, problem.status, "%s", problem.message)) &&
              read_format(&lines, &assets, structured, contents, error);
    lr_lines_close(&lines);
    lr_assets_free(&assets);
    return ok;
}

/* Adds the options' lr_interrupt to the thread's watch, which other threads consult too. */
typedef struct {
    lr_interrupt interrupt;
    pthread_t caller;
    lr_watch outer;
} interrupt_relay;

static bool is_interrupted(void *context)
{
    const interrupt_relay *relay = context;
    return (relay->outer.interrupted && relay->outer.interrupted(relay->outer.context)) ||
           (pthread_equal(pthread_self(), relay->caller) &&
            relay->interrupt.asked(relay->interrupt.user));
}

void *lr_model_read(const char *path, const lr_model_options *options, bool structured,
                    lr_model_maker *make, lr_error *error)
{
    lr_model_contents contents = {.options = options ? *options : lr_model_defaults()};
    if (!check_options(&contents.options, error))
        return NULL;
    interrupt_relay relay = {contents.options.interrupt, pthread_self(), lr_get_watch()};
    if (relay.interrupt.asked)
        lr_set_watch((lr_watch){is_interrupted, &relay});
    void *result = NULL;
    if (read_contents(path, structured, &contents, error)) {
        result = make(&contents, error);
        if (!result)
            lr_prefix_error(error, "%s: ", path);
    }
    lr_set_watch(relay.outer);
    lr_builder_free(&contents.builder);
    lr_doc_pose_free(&contents.pose);
    lr_doc_free(&contents.doc);
    return result;
}

/* ---- One shape ---- */

lr_mesh *lr_model_make_mesh(lr_model_contents *contents, lr_error *error)
{
    const lr_doc *doc = &contents->doc;
    if (!contents->has_nodes)
        return lr_builder_finish(&contents->builder, &contents->options, error);
    if (doc->triangle_count > 0)
        return lr_doc_flatten(doc, &contents->pose, &contents->options, error);
    lr_set_error(error, LR_ERROR_FORMAT, "the model has no faces%s",
                 doc->vertex_count || doc->has_lines ? ", only points, lines or curves" : "");
    return NULL;
}

static lr_object *make_point_cloud(lr_model_contents *contents, lr_error *error)
{
    lr_object_def def = lr_object_defaults(LR_SPHERES);
    lr_vec3 origin;
    def.spheres =
        contents->has_nodes
            ? lr_doc_flatten_points(&contents->doc, &contents->pose, contents->options.radius,
                                    &origin, error)
            : lr_builder_finish_points(&contents->builder, &contents->options, &origin, error);
    if (!def.spheres)
        return NULL;
    lr_transform offset = lr_translate(origin);
    def.transform = vec3_max_abs(origin) > 0 ? &offset : NULL;
    lr_object *object = lr_object_create(&def, error);
    lr_release(def.spheres);
    return object;
}

lr_object *lr_model_make_object(lr_model_contents *contents, lr_error *error)
{
    if (lr_builder_is_point_cloud(&contents->builder) ||
        (contents->doc.vertex_count > 0 && contents->doc.triangle_count == 0))
        return make_point_cloud(contents, error);
    lr_object_def def = lr_object_defaults(LR_MESH);
    def.mesh = lr_model_make_mesh(contents, error);
    lr_object *object = def.mesh ? lr_object_create(&def, error) : NULL;
    lr_release(def.mesh);
    return object;
}

static void *make_mesh(lr_model_contents *contents, lr_error *error)
{
    return lr_model_make_mesh(contents, error);
}

static void *make_object(lr_model_contents *contents, lr_error *error)
{
    return lr_model_make_object(contents, error);
}

lr_mesh *lr_model_load(const char *path, const lr_model_options *options, lr_error *error)
{
    return lr_model_read(path, options, false, make_mesh, error);
}

lr_object *lr_model_load_object(const char *path, const lr_model_options *options, lr_error *error)
{
    return lr_model_read(path, options, false, make_object, error);
}

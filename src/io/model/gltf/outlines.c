/* Cartoon outlines. An artist wraps a model in a black shell that faces inward, so that only its
 * rim shows. A path tracer would find the model sealed in, and render it black. */
#include "io/model/gltf/reader.h"

#ifdef LR_HAVE_TINYGLTF

static const double BLACK = 0.02;
/* Against a shell's area: how much of it may be open, and the least that it encloses, as a share of
 * what a cube would. */
static const double MAX_OPENING = 0.02, MIN_VOLUME = 0.01;

static bool is_plain_black(const lr_material *material)
{
    lr_material_def def = lr_material_definition(material);
    return def.single_sided && !def.color.texture && vec3_max_abs(def.color.value) <= BLACK &&
           vec3_max_abs(def.emission.value) == 0 && def.transmission.value.x == 0 &&
           def.opacity.value.x == 1;
}

static bool is_closed_inward(const lr_doc_primitive *shell)
{
    lr_vec3 center = bounds_center(shell->bounds), opening = {0};
    double area = 0, volume = 0;
    for (size_t i = 0; i < 3 * shell->triangle_count; i += 3) {
        lr_vec3 p[3];
        for (size_t j = 0; j < 3; j++)
            p[j] = vec3_from_floats(shell->arrays[LR_DOC_POSITIONS] + 3 * shell->indices[i + j]);
        lr_vec3 across = vec3_scale(vec3_cross(vec3_sub(p[1], p[0]), vec3_sub(p[2], p[0])), 0.5);
        opening = vec3_add(opening, across);
        area += vec3_length(across);
        volume += vec3_dot(vec3_sub(p[0], center), across) / 3;
    }
    return vec3_length(opening) < MAX_OPENING * area && -volume > MIN_VOLUME * pow(area / 6, 1.5);
}

/* Whether it lies round another primitive of its mesh, unlike the lining of a pipe. */
static bool wraps_another(const lr_doc *doc, const lr_doc_mesh *mesh, const lr_doc_primitive *shell)
{
    for (size_t i = mesh->first; i < mesh->first + mesh->count; i++) {
        const lr_doc_primitive *other = &doc->primitives.items[i];
        lr_vec3 margin = vec3_min(vec3_sub(other->bounds.min, shell->bounds.min),
                                  vec3_sub(shell->bounds.max, other->bounds.max));
        if (margin.x > 0 && margin.y > 0 && margin.z > 0)
            return true;
    }
    return false;
}

bool lr_gltf_mark_outlines(lr_gltf_reader *reader)
{
    const lr_doc *doc = reader->doc;
    enum { UNSEEN, OUTLINE, OTHER };
    unsigned char *uses = lr_alloc(doc->materials.count, 1, reader->error);
    if (!uses)
        return false;
    for (size_t number = 0; number < doc->meshes.count; number++) {
        const lr_doc_mesh *mesh = &doc->meshes.items[number];
        for (size_t i = mesh->first; i < mesh->first + mesh->count; i++) {
            const lr_doc_primitive *shell = &doc->primitives.items[i];
            bool outline = uses[shell->material] != OTHER &&
                           is_plain_black(doc->materials.items[shell->material]) &&
                           is_closed_inward(shell) && wraps_another(doc, mesh, shell);
            uses[shell->material] = outline ? OUTLINE : OTHER;
        }
    }
    bool ok = true;
    for (size_t i = 0; ok && i < doc->materials.count; i++) {
        if (uses[i] != OUTLINE)
            continue;
        lr_material_def def = lr_material_definition(doc->materials.items[i]);
        def.color.value = vec3_splat(0);
        def.unlit = def.single_sided = true;
        ok = lr_material_update(doc->materials.items[i], &def, reader->error);
    }
    free(uses);
    return ok;
}

#endif

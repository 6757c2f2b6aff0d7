/* The structure of a format without nodes: a mesh for each name that an OBJ gives its faces. */
#include "base/interrupt.h"
#include "io/model/names.h"
#include "io/model/scene_file/scene_file.h"
#include "scene/bulk.h"

#include <string.h>

/* ---- Cutting some triangles out of a mesh ---- */

typedef struct {
    const uint32_t *triangles;
    size_t count;
    bool ok;
    lr_error *error;
} cutter;

/* Rows of `width` 4-byte values, in an array that a mesh can adopt. */
static void *gather(cutter *self, const void *rows, size_t width, const uint32_t *order,
                    size_t count)
{
    if (!rows || !self->ok)
        return NULL;
    uint32_t *gathered = lr_bulk_array(width * count, self->error);
    self->ok = gathered != NULL;
    for (size_t i = 0; gathered && i < count; i++)
        memcpy(gathered + width * i, (const uint32_t *)rows + width * order[i],
               width * sizeof *gathered);
    return gathered;
}

/* The triangles' indices, renumbered, and the old numbers of what they use. */
typedef struct {
    uint32_t *indices, *used;
    size_t used_count;
} selection;

static selection select_indices(cutter *self, const uint32_t *indices, size_t width)
{
    selection chosen = {.indices = gather(self, indices, width, self->triangles, self->count)};
    if (!chosen.indices)
        return chosen;
    /* A corner with LR_NO_INDEX borrows a real index while they are renumbered. */
    size_t length = width * self->count;
    uint32_t stand_in = 0;
    for (size_t i = 0; i < length; i++)
        stand_in = chosen.indices[i] == LR_NO_INDEX ? stand_in : chosen.indices[i];
    for (size_t i = 0; i < length; i++)
        chosen.indices[i] = chosen.indices[i] == LR_NO_INDEX ? stand_in : chosen.indices[i];
    chosen.used = lr_doc_compact(chosen.indices, length, &chosen.used_count, self->error);
    self->ok = chosen.used != NULL;
    for (size_t i = 0; i < length; i++)
        if (indices[width * self->triangles[i / width] + i % width] == LR_NO_INDEX)
            chosen.indices[i] = LR_NO_INDEX;
    return chosen;
}

static void cut_materials(cutter *self, const lr_mesh_def *whole, lr_mesh_def *part)
{
    selection chosen = select_indices(self, whole->triangle_materials, 1);
    size_t count = chosen.used ? chosen.used_count : whole->material_count > 0;
    lr_material **materials = self->ok ? lr_alloc(count, sizeof *materials, self->error) : NULL;
    self->ok = materials != NULL;
    for (size_t i = 0; materials && i < count; i++)
        materials[i] = lr_retain(whole->materials[chosen.used ? chosen.used[i] : 0]);
    part->materials = materials;
    part->material_count = count;
    part->triangle_materials = chosen.indices;
    free(chosen.used);
}

static lr_mesh *cut_mesh(cutter *self, const lr_mesh_def *whole)
{
    selection vertices = select_indices(self, whole->indices, 3);
    selection normals = select_indices(self, whole->normal_indices, 3);
    selection uvs = select_indices(self, whole->uv_indices, 3);
    const selection *for_normals = whole->normal_indices ? &normals : &vertices;
    const selection *for_uvs = whole->uv_indices ? &uvs : &vertices;
    lr_mesh_def part = {.triangle_count = self->count,
                        .vertex_count = vertices.used_count,
                        .normal_count = for_normals->used_count,
                        .uv_count = for_uvs->used_count,
                        .indices = vertices.indices,
                        .normal_indices = normals.indices,
                        .uv_indices = uvs.indices,
                        .smooth = whole->smooth,
                        .origin = whole->origin};
    part.vertices = gather(self, whole->vertices, 3, vertices.used, part.vertex_count);
    part.colors = gather(self, whole->colors, 3, vertices.used, part.vertex_count);
    part.normals = gather(self, whole->normals, 3, for_normals->used, part.normal_count);
    part.uvs = gather(self, whole->uvs, 2, for_uvs->used, part.uv_count);
    cut_materials(self, whole, &part);
    free(vertices.used);
    free(normals.used);
    free(uvs.used);
    if (self->ok)
        return lr_mesh_adopt(&part, self->error);
    lr_mesh_def_free(&part);
    return NULL;
}

/* ---- Parts ---- */

typedef struct {
    const char *name;
    lr_indices triangles;
} named_part;

/* Runs of faces that have the same name make one part. Those before any name make the first. */
static bool collect_parts(const lr_builder *builder, size_t triangle_count, named_part *parts,
                          lr_error *error)
{
    lr_names names = {0};
    bool ok = true;
    uint32_t next = 0;
    for (size_t run = 0; ok && run <= builder->parts.count; run++) {
        const char *name = run ? builder->parts.items[run - 1].name : "";
        size_t end =
            run < builder->parts.count ? builder->parts.items[run].first_triangle : triangle_count;
        uint32_t number = 0;
        ok = lr_names_add(&names, name, &number, error);
        parts[number].name = *name ? name : NULL;
        for (; ok && next < end; next++)
            ok = lr_array_push(&parts[number].triangles, next, error);
    }
    lr_names_free(&names);
    return ok;
}

static bool add_part(lr_scene_file *file, lr_mesh *whole, const named_part *part, lr_error *error)
{
    cutter self = {part->triangles.items, part->triangles.count, true, error};
    lr_object_def def = lr_object_defaults(LR_MESH);
    def.name = part->name;
    def.mesh =
        self.count == whole->def.triangle_count ? lr_retain(whole) : cut_mesh(&self, &whole->def);
    bool ok = def.mesh && lr_file_add_object(file, &def, error) && lr_keep_going(error);
    lr_release(def.mesh);
    return ok;
}

static bool add_parts(lr_scene_file *file, lr_mesh *whole, const lr_builder *builder,
                      lr_error *error)
{
    for (size_t i = 0; i < whole->def.material_count; i++) {
        lr_material *material = whole->def.materials[i];
        if (material && !lr_array_push(&file->materials, material, error))
            return false;
        lr_retain(material);
    }
    size_t room = builder->parts.count + 1;
    named_part *parts = lr_alloc(room, sizeof *parts, error);
    bool ok = parts && collect_parts(builder, whole->def.triangle_count, parts, error);
    for (size_t i = 0; parts && i < room; i++) {
        ok = ok && (parts[i].triangles.count == 0 || add_part(file, whole, &parts[i], error));
        free(parts[i].triangles.items);
    }
    free(parts);
    return ok;
}

bool lr_file_build_parts(lr_scene_file *file, lr_model_contents *contents, lr_error *error)
{
    lr_object *whole = lr_model_make_object(contents, error);
    if (!whole)
        return false;
    const lr_object_def *def = lr_object_definition(whole);
    file->info.primitive_count =
        def->kind == LR_MESH ? def->mesh->def.triangle_count : def->spheres->def.count;
    bool ok = def->kind == LR_MESH ? add_parts(file, def->mesh, &contents->builder, error)
                                   : lr_file_add_object(file, def, error) != NULL;
    lr_release(whole);
    /* Room first, since making the root must not move the list that it is made of. */
    if (ok && lr_array_reserve(&file->objects, 1, error))
        file->info.root =
            lr_file_add_group(file, NULL, file->objects.items, file->objects.count, error);
    return file->info.root != NULL;
}

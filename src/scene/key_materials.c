#include "scene/key_materials.h"
#include "base/vec3.h"
#include "image/image.h"
#include "scene/material.h"

#include <string.h>

static const uint64_t MATERIAL = 1ULL << 32, TEXTURE = 2ULL << 32, BACKGROUND = 3ULL << 32;

static uint32_t add_texture(lr_description *description, const lr_texture *texture);

lr_material_key lr_material_key_start(lr_error *error)
{
    return (lr_material_key){.description.add_texture = add_texture, .error = error};
}

static uint32_t add_source(lr_material_key *self, lr_source source)
{
    lr_bitmap *held =
        source.image ? lr_image_freeze(source.image, self->error) : lr_retain(source.bitmap);
    self->failed |= !held || !lr_array_push(&self->bitmaps, held->key, self->error);
    lr_release(held);
    return (uint32_t)self->bitmaps.count - 1;
}

static v1_map map_of(lr_material_key *self, const lr_param *param)
{
    if (!param->texture)
        return (v1_map){LR_NO_INDEX, 0};
    return (v1_map){add_texture(&self->description, param->texture), param->channel};
}

static v1_texture texture_record(lr_material_key *self, const lr_texture_def *def)
{
    v1_texture record = {.kind = def->kind};
    const lr_param *params[2] = {NULL, NULL};
    if (def->kind == LR_TEXTURE_CHECKER) {
        record.scale[0] = (float)(1 / def->checker.size);
        record.in_uv = def->checker.uv;
        params[0] = &def->checker.even;
        params[1] = &def->checker.odd;
    } else if (def->kind == LR_TEXTURE_IMAGE) {
        for (int i = 0; i < 2; i++) {
            record.scale[i] = (float)def->image.scale[i];
            record.offset[i] = (float)def->image.offset[i];
        }
        record.srgb = def->image.srgb;
        record.wrap = def->image.wrap;
        record.bitmap = add_source(self, def->image.source);
    } else if (def->kind == LR_TEXTURE_NOISE || def->kind == LR_TEXTURE_MARBLE) {
        record.scale[0] = (float)def->noise.scale;
        record.octaves = (uint32_t)def->noise.octaves;
        record.seed = (uint32_t)lr_mix64((uint64_t)def->noise.seed);
        params[0] = &def->noise.low;
        params[1] = &def->noise.high;
    }
    for (int i = 0; i < 2 && params[i]; i++) {
        vec3_to_floats(params[i]->value, record.params[i].value);
        record.params[i].map = map_of(self, params[i]);
    }
    return record;
}

static uint32_t add_texture(lr_description *description, const lr_texture *texture)
{
    lr_material_key *self = (lr_material_key *)description;
    uint32_t index = lr_index_map_find(&self->seen, (uintptr_t)texture);
    if (index != LR_NO_INDEX || self->failed)
        return index;
    v1_texture record = texture_record(self, lr_texture_definition(texture));
    index = (uint32_t)self->textures.count;
    self->failed |= !lr_array_push(&self->textures, record, self->error) ||
                    !lr_index_map_add(&self->seen, (uintptr_t)texture, index, self->error);
    uint64_t outer = description->subject;
    description->subject = TEXTURE | index;
    lr_describe_texture(description, lr_texture_definition(texture));
    description->subject = outer;
    return index;
}

static void list_params(const lr_material_def *def, lr_param params[V1_MAPS])
{
    const lr_param one = {.value = {1, 1, 1}};
    bool is_pbr = def->kind == LR_PBR, refracts = is_pbr || def->kind == LR_DIELECTRIC;
    memset(params, 0, V1_MAPS * sizeof *params);
    params[V1_COLOR] = def->kind == LR_DIELECTRIC ? one : def->color;
    params[V1_IOR] = refracts ? def->ior : one;
    params[V1_EMISSION] = def->emission;
    params[V1_ABSORPTION] = def->absorption;
    params[V1_TRANSMISSION] = def->transmission;
    params[V1_SPECULAR] = def->specular;
    params[V1_METALLIC] = is_pbr ? def->metallic : def->reflect;
    params[V1_ROUGHNESS] = is_pbr                  ? def->roughness
                           : def->kind == LR_PHONG ? def->shininess
                                                   : def->fuzz;
    if (def->kind != LR_VOLUME) {
        params[V1_OPACITY] = def->opacity;
        params[V1_NORMAL].texture = def->normal_map;
    }
}

static uint32_t traits_of(const lr_material_def *def, const lr_param params[V1_MAPS])
{
    uint32_t traits = 0;
    for (int i = 0; i < V1_MAPS; i++)
        if (params[i].texture)
            traits |= V1_TEXTURED;
    if (def->kind == LR_VOLUME || vec3_max_abs(params[V1_ABSORPTION].value) > 0)
        traits |= V1_MEDIUM;
    if (params[V1_OPACITY].value.x < 1 || params[V1_OPACITY].texture)
        traits |= V1_PASSABLE;
    if (def->kind == LR_PBR)
        traits |= V1_GGX;
    if (params[V1_TRANSMISSION].value.x > 0 && params[V1_ROUGHNESS].value.x > 0)
        traits |= V1_FROSTED;
    if (def->kind == LR_PHONG || traits)
        traits |= V1_DETAILED;
    if (def->kind == LR_EMISSIVE || vec3_max_abs(params[V1_EMISSION].value) > 0)
        traits |= V1_EMITS | (def->one_sided ? V1_ONE_SIDED : 0);
    return traits;
}

static uint32_t add_detail(lr_material_key *self, const lr_material_def *def,
                           const lr_param params[V1_MAPS])
{
    v1_detail first = {.opacity = 1};
    v1_detail record = {.metallic = (float)params[V1_METALLIC].value.x,
                        .transmission = (float)params[V1_TRANSMISSION].value.x,
                        .opacity = (float)params[V1_OPACITY].value.x};
    if (def->kind == LR_VOLUME) {
        record.density = (float)def->density;
        record.anisotropy = (float)def->anisotropy;
    }
    vec3_to_floats(params[V1_SPECULAR].value, record.specular);
    vec3_to_floats(params[V1_EMISSION].value, record.emission);
    vec3_to_floats(params[V1_ABSORPTION].value, record.absorption);
    for (int i = 0; i < V1_MAPS; i++)
        record.maps[i] = map_of(self, &params[i]);
    self->failed |= (!self->details.count && !lr_array_push(&self->details, first, self->error)) ||
                    !lr_array_push(&self->details, record, self->error);
    return (uint32_t)self->details.count - 1;
}

static void add_material(lr_material_key *self, const lr_material *material)
{
    const lr_material_def def =
        material ? lr_material_definition(material) : lr_material_defaults(LR_LAMBERTIAN);
    lr_param params[V1_MAPS];
    list_params(&def, params);
    uint32_t traits = traits_of(&def, params);
    v1_material record = {.traits = traits | (def.kind & 7),
                          .roughness = (float)params[V1_ROUGHNESS].value.x,
                          .ior = (float)params[V1_IOR].value.x,
                          .detail = traits & V1_DETAILED ? add_detail(self, &def, params) : 0};
    vec3_to_floats(params[V1_COLOR].value, record.color);
    lr_key_add_part(&self->key, &record, sizeof record);
    self->description.subject = MATERIAL | self->material_count++;
    lr_describe_number(&self->description, "kind", def.kind, def.kind & 7);
    if (material && !lr_material_is_plain(material))
        lr_describe_material(&self->description, &def);
}

uint32_t lr_material_key_add(lr_material_key *self, const void *owner,
                             const lr_material *const *materials, size_t count)
{
    uint32_t first = lr_index_map_find(&self->seen, (uintptr_t)owner);
    if (first != LR_NO_INDEX)
        return first;
    first = self->material_count;
    for (size_t i = 0; i < count; i++)
        add_material(self, materials[i]);
    self->failed |= !lr_index_map_add(&self->seen, (uintptr_t)owner, first, self->error);
    return first;
}

static v1_sky sky_record(lr_material_key *self, const lr_scene_def *scene)
{
    const lr_background *background = &scene->background;
    v1_sky record = {.bitmap = LR_NO_INDEX};
    vec3_to_floats(scene->ambient, record.ambient);
    if (background->kind == LR_BACKGROUND_IMAGE) {
        record.turns = (float)(fmod(background->rotation, 360) / 360);
        record.strength = (float)background->strength;
        record.bitmap = add_source(self, background->source);
    } else {
        vec3_to_floats(background->bottom, record.bottom);
        vec3_to_floats(background->top, record.top);
    }
    self->description.subject = BACKGROUND;
    lr_describe_background(&self->description, background);
    return record;
}

bool lr_material_key_finish(lr_material_key *self, const lr_scene_def *scene)
{
    v1_sky sky = sky_record(self, scene);
    lr_key_end_parts(&self->key, self->material_count * sizeof(v1_material));
    lr_key_add_array(&self->key, &self->details);
    lr_key_add_array(&self->key, &self->textures);
    for (size_t i = 0; i < self->bitmaps.count; i++)
        lr_key_add_value(&self->key, self->bitmaps.items[i]);
    lr_key_add_value(&self->key, sky);
    free(self->details.items);
    free(self->textures.items);
    free(self->bitmaps.items);
    lr_index_map_free(&self->seen);
    return !self->failed;
}

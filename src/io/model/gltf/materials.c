/* glTF's materials and their extensions, as pbr. */
#include "io/model/gltf/reader.h"

#ifdef LR_HAVE_TINYGLTF

#include "image/image.h"

#include <string.h>

#define SPECULAR_GLOSSINESS "KHR_materials_pbrSpecularGlossiness"

/* What a dielectric of the default ior, 1.5, reflects when seen head on. */
static const double DEFAULT_REFLECTANCE = 0.04;
/* Stands in for the infinite ior that glTF writes as 0. */
static const double HIGHEST_IOR = 1000;

/* The first to be present decide which two uv sets a mesh gets. */
typedef enum {
    MAP_DIFFUSE,
    MAP_COLOR,
    MAP_NORMAL,
    MAP_EMISSION,
    MAP_METALLIC_ROUGHNESS,
    MAP_SPECULAR_GLOSSINESS,
    MAP_TRANSMISSION,
    MAP_SPECULAR,
    MAP_SPECULAR_COLOR,
    MAP_CLEARCOAT,
    MAP_CLEARCOAT_ROUGHNESS,
    MAP_CLEARCOAT_NORMAL,
    MAP_SHEEN,
    MAP_SHEEN_ROUGHNESS,
    MAP_COUNT
} map_slot;

static const struct {
    const char *extension, *key;
} slots[MAP_COUNT] = {
    [MAP_DIFFUSE] = {SPECULAR_GLOSSINESS, "diffuseTexture"},
    [MAP_COLOR] = {NULL, "baseColorTexture"},
    [MAP_NORMAL] = {NULL, "normalTexture"},
    [MAP_EMISSION] = {NULL, "emissiveTexture"},
    [MAP_METALLIC_ROUGHNESS] = {NULL, "metallicRoughnessTexture"},
    [MAP_SPECULAR_GLOSSINESS] = {SPECULAR_GLOSSINESS, "specularGlossinessTexture"},
    [MAP_TRANSMISSION] = {"KHR_materials_transmission", "transmissionTexture"},
    [MAP_SPECULAR] = {"KHR_materials_specular", "specularTexture"},
    [MAP_SPECULAR_COLOR] = {"KHR_materials_specular", "specularColorTexture"},
    [MAP_CLEARCOAT] = {"KHR_materials_clearcoat", "clearcoatTexture"},
    [MAP_CLEARCOAT_ROUGHNESS] = {"KHR_materials_clearcoat", "clearcoatRoughnessTexture"},
    [MAP_CLEARCOAT_NORMAL] = {"KHR_materials_clearcoat", "clearcoatNormalTexture"},
    [MAP_SHEEN] = {"KHR_materials_sheen", "sheenColorTexture"},
    [MAP_SHEEN_ROUGHNESS] = {"KHR_materials_sheen", "sheenRoughnessTexture"},
};

/* For a primitive that names none. */
static const lr_gltf_material default_material = {
    .name = "", .alpha_mode = "OPAQUE", .metallic = 1, .roughness = 1, .normal_scale = 1};

static const lr_gltf_value *map_of(const lr_gltf_material *material, map_slot slot)
{
    const char *extension = slots[slot].extension;
    return lr_gltf_member(extension ? lr_gltf_member(material->extensions, extension)
                                    : material->textures,
                          slots[slot].key);
}

/* ---- One material ---- */

typedef struct {
    lr_gltf_reader *reader;
    const lr_gltf_material *source;
    const lr_gltf_uv_sets *uv_sets;
    lr_material_def def;
    bool failed; /* once set, no more textures are made */
} converter;

static const lr_gltf_value *extension(const converter *c, const char *name)
{
    return lr_gltf_member(c->source->extensions, name);
}

static lr_texture_def texture_def(const converter *c, map_slot slot)
{
    return lr_gltf_texture_of(c->reader, map_of(c->source, slot), c->uv_sets);
}

/* Borrowed from the assets. */
static lr_texture *make_texture(converter *c, lr_texture_def def)
{
    lr_assets *assets = c->reader->assets;
    if (c->failed || !def.image.source.bitmap)
        return NULL;
    lr_texture *texture = lr_array_reserve(&assets->textures, 1, c->reader->error)
                              ? lr_texture_create(&def, c->reader->error)
                              : NULL;
    c->failed = !texture;
    if (texture)
        assets->textures.items[assets->textures.count++] = texture;
    return texture;
}

/* A map that is multiplied by 0 is left out, to spare the render its lookups. */
static lr_param color_param(converter *c, lr_vec3 value, double high, map_slot slot)
{
    lr_param param = {.value = lr_clamp_color(value, high)};
    if (vec3_max_abs(param.value) > 0)
        param.texture = make_texture(c, texture_def(c, slot));
    return param;
}

static lr_param fraction_param(converter *c, double value, map_slot slot, lr_channel channel)
{
    lr_param param = color_param(c, vec3_splat(value), 1, slot);
    param.channel = channel;
    return param;
}

static double number_at(lr_gltf_numbers numbers, size_t index, double otherwise)
{
    return index < numbers.count ? numbers.items[index] : otherwise;
}

static lr_vec3 color_of(lr_gltf_numbers numbers, double otherwise)
{
    return (lr_vec3){number_at(numbers, 0, otherwise), number_at(numbers, 1, otherwise),
                     number_at(numbers, 2, otherwise)};
}

static void set_opacity(converter *c, double alpha, map_slot slot)
{
    bool masked = strcmp(c->source->alpha_mode, "MASK") == 0;
    double cutoff = c->source->alpha_cutoff;
    if (masked ? cutoff <= 0 : strcmp(c->source->alpha_mode, "BLEND") != 0)
        return;
    c->def.opacity.value = vec3_splat(masked && cutoff > 1 ? 0 : lr_clamp(alpha, 0, 1));
    c->def.opacity_cutoff = masked ? fmin(cutoff, 1) : 0;
    lr_texture_def texture = texture_def(c, slot);
    if (texture.image.source.bitmap && lr_bitmap_has_alpha(texture.image.source.bitmap)) {
        c->def.opacity.texture = make_texture(c, texture);
        c->def.opacity.channel = LR_CHANNEL_ALPHA;
    }
}

static void set_metallic_roughness(converter *c)
{
    const lr_gltf_value *specular = extension(c, "KHR_materials_specular");
    lr_material_def *def = &c->def;
    def->metallic = fraction_param(c, c->source->metallic, MAP_METALLIC_ROUGHNESS, LR_CHANNEL_BLUE);
    def->roughness =
        fraction_param(c, c->source->roughness, MAP_METALLIC_ROUGHNESS, LR_CHANNEL_GREEN);
    def->specular_weight = fraction_param(c, lr_gltf_number(specular, "specularFactor", 1),
                                          MAP_SPECULAR, LR_CHANNEL_ALPHA);
    def->specular_color = color_param(c, lr_gltf_vector(specular, "specularColorFactor", 1),
                                      LR_MAX_MAGNITUDE, MAP_SPECULAR_COLOR);
    double ior = lr_gltf_number(extension(c, "KHR_materials_ior"), "ior", 1.5);
    def->ior.value = vec3_splat(ior == 0 ? HIGHEST_IOR : lr_clamp(ior, 1, HIGHEST_IOR));
}

/* A bitmap whose alpha is 1 - glossiness * the alpha of `source`. */
static lr_bitmap *bake_roughness(const lr_bitmap *source, double glossiness, lr_error *error)
{
    size_t count = (size_t)source->width * (size_t)source->height;
    uint8_t *texels = lr_alloc(count, 4, error);
    if (!texels)
        return NULL;
    for (size_t i = 3; i < 4 * count; i += 4) {
        double alpha = 1;
        if (source->format == LR_TEXELS_U8)
            alpha = ((const uint8_t *)source->texels)[i] / 255.0;
        else if (source->format == LR_TEXELS_U16)
            alpha = ((const uint16_t *)source->texels)[i] / 65535.0;
        texels[i] = (uint8_t)(255 * (1 - glossiness * alpha) + 0.5);
    }
    return lr_bitmap_adopt(source->width, source->height, LR_TEXELS_U8, texels, error);
}

/* This older model is a dielectric with a reflectance of any colour, which specular_color gives. */
static void set_specular_glossiness(converter *c, const lr_gltf_value *model)
{
    lr_material_def *def = &c->def;
    lr_vec3 specular = lr_clamp_color(lr_gltf_vector(model, "specularFactor", 1), 1);
    double glossiness = lr_clamp(lr_gltf_number(model, "glossinessFactor", 1), 0, 1);
    def->metallic.value = vec3_splat(0);
    def->roughness.value = vec3_splat(1 - glossiness);
    if (vec3_max_abs(def->color.value) == 0 && vec3_max_abs(specular) > DEFAULT_REFLECTANCE) {
        def->metallic.value = vec3_splat(1);
        def->color = color_param(c, specular, 1, MAP_SPECULAR_GLOSSINESS);
    } else {
        def->specular_color = color_param(c, vec3_scale(specular, 1 / DEFAULT_REFLECTANCE),
                                          LR_MAX_MAGNITUDE, MAP_SPECULAR_GLOSSINESS);
    }
    lr_texture_def texture = texture_def(c, MAP_SPECULAR_GLOSSINESS);
    lr_bitmap **bitmap = &texture.image.source.bitmap;
    if (c->failed || !*bitmap || !lr_bitmap_has_alpha(*bitmap))
        return;
    *bitmap = bake_roughness(*bitmap, glossiness, c->reader->error);
    c->failed = !*bitmap;
    def->roughness = (lr_param){vec3_splat(1), make_texture(c, texture), LR_CHANNEL_ALPHA};
    lr_release(*bitmap);
}

static void set_transmission(converter *c)
{
    lr_material_def *def = &c->def;
    const lr_gltf_value *volume = extension(c, "KHR_materials_volume");
    double transmission =
        lr_gltf_number(extension(c, "KHR_materials_transmission"), "transmissionFactor", 0);
    def->transmission = fraction_param(c, transmission, MAP_TRANSMISSION, LR_CHANNEL_RED);
    if (transmission <= 0)
        return;
    def->thin = lr_gltf_number(volume, "thicknessFactor", 0) <= 0;
    if (def->thin)
        return;
    def->single_sided = false;
    def->has_priority = true; /* which makes the ior absolute */
    def->dispersion =
        lr_clamp(lr_gltf_number(extension(c, "KHR_materials_dispersion"), "dispersion", 0), 0, 20);
    /* White light has this colour after going this far. */
    double distance = lr_gltf_number(volume, "attenuationDistance", 0);
    lr_vec3 left = vec3_max(lr_gltf_vector(volume, "attenuationColor", 1), vec3_splat(1e-6));
    if (distance > 0)
        def->absorption.value = lr_clamp_color(
            vec3_scale((lr_vec3){log(1 / left.x), log(1 / left.y), log(1 / left.z)}, 1 / distance),
            LR_MAX_MAGNITUDE);
}

static void set_coats(converter *c)
{
    lr_material_def *def = &c->def;
    const lr_gltf_value *coat = extension(c, "KHR_materials_clearcoat");
    const lr_gltf_value *sheen = extension(c, "KHR_materials_sheen");
    if (coat) {
        def->clearcoat = fraction_param(c, lr_gltf_number(coat, "clearcoatFactor", 0),
                                        MAP_CLEARCOAT, LR_CHANNEL_RED);
        def->clearcoat_roughness =
            fraction_param(c, lr_gltf_number(coat, "clearcoatRoughnessFactor", 0),
                           MAP_CLEARCOAT_ROUGHNESS, LR_CHANNEL_GREEN);
        def->clearcoat_normal_map = make_texture(c, texture_def(c, MAP_CLEARCOAT_NORMAL));
        def->clearcoat_normal_scale = lr_clamp(
            lr_gltf_number(map_of(c->source, MAP_CLEARCOAT_NORMAL), "scale", 1), -1e6, 1e6);
    }
    if (sheen) {
        def->sheen = color_param(c, lr_gltf_vector(sheen, "sheenColorFactor", 0), 1, MAP_SHEEN);
        def->sheen_roughness = fraction_param(c, lr_gltf_number(sheen, "sheenRoughnessFactor", 0),
                                              MAP_SHEEN_ROUGHNESS, LR_CHANNEL_ALPHA);
    }
}

static void set_lit_surface(converter *c, const lr_gltf_value *glossy)
{
    if (glossy)
        set_specular_glossiness(c, glossy);
    else
        set_metallic_roughness(c);
    set_transmission(c);
    set_coats(c);
    double strength =
        lr_gltf_number(extension(c, "KHR_materials_emissive_strength"), "emissiveStrength", 1);
    c->def.emission = color_param(c, vec3_scale(color_of(c->source->emission, 0), strength),
                                  LR_MAX_MAGNITUDE, MAP_EMISSION);
    c->def.normal_map = make_texture(c, texture_def(c, MAP_NORMAL));
    c->def.normal_scale = lr_clamp(c->source->normal_scale, -1e6, 1e6);
}

static lr_material *convert(converter *c)
{
    const lr_gltf_material *source = c->source;
    bool unlit = extension(c, "KHR_materials_unlit");
    const lr_gltf_value *glossy = unlit ? NULL : extension(c, SPECULAR_GLOSSINESS);
    c->def = lr_material_defaults(LR_PBR);
    c->def.name = *source->name ? source->name : NULL;
    c->def.unlit = unlit;
    c->def.single_sided = !source->double_sided;
    if (glossy) {
        const lr_gltf_value *alpha = lr_gltf_item(lr_gltf_member(glossy, "diffuseFactor"), 3);
        c->def.color = color_param(c, lr_gltf_vector(glossy, "diffuseFactor", 1), 1, MAP_DIFFUSE);
        set_opacity(c, lr_gltf_to_number(alpha, 1), MAP_DIFFUSE);
    } else {
        c->def.color = color_param(c, color_of(source->color, 1), 1, MAP_COLOR);
        set_opacity(c, number_at(source->color, 3, 1), MAP_COLOR);
    }
    if (!unlit)
        set_lit_surface(c, glossy);
    return c->failed ? NULL : lr_material_create(&c->def, c->reader->error);
}

/* ---- All that the scene uses ---- */

static bool mark_used(lr_gltf_reader *reader, const bool *shown, bool *used)
{
    const lr_gltf_json *json = reader->json;
    for (size_t i = 0; i < json->meshes.count; i++)
        for (size_t j = 0; shown[i] && j < json->meshes.items[i].primitives.count; j++) {
            int index = json->meshes.items[i].primitives.items[j].material;
            if (index != -1 &&
                !lr_gltf_check_index(reader, "material", index, json->materials.count))
                return lr_gltf_fail_in(reader, "meshes", i);
            used[index == -1 ? json->materials.count : (size_t)index] = true;
        }
    return true;
}

/* Marks a material's images, and chooses its uv sets. */
static bool survey_maps(lr_gltf_reader *reader, size_t index, bool *wanted)
{
    lr_gltf_uv_sets *chosen = &reader->uv_sets[index];
    for (map_slot slot = 0; slot < MAP_COUNT; slot++) {
        const lr_gltf_value *info = map_of(&reader->json->materials.items[index], slot);
        if (!info)
            continue;
        if (!lr_gltf_want_image(reader, info, wanted))
            return lr_gltf_fail_in(reader, "materials", index);
        int set = lr_gltf_uv_set_of(info), place = 0;
        while (place < chosen->count && chosen->sets[place] != set)
            place++;
        if (place == 2)
            lr_gltf_warn(reader, "materials[%zu] has a third uv set; its %s uses the first", index,
                         slots[slot].key);
        else if (place == chosen->count)
            chosen->sets[chosen->count++] = set;
    }
    return true;
}

bool lr_gltf_read_materials(lr_gltf_reader *reader, const bool *shown)
{
    const lr_gltf_json *json = reader->json;
    size_t count = json->materials.count;
    bool *used = lr_alloc(count + 1 + json->images.count, sizeof *used, reader->error);
    if (!used)
        return false;
    bool *wanted = used + count + 1, ok = mark_used(reader, shown, used);
    for (size_t i = 0; ok && i < count; i++)
        ok = !used[i] || survey_maps(reader, i, wanted);
    ok = ok && lr_gltf_load_images(reader, wanted) &&
         lr_array_reserve(&reader->doc->materials, count + 1, reader->error);
    for (size_t i = 0; ok && i <= count; i++) {
        converter c = {.reader = reader,
                       .source = i < count ? &json->materials.items[i] : &default_material,
                       .uv_sets = &reader->uv_sets[i]};
        lr_material *material = used[i] ? convert(&c) : NULL;
        reader->doc->materials.items[reader->doc->materials.count++] = material;
        ok = material || !used[i] || lr_gltf_fail_in(reader, "materials", i);
    }
    free(used);
    return ok;
}

#endif

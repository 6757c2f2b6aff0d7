#include "base/memory.h"
#include "scene/check.h"
#include "scene/description.h"
#include "scene/graph.h"
#include "scene/material.h"

struct lr_texture {
    lr_handle handle;
    lr_node node;
    lr_texture_def def; /* the parts for other kinds hold their defaults */
};

static const lr_graph_rules texture_rules = {"a texture", "textures", LR_MAX_TEXTURE_NESTING};

lr_texture_def lr_texture_defaults(lr_texture_kind kind)
{
    return (lr_texture_def){
        .kind = kind,
        .checker = {.even.value = vec3_splat(0.1), .odd.value = vec3_splat(0.9), .size = 1},
        .image = {.scale = {1, 1}},
        .noise = {.scale = 1,
                  .octaves = kind == LR_TEXTURE_MARBLE ? 7 : 1,
                  .high.value = vec3_splat(1)},
    };
}

/* A texture may feed an emission, so its colours have no ceiling. */
static bool check_part(const char *name, const lr_param *part, lr_error *error)
{
    return lr_check_color(name, part->value, INFINITY, error) &&
           lr_check_choice("channel", (int)part->channel, LR_CHANNEL_ALPHA, error);
}

static bool check_image(const lr_texture_def *def, lr_error *error)
{
    for (int axis = 0; axis < 2; axis++)
        if (!lr_check_number("scale", def->image.scale[axis], error) ||
            !lr_check_number("offset", def->image.offset[axis], error))
            return false;
    return lr_check_source(&def->image.source, error) &&
           lr_check_choice("srgb", (int)def->image.srgb, LR_ON, error) &&
           lr_check_choice("wrap", (int)def->image.wrap, LR_WRAP_MIRROR, error) &&
           lr_check_choice("wrap_v", (int)def->image.wrap_v, LR_WRAP_MIRROR, error) &&
           lr_check_choice("filter", (int)def->image.filter, LR_FILTER_NEAREST, error) &&
           lr_check_number("rotation", def->image.rotation, error) &&
           lr_check_range("uv_set", def->image.uv_set, 0, 1, error);
}

/* Copies the part of `def` that its kind uses to `kept`, and checks it. */
static bool take_part(const lr_texture_def *def, lr_texture_def *kept, lr_error *error)
{
    switch (def->kind) {
    case LR_TEXTURE_CHECKER:
        kept->checker = def->checker;
        return check_part("even", &def->checker.even, error) &&
               check_part("odd", &def->checker.odd, error) &&
               lr_check_positive("size", def->checker.size, error);
    case LR_TEXTURE_IMAGE:
        kept->image = def->image;
        return check_image(def, error);
    case LR_TEXTURE_NOISE:
    case LR_TEXTURE_MARBLE:
        kept->noise = def->noise;
        return lr_check_positive("scale", def->noise.scale, error) &&
               lr_check_range("octaves", def->noise.octaves, 1, LR_MAX_OCTAVES, error) &&
               check_part("low", &def->noise.low, error) &&
               check_part("high", &def->noise.high, error);
    case LR_TEXTURE_FORMULA:
        kept->formula = def->formula;
        return def->formula || lr_refuse(error, "formula is missing");
    }
    return lr_refuse(error, "unknown texture kind %d", (int)def->kind);
}

enum { MAX_CHILDREN = 4 };

static size_t list_children(const lr_texture_def *def, lr_texture *children[MAX_CHILDREN])
{
    lr_texture *slots[MAX_CHILDREN] = {def->checker.even.texture, def->checker.odd.texture,
                                       def->noise.low.texture, def->noise.high.texture};
    size_t count = 0;
    for (size_t i = 0; i < MAX_CHILDREN; i++)
        if (slots[i])
            children[count++] = slots[i];
    return count;
}

static void release_parts(const lr_texture_def *def)
{
    lr_texture *children[MAX_CHILDREN];
    for (size_t i = list_children(def, children); i-- > 0;)
        lr_release(children[i]);
    lr_release(def->image.source.bitmap);
    lr_release(def->image.source.image);
    lr_release(def->formula);
}

static void clear_texture(void *self)
{
    lr_texture *texture = self;
    lr_node_unlink(&texture->node);
    release_parts(&texture->def);
}

bool lr_texture_update(lr_texture *texture, const lr_texture_def *def, lr_error *error)
{
    lr_texture_def kept = lr_texture_defaults(def->kind);
    if (!take_part(def, &kept, error))
        return false;
    lr_texture *children[MAX_CHILDREN];
    size_t count = list_children(&kept, children);
    lr_link *links = count ? lr_alloc(count, sizeof *links, error) : NULL;
    if (count && !links)
        return false;
    for (size_t i = 0; i < count; i++)
        links[i].child = &children[i]->node;
    if (!lr_node_relink(&texture->node, links, count, 0, &texture_rules, error))
        return false;
    for (size_t i = 0; i < count; i++)
        lr_retain(children[i]);
    lr_retain(kept.image.source.bitmap);
    lr_retain(kept.image.source.image);
    lr_retain(kept.formula);
    release_parts(&texture->def);
    texture->def = kept;
    return true;
}

lr_texture *lr_texture_create(const lr_texture_def *def, lr_error *error)
{
    lr_texture *texture = lr_handle_create(sizeof *texture, clear_texture, error);
    if (texture && !lr_texture_update(texture, def, error)) {
        lr_release(texture);
        return NULL;
    }
    return texture;
}

const lr_texture_def *lr_texture_definition(const lr_texture *texture)
{
    return &texture->def;
}

bool lr_texture_has_formula(const lr_texture *texture)
{
    lr_texture *children[MAX_CHILDREN];
    for (size_t i = texture ? list_children(&texture->def, children) : 0; i-- > 0;)
        if (lr_texture_has_formula(children[i]))
            return true;
    return texture && texture->def.formula;
}

void lr_describe_texture(lr_description *self, const lr_texture_def *def)
{
    lr_describe_number(self, "rotation", def->image.rotation, 0);
    lr_describe_number(self, "wrap_v", def->image.has_wrap_v ? def->image.wrap_v : def->image.wrap,
                       def->image.wrap);
    lr_describe_number(self, "filter", def->image.filter, LR_FILTER_LINEAR);
    lr_describe_number(self, "uv_set", def->image.uv_set, 0);
    if (def->formula) {
        lr_key key = lr_formula_key(def->formula);
        lr_describe_bytes(self, "formula", &key, sizeof key);
    }
}

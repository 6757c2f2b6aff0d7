/* Describing things for their key. A field is hashed with its name, and one at its default adds
 * nothing, so a definition can gain fields without changing the keys that users have stored. */
#ifndef LR_SCENE_DESCRIPTION_H
#define LR_SCENE_DESCRIPTION_H

#include "base/hash.h"

typedef struct lr_description lr_description;

/* Starts with a zero key. */
struct lr_description {
    lr_key key;
    bool has_fields;
    uint64_t subject; /* tells the thing being described from all others */
    /* Describes a texture, if it is new, and gives its number. */
    uint32_t (*add_texture)(lr_description *self, const lr_texture *texture);
};

/* For a field that has no default. */
void lr_describe_bytes(lr_description *self, const char *name, const void *bytes, size_t size);
void lr_describe_number(lr_description *self, const char *name, double value, double usual);
void lr_describe_vec3(lr_description *self, const char *name, lr_vec3 value, lr_vec3 usual);
void lr_describe_param(lr_description *self, const char *name, const lr_param *value,
                       const lr_param *usual);
/* Folds the description into a key, unless it is empty. */
void lr_key_add_description(lr_key *key, const lr_description *description);

/* Each describes the fields that scene/key.c does not record. */
void lr_describe_material(lr_description *self, const lr_material_def *def);
void lr_describe_texture(lr_description *self, const lr_texture_def *def);
void lr_describe_background(lr_description *self, const lr_background *background);

#endif

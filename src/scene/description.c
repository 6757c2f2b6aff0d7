#include "scene/description.h"
#include "base/vec3.h"

#include <string.h>

void lr_describe_bytes(lr_description *self, const char *name, const void *bytes, size_t size)
{
    self->has_fields = true;
    lr_key_add_value(&self->key, self->subject);
    lr_key_add(&self->key, name, strlen(name));
    lr_key_add(&self->key, bytes, size);
}

void lr_describe_number(lr_description *self, const char *name, double value, double usual)
{
    if (value != usual)
        lr_describe_bytes(self, name, &value, sizeof value);
}

void lr_describe_vec3(lr_description *self, const char *name, lr_vec3 value, lr_vec3 usual)
{
    if (!vec3_equal(value, usual))
        lr_describe_bytes(self, name, (double[]){value.x, value.y, value.z}, 3 * sizeof(double));
}

void lr_describe_param(lr_description *self, const char *name, const lr_param *value,
                       const lr_param *usual)
{
    lr_describe_vec3(self, name, value->value, usual->value);
    if (!value->texture)
        return;
    uint32_t map[] = {self->add_texture(self, value->texture), value->channel};
    lr_describe_bytes(self, name, map, sizeof map);
}

void lr_key_add_description(lr_key *key, const lr_description *description)
{
    if (description->has_fields)
        lr_key_add_value(key, description->key);
}

/* Assimp's animations, whose keys are all blended linearly. */
#include "io/model/assimp/reader.h"

#ifdef LR_HAVE_ASSIMP

#include <string.h>

/* What Assimp's documentation says to assume where a file does not say. */
static const double DEFAULT_TICKS_PER_SECOND = 25;

typedef struct {
    lr_assimp_reader *reader;
    double ticks_per_second;
    lr_doc_channel channel; /* the one being read */
} key_reader;

/* Makes room for the channel's keys, with values of 0. */
static bool begin_channel(key_reader *self, int target, size_t width, size_t count)
{
    lr_doc *doc = self->reader->doc;
    size_t first = doc->keys.count, length = count * (1 + width);
    if (!lr_array_reserve(&doc->keys, length, self->reader->error))
        return false;
    memset(doc->keys.items + first, 0, length * sizeof *doc->keys.items);
    doc->keys.count += length;
    self->channel = (lr_doc_channel){self->channel.node, target, LR_DOC_LINEAR, count, width, first,
                                     first + count};
    return true;
}

/* Sets a key's time, and returns its values. */
static float *key_at(key_reader *self, size_t key, double ticks)
{
    float *keys = self->reader->doc->keys.items, *time = keys + self->channel.times + key;
    *time = (float)lr_clamp(ticks / self->ticks_per_second, key ? time[-1] : -1e9, 1e9);
    return keys + self->channel.values + key * self->channel.width;
}

static bool end_channel(key_reader *self)
{
    return lr_doc_add_channel(self->reader->doc, &self->channel, self->reader->error);
}

static bool read_vectors(key_reader *self, int target, const struct aiVectorKey *keys, size_t count)
{
    if (count == 0)
        return true;
    if (!begin_channel(self, target, 3, count))
        return false;
    for (size_t i = 0; i < count; i++)
        vec3_to_floats(lr_assimp_vector(keys[i].mValue), key_at(self, i, keys[i].mTime));
    return end_channel(self);
}

static bool read_rotations(key_reader *self, const struct aiQuatKey *keys, size_t count)
{
    if (count == 0)
        return true;
    if (!begin_channel(self, LR_DOC_ROTATION, 4, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        const struct aiQuaternion *q = &keys[i].mValue;
        memcpy(key_at(self, i, keys[i].mTime), (float[]){q->x, q->y, q->z, q->w},
               4 * sizeof(float));
    }
    return end_channel(self);
}

static bool read_motion(key_reader *self, const struct aiNodeAnim *source)
{
    if (!lr_assimp_find_node(self->reader, source->mNodeName.data, &self->channel.node))
        return false;
    return self->channel.node == LR_NO_INDEX ||
           (read_vectors(self, LR_DOC_TRANSLATION, source->mPositionKeys,
                         source->mNumPositionKeys) &&
            read_rotations(self, source->mRotationKeys, source->mNumRotationKeys) &&
            read_vectors(self, LR_DOC_SCALE, source->mScalingKeys, source->mNumScalingKeys));
}

static bool read_morphing(key_reader *self, const struct aiMeshMorphAnim *source)
{
    /* The FBX reader puts "*0" after the node's name. */
    struct aiString name = source->mName;
    char *star = self->reader->format == LR_ASSIMP_FBX ? strrchr(name.data, '*') : NULL;
    if (star)
        *star = '\0';
    if (!lr_assimp_find_node(self->reader, name.data, &self->channel.node))
        return false;
    if (self->channel.node == LR_NO_INDEX || source->mNumKeys == 0)
        return true;
    size_t width = self->reader->doc->nodes.items[self->channel.node].weights.count;
    if (width == 0)
        return true;
    if (!begin_channel(self, LR_DOC_WEIGHTS, width, source->mNumKeys))
        return false;
    for (size_t i = 0; i < source->mNumKeys; i++) {
        const struct aiMeshMorphKey *key = &source->mKeys[i];
        float *weights = key_at(self, i, key->mTime);
        for (unsigned j = 0; j < key->mNumValuesAndWeights; j++)
            if (key->mValues[j] < width)
                weights[key->mValues[j]] = (float)lr_clamp(key->mWeights[j], -1e6, 1e6);
    }
    return end_channel(self);
}

bool lr_assimp_read_animations(lr_assimp_reader *reader)
{
    bool ok = true;
    for (unsigned i = 0; ok && i < reader->scene->mNumAnimations; i++) {
        const struct aiAnimation *source = reader->scene->mAnimations[i];
        key_reader self = {.reader = reader, .ticks_per_second = source->mTicksPerSecond};
        if (!(self.ticks_per_second > 0))
            self.ticks_per_second = DEFAULT_TICKS_PER_SECOND;
        ok = lr_doc_add_animation(reader->doc, source->mName.data, reader->error);
        for (unsigned j = 0; ok && j < source->mNumChannels; j++)
            ok = read_motion(&self, source->mChannels[j]);
        for (unsigned j = 0; ok && j < source->mNumMorphMeshChannels; j++)
            ok = read_morphing(&self, source->mMorphMeshChannels[j]);
    }
    return ok;
}

#endif

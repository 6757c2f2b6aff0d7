/* Reading the primitives of a leaf, or the children of a node. */
#ifndef LR_KERNEL_SHAPES_LEAF_H
#define LR_KERNEL_SHAPES_LEAF_H

#include "kernel/record.h"

INLINE uint32_t bits_at(const float *place)
{
    uint32_t bits;
    memcpy(&bits, place, sizeof bits);
    return bits;
}

/* Fields of a node or leaf, `stride` apart: of one member in every lane, or of each in its own. */
typedef struct {
    const float *first;
    size_t stride;
    bool one;
} members;

INLINE vf field(members from, size_t index)
{
    const float *place = from.first + index * from.stride;
    return from.one ? vsplat(*place) : vload(place);
}

INLINE v3 field3(members from, size_t index)
{
    return (v3){field(from, index), field(from, index + 1), field(from, index + 2)};
}

INLINE members only(members from, size_t member)
{
    return (members){from.first + member, from.stride, true};
}

#endif

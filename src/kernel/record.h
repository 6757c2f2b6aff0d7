/* Moving records between memory and vectors, one record a lane and one vector a field. Fields are
 * found by offsetof, and naming one that was not loaded does not compile:
 *
 *     LOAD_RECORD(sun, lr_sun, world->suns.items, spill(index).at);
 *     v3 toward = VECTOR(sun, toward); */
#ifndef LR_KERNEL_RECORD_H
#define LR_KERNEL_RECORD_H

#include "kernel/v3.h"

/* Gives a function or a constant one name for each instruction set. */
#define LR_QUOTE_TOKEN(token) #token
#define LR_QUOTE(token) LR_QUOTE_TOKEN(token)
#define PER_ISA(name) __asm__(LR_QUOTE(__USER_LABEL_PREFIX__) "lr_" #name "_" LR_QUOTE(LR_ISA))

#define STRIDE_OF(type) (sizeof(type) / sizeof(float))
#define PLACE_OF(type, member) (offsetof(type, member) / sizeof(float))

/* Declares `row`: `count` fields of a record, from the member `first` on. */
#define DECLARE_FIELDS(row, type, first, count)                                                    \
    typedef type row##_type;                                                                       \
    enum { row##_first = PLACE_OF(type, first), row##_count = (count) };                           \
    _Static_assert((count) % 4 == 0 && row##_first + (count) <= STRIDE_OF(type),                   \
                   "fields move in fours, within their record");                                   \
    vf row[count] = {0}

#define LOAD_FIELDS(row, type, first, count, records, index)                                       \
    DECLARE_FIELDS(row, type, first, count);                                                       \
    load_fields((const float *)(const type *){records} + row##_first, STRIDE_OF(type), index,      \
                count, row)

#define DECLARE_RECORD(row, type)                                                                  \
    typedef type row##_type;                                                                       \
    enum { row##_first = 0, row##_count = STRIDE_OF(type) };                                       \
    _Static_assert(row##_count % 4 == 0, "fields move in fours");                                  \
    vf row[row##_count] = {0}

#define LOAD_RECORD(row, type, records, index)                                                     \
    DECLARE_RECORD(row, type);                                                                     \
    load_fields((const float *)(const type *){records}, row##_count, index, row##_count, row)

#define STORE_FIELDS(row, records, index)                                                          \
    store_fields((float *)(row##_type *){records} + row##_first, STRIDE_OF(row##_type), index,     \
                 row##_count, row)

#define FIELD_IN(row, member, width)                                                               \
    ((row) + PLACE_OF(row##_type, member) - row##_first +                                          \
     0 * sizeof(struct {                                                                           \
         _Static_assert(PLACE_OF(row##_type, member) - row##_first <= row##_count - (width),       \
                        #member " is not among the loaded fields");                                \
         int unused;                                                                               \
     }))

#define NUMBER(row, member) (*FIELD_IN(row, member, 1))
#define INTEGER(row, member) ((vu)NUMBER(row, member))
#define VECTOR(row, member) v3_from(FIELD_IN(row, member, 3))
#define SET_VECTOR(row, member, value) v3_to(FIELD_IN(row, member, 3), value)

/* One 32-bit member of each record. */
#define GATHER(type, member, records, index)                                                       \
    vgather(                                                                                       \
        &(const type *) { records } -> member, (index) * (uint32_t)STRIDE_OF(type))

INLINE void v3_to(vf *fields, v3 value)
{
    fields[0] = value.x, fields[1] = value.y, fields[2] = value.z;
}

INLINE void load_fields(const float *first, size_t stride, const uint32_t *index, size_t count,
                        vf *fields)
{
    UNROLLED for (size_t i = 0; i + 8 <= count; i += 8)
        vload_rows8(first + i, stride, index, fields + i);
    if (count % 8)
        vload_rows4(first + count - 4, stride, index, fields + count - 4);
}

INLINE void store_fields(float *first, size_t stride, const uint32_t *index, size_t count,
                         const vf *fields)
{
    UNROLLED for (size_t i = 0; i + 8 <= count; i += 8)
        vstore_rows8(first + i, stride, index, fields + i);
    if (count % 8)
        vstore_rows4(first + count - 4, stride, index, fields + count - 4);
}

#endif

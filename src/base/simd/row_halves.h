/* Rows of eight as two rows of four, for instruction sets that have nothing better. */

INLINE void vload_rows8(const void *rows, size_t stride, const uint32_t *index, vf fields[8])
{
    vload_rows4(rows, stride, index, fields);
    vload_rows4((const float *)rows + 4, stride, index, fields + 4);
}

INLINE void vstore_rows8(void *rows, size_t stride, const uint32_t *index, const vf fields[8])
{
    vstore_rows4(rows, stride, index, fields);
    vstore_rows4((float *)rows + 4, stride, index, fields + 4);
}

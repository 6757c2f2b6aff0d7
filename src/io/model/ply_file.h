/* The syntax of a PLY file: its header, and the numbers of its records. ply.c gives them meaning.
 */
#ifndef LR_IO_MODEL_PLY_FILE_H
#define LR_IO_MODEL_PLY_FILE_H

#include "base/memory.h"

typedef enum {
    LR_PLY_INT8,
    LR_PLY_UINT8,
    LR_PLY_INT16,
    LR_PLY_UINT16,
    LR_PLY_INT32,
    LR_PLY_UINT32,
    LR_PLY_INT64,
    LR_PLY_UINT64,
    LR_PLY_FLOAT32,
    LR_PLY_FLOAT64
} lr_ply_type;

typedef struct {
    char *name; /* runs on to the end of its line */
    bool is_list;
    lr_ply_type length_type, type;
    size_t first, count; /* its numbers in `values`, for the record that was read last */
} lr_ply_property;

typedef struct {
    char *name;
    size_t count, first_property, property_count;
} lr_ply_element;

typedef struct {
    char *at;
    size_t line; /* of the record that was read last, in a text file */
} lr_ply_position;

/* Starts as {0}. */
typedef struct {
    lr_buffer contents;
    lr_ply_position position;
    bool binary, big_endian;
    LR_ARRAY(lr_ply_element) elements;
    LR_ARRAY(lr_ply_property) properties;
    LR_ARRAY(const char *) texture_files;
    LR_ARRAY(double) values;
} lr_ply_file;

/* Reads the file and its header. Close it even if this fails. */
bool lr_ply_open(lr_ply_file *file, const char *path, lr_error *error);
void lr_ply_close(lr_ply_file *file);

/* The element or property of that name, in any letter case, or NULL. */
const lr_ply_element *lr_ply_find_element(const lr_ply_file *file, const char *name);
const lr_ply_property *lr_ply_find_property(const lr_ply_file *file, const lr_ply_element *element,
                                            const char *name);

/* Reads the next record, which must be one of `element`, into `values`. */
bool lr_ply_read_record(lr_ply_file *file, const lr_ply_element *element, lr_error *error);

#endif

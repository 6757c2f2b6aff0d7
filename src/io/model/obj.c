/* Wavefront OBJ: the polygons, and the names of their materials. */
#include "base/error.h"
#include "io/model/locate.h"
#include "io/model/readers.h"
#include "io/model/words.h"

#include <math.h>
#include <string.h>

/* A face that refers to something further down the file. */
typedef struct {
    size_t line, corner_count;
    uint32_t material, smoothing_group;
} early_face;

typedef struct {
    lr_lines *lines;
    lr_builder *builder;
    lr_error *error;
    char *at; /* in the statement; after a failure, the word at fault */
    lr_names libraries, materials;
    LR_ARRAY(char) material_name; /* of the last usemtl */
    uint32_t material;            /* its number, or LR_NO_INDEX until a face uses it */
    bool has_objects;
    LR_ARRAY(early_face) early_faces;
    LR_ARRAY(lr_corner) corners; /* of the early faces, then of the face being read */
} obj_reader;

enum { MAX_NUMBERS = 7 }; /* x y z r g b a */

static bool read_vertex(obj_reader *r, lr_attribute attribute)
{
    double numbers[MAX_NUMBERS] = {0};
    int count = 0, needed = attribute == LR_UV ? 1 : 3;
    for (; count < needed || (count < MAX_NUMBERS && !lr_at_end(r->at)); count++)
        if (!lr_take_number(&r->at, &numbers[count]))
            return lr_fail_number(r->at, r->error);
    return lr_builder_add(r->builder, attribute, numbers, r->error) &&
           (attribute != LR_POSITION || count < 6 ||
            lr_builder_add_color(r->builder, (lr_vec3){numbers[3], numbers[4], numbers[5]},
                                 r->error));
}

static bool fail_corner(obj_reader *r)
{
    return lr_fail(r->error, LR_ERROR_FORMAT, "'%.*s' is not a corner: v, v/vt, v//vn or v/vt/vn",
                   lr_word_length(r->at), r->at);
}

static bool fail_index(obj_reader *r, lr_attribute attribute, long long index)
{
    const char *name = lr_attribute_name(attribute);
    if (index == 0)
        return lr_fail(r->error, LR_ERROR_FORMAT, "%s index 0; indices start at 1", name);
    return lr_fail(r->error, LR_ERROR_FORMAT, "%s index %lld is out of range; there are %zu%s",
                   name, index, r->builder->counts[attribute], index < 0 ? " so far" : "");
}

/* Sets `early` if the index is of something that has not been read yet. */
static bool read_index(obj_reader *r, char **text, lr_attribute attribute, uint32_t *index,
                       bool *early)
{
    bool relative = **text == '-';
    char *at = *text + (relative || **text == '+');
    if (!lr_is_digit(*at))
        return fail_corner(r);
    long long number = 0, count = (long long)r->builder->counts[attribute];
    for (; lr_is_digit(*at); at++) {
        number = number * 10 + (*at - '0');
        if (number > LR_MAX_PRIMITIVES)
            return lr_fail(r->error, LR_ERROR_FORMAT, "%s index in '%.*s' is out of range",
                           lr_attribute_name(attribute), lr_word_length(r->at), r->at);
    }
    if (number == 0 || (relative && number > count))
        return fail_index(r, attribute, -number);
    *early |= number > count;
    *index = (uint32_t)(relative ? count - number : number - 1);
    *text = at;
    return true;
}

static bool read_corner(obj_reader *r, lr_corner *corner, bool *early)
{
    *corner = (lr_corner){{LR_NO_INDEX, LR_NO_INDEX, LR_NO_INDEX}};
    char *at = r->at;
    if (!read_index(r, &at, LR_POSITION, &corner->index[LR_POSITION], early))
        return false;
    for (lr_attribute attribute = LR_UV; attribute <= LR_NORMAL && *at == '/'; attribute++) {
        at++;
        bool empty = *at == '/' || lr_at_word_end(at);
        if (!empty && !read_index(r, &at, attribute, &corner->index[attribute], early))
            return false;
    }
    if (!lr_at_word_end(at))
        return fail_corner(r);
    r->at = lr_skip_blanks(at);
    return true;
}

static bool read_face(obj_reader *r)
{
    size_t first = r->corners.count;
    const char *first_early = NULL;
    while (!lr_at_end(r->at)) {
        const char *word = r->at;
        bool early = false;
        if (!lr_array_reserve(&r->corners, 1, r->error) ||
            !read_corner(r, &r->corners.items[r->corners.count++], &early))
            return false;
        if (early && !first_early)
            first_early = word;
    }
    size_t count = r->corners.count - first;
    if (count < 3)
        return lr_fail(r->error, LR_ERROR_FORMAT, "a face needs at least 3 corners, got %zu",
                       count);
    const char *name = r->material_name.items ? r->material_name.items : "";
    if (r->material == LR_NO_INDEX && !lr_names_add(&r->materials, name, &r->material, r->error))
        return false;
    if (first_early) {
        early_face face = {lr_lines_number(r->lines, first_early), count, r->material,
                           r->builder->smoothing_group};
        return lr_array_push(&r->early_faces, face, r->error);
    }
    r->corners.count = first;
    return lr_builder_add_face(r->builder, r->corners.items + first, count, r->material, r->error);
}

static bool read_material_name(obj_reader *r)
{
    const char *name = lr_trim_name(r->at);
    size_t size = strlen(name) + 1;
    if (!lr_array_reserve(&r->material_name, size, r->error))
        return false;
    memcpy(r->material_name.items, name, size);
    r->material = LR_NO_INDEX;
    return true;
}

/* Objects name the parts of a model, and so do groups in a file without objects. */
static bool read_part_name(obj_reader *r, bool is_object)
{
    if (is_object && !r->has_objects)
        lr_builder_drop_parts(r->builder);
    r->has_objects |= is_object;
    return is_object != r->has_objects ||
           lr_builder_begin_part(r->builder, lr_trim_name(r->at), r->error);
}

/* "s 0" and "s off" end smoothing, and "s on" is group 1. */
static uint32_t smoothing_group_of(char *text)
{
    double number;
    if (lr_take_number(&text, &number))
        return (uint32_t)lr_clamp(fabs(number), 0, UINT32_MAX);
    return lr_take_word(&text, "on");
}

static bool read_statement(obj_reader *r)
{
    char *at = r->at = lr_skip_blanks(r->lines->statement);
    /* The four statements that make up nearly all of a file are told apart by hand, for speed. */
    int first = at[0] | ' ', second = *at ? at[1] | ' ' : 0;
    bool paired = first == 'v' && (second == 't' || second == 'n');
    if (first == 'v' || first == 'f') {
        char *end = at + 1 + paired;
        if (lr_at_word_end(end)) {
            r->at = lr_skip_blanks(end);
            if (first == 'f')
                return read_face(r);
            if (paired)
                return read_vertex(r, second == 't' ? LR_UV : LR_NORMAL);
            return read_vertex(r, LR_POSITION);
        }
        /* Skipping a mistyped vertex would silently shift every index after it. */
        bool other_keyword = ((*end | ' ') >= 'a' && (*end | ' ') <= 'z') || *end == '_';
        return other_keyword ||
               lr_fail(r->error, LR_ERROR_FORMAT, "expected a space after '%.*s' in '%.*s'",
                       (int)(end - at), at, lr_word_length(at), at);
    }
    uint32_t number;
    if (lr_take_word(&r->at, "usemtl"))
        return read_material_name(r);
    if (lr_take_word(&r->at, "mtllib"))
        return lr_names_add(&r->libraries, lr_trim_name(r->at), &number, r->error);
    if (lr_take_word(&r->at, "o"))
        return read_part_name(r, true);
    if (lr_take_word(&r->at, "g"))
        return read_part_name(r, false);
    if (lr_take_word(&r->at, "s"))
        r->builder->smoothing_group = smoothing_group_of(r->at);
    else if (lr_take_word(&r->at, "l") || lr_take_word(&r->at, "cstype"))
        r->builder->has_lines = true;
    return true;
}

static bool read_statements(obj_reader *r)
{
    lr_lines *lines = r->lines;
    while (lr_lines_next(lines, r->error)) {
        if (!lines->statement)
            return true;
        if (!read_statement(r))
            return lr_fail_within(r->error, "%s:%zu: ", lines->path, lr_lines_number(lines, r->at));
    }
    return false;
}

static bool add_early_face(obj_reader *r, const early_face *face, const lr_corner *corners)
{
    for (size_t i = 0; i < face->corner_count; i++)
        for (lr_attribute attribute = 0; attribute < LR_ATTRIBUTE_COUNT; attribute++) {
            uint32_t index = corners[i].index[attribute];
            if (index != LR_NO_INDEX && index >= r->builder->counts[attribute])
                return fail_index(r, attribute, index + 1LL);
        }
    r->builder->smoothing_group = face->smoothing_group;
    return lr_builder_add_face(r->builder, corners, face->corner_count, face->material, r->error);
}

static bool add_early_faces(obj_reader *r)
{
    const lr_corner *corners = r->corners.items;
    if (r->early_faces.count > 0) /* they come out of order, so a part is no longer one range */
        lr_builder_drop_parts(r->builder);
    for (size_t i = 0; i < r->early_faces.count; i++) {
        const early_face *face = &r->early_faces.items[i];
        if (!add_early_face(r, face, corners))
            return lr_fail_within(r->error, "%s:%zu: ", r->lines->path, face->line);
        corners += face->corner_count;
    }
    return true;
}

/* Cuts the first name off a list of libraries. Names may hold spaces, so one ends with ".mtl". */
static char *take_library_name(char **list)
{
    char *name = *list, *at = name;
    while (*at && !lr_take_word(&at, ".mtl") && !lr_take_word(&at, ".mtl\""))
        at++;
    if (*at == '#')
        *at = '\0';
    else if (*at)
        at[-1] = '\0';
    *list = at;
    return lr_trim_name(name);
}

/* A library that cannot be had is a warning, and clears `complete`. */
static bool read_library(obj_reader *r, const char *name, lr_assets *assets, bool *complete)
{
    lr_path path;
    lr_error cause;
    if (!lr_locate(r->lines->path, name, &path))
        lr_set_error(&cause, LR_ERROR_FILE, "%s: cannot find the material library '%s'",
                     r->lines->path, name);
    else if (lr_mtl_read(path.text, &r->materials, r->builder->materials.items, assets, &cause))
        return true;
    *complete = false;
    return lr_assets_tolerate(assets, &cause, r->error);
}

/* Done last, so that the order of mtllib and usemtl does not matter, and so that no texture is
 * read for a material that no face uses. */
static bool read_materials(obj_reader *r, lr_assets *assets)
{
    lr_builder *builder = r->builder;
    for (size_t i = 0; i < r->materials.list.count; i++)
        if (!lr_array_push(&builder->materials, NULL, r->error))
            return false;
    bool complete = true;
    for (size_t i = 0; i < r->libraries.list.count; i++)
        for (char *list = r->libraries.list.items[i]; *list;)
            if (!read_library(r, take_library_name(&list), assets, &complete))
                return false;
    for (size_t i = 0; i < builder->materials.count; i++) {
        const lr_material *material = builder->materials.items[i];
        builder->bump_in_uv_units |= material && lr_material_definition(material).bump.texture;
    }
    for (size_t i = 0; complete && i < r->materials.list.count; i++) {
        const char *name = r->materials.list.items[i];
        if (!builder->materials.items[i] && *name && strcmp(name, "(null)") != 0)
            lr_assets_warn(assets, "%s: the material '%s' is not defined%s", r->lines->path, name,
                           r->libraries.list.count ? "" : ", and there is no mtllib");
    }
    return true;
}

bool lr_obj_read(lr_lines *lines, lr_assets *assets, lr_builder *builder, lr_error *error)
{
    obj_reader r = {.lines = lines, .builder = builder, .error = error, .material = LR_NO_INDEX};
    bool ok = read_statements(&r) && add_early_faces(&r) && read_materials(&r, assets);
    lr_builder_decode_colors(builder);
    lr_names_free(&r.libraries);
    lr_names_free(&r.materials);
    free(r.material_name.items);
    free(r.early_faces.items);
    free(r.corners.items);
    return ok;
}

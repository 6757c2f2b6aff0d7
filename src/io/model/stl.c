/* STL, binary or text: loose triangles. Their normals are not used, since many are wrong. */
#include "base/error.h"
#include "base/index_map.h"
#include "base/interrupt.h"
#include "base/vec3.h"
#include "io/file.h"
#include "io/model/readers.h"
#include "io/model/words.h"

#include <string.h>

enum { HEADER_SIZE = 80, BODY_START = 84, RECORD_SIZE = 50, COLOR_FLAG = 0x8000 };

typedef struct {
    lr_assets *assets;
    lr_builder *builder;
    lr_error *error;
    bool joins;            /* corners that are equal become one vertex */
    lr_index_map vertices; /* from the hash of a position and colour, if it joins */
    LR_ARRAY(lr_corner) corners;
    char *at; /* in a text file */
} stl_reader;

/* `color` is sRGB, or NULL. */
static bool push_corner(stl_reader *r, const double position[3], const lr_vec3 *color)
{
    uint32_t vertex = (uint32_t)r->builder->counts[LR_POSITION], earlier = LR_NO_INDEX;
    if (r->joins) {
        /* Adding 0 makes the two zeros alike. */
        lr_vec3 identity[] = {{position[0] + 0, position[1] + 0, position[2] + 0},
                              color ? *color : vec3_splat(-1)};
        uint64_t hash = lr_key_of_bytes(identity, sizeof identity).low;
        earlier = lr_index_map_find(&r->vertices, hash);
        if (earlier == LR_NO_INDEX && !lr_index_map_add(&r->vertices, hash, vertex, r->error))
            return false;
    }
    if (earlier != LR_NO_INDEX)
        vertex = earlier;
    else if (!lr_builder_add(r->builder, LR_POSITION, position, r->error) ||
             (color && !lr_builder_add_color(r->builder, *color, r->error)))
        return false;
    lr_corner corner = {{vertex, LR_NO_INDEX, LR_NO_INDEX}};
    return lr_array_push(&r->corners, corner, r->error);
}

static bool end_facet(stl_reader *r)
{
    size_t count = r->corners.count;
    r->corners.count = 0;
    if (count < 3)
        return lr_fail(r->error, LR_ERROR_FORMAT, "a facet needs 3 vertices, got %zu", count);
    return lr_builder_add_face(r->builder, r->corners.items, count, 0, r->error);
}

/* ---- Binary ---- */

/* The four bytes after "COLOR=", with which Materialise Magics gives the part's colour; or NULL. */
static const unsigned char *find_part_color(const unsigned char *header)
{
    for (size_t i = 0; i + 10 <= HEADER_SIZE; i++)
        if (memcmp(header + i, "COLOR=", 6) == 0)
            return header + i + 6;
    return NULL;
}

/* A facet's last two bytes may hold a colour of 5 bits a channel. VisCAM puts blue lowest, and sets
 * the flag. Magics puts red lowest, and sets the flag where the part's colour holds instead.
 * MeshLab, whose headers start with "VCG", has Magics's order and VisCAM's flag. */
static bool find_facet_color(const unsigned char *header, const unsigned char *part_color,
                             unsigned bits, lr_vec3 *color)
{
    double low = (bits & 31) / 31.0, middle = (bits >> 5 & 31) / 31.0,
           high = (bits >> 10 & 31) / 31.0;
    if (!part_color) {
        *color = (lr_vec3){high, middle, low};
        return bits & COLOR_FLAG;
    }
    if (bits & COLOR_FLAG ? memcmp(header, "VCG", 3) == 0 : bits != 0)
        *color = (lr_vec3){low, middle, high};
    else
        *color = vec3_scale((lr_vec3){part_color[0], part_color[1], part_color[2]}, 1 / 255.0);
    return true;
}

static size_t declared_count(const lr_buffer *file)
{
    uint32_t count;
    memcpy(&count, file->bytes + HEADER_SIZE, sizeof count);
    return count;
}

static bool read_binary(stl_reader *r, const lr_buffer *file)
{
    if (file->size < BODY_START)
        return lr_fail(r->error, LR_ERROR_FORMAT, "the file is cut short, or is not an STL file");
    size_t count = declared_count(file), room = (file->size - BODY_START) / RECORD_SIZE;
    if (count == 0) /* a writer that streams may never go back to fill it in */
        count = (file->size - BODY_START) % RECORD_SIZE == 0 ? room : 0;
    if (count > room)
        return lr_fail(r->error, LR_ERROR_FORMAT,
                       "the file is cut short, or is not an STL file: it declares %zu triangles, "
                       "and has room for %zu",
                       count, room);
    if (!lr_check_model_size("triangles", count, r->error))
        return false;
    if (count < room)
        lr_assets_warn(r->assets, "%s: the %zu bytes after the last triangle are ignored",
                       r->assets->model_path, file->size - BODY_START - count * RECORD_SIZE);
    const unsigned char *part_color = find_part_color(file->bytes);
    for (size_t i = 0; i < count; i++) {
        const unsigned char *record = file->bytes + BODY_START + i * RECORD_SIZE;
        float vectors[4][3]; /* the normal, then the corners */
        memcpy(vectors, record, sizeof vectors);
        lr_vec3 color;
        bool colored =
            find_facet_color(file->bytes, part_color, record[48] | record[49] << 8, &color);
        for (size_t j = 1; j <= 3; j++)
            if (!push_corner(r, (double[]){vectors[j][0], vectors[j][1], vectors[j][2]},
                             colored ? &color : NULL))
                return false;
        if (!end_facet(r) || !lr_keep_going(r->error))
            return false;
    }
    return true;
}

/* ---- Text ---- */

static bool fail_cut_short(stl_reader *r)
{
    return lr_fail(r->error, LR_ERROR_FORMAT, "the file is cut short: it has no endsolid");
}

static bool read_text_vertex(stl_reader *r)
{
    double position[3];
    for (size_t i = 0; i < 3; i++)
        if (!lr_take_number(&r->at, &position[i]))
            return *lr_skip_word(r->at) ? lr_fail_number(r->at, r->error) : fail_cut_short(r);
    return push_corner(r, position, NULL);
}

/* Steps over the rest of the line, unless the whole solid is on it. */
static void skip_name(stl_reader *r)
{
    while (*r->at && *r->at != '\n' && *r->at != '\r' && !lr_starts_with(r->at, "facet normal "))
        r->at++;
    r->at = lr_skip_blanks(r->at);
}

static bool read_text(stl_reader *r)
{
    bool in_solid = false;
    while (*r->at) {
        bool ok = true;
        if (lr_take_word(&r->at, "vertex")) {
            ok = read_text_vertex(r);
            in_solid = true;
        } else if (lr_take_word(&r->at, "endfacet") || lr_take_word(&r->at, "endloop") ||
                   lr_take_word(&r->at, "facet")) {
            ok = r->corners.count == 0 || end_facet(r);
        } else if (lr_starts_with(r->at, "solid") || lr_starts_with(r->at, "end solid") ||
                   lr_starts_with(r->at, "endsolid")) {
            in_solid = lr_starts_with(r->at, "solid");
            ok = r->corners.count == 0 || end_facet(r);
            skip_name(r);
        } else {
            r->at = lr_skip_word(r->at);
        }
        if (!ok || !lr_keep_going(r->error))
            return false;
    }
    return !in_solid || fail_cut_short(r);
}

static size_t line_number(const char *start, const char *place)
{
    size_t line = 1;
    for (const char *at = start; at < place; at++)
        line += *at == '\n' || (*at == '\r' && at[1] != '\n');
    return line;
}

/* Binary headers often start with "solid" too. Their count gives them away: it fits the size, or
 * else, being below 2^24, has a zero byte. */
static bool is_text(const lr_buffer *file, const char *first_word)
{
    if (file->size >= BODY_START &&
        (file->size == BODY_START + declared_count(file) * RECORD_SIZE ||
         memchr(file->bytes, 0, BODY_START)))
        return false;
    return lr_starts_with(first_word, "solid");
}

bool lr_stl_read(lr_choice smooth, lr_assets *assets, lr_builder *builder, lr_error *error)
{
    lr_buffer file;
    if (!lr_read_file(assets->model_path, &file, error))
        return false;
    char *start = lr_skip_byte_order_mark((char *)file.bytes);
    stl_reader r = {.assets = assets,
                    .builder = builder,
                    .error = error,
                    .joins = smooth == LR_ON,
                    .at = lr_skip_blanks(start)};
    bool ok = is_text(&file, r.at)
                  ? read_text(&r) || lr_fail_within(error, "%s:%zu: ", assets->model_path,
                                                    line_number(start, r.at))
                  : read_binary(&r, &file) || lr_fail_within(error, "%s: ", assets->model_path);
    lr_builder_decode_colors(builder);
    lr_buffer_free(&file);
    lr_index_map_free(&r.vertices);
    free(r.corners.items);
    return ok;
}

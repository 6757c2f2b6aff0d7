#include "bind/bulk.h"

#include "base/vec3.h"
#include "bind/color.h"
#include "bind/vec3.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "float32 strings are used in place");

static const char bulk_forms[] = "a list, a flat list of numbers or a string of float32";

static size_t width_of(lrb_layout layout)
{
    if (layout == LRB_NUMBERS)
        return 1;
    return layout == LRB_PAIRS ? 2 : 3;
}

static void check_limit(lua_State *L, const lrb_given *given, size_t count)
{
    if (count > LR_MAX_PRIMITIVES)
        lrb_raise(L, "%s: %s has %zu entries, past the limit of %d", given->function,
                  given->field->name, count, LR_MAX_PRIMITIVES);
}

static size_t count_groups(lua_State *L, const lrb_given *given, size_t length, size_t group,
                           const char *unit)
{
    if (length % group != 0)
        lrb_raise(L, "%s: the length of %s must be a multiple of %zu %s, got %zu", given->function,
                  given->field->name, group, unit, length);
    check_limit(L, given, length / group);
    return length / group;
}

static bool starts_with_number(lua_State *L, int table)
{
    bool number = lua_rawgeti(L, table, 1) == LUA_TNUMBER;
    lua_pop(L, 1);
    return number;
}

static lrb_text entry_name(const lrb_given *given, size_t i)
{
    return lrb_format("%s[%zu]", given->field->name, i + 1);
}

/* ---- Floats ---- */

/* Each reads the entry on top of the stack. Its name is formatted only if it is wrong. */
typedef void entry_reader(lua_State *L, const lrb_given *given, size_t i, float *floats);

static void read_number(lua_State *L, const lrb_given *given, size_t i, float *floats)
{
    double number = lua_type(L, -1) == LUA_TNUMBER ? lua_tonumber(L, -1) : NAN;
    if (!isfinite(number))
        lrb_check_number(L, -1, given->function, entry_name(given, i).text);
    floats[i] = (float)number;
}

static void read_pair(lua_State *L, const lrb_given *given, size_t i, float *floats)
{
    double uv[2];
    if (!lrb_to_numbers(L, -1, uv, 2))
        lrb_check_numbers(L, -1, given->function, entry_name(given, i).text, "{u, v}", uv, 2);
    floats[2 * i] = (float)uv[0];
    floats[2 * i + 1] = (float)uv[1];
}

static void read_point(lua_State *L, const lrb_given *given, size_t i, float *floats)
{
    lr_vec3 point;
    if (!lrb_to_vec3(L, -1, &point))
        point = lrb_check_vec3(L, -1, given->function, entry_name(given, i).text);
    vec3_to_floats(point, floats + 3 * i);
}

static void read_color(lua_State *L, const lrb_given *given, size_t i, float *floats)
{
    lr_vec3 color;
    if (!lrb_to_color(L, -1, &color))
        color = lrb_check_color(L, -1, given->function, entry_name(given, i).text);
    vec3_to_floats(color, floats + 3 * i);
}

static bool is_list_of(lua_State *L, int index, lrb_layout layout)
{
    const lrb_list *list = lrb_test(L, index, &lrb_list_class);
    return list && list->array.layout == layout;
}

/* Replaces a list that has an origin with a copy that has none. */
static void add_origin(lua_State *L, const lrb_given *given)
{
    const lrb_list *list = lrb_test(L, given->index, &lrb_list_class);
    if (!list || vec3_max_abs(list->origin) == 0)
        return;
    size_t count = list->array.count;
    lrb_list *copy = lrb_new_list(L, LRB_VECTORS, count, 3 * count * sizeof(float));
    copy->array.stride = 3;
    lrb_check(L, given->index, &lrb_list_class, given->function, given->field->name);
    for (size_t i = 0; i < count; i++) {
        lr_vec3 point = vec3_from_floats((const float *)list->array.items + i * list->array.stride);
        vec3_to_floats(vec3_add(point, list->origin), (float *)copy->storage + 3 * i);
    }
    lua_replace(L, given->index);
}

/* Strings and lists stay as they are; a table becomes a list. */
static void prepare_floats(lua_State *L, const lrb_given *given, lrb_layout layout,
                           entry_reader *read_entry)
{
    add_origin(L, given);
    if (lua_type(L, given->index) == LUA_TSTRING || is_list_of(L, given->index, layout))
        return;
    size_t width = width_of(layout);
    size_t length =
        lrb_check_list(L, given->index, given->function, given->field->name, bulk_forms);
    bool flat = starts_with_number(L, given->index);
    size_t count = count_groups(L, given, length, flat ? width : 1, "numbers");
    lrb_list *list = lrb_new_list(L, layout, count, count * width * sizeof(float));
    list->array.stride = width;
    for (size_t i = 0; i < length; i++) {
        lua_rawgeti(L, given->index, (lua_Integer)i + 1);
        (flat ? read_number : read_entry)(L, given, i, (float *)list->storage);
        lua_pop(L, 1);
    }
    lua_replace(L, given->index);
}

static void store_list(lua_State *L, const lrb_given *given, void *member)
{
    const lrb_list *list =
        lrb_check(L, given->index, &lrb_list_class, given->function, given->field->name);
    lrb_array *array = member;
    *array = list->array;
    array->owner = NULL;
}

static void store_floats(lua_State *L, const lrb_given *given, lrb_layout layout, lrb_array *array)
{
    if (lua_type(L, given->index) != LUA_TSTRING) {
        store_list(L, given, array);
        return;
    }
    size_t bytes, width = width_of(layout);
    const char *items = lua_tolstring(L, given->index, &bytes);
    size_t count = count_groups(L, given, bytes, width * sizeof(float), "bytes");
    *array = (lrb_array){.items = items, .count = count, .stride = width, .layout = layout};
}

static void prepare_points(lua_State *L, const lrb_given *given)
{
    prepare_floats(L, given, LRB_VECTORS, read_point);
}

static void prepare_colors(lua_State *L, const lrb_given *given)
{
    prepare_floats(L, given, LRB_VECTORS, read_color);
}

static void store_vectors(lua_State *L, const lrb_given *given, void *member)
{
    store_floats(L, given, LRB_VECTORS, member);
}

static void prepare_uvs(lua_State *L, const lrb_given *given)
{
    prepare_floats(L, given, LRB_PAIRS, read_pair);
}

static void store_uvs(lua_State *L, const lrb_given *given, void *member)
{
    store_floats(L, given, LRB_PAIRS, member);
}

static void prepare_radii(lua_State *L, const lrb_given *given)
{
    if (lua_type(L, given->index) != LUA_TNUMBER) {
        prepare_floats(L, given, LRB_NUMBERS, read_number);
        return;
    }
    double radius = lrb_check_number(L, given->index, given->function, given->field->name);
    void *shared = lrb_new_list(L, LRB_NUMBERS, 1, sizeof(float))->storage;
    *(float *)shared = (float)radius;
    lua_replace(L, given->index);
}

static void store_radii(lua_State *L, const lrb_given *given, void *member)
{
    store_floats(L, given, LRB_NUMBERS, member);
}

const lrb_kind lrb_points_kind = {sizeof(lrb_array), prepare_points, .store = store_vectors};
const lrb_kind lrb_colors_kind = {sizeof(lrb_array), prepare_colors, .store = store_vectors};
const lrb_kind lrb_uvs_kind = {sizeof(lrb_array), prepare_uvs, .store = store_uvs};
const lrb_kind lrb_radii_kind = {sizeof(lrb_array), prepare_radii, .store = store_radii};

/* ---- Faces ---- */

/* Pops a vertex's number, which is part of faces[i + 1], and gives its index. */
static uint32_t pop_corner(lua_State *L, const lrb_given *given, size_t i)
{
    lua_Integer number = lua_type(L, -1) == LUA_TNUMBER ? lua_tointeger(L, -1) : 0;
    if (number < 1 || number > LR_MAX_PRIMITIVES)
        lrb_raise(L, "%s: %s must hold vertex numbers, counted from 1, got %s", given->function,
                  entry_name(given, i).text, lrb_show(L, -1).text);
    lua_pop(L, 1);
    return (uint32_t)(number - 1);
}

/* Pushes faces[i + 1] and gives its number of corners. */
static size_t push_face(lua_State *L, const lrb_given *given, size_t i)
{
    size_t corners =
        lua_rawgeti(L, given->index, (lua_Integer)i + 1) == LUA_TTABLE ? lua_rawlen(L, -1) : 0;
    if (corners < 3)
        lrb_raise_expected(L, -1, given->function, entry_name(given, i).text,
                           "a list of 3 or more vertex numbers");
    return corners;
}

static void push_flat_faces(lua_State *L, const lrb_given *given, size_t length)
{
    size_t count = count_groups(L, given, length, 3, "numbers");
    uint32_t *next =
        (uint32_t *)lrb_new_list(L, LRB_TRIANGLES, count, length * sizeof *next)->storage;
    for (size_t i = 0; i < length; i++) {
        lua_rawgeti(L, given->index, (lua_Integer)i + 1);
        *next++ = pop_corner(L, given, i);
    }
}

static void push_listed_faces(lua_State *L, const lrb_given *given, size_t count)
{
    size_t triangles = 0;
    for (size_t i = 0; i < count; i++) {
        triangles += push_face(L, given, i) - 2;
        lua_pop(L, 1);
        check_limit(L, given, triangles);
    }
    bool polygons = triangles > count;
    size_t room = triangles + 2 * count + (polygons ? count : 0);
    lrb_list *list =
        lrb_new_list(L, polygons ? LRB_POLYGONS : LRB_TRIANGLES, count, room * sizeof(uint32_t));
    uint32_t *next = (uint32_t *)list->storage, *end = next + room;
    for (size_t i = 0; i < count; i++) {
        size_t corners = push_face(L, given, i);
        if (corners + polygons > (size_t)(end - next)) /* a finalizer edited the table */
            lrb_raise(L, "%s: faces changed while they were being read", given->function);
        if (polygons)
            *next++ = (uint32_t)corners;
        for (size_t corner = 1; corner <= corners; corner++) {
            lua_rawgeti(L, -1, (lua_Integer)corner);
            *next++ = pop_corner(L, given, i);
        }
        lua_pop(L, 1);
    }
}

static void prepare_faces(lua_State *L, const lrb_given *given)
{
    if (is_list_of(L, given->index, LRB_TRIANGLES))
        return;
    size_t length = lrb_check_list(L, given->index, given->function, given->field->name,
                                   "a list of index lists, or flat triples");
    if (starts_with_number(L, given->index))
        push_flat_faces(L, given, length);
    else
        push_listed_faces(L, given, length);
    lua_replace(L, given->index);
}

const lrb_kind lrb_faces_kind = {sizeof(lrb_array), prepare_faces, .store = store_list};

/* ---- Reading back ---- */

void lrb_get_array(lua_State *L, const lrb_field *field)
{
    lrb_list *view = lrb_new_list(L, LRB_NUMBERS, 0, 0);
    const lrb_class *type = lrb_class_of(L, 1);
    lrb_definition definition;
    type->record->load(lrb_self(L, type, type->name), &definition);
    const lrb_array *array = (const lrb_array *)(definition.bytes + field->offset);
    if (!array->items) {
        lua_pushnil(L);
    } else if (array->stride == 0) {
        lua_pushnumber(L, *(const float *)array->items);
    } else {
        view->array = *array;
        view->box.handle = lr_retain(array->owner);
    }
}

bool lrb_match_count(const lrb_array *array, const char *name, size_t count, const char *noun,
                     lr_error *error)
{
    return !array->items || array->count == count ||
           lrb_refuse(error, "%s must have one entry for each of the %zu %s, got %zu", name, count,
                      noun, array->count);
}

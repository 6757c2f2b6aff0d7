#include "bind/camera.h"

#include "base/vec3.h"
#include "bind/bind.h"
#include "bind/kinds.h"
#include "bind/scene.h"

typedef struct {
    lrb_box box; /* empty */
    lr_camera camera;
} camera_box;

typedef struct {
    lr_camera core;
    bool aimed; /* lookfrom, lookat and vup are in use */
} camera_def;

static lr_camera *self(lua_State *L, const char *function)
{
    return &((camera_box *)lrb_self(L, &lrb_camera_class, function))->camera;
}

void lrb_push_camera(lua_State *L, const lr_camera *camera)
{
    ((camera_box *)lrb_new_record(L, &lrb_camera_class))->camera = *camera;
}

const lr_camera *lrb_opt_camera(lua_State *L, int index, const char *function)
{
    if (lua_isnoneornil(L, index))
        return NULL;
    if (!lrb_test(L, index, &lrb_camera_class))
        lrb_raise_expected(L, index, function, "camera", "a camera or nil");
    return &((camera_box *)lrb_check(L, index, &lrb_camera_class, function, "camera"))->camera;
}

/* ---- Fields ---- */

/* The core's zero means "y, unless the camera looks along it". */
static void store_up(lua_State *L, const lrb_given *given, void *member)
{
    lrb_vec3_kind.store(L, given, member);
    if (vec3_max_abs(*(lr_vec3 *)member) == 0)
        lrb_raise(L, "%s: vup must not be zero", given->function);
}

static void push_up(lua_State *L, const void *member)
{
    lr_vec3 up = *(const lr_vec3 *)member;
    lrb_push_vec3(L, vec3_max_abs(up) == 0 ? (lr_vec3){0, 1, 0} : up);
}

static const lrb_kind lrb_up_kind = {sizeof(lr_vec3), .store = store_up, .push = push_up};

static void camera_defaults(int kind, void *definition)
{
    (void)kind;
    *(camera_def *)definition = (camera_def){lr_camera_defaults(), .aimed = true};
}

static void camera_load(const lrb_box *box, void *definition)
{
    const lr_camera *camera = &((const camera_box *)box)->camera;
    *(camera_def *)definition = (camera_def){*camera, .aimed = !camera->has_transform};
}

/* Giving one way of aiming clears the other. */
static bool camera_commit(lrb_box *box, void *definition, const lrb_edit *edit, lr_error *error)
{
    lr_camera *camera = definition;
    bool aims = lrb_edit_sets(edit, "lookfrom") || lrb_edit_sets(edit, "lookat") ||
                lrb_edit_sets(edit, "vup");
    if (lrb_edit_sets(edit, "transform")) {
        if (aims)
            return lrb_refuse(error, "give either transform, or lookfrom, lookat and vup");
        lr_camera defaults = lr_camera_defaults();
        camera->lookfrom = defaults.lookfrom;
        camera->lookat = defaults.lookat;
        camera->vup = defaults.vup;
    } else if (aims && camera->has_transform) {
        camera->has_transform = false;
        camera->has_transform2 = lrb_edit_sets(edit, "transform2");
    }
    if (!lr_camera_check(camera, error))
        return false;
    ((camera_box *)box)->camera = *camera;
    return true;
}

/* ---- Methods ---- */

static int camera_frame(lua_State *L)
{
    lr_camera *camera = self(L, "camera:frame");
    lrb_limit_arguments(L, "camera:frame", 3);
    double aspect = lua_isnil(L, 3) ? 16.0 / 9 : lrb_check_number(L, 3, "camera:frame", "aspect");
    lr_bounds bounds = lrb_check_bounds(L, 2, "camera:frame");
    lr_error error;
    if (!lr_camera_frame(camera, &bounds, aspect, &error))
        lrb_raise_error(L, "camera:frame", &error);
    lua_settop(L, 1);
    return 1;
}

static int check_side(lua_State *L, int index, const char *function, const char *field)
{
    return lrb_check_range(L, index, function, field, 1, LR_MAX_IMAGE_SIDE);
}

static int camera_project(lua_State *L)
{
    const lr_camera *camera = self(L, "camera:project");
    lr_vec3 point = lrb_check_vec3(L, 2, "camera:project", "point"), projected;
    int width = check_side(L, 3, "camera:project", "width");
    int height = check_side(L, 4, "camera:project", "height");
    lr_error error;
    if (!lr_camera_project(camera, point, width, height, &projected, &error))
        lrb_raise_error(L, "camera:project", &error);
    lua_pushnumber(L, projected.x);
    lua_pushnumber(L, projected.y);
    lua_pushnumber(L, projected.z);
    return 3;
}

static void push_square_matrix(lua_State *L, const double *const *rows, int size)
{
    lua_createtable(L, size, 0);
    for (int row = 0; row < size; row++) {
        lrb_push_numbers(L, rows[row], size);
        lua_rawseti(L, -2, row + 1);
    }
}

static int camera_matrices(lua_State *L)
{
    static const double last_row[4] = {0, 0, 0, 1};
    const lr_camera *camera = self(L, "camera:matrices");
    int width = check_side(L, 2, "camera:matrices", "width");
    int height = check_side(L, 3, "camera:matrices", "height");
    double k[3][3];
    lr_transform view;
    lr_error error;
    if (!lr_camera_matrices(camera, width, height, k, &view, &error))
        lrb_raise_error(L, "camera:matrices", &error);
    push_square_matrix(L, (const double *[]){k[0], k[1], k[2]}, 3);
    push_square_matrix(L, (const double *[]){view.m[0], view.m[1], view.m[2], last_row}, 4);
    return 2;
}

/* ---- The class ---- */

LRB_CHECK_DEFINITION(camera_def);
static const lrb_record record = {.size = sizeof(camera_box),
                                  .defaults = camera_defaults,
                                  .load = camera_load,
                                  .commit = camera_commit};

#define FIELD(name, kind) LRB_FIELD(#name, kind, camera_def, core.name)

static const lrb_field fields[] = {
    {FIELD(lookfrom, vec3), .flag = offsetof(camera_def, aimed)},
    {FIELD(lookat, vec3), .flag = offsetof(camera_def, aimed)},
    {FIELD(vup, up), .flag = offsetof(camera_def, aimed)},
    {FIELD(transform, transform), .flag = offsetof(camera_def, core.has_transform)},
    {FIELD(transform2, transform), .flag = offsetof(camera_def, core.has_transform2)},
    {FIELD(vfov, number)},
    {FIELD(defocus_angle, number)},
    {FIELD(focus_dist, positive)},
    {FIELD(projection, choice), .choices = LRB_NAMES("perspective", "orthographic", "panorama")},
    {FIELD(view_height, positive)},
    {0},
};

static const luaL_Reg methods[] = {
    {"frame", camera_frame},
    {"project", camera_project},
    {"matrices", camera_matrices},
    {NULL, NULL},
};

const lrb_class lrb_camera_class = {"camera", .methods = methods, .fields = fields,
                                    .record = &record, .boxed = true};

void lrb_open_camera(lua_State *L, int rt)
{
    lrb_add_constructor(L, rt, &lrb_camera_class);
}

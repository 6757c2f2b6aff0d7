#include "scene/nesting.h"
#include "scene_support.h"

static lr_error error;

static void bad_shapes_are_refused_by_name(void **state)
{
    (void)state;
#define AT(field) offsetof(lr_object_def, field)
    static const struct {
        lr_object_kind kind;
        size_t offset;
        double value;
        const char *message; /* NULL if the value is fine */
    } cases[] = {
        {LR_SPHERE, AT(sphere.radius), 0, "radius must not be 0"},
        {LR_SPHERE, AT(sphere.radius), -1, NULL},
        {LR_SPHERE, AT(sphere.radius), 1e-300, "radius must be at least 1e-12"},
        {LR_SPHERE, AT(sphere.center.y), NAN, "center must be finite, got nan"},
        {LR_SPHERE, AT(sphere.center.z), -2e12, "at most 1e+12 in magnitude, got -2e+12"},
        {LR_PLANE, AT(plane.normal.y), 0, "normal must not be zero"},
        {LR_QUAD, AT(quad.v.x), 1e10, "u and v must not be parallel"},
        {LR_BOX, AT(box.max.y), 0, NULL},
        {LR_BOX, AT(box.max.y), -1, "min must not be above max"},
        {LR_DISK, AT(disk.radius), -1, "radius must be positive, got -1"},
        {LR_CYLINDER, AT(cylinder.to.y), 0, "from and to must differ"},
        {LR_POINT_LIGHT, AT(light.strength.x), -1, "intensity must not be negative"},
        {LR_SPOT_LIGHT, AT(light.angle), 0, "angle must be positive"},
        {LR_SUN_LIGHT, AT(light.angle), 0, NULL},
        {LR_SUN_LIGHT, AT(light.strength.z), INFINITY, "irradiance must be finite"},
        {LR_SUN_LIGHT, AT(light.direction.y), 0, "direction must not be zero"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        lr_object_def def = lr_object_defaults(cases[i].kind);
        memcpy((char *)&def + cases[i].offset, &cases[i].value, sizeof(double));
        lr_object *object = lr_object_create(&def, &error);
        if (cases[i].message)
            expect_refusal(object, cases[i].message);
        else
            assert_non_null(object);
        lr_release(object);
    }
    lr_transform flat = lr_scale((lr_vec3){1, 0, 1});
    lr_object_def def = lr_object_defaults(LR_SPHERE);
    def.transform2 = &flat;
    expect_refusal(lr_object_create(&def, &error), "transform2 must be invertible");
    def = group_def((lr_object *[]){NULL}, 1);
    expect_refusal(lr_object_create(&def, &error), "member 1 is missing");
}

static void inputs_are_copied_and_a_definition_can_be_fed_back(void **state)
{
    (void)state;
    char name[] = "pair";
    lr_transform move = lr_translate((lr_vec3){1, 2, 3});
    lr_object *members[] = {new_object(lr_object_defaults(LR_SPHERE)),
                            new_object(lr_object_defaults(LR_POINT_LIGHT))};
    lr_object_def def = group_def(members, 2);
    def.name = name;
    def.transform = &move;
    lr_object *group = new_object(def);
    name[0] = 'h';
    move = lr_identity();
    lr_release(members[0]);
    lr_release(members[1]);

    def = *lr_object_definition(group);
    def.transform2 = def.transform;
    assert_true(lr_object_update(group, &def, &error));
    def = *lr_object_definition(group);
    def.group.members++;
    def.group.count = 1;
    assert_true(lr_object_update(group, &def, &error));
    def = *lr_object_definition(group);
    assert_string_equal(def.name, "pair");
    expect_vec3(lr_transform_column(def.transform2, 3), 1, 2, 3, 0);
    assert_int_equal(lr_object_definition(def.group.members[0])->kind, LR_POINT_LIGHT);
    def = lr_object_defaults(LR_BOX);
    expect_refusal(lr_object_update(group, &def, &error), "cannot change");
    lr_release(group);
}

/* Wraps `inner` in groups of `copies` members until that is refused. Takes over `inner`. */
static lr_object *wrap_until_refused(lr_object *inner, size_t copies, int *levels)
{
    for (*levels = 0;; ++*levels) {
        lr_object_def def = group_def((lr_object *[]){inner, inner}, copies);
        lr_object *outer = lr_object_create(&def, &error);
        if (!outer)
            return inner;
        lr_release(inner);
        inner = outer;
    }
}

static void nesting_is_limited_from_outside_and_from_within(void **state)
{
    (void)state;
    int levels;
    lr_object *core = new_object(group_def(NULL, 0)), *extra = new_object(group_def(NULL, 0));
    lr_object *top = wrap_until_refused(lr_retain(core), 1, &levels);
    assert_int_equal(levels + 1, LR_MAX_NESTING);
    assert_int_equal(error.status, LR_ERROR_LIMIT);
    lr_object_def def = group_def(&extra, 1);
    expect_refusal(lr_object_update(core, &def, &error), "the limit is 64 levels");
    def = group_def(&top, 1);
    expect_refusal(lr_object_update(core, &def, &error), "must not contain itself");
    lr_release(top);
    def = group_def(&extra, 1);
    assert_true(lr_object_update(core, &def, &error));
    lr_release(core);
    lr_release(extra);
}

static void doubling_is_refused_without_being_expanded(void **state)
{
    (void)state;
    int levels;
    lr_object *ball = new_object(lr_object_defaults(LR_SPHERE));
    lr_object *core = new_object(group_def(NULL, 0));
    lr_object *top = wrap_until_refused(lr_retain(core), 2, &levels);
    assert_int_equal(lr_object_placements(top), (1ULL << 36) - 1);
    expect_text(error.message, "the limit is 100000000000");
    lr_object_def def = group_def(&ball, 1);
    expect_refusal(lr_object_update(core, &def, &error), "the limit is 100000000000");

    /* Each half stays within the limit as it grows, but not the two together. */
    lr_scene *scene = lr_scene_create(NULL, &error);
    lr_object *half = lr_object_definition(top)->group.members[0];
    assert_true(lr_scene_add(scene, half, &error) && lr_scene_add(scene, half, &error));
    expect_refusal(lr_scene_add(scene, half, &error), "the limit is 100000000000");
    lr_release(top);
    assert_true(lr_object_update(core, &def, &error));
    size_t placements;
    lr_bounds bounds;
    expect_refusal(lr_scene_measure(scene, &placements, &error), "the limit is 100000000000");
    expect_refusal(lr_scene_bounds(scene, &bounds, &error), "the limit is 100000000000");
    lr_release(scene);
    lr_release(core);
    lr_release(ball);
}

/* The plain walk that the bookkeeping must agree with. Returns the depth. */
static int walk(const lr_object *object, const lr_object *sought, size_t *met, bool *found)
{
    const lr_object_def *def = lr_object_definition(object);
    int depth = 0;
    ++*met;
    *found |= object == sought;
    for (size_t i = 0; i < def->group.count; i++) {
        int below = walk(def->group.members[i], sought, met, found);
        depth = below > depth ? below : depth;
    }
    return depth + 1;
}

static void random_edits_agree_with_a_plain_walk(void **state)
{
    (void)state;
    uint64_t seed = 1;
    lr_object *groups[12];
    for (size_t i = 0; i < LENGTH(groups); i++)
        groups[i] = new_object(group_def(NULL, 0));
    for (int edit = 0; edit < 2000; edit++) {
        lr_object *target = groups[(int)draw(&seed, 0, 12)], *members[3];
        size_t count = (size_t)draw(&seed, 0, 4), met = 0;
        bool cyclic = false;
        for (size_t i = 0; i < count; i++) {
            members[i] = groups[(int)draw(&seed, 0, 12)];
            walk(members[i], target, &met, &cyclic);
        }
        lr_object_def def = group_def(members, count);
        assert_int_equal(lr_object_update(target, &def, &error), !cyclic);

        lr_object *witness = groups[edit % 12];
        met = 0;
        int depth = walk(witness, NULL, &met, &cyclic), levels;
        assert_int_equal(lr_object_placements(witness), met);
        lr_release(wrap_until_refused(lr_retain(witness), 1, &levels));
        assert_int_equal(depth + levels, LR_MAX_NESTING);
    }
    for (size_t i = 0; i < LENGTH(groups); i++)
        lr_release(groups[i]);
}

static void a_scene_keeps_its_objects_in_order(void **state)
{
    (void)state;
    lr_scene *scene = lr_scene_create(NULL, &error);
    for (lr_object_kind kind = LR_PLANE; kind <= LR_DISK; kind++) {
        lr_object *object = new_object(lr_object_defaults(kind));
        assert_true(lr_scene_add(scene, object, &error));
        lr_release(object);
    }
    lr_scene_remove(scene, 1);
    lr_scene_remove(scene, 3);
    assert_int_equal(lr_scene_count(scene), 3);
    assert_int_equal(lr_object_definition(lr_scene_object(scene, 1))->kind, LR_BOX);
    assert_null(lr_scene_object(scene, 3));
    lr_scene_clear(scene);
    assert_int_equal(lr_scene_count(scene), 0);

    lr_scene_def def = *lr_scene_definition(scene);
    expect_vec3(def.background.top, 0.5, 0.7, 1, 0);
    def.background.top.x = -1;
    expect_refusal(lr_scene_update(scene, &def, &error), "top must not be negative");
    def.background.kind = LR_BACKGROUND_IMAGE;
    expect_refusal(lr_scene_update(scene, &def, &error), "source is missing");
    lr_release(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_shapes_are_refused_by_name),
        cmocka_unit_test(inputs_are_copied_and_a_definition_can_be_fed_back),
        cmocka_unit_test(nesting_is_limited_from_outside_and_from_within),
        cmocka_unit_test(doubling_is_refused_without_being_expanded),
        cmocka_unit_test(random_edits_agree_with_a_plain_walk),
        cmocka_unit_test(a_scene_keeps_its_objects_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

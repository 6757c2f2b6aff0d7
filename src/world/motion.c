#include "world/motion.h"

#include "base/transform.h"

/* A chord of 3 degrees strays from its arc by 0.03% of the radius. */
static const double TURN_PER_SEGMENT = 3 * LR_PI / 180;
enum { MAX_SEGMENTS = 256 };

/* One transform of a pose, as the shutter opens and as it shuts. */
typedef struct {
    lr_transform open, shut;
} sweep;

typedef sweep sweep_reader(const lr_pose *pose, uint32_t item);

static sweep transform_sweep(const lr_pose *pose, uint32_t index)
{
    const lr_item *item = &pose->items.items[index];
    const lr_transform *transforms = pose->transforms.items;
    return (sweep){transforms[item->transform], transforms[item->transform2]};
}

static sweep form_sweep(const lr_pose *pose, uint32_t index)
{
    const lr_item *item = &pose->items.items[index];
    return (sweep){lr_item_form(pose, item, false), lr_item_form(pose, item, true)};
}

static sweep view_sweep(const lr_pose *pose, uint32_t unused)
{
    (void)unused;
    return (sweep){pose->views[0].to_world, pose->views[1].to_world};
}

int lr_shot_segments(const lr_shot *shot)
{
    return shot->pose_count > 1 ? shot->pose_count - 1 : 1;
}

int lr_motion_segments(const lr_shot *shot, lr_motion motion)
{
    if (!motion.moves)
        return 0;
    int straight = lr_shot_segments(shot), most = MAX_SEGMENTS / straight;
    return straight * (int)fmax(1, fmin(ceil(motion.turn / TURN_PER_SEGMENT / straight), most));
}

lr_moment lr_moment_at(const lr_shot *shot, double time)
{
    double place = time * (shot->pose_count - 1), whole = floor(place);
    const lr_pose *earlier = &shot->poses[(int)whole];
    return (lr_moment){earlier, place > whole ? earlier + 1 : earlier, place - whole};
}

static lr_transform sweep_at(const lr_shot *shot, sweep_reader *read, uint32_t item, double time)
{
    lr_moment moment = lr_moment_at(shot, time);
    lr_bounding_ball thing =
        shot->balls && read == transform_sweep ? shot->balls[item] : (lr_bounding_ball){0};
    sweep early = read(moment.earlier, item);
    if (time == 0)
        return early.open;
    lr_transform from = lr_blend_about(&early.open, &early.shut, time, thing);
    if (moment.later == moment.earlier)
        return from;
    sweep late = read(moment.later, item);
    lr_transform to = lr_blend_about(&late.open, &late.shut, time, thing);
    return lr_blend_about(&from, &to, moment.part, thing);
}

static double note_step(const lr_transform *from, const lr_transform *to, lr_motion *motion)
{
    if (lr_transform_equal(from, to))
        return 0;
    motion->moves = true;
    return lr_transform_turn(from, to);
}

static void add_motion(const lr_shot *shot, sweep_reader *read, uint32_t item, lr_motion *motion)
{
    sweep before = read(&shot->poses[0], item);
    double within = note_step(&before.open, &before.shut, motion), between = 0;
    for (int i = 1; i < shot->pose_count; i++) {
        sweep now = read(&shot->poses[i], item);
        within = fmax(within, note_step(&now.open, &now.shut, motion));
        between = fmax(between, note_step(&before.open, &now.open, motion));
        before = now;
    }
    motion->turn += within + between * (shot->pose_count - 1);
}

lr_motion lr_item_motion(const lr_shot *shot, uint32_t item)
{
    const lr_item *items = shot->poses[0].items.items;
    bool is_one_pose = shot->pose_count == 1;
    lr_motion motion = {0};
    if (!is_one_pose || items[item].kind == LR_SPHERE)
        add_motion(shot, form_sweep, item, &motion);
    for (; item != LR_NO_INDEX; item = items[item].parent)
        if (!is_one_pose || items[item].transform != items[item].transform2)
            add_motion(shot, transform_sweep, item, &motion);
    return motion;
}

static lr_transform from_origin(const lr_shot *shot, lr_transform to_scene)
{
    to_scene.m[0][3] -= shot->origin.x;
    to_scene.m[1][3] -= shot->origin.y;
    to_scene.m[2][3] -= shot->origin.z;
    return to_scene;
}

static lr_transform carry_out(const lr_shot *shot, uint32_t item, double time,
                              lr_transform to_world)
{
    const lr_item *items = shot->poses[0].items.items;
    bool is_at_top = !items[item].scope;
    for (; item != LR_NO_INDEX; item = items[item].parent) {
        if (time == 0 && !items[item].transform)
            continue;
        lr_transform outer = sweep_at(shot, transform_sweep, item, time);
        to_world = lr_compose(&outer, &to_world);
    }
    return is_at_top ? from_origin(shot, to_world) : to_world;
}

lr_transform lr_item_to_world(const lr_shot *shot, uint32_t item, double time)
{
    return carry_out(shot, item, time, sweep_at(shot, form_sweep, item, time));
}

lr_transform lr_own_space_to_world(const lr_shot *shot, uint32_t item, double time)
{
    return carry_out(shot, item, time, lr_identity());
}

lr_motion lr_view_motion(const lr_shot *shot)
{
    lr_motion motion = {0};
    add_motion(shot, view_sweep, 0, &motion);
    const lr_view *first = &shot->poses[0].views[0];
    for (int i = 1; i < shot->pose_count; i++) {
        const lr_view *view = &shot->poses[i].views[0];
        if (view->focus != first->focus || view->half_height != first->half_height ||
            view->lens_radius != first->lens_radius)
            motion.moves = true;
    }
    return motion;
}

lr_view lr_view_at(const lr_shot *shot, double time)
{
    lr_moment moment = lr_moment_at(shot, time);
    const lr_view *a = moment.earlier->views, *b = moment.later->views;
    return (lr_view){
        .to_world = from_origin(shot, sweep_at(shot, view_sweep, 0, time)),
        .focus = a->focus + (b->focus - a->focus) * moment.part,
        .half_height = a->half_height + (b->half_height - a->half_height) * moment.part,
        .lens_radius = a->lens_radius + (b->lens_radius - a->lens_radius) * moment.part};
}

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
    if (item->kind != LR_SPHERE)
        return (sweep){pose->transforms.items[item->form], pose->transforms.items[item->form]};
    double r = fabs(item->sphere.radius);
    lr_vec3 x = {r, 0, 0}, y = {0, r, 0}, z = {0, 0, r};
    return (sweep){lr_transform_from_columns(x, y, z, item->sphere.center),
                   lr_transform_from_columns(x, y, z, item->sphere.center2)};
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
    sweep early = read(moment.earlier, item);
    lr_transform from = lr_transform_blend(&early.open, &early.shut, time);
    if (moment.later == moment.earlier)
        return from;
    sweep late = read(moment.later, item);
    lr_transform to = lr_transform_blend(&late.open, &late.shut, time);
    return lr_transform_blend(&from, &to, moment.part);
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
    lr_motion motion = {0};
    add_motion(shot, form_sweep, item, &motion);
    for (; item != LR_NO_INDEX; item = shot->poses[0].items.items[item].parent)
        add_motion(shot, transform_sweep, item, &motion);
    return motion;
}

static lr_transform carry_out(const lr_shot *shot, uint32_t item, double time,
                              lr_transform to_world)
{
    for (; item != LR_NO_INDEX; item = shot->poses[0].items.items[item].parent) {
        lr_transform outer = sweep_at(shot, transform_sweep, item, time);
        to_world = lr_compose(&outer, &to_world);
    }
    return to_world;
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
        .to_world = sweep_at(shot, view_sweep, 0, time),
        .focus = a->focus + (b->focus - a->focus) * moment.part,
        .half_height = a->half_height + (b->half_height - a->half_height) * moment.part,
        .lens_radius = a->lens_radius + (b->lens_radius - a->lens_radius) * moment.part};
}

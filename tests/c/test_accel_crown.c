/* Rebuilding a tree's crown loses no box, and makes a room's tree cheaper. */
#include "accel/crown.h"
#include "accel/extent.h"
#include "base/hash.h"
#include "base/memory.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { COUNT = 6000, WALLS = 24 };

typedef struct {
    const lr_bvh *bvh;
    size_t width;
    const lr_box *boxes;
    size_t nodes, visits[COUNT];
    double area;
} walk;

static float next_fraction(uint64_t *seed)
{
    return (float)(lr_mix64(++*seed) >> 40) * 0x1p-24F;
}

/* Heaps of small things, among a few walls that span the room. */
static void furnish(lr_box *boxes, uint64_t seed)
{
    float heap[3] = {0};
    for (uint32_t i = 0; i < COUNT; i++) {
        boxes[i] = (lr_box){.id = i};
        for (uint32_t axis = 0; axis < 3; axis++) {
            heap[axis] = i % 200 && i >= WALLS ? heap[axis] : 10 * next_fraction(&seed);
            bool spans = i < WALLS && i % 3 != axis;
            boxes[i].min[axis] = spans ? 0 : heap[axis] + 0.5F * next_fraction(&seed);
            boxes[i].max[axis] = spans ? 10 : boxes[i].min[axis] + 0.02F;
        }
    }
}

/* Gives the bounds of the boxes below, having checked that each child's box holds its own. */
static lr_extent visit(walk *self, uint32_t link)
{
    lr_extent all = lr_empty_extent();
    if (link & LR_LINK_LEAF) {
        for (uint32_t i = 0; i < lr_leaf_size(link); i++) {
            uint32_t id = self->bvh->order[lr_leaf_first(link) + i];
            self->visits[id]++;
            all = lr_joined(all, lr_extent_of(&self->boxes[id]));
        }
        return all;
    }
    const float *node = self->bvh->nodes + link * self->width * LR_NODE_FIELDS;
    for (const float *child = node; child < node + self->width; child++) {
        if (!lr_has_child(child, self->width))
            continue;
        lr_extent box = lr_child_box(child, self->width),
                  held = visit(self, lr_child_link(child, self->width));
        assert_false(vany(vless(held.min, box.min) | vless(box.max, held.max)));
        all = lr_joined(all, held);
    }
    self->nodes++;
    self->area += lr_extent_area(all);
    return all;
}

static double checked_area(const lr_bvh *bvh, size_t width, const lr_box *boxes)
{
    walk self = {.bvh = bvh, .width = width, .boxes = boxes};
    visit(&self, bvh->root);
    assert_int_equal(self.nodes, bvh->node_count);
    for (size_t i = 0; i < COUNT; i++)
        assert_int_equal(self.visits[i], 1);
    return self.area;
}

static void keeps_every_box_in_less_area(void **state)
{
    (void)state;
    static lr_box boxes[COUNT];
    for (size_t width = 4; width <= LR_BVH_MAX_WIDTH; width *= 2)
        for (uint64_t seed = 0; seed < 4; seed++) {
            furnish(boxes, seed << 32);
            lr_bvh bvh;
            lr_bvh_shape shape = {.width = (int)width, .leaf_size = 1, .split_size = 1};
            assert_true(lr_bvh_build(lr_duplicate(boxes, COUNT, sizeof *boxes, NULL), COUNT, shape,
                                     (lr_effort){.threads = 1}, &bvh, NULL));
            double before = checked_area(&bvh, width, boxes);
            assert_true(lr_rebuild_crown(&bvh, width, NULL));
            /* The widest nodes leave little to gain. */
            assert_true(checked_area(&bvh, width, boxes) <= (width < 16 ? 0.9 : 1) * before);
            lr_free_aligned(bvh.nodes);
            free(bvh.order);
        }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(keeps_every_box_in_less_area)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

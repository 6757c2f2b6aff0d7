/* Ear clipping. Only a corner that is not convex can lie inside an ear, so those are kept in a tree
 * of boxes; and clipping changes only the two neighbours, so only they are looked at again. */
#include "base/memory.h"
#include "scene/check.h"

typedef struct {
    float x, y;
} point;

typedef struct {
    point min, max;
} box;

typedef struct {
    point at;
    uint32_t previous, next;
    uint32_t leaf; /* its box in the tree, or 0 if it can block no ear */
    bool queued;
} corner;

typedef struct {
    corner *corners;
    size_t count, remaining;
    box *tree; /* node n has children 2n and 2n + 1; those from leaf_count on are points */
    size_t leaf_count;
    uint32_t *queue; /* a ring of `count` entries */
    size_t queue_start, queue_length;
    uint32_t *triangles;
    uint32_t survivor; /* any corner that is not clipped yet */
} polygon;

/* The two axes to keep, in the order that makes the polygon counter-clockwise. */
typedef struct {
    int x, y;
} projection;

static const box empty_box = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};

/* Positive if c is to the left of the line from a to b. */
static double turn(point a, point b, point c)
{
    return ((double)b.x - a.x) * ((double)c.y - a.y) - ((double)b.y - a.y) * ((double)c.x - a.x);
}

static bool same_point(point a, point b)
{
    return a.x == b.x && a.y == b.y;
}

static box merged(box a, box b)
{
    return (box){{a.min.x < b.min.x ? a.min.x : b.min.x, a.min.y < b.min.y ? a.min.y : b.min.y},
                 {a.max.x > b.max.x ? a.max.x : b.max.x, a.max.y > b.max.y ? a.max.y : b.max.y}};
}

static projection choose_projection(const float *vertices, const uint32_t *corners, size_t count)
{
    lr_vec3 origin = vec3_from_floats(vertices + 3 * (size_t)corners[0]);
    lr_vec3 area = {0}, last = {0};
    for (size_t i = 1; i < count; i++) {
        lr_vec3 spoke = vec3_sub(vec3_from_floats(vertices + 3 * (size_t)corners[i]), origin);
        area = vec3_add(area, vec3_cross(last, spoke));
        last = spoke;
    }
    double along[3] = {area.x, area.y, area.z};
    int axis = fabs(area.x) > fabs(area.y) ? 0 : 1;
    axis = fabs(area.z) > fabs(along[axis]) ? 2 : axis;
    int x = (axis + 1) % 3, y = (axis + 2) % 3;
    return along[axis] < 0 ? (projection){y, x} : (projection){x, y};
}

static point project(const float *vertices, uint32_t index, projection axes)
{
    const float *vertex = vertices + 3 * (size_t)index;
    return (point){vertex[axes.x], vertex[axes.y]};
}

static bool is_convex(const float *vertices, const uint32_t *corners, size_t count, projection axes)
{
    point a = project(vertices, corners[count - 2], axes);
    point b = project(vertices, corners[count - 1], axes);
    for (size_t i = 0; i < count; i++) {
        point c = project(vertices, corners[i], axes);
        if (!(turn(a, b, c) > 0))
            return false;
        a = b;
        b = c;
    }
    return true;
}

static double turn_at(const polygon *p, const corner *c)
{
    return turn(p->corners[c->previous].at, c->at, p->corners[c->next].at);
}

/* Sixteen bits of where a value lies in its range, moved to the even bits. */
static uint64_t spread_bits(double value, double low, double high)
{
    double share = (value - low) / (high - low);
    uint64_t bits = share > 0 && share <= 1 ? (uint64_t)(share * 0xffff) : 0;
    bits = (bits | bits << 8) & 0x00ff00ff;
    bits = (bits | bits << 4) & 0x0f0f0f0f;
    bits = (bits | bits << 2) & 0x33333333;
    return (bits | bits << 1) & 0x55555555;
}

static int compare_keys(const void *a, const void *b)
{
    uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

/* The leaves are the blocking corners in Morton order, which keeps neighbours together. */
static bool build_tree(polygon *p, lr_error *error)
{
    uint64_t *keys = lr_alloc_raw(p->count, sizeof *keys, error);
    if (!keys)
        return false;
    box all = empty_box;
    size_t blocking = 0;
    for (size_t i = 0; i < p->count; i++)
        if (turn_at(p, &p->corners[i]) <= 0) {
            all = merged(all, (box){p->corners[i].at, p->corners[i].at});
            keys[blocking++] = i;
        }
    for (size_t i = 0; i < blocking; i++) {
        point at = p->corners[keys[i]].at;
        keys[i] |= spread_bits(at.x, all.min.x, all.max.x) << 32 |
                   spread_bits(at.y, all.min.y, all.max.y) << 33;
    }
    qsort(keys, blocking, sizeof *keys, compare_keys);
    p->leaf_count = 1;
    while (p->leaf_count < blocking)
        p->leaf_count *= 2;
    p->tree = lr_alloc_raw(2 * p->leaf_count, sizeof *p->tree, error);
    for (size_t node = 2 * p->leaf_count - 1; p->tree && node > 0; node--) {
        if (node < p->leaf_count) {
            p->tree[node] = merged(p->tree[2 * node], p->tree[2 * node + 1]);
        } else if (node - p->leaf_count < blocking) {
            corner *c = &p->corners[(uint32_t)keys[node - p->leaf_count]];
            c->leaf = (uint32_t)node;
            p->tree[node] = (box){c->at, c->at};
        } else {
            p->tree[node] = empty_box;
        }
    }
    free(keys);
    return p->tree != NULL;
}

static void stop_blocking(polygon *p, corner *c)
{
    if (!c->leaf)
        return;
    p->tree[c->leaf] = empty_box;
    for (size_t node = c->leaf / 2; node > 0; node /= 2)
        p->tree[node] = merged(p->tree[2 * node], p->tree[2 * node + 1]);
    c->leaf = 0;
}

/* Whether a blocking corner below `node` touches the triangle. One in the very place of its
 * corners does not count: that is how a polygon reaches a hole. */
static bool blocked(const polygon *p, size_t node, const point ear[3], const box *around)
{
    const box *b = &p->tree[node];
    if (!(b->min.x <= around->max.x && b->max.x >= around->min.x && b->min.y <= around->max.y &&
          b->max.y >= around->min.y))
        return false;
    for (int i = 0; i < 3; i++) {
        point from = ear[i], to = ear[(i + 1) % 3];
        point innermost = {to.y < from.y ? b->max.x : b->min.x,
                           to.x > from.x ? b->max.y : b->min.y};
        if (turn(from, to, innermost) < 0 || (same_point(b->min, from) && same_point(b->max, from)))
            return false;
    }
    return node >= p->leaf_count || blocked(p, 2 * node, ear, around) ||
           blocked(p, 2 * node + 1, ear, around);
}

static bool is_ear(const polygon *p, const corner *tip)
{
    point a = p->corners[tip->previous].at, b = tip->at, c = p->corners[tip->next].at;
    double area = turn(a, b, c);
    /* A repeated point or a spike goes at no cost; a point along an edge waits to be convex. */
    if (area == 0)
        return ((double)b.x - a.x) * (c.x - b.x) + ((double)b.y - a.y) * (c.y - b.y) <= 0;
    box around = merged(merged((box){a, a}, (box){b, b}), (box){c, c});
    return area > 0 && !blocked(p, 1, (point[]){a, b, c}, &around);
}

static void enqueue(polygon *p, uint32_t index)
{
    if (p->corners[index].queued)
        return;
    p->corners[index].queued = true;
    p->queue[(p->queue_start + p->queue_length++) % p->count] = index;
}

static uint32_t dequeue(polygon *p)
{
    uint32_t index = p->queue[p->queue_start];
    p->queue_start = (p->queue_start + 1) % p->count;
    p->queue_length--;
    p->corners[index].queued = false;
    return index;
}

static void clip(polygon *p, uint32_t index)
{
    corner *tip = &p->corners[index];
    *p->triangles++ = tip->previous;
    *p->triangles++ = index;
    *p->triangles++ = tip->next;
    p->corners[tip->previous].next = tip->next;
    p->corners[tip->next].previous = tip->previous;
    p->survivor = tip->next;
    p->remaining--;
    stop_blocking(p, tip);
    uint32_t neighbours[2] = {tip->previous, tip->next};
    for (int i = 0; i < 2; i++) {
        if (turn_at(p, &p->corners[neighbours[i]]) > 0)
            stop_blocking(p, &p->corners[neighbours[i]]);
        enqueue(p, neighbours[i]);
    }
}

static void clip_ears(polygon *p)
{
    /* One round does for a simple polygon; one that touches itself can need a few more. */
    int rounds = 4;
    while (p->remaining > 3) {
        if (p->queue_length > 0) {
            uint32_t index = dequeue(p);
            if (!is_ear(p, &p->corners[index]))
                continue;
            clip(p, index);
            /* Letting the next corner wait its turn avoids a fan of slivers, which are slow both
             * to test here and to trace. */
            if (p->queue[p->queue_start] == p->survivor)
                enqueue(p, dequeue(p));
        } else if (rounds-- > 0) {
            for (uint32_t i = p->survivor; !p->corners[i].queued; i = p->corners[i].next)
                enqueue(p, i);
        } else {
            clip(p, p->survivor); /* it crosses itself, so no answer is right */
        }
    }
    clip(p, p->survivor);
}

bool lr_triangulate(const float *vertices, const uint32_t *corners, size_t count,
                    uint32_t *triangles, lr_error *error)
{
    if (count < 3)
        return lr_refuse(error, "a face needs at least 3 vertices, got %zu", count);
    if (!lr_check_count("vertices in a face", corners, count, error))
        return false;
    projection axes = choose_projection(vertices, corners, count);
    if (count == 3 || is_convex(vertices, corners, count, axes)) {
        for (uint32_t i = 2; i < count; i++) {
            *triangles++ = 0;
            *triangles++ = i - 1;
            *triangles++ = i;
        }
        return true;
    }
    polygon p = {.count = count, .remaining = count, .triangles = triangles};
    p.corners = lr_alloc(count, sizeof *p.corners, error);
    p.queue = lr_alloc(count, sizeof *p.queue, error);
    for (size_t i = 0; p.corners && i < count; i++)
        p.corners[i] = (corner){.at = project(vertices, corners[i], axes),
                                .previous = (uint32_t)((i + count - 1) % count),
                                .next = (uint32_t)((i + 1) % count)};
    bool ok = p.corners && p.queue && build_tree(&p, error);
    if (ok)
        clip_ears(&p);
    free(p.corners);
    free(p.queue);
    free(p.tree);
    return ok;
}

/* Keeps things that contain each other (groups and instances, textures) free of cycles and within
 * limits. A node knows its parents, so an edit deep inside is checked against all that hold it,
 * and any recursion over the graph, releasing included, is as shallow as the limit. */
#ifndef LR_SCENE_GRAPH_H
#define LR_SCENE_GRAPH_H

#include "luaray.h"

typedef struct lr_node lr_node;

typedef struct lr_link {
    lr_node *parent, *child;
    struct lr_link *next, **back; /* the child's list of parents */
} lr_link;

/* Starts as {0}, and must not move. */
struct lr_node {
    lr_link *links, *parents;
    size_t link_count;
    int64_t size; /* what a full walk from here meets, this node included */
    int height;   /* the nodes in the longest chain down from here */
    /* Used while an edit is being checked. */
    int pending_height;
    int64_t pending_growth;
    lr_node *next_affected;
    bool affected;
};

typedef struct {
    const char *subject, *subjects; /* for messages */
    int max_height;
} lr_graph_rules;

/* Gives a node new children: the `child` of each of `links`, and `leaves` more that are no nodes.
 * Takes over `links`, which is from malloc, even if it fails. */
bool lr_node_relink(lr_node *node, lr_link *links, size_t link_count, size_t leaves,
                    const lr_graph_rules *rules, lr_error *error);
/* Lets go of the children, before they are released. */
void lr_node_unlink(lr_node *node);
bool lr_check_placements(int64_t placements, lr_error *error);

#endif

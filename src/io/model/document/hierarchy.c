/* From the nodes' lists of children to a list of placements, parents first. */
#include "base/error.h"
#include "io/model/document/document.h"
#include "io/model/document/trs.h"

/* A few nodes with two parents each can stand for billions of placements. */
enum { MAX_REPEATED_NODES = 1000000 };

typedef struct {
    uint32_t placement;
    size_t next_child;
} visit;

typedef struct {
    lr_doc *doc;
    bool *on_path, *has_parent; /* for each node */
    visit *path;
    uint32_t depth;
    lr_error *error;
} traversal;

static bool fail_cycle(size_t node, lr_error *error)
{
    return lr_fail(error, LR_ERROR_FORMAT,
                   "the nodes form a cycle, which nodes[%zu] is in or below", node);
}

static bool enter(traversal *self, uint32_t index)
{
    lr_doc *doc = self->doc;
    lr_doc_node *node = &doc->nodes.items[index];
    if (self->on_path[index])
        return fail_cycle(index, self->error);
    if (doc->placements.count >= doc->nodes.count + MAX_REPEATED_NODES)
        return lr_fail(self->error, LR_ERROR_LIMIT,
                       "nodes with several parents are repeated too often: the limit is %d",
                       MAX_REPEATED_NODES);
    lr_doc_placement placement = {index, LR_NO_INDEX, self->depth, node->moves};
    if (self->depth > 0) {
        placement.parent = self->path[self->depth - 1].placement;
        placement.moves |= doc->placements.items[placement.parent].moves;
    }
    uint32_t number = (uint32_t)doc->placements.count;
    if (node->placement == LR_NO_INDEX)
        node->placement = number;
    self->on_path[index] = true;
    self->path[self->depth++] = (visit){number, 0};
    return lr_array_push(&doc->placements, placement, self->error);
}

static bool place_tree(traversal *self, uint32_t root)
{
    const lr_doc *doc = self->doc;
    bool ok = enter(self, root);
    while (ok && self->depth > 0) {
        visit *top = &self->path[self->depth - 1];
        uint32_t index = doc->placements.items[top->placement].node;
        lr_doc_range children = doc->nodes.items[index].children;
        if (top->next_child < children.count) {
            ok = enter(self, doc->children.items[children.first + top->next_child++]);
        } else {
            self->on_path[index] = false;
            self->depth--;
        }
    }
    return ok;
}

static bool place_all(traversal *self)
{
    lr_doc *doc = self->doc;
    for (size_t i = 0; i < doc->children.count; i++)
        self->has_parent[doc->children.items[i]] = true;
    for (size_t i = 0; i < doc->roots.count; i++)
        if (!place_tree(self, doc->roots.items[i]))
            return false;
    doc->shown_count = doc->placements.count;
    for (uint32_t i = 0; i < doc->nodes.count; i++)
        if (!self->has_parent[i] && doc->nodes.items[i].placement == LR_NO_INDEX &&
            !place_tree(self, i))
            return false;
    if (doc->roots.count == 0) /* the file is a library of nodes, with no scene */
        doc->shown_count = doc->placements.count;
    for (size_t i = 0; i < doc->nodes.count; i++)
        if (doc->nodes.items[i].placement == LR_NO_INDEX)
            return fail_cycle(i, self->error);
    return true;
}

static void mark_animated(lr_doc *doc)
{
    for (size_t i = 0; i < doc->channels.count; i++) {
        lr_doc_node *node = &doc->nodes.items[doc->channels.items[i].node];
        if (doc->channels.items[i].target == LR_DOC_WEIGHTS) {
            node->morphs = true;
            continue;
        }
        if (node->has_matrix)
            lr_trs_from_transform(&node->matrix, node->trs);
        node->has_matrix = false;
        node->moves = true;
    }
}

bool lr_doc_place_nodes(lr_doc *doc, lr_error *error)
{
    mark_animated(doc);
    size_t count = doc->nodes.count;
    bool *flags = lr_alloc(count, 2 * sizeof *flags, error);
    visit *path = flags ? lr_alloc_raw(count, sizeof *path, error) : NULL;
    bool ok = path && place_all(&(traversal){doc, flags, flags + count, path, 0, error});
    free(flags);
    free(path);
    return ok;
}

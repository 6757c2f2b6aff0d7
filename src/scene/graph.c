#include "scene/graph.h"

#include "scene/check.h"
#include "scene/nesting.h"

#include <stdlib.h>

bool lr_check_placements(int64_t placements, lr_error *error)
{
    return placements <= LR_MAX_PLACEMENTS ||
           lr_fail(error, LR_ERROR_LIMIT,
                   "too many objects once groups and instances are expanded: the limit is %lld "
                   "placements, got %lld",
                   (long long)LR_MAX_PLACEMENTS, (long long)placements);
}

bool lr_check_items(size_t items, lr_error *error)
{
    return items <= LR_MAX_ITEMS ||
           lr_fail(error, LR_ERROR_LIMIT,
                   "too many objects: the limit is %d placements, where a large group that repeats "
                   "counts once unless it holds a light, a plane or a formula",
                   LR_MAX_ITEMS);
}

/* Puts a node and all that hold it before `list`, each of them once and ahead of its parents. */
static lr_node *list_affected(lr_node *node, lr_node *list)
{
    node->affected = true;
    node->pending_growth = 0;
    node->pending_height = 0;
    for (const lr_link *link = node->parents; link; link = link->next)
        if (!link->parent->affected)
            list = list_affected(link->parent, list);
    node->next_affected = list;
    return node;
}

/* Carries the first node's pending change up to all the others. */
static bool check_affected(const lr_node *first, const lr_graph_rules *rules, lr_error *error)
{
    for (const lr_node *node = first; node; node = node->next_affected) {
        if (node->pending_height > rules->max_height)
            return lr_fail(error, LR_ERROR_LIMIT,
                           "nesting is too deep: the limit is %d levels of %s", rules->max_height,
                           rules->subjects);
        if (!lr_check_placements(node->size + node->pending_growth, error))
            return false;
        for (const lr_link *link = node->parents; link; link = link->next) {
            if (link->parent->pending_growth <= 1024 * LR_MAX_PLACEMENTS) /* or it could overflow */
                link->parent->pending_growth += node->pending_growth;
            if (link->parent->pending_height <= node->pending_height)
                link->parent->pending_height = node->pending_height + 1;
        }
    }
    return true;
}

static void settle(lr_node *node)
{
    /* A child that the edit did not reach may still hold the node at its old height. */
    int height = node->pending_height;
    for (size_t i = 0; i < node->link_count && height < node->height; i++)
        if (node->links[i].child->height >= height)
            height = node->links[i].child->height + 1;
    node->height = height;
    node->size += node->pending_growth;
}

void lr_node_unlink(lr_node *node)
{
    for (size_t i = 0; i < node->link_count; i++) {
        const lr_link *link = &node->links[i];
        *link->back = link->next;
        if (link->next)
            link->next->back = link->back;
    }
    free(node->links);
    node->links = NULL;
    node->link_count = 0;
}

static void attach(lr_node *node, lr_link *links, size_t link_count)
{
    node->links = links;
    node->link_count = link_count;
    for (size_t i = 0; i < link_count; i++) {
        lr_link *link = &links[i];
        link->parent = node;
        link->next = link->child->parents;
        link->back = &link->child->parents;
        if (link->next)
            link->next->back = &link->next;
        link->child->parents = link;
    }
}

bool lr_node_relink(lr_node *node, lr_link *links, size_t link_count, size_t leaves,
                    const lr_graph_rules *rules, lr_error *error)
{
    list_affected(node, NULL);
    bool cyclic = false;
    node->pending_growth = 1 + (int64_t)leaves - node->size;
    node->pending_height = 1;
    for (size_t i = 0; i < link_count; i++) {
        const lr_node *child = links[i].child;
        cyclic |= child->affected;
        if (node->pending_growth <= 1024 * LR_MAX_PLACEMENTS)
            node->pending_growth += child->size;
        if (node->pending_height <= child->height)
            node->pending_height = child->height + 1;
    }
    bool ok = cyclic ? lr_refuse(error, "%s must not contain itself", rules->subject)
                     : check_affected(node, rules, error);
    if (ok) {
        lr_node_unlink(node);
        attach(node, links, link_count);
    } else {
        free(links);
    }
    for (lr_node *each = node; each; each = each->next_affected) {
        each->affected = false;
        if (ok)
            settle(each);
    }
    return ok;
}

/* lab/explore/search/tree.h: the exhaustive search's path through the tree of schedules.
 *
 * Two steps that touch different locations can change places without any effect, so only one order of them is
 * run. reversals.c finds the steps that cannot, and asks for their other order (source-DPOR). A step that has
 * been tried stays asleep in its later siblings until something conflicts with it (sleep sets). A state that
 * has been searched is not searched again; its summary stands for what would have happened after it. */
#pragma once

#include "lab/explore/search/state_hash.h"

/* A set of ways to take a step: a bit for each thread, and another for its spurious wake-up. */
typedef unsigned __int128 Actors;

#define TREE_THREAD_LIMIT 64

static inline Actors actor_of(unsigned thread, bool is_spurious)
{
    return (Actors)1 << (thread + (is_spurious ? TREE_THREAD_LIMIT : 0));
}

static inline unsigned first_actor(Actors actors)
{
    return (uint64_t)actors != 0
               ? (unsigned)__builtin_ctzll((uint64_t)actors)
               : TREE_THREAD_LIMIT + (unsigned)__builtin_ctzll((uint64_t)(actors >> TREE_THREAD_LIMIT));
}

/* How many events a step has had. */
static inline size_t run_step_length(const Run *run, size_t step)
{
    size_t end = step + 1 < run->steps.count ? run->steps.items[step + 1].first_event : run->events.count;
    return end - run->steps.items[step].first_event;
}

/* Time advances as soon as no thread can run, so a thread that began to wait in this step had no chance to
 * wake spuriously. It has one in any order where the step comes earlier, so the step races with all, as an
 * exit does. */
static inline bool run_step_precedes_timeout(const Run *run, size_t step)
{
    return step + 1 < run->steps.count && run->steps.items[step + 1].follows_timeout;
}

/* What decides whether an event conflicts. */
typedef struct Touch {
    Location location;
    uint8_t actor; /* The number of its bit. */
    uint8_t kind;  /* An EventKind. */
} Touch;

typedef struct Touches {
    VECTOR(Touch) all;
    bool is_unknown; /* Anything may be among them. */
} Touches;

/* A state on the path. Node n is the one before step n. */
typedef struct TreeNode {
    Actors enabled;
    Actors wanted, tried, asleep;
    unsigned actor; /* The one that the path takes. */

    Touches of_others;    /* The steps of those that are asleep or have been tried. */
    Touches after;        /* Everything that any schedule through here did later. */
    uint32_t cycle_start; /* The lowest node that a schedule through here came back to, or its own number. */
    uint64_t hash;
    Refs objects;
} TreeNode;

typedef VECTOR(TreeNode) TreePath;

/* Asks the path's nodes for the other order of each race that involves a step from `first_new` on, or one of
 * `later`, which follow the path's last step in some order. */
void find_reversals(TreePath *path, const Run *run, size_t first_new, const Touches *later);

/* visited.c: the states that have been searched. */
void visited_clear(void);
void visited_add(const TreeNode *node, bool is_complete);

/* Whether the node's state was searched with no more actors asleep. If so, adds what followed it to
 * `later`. */
bool visited_find(const TreeNode *node, Touches *later);

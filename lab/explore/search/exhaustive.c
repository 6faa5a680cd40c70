/* lab/explore/search/exhaustive.c: walking the tree of schedules depth first. See tree.h for what is left
 * out.
 *
 * Each run repeats the path's choices and then extends the path. Where nothing is left to learn, the path
 * ends but the run goes on to its own end, in which the machine may still see a new race. */
#include "lab/explore/search/exhaustive.h"

#include "lab/explore/search/tree.h"
#include "lab/explore/settings.h"

#define MOST_TOUCHES 512

/* A choice inside a step. All of its values are tried. */
typedef struct ValueChoice {
    size_t step;
    unsigned value, count;
} ValueChoice;

static struct {
    TreePath path;
    size_t nodes_made; /* Nodes beyond the path keep their memory. */
    VECTOR(ValueChoice) values;
    size_t values_used;
    bool has_left_path;
    Touches later; /* What would follow the path's last step. */
    uint32_t epoch;
    Coverage coverage;
} tree;

static bool is_reduced(void)
{
    return explore_settings.strategy != STRATEGY_UNREDUCED;
}

static bool includes(const Touches *touches, Touch touch)
{
    for (const Touch *known = touches->all.items; known != touches->all.items + touches->all.count; known++) {
        if (known->location == touch.location && known->actor == touch.actor && known->kind == touch.kind)
            return true;
    }
    return false;
}

/* Adds it unless it is there. */
static void touches_add(Touches *touches, Touch touch)
{
    touches->is_unknown |= touches->all.count == MOST_TOUCHES;
    if (!touches->is_unknown && !includes(touches, touch))
        vector_push(&touches->all, touch);
}

static void touches_join(Touches *into, const Touches *other)
{
    into->is_unknown |= other->is_unknown;
    for (size_t index = 0; index < other->all.count; index++)
        touches_add(into, other->all.items[index]);
}

static void touches_clear(Touches *touches)
{
    touches->all.count = 0;
    touches->is_unknown = false;
}

static bool conflicts_with_step(Touch touch, const Run *run, size_t step)
{
    const Event *events = run->events.items + run->steps.items[step].first_event;
    for (size_t index = 0; index < run_step_length(run, step); index++) {
        if (events_conflict(&(Event){.location = touch.location, .kind = touch.kind}, &events[index]))
            return true;
    }
    return false;
}

/* Those that slept or were tried at the parent stay asleep, unless its step conflicts with theirs. */
static void inherit_sleepers(TreeNode *node, const TreeNode *parent, const Run *run, size_t step)
{
    const Touches *theirs = &parent->of_others;
    unsigned thread = parent->actor % TREE_THREAD_LIMIT;
    Actors asleep =
        (parent->asleep | parent->tried) & node->enabled & ~actor_of(thread, false) & ~actor_of(thread, true);
    if (theirs->is_unknown || !is_reduced())
        return;
    for (const Touch *touch = theirs->all.items; touch != theirs->all.items + theirs->all.count; touch++) {
        if ((asleep >> touch->actor & 1) != 0 && conflicts_with_step(*touch, run, step))
            asleep &= ~((Actors)1 << touch->actor);
    }
    node->asleep = asleep;
    for (const Touch *touch = theirs->all.items; touch != theirs->all.items + theirs->all.count; touch++) {
        if ((asleep >> touch->actor & 1) != 0)
            vector_push(&node->of_others.all, *touch);
    }
}

static unsigned choose_among(const Run *run, Actors asleep)
{
    bool stays = run->steps.count != 0 && !run->threads[run->current].yields;
    unsigned first = ABANDON_RUN;
    for (unsigned index = 0; index < run->enabled_count; index++) {
        unsigned thread = run->enabled[index];
        if (asleep != 0 && (asleep & actor_of(thread, false)) != 0)
            continue;
        if (thread > run->current || (stays && thread == run->current))
            return thread;
        first = MIN_OF(first, thread);
    }
    return first;
}

unsigned choose_without_preempting(const Run *run)
{
    return choose_among(run, 0);
}

/* The node after the path's last, which is not on the path yet. */
static TreeNode *next_node(const Run *run)
{
    size_t number = tree.path.count;
    if (number == tree.nodes_made) {
        vector_push(&tree.path, (TreeNode){0});
        tree.nodes_made = tree.path.count--;
    }
    TreeNode *node = &tree.path.items[number];
    node->enabled = node->wanted = node->tried = node->asleep = node->hash = 0;
    node->cycle_start = (uint32_t)number;
    touches_clear(&node->of_others);
    touches_clear(&node->after);
    for (unsigned index = 0; index < run->enabled_count; index++)
        node->enabled |= actor_of(run->enabled[index], false);

    /* No race leads to a spurious wake-up, so each is asked for here. */
    for (unsigned index = 0; index < run->wakeable_count; index++)
        node->wanted |= actor_of(run->wakeable[index], true);
    node->enabled |= node->wanted;
    if (number != 0)
        inherit_sleepers(node, node - 1, run, number - 1);
    return node;
}

/* A loop in the states could put off a thread for ever, so every node on it tries them all. */
static bool closes_cycle(const TreeNode *node)
{
    for (TreeNode *start = tree.path.items; node->hash != 0 && start < node; start++) {
        if (start->hash != node->hash || (start->asleep & ~node->asleep) != 0)
            continue;
        for (TreeNode *member = start; member < node; member++) {
            member->wanted |= member->enabled;
            member->cycle_start = MIN_OF(member->cycle_start, (uint32_t)(start - tree.path.items));
        }
        return true;
    }
    return false;
}

/* A thread that is still there when the path ends has an event that may race with the path's. */
static void note_pending_events(const Run *run, ThreadIndex except)
{
    for (unsigned thread = 0; thread < run->thread_count; thread++) {
        const Event *pending = &run->threads[thread].pending;
        if (run->threads[thread].readiness != THREAD_ENDED && thread != except)
            touches_add(&tree.later, (Touch){pending->location, (uint8_t)thread, pending->kind});
    }
}

/* Returns ABANDON_RUN if the path ends here. */
static unsigned extend_path(const Run *run)
{
    if (run->thread_count > TREE_THREAD_LIMIT || tree.path.count == EXHAUSTIVE_STEP_LIMIT) {
        tree.coverage = COVERAGE_OUT_OF_REACH;
        return ABANDON_RUN;
    }
    TreeNode *node = next_node(run);
    if (tree.path.count != 0) /* A step that disables another is in a race with it. */
        node[-1].wanted |= node[-1].enabled & ~node->enabled;

    /* What a weak read may return is not part of the hash. */
    bool has_choice = (node->enabled & (node->enabled - 1)) != 0;
    if (has_choice && is_reduced() && !explore_settings.weak_memory)
        node->hash = state_hash(run, &node->objects);
    if (closes_cycle(node) || visited_find(node, &tree.later))
        return ABANDON_RUN;

    unsigned thread = choose_among(run, node->asleep);
    if (thread != ABANDON_RUN) {
        node->actor = thread;
    } else if ((node->wanted & ~node->asleep) != 0) {
        node->actor = first_actor(node->wanted & ~node->asleep);
    } else {
        note_pending_events(run, NO_THREAD);
        return ABANDON_RUN;
    }
    node->wanted |= is_reduced() ? (Actors)1 << node->actor : node->enabled;
    tree.path.count++;
    return node->actor % TREE_THREAD_LIMIT;
}

static unsigned choose_thread(Chooser *chooser, const Run *run)
{
    if (run->epoch != tree.epoch)
        return ABANDON_RUN;
    if (!tree.has_left_path && run->steps.count < tree.path.count)
        return tree.path.items[run->steps.count].actor % TREE_THREAD_LIMIT;
    unsigned thread = tree.has_left_path ? ABANDON_RUN : extend_path(run);
    tree.has_left_path = thread == ABANDON_RUN;
    return tree.has_left_path ? choose_without_preempting(run) : thread;
}

static unsigned choose_value(Chooser *chooser, const Run *run, ChoiceKind kind, unsigned count)
{
    if (tree.has_left_path || tree.path.count == 0)
        return 0;
    if (tree.values_used == tree.values.count)
        vector_push(&tree.values, (ValueChoice){tree.path.count - 1, 0, count});
    return tree.values.items[tree.values_used++].value;
}

static void note_new_steps(const Run *run, size_t first_new)
{
    for (size_t step = first_new; step < tree.path.count; step++) {
        TreeNode *node = &tree.path.items[step];
        const Event *events = run->events.items + run->steps.items[step].first_event;
        for (size_t index = 0; index < run_step_length(run, step); index++) {
            Touch touch = {events[index].location, (uint8_t)node->actor, events[index].kind};
            /* The end of the last thread conflicts with nothing, since nothing is left. */
            if (touch.kind == EVENT_EXIT && tree.later.all.count == 0)
                continue;
            touches_add(&node->of_others, touch);
            touches_add(&node->after, touch);
        }
        if (run_step_precedes_timeout(run, step))
            touches_add(&node->after, (Touch){0, (uint8_t)node->actor, EVENT_EXIT});
    }
    if (tree.path.count != 0)
        touches_join(&tree.path.items[tree.path.count - 1].after, &tree.later);
}

static bool try_next_value(size_t step)
{
    for (; tree.values.count != 0 && tree.values.items[tree.values.count - 1].step == step;
         tree.values.count--) {
        ValueChoice *choice = &tree.values.items[tree.values.count - 1];
        if (++choice->value < choice->count)
            return true;
    }
    return false;
}

/* Shortens the path to the last node that has something left to try. Returns false if none has. */
static bool backtrack(void)
{
    for (; tree.path.count != 0; tree.path.count--) {
        size_t number = tree.path.count - 1;
        TreeNode *node = &tree.path.items[number];
        if (try_next_value(number))
            return true;
        node->tried |= (Actors)1 << node->actor;
        Actors left = node->wanted & ~node->tried & ~node->asleep;
        if (left != 0) {
            node->actor = first_actor(left);
            return true;
        }
        visited_add(node, node->cycle_start == number);
        if (number != 0)
            touches_join(&node[-1].after, &node->after);
    }
    return false;
}

static void start_again(uint32_t epoch)
{
    tree.epoch = epoch;
    tree.path.count = tree.values.count = 0;
    tree.coverage = COVERAGE_OPEN;
    visited_clear();
}

Coverage exhaustive_coverage(uint32_t epoch)
{
    if (epoch != tree.epoch)
        start_again(epoch);
    return tree.coverage;
}

const Run *exhaustive_run(void)
{
    static Chooser chooser = {choose_thread, choose_value};
    size_t first_new = tree.path.count == 0 ? 0 : tree.path.count - 1;
    tree.values_used = 0;
    tree.has_left_path = false;
    touches_clear(&tree.later);

    const Run *run = run_program(&chooser, false);
    if (run->epoch != tree.epoch) {
        start_again(run->epoch);
        return run;
    }
    if (run->verdict == VERDICT_TOO_LONG || run->verdict == VERDICT_UNSUPPORTED || run->is_approximate ||
        run->thread_count > TREE_THREAD_LIMIT)
        tree.coverage = COVERAGE_OUT_OF_REACH;
    if (tree.coverage != COVERAGE_OPEN)
        return run;

    if (!tree.has_left_path && tree.path.count != 0) {
        TreeNode *last = &tree.path.items[tree.path.count - 1];
        last->wanted |= last->enabled; /* The end of the run disabled them all. */
        note_pending_events(run, run->current);
    }
    note_new_steps(run, first_new);
    if (is_reduced())
        find_reversals(&tree.path, run, first_new, &tree.later);
    if (!backtrack())
        tree.coverage = COVERAGE_COMPLETE;
    return run;
}

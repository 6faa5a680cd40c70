/* lab/sites.c: the tree of sites.
 *
 * Lock: LOCK_SITES to add a node; finding one takes none. Nodes never move, and an outgrown index is kept for
 * those who are still reading it. Each frame caches the site of its call in its tool slot. */
#include "lab/sites.h"

#include "core/hash.h"
#include "core/lock.h"
#include "core/probes.h"
#include "lab/jdk_rules.h"
#include "lab/lab.h"
#include "runtime/interpreter/code.h"

#define SITE_LIMIT (1U << SITE_BITS)

/* With this many sites, new ones keep only their newest frame. */
#define SITES_WITH_STACKS (SITE_LIMIT / 4)

/* Up to this many, the index is kept so empty that a search seldom takes a second step. */
#define SPARSE_SITES (1U << 16)

/* Below this depth, a call that is on the stack already stands for itself. */
#define UNFOLDED_DEPTH 48

/* Recursion that branches has exponentially many stacks, so that depth halves at each fourfold of this. */
#define SITES_BEFORE_MORE_FOLDING (1U << 14)

enum { IS_QUIET = 1, IS_EXCUSED = 2, IS_STRONG = 4, IS_INCOMPLETE = 8, IS_LOCK = 16 };

/* For a lock: `parent` is the older locks, `place` the class, and `locks` the site where it was taken. */
typedef struct Key {
    uint32_t parent, place, locks;
} Key;

typedef struct SiteNode {
    Key key;       /* `place` is from place_of(); 0 once that is unloaded. */
    uint32_t code; /* As an offset from `vm`. */
    uint16_t scope, bci;
    Site as_caller; /* The parent of the sites in a frame that is called from here. */
    uint16_t depth;
    uint8_t traits;
} SiteNode;

typedef struct Index {
    uint32_t mask;
    struct Index *outgrown;
    Site sites[];
} Index;

/* The first nodes are roots: one for each combination of traits that a dropped stack passes on. */
#define INHERITED (IS_QUIET | IS_EXCUSED)
#define ROOT_COUNT (INHERITED + 2)

static SiteNode *nodes;
static uint32_t node_count = ROOT_COUNT;
static Index *index_of_nodes;

static Index *index_new(uint32_t size)
{
    Index *index = native_allocate(sizeof(Index) + sizeof(Site) * size);
    index->mask = size - 1;
    return index;
}

void sites_create(void)
{
    nodes = native_allocate(sizeof(SiteNode) * SITE_LIMIT);
    index_of_nodes = index_new(1U << 12);
    for (unsigned traits = 0; traits <= INHERITED; traits++)
        nodes[1 + traits].traits = (uint8_t)(traits | IS_INCOMPLETE);
}

ALWAYS_INLINE uint32_t hash_of(uint32_t parent, uint32_t place, uint32_t locks)
{
    return (uint32_t)(((uint64_t)(parent + (locks << 9)) << 32 | place) * HASH_MULTIPLIER >> 40);
}

/* Returns the key's node or 0, and in `*entry` where that is or belongs. */
ALWAYS_INLINE Site look_up(Index *index, Key key, Site **entry)
{
    for (uint32_t place = hash_of(key.parent, key.place, key.locks);; place++) {
        Site site = load_acquire(*entry = &index->sites[place & index->mask]);
        const Key *found = &nodes[site].key;
        if (likely(found->place == key.place && found->parent == key.parent && found->locks == key.locks) ||
            site == 0)
            return site;
    }
}

static Site *entry_for(Index *index, Key key)
{
    Site *entry;
    look_up(index, key, &entry);
    return entry;
}

ALWAYS_INLINE Site find_node(Key key)
{
    Site *entry;
    return look_up(load_acquire(&index_of_nodes), key, &entry);
}

static void grow_index(void)
{
    Index *larger = index_new((index_of_nodes->mask + 1) * 2);
    larger->outgrown = index_of_nodes;
    for (Site site = ROOT_COUNT; site < node_count; site++) {
        if (nodes[site].key.place != 0)
            *entry_for(larger, nodes[site].key) = site;
    }
    store_release(&index_of_nodes, larger);
}

/* Returns 0 if there is no room. */
static Site add_node(SiteNode node)
{
    lock_acquire(LOCK_SITES);
    if (node_count > index_of_nodes->mask / (node_count < SPARSE_SITES ? 8 : 2))
        grow_index();
    Site *entry = entry_for(index_of_nodes, node.key), site = *entry;
    if (site == 0 && node_count < SITE_LIMIT) {
        site = node_count;
        store_relaxed(&node_count, site + 1);
        node.as_caller = node.as_caller != 0 ? node.as_caller : site;
        nodes[site] = node;
        store_release(entry, site);
    }
    lock_release(LOCK_SITES);
    return site;
}

/* What a method of the JDK does to the traits that it inherits. */
typedef struct TraitChange {
    _Alignas(uint64_t) uint32_t method; /* As an offset from `vm`. */
    uint16_t cleared, added;
} TraitChange;

/* Searching the rules takes far longer than adding a site. */
static TraitChange recent_changes[1024];

static TraitChange change_in(const Method *method)
{
    TraitChange change,
        *recent = &recent_changes[metadata_offset(method) / sizeof(Method) % COUNT_OF(recent_changes)];
    __atomic_load(recent, &change, __ATOMIC_RELAXED);
    if (change.method == metadata_offset(method))
        return change;
    change = (TraitChange){metadata_offset(method), 0, 0};
    if (!symbol_is(method->holder->name, "jdk/internal/misc/Unsafe")) /* It acts for its caller. */
        change.cleared |= IS_STRONG;
    change.cleared |= jdk_rule_applies(RULE_HEARD, method->holder, method->name) ? IS_QUIET : 0;
    change.added |= jdk_rule_applies(RULE_QUIET, method->holder, method->name) ? IS_QUIET : 0;
    change.added |= jdk_rule_applies(RULE_RACY_CODE, method->holder, method->name) ? IS_EXCUSED : 0;
    change.added |= jdk_rule_applies(RULE_STRONG, method->holder, method->name) ? IS_STRONG : 0;
    __atomic_store(recent, &change, __ATOMIC_RELAXED);
    return change;
}

/* The traits inside one scope of an instruction, given those of the frame's caller. */
static unsigned traits_in_scope(const Scope *scopes, unsigned scope, unsigned inherited)
{
    const Method *method = scopes[scope].method;
    unsigned traits = scope == 0 ? inherited : traits_in_scope(scopes, scopes[scope].caller, inherited);
    if (!lab_is_jdk_class(method->holder))
        return traits &
               ((method->traits & METHOD_CLASS_INITIALIZER) != 0 ? IS_INCOMPLETE : IS_INCOMPLETE | IS_QUIET);
    TraitChange change = change_in(method);
    return (traits & ~change.cleared) | change.added;
}

PlainAccesses site_plain_accesses_in(const Scope *scopes, unsigned scope)
{
    unsigned traits = traits_in_scope(scopes, scope, 0);
    if ((traits & (IS_QUIET | IS_STRONG)) == IS_STRONG)
        return PLAIN_SYNCHRONIZE;
    return (traits & (IS_QUIET | IS_EXCUSED)) != 0 ? PLAIN_ARE_IGNORED : PLAIN_ARE_CHECKED;
}

/* An instruction's offset from `vm` is even, so an address in the code cache is made odd. */
ALWAYS_INLINE uint32_t machine_place(const void *pc)
{
    return (uint32_t)(uintptr_t)pc << 1 | 1;
}

ALWAYS_INLINE uint32_t place_of(const Code *code, const Instruction *pc)
{
    return code->tier == TIER_COMPILED ? machine_place(pc) : metadata_offset(pc);
}

static const Code *code_of(Site site)
{
    return nodes[site].key.place == 0 ? NULL : metadata_at(nodes[site].code);
}

static NOINLINE Site add_site(Site parent, const Code *code, const Instruction *pc, LockSet locks);

ALWAYS_INLINE Site site_in(Site parent, const Code *code, const Instruction *pc, LockSet locks)
{
    Site site = find_node((Key){parent, place_of(code, pc), locks});
    return likely(site != 0) ? site : add_site(parent, code, pc, locks);
}

static unsigned unfolded_depth(void)
{
    unsigned depth = UNFOLDED_DEPTH;
    for (uint32_t count = load_relaxed(&node_count); count >= SITES_BEFORE_MORE_FOLDING; count /= 4)
        depth /= 2;
    return depth;
}

/* A call from `pc` in a frame called from `parent`. Returns 0 unless an existing site can stand for it. */
static Site fold_recursion(Site parent, const Code *code, const Instruction *pc, unsigned traits)
{
    const Code *callers_code = code_of(parent);
    if (callers_code != NULL && callers_code->method == code->method)
        return nodes[site_in(nodes[parent].key.parent, code, pc, 0)].as_caller;
    bool is_deep = nodes[parent].depth >= unfolded_depth();
    for (Site older = parent; is_deep && older >= ROOT_COUNT; older = nodes[older].key.parent) {
        if (nodes[older].key.place == place_of(code, pc) && nodes[older].traits == traits)
            return older;
    }
    return 0;
}

static NOINLINE Site add_site(Site parent, const Code *code, const Instruction *pc, LockSet locks)
{
    if (parent >= ROOT_COUNT && load_relaxed(&node_count) >= SITES_WITH_STACKS)
        return site_in(1 + (nodes[parent].traits & INHERITED), code, pc, 0);
    const InstructionInfo *info = code_info(code, pc);
    unsigned traits = traits_in_scope(code->scopes, info->scope, nodes[parent].traits);
    unsigned depth = nodes[parent].depth + 1U;
    for (unsigned scope = info->scope; scope != 0; scope = code->scopes[scope].caller)
        depth++;
    Site folded = locks == 0 ? fold_recursion(parent, code, pc, traits) : 0;
    return add_node((SiteNode){{parent, place_of(code, pc), locks},
                               code->offset,
                               info->scope,
                               info->bci,
                               folded,
                               (uint16_t)MIN_OF(depth, UINT16_MAX),
                               (uint8_t)traits});
}

/* The tool slot holds this plus the site, since that is 0 for the oldest frame. */
#define SITE_IS_CACHED (UINT64_C(1) << 32)

/* A compiled frame has no locals, and keeps its first position for this. */
#define COMPILED_TOOL_SLOT (-1)

ALWAYS_INLINE Slot *tool_slot(Frame *frame)
{
    return frame_code(frame)->tier == TIER_COMPILED ? (Slot *)frame + COMPILED_TOOL_SLOT
                                                    : frame_tool_slot(frame);
}

/* The frame that called `frame`, through C or not, and where it is. A carrier's frames do not count. */
static Frame *java_caller(const Thread *self, Frame *frame, const Instruction **pc)
{
    do {
        *pc = frame->caller_pc;
        frame = frame_caller(frame);
    } while (frame != NULL && frame_is_plumbing(frame));
    return frame == self->virtual_mount ? NULL : frame;
}

/* Goes up to the first frame that knows its caller's site, and comes down again. Each tool slot on the way
 * points to the frame below it meanwhile, so no depth of stack needs memory. */
static NOINLINE Site find_callers_site(const Thread *self, Frame *newest)
{
    const Instruction *pc;
    Frame *frame = newest, *below = NULL;
    while (frame != NULL && tool_slot(frame)->bits == 0) {
        tool_slot(frame)->bits = (uintptr_t)below;
        below = frame;
        frame = java_caller(self, frame, &pc);
    }
    Site site = frame == NULL ? 0 : (Site)tool_slot(frame)->bits;
    while (below != NULL) {
        if (frame != NULL) {
            java_caller(self, below, &pc);
            site = nodes[site_in(site, frame_code(frame), pc, 0)].as_caller;
        }
        frame = below;
        below = (Frame *)(uintptr_t)tool_slot(frame)->bits;
        tool_slot(frame)->bits = SITE_IS_CACHED | site;
    }
    return site;
}

Site site_here(Thread *self)
{
    Frame *frame = self->frame;
    const Instruction *pc = self->pc;
    if (unlikely(frame != NULL && frame_is_plumbing(frame)))
        frame = java_caller(self, frame, &pc);
    if (unlikely(frame == NULL))
        return 0;
    uint64_t cached = tool_slot(frame)->bits;
    Site parent = likely(cached != 0) ? (Site)cached : find_callers_site(self, frame);
    return site_in(parent, frame_code(frame), pc, lab_thread(self)->locks);
}

static NOINLINE Site checked_site_slowly(Thread *self)
{
    Site site = site_here(self);
    if (site_is_strengthened(site) && !site_is_quiet(site))
        return SITE_SYNCHRONIZES;
    return site_is_quiet(site) || site_is_excused(site) ? 0 : site;
}

Site site_of_compiled_access(Thread *self)
{
    uint64_t cached = ((const Slot *)self->frame)[COMPILED_TOOL_SLOT].bits;
    Site site = cached == 0 ? 0 : find_node((Key){(Site)cached, machine_place(self->pc), self->lab->locks});
    if (unlikely(site == 0 || (nodes[site].traits & IS_STRONG) != 0))
        return checked_site_slowly(self);
    return (nodes[site].traits & (IS_QUIET | IS_EXCUSED)) != 0 ? 0 : site;
}

bool site_is_quiet(Site site)
{
    return (nodes[site].traits & IS_QUIET) != 0;
}

bool site_is_excused(Site site)
{
    return (nodes[site].traits & IS_EXCUSED) != 0;
}

bool site_is_strengthened(Site site)
{
    return (nodes[site].traits & IS_STRONG) != 0;
}

Stack site_stack(Site site)
{
    Stack stack = {.incomplete =
                       (nodes[site].traits & IS_INCOMPLETE) != 0 || nodes[site].depth > UNFOLDED_DEPTH};
    for (; site >= ROOT_COUNT; site = nodes[site].key.parent) {
        const Code *code = code_of(site);
        if (code == NULL) {
            stack.incomplete = true;
            continue;
        }
        Scope place = {.caller = nodes[site].scope, .caller_bci = nodes[site].bci};
        for (bool inlined = true; inlined; place = code->scopes[place.caller]) {
            Method *method = code->scopes[place.caller].method;
            vector_push(&stack.frames,
                        (TraceFrame){method, method->bytecode == NULL ? -1 : place.caller_bci});
            inlined = place.caller != 0;
        }
    }
    return stack;
}

LockSet site_locks(Site site)
{
    return nodes[site].key.locks;
}

LockSet lock_set_add(LockSet older, const Class *klass, Site taken)
{
    /* A set this large is recursion, and its oldest locks say enough. */
    if (nodes[older].depth >= UNFOLDED_DEPTH)
        return older;
    Key key = {older, metadata_offset(klass), taken};
    LockSet locks = find_node(key);
    if (locks != 0 || load_relaxed(&node_count) >= SITES_WITH_STACKS)
        return locks != 0 ? locks : older;
    return add_node((SiteNode){.key = key, .depth = nodes[older].depth + 1, .traits = IS_LOCK});
}

LockInSet lock_set_newest(LockSet locks)
{
    const Key *key = &nodes[locks].key;
    return (LockInSet){key->place == 0 ? NULL : metadata_at(key->place), key->locks, key->parent};
}

void sites_sweep(WeakResolver *resolve, void *context)
{
    memset(recent_changes, 0, sizeof recent_changes);
    for (SiteNode *node = nodes + ROOT_COUNT; node < nodes + node_count; node++) {
        if (node->key.place == 0)
            continue;
        const Class *klass = (node->traits & IS_LOCK) != 0
                                 ? metadata_at(node->key.place)
                                 : ((const Code *)metadata_at(node->code))->method->holder;
        if ((klass->traits & CLASS_UNLOADABLE) != 0 && resolve(klass->mirror, context) == 0)
            node->key.place = 0;
    }
}

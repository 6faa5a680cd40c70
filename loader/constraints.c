/* loader/constraints.c: loaders that must agree on the class behind a name (JVMS 5.3.4).
 *
 * For each name, the constrained loaders fall into groups that must agree, kept as a union-find forest.
 * A group keeps neither its loaders nor its class alive.
 *
 * Lock: LOCK_METHOD_AREA. */
#include "core/lock.h"
#include "core/prefix.h"
#include "loader/records.h"

typedef struct Group {
    struct Group *merged_into;
    Class *klass;     /* In a root: the class that a member has recorded, or NULL if none has. */
    uint32_t holders; /* The loaders and the groups that point here. */
} Group;

static Group *root_of(Group *group)
{
    while (group != NULL && group->merged_into != NULL)
        group = group->merged_into;
    return group;
}

static Group *group_of(Loader *loader, const Symbol *name)
{
    return root_of(name_table_find(&loader->constraints, name));
}

Class *constraint_required(Loader *loader, const Symbol *name)
{
    const Group *group = group_of(loader, name);
    return group == NULL ? NULL : group->klass;
}

void constraint_satisfy(Loader *loader, Class *klass)
{
    Group *group = group_of(loader, klass->name);
    if (group != NULL)
        group->klass = klass;
}

static void join(Loader *loader, const Symbol *name, Group *group)
{
    Group *own = group_of(loader, name);
    if (own == group)
        return;
    group->holders++;
    if (own != NULL)
        own->merged_into = group;
    else
        name_table_add(&loader->constraints, &loader->space->state,
                       symbol_intern(space_symbols(loader->space), name->text, name->length), group);
}

static Class *class_promised(Loader *loader, const Symbol *name)
{
    Class *recorded = name_table_find(&loader->classes, name);
    return recorded != NULL ? recorded : constraint_required(loader, name);
}

static bool constrain_locked(Loader *a, Loader *b, const Symbol *name)
{
    Class *of_a = class_promised(a, name), *of_b = class_promised(b, name);
    if (of_a != NULL && of_b != NULL && of_a != of_b)
        return false;

    /* Merging into the group with more holders keeps the trees shallow. */
    Group *group = group_of(a, name), *other = group_of(b, name);
    if (group == NULL || (other != NULL && other->holders > group->holders))
        group = other;
    if (group == NULL)
        group = metaspace_allocate(sizeof(Group));
    group->klass = of_a != NULL ? of_a : of_b;
    join(a, name, group);
    join(b, name, group);
    return true;
}

/* Returns the next class name in a descriptor that two loaders could disagree on, or NULL. Only the JDK's own
 * loaders define classes under java/, and never two of one name. */
static const char *next_name(const char *at)
{
    while ((at = strchr(at, 'L')) != NULL && starts_with(at, "Ljava/"))
        at = strchr(at, ';');
    return at == NULL ? NULL : at + 1;
}

bool descriptor_needs_constraints(const Symbol *descriptor)
{
    return next_name(descriptor->text) != NULL;
}

static bool constrain_name(Loader *a, Loader *b, const char *text, size_t length)
{
    const Symbol *name = symbol_find(text, length);
    if (name == NULL)
        name = symbol_intern(space_symbols((a->space->permanent ? b : a)->space), text, length);
    const Class *recorded = name_table_find(&a->classes, name);
    if (recorded != NULL && recorded == name_table_find(&b->classes, name))
        return true;

    lock_acquire(LOCK_METHOD_AREA);
    bool agree = constrain_locked(a, b, name);
    lock_release(LOCK_METHOD_AREA);
    return agree;
}

/* Appends what Class.getName() gives for the type whose class name runs from `name` to `end`. */
static void print_type_around(Text *out, const Symbol *descriptor, const char *name, const char *end)
{
    const char *type = name - 1;
    while (type > descriptor->text && type[-1] == '[')
        type--;
    if (*type == '[')
        descriptor_print_name(out, type, (size_t)(end + 1 - type));
    else
        descriptor_print_name(out, name, (size_t)(end - name));
}

bool loader_constrain(Loader *a, Loader *b, const Symbol *descriptor, Text *conflict)
{
    a = a->resolves_in;
    b = b->resolves_in;
    for (const char *at = descriptor->text, *name; a != b && (name = next_name(at)) != NULL;) {
        at = strchr(name, ';');
        if (!constrain_name(a, b, name, (size_t)(at - name))) {
            print_type_around(conflict, descriptor, name, at);
            return false;
        }
    }
    return true;
}

void constraints_forget_dead(Loader *survivor)
{
    uint32_t position = 0;
    for (Group *group; (group = root_of(name_table_next(&survivor->constraints, &position))) != NULL;) {
        if (group->klass != NULL && space_is_dead(group->klass->space))
            group->klass = NULL;
    }
}

void constraints_release(Loader *dead)
{
    uint32_t position = 0;
    for (Group *group; (group = name_table_next(&dead->constraints, &position)) != NULL;) {
        while (group != NULL && --group->holders == 0) {
            Group *above = group->merged_into;
            metaspace_free(group, sizeof(Group));
            group = above;
        }
    }
}

/* runtime/invoke/direct/switches.c: a switch on patterns, as a nestmate's static method. It returns the
 * position of the first label from `restart` on that the selector matches, -1 for null, or else the count of
 * labels:
 *
 *     static int typeSwitch(Object selector, int restart) {
 *         Objects.checkIndex(restart, 3);
 *         if (selector == null) return -1;
 *         if (restart <= 0 && selector instanceof Circle) return 0;
 *         if (restart <= 1 && "square".equals(selector)) return 1;
 *         return 2;
 *     } */
#include "core/vm.h"
#include "runtime/boxing.h"
#include "runtime/invoke/direct/class_writer.h"
#include "runtime/invoke/direct/direct.h"
#include "runtime/invoke/method_type.h"
#include "runtime/resolve.h"

enum { SELECTOR, RESTART };

#define MAX_STACK 4

/* Their code stays well within a method's 64 KiB. */
#define MOST_LABELS 512

typedef struct Switch {
    const Bootstrap *site;
    const Class *enum_class; /* NULL unless strings name the constants of an enum. */
} Switch;

/* May GC. */
static bool label_is_plain(Thread *self, const Switch *labels, unsigned index)
{
    Class *holder = labels->site->holder;
    if (holder->pool.tags[index] == CONSTANT_CLASS) {
        const Class *klass = resolve_class(self, holder, index);
        return klass != NULL && (labels->enum_class == NULL || klass == labels->enum_class);
    }
    return holder->pool.tags[index] == CONSTANT_STRING ||
           (holder->pool.tags[index] == CONSTANT_INTEGER && labels->enum_class == NULL);
}

/* The top of the stack decides: the label is passed over if `mismatch` branches. */
static void emit_case(ClassWriter *writer, Opcode mismatch, unsigned position)
{
    size_t skip = emit_branch(writer, mismatch);
    emit_int(writer, (int32_t)position);
    emit_return(writer, TYPE_INT);
    emit_target(writer, skip);
}

static void emit_boxed_case(ClassWriter *writer, const char *box, const char *getter, const char *descriptor,
                            int32_t value, unsigned position)
{
    emit_load(writer, TYPE_REFERENCE, SELECTOR);
    emit_class(writer, BC_instanceof, box);
    size_t skip = emit_branch(writer, BC_ifeq);
    emit_load(writer, TYPE_REFERENCE, SELECTOR);
    emit_class(writer, BC_checkcast, box);
    emit_member(writer, BC_invokevirtual, box, getter, descriptor);
    emit_int(writer, value);
    emit_case(writer, BC_if_icmpne, position);
    emit_target(writer, skip);
}

/* A name that the enum no longer has matches nothing. */
static void emit_constant_case(ClassWriter *writer, const Class *klass, const Symbol *name, unsigned position)
{
    for (const Field *field = klass->fields; field < klass->fields + klass->field_count; field++) {
        if (field->name != name || (field->access & ACC_ENUM) == 0)
            continue;
        emit_load(writer, TYPE_REFERENCE, SELECTOR);
        emit_member(writer, BC_getstatic, klass->name->text, name->text, field->descriptor->text);
        emit_case(writer, BC_if_acmpne, position);
    }
}

static void emit_label(ClassWriter *writer, const Switch *labels, unsigned position)
{
    const ConstantPool *pool = &labels->site->holder->pool;
    unsigned index = bootstrap_argument(labels->site, position);
    if (pool->tags[index] == CONSTANT_CLASS) {
        emit_load(writer, TYPE_REFERENCE, SELECTOR);
        emit_class(writer, BC_instanceof, pool_text(pool, index)->text);
        emit_case(writer, BC_ifeq, position);
    } else if (pool->tags[index] == CONSTANT_INTEGER) {
        int32_t value = (int32_t)pool->entries[index].bits;
        emit_boxed_case(writer, "java/lang/Number", "intValue", "()I", value, position);
        emit_boxed_case(writer, "java/lang/Character", "charValue", "()C", value, position);
    } else if (labels->enum_class != NULL) {
        emit_constant_case(writer, labels->enum_class, pool_text(pool, index), position);
    } else {
        emit_string(writer, pool_text(pool, index)->text);
        emit_load(writer, TYPE_REFERENCE, SELECTOR);
        emit_member(writer, BC_invokevirtual, "java/lang/String", "equals", "(Ljava/lang/Object;)Z");
        emit_case(writer, BC_ifeq, position);
    }
}

static void emit_switch(ClassWriter *writer, const Switch *labels)
{
    int32_t count = (int32_t)labels->site->argument_count;
    emit_load(writer, TYPE_INT, RESTART);
    emit_int(writer, count + 1);
    emit_member(writer, BC_invokestatic, "java/util/Objects", "checkIndex", "(II)I");
    emit(writer, BC_pop);
    emit_load(writer, TYPE_REFERENCE, SELECTOR);
    emit_return_unless(writer, BC_ifnonnull, -1);

    for (int32_t position = 0; position < count; position++) {
        emit_load(writer, TYPE_INT, RESTART);
        emit_int(writer, position);
        size_t skip = emit_branch(writer, BC_if_icmpgt);
        emit_label(writer, labels, (unsigned)position);
        emit_target(writer, skip);
    }
    emit_int(writer, count);
    emit_return(writer, TYPE_INT);
}

/* Returns the class of the selector, or NULL unless the site takes a reference and an int. May GC. */
static const Class *read_selector(Thread *self, const Bootstrap *site)
{
    ResolvedDescriptor types;
    const Class *integer = vm->known.primitives[TYPE_INT];
    bool fits = descriptor_resolve(self, site->holder, site->descriptor, &types) && types.count == 2 &&
                variable_type_of(types.parameters[SELECTOR]) == TYPE_REFERENCE &&
                types.parameters[RESTART] == integer && types.result == integer;
    return fits ? types.parameters[SELECTOR] : NULL;
}

static Method *link_switch(Thread *self, const Switch *labels)
{
    const Bootstrap *site = labels->site;
    if ((site->holder->traits & CLASS_HIDDEN) != 0 || site->argument_count > MOST_LABELS)
        return NULL;
    for (unsigned position = 0; position < site->argument_count; position++) {
        if (!label_is_plain(self, labels, bootstrap_argument(site, position)))
            return NULL;
    }

    ClassWriter writer;
    writer_begin(&writer, site->holder->name->text, "$$TypeSwitch");
    emit_switch(&writer, labels);
    writer_add_method(&writer, ACC_PRIVATE | ACC_STATIC, "typeSwitch", "(Ljava/lang/Object;I)I", MAX_STACK);
    Class *klass = writer_define(self, &writer, site->holder);
    return klass == NULL ? NULL : &klass->methods[0];
}

Method *direct_link_type_switch(Thread *self, const Bootstrap *site, Handle appendix)
{
    return read_selector(self, site) == NULL ? NULL : link_switch(self, &(Switch){site, NULL});
}

Method *direct_link_enum_switch(Thread *self, const Bootstrap *site, Handle appendix)
{
    const Class *selector = read_selector(self, site);
    bool is_enum = selector != NULL && (selector->access & ACC_ENUM) != 0 &&
                   symbol_is(selector->super->name, "java/lang/Enum");
    return is_enum ? link_switch(self, &(Switch){site, selector}) : NULL;
}

/* runtime/compiler/x86/types.c: finding and testing the class of an object. */
#include "core/vm.h"
#include "runtime/compiler/x86/generator.h"

static void emit_class(Generator *g, const IrNode *node)
{
    if (node->operation == IR_CLASS_OF)
        load_class(g->a, result_of(g), register_of(g, node->inputs[0]));
    else
        load_class_index(g->a, result_of(g), register_of(g, node->inputs[0]));
}

const Rule class_rule = {use_all_in_registers, emit_class};

/* Metaspace is smaller than 4 GiB, so the lower half of an address in it tells it from any other. */
void compare_metadata(Generator *g, Operand place, const void *metadata, Register spare)
{
    int32_t lower_half = (int32_t)(intptr_t)metadata;
    if (lower_half != 0) {
        asm_alu(g->a, ALU_CMP, DWORD, place, immediate(lower_half));
    } else {
        asm_load(g->a, QWORD, spare, place);
        asm_compute(g->a, ALU_CMP, QWORD, spare, asm_literal(g->a, (uintptr_t)metadata));
    }
}

static void compare_class_index(Generator *g, Register object, const Class *klass)
{
    load_class_index(g->a, SCRATCH, object);
    asm_compute(g->a, ALU_CMP, DWORD, SCRATCH, immediate(klass->index));
}

/* As class_is_secondary_subtype() does, for the class in SCRATCH. Its own branches are better predicted than
 * a shared stub's. */
static void search_interfaces(Generator *g, const Class *interface, Label no)
{
    Assembler *a = g->a;
    Register index = temporary(g, 0);
    unsigned bit = interface->index % 64;
    asm_test(a, BYTE, at(SCRATCH, (int)offsetof(Class, secondary_filter) + (int)bit / 8),
             immediate(1 << bit % 8));
    asm_jump(a, CC_EQUAL, no);
    asm_load(a, DWORD, index, at(SCRATCH, offsetof(Class, secondary_count)));
    asm_load(a, QWORD, SCRATCH, at(SCRATCH, offsetof(Class, secondary_supers)));
    Label next = asm_here(a);
    asm_compute(a, ALU_SUB, DWORD, index, immediate(1));
    asm_jump(a, CC_BELOW, no);
    asm_alu(a, ALU_CMP, DWORD, at_index(SCRATCH, index, 3, 0), immediate((int32_t)(intptr_t)interface));
    asm_jump(a, CC_NOT_EQUAL, next);
}

static void test_deep_class_or_array(Generator *g, const Class *super, Label yes)
{
    asm_compute(g->a, ALU_CMP, QWORD, SCRATCH, asm_literal(g->a, (uintptr_t)super));
    asm_jump(g->a, CC_EQUAL, yes);
    emit_move(g, TYPE_LONG, HELPER_ARGUMENT(0), immediate((intptr_t)super));
    asm_call(g->a, at_address(stubs.is_subtype));
}

void select_instance_test(Generator *g, const IrNode *test)
{
    use_register(g, test->inputs[0]);
    g->step->temporary_count = class_is_interface(test->subject) ? 1 : 0;
}

/* Null passes a cast, but if it would fail the very next guard it may as well fail this one. */
bool checks_null_too(const IrNode *node)
{
    return node->operation == IR_CHECK_SUBTYPE && node->next->operation == IR_CHECK_NULL &&
           node->next->inputs[0] == node->inputs[0];
}

/* For an INSTANCE_OF or a CHECK_SUBTYPE, which differ only in what they make of null. */
void emit_instance_test(Generator *g, const IrNode *test, Label yes, Label no, Label next)
{
    Register object = register_of(g, test->inputs[0]);
    const Class *super = test->subject;
    if (checks_null_too(test))
        guard_against_null(g, object);
    else if ((test->inputs[0]->flags & IR_NONNULL) == 0)
        asm_jump_if_zero(g->a, DWORD, object, test->operation == IR_INSTANCE_OF ? no : yes);
    if (test->detail == 1 || class_cannot_have_subtypes(super)) {
        compare_class_index(g, object, super);
    } else {
        load_class(g->a, SCRATCH, object);
        if (class_is_interface(super)) {
            search_interfaces(g, super, no);
            if (yes != next)
                asm_jump(g->a, CC_ALWAYS, yes);
            return;
        }
        if (super->display_index < CLASS_DISPLAY_SIZE)
            compare_metadata(
                g, at(SCRATCH, (int64_t)(offsetof(Class, display) + sizeof(Class *) * super->display_index)),
                super, SCRATCH);
        else
            test_deep_class_or_array(g, super, yes);
    }
    emit_fork(g, CC_EQUAL, yes, no, next);
}

static void select_instance_of(Generator *g, const IrNode *node)
{
    select_instance_test(g, node);
    g->step->traits |= STEP_WRITES_EARLY;
}

static void emit_instance_of(Generator *g, const IrNode *node)
{
    Label yes = asm_label(g->a), no = asm_label(g->a);
    emit_move(g, TYPE_INT, in_register(result_of(g)), immediate(0));
    emit_instance_test(g, node, yes, no, yes);
    asm_bind(g->a, yes);
    emit_move(g, TYPE_INT, in_register(result_of(g)), immediate(1));
    asm_bind(g->a, no);
}

const Rule instance_of_rule = {select_instance_of, emit_instance_of};

static void emit_check_class(Generator *g, const IrNode *node)
{
    compare_class_index(g, register_of(g, node->inputs[0]), node->subject);
    asm_jump(g->a, CC_NOT_EQUAL, guard_exit(g));
}

const Rule check_class_rule = {use_all_in_registers, emit_check_class};

static void emit_check_subtype(Generator *g, const IrNode *node)
{
    Label passed = asm_label(g->a);
    emit_instance_test(g, node, passed, guard_exit(g), passed);
    asm_bind(g->a, passed);
}

const Rule check_subtype_rule = {select_instance_test, emit_check_subtype};

static void select_check_store(Generator *g, const IrNode *node)
{
    use_all_in_registers(g, node);
    g->step->temporary_count = 1;
}

/* Most arrays are of Object, or else of exactly what is stored in them. */
static void emit_check_store(Generator *g, const IrNode *node)
{
    Assembler *a = g->a;
    Register value = register_of(g, node->inputs[1]), component = temporary(g, 0);
    const Class *objects = vm->known.arrays[TYPE_REFERENCE], *known = node->inputs[0]->klass;
    Label passed = asm_label(a), differs = asm_label(a);
    load_class_index(a, SCRATCH, register_of(g, node->inputs[0]));
    if (known == NULL || known == objects || !class_is_array(known)) {
        asm_compute(a, ALU_CMP, DWORD, SCRATCH, immediate(objects->index));
        asm_jump(a, CC_EQUAL, passed);
    }
    if ((node->inputs[1]->flags & IR_NONNULL) == 0)
        asm_jump_if_zero(a, DWORD, value, passed);
    asm_load(a, QWORD, component, table_element(a, classes_by_index, SCRATCH, 3));
    asm_load(a, QWORD, component, at(component, offsetof(Class, component)));
    load_class(a, SCRATCH, value);
    asm_compute(a, ALU_CMP, QWORD, SCRATCH, in_register(component));
    asm_jump(a, CC_NOT_EQUAL, differs);
    asm_bind(a, passed);

    asm_enter(a, SECTION_SLOW);
    asm_bind(a, differs);
    asm_store(a, QWORD, HELPER_ARGUMENT(0), component);
    asm_call(a, at_address(stubs.is_subtype));
    emit_fork(g, CC_EQUAL, passed, guard_exit(g), 0);
    asm_enter(a, SECTION_MAIN);
}

const Rule check_store_rule = {select_check_store, emit_check_store};

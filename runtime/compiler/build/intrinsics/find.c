/* runtime/compiler/build/intrinsics/find.c: finding a method's expansion, and what several of them share. */
#include "core/vm.h"
#include "runtime/compiler/build/intrinsics/intrinsics.h"
#include "runtime/invoke/linkage.h"

IrNode not_expanded;

IrNode *as_operation(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    IrNode *node = node_new(b, intrinsic->operation, call->result, call->count, call->arguments);
    node->detail = intrinsic->detail;
    node->function = intrinsic->function;
    node = add(b, node);
    return call->result == TYPE_VOID ? NULL : node;
}

const Field *field_named(const Class *klass, const char *name)
{
    for (const Field *field = klass->fields; field < klass->fields + klass->field_count; field++) {
        if (symbol_is(field->name, name))
            return field;
    }
    return NULL;
}

IrNode *call_bound_function(Builder *b, const Call *call, JavaType result)
{
    IrNode *node = call_vm_function(b, bindings[call->target->profile->binding].function, result, call->count,
                                    call->arguments);
    node->origin = (Origin){scope_new(b, call->target), 0};
    return node;
}

IrNode *unless_zero(Builder *b, const Call *call, IrNode *cached, int32_t mask)
{
    Join join = {0};
    Otherwise is_zero = branch_on(b, (IrTest){IF_NOT_EQUAL, cached, int_constant(b, 0)}, 0.98F);
    result_arrive(b, &join, emit(b, IR_AND, TYPE_INT, cached, int_constant(b, mask)));
    resume(b, is_zero);
    result_arrive(b, &join, call_bound_function(b, call, TYPE_INT));
    return result_merge(b, &join);
}

void require_or(Builder *b, Join *failed, IrTest test)
{
    Otherwise otherwise = branch_on(b, test, USUALLY);
    Join passed = {0};
    result_arrive(b, &passed, NULL);
    resume(b, otherwise);
    result_arrive(b, failed, NULL);
    result_merge(b, &passed);
}

static const Intrinsic *const lists[] = {accessor_expansions, class_expansions,  copy_expansions,
                                         number_expansions,   object_expansions, thread_expansions};

static bool matches(const Intrinsic *intrinsic, const Method *method)
{
    return strcmp(method->name->text, intrinsic->name) == 0 &&
           symbol_is(method->holder->name, intrinsic->holder) &&
           strncmp(method->descriptor->text, intrinsic->parameters, strlen(intrinsic->parameters)) == 0;
}

/* A profile remembers the search. It has zero before that, and afterwards NONE or a row's number. */
enum { NONE = 1, FIRST_ROW };

static const Intrinsic *intrinsic_of(const Method *method)
{
    unsigned wanted = method->profile->intrinsic, number = FIRST_ROW;
    for (size_t list = 0; wanted != NONE && list < COUNT_OF(lists); list++) {
        for (const Intrinsic *row = lists[list]; row->name != NULL; row++, number++) {
            if (wanted == 0 ? matches(row, method) : number == wanted) {
                vm_check(number <= UINT8_MAX);
                method->profile->intrinsic = (uint8_t)number;
                return row;
            }
        }
    }
    method->profile->intrinsic = NONE;
    return NULL;
}

bool try_intrinsic(Builder *b, const Call *call, IrNode **result)
{
    const Method *method = call->target;
    bool is_watched = probes.access != NULL; /* Then raw accesses are left to the access layer. */
    if (load_acquire(&method->profile) == NULL)
        return false;
    IrNode *value;
    if ((method->traits & METHOD_INJECTED) != 0) {
        if (is_watched || method->bytecode != NULL)
            return false;
        if (invoke_injected_body(method) != INJECTED_CONCATENATE)
            return try_var_handle(b, call, result);
        value = expand_concatenation(b, call);
    } else {
        if (method->holder->space != vm->boot_space)
            return false;
        const Intrinsic *intrinsic = intrinsic_of(method);
        if (intrinsic == NULL)
            return !is_watched && symbol_is(method->holder->name, UNSAFE) &&
                   try_unsafe_access(b, call, result);
        value = intrinsic->expand(b, call, intrinsic);
    }
    *result = value == NOT_EXPANDED ? NULL : value;
    return value != NOT_EXPANDED;
}

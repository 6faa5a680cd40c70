/* runtime/invoke/direct/var_handle_site.c: linking calls on VarHandles.
 *
 * Which handle a site gets is not known until it runs. So each site has a native method of its own, which
 * serves the library's plain handles for fields and array elements, and hands every other case, and every
 * error, to what the library would have linked. */
#include "runtime/invoke/direct/var_handle_site.h"

#include "core/prefix.h"
#include "core/probes.h"
#include "loader/anchors.h"
#include "loader/loader.h"
#include "runtime/boxing.h"
#include "runtime/calls.h"
#include "runtime/invoke/direct/direct.h"
#include "runtime/invoke/method_type.h"
#include "runtime/invoke/state.h"
#include "runtime/resolve.h"
#include "threads/error.h"

#define VAR_HANDLE "java/lang/invoke/VarHandle"
#define CLASS "Ljava/lang/Class;"

/* A method's name is one of these operations followed by one of the modes. Longer names come first. */
static const NamePart operation_names[] = {
    {"getAndBitwiseOr", VARIABLE_GET_AND_OR},
    {"getAndBitwiseAnd", VARIABLE_GET_AND_AND},
    {"getAndBitwiseXor", VARIABLE_GET_AND_XOR},
    {"getAndAdd", VARIABLE_GET_AND_ADD},
    {"getAndSet", VARIABLE_GET_AND_SET},
    {"compareAndExchange", VARIABLE_COMPARE_AND_EXCHANGE},
    {"compareAndSet", VARIABLE_COMPARE_AND_SET},
    {"weakCompareAndSet", VARIABLE_COMPARE_AND_SET},
    {"get", VARIABLE_GET},
    {"set", VARIABLE_SET},
};

static const NamePart mode_names[] = {
    {"Opaque", ACCESS_OPAQUE},     {"Acquire", ACCESS_ACQUIRE}, {"Release", ACCESS_RELEASE},
    {"Volatile", ACCESS_VOLATILE}, {"Plain", ACCESS_PLAIN},
};

const NamePart *take_name(const char **text, const NamePart *names, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        size_t length = strlen(names[i].text);
        if (strncmp(*text, names[i].text, length) == 0) {
            *text += length;
            return &names[i];
        }
    }
    return NULL;
}

AccessMode variable_mode(VariableOperation operation, const char *suffix)
{
    const NamePart *mode = take_name(&suffix, mode_names, COUNT_OF(mode_names));
    if (mode != NULL)
        return mode->meaning;
    return operation <= VARIABLE_SET ? ACCESS_PLAIN : ACCESS_VOLATILE;
}

static int value_count(VariableOperation operation)
{
    if (operation == VARIABLE_COMPARE_AND_SET || operation == VARIABLE_COMPARE_AND_EXCHANGE)
        return 2;
    return operation == VARIABLE_GET ? 0 : 1;
}

/* Whether the types could be those of a field or an element. A byte[] is nearly always viewed as wider. */
static bool has_plain_shape(VariableOperation operation, const ResolvedDescriptor *types)
{
    JavaType result = variable_type_of(types->result);
    if ((operation == VARIABLE_SET && result != TYPE_VOID) ||
        (operation == VARIABLE_COMPARE_AND_SET && result != TYPE_BOOLEAN))
        return false;
    switch (types->count - value_count(operation)) {
    case VARIABLE_STATIC:
        return true;
    case VARIABLE_INSTANCE:
        return variable_type_of(types->parameters[0]) == TYPE_REFERENCE;
    case VARIABLE_ELEMENT:
        return class_is_array(types->parameters[0]) && types->parameters[0] != vm->known.arrays[TYPE_BYTE] &&
               variable_type_of(types->parameters[1]) == TYPE_INT;
    default:
        return false;
    }
}

static const Symbol *descriptor_with_handle(const ResolvedDescriptor *types)
{
    Text text = {0};
    text_printf(&text, "(L" VAR_HANDLE ";");
    for (int32_t i = 0; i < types->count; i++)
        class_print_descriptor(&text, types->parameters[i], true);
    text_printf(&text, ")");
    class_print_descriptor(&text, types->result, true);
    const Symbol *descriptor = symbol_of(text_chars(&text));
    text_release(&text);
    return descriptor;
}

Method *direct_link_var_handle(Thread *self, Class *holder, unsigned index)
{
    const Method *declared = resolve_method(self, holder, index);
    if (declared == NULL || declared->holder != LOADED_CLASS(VarHandle))
        return NULL;
    const char *name = declared->name->text;
    const NamePart *operation = take_name(&name, operation_names, COUNT_OF(operation_names));
    ResolvedDescriptor types;
    if (operation == NULL ||
        !descriptor_resolve(self, holder, pool_member_descriptor(&holder->pool, index), &types) ||
        !has_plain_shape(operation->meaning, &types))
        return NULL;

    VarHandleSite site = {
        .method = hidden_native_method(holder, declared->name, descriptor_with_handle(&types), ACC_STATIC),
        .index = index,
        .operation = operation->meaning,
        .mode = variable_mode(operation->meaning, name),
        .kind = types.count - value_count(operation->meaning),
        .parameter_count = types.count,
        .result = types.result,
    };
    site.method.traits |= METHOD_INJECTED;
    for (int32_t i = 0; i < types.count; i++)
        site.parameters[i] = variable_type_of(types.parameters[i]);
    return arena_copy(&holder->space->state, &site, sizeof(site));
}

/* ---- Learning about a class of handles */

/* Returns 0 if there is no such field. */
static uint32_t offset_of(const Class *klass, const char *name, const char *descriptor)
{
    const Field *field = lookup_field(klass, symbol_of(name), symbol_of(descriptor));
    return field == NULL ? 0 : field->offset;
}

/* The library's classes are named like VarHandleInts$Array. Returns TYPE_VOID for any of another kind. */
static JavaType variable_type_by_name(const Class *klass, VariableKind kind)
{
    static const NamePart families[] = {
        {"Booleans$", TYPE_BOOLEAN}, {"Chars$", TYPE_CHAR}, {"Floats$", TYPE_FLOAT},
        {"Doubles$", TYPE_DOUBLE},   {"Bytes$", TYPE_BYTE}, {"Shorts$", TYPE_SHORT},
        {"Ints$", TYPE_INT},         {"Longs$", TYPE_LONG}, {"References$", TYPE_REFERENCE},
    };
    static const char kinds[][24] = {[VARIABLE_STATIC] = "FieldStaticReadWrite",
                                     [VARIABLE_INSTANCE] = "FieldInstanceReadWrite",
                                     [VARIABLE_ELEMENT] = "Array"};

    if (!starts_with(klass->name->text, VAR_HANDLE))
        return TYPE_VOID;
    const char *name = klass->name->text + strlen(VAR_HANDLE);
    const NamePart *family = take_name(&name, families, COUNT_OF(families));
    return family != NULL && strcmp(name, kinds[kind]) == 0 ? family->meaning : TYPE_VOID;
}

static const HandleLayout *layout_of(const Class *klass, VariableKind kind, JavaType type)
{
    const HandleLayout *known = invoke_cache_find(klass, NULL);
    if (known != NULL)
        return known;
    HandleLayout layout = {
        .class_index = klass->index,
        .type = type,
        .exact = offset_of(klass, "exact", "Z"),
        .container = kind == VARIABLE_STATIC
                         ? offset_of(klass, "base", "Ljava/lang/Object;")
                         : offset_of(klass, kind == VARIABLE_INSTANCE ? "receiverType" : "arrayType", CLASS),
        .offset = offset_of(klass, "fieldOffset", "J"),
        .value_type = offset_of(klass, kind == VARIABLE_ELEMENT ? "componentType" : "fieldType", CLASS),
    };
    return invoke_cache_record(klass, NULL, &layout, sizeof(layout));
}

/* Whether the access layer has the operation, and the site's types need nothing more than an int widened. */
static bool can_serve(const VarHandleSite *site, JavaType type)
{
    bool is_integer = type == TYPE_INT || type == TYPE_LONG;
    if (site->operation > VARIABLE_SET && !is_integer &&
        (type != TYPE_REFERENCE || site->operation > VARIABLE_GET_AND_SET))
        return false;
    for (unsigned i = site->kind; i < site->parameter_count; i++) {
        if (site->parameters[i] != type && (site->parameters[i] != TYPE_INT || type != TYPE_LONG))
            return false;
    }
    JavaType result = variable_type_of(site->result);
    return site->operation == VARIABLE_COMPARE_AND_SET || result == TYPE_VOID || result == type;
}

const HandleLayout *var_handle_site_learn(VarHandleSite *site, const Class *handle_class)
{
    if (load_relaxed(&site->refused) == handle_class)
        return NULL;
    JavaType type = variable_type_by_name(handle_class, site->kind);
    if (type == TYPE_VOID || !can_serve(site, type)) {
        store_relaxed(&site->refused, handle_class);
        return NULL;
    }
    const HandleLayout *layout = layout_of(handle_class, site->kind, type);
    store_release(&site->layout, layout);
    return layout;
}

/* ---- The library's way */

/* Racing threads get links that do the same, so any may win. May GC. */
static const LibraryLink *link_in_library(Thread *self, VarHandleSite *site)
{
    ROOT_SCOPE(self);
    ClassSpace *space = site->method.holder->space;
    Handle appendix = roots_push(self, NULL);
    LibraryLink link = {invoke_link_in_library(self, site->method.holder, site->index, appendix), 0};
    if (link.invoker != NULL)
        link.appendix = anchor_add(self, space, appendix);
    if (error_pending(self))
        return NULL;
    const LibraryLink *kept = arena_copy(&space->state, &link, sizeof(link));
    store_release(&site->library, kept);
    return kept;
}

static void link_lastingly(Thread *self, const LastingWork *work)
{
    link_in_library(self, work->subject);
}

Slot var_handle_site_delegate(Thread *self, VarHandleSite *site, Slot *arguments)
{
    if (unlikely(load_relaxed(&site->library) == NULL))
        PROBE(lasting_work, self,
              &(LastingWork){link_lastingly, .klass = site->method.holder, .subject = site});
    const LibraryLink *link = load_acquire(&site->library);
    if (link == NULL)
        link = link_in_library(self, site);
    if (link == NULL)
        return NO_VALUE;

    ROOT_SCOPE(self);
    Argument forwarded[1 + VAR_HANDLE_MAX_PARAMETERS + 1] = {{.l = handle_argument(arguments, 0)}};
    unsigned count = 1, slot = 1;
    for (unsigned i = 0; i < site->parameter_count; slot += type_slots(site->parameters[i++])) {
        if (site->parameters[i] == TYPE_REFERENCE)
            forwarded[count++].l = handle_argument(arguments, slot);
        else
            forwarded[count++].j = ARGUMENT(arguments, slot).j;
    }
    forwarded[count].l = roots_push(self, anchor_get(site->method.holder->space, link->appendix));
    return call_method(self, link->invoker, forwarded);
}

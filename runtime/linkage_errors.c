/* runtime/linkage_errors.c: the errors of resolving and selecting members. */
#include "runtime/linkage_errors.h"

#include "loader/loader.h"
#include "threads/error.h"

/* Throws with a message in which each of these stands for the next argument:
 *     %s a C string    %C a class's name    %M a method    %L a class's loader
 *     %O the origin of two classes          %P the origin and parent loader of one */
static void throw_about(Thread *self, ErrorKind kind, const char *format, ...)
{
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    for (const char *at = format; *at != '\0'; at++) {
        if (*at != '%') {
            text_append(&text, at, 1);
            continue;
        }
        const void *argument = va_arg(arguments, const void *);
        switch (*++at) {
        case 'C':
            class_print_name(&text, argument);
            break;
        case 'M':
            method_print(&text, argument);
            break;
        case 'L':
            loader_print(self, &text, ((const Class *)argument)->space->loader);
            break;
        case 'O':
            class_print_origins(self, &text, argument, va_arg(arguments, const Class *));
            break;
        case 'P':
            class_print_lineage(self, &text, argument);
            break;
        default:
            text_printf(&text, "%s", (const char *)argument);
        }
    }
    va_end(arguments);
    throw_new(self, kind, "%s", text_chars(&text));
    text_release(&text);
}

static const char *word_for(unsigned access, unsigned flag, const char *word)
{
    return (access & flag) != 0 ? word : "";
}

static const char *restriction(unsigned access)
{
    return (access & ACC_PROTECTED) != 0 ? "protected " : word_for(access, ACC_PRIVATE, "private ");
}

void throw_no_such_method(Thread *self, const Class *klass, const Symbol *name, const Symbol *descriptor)
{
    Text method = {0};
    descriptor_print_method(&method, klass->name->text, name->text, descriptor->text);
    throw_new(self, ERROR_NoSuchMethodError, "'%s'", text_chars(&method));
    text_release(&method);
}

void throw_wrong_class_kind(Thread *self, const Class *klass)
{
    throw_about(self, ERROR_IncompatibleClassChangeError,
                class_is_interface(klass) ? "Found interface %C, but class was expected"
                                          : "Found class %C, but interface was expected",
                klass);
}

void throw_wrong_field_kind(Thread *self, const Field *field, bool expected_static)
{
    throw_about(self, ERROR_IncompatibleClassChangeError, "Expected %sstatic field %C.%s",
                expected_static ? "" : "non-", field->holder, field->name->text);
}

void throw_wrong_method_kind(Thread *self, const Method *method, Opcode call)
{
    const char *expected = call == BC_invokevirtual ? "Expecting non-static" : "Expected instance not static";
    throw_about(self, ERROR_IncompatibleClassChangeError, "%s method '%M'",
                call == BC_invokestatic ? "Expected static" : expected, method);
}

void throw_final_update(Thread *self, const Field *field, const Method *updater)
{
    bool is_static = (field->access & ACC_STATIC) != 0;
    if (field->holder != updater->holder)
        throw_about(
            self, ERROR_IllegalAccessError,
            "Update to %sstatic final field %C.%s attempted from a different class (%C) than the field's "
            "declaring class",
            is_static ? "" : "non-", field->holder, field->name->text, updater->holder);
    else
        throw_about(self, ERROR_IllegalAccessError,
                    "Update to %sstatic final field %C.%s attempted from a different method (%s) than the "
                    "initializer "
                    "method %s ",
                    is_static ? "" : "non-", field->holder, field->name->text, updater->name->text,
                    is_static ? "<clinit>" : "<init>");
}

/* Appends why the two classes are not in the nests that they claim, which may be why access is denied. */
static void print_nest_errors(Text *out, const Class *accessor, const Class *holder, unsigned access)
{
    const char *first = accessor->nest_error, *second = holder->nest_error;
    if ((access & ACC_PRIVATE) == 0 || (first == NULL && second == NULL))
        return;
    if (first != NULL && second != NULL)
        text_printf(out, ", (%s, %s)", first, second);
    else
        text_printf(out, ", (%s)", first != NULL ? first : second);
}

void throw_inaccessible_field(Thread *self, const Class *accessor, const Field *field)
{
    Text nests = {0};
    print_nest_errors(&nests, accessor, field->holder, field->access);
    throw_about(self, ERROR_IllegalAccessError, "class %C tried to access %sfield %C.%s (%O)%s", accessor,
                restriction(field->access), field->holder, field->name->text, accessor, field->holder,
                text_chars(&nests));
    text_release(&nests);
}

void throw_inaccessible_method(Thread *self, const Class *accessor, const Method *method)
{
    Text nests = {0};
    print_nest_errors(&nests, accessor, method->holder, method->access);
    throw_about(self, ERROR_IllegalAccessError, "class %C tried to access %s%smethod '%M' (%O)%s", accessor,
                word_for(method->access, ACC_ABSTRACT, "abstract "), restriction(method->access), method,
                accessor, method->holder, text_chars(&nests));
    text_release(&nests);
}

void throw_field_constraint(Thread *self, const Class *accessor, const Field *field, const char *type)
{
    throw_about(self, ERROR_LinkageError,
                "loader constraint violation: when resolving field \"%s\" of type %s, the class loader %L of "
                "the current "
                "class, %C, and the class loader %L for the field's defining %s, %C, have different Class "
                "objects for "
                "type %s (%P; %P)",
                field->name->text, type, accessor, accessor, field->holder, class_kind(field->holder),
                field->holder, type, accessor, field->holder);
}

void throw_method_constraint(Thread *self, const Class *accessor, const Method *method, const char *type)
{
    throw_about(self, ERROR_LinkageError,
                "loader constraint violation: when resolving %smethod '%M' the class loader %L of the "
                "current class, %s, "
                "and the class loader %L for the method's defining class, %s, have different Class objects "
                "for the type "
                "%s used in the signature (%P; %P)",
                word_for(method->holder->access, ACC_INTERFACE, "interface "), method, accessor,
                accessor->name->text, method->holder, method->holder->name->text, type, accessor,
                method->holder);
}

void throw_missing_interface(Thread *self, const Class *receiver, const Class *interface)
{
    throw_about(self, ERROR_IncompatibleClassChangeError,
                "Class %C does not implement the requested interface %C", receiver, interface);
}

void throw_conflicting_defaults(Thread *self, const Method *one, const Method *other)
{
    throw_new(self, ERROR_IncompatibleClassChangeError, "Conflicting default methods: %s.%s %s.%s",
              one->holder->name->text, one->name->text, other->holder->name->text, other->name->text);
}

void throw_not_public(Thread *self, const Class *receiver, const Method *selected)
{
    Text method = {0};
    descriptor_print_method(&method, receiver->name->text, selected->name->text, selected->descriptor->text);
    throw_new(self, ERROR_IllegalAccessError, "'%s'", text_chars(&method));
    text_release(&method);
}

/* Appends "abstract int name(long)". */
static void print_declaration(Text *out, const Method *method)
{
    text_printf(out, "%s%s", word_for(method->access, ACC_ABSTRACT, "abstract "),
                word_for(method->access, ACC_PRIVATE, "private "));
    descriptor_print_type(out, descriptor_result(method->descriptor->text));
    text_printf(out, " %s(", method->name->text);
    const char *first = method->descriptor->text + 1;
    for (const char *type = first; *type != ')'; type = descriptor_skip(type)) {
        text_printf(out, "%s", type == first ? "" : ", ");
        descriptor_print_type(out, type);
    }
    text_printf(out, ")");
}

void throw_inherited_constructor(Thread *self, const Class *named, const Method *constructor)
{
    Text declaration = {0};
    print_declaration(&declaration, constructor);
    throw_about(self, ERROR_NoSuchMethodError, "%C: method '%s' not found", named, text_chars(&declaration));
    text_release(&declaration);
}

void throw_abstract_method(Thread *self, const Class *receiver, const Method *resolved,
                           const Method *selected)
{
    if (receiver == NULL) {
        throw_about(self, ERROR_AbstractMethodError, "'%M'", resolved);
        return;
    }
    Text declaration = {0}, detail = {0};
    print_declaration(&declaration, resolved);
    if (selected != NULL && selected != resolved) {
        text_printf(&detail, " Selected method is 'abstract ");
        method_print(&detail, selected);
        text_printf(&detail, "'.");
    }
    throw_about(self, ERROR_AbstractMethodError,
                "Receiver class %C does not define or inherit an implementation of the resolved method '%s' "
                "of %s %C.%s",
                receiver, text_chars(&declaration), class_kind(resolved->holder), resolved->holder,
                text_chars(&detail));
    text_release(&declaration);
    text_release(&detail);
}

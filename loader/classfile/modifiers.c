/* loader/classfile/modifiers.c: which access flags may go together (JVMS 4.1, 4.5, 4.6).
 * A flag means nothing in a class file older than the release that introduced it. */
#include "loader/classfile/parser.h"
#include "threads/error.h"

enum {
    CLASS_MODIFIERS = ACC_PUBLIC | ACC_FINAL | ACC_SUPER | ACC_INTERFACE | ACC_ABSTRACT | ACC_SYNTHETIC |
                      ACC_ANNOTATION | ACC_ENUM,
    VISIBILITY = ACC_PUBLIC | ACC_PROTECTED | ACC_PRIVATE,
};

static bool has_all(unsigned access, unsigned flags)
{
    return (access & flags) == flags;
}

static bool has_none(unsigned access, unsigned flags)
{
    return (access & flags) == 0;
}

static bool has_one_visibility(unsigned access)
{
    unsigned visibility = access & VISIBILITY;
    return (visibility & (visibility - 1)) == 0;
}

static unsigned since_java_5(const Parser *parser, unsigned flags)
{
    return parser->version >= 49 ? flags : 0;
}

/* ACC_STRICT lost its meaning in version 61. */
static unsigned strict_flag(const Parser *parser)
{
    return parser->version < 61 ? ACC_STRICT : 0;
}

bool take_class_modifiers(Parser *parser, unsigned also_allowed, uint16_t *result)
{
    unsigned access = take_u2(parser);
    if (parser->failed)
        return false;
    if (parser->version >= 53 && (access & ACC_MODULE)) {
        throw_new(parser->self, ERROR_NoClassDefFoundError,
                  "%s is not a class because access_flag ACC_MODULE is set", parser->name);
        parser->failed = true;
        return false;
    }
    access &= CLASS_MODIFIERS | also_allowed;
    if ((access & ACC_INTERFACE) && parser->version < 50)
        access |= ACC_ABSTRACT;
    *result = (uint16_t)access;

    bool legal = !has_all(access, ACC_ABSTRACT | ACC_FINAL);
    if (access & ACC_INTERFACE)
        legal &=
            has_all(access, ACC_ABSTRACT) && has_none(access, since_java_5(parser, ACC_SUPER | ACC_ENUM));
    else
        legal &= has_none(access, since_java_5(parser, ACC_ANNOTATION));
    return legal || reject_as(parser, "Illegal class modifiers in class %s: 0x%X", parser->name, access);
}

bool check_field_modifiers(Parser *parser, unsigned access)
{
    bool legal = has_one_visibility(access) && !has_all(access, ACC_FINAL | ACC_VOLATILE);
    if (class_is_interface(parser->draft))
        legal &= has_all(access, ACC_PUBLIC | ACC_STATIC | ACC_FINAL) &&
                 has_none(access, ACC_TRANSIENT | since_java_5(parser, ACC_ENUM));
    return legal || reject_as(parser, "Illegal field modifiers in class %s: 0x%X", parser->name, access);
}

static bool suits_interface_method(const Parser *parser, unsigned access)
{
    if (parser->version < 52) {
        unsigned later = since_java_5(parser, ACC_PRIVATE | ACC_PROTECTED | ACC_SYNCHRONIZED | ACC_STRICT);
        return has_all(access, ACC_PUBLIC | ACC_ABSTRACT) &&
               has_none(access, ACC_STATIC | ACC_FINAL | ACC_NATIVE | later);
    }
    if ((access & ACC_ABSTRACT) && !has_none(access, ACC_PRIVATE | ACC_STATIC | strict_flag(parser)))
        return false;
    return has_all(access, ACC_PUBLIC) != has_all(access, ACC_PRIVATE) &&
           has_none(access, ACC_PROTECTED | ACC_FINAL | ACC_NATIVE | ACC_SYNCHRONIZED);
}

static bool suits_class_method(const Parser *parser, unsigned access, bool is_constructor)
{
    unsigned forbidden = 0;
    if (is_constructor)
        forbidden = ACC_STATIC | ACC_FINAL | ACC_SYNCHRONIZED | ACC_NATIVE | ACC_ABSTRACT |
                    since_java_5(parser, ACC_BRIDGE);
    else if (access & ACC_ABSTRACT)
        forbidden = ACC_FINAL | ACC_NATIVE | ACC_PRIVATE | ACC_STATIC |
                    since_java_5(parser, ACC_SYNCHRONIZED | strict_flag(parser));
    return has_one_visibility(access) && has_none(access, forbidden);
}

bool check_method_modifiers(Parser *parser, const Method *method)
{
    bool legal = class_is_interface(parser->draft)
                     ? suits_interface_method(parser, method->access)
                     : suits_class_method(parser, method->access, method->traits & METHOD_CONSTRUCTOR);
    return legal || reject_as(parser, "Method %s in class %s has illegal modifiers: 0x%X", method->name->text,
                              parser->name, method->access);
}

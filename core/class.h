/* core/class.h: classes, fields, methods and constant pools as the method area holds them (JVMS 2.5.4).
 *
 * The loader fills these in before it publishes a class, and afterwards anyone reads them without a lock.
 * The fields that change later say who changes them. */
#pragma once

#include "core/arena.h"
#include "core/descriptor.h"
#include "core/object.h"
#include "core/symbol.h"

/* JVMS 4.1, 4.5, 4.6 */
enum {
    ACC_PUBLIC = 0x0001,
    ACC_PRIVATE = 0x0002,
    ACC_PROTECTED = 0x0004,
    ACC_STATIC = 0x0008,
    ACC_FINAL = 0x0010,
    ACC_SUPER = 0x0020,
    ACC_SYNCHRONIZED = 0x0020,
    ACC_VOLATILE = 0x0040,
    ACC_BRIDGE = 0x0040,
    ACC_TRANSIENT = 0x0080,
    ACC_VARARGS = 0x0080,
    ACC_NATIVE = 0x0100,
    ACC_INTERFACE = 0x0200,
    ACC_ABSTRACT = 0x0400,
    ACC_STRICT = 0x0800,
    ACC_SYNTHETIC = 0x1000,
    ACC_ANNOTATION = 0x2000,
    ACC_ENUM = 0x4000,
    ACC_MODULE = 0x8000,
};

/* The body of an attribute, as in the class file. `data` is NULL if the attribute is absent. */
typedef struct Bytes {
    const uint8_t *data;
    uint32_t length;
} Bytes;

ALWAYS_INLINE uint16_t read_u2(const uint8_t *at)
{
    return (uint16_t)(at[0] << 8 | at[1]);
}

ALWAYS_INLINE uint32_t read_u4(const uint8_t *at)
{
    return (uint32_t)read_u2(at) << 16 | read_u2(at + 2);
}

/* JVMS 4.4 */
typedef enum ConstantTag {
    CONSTANT_UNUSABLE = 0,
    CONSTANT_UTF8 = 1,
    CONSTANT_INTEGER = 3,
    CONSTANT_FLOAT = 4,
    CONSTANT_LONG = 5,
    CONSTANT_DOUBLE = 6,
    CONSTANT_CLASS = 7,
    CONSTANT_STRING = 8,
    CONSTANT_FIELDREF = 9,
    CONSTANT_METHODREF = 10,
    CONSTANT_INTERFACE_METHODREF = 11,
    CONSTANT_NAME_AND_TYPE = 12,
    CONSTANT_METHOD_HANDLE = 15,
    CONSTANT_METHOD_TYPE = 16,
    CONSTANT_DYNAMIC = 17,
    CONSTANT_INVOKE_DYNAMIC = 18,
} ConstantTag;

/* What a CONSTANT_METHOD_HANDLE does with its member (JVMS 5.4.3.5). */
typedef enum ReferenceKind {
    REF_GET_FIELD = 1,
    REF_GET_STATIC,
    REF_PUT_FIELD,
    REF_PUT_STATIC,
    REF_INVOKE_VIRTUAL,
    REF_INVOKE_STATIC,
    REF_INVOKE_SPECIAL,
    REF_NEW_INVOKE_SPECIAL,
    REF_INVOKE_INTERFACE,
} ReferenceKind;

typedef union Constant {
    const Symbol *utf8;
    uint64_t bits; /* Numbers; Integer and Float are zero-extended. */
    struct {
        uint16_t first, second; /* The operands of any other entry, in the class file's order. */
    };
} Constant;

typedef struct ConstantPool {
    uint16_t count;
    const uint8_t *tags;
    const Constant *entries;
    uintptr_t *resolved; /* Zero until an entry is resolved. runtime/resolve.c gives the meaning. */
} ConstantPool;

static inline const Symbol *pool_utf8(const ConstantPool *pool, unsigned index)
{
    return pool->entries[index].utf8;
}

/* The text of a Class, String or MethodType entry. */
static inline const Symbol *pool_text(const ConstantPool *pool, unsigned index)
{
    return pool_utf8(pool, pool->entries[index].first);
}

/* The name and descriptor of a field, method, Dynamic or InvokeDynamic entry. */
static inline const Symbol *pool_member_name(const ConstantPool *pool, unsigned index)
{
    return pool_utf8(pool, pool->entries[pool->entries[index].second].first);
}

static inline const Symbol *pool_member_descriptor(const ConstantPool *pool, unsigned index)
{
    return pool_utf8(pool, pool->entries[pool->entries[index].second].second);
}

/* The type of the value that a loadable entry gives. */
JavaType pool_constant_type(const ConstantPool *pool, unsigned index);

enum FieldTrait {
    FIELD_INJECTED = 1 << 0, /* Added by the VM, and hidden from resolution and reflection. */
    FIELD_STABLE = 1 << 1,
    FIELD_CONTENDED = 1 << 2,
    FIELD_PER_RUN = 1 << 3, /* Final, but set anew by each VM that starts from a boot image. */
};

struct Field {
    Class *holder;
    const Symbol *name, *descriptor;
    const uint8_t *attributes; /* At attributes_count, as in the class file; NULL if there are none. */
    uint32_t offset;           /* In the object, or for a static field in the holder's mirror. */
    uint16_t access;
    uint16_t constant_value; /* The pool index from ConstantValue, or 0. */
    uint8_t type;            /* JavaType */
    uint8_t traits;
};

enum MethodTrait {
    METHOD_CONSTRUCTOR = 1 << 0,
    METHOD_CLASS_INITIALIZER = 1 << 1,
    METHOD_HIDDEN = 1 << 2, /* @Hidden, or in a hidden class: left out of stack traces. */
    METHOD_CALLER_SENSITIVE = 1 << 3,
    METHOD_FORCE_INLINE = 1 << 4,
    METHOD_DONT_INLINE = 1 << 5,
    METHOD_RESERVED_STACK = 1 << 6,
    METHOD_LAMBDA_FORM = 1 << 7,           /* @LambdaForm.Compiled */
    METHOD_SIGNATURE_POLYMORPHIC = 1 << 8, /* JVMS 2.9.3 */
    METHOD_SCOPED = 1 << 9,                /* @ScopedMemoryAccess.Scoped */
    METHOD_INJECTED = 1 << 10,             /* Added by the VM, and hidden from reflection. */
};

typedef struct ExceptionHandler {
    uint16_t start, end, handler, catch_type;
} ExceptionHandler;

#define NO_VTABLE_INDEX (-1)

struct Method {
    /* Changed by the runtime. */
    Code *code;                    /* The translation that a call enters; NULL before the first call. */
    struct MethodProfile *profile; /* What its translations have learned. */
    uint32_t machine_entry;        /* What compiled code calls: see runtime/compiler/machine.h. */
    uint32_t native_binding;       /* An index into natives/' table of C functions, or 0. */

    int32_t vtable_index; /* NO_VTABLE_INDEX if static, private, a constructor or in an interface. */
    Class *holder;
    const Symbol *name, *descriptor;
    const uint8_t *bytecode; /* NULL if native or abstract. */
    const ExceptionHandler *handlers;
    const uint8_t *attributes;      /* At attributes_count, as in the class file; NULL if there are none. */
    const uint8_t *code_attributes; /* The same, for those of the Code attribute. */
    uint16_t bytecode_length, handler_count, max_stack, max_locals;
    uint16_t access, traits;
    uint8_t argument_slots; /* With the receiver. */
    uint8_t result_type;    /* JavaType */
    uint8_t hierarchy;      /* See runtime/compiler/assumptions.h. */
};

/* JVMS 5.5. CLASS_INITIALIZED and CLASS_ERRONEOUS are final. */
typedef enum ClassState {
    CLASS_LOADED,
    CLASS_LINKED,
    CLASS_INITIALIZING,
    CLASS_INITIALIZED,
    CLASS_ERRONEOUS,
} ClassState;

/* What the collector must know to find an instance's size and references. */
typedef enum Shape {
    SHAPE_INSTANCE,
    SHAPE_MIRROR,    /* java.lang.Class: static fields follow the instance fields. */
    SHAPE_REFERENCE, /* Subclasses of java.lang.ref.Reference; `referent` is not in `reference_offsets`. */
    SHAPE_REFERENCE_ARRAY,
    SHAPE_PRIMITIVE_ARRAY,
    SHAPE_PRIMITIVE, /* int.class and the like, which have no instances. */
} Shape;

typedef enum ReferenceStrength {
    STRENGTH_NONE,
    STRENGTH_SOFT,
    STRENGTH_WEAK,
    STRENGTH_FINAL,
    STRENGTH_PHANTOM
} ReferenceStrength;

enum ClassTrait {
    CLASS_HIDDEN = 1 << 0,
    CLASS_RECORD = 1 << 1,
    CLASS_CLONEABLE = 1 << 2,
    CLASS_HAS_FINALIZER = 1 << 3,       /* It has or inherits a finalize() that is not empty. */
    CLASS_DECLARES_DEFAULTS = 1 << 4,   /* An interface with a non-abstract instance method (JVMS 5.5). */
    CLASS_UNLOADABLE = 1 << 5,          /* Its space is not permanent. */
    CLASS_REFLECTION_ACCESSOR = 1 << 6, /* Extends MagicAccessorImpl: neither verified nor access-checked. */
    CLASS_TRUSTED = 1 << 7,             /* Part of the JDK or of the boot class path: not verified. */
    CLASS_DEFINED = 1 << 8,             /* Clear while it is being built, and if that failed. */
    CLASS_CONTENDED = 1 << 9,           /* @Contended */
    CLASS_SEALED = 1 << 10,
};

/* A hash table of a class's fields or methods by name and descriptor. A slot holds a position plus one. */
typedef struct MemberIndex {
    const uint16_t *slots; /* NULL if there are so few members that a scan is as quick. */
    uint32_t mask;
} MemberIndex;

static inline uint32_t member_hash(const Symbol *name, const Symbol *descriptor)
{
    return name->hash + 31 * descriptor->hash;
}

#define CLASS_DISPLAY_SIZE 8

struct Class {
    uint32_t index;
    uint32_t instance_size; /* In bytes, with the header, aligned. */
    uint8_t shape;
    uint8_t strength;          /* For SHAPE_REFERENCE. */
    uint8_t element_type;      /* The JavaType of an array's elements, or of a SHAPE_PRIMITIVE itself. */
    uint8_t element_size_log2; /* For arrays. */
    uint8_t state;             /* Changed under LOCK_CLASS_STATE with release; read with acquire. */
    uint8_t display_index; /* Its place in its subtypes' `display`, or CLASS_DISPLAY_SIZE if it has none. */
    uint16_t traits;
    const uint32_t *reference_offsets; /* Of every reference field, inherited ones too. */
    uint32_t reference_count;

    /* The java.lang.Class, always in the old generation. Its static references are adjacent. */
    Ref mirror;
    uint32_t mirror_size, static_references_offset, static_reference_count;

    /* Every supertype, itself included, is in `display` (shallow classes) or `secondary_supers` (the
     * rest). */
    uint32_t secondary_count;
    uint64_t secondary_filter; /* Bit (index % 64) of each secondary supertype. */
    Class **secondary_supers;
    Class *display[CLASS_DISPLAY_SIZE];

    struct InterfaceTable *interface_table; /* Selected interface methods; filled by runtime/dispatch.c. */
    Class *component;                       /* For arrays; a SHAPE_PRIMITIVE for primitive ones. */
    Class *array_class;                     /* The class of arrays of this one; set once, with release. */

    const Symbol *name; /* As in class files: "java/lang/String", "[I", "int"; hidden: "a/B+0x1f". */
    Class *super;
    Class **interfaces; /* The direct ones. */
    Field *fields;      /* The declared ones in the class file's order, then the injected ones. */
    Method *methods;    /* The declared ones in the class file's order. */
    uint16_t interface_count, field_count, method_count;
    uint16_t access, major_version, minor_version;
    uint8_t hierarchy;   /* See runtime/compiler/assumptions.h. */
    uint16_t this_index; /* The pool entry that names this class. */
    ConstantPool pool;
    const uint8_t *attributes; /* At attributes_count, as in the class file; NULL if there are none. */
    const Symbol *source_file; /* May be NULL. */
    ClassSpace *space;
    struct Package *package;
    Class *nest_host;       /* Set at the first question about it. */
    const char *nest_error; /* Why the host that it claims was refused, or NULL. Set before `nest_host`. */
    MemberIndex field_index, method_index;
    uint32_t gaps[3]; /* The offsets of 1, 2 and 4 unused bytes in an instance, or 0. Subclasses fill them. */
    Class *next_in_space;
    const uint8_t **bootstrap_methods; /* That attribute's entries; listed at first use, with release. */

    /* Changed by runtime/initialize.c under LOCK_CLASS_STATE. */
    uint64_t initializing_thread;  /* A Thread's id. */
    uint32_t initialization_error; /* An anchor, or 0. */

    /* The methods that classes declare. Interface methods are in `interface_table` instead. */
    uint32_t vtable_length;
    Method *vtable[];
};

/* The classes that live and die together: those of one loader, or one hidden class that is not strong. */
struct ClassSpace {
    Arena definitions; /* What class files determine. */
    Arena state;       /* What a run changes. */
    SymbolSet symbols; /* Unused if the space is permanent. */
    bool permanent;    /* True for the three built-in loaders. */

    /* An Object[] in the old generation with every object that this space's metadata needs: see
     * loader/anchors.h. Metadata holds no other Ref but mirrors, so young collections can ignore it. */
    Ref anchors;
    uint32_t anchor_count;

    Class *classes;
    struct Loader *loader;
    ClassSpace *next;
};

/* The injected field of a mirror that holds its Class *. */
#define MIRROR_CLASS_OFFSET 8

ALWAYS_INLINE Class *mirror_class(const Object *mirror)
{
    return *(Class *const *)((const char *)mirror + MIRROR_CLASS_OFFSET);
}

ALWAYS_INLINE Object *class_mirror(const Class *klass)
{
    return ref_decode_nonnull(klass->mirror);
}

ALWAYS_INLINE bool class_is_array(const Class *klass)
{
    return klass->component != NULL;
}

ALWAYS_INLINE bool class_is_interface(const Class *klass)
{
    return (klass->access & ACC_INTERFACE) != 0;
}

ALWAYS_INLINE bool class_is_initialized(const Class *klass)
{
    return load_acquire(&klass->state) == CLASS_INITIALIZED;
}

/* The slow half of class_is_subtype. Array classes list only their own interfaces as secondary supertypes,
 * so it compares their components. */
bool class_is_secondary_subtype(const Class *sub, const Class *super);

/* The rule of checkcast (JVMS 6.5). */
ALWAYS_INLINE bool class_is_subtype(const Class *sub, const Class *super)
{
    if (sub == super)
        return true;
    if (super->display_index < CLASS_DISPLAY_SIZE)
        return sub->display[super->display_index] == super;
    return class_is_secondary_subtype(sub, super);
}

/* Search this class alone, and return NULL on a miss. Injected fields are not found. */
Method *class_declared_method(const Class *klass, const Symbol *name, const Symbol *descriptor);
Field *class_declared_field(const Class *klass, const Symbol *name, const Symbol *descriptor);

/* Returns its <clinit>, or NULL. */
Method *class_initializer(const Class *klass);

/* The type of the innermost elements of an array class; any other class itself. */
static inline const Class *class_element(const Class *klass)
{
    while (klass->component != NULL)
        klass = klass->component;
    return klass;
}

/* Finds an attribute in one of `klass`'s attribute tables. `table` may be NULL. One that is newer than the
 * class file's version is not found (JVMS 4.7); the layout of any other standard one has been checked. */
Bytes class_attribute(const Class *klass, const uint8_t *table, const char *name);

/* The first major version in which a standard attribute has a meaning. */
unsigned attribute_first_version(const char *name);

/* The field at `offset` in an instance or a mirror, or NULL. */
const Field *object_field_at(const Object *object, size_t offset);

/* Returns -1 if the method has no line numbers. */
int method_line_number(const Method *method, int bci);

/* Appends what Class.getName() returns. */
void class_print_name(Text *out, const Class *klass);

/* Appends "int a.B.name(long, a.C)". */
void method_print(Text *out, const Method *method);

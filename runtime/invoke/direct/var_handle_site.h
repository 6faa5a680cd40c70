/* runtime/invoke/direct/var_handle_site.h: one call of a VarHandle's access mode method. */
#pragma once

#include "core/probes.h"
#include "runtime/invoke/primitives.h"

typedef enum VariableOperation {
    VARIABLE_GET,
    VARIABLE_SET,
    VARIABLE_COMPARE_AND_SET,
    VARIABLE_COMPARE_AND_EXCHANGE,
    VARIABLE_GET_AND_SET,
    VARIABLE_GET_AND_ADD,
    VARIABLE_GET_AND_OR,
    VARIABLE_GET_AND_AND,
    VARIABLE_GET_AND_XOR,
} VariableOperation;

/* The names of access methods, Unsafe's too, are made of parts that each mean something. */
typedef struct NamePart {
    const char *text;
    unsigned meaning;
} NamePart;

/* Finds the part that starts `*text`, and moves past it. Returns NULL if there is none. */
const NamePart *take_name(const char **text, const NamePart *names, size_t count);

/* With no suffix, get and set are plain and the updates are volatile. */
AccessMode variable_mode(VariableOperation operation, const char *suffix);

/* Each is also the number of coordinates that it takes. */
typedef enum VariableKind { VARIABLE_STATIC, VARIABLE_INSTANCE, VARIABLE_ELEMENT } VariableKind;

/* A class of VarHandle that a site has found it can serve, and where its instances keep what. */
typedef struct HandleLayout {
    uint32_t class_index;
    JavaType type;
    uint32_t exact;
    uint32_t container;  /* The class of the object or the array, or the mirror that holds a static field. */
    uint32_t offset;     /* Of the field. */
    uint32_t value_type; /* The class of a reference variable. */
} HandleLayout;

/* The coordinates and the values. */
#define VAR_HANDLE_MAX_PARAMETERS 4

/* What the library linked the same call to. */
typedef struct LibraryLink {
    Method *invoker;
    uint32_t appendix; /* An anchor. */
} LibraryLink;

/* It lives in its caller's ClassSpace. */
typedef struct VarHandleSite {
    Method method;  /* What the call enters. Its first argument is the VarHandle. */
    uint16_t index; /* Of the call's entry in the pool. */
    uint8_t operation, mode, kind;
    uint8_t parameter_count;
    uint8_t parameters[VAR_HANDLE_MAX_PARAMETERS]; /* JavaType, without the VarHandle. */
    Class *result;

    /* Changed by any thread that runs the call, with release. */
    const HandleLayout *layout; /* Of the handle that it last served. */
    const Class *refused;       /* Of the handle that it last found it could not. */
    const LibraryLink *library;
} VarHandleSite;

/* Returns NULL if the site cannot serve handles of this class. No GC. */
const HandleLayout *var_handle_site_learn(VarHandleSite *site, const Class *handle_class);

/* Makes the call as the library would. May GC. */
Slot var_handle_site_delegate(Thread *self, VarHandleSite *site, Slot *arguments);

/* The bodies of sites, by their operation. May GC. */
VmFunction var_handle_get, var_handle_set, var_handle_compare_and_set, var_handle_update;

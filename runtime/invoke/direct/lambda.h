/* runtime/invoke/direct/lambda.h: a lambda expression or method reference, as its call site describes it. */
#pragma once

#include "runtime/invoke/bootstrap.h"
#include "runtime/invoke/member_name.h"
#include "runtime/invoke/method_type.h"

/* A lambda with more interfaces or more bridges is left to the library. */
#define LAMBDA_MAX_INTERFACES 8
#define LAMBDA_MAX_METHODS 4

typedef struct Signature {
    const Symbol *descriptor;
    ResolvedDescriptor types;
} Signature;

typedef struct Lambda {
    const Bootstrap *site;
    ResolvedDescriptor factory; /* From the captured values to the functional interface. */
    Signature dynamic;          /* The interface's method as its type arguments instantiate it. */
    bool serializable;

    /* What it calls, and through which class. `handle` counts the receiver among the parameters. */
    ReferenceKind kind;
    Class *named;
    Method *implementation;
    ResolvedDescriptor handle;

    /* The functional interface and its method come first, then the markers and the bridges. */
    unsigned interface_count, method_count;
    Class *interfaces[LAMBDA_MAX_INTERFACES];
    Signature methods[LAMBDA_MAX_METHODS];
} Lambda;

/* Defines the class of a valid lambda, and returns the method that its site calls. May GC. */
Method *lambda_class_define(Thread *self, const Lambda *lambda, Handle appendix);

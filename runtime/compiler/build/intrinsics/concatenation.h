/* runtime/compiler/build/intrinsics/concatenation.h: joining strings and integers in line, when all are
 * Latin-1.
 *
 * It measures and then fills, as runtime/invoke/direct/concatenate.c does. */
#pragma once

#include "runtime/compiler/build/intrinsics/intrinsics.h"

#define MOST_PARTS 16

typedef struct Part {
    JavaType type; /* A char, a long, or some bytes of an array. */
    IrNode *value, *length;
    int32_t first; /* Of those bytes. */
} Part;

typedef struct Concatenation {
    Part parts[MOST_PARTS];
    unsigned count;
    Join *unusual; /* Where a null or a wide character leads. If this is NULL, to the interpreter. */
} Concatenation;

/* Whether this place runs often enough to repay the code. */
bool is_worth_concatenating(const Builder *b);

/* The value is a String, a char or an integer. */
void concatenation_add(Builder *b, Concatenation *site, JavaType type, IrNode *value);

/* Returns the String, or NULL if it is unreachable. */
IrNode *concatenation_finish(Builder *b, Concatenation *site);

/* runtime/linkage_errors.h: the errors of resolving and selecting members, in HotSpot's words, which programs
 * and people search for. No GC. */
#pragma once

#include "core/opcodes.h"

COLD void throw_no_such_method(Thread *self, const Class *klass, const Symbol *name,
                               const Symbol *descriptor);
COLD void throw_inherited_constructor(Thread *self, const Class *named, const Method *constructor);
COLD void throw_wrong_class_kind(Thread *self, const Class *klass);
COLD void throw_wrong_field_kind(Thread *self, const Field *field, bool expected_static);
COLD void throw_wrong_method_kind(Thread *self, const Method *method, Opcode call);
COLD void throw_final_update(Thread *self, const Field *field, const Method *updater);
COLD void throw_inaccessible_field(Thread *self, const Class *accessor, const Field *field);
COLD void throw_inaccessible_method(Thread *self, const Class *accessor, const Method *method);
COLD void throw_field_constraint(Thread *self, const Class *accessor, const Field *field, const char *type);
COLD void throw_method_constraint(Thread *self, const Class *accessor, const Method *method,
                                  const char *type);
COLD void throw_missing_interface(Thread *self, const Class *receiver, const Class *interface);
COLD void throw_conflicting_defaults(Thread *self, const Method *one, const Method *other);
COLD void throw_not_public(Thread *self, const Class *receiver, const Method *selected);

/* `receiver` is NULL where no selection was made; `selected` is NULL if it found nothing. */
COLD void throw_abstract_method(Thread *self, const Class *receiver, const Method *resolved,
                                const Method *selected);

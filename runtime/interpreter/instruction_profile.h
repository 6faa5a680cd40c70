/* runtime/interpreter/instruction_profile.h: -XX:InstructionProfile=FILE, which counts every instruction.
 * scripts/choose-superinstructions reads the file. */
#pragma once

#include "runtime/interpreter/code.h"

void instruction_profile_add(const Code *code);

/* Writes each translation that ran, with its counts, if the option asked for it. No GC. */
void instruction_profile_write(void);

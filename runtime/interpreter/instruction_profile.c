/* runtime/interpreter/instruction_profile.c: -XX:InstructionProfile=FILE. */
#include "runtime/interpreter/instruction_profile.h"

#include "core/lock.h"
#include "core/options.h"
#include "core/output.h"
#include "core/scratch.h"
#include "core/text_file.h"

#include <errno.h>

static VECTOR(const Code *) counted;

/* Code that may be unloaded before the end is left out. */
void instruction_profile_add(const Code *code)
{
    if (!code->method->holder->space->permanent)
        return;
    lock_acquire(LOCK_CODE);
    vector_push(&counted, code);
    lock_release(LOCK_CODE);
}

void instruction_profile_write(void)
{
    if (options.InstructionProfile == NULL)
        return;
    Text text = {0};
    lock_acquire(LOCK_CODE);
    for (size_t index = 0; index < counted.count; index++)
        code_print(&text, counted.items[index]);
    lock_release(LOCK_CODE);

    if (!text_file_write(&text, options.InstructionProfile))
        vm_warning("Cannot write the instruction profile %s: %s", options.InstructionProfile,
                   strerror(errno));
    text_release(&text);
}

/* test/fuzz/verifier.c: libFuzzer target for the verifier, and for the analysis of helpful null messages,
 * which trusts what it accepts. Run it with scripts/fuzz.
 *
 * No VM is started. The loader is replaced by a few made-up classes, among which a name's hash chooses. */
#include "loader/verifier/verifier.h"

#include "core/opcodes.h"
#include "loader/classfile/class_file.h"
#include "loader/loader.h"
#include "runtime/null_message.h"
#include "threads/error.h"

#define INPUTS_BETWEEN_SWEEPS 1000
#define MESSAGES_PER_METHOD 8

char *heap_base; /* There is no heap, and no object is ever thrown. */

static Thread thread;
static Class object, common, unrelated, contract;

static void make_class(Class *klass, const Symbol *name, Class *super)
{
    klass->name = name;
    klass->super = super;
    klass->display_index = super == NULL ? 0 : super->display_index + 1;
    if (super != NULL)
        memcpy(klass->display, super->display, sizeof klass->display);
    klass->display[klass->display_index] = klass;
}

/* Most names are the same class, so that most of the seeds pass. */
Class *class_load(Thread *self, Loader *loader, const Symbol *name)
{
    if (name == object.name)
        return &object;
    switch (name->hash % 32) {
    case 0:
        throw_plain(self, ERROR_NoClassDefFoundError);
        return NULL;
    case 1:
        return &unrelated;
    case 2 ... 5:
        return &contract;
    default:
        return &common;
    }
}

bool class_same_package(const Class *a, const Class *b)
{
    return a == b;
}

int LLVMFuzzerInitialize(int *count, char ***arguments)
{
    static Method clone;
    vm_check(metaspace_create());
    make_class(&object, symbol_of("java/lang/Object"), NULL);
    make_class(&common, symbol_of("java/util/AbstractList"), &object);
    make_class(&unrelated, symbol_of("Unrelated"), &object);
    make_class(&contract, symbol_of("Contract"), &object);
    contract.access = ACC_INTERFACE;

    clone = (Method){
        .name = symbol_of("clone"), .descriptor = symbol_of("()Ljava/lang/Object;"), .access = ACC_PROTECTED};
    object.methods = &clone;
    object.method_count = 1;
    return 0;
}

static void print_null_messages(const Method *method)
{
    Text message = {0};
    Bytecode instruction;
    int32_t next_asked = 0;
    for (int32_t bci = 0; bytecode_decode(method, bci, &instruction); bci = instruction.next) {
        if (bci >= next_asked && null_message_print(&message, method, bci))
            next_asked = bci + method->bytecode_length / MESSAGES_PER_METHOD;
    }
    text_release(&message);
}

static void verify(Class *klass, ClassSpace *space)
{
    make_class(klass, klass->name, &common);
    klass->space = space;
    klass->interface_count = 0;
    for (unsigned index = 0; index < klass->method_count; index++)
        klass->methods[index].holder = klass;

    bool verified = verify_class(&thread, klass);
    vm_check(verified != error_pending(&thread));
    for (unsigned index = 0; verified && index < klass->method_count; index++) {
        if (klass->methods[index].bytecode != NULL)
            print_null_messages(&klass->methods[index]);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static unsigned inputs;
    ClassSpace space = {0};
    ClassFile file = {
        .bytes = {data, (uint32_t)size}, .checks = CHECK_ALL_BUT_NAMES, .symbols = &space.symbols};
    if (class_file_parse(&thread, &file))
        verify(file.draft, &space);

    error_clear(&thread);
    scratch_release(&file.scratch);
    symbol_set_release(&space.symbols);
    if (++inputs % INPUTS_BETWEEN_SWEEPS == 0)
        symbol_table_sweep();
    return 0;
}

/* boot/options/options.c: the steps from a VM's arguments to its settings. */
#include "boot/options/options.h"

#include "core/output.h"

#include <stdlib.h>
#include <string.h>

bool option_refuse(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    output_vprintf(stderr, format, arguments);
    va_end(arguments);
    output_printf(stderr, "\n");
    return false;
}

const char *option_format(const char *format, ...)
{
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);

    static Scratch strings;
    char *lasting = memcpy(scratch_allocate(&strings, text.length + 1), text_chars(&text), text.length);
    text_release(&text);
    return lasting;
}

bool has_word(const char *words, const char *word)
{
    size_t length = strlen(word);
    if (length == 0 || strchr(word, ' ') != NULL)
        return false;
    for (const char *at = words; (at = strstr(at, word)) != NULL; at++)
        if (at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}

/* Some flags are other spellings of a setting that the rest of the VM reads. */
static void apply_implications(void)
{
    if (options.UseSerialGC)
        options.ParallelGCThreads = 1;
    if (!options.UseTLAB && options.Allocation == ALLOCATE_TLAB)
        options.Allocation = ALLOCATE_ATOMIC_BUMP;
    options.UseTLAB = options.Allocation == ALLOCATE_TLAB;
    if (options.PrintNMTStatistics && options.NativeMemoryTracking == TRACKING_OFF) {
        vm_warning("PrintNMTStatistics is disabled, because native memory tracking is not enabled");
        options.PrintNMTStatistics = false;
    }
    if (options.ThreadStackSize == 0)
        options.ThreadStackSize = KIB;

    if (options.BytecodeVerificationLocal)
        options.verification = VERIFY_ALL;
    else
        options.verification = options.BytecodeVerificationRemote ? VERIFY_REMOTE : VERIFY_NONE;

    if (options.RemoveProtection != UNPROTECTED_NOTHING) {
        Text name = {0};
        flag_print_value(&name, flag_find("RemoveProtection"));
        output_printf(stderr,
                      "Heddle warning: -XX:RemoveProtection=%s is unsafe: threads can corrupt the VM\n",
                      text_chars(&name));
        text_release(&name);
    }
}

static bool check_flag_pairs(void)
{
    if (options.MinHeapFreeRatio > options.MaxHeapFreeRatio)
        return option_refuse("MinHeapFreeRatio (%u) must be less than or equal to MaxHeapFreeRatio (%u)",
                             options.MinHeapFreeRatio, options.MaxHeapFreeRatio);
    if (options.TLABSize != 0 && options.TLABSize < options.MinTLABSize)
        return option_refuse("TLABSize (%zu) must be greater than or equal to MinTLABSize (%zu)",
                             options.TLABSize, options.MinTLABSize);
    return true;
}

static bool check_stack_size(void)
{
    enum { SMALLEST_STACK_KIB = 136 };
    if (options.ThreadStackSize >= SMALLEST_STACK_KIB)
        return true;
    output_printf(output_stream(),
                  "\nThe Java thread stack size specified is too small. Specify at least %dk\n",
                  SMALLEST_STACK_KIB);
    return false;
}

static bool configure(const JavaVMInitArgs *arguments, OptionList *list)
{
    if (!options_gather(arguments, list) || !options_parse(list, arguments->ignoreUnrecognized))
        return false;
    apply_implications();
    if (!check_flag_pairs() || !check_stack_size() || !options_describe_platform())
        return false;
    options_fit_machine();
    return true;
}

static void free_lists(void)
{
    free(options.reports.items);
    free(options.suppression_files.items);
    free(options.arguments.items);
    free(options.properties.items);
    free(options.assertion_rules.items);
}

bool options_configure(const JavaVMInitArgs *arguments)
{
    Options defaults = options;
    OptionList list = {0};
    bool configured = configure(arguments, &list);
    free(list.items);
    if (!configured) {
        free_lists();
        options = defaults;
        for (Flag *flag = vm_flags; flag->name != NULL; flag++)
            flag->origin = ORIGIN_DEFAULT;
    }
    return configured;
}

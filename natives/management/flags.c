/* natives/management/flags.c: the -XX flags, as HotSpotDiagnosticMXBean reads and sets them. */
#include "core/options.h"
#include "natives/management/interface.h"
#include "runtime/fill.h"
#include "runtime/strings.h"

enum { REPORT_BOOLEAN = 1, REPORT_STRING, REPORT_LONG, REPORT_DOUBLE };

static const int reported_origins[] = {
    [ORIGIN_DEFAULT] = 1,     [ORIGIN_COMMAND_LINE] = 2, [ORIGIN_MANAGEMENT] = 3, [ORIGIN_ENVIRONMENT] = 4,
    [ORIGIN_CONFIG_FILE] = 5, [ORIGIN_ERGONOMIC] = 6,    [ORIGIN_ATTACH] = 7,
};

jint management_flag_count(void)
{
    jint count = 0;
    while (vm_flags[count].name != NULL)
        count++;
    return count;
}

jobjectArray management_flag_names(JNIEnv *env)
{
    ENTER_VM(env);
    Handle names = roots_push(self, known_array_new(self, KNOWN_String, management_flag_count()));
    for (int32_t index = 0; vm_flags[index].name != NULL && !error_pending(self); index++)
        fill_element(self, names, index, string_from_c(self, vm_flags[index].name));
    return error_pending(self) ? NULL : jni_local(self, handle_get(names));
}

static Flag *find_flag(Thread *self, const Object *name)
{
    Text text = {0};
    if (name != NULL)
        string_print(self, &text, name);
    Flag *flag = flag_find(text_chars(&text));
    text_release(&text);
    return flag;
}

static jstring value_as_string(Thread *self, const Flag *flag)
{
    Text text = {0};
    flag_print_value(&text, flag);
    jstring string = jni_local(self, string_from_c(self, text_chars(&text)));
    text_release(&text);
    return string;
}

/* May GC. */
static void report_flag(Thread *self, const Flag *flag, FlagReport *report)
{
    bool manageable = flag_is_manageable(flag);
    *report = (FlagReport){.name = jni_local(self, string_from_c(self, flag->name)),
                           .type = REPORT_LONG,
                           .origin = reported_origins[flag->origin],
                           .writable = manageable,
                           .external = manageable};
    switch (flag->type->kind) {
    case FLAG_BOOL:
        report->type = REPORT_BOOLEAN;
        report->value.z = *(const bool *)flag->value;
        break;
    case FLAG_UNSIGNED:
        report->value.j = *(const unsigned *)flag->value;
        break;
    case FLAG_SIZE:
        report->value.j = (jlong)(*(const size_t *)flag->value);
        break;
    case FLAG_DOUBLE:
        report->type = REPORT_DOUBLE;
        report->value.d = *(const double *)flag->value;
        break;
    default:
        report->type = REPORT_STRING;
        report->value.l = error_pending(self) ? NULL : value_as_string(self, flag);
        break;
    }
}

/* Reports the named flags, or with null `names` all of them. Returns how many there were. */
jint management_flags(JNIEnv *env, jobjectArray names, FlagReport *reports, jint count)
{
    ENTER_VM(env);
    jint wanted = names == NULL ? management_flag_count() : array_length(jobject_get(names)), found = 0;
    for (jint index = 0; index < MIN_OF(wanted, count) && !error_pending(self); index++) {
        const Flag *flag = names == NULL ? &vm_flags[index]
                                         : find_flag(self, array_load_ref(self, jobject_get(names), index));
        reports[index].name = NULL;
        if (flag != NULL) {
            report_flag(self, flag, &reports[index]);
            found++;
        }
    }
    return error_pending(self) ? 0 : found;
}

/* `value` has the type that the flag was reported with. Only booleans and texts are manageable. */
void management_set_flag(JNIEnv *env, jstring name, jvalue value)
{
    ENTER_VM(env);
    Flag *flag = find_flag(self, jobject_get(name));
    if (flag == NULL || !flag_is_manageable(flag)) {
        throw_new(self, ERROR_IllegalArgumentException, "Flag does not exist or is not writeable");
        return;
    }
    Text text = {0};
    if (flag->type->kind == FLAG_BOOL)
        text_printf(&text, value.z ? "true" : "false");
    else if (value.l != NULL)
        string_print(self, &text, jobject_get(value.l));
    flag_set(flag, text_chars(&text), ORIGIN_MANAGEMENT);
    text_release(&text);
}

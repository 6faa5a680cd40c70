/* natives/diagnostics/attach.c: the attach listener, which costs nothing until a tool asks for it.
 *
 * A tool creates the file .attach_pidPID and sends SIGQUIT. The VM then listens on /tmp/.java_pidPID. Each
 * connection brings five strings that end with NUL: the protocol's version, an operation and three arguments.
 * The answer is a line with a status, 0 for success, and then any text. Only the VM's own user is served. */
#include "natives/diagnostics/attach.h"

#include "core/output.h"
#include "core/system.h"
#include "core/text_file.h"
#include "natives/diagnostics/commands.h"
#include "natives/diagnostics/histogram.h"
#include "natives/diagnostics/thread_dump.h"
#include "runtime/calls.h"
#include "runtime/exceptions.h"
#include "runtime/java_thread.h"
#include "runtime/strings.h"
#include "threads/safepoint.h"

#include <errno.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#define REQUEST_STRINGS 5
#define REQUEST_LIMIT (16 * KIB)
#define PATIENCE_SECONDS 30 /* With a tool that has stalled, while others may be waiting. */

enum { STATUS_OK = 0, STATUS_FAILED = -1, STATUS_BAD_VERSION = 101 };

/* Written by the signal dispatcher. The listener closes a socket when it sees that it was replaced. */
static int listening = -1;

/* ---- Operations. Each returns false with its reason in `out`, or with an exception pending. */

typedef bool Operation(Thread *self, const char *const *arguments, Text *out);

static const char *unless_empty(const char *text)
{
    return *text == '\0' ? NULL : text;
}

static bool jcmd(Thread *self, const char *const *arguments, Text *out)
{
    return diagnostic_run(self, arguments[0], out);
}

static bool dump_threads(Thread *self, const char *const *arguments, Text *out)
{
    thread_dump(self, out, strchr(arguments[0], 'l') != NULL || strchr(arguments[1], 'l') != NULL);
    return true;
}

static bool dump_locally(Thread *self, const char *const *arguments, Text *out)
{
    thread_dump_to_output(self);
    return true;
}

/* (file, "-live" or "-all", gzip level) */
static bool dump_heap(Thread *self, const char *const *arguments, Text *out)
{
    const char *all = strcmp(arguments[1], "-all") == 0 ? "true" : NULL;
    const char *values[COMMAND_PARAMETER_LIMIT] = {unless_empty(arguments[0]), all,
                                                   unless_empty(arguments[2])};
    return diagnostic_run_values(self, "GC.heap_dump", values, out);
}

/* ("-live" or "-all", file) */
static bool inspect_heap(Thread *self, const char *const *arguments, Text *out)
{
    bool live = strcmp(arguments[0], "-all") != 0;
    const char *path = unless_empty(arguments[1]);
    if (path == NULL) {
        class_histogram(self, out, live);
        return true;
    }
    Text table = {0};
    class_histogram(self, &table, live);
    bool written = text_file_write(&table, path);
    if (written)
        text_printf(out, "Heap inspection file created: %s\n", path);
    else
        text_printf(out, "Unable to write %s: %s\n", path, strerror(errno));
    text_release(&table);
    return written;
}

static bool system_properties(Thread *self, const char *const *arguments, Text *out)
{
    return diagnostic_run(self, "VM.system_properties", out);
}

static bool agent_properties(Thread *self, const char *const *arguments, Text *out)
{
    print_serialized_properties(self, "serializeAgentPropertiesToByteArray", out);
    return !error_pending(self);
}

static bool print_flag(Thread *self, const char *const *arguments, Text *out)
{
    const Flag *flag = flag_find(arguments[0]);
    if (flag == NULL)
        text_printf(out, "no such flag '%s'", arguments[0]);
    else
        flag_print_option(out, flag);
    text_printf(out, "\n");
    return true;
}

static bool set_flag(Thread *self, const char *const *arguments, Text *out)
{
    return flag_change(arguments[0], arguments[1], ORIGIN_ATTACH, out);
}

static bool load_agent(Thread *self, const char *const *arguments, Text *out)
{
    text_printf(out, "Heddle does not implement JVMTI, which agents need\n");
    return false;
}

static Operation *find_operation(const char *name)
{
    static const struct {
        const char *name;
        Operation *run;
    } operations[] = {
        {"jcmd", jcmd},
        {"threaddump", dump_threads},
        {"datadump", dump_locally},
        {"dumpheap", dump_heap},
        {"inspectheap", inspect_heap},
        {"properties", system_properties},
        {"agentProperties", agent_properties},
        {"printflag", print_flag},
        {"setflag", set_flag},
        {"load", load_agent},
    };
    for (size_t i = 0; i < COUNT_OF(operations); i++) {
        if (strcmp(operations[i].name, name) == 0)
            return operations[i].run;
    }
    return NULL;
}

/* Appends the pending exception, which is pending no longer. May GC. */
static void print_exception(Thread *self, Text *out)
{
    Argument exception = {.l = roots_push(self, exception_take(self))};
    Slot text = call_virtual_named(self, "toString", "()Ljava/lang/String;", &exception);
    if (error_pending(self) || text.ref == 0)
        class_print_name(out, object_class(handle_get(exception.l)));
    else
        string_print(self, out, slot_object(text));
    text_printf(out, "\n");
    error_clear(self);
}

/* Returns the status. May GC. */
static int perform(Thread *self, const char *const *request, Text *out)
{
    ROOT_SCOPE(self);
    if (strcmp(request[0], "1") != 0)
        return STATUS_BAD_VERSION;
    Operation *operation = find_operation(request[1]);
    if (operation == NULL)
        text_printf(out, "Operation %s not recognized!\n", request[1]);
    else if (operation(self, request + 2, out))
        return STATUS_OK;
    if (error_pending(self))
        print_exception(self, out);
    return STATUS_FAILED;
}

/* ---- The socket, which is used in the safe state */

/* Returns false if the request is cut short or too long. */
static bool read_request(int connection, char *buffer, const char **strings)
{
    size_t used = 0;
    size_t start = 0;
    for (unsigned count = 0; count < REQUEST_STRINGS;) {
        const char *end = memchr(buffer + start, '\0', used - start);
        if (end != NULL) {
            strings[count++] = buffer + start;
            start = (size_t)(end + 1 - buffer);
            continue;
        }
        ssize_t size = TEMP_FAILURE_RETRY(read(connection, buffer + used, REQUEST_LIMIT - used));
        if (size <= 0)
            return false;
        used += (size_t)size;
    }
    return true;
}

static void answer(int connection, int status, const char *text, size_t length)
{
    dprintf(connection, "%d\n", status);
    while (length > 0) {
        ssize_t size = TEMP_FAILURE_RETRY(send(connection, text, length, MSG_NOSIGNAL));
        if (size <= 0)
            return;
        text += size;
        length -= (size_t)size;
    }
}

static void serve(Thread *self, int connection)
{
    if (system_peer_is_stranger(connection)) {
        static const char refusal[] = "Only the user who started this VM may attach to it\n";
        answer(connection, STATUS_FAILED, refusal, strlen(refusal));
        return;
    }
    const struct timeval patience = {.tv_sec = PATIENCE_SECONDS};
    setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    char buffer[REQUEST_LIMIT];
    const char *request[REQUEST_STRINGS];
    if (!read_request(connection, buffer, request))
        return;

    Text out = {0};
    safe_state_leave(self);
    int status = perform(self, request, &out);
    safe_state_enter(self);
    answer(connection, status, text_chars(&out), out.length);
    text_release(&out);
}

static void run_listener(Thread *self)
{
    safe_state_enter(self);
    for (int listener = load_acquire(&listening);;) {
        int connection = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
        if (connection >= 0) {
            serve(self, connection);
            close(connection);
        } else if (listener != load_acquire(&listening)) {
            close(listener);
            listener = load_acquire(&listening);
        } else if (errno != EINTR) {
            sleep(1); /* The process is short of descriptors, which may pass. */
        }
    }
}

static struct sockaddr_un socket_address(const char *suffix)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "/tmp/.java_pid%d%s", (int)getpid(), suffix);
    return address;
}

void attach_remove_socket(void)
{
    struct sockaddr_un address = socket_address("");
    unlink(address.sun_path);
}

/* The socket gets its public name only when it is private and listening. Returns -1 with errno set. */
static int open_socket(void)
{
    struct sockaddr_un first = socket_address(".tmp");
    struct sockaddr_un public = socket_address("");
    int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (listener < 0)
        return -1;
    unlink(first.sun_path);
    if (bind(listener, (struct sockaddr *)&first, sizeof first) == 0 && chmod(first.sun_path, 0600) == 0 &&
        chown(first.sun_path, geteuid(), getegid()) == 0 && listen(listener, 5) == 0 &&
        rename(first.sun_path, public.sun_path) == 0)
        return listener;
    int error = errno;
    unlink(first.sun_path);
    close(listener);
    errno = error;
    return -1;
}

static bool is_asked_in(const char *folder)
{
    char path[64];
    struct stat status;
    snprintf(path, sizeof path, "%s/.attach_pid%d", folder, (int)getpid());
    return stat(path, &status) == 0 && status.st_uid == geteuid();
}

bool attach_start_if_asked(Thread *self)
{
    if (options.DisableAttachMechanism || !(is_asked_in(".") || is_asked_in("/tmp")))
        return false;
    int previous = listening;
    struct sockaddr_un address = socket_address("");
    if (previous >= 0 && access(address.sun_path, F_OK) == 0)
        return true; /* Two tools asked at once. */

    int listener = open_socket();
    if (listener < 0) {
        vm_warning("Cannot create %s for a tool to attach: %s", address.sun_path, strerror(errno));
        return true;
    }
    store_release(&listening, listener);
    if (previous >= 0) {
        shutdown(previous, SHUT_RDWR); /* Something that tidies /tmp deleted its name. */
    } else if (!java_thread_start_daemon(self, "Attach Listener", run_listener)) {
        attach_remove_socket();
        close(listener);
        store_release(&listening, -1);
    }
    return true;
}

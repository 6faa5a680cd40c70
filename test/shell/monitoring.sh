#!/bin/bash
# The JDK's own jstack, jmap, jinfo and jcmd, and SIGQUIT, on a running Heddle. VisualVM's library reads the dumps.
# shellcheck source=test/tap.sh
source "$(dirname "$0")/../tap.sh"

jdk_tool javac -g -d . "$root/test/shell/Subject.java"
mkfifo input

# start_subject COMMAND...: starts it and sets `pid`. It ends when its standard input does.
start_subject() {
    : >printed
    "$@" Subject <input >>printed 2>&1 &
    pid=$!
    exec 3>input
    await ready || { echo "Bail out! $(<printed)" && exit 1; }
}

end_subject() {
    exec 3>&-
    wait "$pid"
}

# await TEXT: waits until the subject has printed it.
await() {
    for _ in {1..1200}; do
        grep -q -F -- "$1" printed && return
        sleep 0.05
    done
    return 1
}

# tool NAME ARGUMENT...
tool() {
    run "$jdk/bin/$1" -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC "${@:2}"
}

# Prints a thread's part of a dump without addresses, versions, line numbers and the library's frames.
stack_of() {
    sed -n "/^\"$1\" #/,/^\$/p" | tail -n +2 | grep -v -E '^\s+at (java|jdk)\.|[$]{2}Lambda|^$' |
        sed -E 's/<0x[0-9a-f]{16}>/<>/; s/\(Subject.java:[0-9]+\)//; s/^\s+//'
}

cat >ReadDump.java <<'JAVA'
import java.io.File;
import java.util.List;
import org.graalvm.visualvm.lib.jfluid.heap.*;

public class ReadDump {
    public static void main(String[] args) throws Exception {
        Heap heap = HeapFactory.createHeap(new File(args[0]));
        JavaClass subject = heap.getJavaClassByName("Subject");
        Instance item = (Instance) subject.getValueOfStaticField("items");
        for (String name : List.of("big", "flag", "small", "letter", "middle", "half", "huge", "number"))
            System.out.print(item.getValueOfField(name) + " ");
        System.out.println(item.getJavaClass().getInstancesCount() + " " + item.getRetainedSize() / item.getSize());

        var numbers = (PrimitiveArrayInstance) subject.getValueOfStaticField("numbers");
        System.out.println(numbers.getLength() + " " + numbers.getValues().get(999_999));
        for (Instance element : ((ObjectArrayInstance) subject.getValueOfStaticField("mixed")).getValues())
            System.out.print((element == null ? null : element.getJavaClass().getName()) + " ");
        System.out.println(heap.getSystemProperties().getProperty("java.vm.name"));

        Instance onStack = heap.getJavaClassByName("Subject$OnStack").getInstances().get(0);
        var root = (JavaFrameGCRoot) heap.getGCRoots(onStack).iterator().next();
        System.out.println(root.getThreadGCRoot().getStackTrace()[root.getFrameNumber()].getMethodName());

        int unexplained = 0;
        for (var all = heap.getAllInstancesIterator(); all.hasNext();) {
            Instance instance = all.next();
            if (instance.getNearestGCRootPointer() == null && instance.getReferences().isEmpty())
                unexplained++;
        }
        System.out.println(unexplained + " without a referrer");
    }
}
JAVA
reader=$root/build/heap-reader.jar
[[ ! -f $reader ]] || jdk_tool javac -cp "$reader" ReadDump.java

# check_dump NAME FILE
check_dump() {
    [[ -f $reader ]] || { skip "$1" "scripts/check fetches VisualVM's reader" && return; }
    run "$hotspot" -XX:TieredStopAtLevel=1 -cp "$reader:." ReadDump "$2"
    is "$1" "$out$err" "-9223372036854775807 true -2 € -300 0.5 1.0E300 1234 1234 1234
1000000 77
java.lang.String null java.lang.Class double[] Heddle
main
0 without a referrer"
}

start_subject "$heddle" -XX:NativeMemoryTracking=summary -Xmx64m -Dcolour=red
socket=/tmp/.java_pid$pid
ok "nothing listens until a tool asks" test ! -e "$socket"
kill -QUIT "$pid"
ok "SIGQUIT prints the threads, the deadlock and the heap" await "eden space"
contains "on standard output" "$(<printed)" "Found 1 deadlock."

tool jstack -l "$pid"
is "jstack shows a parked thread" "$(stack_of one <<<"$out")" "java.lang.Thread.State: WAITING (parking)
- parking to wait for  <> (a java.util.concurrent.locks.ReentrantLock\$NonfairSync)
at Subject.lambda\$main\$0
- locked <> (a java.lang.StringBuilder)"
is "a blocked one" "$(stack_of two <<<"$out")" "java.lang.Thread.State: BLOCKED (on object monitor)
at Subject.lambda\$main\$1
- waiting to lock <> (a java.lang.StringBuilder)"
is "and a waiting one" "$(stack_of waiter <<<"$out")" "java.lang.Thread.State: WAITING (on object monitor)
- waiting on <> (a [I)
at Subject.waitForGood
- locked <> (a [I)
- locked <> (a java.lang.Class for Subject)
at Subject.lambda\$main\$2"
# In JDK 21 a thread that reads System.in holds one too.
is "-l shows the locks that are held" "$(grep -c -E $'^\t- <0x.*ReentrantLock' <<<"$out")" $((release == 21 ? 2 : 1))
contains "the deadlock names the holder" "$out" $'a java.lang.StringBuilder),\n  which is held by "one"'
is "the socket is private" "$(stat -c %a "$socket")" 600

tool jmap -histo:live "$pid"
ok "jmap counts instances" grep -q -E '^ +[0-9]+: +1234 +[0-9]+  Subject.Item$' <<<"$out"
tool jmap "-dump:live,file=with space é.hprof" "$pid"
contains "jmap dumps the heap" "$out" "Heap dump file created"
check_dump "VisualVM finds the values, roots and stacks in it" "with space é.hprof"

tool jinfo -flag MaxHeapSize "$pid"
is "jinfo reads a flag" "$out" "-XX:MaxHeapSize=67108864"

cat >commands <<COMMANDS
help
help GC.heap_dump
VM.version
VM.flags
VM.command_line
VM.system_properties
VM.uptime
VM.log what=gc output=gc.log
GC.run
GC.heap_info
GC.finalizer_info
GC.run_finalization
GC.heap_dump -gz=1 'packed dump.gz'
GC.heap_dump 'packed dump.gz'
GC.heap_dump -overwrite /dev/full
VM.native_memory baseline
VM.native_memory summary.diff scale=MB
VM.classloader_stats
Compiler.codecache
Compiler.codelist
VM.stringtable
VM.metaspace
VM.dynlibs
VM.set_flag HeapDumpOnOutOfMemoryError true
VM.set_flag MaxHeapSize 1
VM.flags
Thread.print
COMMANDS
tool jcmd "$pid" -f commands
is "jcmd runs a file of commands" "$status $err" "0 "
for part in $'\nGC.class_histogram\n' "-overwrite : " "Heddle version " "java_command: Subject" "colour=red" \
    "tenured generation" "No instances waiting" "Unable to create packed dump.gz: File exists" \
    "Dump file is incomplete: No space left on device" "  'app'" \
    "CodeCache: size=245760Kb used=" " Code (reserved=" \
    "Number of entries" "Classes         loaded" "libjava.so" "only 'writeable' flags can be set" \
    "-XX:+HeapDumpOnOutOfMemoryError" "Found one Java-level deadlock"; do
    contains "jcmd prints ${part//$'\n'/}" "$out" "$part"
done
if has_extension MALLOC_USABLE_SIZE; then
    contains "jcmd prints the size of Unsafe's blocks" "$out" "Other (reserved=5MB, committed=5MB)"
fi
contains "VM.log starts a log, which shows GC.run" "$(<gc.log)" "Pause Full (Diagnostic Command)"
gunzip "packed dump.gz"
check_dump "a compressed dump reads the same" "packed dump"

tool jcmd "$pid" Thread.print -x
contains "an unknown option is named" "$status $err" "1 java.lang.IllegalArgumentException: Unknown argument '-x'"
if ! has_extension SO_PEERCRED; then
    skip "another user is refused" "only the mode of the socket does that here"
elif ((EUID == 0)) && command -v setpriv >/dev/null && [[ -x /usr/bin/python3 ]]; then
    chmod 666 "$socket" # So that the listener's own check is what refuses.
    run setpriv --reuid=65534 --regid=65534 --clear-groups /usr/bin/python3 -I -c "import socket
connection = socket.socket(socket.AF_UNIX)
connection.connect('$socket')
print(connection.makefile().read())"
    is "another user is refused" "$out$err" $'-1\nOnly the user who started this VM may attach to it'
else
    skip "another user is refused" "it takes root, setpriv and Python to act as one"
fi
rm "$socket"
tool jcmd "$pid" No.such
contains "the socket comes back if it is deleted" "$err" "Unknown diagnostic command"
end_subject
is "the program ends with its own status, and takes the socket away" "$? $(ls "$socket" 2>/dev/null)" "0 "

start_subject "$heddle" -XX:+DisableAttachMechanism
tool jcmd -J-Dsun.tools.attach.attachTimeout=300 "$pid" VM.version
contains "-XX:+DisableAttachMechanism keeps tools out" "$status $err" "1 com.sun.tools.attach.AttachNotSupported"
end_subject

mkdir dumps
run "$heddle" -Xmx32m -XX:+HeapDumpOnOutOfMemoryError -XX:HeapDumpPath=dumps Subject exhaust
is "only the first OutOfMemoryError dumps the heap" "$status $(sed -E 's/[0-9]+( bytes|\.hprof)/N\1/; s/in [0-9.]+ secs/in N secs/' <<<"$out")" \
    "0 java.lang.OutOfMemoryError: Java heap space
Dumping heap to dumps/java_pidN.hprof ...
Heap dump file created [N bytes in N secs]
survived
survived"
check_dump "and that dump is whole" dumps/*.hprof
like_hotspot "-XX:+ExitOnOutOfMemoryError" -Xmx32m -XX:+ExitOnOutOfMemoryError Subject exhaust
tap_done

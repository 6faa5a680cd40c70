#!/bin/bash
# A boot image is only a cache: a program cannot tell that one was used, and a bad one is never mapped.
# shellcheck source=test/tap.sh
source "$(dirname "$0")/../tap.sh"

if [[ -n $sanitizer ]]; then
    skip "boot images" "sanitizers reserve the address that they are mapped at"
    tap_done
fi

cat >Probe.java <<'JAVA'
import java.io.*;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.*;

public class Probe {
    static Object peek(String className, String name) throws Exception {
        var unsafeField = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
        unsafeField.setAccessible(true);
        var unsafe = (sun.misc.Unsafe) unsafeField.get(null);
        var field = Class.forName(className).getDeclaredField(name);
        Object base = unsafe.staticFieldBase(field);
        long offset = unsafe.staticFieldOffset(field);
        return field.getType() == long.class ? (Object) unsafe.getLong(base, offset) : (Object) unsafe.getInt(base, offset);
    }

    public static void main(String[] args) throws Exception {
        if (args.length > 0) {
            System.out.println(Set.of(1, 2, 3, 4, 5, 6, 7, 8, 9) + " " + new Random().nextLong());
            return;
        }
        Runnable nothing = () -> {};
        System.out.println(nothing.getClass().getName().split("/")[0]);
        Thread thread = new Thread(nothing);
        for (Object seen : new Object[] {
                 System.getProperties(), System.getenv("GREETING"), Locale.getDefault(), Charset.defaultCharset(),
                 TimeZone.getDefault().getID(), "\u00e9\u65e5", String.format("%,.2f", 1234.5), new File("a").getAbsolutePath(),
                 Path.of("a").toAbsolutePath(), File.createTempFile("probe", "", null).getParent(),
                 Probe.class.getResource("Probe.class"), Runtime.getRuntime().availableProcessors(),
                 peek("java.util.concurrent.ConcurrentHashMap", "NCPU"), peek("jdk.internal.misc.VM", "directMemory"),
                 Probe.class.desiredAssertionStatus(), HashMap.class.desiredAssertionStatus(),
                 Integer.valueOf(200) == Integer.valueOf(200), new TreeSet<>(ModuleLayer.boot().modules().stream().map(Module::getName).toList()),
                 String.class.getModule().isOpen("java.lang", Probe.class.getModule()), thread, thread.getId(),
                 Thread.currentThread(), Thread.activeCount(), Thread.currentThread().getContextClassLoader().getName(),
                 new TreeSet<>(Thread.getAllStackTraces().keySet().stream().map(Thread::toString).toList()),
                 ProcessHandle.current().children().count(), (char) System.in.read()})
            System.out.println(seen);
        System.err.println("\u00e9");
    }
}
JAVA
jdk_tool javac -XDignore.symbol.file -d classes Probe.java
jdk_tool jar --create --file probe.jar --main-class Probe -C classes .
work=$PWD
mkdir temporary
common=(-Djava.io.tmpdir="$work/temporary" -cp "$work/classes")

# Prints the kind of image that a run with these arguments maps, or "none".
image_of() {
    "$heddle" "-Xlog:cds:file=$scratch/log::filecount=0" "$@" >/dev/null 2>&1 </dev/null
    sed -n -E 's/.*Mapped .*\/([a-z]+)\.image$/\1/p' "$scratch/log" | grep . || echo none
    rm -f "$scratch/log"
}

# unnoticed NAME KIND ARGUMENT...: the run uses that kind of image, and does what it does after a cold start.
unnoticed() {
    local cold
    run "$heddle" -Xshare:off "${common[@]}" "${@:3}"
    cold=$(outcome)
    run "$heddle" "${common[@]}" "${@:3}"
    is "$1" "$(image_of "${common[@]}" "${@:3}") 0 $(outcome)" "$2 $status $cold"
}

unnoticed "the defaults" plain Probe
unnoticed "-jar" plain -jar probe.jar
unnoticed "the modules of source-file mode" compiler --add-modules=ALL-DEFAULT Probe
unnoticed "properties" plain -Dmine=1 -Da.b=é -Duser.home=/h -Duser.name=n -Duser.dir=/d -Djava.library.path=/l Probe
unnoticed "a locale" plain -Duser.language=de -Duser.country=DE Probe
unnoticed "encodings" plain -Dfile.encoding=ISO-8859-1 -Dsun.stderr.encoding=UTF-16BE Probe 2>/dev/null
LC_ALL=C unnoticed "the C locale" plain Probe
TZ=Asia/Tokyo GREETING=hello unnoticed "the time zone and the environment" plain Probe
unnoticed "processors and memory" plain -XX:ActiveProcessorCount=7 -Xmx40m Probe
unnoticed "direct memory" plain -XX:MaxDirectMemorySize=3m Probe
unnoticed "assertions in the program" plain -ea Probe
unnoticed "assertions in the JDK" none -esa Probe
unnoticed "assertions in one of its packages" none -ea:java.util... Probe
unnoticed "--add-opens" early --add-opens=java.base/java.lang=ALL-UNNAMED Probe
unnoticed "--limit-modules" early --limit-modules=jdk.unsupported Probe
unnoticed "a property that the last phase reads" early \
    "-Djava.security.manager=$(release_is 25 && echo disallow || echo allow)" Probe
unnoticed "a property that the first phase reads" none -Djdk.serialFilter=maxdepth=9 Probe
unnoticed "the size of the Integer cache" "$(release_is 21+ && echo early || echo none)" \
    -Djava.lang.Integer.IntegerCache.high=300 Probe
unnoticed "a missing temporary folder" plain -Djava.io.tmpdir=absent -version
unnoticed "a flag that changes translation" none -XX:+ExactTranslation Probe
unnoticed "the race detector" race -Xrace -Xlockorder Probe
unnoticed "the smallest heap" "$(image_of -Xmx4m -version)" -Xmx4m Probe
unnoticed "moving collections" plain -Xstress:gc=5000 Probe
unnoticed "-m" early -m jdk.jartool/sun.tools.jar.Main --list --file probe.jar
echo 'class One { public static void main(String[] args) { System.out.println(One.class.getModule().getName()); } }' >One.java
unnoticed "source-file mode" compiler One.java
mkdir 'else where é' && cd 'else where é' || exit
unnoticed "another working folder" plain Probe
cd "$work" || exit

for _ in 1 2 3 4 5 6 7 8; do "$heddle" "${common[@]}" Probe seeds; done >drawn
ok "each run has its own order of Set.of" test "$(cut -d']' -f1 drawn | sort -u | wc -l)" -gt 1
is "and its own random seed" "$(cut -d']' -f2 drawn | sort -u | wc -l)" 8

# ---- Making images

images=$work/images
in_images=("-XX:BootImageDirectory=$images" -version)
mkdir private-folder
(cd private-folder && SECRET=private-variable "$heddle" -Xshare:dump -Dsecret=private-property "-XX:BootImageDirectory=$images")
is "-Xshare:dump writes every kind" "$(ls "$images")" $'compiler.image\nearly.image\nplain.image\nrace.image'
is "which hold nothing of their maker" "$(grep -a -l -F -e private-folder -e private-variable -e private-property -e "$build" "$images"/*)" ""
is "and can be mapped" "$(image_of -Xshare:on "${in_images[@]}")" plain
mv "$images/plain.image" good.image
rm "$images"/*

# rejected NAME REASON COMMAND...: after the command has spoilt the image, it is not mapped.
rejected() {
    rm -rf "$images/plain.image" && cp -p good.image "$images/plain.image" && "${@:3}"
    run "$heddle" -Xshare:on -Xlog:cds "${in_images[@]}"
    contains "$1 is not mapped" "$status $out" "plain.image: $2"
}

# overwrite OFFSET [FILE WHOSE TIME IT GETS]
# shellcheck disable=SC2317
overwrite() {
    printf 'spoilt' | dd of="$images/plain.image" bs=1 seek="$1" conv=notrunc status=none
    (($# < 2)) || touch -r "$2" "$images/plain.image"
}

# shellcheck disable=SC2317 # These are called by `rejected`.
{
    cut_short() { truncate -s 100000 "$images/plain.image" && touch -r good.image "$images/plain.image"; }
    make_pipe() { rm "$images/plain.image" && mkfifo "$images/plain.image"; }
}

rejected "an empty image" "it is not a boot image" truncate -s 0 "$images/plain.image"
rejected "some other file" "it is not a boot image" cp probe.jar "$images/plain.image"
rejected "a truncated image" "it was changed" cut_short
rejected "a damaged image" "it was changed" overwrite 500000
rejected "an image of another build" "another build" overwrite 16 good.image
rejected "an image of another JDK" "it was made for another JDK" overwrite 48 good.image
rejected "a pipe" "it is not a file" make_pipe
rejected "a link" "Too many levels" ln -sf "$work/good.image" "$images/plain.image"
rejected "an image that the group can write" "another user" chmod g+w "$images/plain.image"
rejected "an image in a folder that anyone can write" "another user" chmod o+w "$images"
chmod o-w "$images"
if ((EUID == 0)); then
    rejected "another user's image" "another user" chown 12345 "$images/plain.image"
else
    skip "another user's image" "only root can make one"
fi

# Waits for the images that are being made in the background.
await_images() {
    for _ in {1..1200}; do
        [[ -e $images/making-images ]] || return 0
        sleep 0.1
    done
}

truncate -s 100000 "$images/plain.image"
run "$heddle" "${common[@]}" Probe
expected=$out
for i in 1 2 3 4; do "$heddle" "-XX:BootImageDirectory=$images" "${common[@]}" Probe >"first.$i" 2>/dev/null </dev/null & done
wait
is "concurrent first runs are all correct" "$(cat first.[1-4])" "$(printf '%s\n' "$expected"{,,,})"
await_images
is "and leave new images" "$(image_of "${in_images[@]}") $(ls "$images")" $'plain compiler.image\nearly.image\nplain.image\nrace.image'

run "$heddle" -XX:BootImageDirectory=/proc/nowhere "${common[@]}" Probe
is "a folder that cannot be written means a cold start" "$status $out" "0 $expected"

rm "$images"/*
run bash -c 'ulimit -f 500 && exec "$@"' - "$heddle" -Xshare:dump "-XX:BootImageDirectory=$images"
contains "running out of room is reported" "$status $out" "Could not write"
is "and leaves no file" "$(ls "$images")" ""

# A VM that runs on another JDK than its own keeps its images in the user's cache.
mkdir other && cp -as "$shadow/." other && rm other/lib/modules && cp "$jdk/lib/modules" other/lib
export HOME=$work/home XDG_CACHE_HOME=
cache=$HOME/.cache/heddle
for day in 1 2 3 4 5; do
    mkdir -p "$cache/000000000000000$day" && touch -d "2020-01-0$day" "$cache/000000000000000$day"{/plain.image,}
done
mkdir "$cache/notes" && touch -d 2019-01-01 "$cache/notes"
is "the images of another JDK are not used" "$(image_of -Djava.home="$work/other" -version)" none
is "a new folder in the cache pushes out the least recently used" "$(cd "$cache" && echo 00000* notes*)" \
    "0000000000000003 0000000000000004 0000000000000005 notes"
rm -r "$cache"/{00000*,notes}
images=$(echo "$cache"/*)
await_images
is "and its own go to the user's cache" "$(image_of -Djava.home="$work/other" -version)" plain
touch -d 2020-01-01 "$images" && run "$heddle" -Djava.home="$work/other" -version
ok "where using them counts" test "$images" -nt probe.jar
HOME=/proc/nowhere run "$heddle" -Djava.home="$work/other" -version
is "a home that cannot be written is no obstacle" "$status" 0
tap_done

#!/bin/bash
# A JDK of another release is refused by name, and this one's launcher protocol and options work.
# shellcheck source=test/tap.sh
source "$(dirname "$0")/../tap.sh"

mkdir -p 'jdk 11/lib'
printf 'IMPLEMENTOR="Some"\r\nJAVA_VERSION="11.0.2"\r\n' >'jdk 11/release'
run "$heddle" "-Djava.home=$PWD/jdk 11" -version
contains "the VM refuses another release" "$status $err" \
    "1 $PWD/jdk 11 is JDK 11.0.2, and this Heddle was built for JDK $release."
if [[ -f $root/config.status ]]; then
    skip "so does configure" "the source tree is configured in place"
else
    run "$root/configure" "--with-jdk=$PWD/jdk 11"
    contains "so does configure" "$status $err" "jdk 11 is JDK 11.0.2: Heddle needs JDK 17, 21 or 25"
fi

run "$heddle" -XshowSettings:properties -version
contains "the VM names its release" "$err" "java.vm.specification.version = $release"

if release_is 17; then
    like_hotspot "an option of later releases is unknown" --finalization=disabled -version
    tap_done
fi

# ---- Options

cat >Finalized.java <<'JAVA'
public class Finalized {
    static volatile boolean done;

    @SuppressWarnings("removal")
    protected void finalize() {
        done = true;
    }

    public static void main(String[] args) throws Exception {
        new Finalized();
        for (int i = 0; i < 20 && !done; i++) {
            System.gc();
            Thread.sleep(10);
        }
        System.out.println(done);
    }
}
JAVA
cat >Peek.java <<'JAVA'
public class Peek {
    @SuppressWarnings("removal")
    public static void main(String[] args) throws Exception {
        var field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        try {
            System.out.println(((sun.misc.Unsafe) field.get(null)).arrayIndexScale(long[].class));
            System.loadLibrary("absent");
        } catch (UnsupportedOperationException | IllegalCallerException | UnsatisfiedLinkError refusal) {
            System.out.println(refusal.getClass());
        }
    }
}
JAVA
jdk_tool javac -XDignore.symbol.file Finalized.java Peek.java
for value in enabled disabled some; do like_hotspot "--finalization=$value" "--finalization=$value" Finalized; done
if release_is 25; then
    for options in "deny allow" "allow deny" "allow allow" "some allow"; do
        like_hotspot "Unsafe and native access: $options" "--sun-misc-unsafe-memory-access=${options% *}" \
            "--illegal-native-access=${options#* }" Peek
    done
fi

# ---- Compact source files and instance main methods, which are a preview in 21

preview=() source_preview=()
if release_is 21; then preview=(--enable-preview) source_preview=(--enable-preview --source 21); fi

cat >Compact.java <<'JAVA'
int count;

void main() throws InterruptedException {
    Thread other = new Thread(() -> count++);
    other.start();
    count++;
    other.join();
    if (count != 2) throw new AssertionError("lost an update");
}
JAVA
cat >Instance.java <<'JAVA'
class Instance {
    static int instances;

    Instance() {
        instances++;
    }

    void main(String[] args) {
        if (instances != 1) throw new AssertionError("made " + instances + " times");
        System.out.println(String.join("|", args));
    }
}
JAVA
jdk_tool javac "${source_preview[@]}" Compact.java Instance.java 2>/dev/null

like_hotspot "an instance main" "${preview[@]}" Instance 'a b' c
run "$heddle" "${preview[@]}" -Xexplore:outcomes Instance 'a b' c
contains "which the explorer runs with its arguments" "$status $err" "a b|c"
is "after one call of the constructor" "$status" 0
run "$heddle" "${preview[@]}" -Xexplore Compact
contains "the explorer runs a compact class" "$status $err" "AssertionError: lost an update"

rm ./*.class
run "$heddle" "${source_preview[@]}" Instance.java 'a b' c
is "an instance main from its source file" "$status $out" "0 a b|c"
run "$heddle" "${source_preview[@]}" -Xexplore:outcomes Instance.java 'a b' c
contains "and in the explorer" "$status $err" "a b|c"
run "$heddle" "${source_preview[@]}" -Xrace Compact.java
contains "a race in a compact source file" "$err" "heddle: Data race on field Compact.count"
is "sets the exit status" "$status" 66
tap_done

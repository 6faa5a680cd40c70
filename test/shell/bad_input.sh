#!/bin/bash
# Bad input gets HotSpot's message and exit status.
# shellcheck source=test/tap.sh
source "$(dirname "$0")/../tap.sh"

cat >Good.java <<'JAVA'
public class Good { public static void main(String[] args) { System.out.println(new Helper().getClass()); } }
class Helper {}
class NoMain {}
class NotStatic { public void main(String[] args) {} }
class Child extends Helper { public static void main(String[] args) {} }
class Failing { static int value = 1 / Integer.parseInt("0"); public static void main(String[] args) {} }
JAVA
jdk_tool javac -d classes Good.java

# damage CLASS OFFSET BYTES: makes the folder "damaged" a copy of "classes" with those bytes overwritten.
damage() {
    rm -rf damaged && cp -r classes damaged
    printf '%b' "$3" | dd of="damaged/$1.class" bs=1 seek="$2" conv=notrunc status=none
}

like_hotspot "a missing main class" -cp classes Absent
like_hotspot "a name with .class" -cp classes Good.class
like_hotspot "no main method" -cp classes NoMain
like_hotspot "a main that is not static" -cp classes NotStatic
like_hotspot "a failing initialiser" -cp classes Failing
like_hotspot "the wrong name" classes/Good
mkdir partial && cp classes/{Good,Child}.class partial
like_hotspot "a missing class" -cp partial Good
like_hotspot "a missing superclass" -cp partial Child

damage Good 0 'JUNK'
like_hotspot "the wrong magic number" -cp damaged Good
damage Good 6 '\x00\x63'
like_hotspot "a future version" -cp damaged Good
damage Good 10 '\x63'
like_hotspot "an unknown constant" -cp damaged Good
damage Good "$(stat -c %s classes/Good.class)" 'x'
like_hotspot "bytes after the end" -cp damaged Good
for size in 0 9 100; do
    head -c $size classes/Good.class >damaged/Good.class
    like_hotspot "a class cut to $size bytes" -cp damaged Good
done
damage Helper 0 'JUNK'
like_hotspot "a damaged class that is needed later" -cp damaged Good

jdk_tool jar --create --file good.jar --main-class Good -C classes .
jdk_tool jar --create --file library.jar -C classes .
head -c 300 good.jar >cut.jar
: >empty.jar
cp good.jar garbled.jar
entry=$(grep -a -b -o Good.class good.jar | head -n 1)
printf '\xff%.0s' {1..40} | dd of=garbled.jar bs=1 seek=$((${entry%%:*} + 10)) conv=notrunc status=none
for jar in absent library cut empty garbled; do
    like_hotspot "-jar $jar.jar" -jar $jar.jar
done
for jar in cut empty garbled; do
    like_hotspot "-cp $jar.jar" -cp $jar.jar Good
done
for jar in cut empty; do
    like_hotspot "-Xbootclasspath/a:$jar.jar" -Xbootclasspath/a:$jar.jar -cp classes Good
done
# HotSpot never returns from this one.
run "$heddle" -Xbootclasspath/a:garbled.jar Good
is "-Xbootclasspath/a:garbled.jar" "$status ${err:0:6}" "1 Error:"

for option in -foo --foo -Xfoo -Xmx -Xmx12q -Xmx1k -Xms-1 -Xss1x -XX:+NothingOfTheKind; do
    like_hotspot "the option $option" $option -cp classes Good
done
like_hotspot "a minimum heap above the maximum" -Xms64m -Xmx32m -cp classes Good
like_hotspot "-cp without a value" -cp
like_hotspot "a missing argument file" @absent
like_hotspot "a missing source file" Absent.java
tap_done

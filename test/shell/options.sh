#!/bin/bash
# Options mean what they mean to HotSpot, from whichever source they come.
# shellcheck source=test/tap.sh
source "$(dirname "$0")/../tap.sh"

mkdir -p p/q
cat >Show.java <<'JAVA'
public class Show {
    public static void main(String[] keys) {
        for (String key : keys) {
            System.out.println(switch (key) {
                case "processors" -> Runtime.getRuntime().availableProcessors();
                case "heap" -> Runtime.getRuntime().maxMemory() >> 20;
                case "heapBytes" -> Runtime.getRuntime().maxMemory();
                case "arguments" -> java.lang.management.ManagementFactory.getRuntimeMXBean().getInputArguments();
                case "boxes" -> Integer.valueOf(500) == Integer.valueOf(500);
                case "sql" -> ModuleLayer.boot().findModule("java.sql").isPresent();
                case "open" -> String.class.getModule().isOpen("java.lang", Show.class.getModule());
                default -> System.getProperty(key);
            });
        }
    }
}
JAVA
cat >Asserts.java <<'JAVA'
public class Asserts {
    public static void main(String[] args) {
        if (args.length > 0)
            ClassLoader.getSystemClassLoader().setClassAssertionStatus("Unrelated", true);
        for (Class<?> c : new Class<?>[] {Asserts.class, p.A.class, p.q.B.class, java.util.BitSet.class, int.class})
            System.out.print(c.desiredAssertionStatus() + " ");
    }
}
JAVA
echo 'package p; public class A {}' >p/A.java
echo 'package p.q; public class B {}' >p/q/B.java
jdk_tool javac Show.java Asserts.java

like_hotspot "properties" -Da=1 -Db -Dc=x=y -Da=2 '-Dd=é 日本' Show a b c d
like_hotspot "the specification cannot be overridden" -Djava.vm.specification.version=3 Show java.vm.specification.version
like_hotspot "module properties are reserved" -Djdk.module.limitmods=java.base -XX:-PrintWarnings Show sql
like_hotspot "--limit-modules" --limit-modules java.base Show sql jdk.module.limitmods
like_hotspot "--add-opens, twice" --add-opens java.base/java.io=ALL-UNNAMED --add-opens=java.base/java.lang=ALL-UNNAMED Show open
like_hotspot "a module that does not exist" --add-modules absent Show
like_hotspot "-XX:AutoBoxCacheMax" -XX:AutoBoxCacheMax=1000 Show boxes
like_hotspot "-XX:ActiveProcessorCount" -XX:ActiveProcessorCount=5 Show processors
like_hotspot "SerialGC's maximum leaves out a Survivor" -XX:+UseSerialGC -Xmx100m Show heapBytes
like_hotspot "that Survivor is a part of -Xmn" -XX:+UseSerialGC -Xmx100m -Xmn40m -XX:SurvivorRatio=3 Show heapBytes

for rules in '' -ea '-ea -da:p...' '-ea:p... -da:p.q...' '-da:p.q... -ea:p...' '-ea:p.A -da:p...' -ea:... \
    '-ea:p.A -disableassertions:p.A' -esa '-esa -dsa' -ea:java.util...; do
    read -r -a words <<<"$rules"
    like_hotspot "assertions: $rules" "${words[@]}" Asserts
done
like_hotspot "a loader that takes over the rules" -ea:... -ea:p... -da:p.q.B Asserts x

printf -- '-Da=file "-Db=two words"\r\n-Xss2m\r\n' >options.txt
printf '# A comment\r\n+UseSerialGC ActiveProcessorCount=3\r\n' >flags.txt
printf -- '-Da=listed\r\nShow a\r\n' >arguments.txt
like_hotspot "-XX:VMOptionsFile" -Da=before -XX:VMOptionsFile=options.txt Show a b
like_hotspot "-XX:Flags" -XX:Flags=flags.txt Show processors
like_hotspot "the command line overrides -XX:Flags" -XX:ActiveProcessorCount=4 -XX:Flags=flags.txt Show processors
like_hotspot "an argument file" @arguments.txt
JAVA_TOOL_OPTIONS="-Da=tool -Db='t o' -Dc=tool" _JAVA_OPTIONS=-Dc=last JDK_JAVA_OPTIONS=-Dd=launcher \
    like_hotspot "the three variables, in order" -Da=line -Dc=line -Xmx64m Show a b c d arguments
JAVA_TOOL_OPTIONS='-Da="b' like_hotspot "an unmatched quote" Show
JAVA_TOOL_OPTIONS=-foo like_hotspot "a bad option in a variable" Show

for option in -XX:+UseSerialGc -XX:UseSerialGC -XX:+MaxHeapSize -XX:MaxHeapSize -XX:MaxHeapSize=x -XX: -Xmx0 -Xmn1x \
    -Xmx99999999999999999999 -XX:MaxDirectMemorySize=x -Xss1k -Xss2g -eafoo -Xverify:some -Xshare:some -Xbootclasspath:x \
    -XX:Flags=absent -XX:VMOptionsFile=absent --patch-module=x; do
    like_hotspot "$option is refused" "$option" Show
done
like_hotspot "-XX:+IgnoreUnrecognizedVMOptions" -XX:+Nothing -Xnothing -XX:+IgnoreUnrecognizedVMOptions -Da=1 Show a

# flag_is NAME VALUE OPTION...
flag_is() {
    run "$heddle" -XX:+PrintFlagsFinal "${@:3}" Show
    is "${*:3} sets $1" "$(awk -v name="$1" '$2 == name { print $4 }' <<<"$out")" "$2"
}
flag_is MaxHeapSize $((64 << 20)) -Xmx1G -Xmx0x4000000
flag_is MaxHeapSize $((256 << 20)) -XX:MaxRAM=1g
flag_is MaxHeapSize $((128 << 20)) -XX:MaxRAM=1g -XX:MaxRAMPercentage=12.5
flag_is MaxHeapSize $((512 << 20)) -XX:MaxRAM=1g -XX:MaxRAMFraction=2
flag_is MaxHeapSize $((50 << 20)) -XX:MaxRAM=100m
flag_is MaxHeapSize $((300 << 20)) -XX:MaxRAM=1g -Xms300m
flag_is InitialHeapSize $((64 << 20)) -XX:MaxRAM=1g -XX:InitialRAMPercentage=6.25
flag_is ThreadStackSize 257 -Xss262145
flag_is ParallelGCThreads 1 -XX:ParallelGCThreads=4 -XX:+UseSerialGC
flag_is Allocation atomic-bump -XX:-UseTLAB
flag_is ClassUnloading false -Xnoclassgc
flag_is Monitors inflated -XX:Monitors=inflated

for option in -XX:+UseG1GC -XX:MaxPermSize=64m -XX:TieredStopAtLevel=1; do
    run "$heddle" $option -Da=1 Show a
    is "$option is ignored with one line" "$status $out ${err%%;*} $(wc -l <<<"$err")" "0 1 Heddle warning: Ignoring option $option 1"
done
for options in '-Xint -Xcomp -Xstress:deopt' '-Xstress:deopt -Xcomp -Xint' '-Xint -XX:+UnlockDiagnosticVMOptions'; do
    read -r -a words <<<"$options"
    run "$heddle" "${words[@]}" Show java.vm.info
    is "$options is silent" "$status $out$err" "0 interpreted mode"
done

# refused OPTION TEXT
refused() {
    run "$heddle" "$1" Show
    contains "$1 is refused" "$status $err" "1 $2"
}
refused -XX:SurviverRatio=8 $'Unrecognized VM option \'SurviverRatio=8\'\nDid you mean \'SurvivorRatio=<value>\'?'
refused -XX:+UseG1CG $'Unrecognized VM option \'UseG1CG\'\nDid you mean \'(+/-)UseG1GC\'?'
refused -XX:Monitors=fat $'Improperly specified VM option \'Monitors=fat\'\nMonitors is one of: thin inflated'
refused -XX:MaxTenuringThreshold=17 'uint MaxTenuringThreshold=17 is outside the allowed range [ 0 ... 16 ]'
refused -Xstress:gc=0 'Invalid -Xstress:gc=0'
refused -Xlog:nothing "Invalid -Xlog option '-Xlog:nothing'"
for option in -javaagent:a.jar -agentlib:jdwp; do
    refused $option "Unsupported option $option"
done

run "$heddle" -verbose:class Show
contains "-verbose:class" "$out" "[class,load] Show source: file:"
run "$heddle" -server Show java.vm.name
is "-server is Heddle too" "$out" Heddle
tap_done

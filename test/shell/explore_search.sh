#!/bin/bash
# The explorer's strategies, its explanation of a failure, outcomes, jobs, shards and the JUnit annotation.
# shellcheck source=test/tap.sh
source "$(dirname "$0")/../tap.sh"

"$root/test/run-java" --compile-only "$root/test/java/explore/support/Bugs.java"

# explore METHOD KEYS [REPORT]
explore() {
    run "$heddle" "-Xexplore:method=explore.support.Bugs#$1,$2" "-Xreport:${3:-report.json}" -cp "$build/test/classes" \
        explore.support.Bugs
}

# member EXPRESSION [FILE]: of the report r.
member() {
    python3 -c "import json, sys; r = json.load(open(sys.argv[1])); print($1)" "${2:-report.json}"
}

for strategy in random pos pct exhaustive auto; do
    explore lostUpdate "strategy=$strategy,schedules=100000"
    is "$strategy finds a lost update" "$status $(member 'r["findings"][0]["kind"]')" "66 exception"
done
contains "the table has a column for each thread" "$err" 'worker "0"'
contains "and the values read" "$err" "read Bugs.count: 0"
contains "and written" "$err" "write Bugs.count = 1"
contains "and the command that replays it" "$err" "-Xreplay:$(member 'r["replay"]')"
is "shrinking leaves each read of zero, and no more" "$(grep -c 'read Bugs.count: 0' <<<"$err")" 2

run "$heddle" -Xexplore:schedules=100000 "$root/examples/FlakyCounter.java"
contains "the manual's example fails from its source file" "$status $err" "heddle: java.lang.AssertionError: count is 1"

sed 's/"other"/"\\u00e9\\033[2J\\ud83d\\ude00"/' "$root/examples/FlakyCounter.java" >FlakyCounter.java
run "$heddle" -Xexplore:schedules=100000 FlakyCounter.java
is "a thread's name in the table is plain text" "$(grep -o -a 'start .*' <<<"$err" | head -n 1) $(grep -c $'\e' <<<"$err")" \
    'start é\u001b[2J😀 0'

explore deadlock schedules=100000
is "a deadlock names its threads" "$status $(member 'r["findings"][0]["kind"], len(r["findings"][0]["threads"])')" "66 deadlock 3"
contains "and what they wait for" "$err" "waits to lock long[]#1"

explore oneInAHundred schedules=20000,jobs=2
is "auto finds a bug among a hundred threads" "$status" 66

explore lockedUpdate schedules=1000000
is "a correct program is exhausted" "$status $(member 'r["exhausted"], r["findings"]')" "0 True []"
contains "and the pass says what it left out" "$err" "Not covered:"

explore storeBuffering outcomes,schedules=100000
is "outcomes lists each output" "$(member '[o["output"].strip() for o in r["outcomes"]]')" "['0 1', '1 0', '1 1']"

explore lockedUpdate strategy=random,schedules=50,jobs=1,shard=1/2 one.json
is "a sample is not called exhaustive" "$(member 'r["schedules"], r["exhausted"]' one.json)" "50 False"
explore lostUpdate schedules=100000,shard=2/2 two.json
run "$root/scripts/heddle-merge" one.json two.json
echo "$out" >merged.json
is "merging adds up shards" "$status $(member 'r["schedules"], len(r["findings"])' merged.json)" \
    "66 $(member '50 + r["schedules"]' two.json) 1"
echo '{' >damaged.json
run "$root/scripts/heddle-merge" one.json damaged.json
contains "and names a damaged report" "$status $err" "2 heddle-merge: cannot read damaged.json"

if [[ ! -f $build/heddle-junit.jar ]]; then
    skip "@Explore" "JUnit 5 is not installed"
    tap_done
fi
cat >CounterTest.java <<'END'
import heddle.junit.Explore;
import org.junit.jupiter.api.*;

class CounterTest {
    int count;

    @BeforeEach
    void start() { count = 10; }

    void twice(Runnable task) throws InterruptedException {
        Thread other = new Thread(task);
        other.start();
        task.run();
        other.join();
        Assertions.assertEquals(12, count);
    }

    @Explore("schedules=100000")
    void unlocked() throws InterruptedException { twice(() -> count++); }

    @Explore(value = "schedules=100000", races = true)
    void locked() throws InterruptedException { twice(() -> { synchronized (this) { count++; } }); }
}
END
jars=$(printf '%s:' "$junit"/{junit-jupiter-{api,engine},junit-platform-{commons,console,engine,launcher,reporting}}.jar \
    "$junit"/{opentest4j,opentest4j-reporting-{events,schema},apiguardian-api,picocli}.jar)$build/heddle-junit.jar
ok "a test with @Explore compiles" "$jdk/bin/javac" -cp "$jars" -d classes CounterTest.java
run "$heddle" -cp "$jars" org.junit.platform.console.ConsoleLauncher -cp classes -c CounterTest --disable-ansi-colors
contains "its correct test passes" "$out" "1 tests successful"
contains "and the failure of the other carries the report" "$out" "write CounterTest#1.count = 11"
tap_done

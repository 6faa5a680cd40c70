#!/bin/bash
# The heap's flags: sizes that are refused, the modes of allocation and interning, the policy, and the log.
# shellcheck source=test/tap.sh
source "$(dirname "$0")/../tap.sh"

cat >Churn.java <<'EOF'
public class Churn {
    static volatile Object sink;

    public static void main(String[] args) throws Exception {
        String[][] kept = new String[3][3000];
        Thread[] threads = new Thread[kept.length];
        for (int t = 0; t < threads.length; t++) {
            String[] mine = kept[t];
            threads[t] = new Thread(() -> {
                for (int i = 0; i < mine.length; i++) {
                    mine[i] = Integer.toString(i).intern();
                    sink = new byte[1000];
                }
            });
            threads[t].start();
        }
        for (Thread thread : threads) thread.join();
        System.gc();
        int same = 0;
        for (int i = 0; i < 3000; i++) {
            if (kept[0][i] == kept[1][i] && kept[1][i] == kept[2][i] && Integer.parseInt(kept[0][i]) == i) same++;
        }
        System.out.println(same);
    }
}
EOF
jdk_tool javac Churn.java

like_hotspot "a heap that is too small" -Xmx1m Churn
like_hotspot "-Xms above -Xmx" -Xms64m -Xmx32m Churn

for flags in -XX:Allocation={atomic-bump,locked} -XX:InternTableProtection={striped,one-lock} -XX:-UseTLAB \
    -XX:ParallelGCThreads={1,7} -XX:MaxTenuringThreshold={0,16} -XX:SurvivorRatio={1,1000} \
    -XX:PretenureSizeThreshold=500 -Xmx{4m,31g} "-Xmx16m -Xmn16m" -Xmn256k "-Xstress:gc=200 -XX:-VerifyAfterGC"; do
    read -ra words <<<"$flags"
    run "$heddle" -Xmn2m -XX:+VerifyAfterGC "${words[@]}" Churn
    is "$flags" "$status $out" "0 3000"
done

# Prints the distinct shapes of the last run's lines that match a pattern, without their numbers.
shapes() {
    grep -E "$1" <<<"$out" | sed -E 's/ +/ /g; s/[0-9]+/N/g' | sort -u
}

lines='Pause|DefNew:|Tenured:|Desired|Age table|- age|User=|^Using'
log_flags=(-XX:+UseSerialGC -Xms32m -Xmx32m -Xmn2m '-Xlog:gc*,gc+age=trace::none')
run "$hotspot" "${log_flags[@]}" Churn
expected=$(shapes "$lines")
run "$heddle" "${log_flags[@]}" Churn
is "the log has SerialGC's lines" "$(shapes "$lines")" "$expected"
contains "the heap is summed up at exit" "$out" " tenured generation   total 30720K"

run "$heddle" -XX:+DisableExplicitGC -Xlog:gc Churn
is "-XX:+DisableExplicitGC" "$status $(shapes System.gc)" "0 "
run "$heddle" -Xmn2m -XX:MaxTenuringThreshold=0 -Xlog:gc+heap Churn
is "a threshold of 0 leaves the Survivors empty" "$(grep -o 'From: .*' <<<"$out" | sed 's/([0-9]*K)//g' | sort -u)" \
    "From: 0K->0K"
run "$heddle" -Xlog:stringtable::none Churn
is "-Xlog:stringtable" "$(shapes Cleaned)" "Cleaned N of N, size N, load factor N.N"
tap_done

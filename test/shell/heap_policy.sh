#!/bin/bash
# How the collector adapts to a program that keeps much of what it allocates.
# shellcheck source=test/tap.sh
source "$(dirname "$0")/../tap.sh"

cat >Keep.java <<'EOF'
// Allocates 160 MB in small trees, and keeps one of every N. Neighbouring trees share a branch.
public class Keep {
    record Tree(Tree left, Tree right, byte[] data) {}

    public static void main(String[] args) {
        Tree[] kept = new Tree[150_000];
        Tree last = null;
        for (int i = 0, every = Integer.parseInt(args[0]); i < kept.length; i++) {
            Tree leaf = new Tree(null, null, new byte[1000]), tree = new Tree(last, leaf, null);
            if (i % every == 0) {
                kept[i] = tree;
                last = leaf;
            }
        }
        int shared = 0;
        for (int i = 0, before = -1; i < kept.length; i++) {
            if (kept[i] == null) continue;
            if (before >= 0 && kept[i].left == kept[before].right) shared++;
            before = i;
        }
        System.out.println(shared);
    }
}
EOF
jdk_tool javac Keep.java

run "$heddle" -Xmx400m -XX:ParallelGCThreads=4 -Xlog:gc Keep 1
is "no full collection while everything survives" "$status $(grep -c 'Pause Full' <<<"$out")" "0 0"
is "workers copy a shared object once" "$(grep -v gc <<<"$out")" 149999
run "$heddle" -Xmx400m -Xlog:gc+age=debug Keep 10
contains "Survivors that filter nothing are bypassed" "$out" "new threshold 0 "
run "$heddle" -Xmx400m -Xmn10m -Xlog:gc+age=debug Keep 10
is "but not under -Xmn" "$status $(grep -c 'new threshold 0 ' <<<"$out")" "0 0"
tap_done

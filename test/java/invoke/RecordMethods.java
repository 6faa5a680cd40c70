// The equals, hashCode and toString that records get.
// size: small
package invoke;

import java.util.ArrayList;
import java.util.List;
import support.Show;

public class RecordMethods {
    record Empty() {}

    record All(boolean z, byte b, char c, short s, int i, long j, float f, double d, String text) {}

    record Pair<A, B>(A first, B second) {}

    static final List<String> CALLS = new ArrayList<>();

    static final class Noisy {
        final String name;

        Noisy(String name) {
            this.name = name;
        }

        @Override
        public boolean equals(Object other) {
            return CALLS.add("equals " + name);
        }

        @Override
        public int hashCode() {
            CALLS.add("hashCode " + name);
            return 1;
        }

        @Override
        public String toString() {
            CALLS.add("toString " + name);
            return null;
        }
    }

    static All all(long j, float f, double d, String text) {
        return new All(true, (byte) -1, 'c', (short) -2, 3, j, f, d, text);
    }

    public static void main(String[] args) {
        Show.value("empty", List.of(new Empty(), new Empty().hashCode(), new Empty().equals(new Empty())));
        // expect: empty: [Empty[], 0, true]
        All all = all(1L << 40, Float.NaN, 0.0, null);
        Show.value("text", all);
        // expect: text: All[z=true, b=-1, c=c, s=-2, i=3, j=1099511627776, f=NaN, d=0.0, text=null]
        Show.hot("hash", all::hashCode);
        // expect: hash: -1892780200
        Show.hot("equal", () -> all.equals(all(1L << 40, Float.NaN, 0.0, null)));
        // expect: equal: true
        Show.value("other long", all.equals(all(0, Float.NaN, 0.0, null)));
        // expect: other long: false
        Show.value("other float", all.equals(all(1L << 40, 1, 0.0, null)));
        // expect: other float: false
        Show.value("other zero", all.equals(all(1L << 40, Float.NaN, -0.0, null)));
        // expect: other zero: false
        Show.value("other text", all.equals(all(1L << 40, Float.NaN, 0.0, "")));
        // expect: other text: false
        Show.value("other class", List.of(all.equals(null), all.equals(new Empty())));
        // expect: other class: [false, false]
        record Local(int[] values, int $odd) {}
        Show.value("local", new Local(null, 1));
        // expect: local: Local[values=null, $odd=1]

        Pair<Noisy, Noisy> pair = new Pair<>(new Noisy("a"), new Noisy("b"));
        Show.value("components", List.of(pair.equals(pair), pair.equals(new Pair<>(1, 2)), pair.hashCode(), pair));
        // expect: components: [true, true, 32, Pair[first=null, second=null]]
        Show.value("order", CALLS);
        // expect: order: [equals b, equals a, hashCode a, hashCode b, toString a, toString b]
    }
}

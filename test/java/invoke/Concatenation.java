// String concatenation of every type, in both codings, and the order in which it calls toString.
// size: small
package invoke;

import support.Show;

public class Concatenation {
    static final StringBuilder CALLS = new StringBuilder();

    record Noisy(String text) {
        @Override
        public String toString() {
            CALLS.append(text);
            return text;
        }
    }

    record Chain(Chain next) {
        @Override
        public String toString() {
            return "." + next;
        }
    }

    static String escaped(String text) {
        StringBuilder out = new StringBuilder();
        text.chars().forEach(c -> out.append(c >= ' ' && c < 127 ? Character.toString(c) : "<" + c + ">"));
        return out.toString();
    }

    static String integers(byte b, short s, int i, long j) {
        return b + " " + s + " " + i + " " + j;
    }

    static String pair(String text, char letter) {
        return text + letter;
    }

    public static void main(String[] args) {
        Show.hot("least", () -> integers(Byte.MIN_VALUE, Short.MIN_VALUE, Integer.MIN_VALUE, Long.MIN_VALUE));
        // expect: least: -128 -32768 -2147483648 -9223372036854775808
        Show.value("most", integers(Byte.MAX_VALUE, Short.MAX_VALUE, Integer.MAX_VALUE, Long.MAX_VALUE));
        // expect: most: 127 32767 2147483647 9223372036854775807
        Show.value("small", integers((byte) 0, (short) -1, 10, -100));
        // expect: small: 0 -1 10 -100

        boolean yes = args.length == 0;
        float single = 0.1f;
        double wide = -0.0;
        int one = 1;
        char wideLetter = '\u20ac';
        Show.value("mixed", yes + "," + !yes + "," + single + "," + wide + "," + one + wide / wide);
        // expect: mixed: true,false,0.1,-0.0,1NaN
        Show.value("same slots, other types", one + "," + (char) (one + 64) + "," + yes);
        // expect: same slots, other types: 1,A,true

        String none = null, empty = "";
        Object nothing = null;
        Show.value("nulls", none + nothing + new Noisy(null) + (char[]) nothing);
        // expect: nulls: nullnullnullnull
        Show.value("empty", (empty + empty).isEmpty());
        // expect: empty: true
        Show.value("always new", pair("", 'a') != pair("", 'a') && empty + empty != empty);
        // expect: always new: true
        Show.value("lone boolean", "" + yes == "true");
        // expect: lone boolean: true

        Show.value("Latin-1", escaped(pair("\u00e9", '\u00ff')));
        // expect: Latin-1: <233><255>
        Show.value("wide argument", escaped(pair("\u00e9", '\u0100') + pair("\u0100", '\u00e9')));
        // expect: wide argument: <233><256><256><233>
        Show.value("wide constant", escaped("\u20ac" + one + "\ud83d\ude00" + pair("\u00e9", '\0') + "\0"));
        // expect: wide constant: <8364>1<55357><56832><233><0><0>
        Show.value("wide letter", escaped("a" + wideLetter + yes + none));
        // expect: wide letter: a<8364>truenull
        Show.value("compact", pair("\u00e9", 'a').equals("\u00e9a"));
        // expect: compact: true
        Show.value("tags as text", escaped("\1" + one + "\2" + one + "\1\2"));
        // expect: tags as text: <1>1<2>1<1><2>

        CALLS.setLength(0);
        Show.value("order", new Noisy("a") + "-" + wide + new Noisy("b") + one + new Noisy("c") + " " + CALLS.length());
        // expect: order: a--0.0b1c 3
        Show.value("calls", CALLS);
        // expect: calls: abc
        Object failing = new Object() {
            @Override
            public String toString() {
                throw new IllegalStateException("from toString");
            }
        };
        Show.once("failure", () -> one + "," + failing);
        // expect: failure: IllegalStateException: from toString

        Chain chain = null;
        for (int i = 0; i < 500; i++) chain = new Chain(chain);
        Show.value("recursion", chain.toString().length());
        // expect: recursion: 504
    }
}

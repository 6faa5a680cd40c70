import java.util.*;
import java.util.function.*;
public class Unit11 {
    sealed interface Item permits Leaf, Pair { long weight(); }
    record Leaf(long weight) implements Item {}
    record Pair(Item left, Item right) implements Item {
        public long weight() { return left.weight() * 3 + right.weight(); }
    }
    enum Mode { ADD, MIX, SKIP }
    static <T, R> List<R> map(List<? extends T> in, Function<T, R> f) {
        List<R> out = new ArrayList<>();
        for (T t : in) out.add(f.apply(t));
        return out;
    }
    public static long run(long a) {
        long b = (((((386L|a)-(a+278L))|((466L*a)|(a|a)))*(((a|953L)|(a^a))^((79L+a)^(927L|442L))))-((((a+a)*(326L^a))|((383L|a)*(a|a)))*(((a|484L)+(5L-764L))*((245L^a)|(10L^a)))));
        for (Mode mode : Mode.values()) {
            b = switch (mode) { case ADD -> b + a; case MIX -> b ^ ((((494L|973L)+(87L^a))|((a|a)*(784L^804L)))+(((a|a)-(879L^170L))+((a*168L)+(a*a)))); default -> b; };
        }
        List<Item> items = map(List.of(a, b), (Long v) -> new Pair(new Leaf(v), new Leaf(11)));
        return items.stream().mapToLong(Item::weight).sum() + ("unit" + b).hashCode();
    }
}

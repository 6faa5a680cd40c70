import java.util.*;
import java.util.function.*;
public class Unit1 {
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
        long b = (((((a+a)-(a^a))-((a*a)^(393L+998L)))-(((491L|873L)+(a|a))^((a*a)+(646L^345L))))-((((564L+431L)-(a*a))|((23L+584L)-(500L-a)))^(((337L-733L)^(a|799L))+((84L-118L)+(a-193L)))));
        for (Mode mode : Mode.values()) {
            b = switch (mode) { case ADD -> b + a; case MIX -> b ^ ((((780L*420L)|(179L-423L))|((a^a)^(a*a)))|(((a^225L)-(a+a))|((196L*a)+(163L|a)))); default -> b; };
        }
        List<Item> items = map(List.of(a, b), (Long v) -> new Pair(new Leaf(v), new Leaf(1)));
        return items.stream().mapToLong(Item::weight).sum() + ("unit" + b).hashCode();
    }
}

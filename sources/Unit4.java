import java.util.*;
import java.util.function.*;
public class Unit4 {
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
        long b = (((((883L^557L)|(839L|209L))-((158L+666L)^(a+a)))^(((254L*25L)|(a*54L))-((a^436L)*(a+a))))*((((219L+a)-(209L-163L))^((a|a)*(a+392L)))*(((a-a)^(a^a))^((a-a)-(110L+a)))));
        for (Mode mode : Mode.values()) {
            b = switch (mode) { case ADD -> b + a; case MIX -> b ^ ((((a^556L)*(690L-a))|((76L^531L)+(a*a)))|(((a^a)+(652L|252L))-((a-35L)^(a|a)))); default -> b; };
        }
        List<Item> items = map(List.of(a, b), (Long v) -> new Pair(new Leaf(v), new Leaf(4)));
        return items.stream().mapToLong(Item::weight).sum() + ("unit" + b).hashCode();
    }
}

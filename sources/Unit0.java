import java.util.*;
import java.util.function.*;
public class Unit0 {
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
        long b = (((((740L^a)+(814L^a))-((a|a)*(728L|125L)))^(((448L^894L)-(a|a))+((a-568L)-(492L|442L))))^((((744L-a)*(a|a))|((811L+909L)-(a-a)))^(((a+a)*(641L|337L))^((692L*a)^(a^794L)))));
        for (Mode mode : Mode.values()) {
            b = switch (mode) { case ADD -> b + a; case MIX -> b ^ ((((667L-569L)|(a*a))|((a+873L)*(227L-266L)))-(((a^a)|(610L*995L))+((a*219L)+(668L^724L)))); default -> b; };
        }
        List<Item> items = map(List.of(a, b), (Long v) -> new Pair(new Leaf(v), new Leaf(0)));
        return items.stream().mapToLong(Item::weight).sum() + ("unit" + b).hashCode();
    }
}

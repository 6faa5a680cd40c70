import java.util.*;
import java.util.function.*;
public class Unit2 {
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
        long b = (((((a|527L)*(a|a))*((a+53L)|(a+959L)))^(((616L+a)|(587L|a))-((a-68L)+(675L|a))))|((((79L-a)*(987L|a))*((101L-a)|(a^622L)))*(((799L|879L)*(a*a))|((a-a)|(a-374L)))));
        for (Mode mode : Mode.values()) {
            b = switch (mode) { case ADD -> b + a; case MIX -> b ^ ((((a-a)+(704L+a))^((556L^174L)*(814L+a)))*(((449L-664L)+(a+96L))^((67L|731L)|(612L+747L)))); default -> b; };
        }
        List<Item> items = map(List.of(a, b), (Long v) -> new Pair(new Leaf(v), new Leaf(2)));
        return items.stream().mapToLong(Item::weight).sum() + ("unit" + b).hashCode();
    }
}

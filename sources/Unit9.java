import java.util.*;
import java.util.function.*;
public class Unit9 {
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
        long b = (((((a^538L)|(645L-a))^((725L-a)-(a|609L)))+(((a+a)+(a^709L))|((972L-703L)^(989L*544L))))-((((816L*187L)^(a-a))|((637L+a)+(a-236L)))-(((a^a)+(a^938L))+((a^a)*(329L|a)))));
        for (Mode mode : Mode.values()) {
            b = switch (mode) { case ADD -> b + a; case MIX -> b ^ ((((a+a)^(443L*a))*((a*a)|(a-a)))|(((a|a)+(510L|483L))|((856L|95L)-(277L*a)))); default -> b; };
        }
        List<Item> items = map(List.of(a, b), (Long v) -> new Pair(new Leaf(v), new Leaf(9)));
        return items.stream().mapToLong(Item::weight).sum() + ("unit" + b).hashCode();
    }
}

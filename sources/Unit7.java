import java.util.*;
import java.util.function.*;
public class Unit7 {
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
        long b = (((((a-499L)-(240L-967L))-((a+a)+(164L|a)))^(((a*a)-(a-909L))-((772L-187L)*(931L-133L))))+((((80L-93L)-(644L|a))^((a-a)-(757L|307L)))^(((401L+a)*(a-a))+((a|a)*(a|287L)))));
        for (Mode mode : Mode.values()) {
            b = switch (mode) { case ADD -> b + a; case MIX -> b ^ ((((562L*969L)^(a|370L))-((a^296L)-(a^644L)))*(((a|a)+(a+602L))+((21L|a)^(a+515L)))); default -> b; };
        }
        List<Item> items = map(List.of(a, b), (Long v) -> new Pair(new Leaf(v), new Leaf(7)));
        return items.stream().mapToLong(Item::weight).sum() + ("unit" + b).hashCode();
    }
}

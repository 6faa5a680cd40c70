import java.util.*;
import java.util.function.*;
public class Unit15 {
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
        long b = (((((845L*a)-(708L^a))-((209L+883L)-(61L|294L)))|(((a^569L)+(a^409L))+((699L+a)|(518L|117L))))-((((152L+685L)^(a^883L))+((269L+a)-(824L-a)))*(((a|a)|(a^384L))-((947L*a)-(a-a)))));
        for (Mode mode : Mode.values()) {
            b = switch (mode) { case ADD -> b + a; case MIX -> b ^ ((((a^a)|(90L|a))^((a|a)-(264L^222L)))-(((744L+242L)+(545L+a))*((758L^871L)+(194L-a)))); default -> b; };
        }
        List<Item> items = map(List.of(a, b), (Long v) -> new Pair(new Leaf(v), new Leaf(15)));
        return items.stream().mapToLong(Item::weight).sum() + ("unit" + b).hashCode();
    }
}

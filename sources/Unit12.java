import java.util.*;
import java.util.function.*;
public class Unit12 {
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
        long b = (((((554L^779L)|(a|a))*((926L^a)-(a^752L)))|(((715L|a)-(684L+a))|((a^a)*(854L+a))))+((((989L-192L)-(480L|897L))+((410L*763L)^(a-835L)))*(((634L*a)-(a^a))+((82L|a)-(786L+250L)))));
        for (Mode mode : Mode.values()) {
            b = switch (mode) { case ADD -> b + a; case MIX -> b ^ ((((a-282L)^(a*162L))*((727L|a)*(418L+a)))-(((a+a)-(a|a))+((a|377L)|(631L*a)))); default -> b; };
        }
        List<Item> items = map(List.of(a, b), (Long v) -> new Pair(new Leaf(v), new Leaf(12)));
        return items.stream().mapToLong(Item::weight).sum() + ("unit" + b).hashCode();
    }
}

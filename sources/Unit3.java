import java.util.*;
import java.util.function.*;
public class Unit3 {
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
        long b = (((((a-862L)|(a*211L))|((305L+478L)^(688L^822L)))*(((523L^75L)*(6L+954L))^((656L^a)|(450L*a))))+((((a*251L)|(912L-198L))+((a^465L)+(a-a)))-(((986L-677L)+(364L*a))|((a+201L)-(779L-a)))));
        for (Mode mode : Mode.values()) {
            b = switch (mode) { case ADD -> b + a; case MIX -> b ^ ((((a|362L)|(a*63L))^((a*a)+(a^a)))-(((a*a)-(675L+830L))|((a*a)-(a*158L)))); default -> b; };
        }
        List<Item> items = map(List.of(a, b), (Long v) -> new Pair(new Leaf(v), new Leaf(3)));
        return items.stream().mapToLong(Item::weight).sum() + ("unit" + b).hashCode();
    }
}

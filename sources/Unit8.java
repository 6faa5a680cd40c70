import java.util.*;
import java.util.function.*;
public class Unit8 {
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
        long b = (((((a*624L)^(209L|889L))|((a-420L)-(a^404L)))^(((a+a)-(642L-907L))|((666L^a)*(807L*a))))^((((823L-a)+(585L^779L))|((a+472L)-(933L^a)))|(((658L^a)|(112L^a))-((237L+a)+(433L^434L)))));
        for (Mode mode : Mode.values()) {
            b = switch (mode) { case ADD -> b + a; case MIX -> b ^ ((((812L|a)*(327L*a))*((a-970L)|(a|511L)))*(((a|131L)*(a^a))|((a-a)+(a^299L)))); default -> b; };
        }
        List<Item> items = map(List.of(a, b), (Long v) -> new Pair(new Leaf(v), new Leaf(8)));
        return items.stream().mapToLong(Item::weight).sum() + ("unit" + b).hashCode();
    }
}

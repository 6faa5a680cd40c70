import java.util.*;
import java.util.function.*;
public class Unit14 {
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
        long b = (((((a*a)*(a-914L))-((87L*a)^(a^947L)))+(((763L-430L)|(659L+a))+((a|a)|(a|383L))))+((((a*a)+(a|915L))^((76L^a)+(a^a)))*(((a+a)+(220L|a))*((547L-760L)^(a^176L)))));
        for (Mode mode : Mode.values()) {
            b = switch (mode) { case ADD -> b + a; case MIX -> b ^ ((((879L-900L)+(507L-386L))|((a|a)^(a*361L)))-(((a|a)|(400L+a))-((a+a)^(a-a)))); default -> b; };
        }
        List<Item> items = map(List.of(a, b), (Long v) -> new Pair(new Leaf(v), new Leaf(14)));
        return items.stream().mapToLong(Item::weight).sum() + ("unit" + b).hashCode();
    }
}

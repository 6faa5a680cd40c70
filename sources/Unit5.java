import java.util.*;
import java.util.function.*;
public class Unit5 {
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
        long b = (((((a|a)^(708L*a))-((938L-a)|(a+270L)))*(((a+245L)*(980L+a))|((386L+a)-(a*353L))))+((((a+a)+(583L-409L))*((468L|539L)^(384L^a)))*(((644L-13L)^(509L*925L))|((a|a)-(160L*a)))));
        for (Mode mode : Mode.values()) {
            b = switch (mode) { case ADD -> b + a; case MIX -> b ^ ((((431L|763L)*(526L|562L))|((15L-a)*(413L-887L)))^(((a-a)^(989L|a))^((471L-968L)|(a*440L)))); default -> b; };
        }
        List<Item> items = map(List.of(a, b), (Long v) -> new Pair(new Leaf(v), new Leaf(5)));
        return items.stream().mapToLong(Item::weight).sum() + ("unit" + b).hashCode();
    }
}

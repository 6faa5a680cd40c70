import java.util.*;
import java.util.function.*;
public class Unit6 {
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
        long b = (((((734L|a)|(a-325L))^((a^a)*(a^a)))|(((a-456L)+(a-846L))+((a^a)+(a|333L))))-((((566L|64L)*(904L*a))*((229L+a)+(11L+a)))^(((a*387L)*(487L^726L))*((465L|606L)-(390L*a)))));
        for (Mode mode : Mode.values()) {
            b = switch (mode) { case ADD -> b + a; case MIX -> b ^ ((((a^678L)-(a|a))-((a|804L)|(a+764L)))+(((a^243L)-(a-a))+((a|832L)*(a-146L)))); default -> b; };
        }
        List<Item> items = map(List.of(a, b), (Long v) -> new Pair(new Leaf(v), new Leaf(6)));
        return items.stream().mapToLong(Item::weight).sum() + ("unit" + b).hashCode();
    }
}

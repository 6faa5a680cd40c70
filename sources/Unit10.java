import java.util.*;
import java.util.function.*;
public class Unit10 {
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
        long b = (((((755L-882L)+(a|736L))*((a-235L)|(845L-a)))|(((417L*71L)*(a|408L))^((628L*a)*(a-326L))))^((((242L+174L)*(968L+a))|((371L|947L)|(88L|a)))-(((319L|295L)+(a*a))+((495L-857L)*(a*a)))));
        for (Mode mode : Mode.values()) {
            b = switch (mode) { case ADD -> b + a; case MIX -> b ^ ((((743L*428L)-(a|a))^((a^193L)|(714L^31L)))*(((a|159L)*(57L*a))^((560L*a)*(a+a)))); default -> b; };
        }
        List<Item> items = map(List.of(a, b), (Long v) -> new Pair(new Leaf(v), new Leaf(10)));
        return items.stream().mapToLong(Item::weight).sum() + ("unit" + b).hashCode();
    }
}

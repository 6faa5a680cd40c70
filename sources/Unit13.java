import java.util.*;
import java.util.function.*;
public class Unit13 {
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
        long b = (((((a*a)+(885L*a))*((15L*250L)|(a|a)))*(((a-904L)-(a-155L))^((630L-a)*(273L^552L))))-((((a+447L)*(746L-a))+((220L^151L)-(a-851L)))|(((506L+a)^(414L|781L))|((a-a)^(a+502L)))));
        for (Mode mode : Mode.values()) {
            b = switch (mode) { case ADD -> b + a; case MIX -> b ^ ((((567L^644L)*(936L|a))|((a+522L)|(834L^a)))|(((523L*a)-(a|a))-((252L-358L)|(a*a)))); default -> b; };
        }
        List<Item> items = map(List.of(a, b), (Long v) -> new Pair(new Leaf(v), new Leaf(13)));
        return items.stream().mapToLong(Item::weight).sum() + ("unit" + b).hashCode();
    }
}

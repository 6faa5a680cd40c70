// Switches on patterns: types, guards, records, strings, numbers and enum constants.
// jdk: 21+
// size: small
package invoke;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import support.Show;

public class PatternSwitches {
    sealed interface Shape permits Circle, Pair, Suit {}

    record Circle(int radius) implements Shape {}

    record Pair(Shape first, Shape second) implements Shape {}

    enum Suit implements Shape {
        CLUBS,
        HEARTS {},
        SPADES
    }

    static String byType(Object value) {
        return switch (value) {
            case null -> "null";
            case String text when text.isEmpty() -> "empty";
            case String text when text.length() == 1 -> "letter";
            case CharSequence text -> "text";
            case int[][] table -> "table";
            case Object[] array -> "array";
            default -> "other";
        };
    }

    static String byShape(Shape shape) {
        return switch (shape) {
            case Circle(int radius) when radius == 0 -> "point";
            case Circle circle -> "circle";
            case Pair(Circle first, Suit second) -> "mixed";
            case Pair pair -> "pair";
            case Suit suit -> "suit";
        };
    }

    static String byQualifiedConstant(Shape shape) {
        return switch (shape) {
            case Suit.HEARTS -> "hearts";
            case Suit suit -> "suit";
            default -> "other";
        };
    }

    static String byText(String text) {
        return switch (text) {
            case "a", "é" -> "listed";
            case String other when other.length() > 1 -> "long";
            default -> "short";
        };
    }

    static String byNumber(Integer number) {
        return switch (number) {
            case -1, 100_000, Integer.MIN_VALUE -> "listed";
            case Integer other when other > 0 -> "positive";
            default -> "other";
        };
    }

    static String byCharacter(Character character) {
        return switch (character) {
            case 'a', '\uffff' -> "listed";
            case Character other -> "other";
        };
    }

    static String byConstant(Suit suit) {
        return switch (suit) {
            case HEARTS -> "hearts";
            case Suit other when other.ordinal() == 0 -> "first";
            case CLUBS -> "clubs";
            case Suit other -> "other";
        };
    }

    static <T> void show(String label, Function<T, String> function, List<T> values) {
        Show.hot(label, () -> values.stream().map(function).toList());
    }

    public static void main(String[] args) {
        show("types", PatternSwitches::byType, Arrays.asList(null, "", "a", "ab", new StringBuilder(), new int[0][], args, 1));
        // expect: types: [null, empty, letter, text, text, table, array, other]
        Circle circle = new Circle(1);
        show("records", PatternSwitches::byShape,
            List.of(new Circle(0), circle, new Pair(circle, Suit.HEARTS), new Pair(circle, null), Suit.CLUBS));
        // expect: records: [point, circle, mixed, pair, suit]
        Show.thrown("null", () -> byShape(null));
        // expect: null: NullPointerException
        show("qualified constants", PatternSwitches::byQualifiedConstant, List.of(Suit.HEARTS, Suit.CLUBS, circle));
        // expect: qualified constants: [hearts, suit, other]
        show("strings", PatternSwitches::byText, List.of("a", "é", "ab", "b"));
        // expect: strings: [listed, listed, long, short]
        show("numbers", PatternSwitches::byNumber, List.of(-1, 100_000, Integer.MIN_VALUE, 34_464, 0));
        // expect: numbers: [listed, listed, listed, positive, other]
        show("characters", PatternSwitches::byCharacter, List.of('a', '\uffff', 'b'));
        // expect: characters: [listed, listed, other]
        show("constants", PatternSwitches::byConstant, List.of(Suit.values()));
        // expect: constants: [first, hearts, other]
    }
}

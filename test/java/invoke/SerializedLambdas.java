// Serializable lambdas describe themselves as their class's $deserializeLambda$ expects.
package invoke;

import java.io.*;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import support.Show;

public class SerializedLambdas {
    interface Task<A, R> extends Function<A, R>, Serializable {}

    @SuppressWarnings("unchecked")
    static <T> T copy(T value) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new ObjectOutputStream(bytes).writeObject(value);
        return (T) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    static String target(Task<?, ?> task) throws Exception {
        Method replace = task.getClass().getDeclaredMethod("writeReplace");
        replace.setAccessible(true);
        SerializedLambda form = (SerializedLambda) replace.invoke(task);
        return form.getImplMethodKind() + " " + form.getImplClass() + "." + form.getImplMethodName() + " "
            + form.getInstantiatedMethodType();
    }

    public static void main(String[] args) {
        long big = 1L << 40;
        char letter = 'x';
        Show.once("captures", () -> copy((Task<String, String>) text -> text + big + letter).apply("="));
        // expect: captures: =1099511627776x
        Show.once("intersection", () -> copy((Supplier<String> & Serializable) () -> "both").get());
        // expect: intersection: both
        Show.once("library", () -> copy(Comparator.comparing((Task<String, Integer>) String::length)).compare("a", "bb"));
        // expect: library: -1
        Show.once("static", () -> target((Task<String, Integer>) Integer::parseInt));
        // expect: static: 6 java/lang/Integer.parseInt (Ljava/lang/String;)Ljava/lang/Integer;
        Show.once("final", () -> target((Task<String, Integer>) String::length));
        // expect: final: 5 java/lang/String.length (Ljava/lang/String;)Ljava/lang/Integer;
        Show.once("interface", () -> target((Task<List<?>, Integer>) List::size));
        // expect: interface: 9 java/util/List.size (Ljava/util/List;)Ljava/lang/Integer;
        Show.once("inherited", () -> target((Task<ArrayList<?>, Object>) ArrayList::stream));
        // expect: inherited: 9 java/util/Collection.stream (Ljava/util/ArrayList;)Ljava/lang/Object;
        Show.once("of Object", () -> target((Task<Runnable, Object>) Runnable::toString));
        // expect: of Object: 5 java/lang/Object.toString (Ljava/lang/Runnable;)Ljava/lang/Object;
        Show.once("constructor", () -> target((Task<String, Object>) StringBuilder::new));
        // expect: constructor: 8 java/lang/StringBuilder.<init> (Ljava/lang/String;)Ljava/lang/Object;
        Show.thrown("plain", () -> copy((Runnable) () -> {}));
        // expect: plain: NotSerializableException
    }
}

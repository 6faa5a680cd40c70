// What triggers a class's initialisation, in which order, and what a failure leaves behind (JVMS 5.5).
// size: small
package linking;

import java.util.ArrayList;
import java.util.List;
import support.Show;

public class InitialisationOrder {
    static final List<String> LOG = new ArrayList<>();

    static int log(String event) {
        LOG.add(event);
        return LOG.size();
    }

    interface Bare {
        int MARK = log("Bare");
    }

    interface Root {
        int MARK = log("Root");

        default void root() {}
    }

    interface Branch extends Root {
        int MARK = log("Branch");

        default void branch() {}
    }

    interface Upper {
        int MARK = log("Upper");

        default void upper() {}
    }

    interface Lower extends Upper {
        int OWN = log("Lower");
    }

    static class Parent {
        static int inherited = log("Parent");
    }

    static class Child extends Parent implements Bare, Branch {
        static final String CONSTANT = "constant";
        static int own = log("Child");
    }

    static class Ping {
        static int value = 1 + Pong.value;
    }

    static class Pong {
        static int value = 10 + Ping.value;
    }

    static class Early {
        Early() {
            log("saw " + peek());
        }

        int peek() {
            return -1;
        }
    }

    static class Late extends Early {
        int field = 5;

        {
            log("block " + field);
        }

        @Override
        int peek() {
            return field;
        }
    }

    static class ThrowsException {
        static int value = 1 / (log("ThrowsException") - 1);
    }

    static class BelowBroken extends ThrowsException {
        static int own = log("BelowBroken");
    }

    static class ThrowsError {
        static int value;

        static {
            if (value == 0) throw new AssertionError("as it is");
        }
    }

    static class Argument {
        static int value = log("Argument");

        static int take(int ignored) {
            return 0;
        }
    }

    static class Created {
        static int value = log("Created");

        Created(int ignored) {}
    }

    static void step(String label, Show.Code code) {
        LOG.clear();
        try {
            code.run();
        } catch (Throwable thrown) {
            LOG.add(thrown + (thrown.getCause() instanceof ArithmeticException ? " from the division" : ""));
        }
        Show.value(label, LOG);
    }

    public static void main(String[] args) {
        step("passive uses", () -> new Object[] {Child.CONSTANT, Child.class, new Child[1][1], (Object) args instanceof Child,
            Class.forName(Child.class.getName(), false, Child.class.getClassLoader()), Child.class.getDeclaredFields()});
        step("an inherited field", () -> Child.inherited);
        step("new", Child::new);
        step("again", Child::new);
        step("an interface's field", () -> Lower.OWN);
        step("forName", () -> Class.forName(Upper.class.getName()));
        step("a cycle", () -> log(Ping.value + " " + Pong.value));
        step("instance order", Late::new);
        step("invokestatic", () -> Argument.take(log("argument")));
        step("new before arguments", () -> new Created(log("argument")));
        step("an exception", () -> ThrowsException.value);
        step("afterwards", () -> ThrowsException.value);
        step("a subclass", BelowBroken::new);
        step("the subclass again", () -> BelowBroken.own);
        step("an error", () -> ThrowsError.value);
    }
}

// expect: passive uses: []
// expect: an inherited field: [Parent]
// expect: new: [Root, Branch, Child]
// expect: again: []
// expect: an interface's field: [Lower]
// expect: forName: [Upper]
// expect: a cycle: [11 10]
// expect: instance order: [saw 0, block 5]
// expect: invokestatic: [argument, Argument]
// expect: new before arguments: [Created, argument]
// expect: an exception: [ThrowsException, java.lang.ExceptionInInitializerError from the division]
// expect: afterwards: [java.lang.NoClassDefFoundError: Could not initialize class linking.InitialisationOrder$ThrowsException]
// expect: a subclass: [java.lang.NoClassDefFoundError: Could not initialize class linking.InitialisationOrder$ThrowsException]
// expect: the subclass again: [java.lang.NoClassDefFoundError: Could not initialize class linking.InitialisationOrder$BelowBroken]
// expect: an error: [java.lang.AssertionError: as it is]

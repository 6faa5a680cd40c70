// Lesson 3. An exception drops frames until a row of an exception table fits.
// Run:  heddle -Xss256k -Xrecord:unwinding.html examples/course/Unwinding.java
// Look: divide has no table, so its frame goes and main's is searched. Then drag along the timeline, and watch the
//       stack's gauge fill until a StackOverflowError empties it again.
public class Unwinding {
    static int divide(int x, int y) {
        return x / y;
    }

    static void descend() {
        descend();
    }

    public static void main(String[] args) {
        try {
            divide(1, 0);
        } catch (ArithmeticException e) {
            System.out.println(e.getMessage()); // expect: / by zero
        }
        try {
            descend();
        } catch (StackOverflowError e) {
            System.out.println("too deep"); // expect: too deep
        }
    }
}

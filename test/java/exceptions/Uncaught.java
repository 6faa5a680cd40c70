// An exception that escapes main is printed with its cause, other threads finish, and the status is 1.
// size: small
// exit: 1
// stderr: Exception in thread "main" java.lang.IllegalStateException: outer
// stderr: at exceptions.Uncaught.main(Uncaught.java:
// stderr: Caused by: java.lang.ArithmeticException: / by zero
package exceptions;

public class Uncaught {
    public static void main(String[] args) {
        Thread main = Thread.currentThread();
        new Thread(() -> {
            while (main.isAlive()) Thread.yield();
            System.out.println("outlived main"); // expect: outlived main
        }).start();
        try {
            System.out.println(1 / args.length);
        } catch (ArithmeticException cause) {
            throw new IllegalStateException("outer", cause);
        }
    }
}

// Lesson 1. A call pushes a frame, with local slots and an operand stack.
// Run:  heddle -Xrecord:frames.html examples/course/Frames.java
// Look: move by "call or return" into the second add. The 7 from the first call waits on main's operand stack.
public class Frames {
    static int add(int x, int y) {
        return x + y;
    }

    public static void main(String[] args) {
        int a = 3, b = 4, c = 5;
        int sum = add(a, b) + add(a, c);
        long wide = sum * 1_000_000_000L; // It takes two slots.
        System.out.println(sum + " " + wide); // expect: 15 15000000000
    }
}

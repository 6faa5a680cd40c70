// Lesson 5. One weak table holds every interned string, the literals among them.
// Run:  heddle -Xrecord:interning.html examples/course/Interning.java
// Look: intern() gives back the literal for "loom", but adds "warp" itself. The collection takes "warp" out again.
public class Interning {
    public static void main(String[] args) {
        String literal = "loom";
        String built = new StringBuilder("lo").append("om").toString();
        System.out.println(built == literal); // expect: false
        System.out.println(built.intern() == literal); // expect: true

        built = new StringBuilder("wa").append("rp").toString();
        System.out.println(built.intern() == built); // expect: true
        built = null;
        System.gc();
    }
}

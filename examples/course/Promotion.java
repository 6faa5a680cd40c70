// Lesson 9. An object that keeps surviving is copied between the Survivors, and at last promoted.
// Run:  heddle -Xmn10m -XX:MaxTenuringThreshold=3 -Xrecord:promotion.html examples/course/Promotion.java
// Look: move by "collection". Click the Keeper to follow its moves and its age. The 2 MB array does not fit in a
//       Survivor and is promoted at once. The 6 MB one is too large for Eden, so it starts in the old generation.
public class Promotion {
    static class Keeper {}

    public static void main(String[] args) {
        System.gc(); // This clears away what start-up left.
        Keeper keeper = new Keeper();
        byte[] bulky = new byte[2 << 20];
        for (int round = 0; round < 40; round++) {
            byte[] garbage = new byte[1 << 20];
        }
        byte[] large = new byte[6 << 20];
        System.out.println(keeper != null && large.length > bulky.length); // expect: true
    }
}

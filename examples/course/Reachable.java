// Lesson 2. Variables live in frames and objects in the heap; only references pass between them.
// Run:  heddle -Xrecord:reachable.html examples/course/Reachable.java
// Look: "new" makes a zeroed Node before its constructor runs. Click a Node to see why it is alive. The array stays
//       alive through the first collection, because a slot still holds it after its variable is out of scope.
public class Reachable {
    static class Node {
        int value;
        Node next;

        { value = -1; } // javac copies this block into the constructor.

        Node(int value, Node next) {
            this.value = value;
            this.next = next;
        }
    }

    public static void main(String[] args) {
        Node list = new Node(1, new Node(2, null));
        {
            byte[] bytes = new byte[1 << 20];
            bytes[0] = 1;
        }
        System.gc();
        int reused = list.next.value; // This overwrites the slot.
        list.next = null;
        System.gc();
        System.out.println(reused); // expect: 2
    }
}

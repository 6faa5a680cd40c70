// Lesson 7. A monitor has an owner, an entry queue and a wait set.
// Run:  heddle -Xrecord:mailbox.html -Xtimeline:mailbox.json examples/course/Mailbox.java
// Look: the reader goes to the wait set, where its PC is undefined: Object.wait is native. notify moves it to the entry
//       queue, where it stays until main gives the monitor up. Open mailbox.json in Perfetto for the times.
public class Mailbox {
    String letter;

    synchronized void read() {
        try {
            while (letter == null) wait();
            System.out.println(letter); // expect: hello
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Mailbox box = new Mailbox();
        Thread reader = new Thread(box::read, "reader");
        reader.start();
        while (reader.getState() != Thread.State.WAITING) Thread.sleep(10);
        synchronized (box) {
            box.letter = "hello";
            box.notify();
        }
        reader.join();
    }
}

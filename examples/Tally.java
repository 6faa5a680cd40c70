public class Tally {
    static int count;

    public static void main(String[] args) throws InterruptedException {
        Thread helper = new Thread(() -> count++, "helper");
        helper.start();
        count++;
        helper.join();
    }
}

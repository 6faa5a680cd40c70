/** Text that could end a script element, more steps than the budget, and an uncaught exception. */
public class Awkward {
    static String text = "</script><!--<b>\u00e9\ud83d\ude00";

    public static void main(String[] args) {
        Thread.currentThread().setName(text);
        long sum = 0;
        for (int i = 0; i < 100_000; i++) sum += new int[] {i}[0];
        throw new IllegalStateException(text + sum);
    }
}

package heap;

// The heap grows with the live data, and shrinks when it is gone.
// flags: -Xms8m -Xmx512m -XX:+UseSerialGC
public class GrowsAndShrinks {
    public static void main(String[] args) {
        Runtime runtime = Runtime.getRuntime();
        System.out.println(runtime.totalMemory() <= 8 << 20); // expect: true
        byte[][] data = new byte[100][];
        for (int i = 0; i < data.length; i++) data[i] = new byte[1 << 20];
        System.out.println(runtime.totalMemory() - runtime.freeMemory() > 100 << 20); // expect: true
        data = null;
        for (int i = 0; i < 5; i++) System.gc();
        System.out.println(runtime.totalMemory() < 50 << 20); // expect: true
    }
}

package heap;

// Interned strings leave the whole of -XX:MaxMetaspaceSize to classes.
// flags: -XX:MaxMetaspaceSize=4m
public class InterningIsNotMetadata {
    record LoadedLate(int count) {}

    public static void main(String[] args) {
        String[] kept = new String[400_000];
        for (int i = 0; i < kept.length; i++) kept[i] = Integer.toString(i).intern();
        System.out.println(new LoadedLate(kept.length).count()); // expect: 400000
        System.out.println(kept[77] == "77"); // expect: true
    }
}

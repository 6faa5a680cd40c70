import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Optional;

/** One object for each way to stay in a frame or a thread, or to leave it. */
public class Escapes {
    static class Local {
        Member member;
    }

    static class Published {
        Inside inside;
    }

    static class Lent {}
    static class Returned {}
    static class Member {}
    static class Inside {}
    static class Handed {}
    static class Listed {}
    static class Supplied {}
    static class FarElement {}

    static Published published;

    static Object pass(Object object) {
        return object;
    }

    static Object make() {
        return new Returned();
    }

    static void publish() {
        Published outer = new Published();
        outer.inside = new Inside();
        published = outer;
    }

    public static void main(String[] args) throws InterruptedException {
        publish();
        new Local().member = new Member();
        pass(new Lent());
        make();
        List.of(new Listed());
        Optional.empty().orElseGet(() -> new Supplied());
        (new Object[100])[99] = new FarElement();
        Handed handed = new Handed();
        Thread other = new Thread(() -> pass(handed));
        other.start();
        other.join();
        System.out.println(ManagementFactory.getRuntimeMXBean().getInputArguments());
    }
}

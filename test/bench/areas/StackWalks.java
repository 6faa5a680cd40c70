// What loggers do to learn their caller: whole traces, printed traces, and StackWalker.
import java.io.PrintWriter;
import java.io.StringWriter;

public class StackWalks {
    static final StackWalker WALKER = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

    static long look(int i) {
        long sum = WALKER.getCallerClass().getName().length();
        sum += WALKER.walk(frames -> frames.skip(2).findFirst()).orElseThrow().getLineNumber();
        sum += new Throwable().getStackTrace()[1].getMethodName().length();
        if (i % 4 == 0) sum += WALKER.walk(frames -> frames.count()) + Thread.currentThread().getStackTrace().length;
        if (i % 16 == 0) {
            StringWriter text = new StringWriter();
            new Exception().printStackTrace(new PrintWriter(text));
            sum += text.getBuffer().length();
        }
        return sum;
    }

    static long descend(int depth, int i) {
        return depth == 0 ? look(i) : descend(depth - 1, i) + 1;
    }

    public static void main(String[] args) {
        int scale = args.length > 0 ? Integer.parseInt(args[0]) : 1;
        long sum = 0;
        for (int i = 0; i < 80_000 * scale; i++) sum += descend(i % 41, i);
        System.out.println(sum);
    }
}

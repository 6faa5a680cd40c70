// Lesson 11. A class file has a fixed layout, and its code must pass the verifier before it runs.
// Run:  heddle -Xrecord:classfiles.html examples/course/ClassFiles.java
// Look: each refusal has a notice that leads to it. In the first copy of Sample the bad byte is marked, and in the
//       second the bad instruction. The third is in the style of Java 5: its jsr puts a return address in a slot.
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;

public class ClassFiles {
    public static class Sample {
        public static int cube(int x) {
            int square = x * x;
            return square * x;
        }
    }

    // The bytecode of cube: iload_0 iload_0 imul istore_1 iload_1 iload_0 imul ireturn.
    static final String CUBE = "1a 1a 68 3c 1b 1a 68 ac";
    // The same, but with aload_1 for iload_1. It takes the int for a reference.
    static final String CONFUSED = "1a 1a 68 3c 2b 1a 68 ac";
    // jsr 5, iload_0, ireturn; and the subroutine astore_1, ret 1.
    static final String SUBROUTINE = "a8 00 05 1a ac 4c a9 01";

    static class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) {
            return defineClass("ClassFiles$Sample", bytes, 0, bytes.length);
        }
    }

    static String asText(String hex) {
        return new String(HexFormat.ofDelimiter(" ").parseHex(hex), StandardCharsets.ISO_8859_1);
    }

    static byte[] sampleWith(String code) throws IOException {
        try (InputStream in = ClassFiles.class.getResourceAsStream("ClassFiles$Sample.class")) {
            String file = new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
            // The tables of lines and locals would not fit the new code. Under another name they are ignored.
            file = file.replace("LineNumberTable", "lineNumberTable").replace("LocalVariableTable", "localVariableTable");
            return file.replace(asText(CUBE), asText(code)).getBytes(StandardCharsets.ISO_8859_1);
        }
    }

    static void run(byte[] bytes) throws ReflectiveOperationException {
        try {
            System.out.println(new Loader().define(bytes).getMethod("cube", int.class).invoke(null, 3));
        } catch (LinkageError e) {
            System.out.println(e.getClass().getSimpleName());
        }
    }

    public static void main(String[] args) throws Exception {
        byte[] damaged = sampleWith(CUBE);
        damaged[15] = 99; // The tag of the second constant.
        run(damaged); // expect: ClassFormatError

        run(sampleWith(CONFUSED)); // expect: VerifyError

        byte[] old = sampleWith(SUBROUTINE);
        old[7] = 49; // The major version. From 51 on, jsr is refused.
        run(old); // expect: 3
    }
}

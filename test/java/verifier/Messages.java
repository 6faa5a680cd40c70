// A refusal names the instruction and the types, in old class files too.
// flags: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
// heddle-only: HotSpot's messages for old class files name neither
package verifier;

import support.Assembly;

public class Messages {
    public static void main(String[] args) throws Exception {
        try {
            Assembly.function(49, "(JLjava/lang/String;)I", "iconst_1, aload 2, iadd, ireturn");
        } catch (VerifyError refusal) {
            refusal.getMessage().lines().map(String::strip).forEach(System.out::println);
        }
    }
}

// expect: Bad type on operand stack
// expect: Exception Details:
// expect: Location:
// expect: Function.run(JLjava/lang/String;)I @2: iadd
// expect: Reason:
// expect: Type 'java/lang/String' (current frame, stack[1]) is not assignable to integer
// expect: Current Frame:
// expect: bci: @2
// expect: flags: { }
// expect: locals: { long, long_2nd, 'java/lang/String' }
// expect: stack: { integer, 'java/lang/String' }
// expect: Bytecode:
// expect: 0000000: 042c 60ac
